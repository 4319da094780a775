//! `test`: each character rolls, and tries again.

mod metrics;
mod play;
mod tables;

use crate::play::kind::{Kind, USUAL_TRIALS};

pub(in crate::games) static KIND: Kind = Kind {
    name: "test",
    rules: &tables::RULES,
    trials: USUAL_TRIALS,
    trials_for_many: USUAL_TRIALS,
    build: play::build,
    metrics: metrics::ALL,
};
