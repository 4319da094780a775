//! Where a phase leads from each state. Most states roll the same dice, so they share one list of chances.

use std::hash::{Hash, Hasher};
use std::ops::Range;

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
    /// The signals and chances of each distinct fan, end to end. Each of `shapes` is one such stretch.
    signals: Vec<u32>,
    chances: Vec<f64>,
    shapes: Vec<Range<u32>>,
    /// Finds an index in `shapes` by its signals and chances.
    known: HashTable<u32>,
}

/// The edges out of one state: where their targets begin, and the index of their shape.
#[derive(Clone, Copy)]
struct Fan {
    first: u32,
    shape: u32,
}

const UNPLAYED: Fan = Fan { first: 0, shape: u32::MAX };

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
        self.from.get(state as usize).and_then(|fan| self.shapes.get(fan.shape as usize)).map_or(0, Range::len)
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.from[..]) + 4 * self.targets.len() + 12 * self.chances.len() + 16 * self.shapes.len()
    }

    /// Keeps all the edges from a state.
    pub fn add(&mut self, state: u32, edges: &[Edge]) {
        let Self { from, targets, signals, chances, shapes, known } = self;
        let own = edges.iter().map(|edge| (edge.signal, edge.chance));
        let stored =
            |&shape: &u32| shapes[shape as usize].clone().map(|at| (signals[at as usize], chances[at as usize]));
        let entry = known.entry(hash(own.clone()), |it| stored(it).eq(own.clone()), |it| hash(stored(it)));
        let shape = *entry.or_insert(shapes.len() as u32).get();
        if shape as usize == shapes.len() {
            shapes.push(chances.len() as u32..(chances.len() + edges.len()) as u32);
            signals.extend(edges.iter().map(|edge| edge.signal));
            chances.extend(edges.iter().map(|edge| edge.chance));
        }
        from.resize(from.len().max(state as usize + 1), UNPLAYED);
        from[state as usize] = Fan { first: targets.len() as u32, shape };
        targets.extend(edges.iter().map(|edge| edge.to));
    }

    /// The edges from a state that has been played, but for the first so many.
    #[inline]
    pub fn of(&self, state: u32, skipped: usize) -> impl Iterator<Item = Edge> {
        let Fan { first, shape } = self.from[state as usize];
        let Range { start, end } = self.shapes[shape as usize];
        let stretch = start as usize + skipped..end as usize;
        let shared = self.signals[stretch.clone()].iter().zip(&self.chances[stretch]);
        let edges = shared.zip(&self.targets[first as usize + skipped..]);
        edges.map(|((&signal, &chance), &to)| Edge { signal, to, chance })
    }

    /// Moves the chances of some states along their edges. `leads` has the index in `arrivals` for each signal.
    pub fn carry(&self, from: &Spread, leads: &[usize], arrivals: &mut [StateChances]) {
        for &(state, chance) in from {
            let Fan { first, shape } = self.from[state as usize];
            let Range { start, end } = self.shapes[shape as usize];
            let (start, count) = (start as usize, (end - start) as usize);
            let (signals, shares) = (&self.signals[start..][..count], &self.chances[start..][..count]);
            let targets = &self.targets[first as usize..][..count];
            for edge in 0..count {
                arrivals[leads[signals[edge] as usize]].add(targets[edge], chance * shares[edge]);
            }
        }
    }
}
