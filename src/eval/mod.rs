//! Three ways to work out one plan: a trial at a time, in columns, and exactly.

mod column;
mod counting;
mod engine;
mod evaluator;
pub(crate) mod exact;
mod flags;
mod flat;
mod lanes;
pub(crate) mod matrix_game;
mod meter;
pub(crate) mod plan;
pub(crate) mod scalar;
#[cfg(test)]
mod tests;

pub(crate) use counting::{RuleCount, RuleCounts};
pub(crate) use engine::Engine;
pub(crate) use evaluator::Evaluator;
pub(crate) use flags::raised_among;
pub(crate) use flat::{Bounds, Ranges};
pub(crate) use lanes::{Keys, Lanes, MAX_VALUES, Values};
pub(crate) use meter::{Chore, Work, metered};
