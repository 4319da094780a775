//! `morituri`: teams before the Emperor. A man's fate may hang on everyone's scores, so no one plan plays a trial.

mod exact;
mod field;
mod game;
mod metrics;
mod record;
mod rules;
mod tables;
mod tell;
#[cfg(test)]
mod tests;
mod traits;

use crate::play::kind::{Kind, USUAL_TRIALS};

pub(in crate::games) static KIND: Kind = Kind {
    name: "morituri",
    rules: &tables::RULES,
    trials: USUAL_TRIALS,
    trials_for_many: USUAL_TRIALS,
    build: game::build,
    metrics: metrics::ALL,
};
