//! A fight between two sides, attack by attack: the order of play that duels, battles and a campaign's bouts share.

mod best;
pub(crate) mod choices;
pub(crate) mod exchange;
mod exits;
mod idle_rolls;
mod order;
mod pair;
mod phases;
mod scenes;
mod terms;
#[cfg(test)]
mod tests;
pub(crate) mod verdict;

pub(crate) use order::Order;
pub(crate) use pair::{Fight, FightOptions};
pub(crate) use terms::{FightTerms, MAX_STEPS, OUT_OF_TURN, bind_outcome, check_names};
