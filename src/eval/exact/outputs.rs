//! The distributions of a plan's outputs and of its watched slot, gathered as play ends.

use indexmap::IndexMap;

use super::budget::{Budget, SolveResult};
use super::chain::Chain;
use super::kernel::Kernel;
use super::model::{StateModel, check, time};
use super::solution::Distribution;
use super::tables::{Spread, StateChances, WeightedTuples};
use crate::dice::Moment;

/// An accumulator of each output's distribution, fed with the states in which play ends.
pub(super) struct Outputs<'a> {
    model: &'a StateModel<'a>,
    /// A kernel that works out each output, then one for their fault code. `found` gathers the results.
    kernels: Vec<Kernel>,
    found: Vec<WeightedTuples>,
    /// The outputs' indices, grouped by the state variables that they read and by whether they read the tick.
    views: IndexMap<(Vec<usize>, bool), Vec<usize>>,
    /// The states in which play has ended, at whatever tick.
    ended: StateChances,
    /// The distribution of the variable that the plan's `Watch` records, over the trials that have ended.
    watched_ended: WeightedTuples,
    /// That variable's distribution over all trials, at each of the `Watch`'s ticks so far.
    watched: Vec<Distribution>,
}

fn sorted(values: &WeightedTuples) -> Distribution {
    let mut sorted: Distribution = values.iter().map(|(value, chance)| (value[0], chance)).collect();
    sorted.sort_unstable_by_key(|entry| entry.0);
    sorted
}

impl<'a> Outputs<'a> {
    pub fn new(model: &'a StateModel) -> Self {
        let (mut kernels, mut found, mut views) = (Vec::new(), Vec::new(), IndexMap::<_, Vec<usize>>::new());
        for (output, val) in model.finish().enumerate() {
            let parts = model.parts_read([val]);
            let timed = model.clock[0].is_some_and(|tick| model.reached([val]).contains(&tick));
            kernels.push(model.kernel(&parts, &[], &[val]));
            found.push(WeightedTuples::new(1));
            views.entry((parts, timed)).or_default().push(output);
        }
        Self {
            model,
            kernels,
            found,
            views,
            ended: StateChances::default(),
            watched_ended: WeightedTuples::new(1),
            watched: Vec::new(),
        }
    }

    /// Notes that play has ended at a tick, in some states.
    pub fn end(&mut self, tick: u32, states: &Spread, chain: &mut impl Chain, budget: &mut Budget) -> SolveResult<()> {
        if states.is_empty() {
            return Ok(());
        }
        self.ended.add_all(states);
        if let Some(part) = self.model.watched {
            chain.look(&[part], states, &mut self.watched_ended, budget)?;
        }
        self.work_out(Some(tick), states, chain, budget)
    }

    /// Works out the outputs that read the tick, or with none those that do not.
    fn work_out(
        &mut self,
        tick: Option<u32>,
        states: &Spread,
        chain: &mut impl Chain,
        budget: &mut Budget,
    ) -> SolveResult<()> {
        let clock = time(Moment { tick: tick.unwrap_or(0), retry: 0 });
        for ((parts, _), outputs) in self.views.iter().filter(|view| view.0.1 == tick.is_some()) {
            let mut seen = WeightedTuples::new(parts.len());
            chain.look(parts, states, &mut seen, budget)?;
            for &output in outputs {
                let (found, is_fault) = (&mut self.found[output], output == self.kernels.len() - 1);
                let before = found.bytes();
                for (values, chance) in seen.iter() {
                    let given = clock.iter().chain(values).copied();
                    self.kernels[output].solve(given, budget, |value, share, budget| {
                        if is_fault {
                            return check(value[0]);
                        }
                        found.add(value, chance * share);
                        budget.spend(found.tuples.lookup_cost())?;
                        budget.has_room(found.bytes() - before)
                    })?;
                }
                budget.hold(2 * (found.bytes() - before))?;
            }
        }
        Ok(())
    }

    /// Whether a watched tick is due.
    pub fn watches(&self, tick: u32) -> bool {
        self.model.plan.watched_ticks().get(self.watched.len()).is_some_and(|&due| due <= tick)
    }

    /// Notes the watched slot after a tick, with some states still in play.
    pub fn watch(
        &mut self,
        tick: u32,
        playing: &Spread,
        chain: &mut impl Chain,
        budget: &mut Budget,
    ) -> SolveResult<()> {
        let Some(part) = self.model.watched else { return Ok(()) };
        let mut seen = self.watched_ended.clone();
        chain.look(&[part], playing, &mut seen, budget)?;
        let distribution = sorted(&seen);
        while self.watches(tick) {
            budget.spend(100 + 40 * distribution.len())?;
            budget.hold(16 * distribution.len())?;
            self.watched.push(distribution.clone());
        }
        Ok(())
    }

    pub fn finish(mut self, chain: &mut impl Chain, budget: &mut Budget) -> SolveResult<Vec<Distribution>> {
        self.watch(u32::MAX, &Spread::new(), chain, budget)?;
        let ended = self.ended.take();
        self.work_out(None, &ended, chain, budget)?;
        self.found.pop();
        Ok(self.found.iter().map(sorted).chain(self.watched).collect())
    }
}
