//! One group in a race: its prospects, and the branches that lead from one to the next.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::groups::VariableGroup;
use crate::eval::exact::budget::{Budget, SolveResult};
use crate::eval::exact::model::StateModel;
use crate::eval::exact::space::Space;
use crate::eval::exact::tables::{Spread, WeightedTuples, prune};

/// What a prospect may leave out.
const UNLIKELY: f64 = 1e-18;

/// One independent group of state variables in a race: its states, and the distributions over them reached so far.
pub(super) struct Racer<'a> {
    pub space: Space<'a>,
    /// Whether it takes part in each phase.
    pub plays: Vec<bool>,
    prospects: Vec<Prospect>,
    /// For a state's number, the index in `prospects` of the distribution that gives it probability 1.
    certain: FxHashMap<u32, u32>,
    /// A cache of outcomes, by prospect, kind of phase and the values read from outside the group, such as the tick.
    known: FxHashMap<(u32, usize, u32), Branches>,
    pub branches: Vec<Branch>,
}

/// A probability distribution over one group's states, given its signals so far, such as "my foe still stands".
struct Prospect {
    states: Spread,
    /// The first new distribution that play went on to from here. Going on to another counts as a split.
    heir: Option<u32>,
    /// Whether play has continued from this distribution, rather than only ended in it.
    played: bool,
    /// A cache of marginal distributions, each with the indices in a state of the variables that it covers.
    views: Vec<(Vec<usize>, WeightedTuples)>,
}

/// One outcome of a phase for a [`Racer`]: the signal that others see, its chance, and the distribution that follows.
#[derive(Clone, Copy)]
pub(super) struct Branch {
    pub signal: u32,
    pub chance: f64,
    pub prospect: u32,
}

/// All outcomes of a phase from one [`Prospect`], as a stretch of [`Racer::branches`], and the chance that was pruned.
#[derive(Clone)]
pub(super) struct Branches {
    pub numbers: Range<usize>,
    pub pruned: f64,
}

impl<'a> Racer<'a> {
    pub fn new(model: &'a StateModel, group: &VariableGroup, shared: &[usize]) -> Self {
        let plays = model
            .phases
            .iter()
            .zip(&group.signals)
            .map(|(phase, signal)| !signal.is_empty() || phase.sets.iter().any(|set| group.parts.contains(&set.0)));
        let space = Space::new(model, group.parts.clone(), shared, &group.signals);
        let (prospects, certain, known, branches) = Default::default();
        Self { space, plays: plays.collect(), prospects, certain, known, branches }
    }

    /// The prospect in which its own parts are sure to have their values among `parts`.
    pub fn start(&mut self, parts: &[i64], budget: &mut Budget) -> SolveResult<u32> {
        let own: Vec<i64> = self.space.parts.iter().map(|&part| parts[part]).collect();
        let state = self.space.states.keep(&own, budget)?.0;
        self.prospect(vec![(state, 1.0)], budget)
    }

    /// Numbers a prospect. Only one that is certain of its state can be an old one.
    fn prospect(&mut self, states: Spread, budget: &mut Budget) -> SolveResult<u32> {
        let next = self.prospects.len() as u32;
        let number = if let [(only, _)] = states[..] { *self.certain.entry(only).or_insert(next) } else { next };
        if number == next {
            budget.hold(size_of::<Prospect>() + 32 + 16 * states.capacity())?;
            self.prospects.push(Prospect { states, heir: None, played: false, views: Vec::new() });
        }
        Ok(number)
    }

    /// Plays a phase from a prospect. `outside` has the clock and the shared parts.
    pub fn play(&mut self, from: u32, phase: usize, outside: &[i64], budget: &mut Budget) -> SolveResult<Branches> {
        let setting = self.space.setting(phase, outside.iter().copied(), budget)?;
        let key = (from, self.space.action(phase), setting);
        if let Some(known) = self.known.get(&key) {
            return Ok(known.clone());
        }
        let (first, mut pruned) = (self.branches.len(), 0.0);
        for (signal, mut states) in self.space.push(phase, setting, &self.prospects[from as usize].states, budget)? {
            budget.spend(200 + 10 * states.len())?;
            pruned += prune(&mut states, UNLIKELY);
            if !states.is_empty() {
                let chance: f64 = states.iter().map(|state| state.1).sum();
                for state in states.iter_mut() {
                    state.1 /= chance;
                }
                let prospect = self.prospect(states, budget)?;
                self.branches.push(Branch { signal, chance, prospect });
            }
        }
        let branches = Branches { numbers: first..self.branches.len(), pruned };
        budget.hold(80 + branches.numbers.len() * size_of::<Branch>())?;
        self.known.insert(key, branches.clone());
        Ok(branches)
    }

    /// Notes that play goes on from one prospect to another, and says whether that is a new fork.
    pub fn forks(&mut self, from: u32, to: u32) -> bool {
        let reached = &mut self.prospects[to as usize];
        let new = reached.states.len() > 1 && !std::mem::replace(&mut reached.played, true);
        new && *self.prospects[from as usize].heir.get_or_insert(to) != to
    }

    /// The distribution of the values at some places of a prospect's states.
    pub fn view(&mut self, prospect: u32, places: &[usize], budget: &mut Budget) -> SolveResult<&WeightedTuples> {
        let Prospect { states, views, .. } = &mut self.prospects[prospect as usize];
        let at = views.iter().position(|view| view.0 == places).unwrap_or(views.len());
        if at == views.len() {
            let mut view = WeightedTuples::new(places.len());
            self.space.look(places, states, &mut view, budget)?;
            budget.hold(200 + view.bytes())?;
            views.push((places.to_vec(), view));
        }
        Ok(&views[at].1)
    }
}
