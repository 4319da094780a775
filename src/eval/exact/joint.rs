//! The plain way to solve: every part is in one state.

use super::budget::{Budget, SolveResult};
use super::chain::{Chain, Routes};
use super::model::{StateModel, check, time};
use super::space::Space;
use super::tables::{Spread, WeightedTuples};
use crate::dice::Moment;

/// The plain Markov chain, in which each state holds the values of all state variables together.
pub(super) struct JointChain<'a>(Space<'a>);

impl<'a> JointChain<'a> {
    pub fn new(model: &'a StateModel) -> Self {
        let signals: Vec<_> = model.phases.iter().map(|phase| vec![phase.fault, phase.route]).collect();
        Self(Space::new(model, (0..model.parts.len()).collect(), &[], &signals))
    }
}

impl Chain for JointChain<'_> {
    fn start(&mut self, parts: &[i64], budget: &mut Budget) -> SolveResult<u32> {
        Ok(self.0.states.keep(parts, budget)?.0)
    }

    fn push(
        &mut self,
        phase: usize,
        moment: Moment,
        from: &Spread,
        routes: &mut Routes,
        budget: &mut Budget,
    ) -> SolveResult<f64> {
        let setting = self.0.setting(phase, time(moment), budget)?;
        let mut leads = Vec::new();
        for signal in 0..self.0.explore(phase, setting, from, budget)? {
            let signal = self.0.signal(phase, signal as u32);
            check(signal[0])?;
            leads.push(routes.leads[signal[1] as usize]);
        }
        self.0.edges(phase, setting).carry(from, &leads, routes.places);
        Ok(0.0)
    }

    fn look(
        &mut self,
        parts: &[usize],
        states: &Spread,
        seen: &mut WeightedTuples,
        budget: &mut Budget,
    ) -> SolveResult<()> {
        self.0.look(parts, states, seen, budget)
    }

    fn size(&self) -> usize {
        self.0.states.len()
    }
}
