//! Scenario files: the rule book, the layers over it, and what is wrong with them.
//!
//! `stack` reads files into patches, `merge` lays those into a `tree`, a game reads the tree, and `audit` then
//! reports what nothing read. `listing`, `schema` and `template` show the rules to people and to editors.

mod audit;
mod book;
mod checks;
mod convert;
mod declaration;
mod elsewhere;
mod erasures;
pub(crate) mod files;
mod glossary;
mod header;
mod headings;
mod known;
pub(crate) mod listing;
mod merge;
pub(crate) mod names;
mod patch;
mod reads;
mod remedy;
pub(crate) mod roster;
pub(crate) mod schema;
mod shape;
mod slips;
mod stack;
pub(crate) mod stand_ins;
mod syntax;
pub(crate) mod template;
#[cfg(test)]
mod tests;
pub(crate) mod tree;
mod units;

pub(crate) use audit::{audit, typos};
pub(crate) use checks::{Bound, Check};
pub(crate) use declaration::KindRules;
pub(crate) use header::{number, parse_precision, parse_seed, parse_trials};
pub(crate) use patch::Patch;
pub(crate) use remedy::without_counters;
pub(crate) use stack::{Reading, Stack, load, load_text};
pub(crate) use units::unit_of;

/// The name of the variant that changes nothing.
pub(crate) const BASE: &str = "base";
pub(crate) const MAX_VARIANTS: usize = 10_000;
