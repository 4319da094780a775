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
mod tables;
#[cfg(test)]
mod tests;
mod trainer;
mod world;

pub(crate) use log::BOUT_DEPTH;

use crate::play::kind::Kind;

pub(crate) static KIND: Kind = Kind {
    rules: &tables::RULES,
    trials: 10_000,
    trials_for_many: 2_000,
    build: game::build,
    slips: Some(slips::of_campaign),
    metrics: metrics::ALL,
    #[cfg(test)]
    sample: &sample::SAMPLE,
};
