//! The exact solver: it pushes probability through the states of a plan, tick by tick.
//!
//! Read it in this order:
//!
//! 1. [`model`] says what a state holds. Its *parts* are the slots that matter and the dice that are rolled once.
//!    [`caps`] finds where a counter stops mattering, so that one state stands for all beyond.
//! 2. [`kernel`] gives the chances of all that one phase can do from one state.
//! 3. [`space`] numbers the states as they come up, and remembers those chances as [`edges`] between them.
//!    States of small counters are found through a [`direct`] index, and others by a hash.
//! 4. [`flow`] follows the order of play with all of the probability at once, and drops what is too unlikely.
//!    [`outputs`] gathers what has ended.
//! 5. Play goes through one [`joint`] space, unless the parts fall into groups that never read each other. Then each
//!    group has a far smaller space of its own, and they [`race`].
//! 6. Where they cannot race, outputs that need different parts are solved apart, as [`slices`].
//! 7. Counts whose mean alone is wanted stay out of the states, as [`tallies`].
//! 8. Where a joint space would play the same states at many ticks, it is sorted into [`knots`], and each state is
//!    played once for all ticks, as [`timelines`].
//!
//! [`best`] uses the same model and kernels to find best play.
//!
//! All work and memory is paid for from a [`Budget`]. Nothing depends on a clock or on a hash's order, so every run
//! gives the same bytes.

pub(crate) mod best;
mod budget;
mod caps;
mod chain;
mod direct;
mod drift;
mod edges;
mod flow;
mod joint;
mod kernel;
mod knots;
mod model;
mod outputs;
mod race;
mod slices;
mod solution;
mod space;
mod tables;
mod tallies;
#[cfg(test)]
mod tests;
mod timelines;

pub(crate) use budget::Budget;
use budget::{SolveError, SolveResult};
use model::StateModel;
pub(crate) use solution::{Distribution, Solution};

use super::flat::{Assumptions, lower};
use super::plan::Plan;
use crate::error::Result;

/// How far from 0 slots are first taken to stay. It leaves room to multiply them with no check for overflow.
const LIKELY_REACH: i64 = 1 << 40;

/// The distribution of each of a plan's outputs.
pub(crate) fn solve(plan: &Plan, inputs: &[i64], budget: &mut Budget) -> Result<Solution> {
    if plan.tallies.is_empty() {
        return whole_or_sliced(plan, inputs, true, budget);
    }
    whole_or_sliced(&tallies::unread(plan), inputs, true, budget).map(|solution| tallies::restore(plan, solution))
}

/// The result of trying to solve all of a plan's outputs together: a solution, or advice to split them up.
enum SolveAttempt {
    Solved(Solution),
    /// Sets of outputs, by index, that are better solved apart.
    Sliced(Vec<Vec<usize>>),
}

fn whole_or_sliced(plan: &Plan, inputs: &[i64], may_slice: bool, budget: &mut Budget) -> Result<Solution> {
    let slices = match with_model(plan, Some(inputs), budget, |model, budget| attempt(model, may_slice, budget))? {
        SolveAttempt::Solved(solution) => return Ok(solution),
        SolveAttempt::Sliced(slices) => slices,
    };
    let mut solutions = Vec::new();
    for slice in &slices {
        let part = Plan { outputs: slice.iter().map(|&output| plan.outputs[output]).collect(), ..plan.clone() };
        solutions.push(budget.slice(|budget| whole_or_sliced(&part, inputs, false, budget))?);
    }
    Ok(slices::join(plan, &slices, solutions))
}

/// Does some work on the capped model of a plan, and puts into words why it stopped short.
fn with_model<T>(
    plan: &Plan,
    inputs: Option<&[i64]>,
    budget: &mut Budget,
    work: impl Fn(&StateModel, &mut Budget) -> SolveResult<T>,
) -> Result<T> {
    let mut within = |reach| {
        let lowered = lower(plan, Assumptions { reach, inputs, links_answers: true });
        let outcome = StateModel::new(plan, &lowered, reach, budget).and_then(|mut model| {
            caps::apply(&mut model, budget)?;
            work(&model, budget)
        });
        (outcome, lowered.faults)
    };
    // Nearly always the slots stay small. If one does not, we start again and check all arithmetic.
    let (solution, faults) = match within(LIKELY_REACH) {
        (Err(SolveError::Escaped), _) => within(i64::MAX),
        settled => settled,
    };
    solution.map_err(|stop| match stop {
        SolveError::Fault(code) => {
            let (node, fault) = faults[code as usize - 1];
            plan.graph.explain(node, fault).into()
        }
        stop => budget.excuse(stop).into(),
    })
}

fn attempt(model: &StateModel, may_slice: bool, budget: &mut Budget) -> SolveResult<SolveAttempt> {
    if let Some(groups) = race::groups::find(model, budget)? {
        budget.release_all();
        match flow::run(model, race::Race::new(model, &groups), budget) {
            Err(SolveError::Tangled) => {} // The joint space can still solve it.
            settled => return settled.map(SolveAttempt::Solved),
        }
    }
    if may_slice
        && let slices = slices::find(model.lowered)
        && slices.len() > 1
    {
        return Ok(SolveAttempt::Sliced(slices));
    }
    budget.release_all();
    joint::solve(model, budget).map(SolveAttempt::Solved)
}
