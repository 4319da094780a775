//! `progression`: a skill grows with the tests that are made of it.

mod costs;
mod metrics;
mod play;
mod tables;
mod talents;

use crate::play::kind::{Kind, USUAL_TRIALS};

pub(in crate::games) static KIND: Kind = Kind {
    name: "progression",
    rules: &tables::RULES,
    trials: USUAL_TRIALS,
    trials_for_many: USUAL_TRIALS,
    build: play::build,
    metrics: metrics::ALL,
};
