//! `mercy`: fallen men before the crowd.

pub(crate) mod metrics;
pub(crate) mod play;
pub(crate) mod plea;
mod tables;

use crate::play::kind::{Kind, USUAL_TRIALS};

pub(crate) static KIND: Kind = Kind {
    name: "mercy",
    rules: &tables::RULES,
    trials: USUAL_TRIALS,
    trials_for_many: USUAL_TRIALS,
    build: play::build,
    metrics: metrics::ALL,
};
