//! No house rule takes a share out of 0 to 1, in any kind.

use proptest::prelude::*;
use proptest::sample::{Index, select};

use super::samples::SAMPLES;
use super::{build_variant, figures, load, play};
use crate::eval::Engine;
use crate::formula::tests::seeded;
use crate::rules::Patch;
use crate::stats::outcome::Outcome;

const TRIALS: u64 = 12;
/// Any number counts as true but 0, so a rule that asks something may give any of these.
const VALUES: &[&str] =
    &["true", "false", "not usual", "1d2 - 1", "1d5 - 3", "usual * 3", "-usual", "usual or 1d3 == 1", "7"];
const FIGHT: &str = "hit critical again draw backlash hurt wounds wounds_after initiative next.lost";

/// The rules that decide what a kind's shares count.
fn rules_of(kind: &str) -> Vec<String> {
    let under = |table: &str, keys: &str| keys.split(' ').map(|key| format!("{table}.{key}")).collect::<Vec<_>>();
    let duel = [under("duel", FIGHT), under("duel.endings", "killed yielded escaped")].concat();
    let test = under("test", "success critical_success critical_failure roll");
    match kind {
        "duel" | "tournament" => duel,
        "battle" => [under("battle", FIGHT), under("battle.endings", "routed withdrew")].concat(),
        "mercy" => under("mercy", "spared roll modifier"),
        "test" => test,
        "contest" => [test, under("contest", "score grade")].concat(),
        "progression" => [test, under("progression", "xp keeps_surplus")].concat(),
        "morituri" => under("morituri", "lives score emperor"),
        _ => [
            under("campaign", "dies appeals retires perishes over match score blackball_at accolade_streak"),
            under("duel", "draw backlash endings.killed endings.yielded"),
            under("auction", "bought retry"),
            under("stable", "fights recruits"),
            under("mercy", "spared"),
        ]
        .concat(),
    }
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn every_share_lies_between_0_and_1(changes in prop::collection::vec((any::<Index>(), select(VALUES)), 1..7)) {
        for sample in SAMPLES {
            let rules = rules_of(sample.kind);
            let limits = ["duel.max_attacks=30", "battle.max_attacks=30", "contest.max_rounds=30"].map(String::from);
            let house_rules = changes.iter().map(|(rule, value)| format!("{}={value}", rule.get(&rules)));
            let sets: Vec<String> = house_rules.chain(limits).collect();
            let stack = load(&format!("kind = '{}'\n{}", sample.kind, sample.rules), &sets).unwrap();
            let game = build_variant(&stack, &Patch::default()).unwrap();
            // A rule that leaves its range stops play, and then there is no figure.
            let Ok((tally, _)) = play(&*game, Engine::Scalar, Some(0..TRIALS)) else { continue };
            let found = figures(&Outcome::sampled(game.schema(), tally, TRIALS), TRIALS);
            for (metric, figure) in game.schema().metrics.iter().zip(found).filter(|(metric, _)| metric.is_share()) {
                let inside = figure.is_none_or(|it| [it.low, it.value, it.high].iter().all(|x| (0.0..=1.0).contains(x)));
                prop_assert!(inside, "{} with {sets:?}: `{}` is {figure:?}", sample.kind, metric.name());
            }
        }
    }
}
