//! `skirmish`: several men on two sides or more, under the rules of a duel.

mod attack;
mod cast;
mod course;
mod field;
mod initiative;
mod metrics;
mod moments;
mod play;
mod players;
mod record;
#[cfg(test)]
mod sample;
mod scenes;
mod seats;
mod slips;
mod summary;
mod tables;
#[cfg(test)]
mod tests;
mod turn;

use crate::answer::Wording;
use crate::play::kind::{Kind, USUAL_TRIALS};

pub(in crate::games) static KIND: Kind = Kind {
    rules: &tables::RULES,
    trials: USUAL_TRIALS,
    trials_for_many: USUAL_TRIALS / 5,
    build: play::build,
    slips: Some(slips::find),
    metrics: metrics::ALL,
    players: Some(&players::PLAYERS),
    wording: Wording::new("A skirmish", "skirmish"),
    summarise: summary::summarise,
    brief_depth: 0,
    #[cfg(test)]
    sample: &sample::SAMPLE,
};
