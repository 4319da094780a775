//! Slots that play only adds to. No state holds one: its mean is the sum of what each step adds on average.

use super::budget::{Budget, SolveResult};
use super::chain::Chain;
use super::kernel::Kernel;
use super::model::{StateModel, time};
use super::solution::{Distribution, Solution};
use super::tables::{Spread, StateChances, WeightedTuples};
use crate::dice::Moment;
use crate::eval::plan::Plan;

/// Running means of the counters that the solver keeps out of its states, such as how often an option is taken.
pub(super) struct Tallies {
    means: Vec<f64>,
    phases: Vec<Option<Additions>>,
}

/// What one phase adds to those counters in [`Tallies`] that it changes, as a kernel over the state variables `parts`.
struct Additions {
    tallies: Vec<usize>,
    parts: Vec<usize>,
    /// Whether the amounts depend on the tick or the retry.
    is_timed: bool,
    kernel: Kernel,
    /// The expected number of times that the phase was played from each state, not yet added to the means.
    played: StateChances,
}

/// The plan with every guard and tally read as 0, so that a tally's next value is what a step adds.
pub(super) fn unread(plan: &Plan) -> Plan {
    let mut unread = plan.clone();
    unread.read_as_zero(&[&plan.tallies[..], &plan.guards].concat());
    unread
}

/// Moves the means, which come last in a solution of [`unread`], to the outputs that read the tallies.
pub(super) fn restore(plan: &Plan, mut solution: Solution) -> Solution {
    let means = solution.outputs.split_off(solution.outputs.len() - plan.tallies.len());
    for (&output, found) in plan.outputs.iter().zip(&mut solution.outputs) {
        if let Some(tally) = plan.tally_read_by(output) {
            found.clone_from(&means[tally]);
        }
    }
    solution
}

impl Tallies {
    pub fn new(model: &StateModel) -> Self {
        let phases = model.phases.iter().map(|phase| {
            let (tallies, values): (Vec<usize>, Vec<_>) = phase.tallies.iter().copied().unzip();
            let parts = model.parts_read(values.clone());
            let is_timed = model.reached(values.clone()).iter().any(|&val| model.clock.contains(&Some(val)));
            let kernel = model.kernel(&parts, &[], &values);
            let played = StateChances::default();
            (!tallies.is_empty()).then_some(Additions { tallies, parts, is_timed, kernel, played })
        });
        Self { means: vec![0.0; model.plan.tallies.len()], phases: phases.collect() }
    }

    /// Notes that a phase is played from some states. Unless the moment matters, all are counted together at the end.
    pub fn add(
        &mut self,
        phase: usize,
        moment: Moment,
        from: &Spread,
        chain: &mut impl Chain,
        budget: &mut Budget,
    ) -> SolveResult<()> {
        let Some(additions) = &mut self.phases[phase] else { return Ok(()) };
        budget.spend(5 * from.len())?;
        additions.played.add_all(from);
        if additions.is_timed { self.count(phase, moment, chain, budget) } else { Ok(()) }
    }

    /// Notes how often a phase is played from a state on average, where the moment does not matter.
    pub fn note(&mut self, phase: usize, state: u32, times: impl FnOnce() -> f64) {
        if let Some(additions) = &mut self.phases[phase] {
            additions.played.add(state, times());
        }
    }

    /// For each tally, the narrowest distribution that has its mean.
    pub fn finish(mut self, chain: &mut impl Chain, budget: &mut Budget) -> SolveResult<Vec<Distribution>> {
        for phase in 0..self.phases.len() {
            self.count(phase, Moment::default(), chain, budget)?;
        }
        let around = |mean: f64| vec![(mean as i64, 1.0 - mean.fract()), (mean as i64 + 1, mean.fract())];
        Ok(self.means.into_iter().map(around).collect())
    }

    fn count(&mut self, phase: usize, moment: Moment, chain: &mut impl Chain, budget: &mut Budget) -> SolveResult<()> {
        let Some(Additions { tallies, parts, kernel, played, .. }) = &mut self.phases[phase] else { return Ok(()) };
        let mut states = WeightedTuples::new(parts.len());
        chain.look(parts, &played.take(), &mut states, budget)?;
        for (values, chance) in states.iter() {
            kernel.solve(time(moment).into_iter().chain(values.iter().copied()), budget, |added, share, _| {
                for (&tally, &added) in tallies.iter().zip(added) {
                    self.means[tally] += chance * share * added as f64;
                }
                Ok(())
            })?;
        }
        Ok(())
    }
}
