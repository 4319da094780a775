use std::collections::BTreeMap;

use proptest::prelude::*;

use super::*;
use crate::dice::{Comparison, DiceModifiers, Explode, Keep, PoolQuery};
use crate::eval::plan::{Phase, Route};
use crate::eval::tests::{GraphMaker, plans};
use crate::eval::{Engine, Evaluator, Keys, Lanes, Values};
use crate::formula::graph::Graph;
use crate::formula::tests::{formulas, seeded};

const SKILL: i64 = 3;

/// A phase: the next values of the slots `first` and `second`, its route, and where that may lead.
type Rules<'a> = ([&'a str; 2], &'a str, &'a [Route]);

fn plan(phases: &[Rules], limit: u32, outputs: &[&str]) -> Plan {
    let mut maker = GraphMaker(Graph::default());
    let slots = vec![maker.text("0"); 2];
    let mut phase = |(next, route, routes): &Rules| Phase {
        sets: next.iter().map(|text| maker.text(text)).enumerate().collect(),
        route: maker.text(route),
        routes: routes.to_vec(),
    };
    let phases = phases.iter().map(&mut phase).collect();
    let outputs = outputs.iter().map(|text| maker.text(text)).collect();
    Plan { graph: maker.0, slots, phases, limit, outputs, ..Plan::default() }
}

fn solved(plan: &Plan) -> Result<Solution> {
    solve(plan, &[SKILL], &mut Budget::default())
}

fn odds(formula: &str) -> Distribution {
    solved(&plan(&[], 0, &[formula])).unwrap().outputs.remove(0)
}

fn mean(distribution: &Distribution) -> f64 {
    distribution.iter().map(|&(value, chance)| value as f64 * chance).sum()
}

fn chance(distribution: &Distribution, value: i64) -> f64 {
    distribution.iter().find(|entry| entry.0 == value).map_or(0.0, |entry| entry.1)
}

#[track_caller]
fn assert_near(value: f64, expected: f64) {
    assert!((value - expected).abs() <= 1e-11 * expected.abs(), "{value} is not {expected}");
}

fn same(a: &Distribution, b: &Distribution) -> bool {
    a.iter().chain(b).all(|&(value, _)| (chance(a, value) - chance(b, value)).abs() < 1e-12)
}

#[test]
fn a_dice_term_falls_as_all_its_faces_do() {
    let keeps = [Keep::All, Keep::Highest(2), Keep::Lowest(1), Keep::DropHighest(1), Keep::DropLowest(3)];
    for (keep, (count, sides, explodes)) in keeps
        .into_iter()
        .flat_map(|keep| [(4, 6, false), (5, 3, false), (1, 1, false), (3, 2, true)].map(|dice| (keep, dice)))
    {
        // A d2 that explodes shows an odd number, but for 21 twos in a row.
        let faces: Vec<(i64, f64)> = match explodes {
            true => (0..21)
                .map(|twos| (2 * twos + 1, 0.5f64.powi(twos as i32 + 1)))
                .chain([(42, 0.5f64.powi(21))])
                .collect(),
            false => (1..=sides).map(|face| (face, 1.0 / sides as f64)).collect(),
        };
        let modifiers = DiceModifiers {
            explode: explodes.then_some(Explode::OnTopFace),
            compounds: explodes,
            keep,
            ..DiceModifiers::default()
        };
        let term = modifiers.term(count, sides);
        let queries = [PoolQuery::Sum, PoolQuery::Nth(2), PoolQuery::Successes(Comparison::Unequal, 3)];
        let mut picks = vec![0; count];
        let mut sums = BTreeMap::new();
        let mut answers = BTreeMap::new();
        loop {
            let mut dice: Vec<i64> = picks.iter().map(|&pick| faces[pick].0).collect();
            let chance: f64 = picks.iter().map(|&pick| faces[pick].1).product();
            let all = queries.map(|query| query.answer(keep, &mut dice));
            *sums.entry(all[0]).or_insert(0.0) += chance;
            *answers.entry(all.to_vec()).or_insert(0.0) += chance;
            if !tables::next_pick(&mut picks, |_| faces.len()) {
                break;
            }
        }
        let budget = &mut Budget::default();
        let found = kernel::rolls::distribution(modifiers, count as u32, sides as u32, budget).unwrap();
        assert!(found.iter().map(|entry| &entry.0).eq(sums.keys()), "{term}");
        for (sum, chance) in found.iter() {
            assert_near(*chance, sums[sum]);
        }
        let joint = kernel::pools::joint_distribution(modifiers, count as u32, sides as u32, &queries, budget).unwrap();
        assert_eq!(joint.chances.len(), answers.len(), "{term}");
        for (all, chance) in joint.iter() {
            assert_near(chance, answers[all]);
        }
    }
}

#[test]
fn answers_about_one_roll_agree() {
    // `pool` is three dice. They are all alike in 6 ways of 216, and two are highest in 3 * (0 + 1 + … + 5).
    assert_eq!(odds("nth(pool, 1) + nth(pool, 2) + nth(pool, 3) - pool").iter().filter(|it| it.1 > 0.0).count(), 1);
    let highest = odds("successes(pool == nth(pool, 1))");
    assert_near(chance(&highest, 3), 6.0 / 216.0);
    assert_near(chance(&highest, 2), 45.0 / 216.0);
}

#[test]
fn the_successes_of_exploding_dice_agree_with_their_sum_and_their_ranks() {
    // `bursts` is 2d3!. Its sum is that of its rolls, and a die has exploded if it comes to more than 2.
    let faces = "successes(bursts == 1) + 2 * successes(bursts == 2) + 3 * successes(bursts == 3)";
    assert_near(chance(&odds(&format!("{faces} - bursts")), 0), 1.0);
    assert_near(chance(&odds("(successes(bursts == 3) > 0) == (nth(bursts, 1) > 2)"), 1), 1.0);
    // Two dice have k threes before their two other faces in k + 1 ways.
    assert_near(chance(&odds("successes(bursts == 3)"), 4), 5.0 * (4.0 / 9.0) / 81.0);
}

#[test]
fn outputs_that_read_different_counters_are_solved_apart() {
    // Both counters read one die, so they cannot race; together they have some 4,000,000 states.
    let next = ["first + pool * 1d30", "second + pool * 1d30"];
    let plan = plan(&[(next, "0", &[Route::Next(0)])], 4, &["first", "second"]);
    for output in solve(&plan, &[SKILL], &mut Budget::of_work(300_000_000)).unwrap().outputs {
        assert_near(mean(&output), 4.0 * 10.5 * 15.5);
    }
}

#[test]
fn large_terms_match_algebra() {
    let many = odds("1000d6");
    assert_eq!((many[0].0, many.len()), (1000, 5001));
    assert_near(mean(&many), 3500.0);
    assert_near(many.iter().map(|&(sum, chance)| ((sum - 3500).pow(2)) as f64 * chance).sum(), 1000.0 * 35.0 / 12.0);
    assert_near(chance(&odds("100d6"), 599), 100.0 / 6f64.powi(100));
    assert_near(chance(&odds("20d10kh5"), 6), 20.0 / 1e20);
    assert_near(mean(&odds("50d6!")), 50.0 * 4.2);
    assert_near(mean(&odds("2d1000kh1")), 1001.0 * 3999.0 / 6000.0);
    assert_eq!(odds("1d1!"), [(21, 1.0)]);
    assert_eq!(odds("0d6"), [(0, 1.0)]);
}

#[test]
fn dice_may_be_counted_by_dice() {
    assert_near(mean(&odds("(1d4)d(2d3)")), 2.5 * 2.5);
}

#[test]
fn a_die_that_is_rolled_once_shows_one_face_all_through() {
    let solution =
        solved(&plan(&[(["first + luck", "0"], "0", &[Route::Next(0)])], 5, &["first - 5 * luck", "first"])).unwrap();
    assert_eq!(solution.outputs, [vec![(0, 1.0)], vec![(5, 0.25), (10, 0.25), (15, 0.25), (20, 0.25)]]);
}

#[test]
fn a_gambler_is_ruined_as_often_as_algebra_says() {
    // Up one in three, from 0 until +3 or -2: with odds r = 2 he wins (1 - r^2) / (1 - r^5) of the time.
    let walk = (["first + if(1d3 == 1, 1, -1)", "0"], "0", &[Route::Now(1)][..]);
    let look = (["first", "0"], "first == 3 or first == -2", &[Route::Next(0), Route::End][..]);
    let Solution { outputs, unresolved } = solved(&plan(&[walk, look], 1_000_000, &["first"])).unwrap();
    assert_near(chance(&outputs[0], 3), 3.0 / 31.0);
    assert!(0.0 < unresolved && unresolved < 1e-14);
}

#[test]
fn a_counter_that_no_longer_matters_is_capped() {
    let plan =
        plan(&[(["first + 1d100", "0"], "first >= 150 and 1d2 == 1", &[Route::Next(0), Route::End])], 400, &["tick"]);
    let lowered = lower(&plan, Assumptions::within(LIKELY_REACH));
    let mut model = StateModel::new(&plan, &lowered, LIKELY_REACH, &mut Budget::default()).unwrap();
    super::caps::apply(&mut model, &mut Budget::default()).unwrap();
    assert_eq!([149, 150, 9000].map(|value| model.parts[0].settle(value)), [Ok(149), Ok(150), Ok(150)]);
}

#[test]
fn only_a_fault_that_play_reaches_is_an_error() {
    let error =
        |next: &str, limit| solved(&plan(&[([next, "0"], "0", &[Route::Next(0)])], limit, &["first > 5"])).err();
    assert!(error("if(first == 0, 1d2, 6 / first)", 9).is_none());
    assert!(error("6 / (1d6 - 1)", 9).unwrap().to_string().contains("divides by zero"));
    assert!(error("2 * first + 1", 63).is_none());
    assert!(error("2 * first + 1", 64).unwrap().to_string().contains("64 bits"));
}

#[test]
fn too_much_is_refused_with_a_remedy() {
    for formula in ["1000d1000000", "1d1000000 * 1d1000000"] {
        assert!(solved(&plan(&[], 0, &[formula])).unwrap_err().to_string().contains("sample it"));
    }
}

#[test]
fn rivals_are_raced_whichever_of_them_goes_first_in_a_round() {
    let (a, b) = ((["first + 1d6", "second"], "first > 90"), (["first", "second + 1d8"], "second > 90"));
    let [opening, to_a, to_b] = [0, 3, 4].map(|next| [Route::Next(next), Route::End]);
    let order = (["first", "second"], "1d2 - 1", &[Route::Now(1), Route::Now(2)][..]);
    let phases = [order, (a.0, a.1, &to_b), (b.0, b.1, &to_a), (a.0, a.1, &opening), (b.0, b.1, &opening)];
    let mut plan = plan(&phases, 400, &["first > 90"]);
    // As in a fight, the answer is the same attack, on the same dice, as the opening.
    (plan.phases[3].sets, plan.phases[4].sets) = (plan.phases[1].sets.clone(), plan.phases[2].sets.clone());
    let (lowered, budget) = (lower(&plan, Assumptions::within(LIKELY_REACH)), &mut Budget::default());
    let model = StateModel::new(&plan, &lowered, LIKELY_REACH, budget).unwrap();
    let groups = race::groups::find(&model, budget).unwrap().unwrap();
    let raced = flow::run(&model, race::Race::new(&model, &groups), budget).unwrap();
    assert!(same(&raced.outputs[0], &flow::run(&model, joint::JointChain::new(&model), budget).unwrap().outputs[0]));
}

/// A plan solved by timelines, and tick by tick.
fn both_ways(plan: &Plan) -> [Solution; 2] {
    let lowered = lower(plan, Assumptions { reach: LIKELY_REACH, inputs: Some(&[SKILL]), links_answers: true });
    let budget = &mut Budget::default();
    let model = StateModel::new(plan, &lowered, LIKELY_REACH, budget).unwrap();
    let chain = || joint::JointChain::new(&model);
    [joint::by_timelines(&model, chain(), 10_000, budget), flow::run(&model, chain(), budget)].map(|it| it.unwrap())
}

#[test]
fn timelines_ruin_a_gambler_as_often_and_as_soon_as_algebra_says() {
    // He stands 2 above ruin and 3 below his goal, and loses a third on average in each step.
    let walk = (["first + if(1d3 == 1, 1, -1)", "0"], "0", &[Route::Now(1)][..]);
    let look = (["first", "0"], "first == 3 or first == -2", &[Route::Next(0), Route::End][..]);
    let [Solution { outputs, unresolved }, _] = both_ways(&plan(&[walk, look], 1_000_000, &["first", "tick"]));
    assert_near(chance(&outputs[0], 3), 3.0 / 31.0);
    assert_near(mean(&outputs[1]), 3.0 * (2.0 - 5.0 * 3.0 / 31.0));
    assert_near(chance(&outputs[1], 2), 4.0 / 9.0);
    assert!(unresolved < 1e-14);
}

#[test]
fn a_walk_with_no_end_of_states_is_still_solved() {
    // Timelines are tried on it, and given up. He gains a third in each step, so by Wald's identity 1,500 take 4,500.
    let walk = (["first + if(1d3 == 1, -1, 1)", "0"], "0", &[Route::Now(1)][..]);
    let look = (["first", "0"], "first == 1500", &[Route::Next(0), Route::End][..]);
    let solution = solved(&plan(&[walk, look], 1_000_000, &["tick"])).unwrap();
    assert!((mean(&solution.outputs[0]) - 4500.0).abs() < 1e-5);
}

#[test]
fn many_plans_get_more_time_only_while_they_keep_pace() {
    let plans_done = |each: usize| {
        let mut budget = Budget::of_work(1000);
        let mut solves = |done| {
            budget.keep_pace(done, 100);
            budget.spend(each).is_ok()
        };
        (0..100).take_while(|&done| solves(done)).count()
    };
    assert_eq!([plans_done(25), plans_done(40)], [100, 25]);
}

/// Trials must show no value that the solver rules out, and each about as often as it says. Range analysis must allow
/// every value that the solver finds, however rare.
fn agrees_with_trials(plan: Plan) -> Result<(), TestCaseError> {
    const TRIALS: usize = 1000;
    let solution = solve(&plan, &[SKILL], &mut Budget::of_work(30_000_000));
    let (evaluator, inputs) = (Evaluator::new(plan), [Values::Same(SKILL, TRIALS)]);
    for engine in [Engine::Scalar, *Engine::available().last().unwrap()] {
        let lanes = Lanes::new(TRIALS, Keys::Trials { seed: 1, first: 0 }, &inputs);
        let mut played = Vec::new();
        let fault = evaluator.collect(engine, lanes, &mut played).err();
        // A fault may be too rare for the trials to meet, and a wild formula too much to solve. Proptest fails the
        // test if it must reject too many.
        let Ok(Solution { outputs, unresolved }) = &solution else {
            prop_assume!(fault.is_some());
            return Ok(());
        };
        prop_assert!(fault.is_none(), "{fault:?}");
        for (distribution, bounds) in outputs.iter().zip(evaluator.bounds()) {
            prop_assert!(distribution.iter().all(|entry| bounds.holds(entry.0)), "{distribution:?} passes {bounds:?}");
        }
        for (distribution, mut values) in outputs.iter().zip(played) {
            prop_assert!((distribution.iter().map(|entry| entry.1).sum::<f64>() + unresolved - 1.0).abs() < 1e-10);
            prop_assert!(values.iter().all(|value| distribution.binary_search_by_key(value, |entry| entry.0).is_ok()));
            values.sort_unstable();
            let mut so_far = 0.0;
            for &(value, chance) in distribution {
                so_far += chance;
                let seen = values.partition_point(|&played| played <= value) as f64 / TRIALS as f64;
                // By the Dvoretzky–Kiefer–Wolfowitz inequality, a true distribution fails once in 200,000.
                prop_assert!((seen - so_far).abs() < 0.08, "up to {value}: {seen} against {so_far}");
            }
        }
    }
    Ok(())
}

/// Two sides that each read only their own slot, taking turns or playing at once.
fn rivals() -> impl Strategy<Value = (Vec<String>, Plan)> {
    let [a, b] = [&["first", "first", "tick", "luck"], &["second", "second", "skill", "tick"]]
        .map(|words| formulas(words, false));
    ([a, b], 0..3, 1..9).prop_map(|([a, b], order, goal)| {
        let [a, b] = [("first", a), ("second", b)].map(|(slot, gain)| format!("{slot} + 1d2 + mod({gain}, 3)"));
        let [won, lost] = ["first", "second"].map(|slot| format!("{slot} + 1d3 > {goal} + 3"));
        let (either, turns) = (format!("{won} or {lost}"), [0, 1, 2].map(|next| [Route::Next(next), Route::End]));
        let contest = [Route::Now(1), Route::Now(2), Route::End];
        let phases: Vec<Rules> = match order {
            0 => vec![([&a, "second"], &won, &turns[1]), (["first", &b], &lost, &turns[0])],
            1 => vec![([&a, &b], &either, &turns[0])],
            _ => vec![
                (["first", "second"], "1d5 / 3", &contest),
                ([&a, "second"], &won, &turns[0]),
                (["first", &b], &lost, &turns[0]),
            ],
        };
        (vec![a.clone(), b.clone()], plan(&phases, 5, &["min(first, 6) - min(second, 4)", "tick * (first > 3)"]))
    })
}

proptest! {
    #![proptest_config(ProptestConfig { max_global_rejects: 15, ..seeded(150) })]

    #[test]
    fn exact_scalar_and_column_evaluation_agree_on_a_formula(text in formulas(&["skill", "luck", "pool"], true)) {
        agrees_with_trials(plan(&[], 0, &[&text]))?;
    }

    #[test]
    fn exact_scalar_and_column_evaluation_agree_on_whole_trials((_, plan) in prop_oneof![plans(false), plans(true), rivals()]) {
        agrees_with_trials(plan)?;
    }

    #[test]
    fn timelines_change_no_chance(
        gains in [(); 2].map(|()| formulas(&["first", "second", "luck"], false)),
        is_same_tick: bool,
        limit in 1..60_u32,
    ) {
        // One counter goes round, and the other only rises, so there are knots one after another.
        let round = format!("mod(first + 1d2 + mod({}, 3), 5)", gains[0]);
        let rise = format!("min(second + (mod({}, 2) + 1d3 > 2), 6)", gains[1]);
        let onward = [if is_same_tick { Route::Now(1) } else { Route::Next(1) }, Route::Next(0)];
        let phases: [Rules; 2] = [
            ([&round, "second"], "first == 1", &onward),
            (["first", &rise], "second + 1d2 > 6", &[Route::Next(0), Route::End]),
        ];
        let [a, b] = both_ways(&plan(&phases, limit, &["first + 5 * second", "tick * (first > 1)"]));
        prop_assert!(a.outputs.iter().zip(&b.outputs).all(|(a, b)| same(a, b)), "{a:?} against {b:?}");
    }

    #[test]
    fn racing_and_capping_change_no_chance((_, mut plan) in rivals()) {
        let (budget, short) = (&mut Budget::default(), solved(&plan).unwrap());
        // An output that reads a slot whole leaves nothing to cap.
        plan.outputs.extend([0, 1].map(|slot| plan.graph.add(crate::formula::graph::Node::Slot(slot))));
        let lowered = lower(&plan, Assumptions { reach: LIKELY_REACH, inputs: Some(&[SKILL]), links_answers: true });
        let model = StateModel::new(&plan, &lowered, LIKELY_REACH, budget).unwrap();
        prop_assert!(race::groups::find(&model, budget).unwrap().is_some());
        let long = flow::run(&model, joint::JointChain::new(&model), budget).unwrap();
        prop_assert!(short.outputs.iter().zip(&long.outputs).all(|(a, b)| same(a, b)), "{short:?} against {long:?}");
    }
}
