//! What the solver pushes probability through.

use super::budget::{Budget, SolveResult};
use super::tables::{Spread, StateChances, WeightedTuples};
use crate::dice::Moment;

/// A Markov chain for the exact solver: numbered states, and the chances with which each phase leads between them.
pub(super) trait Chain {
    /// The state in which each of the model's parts has the given value.
    fn start(&mut self, parts: &[i64], budget: &mut Budget) -> SolveResult<u32>;

    /// Plays a phase from some states, into each of its routes. Gives the chance of what it pruned.
    fn push(
        &mut self,
        phase: usize,
        moment: Moment,
        from: &Spread,
        routes: &mut [StateChances],
        budget: &mut Budget,
    ) -> SolveResult<f64>;

    /// Adds to `seen` the values that some parts have in some states.
    fn look(
        &mut self,
        parts: &[usize],
        states: &Spread,
        seen: &mut WeightedTuples,
        budget: &mut Budget,
    ) -> SolveResult<()>;

    /// How many states there are so far.
    fn size(&self) -> usize;
}
