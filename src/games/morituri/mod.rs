//! `morituri`: teams before the Emperor. A man's fate may hang on everyone's scores, so no one plan plays a trial.

mod effects;
mod exact;
mod field;
mod game;
mod happenings;
mod metrics;
mod moments;
mod record;
mod rules;
#[cfg(test)]
mod sample;
mod steps;
mod summary;
mod tables;
mod tell;
#[cfg(test)]
mod tests;
mod traits;

use crate::answer::Wording;
use crate::play::kind::{Kind, USUAL_TRIALS};

pub(in crate::games) static KIND: Kind = Kind {
    rules: &tables::RULES,
    trials: USUAL_TRIALS,
    trials_for_many: USUAL_TRIALS,
    build: game::build,
    slips: None,
    metrics: metrics::ALL,
    players: None,
    wording: Wording::new("Nos Morituri", "spectacle"),
    summarise: summary::summarise,
    brief_depth: 0,
    #[cfg(test)]
    sample: &sample::SAMPLE,
};
