//! `contest`: characters roll against each other, round by round.

mod metrics;
mod moments;
mod play;
mod players;
mod round;
#[cfg(test)]
mod sample;
mod scenes;
mod summary;
mod tables;
mod track;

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
    players: Some(&players::PLAYERS),
    wording: Wording::new("A contest", "contest"),
    summarise: summary::summarise,
    brief_depth: 0,
    #[cfg(test)]
    sample: &sample::SAMPLE,
};
