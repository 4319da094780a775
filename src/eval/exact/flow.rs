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
pub(super) const UNLIKELY: f64 = 1e-16;

/// The exact solver's running state: the probability of each state that is still in play, by the phase it waits at.
pub(super) struct Flow<'a, C> {
    model: &'a StateModel<'a>,
    pub chain: C,
    pub tallies: Tallies,
    pub outputs: Outputs<'a>,
    /// The last tick that was played.
    pub tick: u32,
    /// The states that wait to play each phase in this tick, then the same for the next tick, and last the states in
    /// which play has ended in this tick.
    places: Vec<StateChances>,
    /// The states that are playing a phase.
    playing: Spread,
    /// How often a phase has been played from a state.
    pub plays: usize,
    /// The total chance of the states that were dropped as too unlikely.
    pub unresolved: f64,
}

/// Plays until nothing is left in play.
pub(super) fn run(model: &StateModel, chain: impl Chain, budget: &mut Budget) -> SolveResult<Solution> {
    Flow::new(model, chain, budget)?.finish(budget)
}

impl<'a, C: Chain> Flow<'a, C> {
    pub fn new(model: &'a StateModel<'a>, mut chain: C, budget: &mut Budget) -> SolveResult<Self> {
        let mut starts = Spread::new();
        for (parts, chance) in model.starts(budget)?.iter() {
            starts.push((chain.start(parts, budget)?, chance));
        }
        let phases = model.phases.len();
        let mut places: Vec<_> = (0..=2 * phases).map(|_| StateChances::default()).collect();
        let (tallies, mut outputs) = (Tallies::new(model), Outputs::new(model));
        match places[..phases].first_mut() {
            Some(first) => first.add_all(&starts),
            None => outputs.end(0, &starts, &mut chain, budget)?,
        }
        Ok(Self { model, chain, tallies, outputs, tick: 0, places, playing: Spread::new(), plays: 0, unresolved: 0.0 })
    }

    /// The states that wait to play each phase in the next tick.
    pub fn waiting(&mut self) -> &mut [StateChances] {
        &mut self.places[..self.model.phases.len()]
    }

    /// Plays the next tick. False if nothing was left in play.
    pub fn advance(&mut self, budget: &mut Budget) -> SolveResult<bool> {
        if self.waiting().iter().all(StateChances::is_empty) {
            return Ok(false);
        }
        self.tick += 1;
        let (phases, tick) = (self.model.phases.len(), self.tick);
        for phase in 0..phases {
            self.play(phase, tick, budget)?;
        }
        let (now, later) = self.places.split_at_mut(phases);
        let (next, ended) = later.split_at_mut(phases);
        self.outputs.end(tick, &ended[0].take(), &mut self.chain, budget)?;
        if self.outputs.watches(tick) {
            let playing: Spread = next.iter_mut().flat_map(StateChances::peek).collect();
            self.outputs.watch(tick, &playing, &mut self.chain, budget)?;
        }
        now.swap_with_slice(next);
        Ok(true)
    }

    /// Plays all the ticks that are left.
    pub fn finish(mut self, budget: &mut Budget) -> SolveResult<Solution> {
        while self.advance(budget)? {}
        drop((self.places, self.playing));
        let mut outputs = self.outputs.finish(&mut self.chain, budget)?;
        outputs.extend(self.tallies.finish(&mut self.chain, budget)?);
        Ok(Solution { outputs, unresolved: self.unresolved })
    }

    /// Plays a phase, with all its retries.
    fn play(&mut self, phase: usize, tick: u32, budget: &mut Budget) -> SolveResult<()> {
        let Self { model, chain, tallies, places, playing, plays, unresolved, .. } = self;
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
            *plays += playing.len();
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
