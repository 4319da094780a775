//! The kinds of scenario, each in its folder. A kind knows its order of play, and takes every number from the rules.

mod battle;
pub(crate) mod campaign;
mod duel;
pub(crate) mod mercy;
mod morituri;
mod skills;
mod skirmish;
#[cfg(test)]
pub(crate) mod tests;
mod tournament;

use std::sync::LazyLock;

pub(crate) use duel::fight::choices::chosen_key;
pub(crate) use tournament::metrics::MATCHUP;

use crate::play::kind::Kind;
use crate::rules::book::RuleBook;

/// Every kind of scenario. Nothing else lists them.
pub(crate) static KINDS: &[&Kind] = &[
    &duel::KIND,
    &tournament::KIND,
    &skirmish::KIND,
    &battle::KIND,
    &skills::test::KIND,
    &skills::contest::KIND,
    &skills::progression::KIND,
    &mercy::KIND,
    &campaign::KIND,
    &morituri::KIND,
];

/// Their chapters, put together.
pub(crate) static RULE_BOOK: LazyLock<RuleBook> =
    LazyLock::new(|| RuleBook::new(KINDS.iter().map(|kind| kind.rules).collect()));
