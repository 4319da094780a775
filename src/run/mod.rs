//! Playing a scenario and its variants on all cores. No other module knows of threads.
//!
//! A `Study` checks every variant and then has each `Player` play its trials through the `Runner`.

mod blocks;
pub(crate) mod looks;
pub(crate) mod measure;
pub(crate) mod pattern;
pub(crate) mod player;
pub(crate) mod results;
pub(crate) mod runner;
pub(crate) mod scenario;
pub(crate) mod shard;
pub(crate) mod signature;
pub(crate) mod sink;
pub(crate) mod study;
pub(crate) mod units;
mod vet;
mod voiced;
