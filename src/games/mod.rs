//! The kinds of scenario. Each knows its order of play, and takes every number from the rules in force.

mod battle;
pub(crate) mod bind;
pub(crate) mod campaign;
mod cast;
pub(crate) mod doubt;
mod duel;
mod fight;
pub(crate) mod find;
pub(crate) mod formula;
pub(crate) mod game;
pub(crate) mod mercy;
mod morituri;
mod planned;
pub(crate) mod plea;
pub(crate) mod rows;
mod skills;
mod story;
#[cfg(test)]
mod tests;
mod tournament;

use game::Kind;

const TRIALS: u64 = 100_000;

pub(crate) const KINDS: &[Kind] = &[
    Kind { name: "duel", trials: TRIALS, build: duel::build },
    Kind { name: "tournament", trials: TRIALS, build: tournament::build },
    Kind { name: "battle", trials: TRIALS, build: battle::build },
    Kind { name: "mercy", trials: TRIALS, build: mercy::build },
    Kind { name: "campaign", trials: 10_000, build: campaign::build },
    Kind { name: "test", trials: TRIALS, build: skills::test::build },
    Kind { name: "contest", trials: TRIALS, build: skills::contest::build },
    Kind { name: "progression", trials: TRIALS, build: skills::progression::build },
    Kind { name: "morituri", trials: TRIALS, build: morituri::build },
];
