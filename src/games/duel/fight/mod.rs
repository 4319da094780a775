//! A fight between two sides, attack by attack: the order of play that duels, battles and a campaign's bouts share.

mod best;
pub(crate) mod choices;
pub(crate) mod exchange;
mod idle_rolls;
mod order;
mod pair;
mod scenes;
mod terms;
#[cfg(test)]
mod tests;
pub(crate) mod verdict;

pub(crate) use order::Order;
pub(crate) use pair::{Fight, FightOptions};
pub(crate) use terms::{FightTerms, MAX_STEPS, bind_outcome, check_names};
