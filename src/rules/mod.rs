//! Scenario files: the rule book, the layers over it, and what is wrong with them.
//!
//! Each kind gives a `declaration` of its tables, and the `book` puts those together. The `loader` reads files into patches,
//! `merge` lays those into a `tree`, a game reads the tree, and `audit` then reports what nothing read. `listing` and
//! `schema` show the rules to people and to editors.

mod as_printed;
mod audit;
pub(crate) mod book;
mod checks;
mod convert;
pub(crate) mod declaration;
mod elsewhere;
mod erasures;
mod glossary;
mod header;
mod in_force;
pub(crate) mod listing;
mod loaded;
mod loader;
mod merge;
pub(crate) mod options;
mod patch;
mod printing;
mod reads;
pub(crate) mod remedy;
pub(crate) mod roster;
pub(crate) mod schema;
mod sets;
pub(crate) mod shape;
pub(crate) mod slips;
mod stand_ins;
mod syntax;
#[cfg(test)]
mod tests;
pub(crate) mod tree;
pub(crate) mod twins;

pub(crate) use as_printed::Kept;
pub(crate) use audit::{audit, typos};
pub(crate) use checks::{Bound, Check};
pub(crate) use declaration::KindRules;
pub(crate) use glossary::{Note, Timing};
pub(crate) use header::{number, parse_precision, parse_seed, parse_trials};
pub(crate) use in_force::Rules;
pub(crate) use loaded::{LoadedScenario, load, load_text};
pub(crate) use loader::{MAX_VARIANTS, SAVE_AS};
pub(crate) use patch::{Patch, Reading};
pub(crate) use reads::bonus_or_value;
pub(crate) use sets::{Assignment, Literal, split_set};

pub(crate) use crate::names::BASE;
