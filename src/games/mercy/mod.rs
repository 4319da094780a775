//! `mercy`: fallen men before the crowd.

pub(crate) mod cases;
pub(crate) mod metrics;
pub(crate) mod play;
pub(crate) mod plea;
#[cfg(feature = "report")]
pub(crate) mod questions;
pub(super) mod rank;
#[cfg(test)]
mod sample;
mod summary;
pub(in crate::games) mod tables;

use crate::answer::Wording;
use crate::play::kind::{Kind, USUAL_TRIALS};

pub(crate) static KIND: Kind = Kind {
    rules: &tables::RULES,
    trials: USUAL_TRIALS,
    trials_for_many: USUAL_TRIALS,
    build: play::build,
    slips: None,
    metrics: metrics::ALL,
    players: None,
    wording: Wording::new("The mercy of the crowd", "appeal"),
    summarise: summary::summarise,
    brief_depth: 0,
    #[cfg(test)]
    sample: &sample::SAMPLE,
};
