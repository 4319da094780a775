use super::*;

fn chi_square(counts: &[u32]) -> f64 {
    let expected = f64::from(counts.iter().sum::<u32>()) / counts.len() as f64;
    counts.iter().map(|&seen| (f64::from(seen) - expected).powi(2) / expected).sum()
}

#[test]
fn folding_is_splitmix64() {
    // The first outputs of Vigna's splitmix64.c from the state 1234567.
    assert_eq!([fold(1_234_567, 0), fold(1_234_567, 1)], [6_457_827_717_110_365_317, 3_203_168_211_198_807_973]);
}

#[test]
fn dice_that_differ_in_one_respect_are_independent() {
    let die = |name, tick, retry, index, explosions| Die::new(name, Moment { tick, retry }, index, explosions);
    let first = die(7, 1, 0, 0, 0);
    let others = [die(8, 1, 0, 0, 0), die(7, 2, 0, 0, 0), die(7, 1, 1, 0, 0), die(7, 1, 0, 1, 0), die(7, 1, 0, 0, 1)];
    for (other, later) in others.into_iter().map(|other| (other, 0)).chain([(first, 1)]) {
        let mut counts = [0; 100];
        for trial in 0..100_000 {
            let face = |die: Die, trial| die.face(Key::of_trial(1, trial).halves(), 10) as usize - 1;
            counts[10 * face(first, 2 * trial) + face(other, 2 * trial + later)] += 1;
        }
        // The 99.9% point of chi-square with 99 degrees of freedom.
        assert!(chi_square(&counts) < 148.2);
    }
}

#[test]
fn keeping_and_dropping_choose_the_right_dice() {
    let total = |keep| PoolQuery::Sum.answer(keep, &mut [3, 6, 1, 5]);
    let kept = [Keep::All, Keep::Highest(3), Keep::Lowest(1), Keep::DropHighest(1), Keep::DropLowest(9)];
    assert_eq!(kept.map(total), [15, 14, 1, 9, 0]);
}

#[test]
fn successes_and_ranks_see_the_kept_dice() {
    let answer = |query: PoolQuery<i64>| query.answer(Keep::DropHighest(1), &mut [3, 6, 1, 5]);
    assert_eq!([0, 1, 2, 3, 4].map(|rank| answer(PoolQuery::Nth(rank))), [0, 5, 3, 1, 0]);
    assert_eq!(answer(PoolQuery::Successes(Comparison::AtLeast, 3)), 2);
}

#[test]
fn a_d66_shows_each_pair_of_digits_once_and_in_order() {
    let pairs = (1..=6).flat_map(|tens| (1..=6).map(move |units| 10 * tens + units));
    assert!(DigitDie::of("66").unwrap().faces().eq(pairs));
    assert_eq!(DigitDie::of("666").unwrap().range(), (111, 666));
}

#[test]
fn rerolling_until_a_face_stands_draws_each_standing_face_once() {
    use Comparison::*;
    for comparison in [Equal, Unequal, Less, AtMost, More, AtLeast] {
        for face in -1..9 {
            let modifiers = DiceModifiers {
                reroll: Some(Reroll::Repeatedly(FaceTest { comparison, face })),
                ..DiceModifiers::default()
            };
            let rerolls = modifiers.rerolls().unwrap();
            let standing = |sides| (1..=sides).filter(move |&shown| !comparison.holds(shown, face));
            assert!((1..=rerolls.choices(6)).map(|choice| rerolls.face(choice, 6)).eq(standing(6)));
            assert_eq!(modifiers.fewest_sides(), standing(20).next().map(i64::from));
        }
    }
}
