//! Skirmishes whose figures are known from algebra, from the literature, or from the duel.

use proptest::prelude::*;
use proptest::sample::subsequence;

use crate::eval::Engine;
use crate::formula::tests::seeded;
use crate::games::tests::{build, fastest, gives, of_metric, play_first, refuses, solved};

const ONE_HIT: &str = "fighter.health = 1\nduel = { critical = false, damage = 'hit', next.momentum = 0 }\n";

/// The three-way duel, as in Mosteller's "Fifty Challenging Problems in Probability", with chances in thirds.
#[test]
fn the_worst_shot_does_best_to_fire_in_the_air() {
    let truel = "fighter.health = 1\nfighters = { weak.skill = 1, strong.skill = 2, sure.skill = 3 }\n\
                 skirmish.target = 'foe.skill'\n\
                 [duel]\ninitiative = '-skill'\ncritical = false\nhit = '1d3 <= skill'\ndamage = 'hit'\n";
    gives("skirmish", truel, &[("win_rate.weak", 59.0 / 189.0), ("win_rate.sure", 4.0 / 27.0)]);
    let patient = format!("{truel}skips.waits = 'skill == lowest(everyone, skill) and count(foes) == 2'");
    gives("skirmish", &patient, &[("win_rate.weak", 25.0 / 63.0), ("skipped.waits.weak", 1.0)]);
}

#[test]
fn every_order_is_as_likely_with_or_without_dice() {
    for initiative in ["0", "'1d2'"] {
        let rules = format!(
            "{ONE_HIT}fighter.hit = true\nfighter.initiative = {initiative}\nfighters = {{ a.copies = 2, b = {{}} }}"
        );
        // If b strikes first he fells one man, and the other fells him.
        gives("skirmish", &rules, &[("win_rate.a", 1.0), ("losses.a", 1.0 / 3.0), ("attacks", 4.0 / 3.0)]);
    }
}

#[test]
fn a_man_who_reaches_nobody_makes_no_attack() {
    let rules = format!(
        "{ONE_HIT}fighters = {{ a = {{ hit = true, reaches = 'round > 2' }}, b = {{ copies = 2, reaches = false }} }}"
    );
    gives("skirmish", &rules, &[("rounds", 4.0), ("attacks", 2.0), ("standing.b", 0.0)]);
}

#[test]
fn each_copy_rolls_his_own_traits_once() {
    let rules = format!(
        "{ONE_HIT}skirmish.max_rounds = 3\nfighter.metrics.keen = 'keen'\nfighter.keen = '1d2 - 1'\n\
         fighters = {{ a = {{ copies = 2, hit = 'keen' }}, b = {{ hit = false, keen = 0 }} }}"
    );
    gives("skirmish", &rules, &[("win_rate.a", 0.75), ("keen.a", 0.5), ("draw_rate", 0.25)]);
}

#[test]
fn a_cast_or_a_rule_that_cannot_be_played_is_refused() {
    let three = "fighters = { a.copies = 2, b = {} }\n";
    refuses("skirmish", "fighters.a.copies = 5", "two sides");
    refuses("skirmish", "fighters = { a.copies = 60, b.copies = 5 }", "65 men");
    refuses("skirmish", &format!("{three}duel.order = 'contested'"), "for two men");
    refuses("skirmish", &format!("{three}duel.initiative = 'foe.skill'"), "no `foe`");
    refuses("skirmish", &format!("{three}duel.again = 'count(men)'"), "no group `men`");
    refuses("skirmish", &format!("{three}duel.again = 'count(foes, roll > 50)'"), "everyone's `roll`");
}

/// Lines that go together, and that a duel can play.
const OF_DUELS: &[&str] = &[
    "duel.order = 'each_round'",
    "duel.again = 'critical and 1d2 == 1'",
    "duel.backlash = 'roll == 6'",
    "duel.draw = 'attacks > 5 and 1d3 == 1'",
    "duel.skips.winded = 'turn == 2'",
    "duel.shared.luck = 0\nduel.next.shared.luck = 'min(2, shared.luck + hit)'\nduel.critical_multiplier = 'shared.luck'",
    "duel.next.rage = 'min(1, rage + (next.lost > lost))'\nduel.blow = 'usual + rage'",
    "fighters.a.initiative = '1d2 + lost'",
    "fighters.b.yield_at = '25 * 1d3'",
    "names.stance = ['low', 'high']\ncharts.edge = { low = 0, high = 1 }\nfighter.stance = 'low'\n\
     fighters.b.stance = 'high'\nfighters.a.attack_rate = 'usual + edge(foe.stance) + (stance < foe.stance)'",
];
/// Further lines, for more men.
const OF_SKIRMISHES: &[&str] = &[
    "skirmish.target = 'foe.wounds + 1d2'",
    "skirmish.reaches = 'usual and (round > 1 or count(allies) > 0)'",
    "fighters.c.attack_rate = 'usual + count(allies, lost > my.lost) - highest(foes, lost)'",
    "fighters.c.metrics.worst = 'lowest(everyone, health - lost) + total(foes, turn)'",
];
const SMALL: &str = "fighter.health = 3\nfighter.weapon = 1\nduel.roll = '1d6'\nduel.critical = 'roll == 1'\n\
                     duel.attack_rate = 3\nduel.initiative = '1d2'\nfighters.a.skill = 1\nfighters.b.skill = 2\n";

proptest! {
    #![proptest_config(seeded(25))]

    #[test]
    fn a_skirmish_of_two_gives_the_figures_of_the_duel(lines in subsequence(OF_DUELS, 0..5)) {
        let rules = format!("{SMALL}{}\n", lines.join("\n"));
        let figures = |kind: &str, more: &str| {
            let game = build(kind, &format!("{rules}{more}")).unwrap();
            let values = solved(&*game);
            ["win_rate.a", "draw_rate", "attacks", "killed.b", "wounds.a"].map(|name| of_metric(&*game, &values, name))
        };
        let duel = figures("duel", "");
        // With a rule of its own, a skirmish plays the plan for many.
        for skirmish in ["", "skirmish.reaches = 'usual'"].map(|more| figures("skirmish", more)) {
            prop_assert!(duel.iter().zip(skirmish).all(|(a, b)| (a - b).abs() < 1e-7), "{duel:?}, {skirmish:?}");
        }
    }

    #[test]
    fn the_evaluators_agree_on_a_skirmish(duels in subsequence(OF_DUELS, 0..4), more in subsequence(OF_SKIRMISHES, 0..4)) {
        let rules = format!("{SMALL}fighters.c.copies = 2\nskirmish.max_rounds = 3\n{}\n{}", duels.join("\n"), more.join("\n"));
        let game = build("skirmish", &rules).unwrap();
        prop_assert!(play_first(&*game, Engine::Scalar, 60) == play_first(&*game, fastest(), 60));
    }
}
