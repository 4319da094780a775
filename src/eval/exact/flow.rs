//! The order of play, followed by all of the probability at once.

use super::budget::{Budget, SolveResult};
use super::chain::Chain;
use super::model::StateModel;
use super::outputs::Outputs;
use super::solution::Solution;
use super::tables::{Spread, StateChances, prune};
use super::tallies::Tallies;
use crate::dice::Moment;
use crate::eval::plan::Route;

/// A state that is less likely than this, at some step, is played no further.
const UNLIKELY: f64 = 1e-16;

/// The exact solver's running state: the probability of each state that is still in play, by the phase it waits at.
struct Flow<'a, C> {
    model: &'a StateModel<'a>,
    chain: C,
    tallies: Tallies,
    /// For each phase, the states that wait to play it in this tick; `next` is the same for the next tick.
    now: Vec<StateChances>,
    next: Vec<StateChances>,
    /// The states that have taken each route out of the phase being played.
    routes: Vec<StateChances>,
    /// The states in which play has ended in this tick.
    ended: StateChances,
    /// The total chance of the states that were dropped as too unlikely.
    unresolved: f64,
}

/// Plays until nothing is left in play.
pub(super) fn run(model: &StateModel, mut chain: impl Chain, budget: &mut Budget) -> SolveResult<Solution> {
    let mut starts = Spread::new();
    for (parts, chance) in model.starts(budget)?.iter() {
        starts.push((chain.start(parts, budget)?, chance));
    }
    let masses = |count: usize| -> Vec<StateChances> { (0..count).map(|_| StateChances::default()).collect() };
    let (now, next) = (masses(model.phases.len()), masses(model.phases.len()));
    let routes = masses(model.phases.iter().map(|phase| phase.routes.len()).max().unwrap_or(0));
    let mut flow = Flow {
        model,
        chain,
        tallies: Tallies::new(model),
        now,
        next,
        routes,
        ended: StateChances::default(),
        unresolved: 0.0,
    };
    let mut outputs = Outputs::new(model);
    match flow.now.first_mut() {
        Some(first) => first.add_all(&starts),
        None => outputs.end(0, &starts, &mut flow.chain, budget)?,
    }
    let mut tick = 0;
    while flow.now.iter().any(|mass| !mass.is_empty()) {
        tick += 1;
        for phase in 0..model.phases.len() {
            flow.play(phase, tick, budget)?;
        }
        outputs.end(tick, &flow.ended.take(), &mut flow.chain, budget)?;
        if outputs.watches(tick) {
            let playing: Spread = flow.next.iter_mut().flat_map(StateChances::peek).collect();
            outputs.watch(tick, &playing, &mut flow.chain, budget)?;
        }
        std::mem::swap(&mut flow.now, &mut flow.next);
    }
    let mut outputs = outputs.finish(&mut flow.chain, budget)?;
    outputs.extend(flow.tallies.finish(&mut flow.chain, budget)?);
    Ok(Solution { outputs, unresolved: flow.unresolved })
}

impl<C: Chain> Flow<'_, C> {
    /// Plays a phase, with all its retries.
    fn play(&mut self, phase: usize, tick: u32, budget: &mut Budget) -> SolveResult<()> {
        let mut moment = Moment { tick, retry: 0 };
        while !self.now[phase].is_empty() {
            let mut from = self.now[phase].take();
            self.unresolved += prune(&mut from, UNLIKELY);
            self.tallies.add(phase, moment, &from, &mut self.chain, budget)?;
            self.unresolved += self.chain.push(phase, moment, &from, &mut self.routes, budget)?;
            // Each of our masses may come to have a float for every state.
            budget.has_room(8 * (2 * self.now.len() + self.routes.len()) * self.chain.size())?;
            for (&route, taken) in self.model.phases[phase].routes.iter().zip(&mut self.routes) {
                let arrives = match self.model.plan.follow(route, tick) {
                    Route::Stay => &mut self.now[phase],
                    Route::Now(later) => &mut self.now[later],
                    Route::Next(next) => &mut self.next[next],
                    Route::End => &mut self.ended,
                };
                let taken = taken.take();
                budget.spend(40 + 15 * taken.len())?;
                arrives.add_all(&taken);
            }
            moment.retry += 1;
        }
        Ok(())
    }
}
