//! The plain way to solve: every part is in one state.

use super::budget::{Budget, SolveResult};
use super::chain::{Chain, Routes};
use super::flow::{self, Flow};
use super::knots::{Knots, Spot};
use super::model::{StateModel, check, time};
use super::solution::Solution;
use super::space::Space;
use super::tables::{Spread, WeightedTuples};
use super::timelines::Timelines;
use crate::dice::Moment;
use crate::eval::plan::Route;

/// Timelines are worth a try once states have been played so often in all, and each of them so often on average.
const MANY_PLAYS: usize = 500_000;
const PLAYS_EACH: usize = 3;
/// Timelines need every state, however unlikely. Past so many for each that was known, there may be no end of them.
const GROWTH: usize = 24;

/// Goes tick by tick, unless that proves to play the same states over and over.
pub(super) fn solve(model: &StateModel, budget: &mut Budget) -> SolveResult<Solution> {
    let untouched = budget.clone();
    let mut flow = Flow::new(model, JointChain::new(model), budget)?;
    if !is_timeless(model) {
        return flow.finish(budget);
    }
    while flow.plays < MANY_PLAYS.max(PLAYS_EACH * flow.chain.size()) && flow.advance(budget)? {}
    let in_play: f64 = flow.waiting().iter_mut().flat_map(|states| states.peek()).map(|state| state.1).sum();
    // There is little to gain once most of play is over, or soon must be.
    if in_play < 0.5 || flow.tick > model.plan.limit / 4 {
        return flow.finish(budget);
    }
    let (most, chain) = (GROWTH * flow.chain.size(), { flow }.chain);
    // What stops timelines, such as a fault, may lie where play is too unlikely to go.
    by_timelines(model, chain, most, budget).or_else(|_| {
        *budget = untouched;
        flow::run(model, JointChain::new(model), budget)
    })
}

/// Whether nothing is watched, and no phase that can be played after the first tick reads the clock.
fn is_timeless(model: &StateModel) -> bool {
    let mut recurs = vec![false; model.phases.len()];
    for route in model.phases.iter().flat_map(|phase| phase.routes) {
        if let Route::Next(next) = *route {
            recurs[next] = true;
        }
    }
    for (index, phase) in model.phases.iter().enumerate() {
        if !recurs[index] {
            continue;
        }
        if model.reached(phase.roots()).iter().any(|&val| model.clock.contains(&Some(val))) {
            return false;
        }
        for route in phase.routes {
            if let Route::Now(later) = *route {
                recurs[later] = true;
            }
        }
    }
    model.plan.watch.is_none()
}

/// Plays the first tick, and all the rest by timelines, unless that takes more than `most` states.
pub(super) fn by_timelines<'a>(
    model: &'a StateModel<'a>,
    chain: JointChain<'a>,
    most: usize,
    budget: &mut Budget,
) -> SolveResult<Solution> {
    let mut flow = Flow::new(model, chain, budget)?;
    flow.advance(budget)?;
    let mut starts = Vec::new();
    for (phase, states) in (0..).zip(flow.waiting()) {
        starts.extend(states.take().into_iter().map(|(state, chance)| (Spot { state, phase }, chance)));
    }
    let knots = Knots::find(model, &mut flow.chain.0, starts.iter().map(|start| start.0), most, budget)?;
    let ended = Timelines::play(&knots, &starts, [flow.tick + 1, model.plan.limit], &mut flow.tallies, budget)?;
    drop(knots);
    // Timelines only ever drop chances, so what has not ended is what they dropped.
    let mut dropped: f64 = starts.iter().map(|start| start.1).sum();
    for (tick, states) in (0..).zip(ended) {
        dropped -= states.iter().map(|state| state.1).sum::<f64>();
        flow.outputs.end(tick, &states, &mut flow.chain, budget)?;
    }
    flow.unresolved += dropped.max(0.0);
    flow.finish(budget)
}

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
