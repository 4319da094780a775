//! No house rule takes a share out of 0 to 1, in any kind.

use proptest::prelude::*;
use proptest::sample::{Index, select};

use super::{build_variant, figures, load, play};
use crate::eval::Engine;
use crate::formula::tests::seeded;
use crate::games::KINDS;
use crate::rules::Patch;
use crate::stats::variant_stats::VariantStats;

const TRIALS: u64 = 12;
/// Any number counts as true but 0, so a condition may give any of these. A bare amount is refused, hence `max`.
const VALUES: &[&str] = &[
    "true",
    "false",
    "not usual",
    "1d2 - 1",
    "max(1d5 - 3, -2)",
    "max(usual * 3, -999)",
    "max(-usual, -999)",
    "usual or 1d3 == 1",
    "max(7, 1d2)",
];

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn every_share_lies_between_0_and_1(changes in prop::collection::vec((any::<Index>(), select(VALUES)), 1..7)) {
        for kind in KINDS {
            let paths = |(table, keys): &'static (&str, &str)| keys.split(' ').map(move |key| format!("{table}.{key}"));
            let rules: Vec<String> = kind.sample.deciding.iter().flat_map(paths).collect();
            let limits = ["duel.max_attacks=30", "battle.max_attacks=30", "contest.max_rounds=30"].map(String::from);
            let house_rules = changes.iter().map(|(rule, value)| format!("{}={value}", rule.get(&rules)));
            let sets: Vec<String> = house_rules.chain(limits).collect();
            let loaded = load(&format!("kind = '{}'\n{}", kind.name(), kind.sample.rules), &sets).unwrap();
            let game = match build_variant(&loaded, &Patch::default()) {
                // This one rule takes no number at all.
                Err(error) if error.to_string().contains("`campaign.match` is yes or no") => continue,
                built => built.unwrap(),
            };
            // A rule that leaves its range stops play, and then there is no figure.
            let Ok((tally, _)) = play(&*game, Engine::Scalar, Some(0..TRIALS)) else { continue };
            let found = figures(&VariantStats::sampled(game.schema(), tally, TRIALS), TRIALS);
            for (metric, figure) in game.schema().metrics.iter().zip(found).filter(|(metric, _)| metric.is_share()) {
                let inside = figure.is_none_or(|it| [it.low, it.value, it.high].iter().all(|x| (0.0..=1.0).contains(x)));
                prop_assert!(inside, "{} with {sets:?}: `{}` is {figure:?}", kind.name(), metric.name());
            }
        }
    }
}
