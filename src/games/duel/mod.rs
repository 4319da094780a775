//! `duel`: two fighters.

pub(crate) mod fight;
pub(crate) mod fighters;
pub(crate) mod metrics;
mod play;
mod tables;

use crate::play::kind::{Kind, USUAL_TRIALS};

pub(in crate::games) static KIND: Kind = Kind {
    name: "duel",
    rules: &tables::RULES,
    trials: USUAL_TRIALS,
    trials_for_many: USUAL_TRIALS,
    build: play::build,
    metrics: metrics::ALL,
};
