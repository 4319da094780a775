//! The states of some parts, and the edges by which each phase leads from one to another.
//!
//! A space may hold only some of the model's parts. Two words say how a phase deals with the rest:
//! its *setting* is all that it reads from outside, such as the tick, and its *signal* is all that the outside reads of
//! it, such as whether anyone fell. Edges are worked out once for each setting and state.

use rustc_hash::FxHashSet;

use super::budget::{Budget, SolveResult};
use super::edges::{Edge, EdgeTable};
use super::kernel::Kernel;
use super::model::StateModel;
use super::tables::{Spread, StateChances, Tuples, WeightedTuples};
use crate::eval::flat::ValueId;
use crate::eval::plan::Route;

/// Edges are kept for every setting that has come up, until those of a phase take this many bytes.
const ROOMY: usize = 64 << 20;

/// The state space of some state variables: their states, numbered as found, and each phase's transitions between them.
pub(super) struct Space<'a> {
    model: &'a StateModel<'a>,
    /// The variables that a state holds, as ascending indices into [`StateModel::parts`].
    pub parts: Vec<usize>,
    pub states: Tuples,
    /// The cached transitions. Phases that differ only in which phase comes next share an entry.
    transitions: Vec<Transitions>,
    /// For each phase, its index in `transitions`.
    of_phase: Vec<usize>,
    /// A buffer of the states that a phase leads to, for each signal (what others see of it, such as the route).
    arrivals: Vec<StateChances>,
    /// Buffers for the state that is being expanded: its values, those of a next state, and its edges.
    before: Vec<i64>,
    after: Vec<i64>,
    found: Vec<Edge>,
}

/// One phase's cached transitions, for each setting (the values it reads from outside the space, such as the tick).
struct Transitions {
    /// Works out the setting from the tick, the retry and the shared state variables.
    outside: Kernel,
    settings: Tuples,
    /// From a setting and a state, gives the signal (what others see, such as the route), then the updated variables.
    kernel: Kernel,
    /// The index in a state of each variable that `kernel` updates.
    sets: Vec<usize>,
    signals: Tuples,
    /// The index of the route among a signal's values, if it is one of them.
    route: Option<usize>,
    /// The transitions found so far, a table for each of `settings`.
    edges: Vec<EdgeTable>,
    bytes: usize,
}

/// The largest values within `roots` that need neither dice nor any of `parts`.
fn read_from_outside(model: &StateModel, parts: &[usize], roots: &[ValueId]) -> Vec<ValueId> {
    let (flat, mut inside) = (model.flat, FxHashSet::default());
    for val in model.reached(roots.iter().copied()) {
        let made_inside = || model.is_rolled(val) || flat[val].parts().iter().any(|part| inside.contains(part));
        if model.part_read_by(val).map_or_else(made_inside, |part| parts.contains(&part)) {
            inside.insert(val);
        }
    }
    let mut outside = flat.reached(roots.iter().copied(), |val| !inside.contains(&val));
    outside.retain(|val| !inside.contains(val) && flat.known(*val).is_none());
    outside
}

impl Transitions {
    fn new(model: &StateModel, parts: &[usize], shared: &[usize], phase: usize, signal: &[ValueId]) -> Self {
        let (sets, values) = model.phases[phase].sets_among(parts);
        let roots = [signal, &values].concat();
        let setting = read_from_outside(model, parts, &roots);
        let given = setting.iter().copied().map(Some).chain(parts.iter().map(|&part| model.parts[part].val));
        Self {
            outside: model.kernel(shared, &[], &setting),
            settings: Tuples::new(setting.len()),
            kernel: Kernel::new(model.flat, &given.collect::<Vec<_>>(), &roots),
            sets,
            signals: Tuples::new(signal.len()),
            route: signal.iter().position(|&val| val == model.phases[phase].route),
            edges: Vec::new(),
            bytes: 0,
        }
    }

    /// Forgets the edges of all other settings, if they take much room. A rule that reads the tick never reuses them.
    fn make_room(&mut self, setting: u32, budget: &mut Budget) {
        if self.bytes > ROOMY && self.edges[setting as usize].is_empty() {
            self.edges.fill_with(EdgeTable::default);
            budget.release(std::mem::take(&mut self.bytes));
        }
    }
}

impl<'a> Space<'a> {
    /// Its phases may read the `shared` parts too. There is a signal for each phase.
    pub fn new(model: &'a StateModel, parts: Vec<usize>, shared: &[usize], signals: &[Vec<ValueId>]) -> Self {
        let (mut transitions, mut of_phase) = (Vec::new(), Vec::new());
        for (phase, signal) in signals.iter().enumerate() {
            let twin = (0..phase).find(|&it| signals[it] == *signal && model.phases[it].is_like(&model.phases[phase]));
            of_phase.push(twin.map_or(transitions.len(), |twin| of_phase[twin]));
            transitions.extend(twin.is_none().then(|| Transitions::new(model, &parts, shared, phase, signal)));
        }
        let (arrivals, before, after, found) = Default::default();
        Self { model, transitions, of_phase, states: Tuples::new(parts.len()), parts, arrivals, before, after, found }
    }

    /// A number that is the same for phases that do the same.
    pub fn action(&self, phase: usize) -> usize {
        self.of_phase[phase]
    }

    /// The number of a phase's setting, given the clock and the shared parts.
    pub fn setting(
        &mut self,
        phase: usize,
        given: impl IntoIterator<Item = i64>,
        budget: &mut Budget,
    ) -> SolveResult<u32> {
        let (known, mut setting) = (&mut self.transitions[self.of_phase[phase]], 0);
        known.outside.solve(given, budget, |values, _, budget| {
            setting = known.settings.keep(values, budget)?.0;
            Ok(())
        })?;
        budget.hold((known.settings.len() - known.edges.len()) * size_of::<EdgeTable>())?;
        known.edges.resize_with(known.settings.len(), EdgeTable::default);
        Ok(setting)
    }

    pub fn signal(&self, phase: usize, signal: u32) -> &[i64] {
        self.transitions[self.of_phase[phase]].signals.get(signal)
    }

    /// Adds to `seen` the values at some places of some states.
    pub fn look(
        &self,
        places: &[usize],
        states: &Spread,
        seen: &mut WeightedTuples,
        budget: &mut Budget,
    ) -> SolveResult<()> {
        let mut values = vec![0; places.len()];
        for &(state, chance) in states {
            let state = self.states.get(state);
            for (value, &place) in values.iter_mut().zip(places) {
                *value = state[place];
            }
            seen.add(&values, chance);
        }
        budget.spend(100 + states.len() * seen.tuples.lookup_cost())
    }

    /// Plays a phase from some states. Gives each signal that can come of it, and the states that come with it.
    pub fn push(
        &mut self,
        phase: usize,
        setting: u32,
        from: &Spread,
        budget: &mut Budget,
    ) -> SolveResult<Vec<(u32, Spread)>> {
        let signals = self.explore(phase, setting, from, budget)?;
        budget.has_room(8 * signals * self.states.len())?;
        self.arrivals.resize_with(signals.max(self.arrivals.len()), StateChances::default);
        let edges = &self.transitions[self.of_phase[phase]].edges[setting as usize];
        edges.carry(from, &(0..signals).collect::<Vec<_>>(), &mut self.arrivals);
        let arrived = (0..).zip(&mut self.arrivals[..signals]).filter(|(_, mass)| !mass.is_empty());
        Ok(arrived.map(|(signal, mass)| (signal, mass.take())).collect())
    }

    /// Finds the edges from some states, and pays for following them once. Says how many signals the phase has so far.
    pub fn explore(
        &mut self,
        phase: usize,
        setting: u32,
        from: &[(u32, f64)],
        budget: &mut Budget,
    ) -> SolveResult<usize> {
        let action = self.of_phase[phase];
        self.transitions[action].make_room(setting, budget);
        let mut work = 100 + 12 * from.len();
        let mut edges = self.edges(phase, setting);
        for &(state, _) in from {
            if edges.count(state) == 0 {
                self.expand(phase, setting, state, budget)?;
                edges = self.edges(phase, setting);
            }
            work += 2 * edges.count(state);
        }
        let signals = self.transitions[action].signals.len();
        budget.spend(work + signals)?;
        Ok(signals)
    }

    pub fn edges(&self, phase: usize, setting: u32) -> &EdgeTable {
        &self.transitions[self.of_phase[phase]].edges[setting as usize]
    }

    /// Finds the edges from a state.
    fn expand(&mut self, phase: usize, setting: u32, state: u32, budget: &mut Budget) -> SolveResult<()> {
        let Self { model, parts, states, transitions, of_phase, before, after, found, .. } = self;
        let Transitions { settings, kernel, sets, signals, route, edges, bytes, .. } =
            &mut transitions[of_phase[phase]];
        let (edges, routes) = (&mut edges[setting as usize], model.phases[phase].routes);
        states.get(state).clone_into(before);
        after.clone_from(before);
        found.clear();
        kernel.solve(settings.get(setting).iter().chain(&*before).copied(), budget, |values, chance, budget| {
            let (signal, next) = values.split_at(values.len() - sets.len());
            for (&at, &value) in sets.iter().zip(next) {
                after[at] = model.parts[parts[at]].settle(value)?;
            }
            // States that differ only in what no output reads end as one.
            let ends = route.is_some_and(|at| routes.get(signal[at] as usize) == Some(&Route::End));
            if ends {
                let forgotten = after.iter_mut().zip(&*parts).filter(|(_, part)| !model.parts[**part].lasts);
                for (value, _) in forgotten {
                    *value = 0;
                }
            }
            // Most edges send the same signal as the one before.
            let is_same = |last: &&Edge| signals.get(last.signal).iter().zip(signal).all(|(a, b)| a == b);
            let signal = match found.last().filter(is_same) {
                Some(last) => last.signal,
                None => signals.keep(signal, budget)?.0,
            };
            found.push(Edge { signal, to: states.keep(after, budget)?.0, chance });
            if ends {
                after.copy_from_slice(before);
            }
            Ok(())
        })?;
        let held = edges.bytes();
        edges.add(state, found);
        let grown = edges.bytes() - held;
        *bytes += grown;
        budget.hold(grown)?;
        budget.spend(grown / 2)
    }
}
