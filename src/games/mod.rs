//! The kinds of scenario, each in its folder. A kind knows its order of play, and takes every number from the rules.

mod battle;
pub(crate) mod campaign;
mod duel;
pub(crate) mod mercy;
mod morituri;
mod skills;
#[cfg(test)]
mod tests;
mod tournament;

use crate::play::kind::Kind;

pub(crate) static KINDS: &[&Kind] = &[
    &duel::KIND,
    &tournament::KIND,
    &battle::KIND,
    &mercy::KIND,
    &campaign::KIND,
    &skills::test::KIND,
    &skills::contest::KIND,
    &skills::progression::KIND,
    &morituri::KIND,
];
