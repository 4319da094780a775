//! `tournament`: every pair of fighters duels.

pub(crate) mod metrics;
mod play;
#[cfg(test)]
mod sample;
mod tables;

use crate::games::duel::slips::of_fighters;
use crate::play::kind::{Kind, USUAL_TRIALS};

pub(in crate::games) static KIND: Kind = Kind {
    rules: &tables::RULES,
    trials: USUAL_TRIALS,
    trials_for_many: USUAL_TRIALS,
    build: play::build,
    slips: Some(of_fighters),
    metrics: metrics::ALL,
    #[cfg(test)]
    sample: &sample::SAMPLE,
};
