//! `duel`: two fighters.

pub(crate) mod fight;
pub(crate) mod fighters;
pub(crate) mod metrics;
mod play;
#[cfg(test)]
pub(in crate::games) mod sample;
pub(in crate::games) mod slips;
pub(in crate::games) mod summary;
pub(in crate::games) mod tables;

use crate::answer::Wording;
use crate::play::kind::{Kind, USUAL_TRIALS};

pub(in crate::games) static KIND: Kind = Kind {
    rules: &tables::RULES,
    trials: USUAL_TRIALS,
    trials_for_many: USUAL_TRIALS,
    build: play::build,
    slips: Some(slips::of_fighters),
    metrics: metrics::ALL,
    players: Some(&fight::choices::PLAYERS),
    wording: Wording::new("A duel", "duel"),
    summarise: summary::summarise,
    brief_depth: 0,
    #[cfg(test)]
    sample: &sample::SAMPLE,
};
