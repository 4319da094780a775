//! Playing a scenario and its variants on one thread or many. No other module knows of threads.
//!
//! A `Study` checks every variant and then has each `VariantRun` play its trials through the `Runner`.

mod blocks;
pub(crate) mod depth;
pub(crate) mod further;
mod library;
pub(crate) mod looks;
pub(crate) mod measure;
pub(crate) mod options;
mod outcome_warnings;
pub(crate) mod pattern;
mod read_back;
pub(crate) mod runner;
pub(crate) mod scenario;
pub(crate) mod shard;
pub(crate) mod signature;
pub(crate) mod sink;
mod stored_schema;
pub(crate) mod study;
pub(crate) mod units;
mod validate;
pub(crate) mod variant_run;
