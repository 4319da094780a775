//! `campaign`: stables of gladiators through a run of games.
//!
//! The [`book`] binds the rules as [`step`]s over [`fields`]. [`play`] knows the order of play, and takes a [`world`]
//! of some hundreds of campaigns through it together, so that every step fills columns.

mod book;
mod bound;
pub(crate) mod card;
mod cells;
mod company;
mod fields;
mod game;
mod ledger;
mod log;
mod metrics;
mod naming;
mod play;
mod roster;
#[cfg(test)]
mod sample;
mod slips;
mod step;
mod summary;
mod tables;
#[cfg(test)]
mod tests;
mod trainer;
mod world;

use crate::answer::Wording;
use crate::play::kind::Kind;

const STAND_IN: &str = "The Rudis combat rules are not among our sources, so bouts use a stand-in.";

pub(crate) static KIND: Kind = Kind {
    rules: &tables::RULES,
    trials: 10_000,
    trials_for_many: 2_000,
    build: game::build,
    slips: Some(slips::of_campaign),
    metrics: metrics::ALL,
    wording: Wording { note: Some(STAND_IN), ..Wording::new("A campaign", "campaign") },
    summarise: summary::summarise,
    brief_depth: log::BOUT_DEPTH,
    #[cfg(test)]
    sample: &sample::SAMPLE,
};
