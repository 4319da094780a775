//! The order of play, followed by all of the probability at once.

use super::budget::{Budget, SolveResult};
use super::chain::{Chain, Routes};
use super::model::StateModel;
use super::outputs::Outputs;
use super::solution::Solution;
use super::tables::{Spread, StateChances};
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
    /// The states that wait to play each phase in this tick, then the same for the next tick, and last the states in
    /// which play has ended in this tick.
    places: Vec<StateChances>,
    /// The states that are playing a phase.
    playing: Spread,
    /// The total chance of the states that were dropped as too unlikely.
    unresolved: f64,
}

/// Plays until nothing is left in play.
pub(super) fn run(model: &StateModel, mut chain: impl Chain, budget: &mut Budget) -> SolveResult<Solution> {
    let mut starts = Spread::new();
    for (parts, chance) in model.starts(budget)?.iter() {
        starts.push((chain.start(parts, budget)?, chance));
    }
    let phases = model.phases.len();
    let places = (0..=2 * phases).map(|_| StateChances::default()).collect();
    let mut flow = Flow { model, chain, tallies: Tallies::new(model), places, playing: Spread::new(), unresolved: 0.0 };
    let mut outputs = Outputs::new(model);
    match flow.places[..phases].first_mut() {
        Some(first) => first.add_all(&starts),
        None => outputs.end(0, &starts, &mut flow.chain, budget)?,
    }
    let mut tick = 0;
    while flow.places[..phases].iter().any(|mass| !mass.is_empty()) {
        tick += 1;
        for phase in 0..phases {
            flow.play(phase, tick, budget)?;
        }
        let (now, later) = flow.places.split_at_mut(phases);
        let (next, ended) = later.split_at_mut(phases);
        outputs.end(tick, &ended[0].take(), &mut flow.chain, budget)?;
        if outputs.watches(tick) {
            let playing: Spread = next.iter_mut().flat_map(StateChances::peek).collect();
            outputs.watch(tick, &playing, &mut flow.chain, budget)?;
        }
        now.swap_with_slice(next);
    }
    drop((flow.places, flow.playing));
    let mut outputs = outputs.finish(&mut flow.chain, budget)?;
    outputs.extend(flow.tallies.finish(&mut flow.chain, budget)?);
    Ok(Solution { outputs, unresolved: flow.unresolved })
}

impl<C: Chain> Flow<'_, C> {
    /// Plays a phase, with all its retries.
    fn play(&mut self, phase: usize, tick: u32, budget: &mut Budget) -> SolveResult<()> {
        let Self { model, chain, tallies, places, playing, unresolved } = self;
        if places[phase].is_empty() {
            return Ok(());
        }
        let lead = |&route: &Route| match model.plan.follow(route, tick) {
            Route::Stay => phase,
            Route::Now(later) => later,
            Route::Next(next) => model.phases.len() + next,
            Route::End => 2 * model.phases.len(),
        };
        let leads: Vec<usize> = model.phases[phase].routes.iter().map(lead).collect();
        let mut moment = Moment { tick, retry: 0 };
        while !places[phase].is_empty() {
            *unresolved += places[phase].take_likely(UNLIKELY, playing);
            budget.spend(40 * leads.len() + 10 * playing.len())?;
            tallies.add(phase, moment, playing, chain, budget)?;
            *unresolved += chain.push(phase, moment, playing, &mut Routes { places, leads: &leads }, budget)?;
            // Each of our places may come to have a float for every state.
            budget.has_room(8 * places.len() * chain.size())?;
            moment.retry += 1;
        }
        Ok(())
    }
}
