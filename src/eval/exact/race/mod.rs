//! Solving groups apart, and racing them.
//!
//! While nobody has fallen, all that one group learns of the other is that it goes on. So the [`groups`] stay
//! independent, and a state need not pick one value for each: it holds a whole distribution for each, a *prospect*.
//! A duel then has some hundreds of states for each side, in place of their product.
//!
//! In a phase each [`racer`] branches by the signal that it sends, such as "my foe fell" or "he did not". The route is
//! worked out from the signals alone. If play can go on after several signals, as when a hit earns another attack,
//! the prospects fork, and soon outnumber the joint states. Then the race is given up.

pub(super) mod groups;
mod racer;

use groups::Partition;
use racer::{Branch, Racer};

use super::budget::{Budget, SolveError, SolveResult};
use super::chain::{Chain, Routes};
use super::kernel::Kernel;
use super::model::{StateModel, check, time};
use super::tables::{Spread, Tuples, WeightedTuples, next_pick};
use crate::dice::Moment;
use crate::eval::flat::ValueId;
use crate::eval::plan::Route;

/// How often, for each start, play may go on from one prospect to a second.
const MAX_FORKS: usize = 16;

/// A Markov chain that follows independent groups of state variables apart, such as the two sides of a duel. Its states
/// hold the shared variables and a whole distribution (a prospect) for each group.
pub(super) struct Race<'a> {
    model: &'a StateModel<'a>,
    shared: &'a [usize],
    racers: Vec<Racer<'a>>,
    /// For each phase: its fault, its route and the shared variables' next values, given what the groups reveal.
    kernels: Vec<Kernel>,
    /// For each phase, the index in a state of each shared variable that it updates.
    sets: Vec<Vec<usize>>,
    /// Each state: the shared variables' values, then the number of each group's distribution.
    states: Tuples,
    /// How many more times a group's distribution may split before the method gives up as `SolveError::Tangled`.
    forks_left: usize,
}

/// A state of a [`Race`], with its probability and the phase that it is about to play.
struct PendingState {
    phase: usize,
    state: Vec<i64>,
    /// The values that every group may read: the tick, the retry and the shared state variables.
    outside: Vec<i64>,
    chance: f64,
}

impl<'a> Race<'a> {
    pub fn new(model: &'a StateModel, Partition { shared, groups }: &'a Partition) -> Self {
        let (mut kernels, mut sets) = (Vec::new(), Vec::new());
        for (number, phase) in model.phases.iter().enumerate() {
            let (places, values) = phase.sets_among(shared);
            let signals: Vec<ValueId> = groups.iter().flat_map(|group| group.signals[number].clone()).collect();
            kernels.push(model.kernel(shared, &signals, &[&[phase.fault, phase.route][..], &values].concat()));
            sets.push(places);
        }
        let racers = groups.iter().map(|group| Racer::new(model, group, shared)).collect();
        Self { model, shared, racers, kernels, sets, states: Tuples::new(shared.len() + groups.len()), forks_left: 0 }
    }

    /// Follows every combination of the racers' branches. Gives the chance of what they pruned.
    fn play(&mut self, from: &PendingState, routes: &mut Routes, budget: &mut Budget) -> SolveResult<f64> {
        let (prospects, mut choices) = (&from.state[self.shared.len()..], Vec::new());
        for (number, racer) in self.racers.iter_mut().enumerate().filter(|(_, racer)| racer.plays[from.phase]) {
            choices.push((number, racer.play(prospects[number] as u32, from.phase, &from.outside, budget)?));
        }
        let (mut picks, mut taken) = (vec![0; choices.len()], Vec::new());
        loop {
            taken.clear();
            for ((racer, branches), pick) in choices.iter().zip(&picks) {
                taken.push((*racer, self.racers[*racer].branches[branches.numbers.start + pick]));
            }
            self.follow(from, &taken, routes, budget)?;
            if !next_pick(&mut picks, |at| choices[at].1.numbers.len()) {
                return Ok(choices.iter().map(|(_, branches)| from.chance * branches.pruned).sum());
            }
        }
    }

    /// Adds to `routes` what comes of it when each racer that plays takes one branch.
    fn follow(
        &mut self,
        from: &PendingState,
        taken: &[(usize, Branch)],
        routes: &mut Routes,
        budget: &mut Budget,
    ) -> SolveResult<()> {
        let Self { model, shared, racers, kernels, sets, states, forks_left } = self;
        let (phase, mut chance, mut after, mut given) =
            (from.phase, from.chance, from.state.clone(), from.outside.clone());
        budget.spend(100)?;
        for &(racer, branch) in taken {
            given.extend(racers[racer].space.signal(phase, branch.signal));
            after[shared.len() + racer] = branch.prospect.into();
            chance *= branch.chance;
        }
        kernels[phase].solve(given, budget, |values, share, budget| {
            let (fault, route, next) = (values[0], values[1] as usize, &values[2..]);
            check(fault)?;
            for (&place, &value) in sets[phase].iter().zip(next) {
                after[place] = model.parts[shared[place]].settle(value)?;
            }
            let goes_on = model.phases[phase].routes[route] != Route::End;
            for &(racer, branch) in taken {
                if goes_on && racers[racer].forks(from.state[shared.len() + racer] as u32, branch.prospect) {
                    *forks_left = forks_left.checked_sub(1).ok_or(SolveError::Tangled)?;
                }
            }
            routes.places[routes.leads[route]].add(states.keep(&after, budget)?.0, chance * share);
            Ok(())
        })
    }
}

impl Chain for Race<'_> {
    fn start(&mut self, parts: &[i64], budget: &mut Budget) -> SolveResult<u32> {
        let mut state: Vec<i64> = self.shared.iter().map(|&part| parts[part]).collect();
        for racer in &mut self.racers {
            state.push(racer.start(parts, budget)?.into());
        }
        self.forks_left += MAX_FORKS;
        Ok(self.states.keep(&state, budget)?.0)
    }

    fn push(
        &mut self,
        phase: usize,
        moment: Moment,
        from: &Spread,
        routes: &mut Routes,
        budget: &mut Budget,
    ) -> SolveResult<f64> {
        let mut pruned = 0.0;
        for &(state, chance) in from {
            let state = self.states.get(state).to_vec();
            let outside = [&time(moment), &state[..self.shared.len()]].concat();
            pruned += self.play(&PendingState { phase, state, outside, chance }, routes, budget)?;
        }
        Ok(pruned)
    }

    /// Within a state the racers are independent, so their values come in every combination.
    fn look(
        &mut self,
        parts: &[usize],
        states: &Spread,
        seen: &mut WeightedTuples,
        budget: &mut Budget,
    ) -> SolveResult<()> {
        let shared = PartPlaces::of(parts, self.shared);
        let found: Vec<PartPlaces> =
            self.racers.iter().map(|racer| PartPlaces::of(parts, &racer.space.parts)).collect();
        let (mut values, mut picks) = (vec![0; parts.len()], Vec::new());
        for &(state, chance) in states {
            let (state, prospects) = self.states.get(state).split_at(self.shared.len());
            shared.fill(&mut values, shared.places.iter().map(|&place| &state[place]));
            let mut views = Vec::new();
            for ((racer, found), &prospect) in self.racers.iter_mut().zip(&found).zip(prospects) {
                if !found.places.is_empty() {
                    views.push((found, racer.view(prospect as u32, &found.places, budget)?));
                }
            }
            picks.resize(views.len(), 0);
            loop {
                let mut chance = chance;
                for ((found, view), &pick) in views.iter().zip(&picks) {
                    found.fill(&mut values, view.tuples.get(pick as u32));
                    chance *= view.chances[pick];
                }
                seen.add(&values, chance);
                budget.spend(seen.tuples.lookup_cost())?;
                budget.has_room(seen.bytes())?;
                if !next_pick(&mut picks, |at| views[at].1.chances.len()) {
                    break;
                }
            }
        }
        Ok(())
    }

    fn size(&self) -> usize {
        self.states.len()
    }
}

/// An index map that copies state variables from one group's state, or the shared one, into a requested list.
struct PartPlaces {
    /// Each variable's index in the requested list.
    wanted: Vec<usize>,
    /// Each variable's index in the state that it is copied from.
    places: Vec<usize>,
}

impl PartPlaces {
    fn of(wanted: &[usize], own: &[usize]) -> Self {
        let both = wanted.iter().enumerate().filter_map(|(at, part)| Some((at, own.binary_search(part).ok()?)));
        let (wanted, places) = both.unzip();
        Self { wanted, places }
    }

    fn fill<'v>(&self, values: &mut [i64], own: impl IntoIterator<Item = &'v i64>) {
        for (&at, &value) in self.wanted.iter().zip(own) {
            values[at] = value;
        }
    }
}
