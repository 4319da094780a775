//! What the solver pushes probability through.

use super::budget::{Budget, SolveResult};
use super::tables::{Spread, StateChances, WeightedTuples};
use crate::dice::Moment;

/// Where the states go that take each route out of a phase. Several routes may lead to one place.
pub(super) struct Routes<'a> {
    pub places: &'a mut [StateChances],
    /// For each route, its index in `places`.
    pub leads: &'a [usize],
}

/// A Markov chain for the exact solver: numbered states, and the chances with which each phase leads between them.
pub(super) trait Chain {
    /// The number of the state in which the state variables have the values `parts`.
    fn start(&mut self, parts: &[i64], budget: &mut Budget) -> SolveResult<u32>;

    /// Plays a phase from the states `from`, adding each outcome to its route. Returns the chance pruned as too small.
    fn push(
        &mut self,
        phase: usize,
        moment: Moment,
        from: &Spread,
        routes: &mut Routes,
        budget: &mut Budget,
    ) -> SolveResult<f64>;

    /// Adds to `seen` the distribution over `states` of the state variables with the indices `parts`.
    fn look(
        &mut self,
        parts: &[usize],
        states: &Spread,
        seen: &mut WeightedTuples,
        budget: &mut Budget,
    ) -> SolveResult<()>;

    fn size(&self) -> usize;
}
