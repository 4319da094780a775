//! Where a phase leads from each state. Most states roll the same dice, so they share one list of chances.

use std::hash::{Hash, Hasher};

use hashbrown::HashTable;
use rustc_hash::FxHasher;

use super::tables::{Spread, StateChances};

/// A transition to the state `to`, with its chance. `signal` numbers what others see of it, such as the route taken.
pub(super) struct Edge {
    pub signal: u32,
    pub to: u32,
    pub chance: f64,
}

/// A phase's transitions from each state met so far, for one set of outside values such as the tick.
#[derive(Default)]
pub(super) struct EdgeTable {
    /// For each state, the edges out of it; none until that state is played.
    from: Vec<Fan>,
    targets: Vec<u32>,
    /// The signals and chances of each distinct fan, end to end, and where each one's begin and end.
    signals: Vec<u32>,
    chances: Vec<f64>,
    shapes: HashTable<(u32, u32)>,
}

/// The `count` edges out of one state: where their targets begin, and where their signals and chances do.
#[derive(Clone, Copy, Default)]
struct Fan {
    first: u32,
    shape: u32,
    count: u32,
}

fn hash(shape: impl Iterator<Item = (u32, f64)>) -> u64 {
    let mut hasher = FxHasher::default();
    for (signal, chance) in shape {
        (signal, chance.to_bits()).hash(&mut hasher);
    }
    hasher.finish()
}

impl EdgeTable {
    pub fn is_empty(&self) -> bool {
        self.from.is_empty()
    }

    /// How many edges are known to lead from a state.
    #[inline]
    pub fn count(&self, state: u32) -> usize {
        self.from.get(state as usize).map_or(0, |fan| fan.count as usize)
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.from[..]) + 4 * self.targets.len() + 12 * self.chances.len() + 10 * self.shapes.len()
    }

    /// Keeps all the edges from a state.
    pub fn add(&mut self, state: u32, edges: &[Edge]) {
        let Self { from, targets, signals, chances, shapes } = self;
        let own = edges.iter().map(|edge| (edge.signal, edge.chance));
        let stored = |&(begin, end): &(u32, u32)| (begin as usize..end as usize).map(|at| (signals[at], chances[at]));
        let (next, count) = (chances.len() as u32, edges.len() as u32);
        let entry = shapes.entry(hash(own.clone()), |it| stored(it).eq(own.clone()), |it| hash(stored(it)));
        let shape = entry.or_insert((next, next + count)).get().0;
        if shape == next {
            signals.extend(edges.iter().map(|edge| edge.signal));
            chances.extend(edges.iter().map(|edge| edge.chance));
        }
        from.resize(from.len().max(state as usize + 1), Fan::default());
        from[state as usize] = Fan { first: targets.len() as u32, shape, count };
        targets.extend(edges.iter().map(|edge| edge.to));
    }

    /// Moves the chances of some states along their edges. `leads` has the index in `arrivals` for each signal.
    pub fn carry(&self, from: &Spread, leads: &[usize], arrivals: &mut [StateChances]) {
        for &(state, chance) in from {
            let Fan { first, shape, count } = self.from[state as usize];
            let (shape, count) = (shape as usize, count as usize);
            let shares = self.signals[shape..][..count].iter().zip(&self.chances[shape..][..count]);
            for (&to, (&signal, share)) in self.targets[first as usize..][..count].iter().zip(shares) {
                arrivals[leads[signal as usize]].add(to, chance * share);
            }
        }
    }
}
