//! `campaign`: stables of gladiators through a run of games.
//!
//! The rules are bound as [`steps`] over [`fields`]. [`play`] knows the order of play, and takes a [`world`] of some
//! hundreds of campaigns through it together. The [`accounts`], the [`rows`] and the [`story`] listen to its [`events`].

mod accounts;
pub(crate) mod bound;
pub(crate) mod events;
pub(crate) mod fields;
mod game;
pub(crate) mod grouped;
mod ledger;
pub(crate) mod lifelong_ids;
mod metrics;
mod pairing_keys;
pub(crate) mod past;
pub(crate) mod play;
mod players;
pub(crate) mod roster;
mod roster_checks;
mod rows;
#[cfg(test)]
mod sample;
mod schema;
pub(crate) mod secrets;
mod slips;
pub(crate) mod state;
pub(crate) mod steps;
pub(crate) mod story;
mod summary;
pub(crate) mod tables;
#[cfg(test)]
mod tests;
mod trainer;
pub(crate) mod world;

use crate::answer::Wording;
use crate::play::kind::Kind;

const STAND_IN: &str = "Iacta Alea Est leaves its fights to another game, Rudis, whose rules this simulator lacks. \
                        So each bout is fought as a duel of Rome, unless the game master gives odds of his own.";

pub(crate) static KIND: Kind = Kind {
    rules: &tables::RULES,
    trials: 10_000,
    trials_for_many: 2_000,
    build: |rules| Ok(Box::new(bound::Campaign::new(rules, steps::Purpose::Simulating)?)),
    slips: Some(slips::of_campaign),
    metrics: metrics::ALL,
    players: Some(&players::PLAYERS),
    wording: Wording { note: Some(STAND_IN), ..Wording::new("A campaign", "campaign") },
    summarise: summary::summarise,
    brief_depth: story::BOUT_DEPTH,
    #[cfg(test)]
    sample: &sample::SAMPLE,
};
