//! Slots that play only adds to. No state holds one: its mean is the sum of what each step adds on average.

use super::budget::{Budget, Stop};
use super::chain::Chain;
use super::kernel::Kernel;
use super::model::{StateModel, time};
use super::solution::{Distribution, Solution};
use super::tables::{Spread, Tuples, Weighted};
use crate::dice::Moment;
use crate::eval::plan::Plan;
use crate::formula::graph::Node;

/// The mean of each tally so far.
pub(super) struct Tallies {
    means: Vec<f64>,
    phases: Vec<Option<Additions>>,
}

/// What one phase adds.
struct Additions {
    tallies: Vec<usize>,
    parts: Vec<usize>,
    is_timed: bool,
    kernel: Kernel,
    /// The values of the parts that have come up, and for each the mean that every tally gains.
    seen: Tuples,
    gains: Vec<f64>,
}

/// The plan with every tally read as 0, so that its next value is what a step adds.
pub(super) fn unread(plan: &Plan) -> Plan {
    let mut plan = plan.clone();
    for id in plan.graph.ids() {
        if matches!(plan.graph[id], Node::Slot(slot) if plan.tallies.contains(&slot)) {
            plan.graph.replace(id, Node::Number(0));
        }
    }
    plan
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
            let (kernel, seen) = (model.kernel(&parts, &[], &values), Tuples::new(2 + parts.len()));
            (!tallies.is_empty()).then_some(Additions { tallies, parts, is_timed, kernel, seen, gains: Vec::new() })
        });
        Self { means: vec![0.0; model.plan.tallies.len()], phases: phases.collect() }
    }

    /// Notes that a phase is played from some states.
    pub fn add(
        &mut self,
        phase: usize,
        moment: Moment,
        from: &Spread,
        chain: &mut impl Chain,
        budget: &mut Budget,
    ) -> Result<(), Stop> {
        let Some(Additions { tallies, parts, is_timed, kernel, seen, gains }) = &mut self.phases[phase] else {
            return Ok(());
        };
        let mut states = Weighted::new(parts.len());
        chain.look(parts, from, &mut states, budget)?;
        let mut given = Vec::from(if *is_timed { time(moment) } else { [0; 2] });
        for (values, chance) in states.iter() {
            given.truncate(2);
            given.extend(values);
            let (number, new) = seen.keep(&given, budget)?;
            let first = number as usize * tallies.len();
            if new {
                budget.hold(8 * tallies.len())?;
                gains.resize(first + tallies.len(), 0.0);
                kernel.solve(given.iter().copied(), budget, |added, share, _| {
                    gains[first..].iter_mut().zip(added).for_each(|(gain, &added)| *gain += share * added as f64);
                    Ok(())
                })?;
            }
            tallies.iter().zip(&gains[first..]).for_each(|(&tally, gain)| self.means[tally] += chance * gain);
        }
        Ok(())
    }

    /// For each tally, the narrowest distribution that has its mean.
    pub fn finish(self) -> impl Iterator<Item = Distribution> {
        self.means.into_iter().map(|mean| vec![(mean as i64, 1.0 - mean.fract()), (mean as i64 + 1, mean.fract())])
    }
}
