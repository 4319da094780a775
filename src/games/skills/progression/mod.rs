//! `progression`: a skill grows with the tests that are made of it.

mod costs;
mod metrics;
mod play;
#[cfg(test)]
mod sample;
mod summary;
mod tables;
mod talents;

use crate::answer::Wording;
use crate::games::duel::slips::of_fighters;
use crate::play::kind::{Kind, USUAL_TRIALS};

pub(in crate::games) static KIND: Kind = Kind {
    rules: &tables::RULES,
    trials: USUAL_TRIALS,
    trials_for_many: USUAL_TRIALS,
    build: play::build,
    slips: Some(of_fighters),
    metrics: metrics::ALL,
    players: None,
    wording: Wording::new("Learning a skill", "career"),
    summarise: summary::summarise,
    brief_depth: 0,
    #[cfg(test)]
    sample: &sample::SAMPLE,
};
