//! Tuples numbered in the order first seen, and probability spread over such numbers.

use std::hash::Hasher;

use hashbrown::HashTable;
use hashbrown::hash_table::Entry;
use rustc_hash::FxHasher;

use super::budget::{Budget, LOOKUP, MAX_STATES, SolveError, SolveResult};

/// An interner for tuples of integers of one length, such as states: each is stored once, and numbered in order.
#[derive(Clone, Default)]
pub(super) struct Tuples {
    width: usize,
    values: Vec<i64>,
    numbers: HashTable<u32>,
}

#[inline]
fn hash(tuple: &[i64]) -> u64 {
    let mut hasher = const { FxHasher::default() };
    for &value in tuple.iter() {
        hasher.write_i64(value);
    }
    hasher.finish()
}

impl Tuples {
    pub fn new(width: usize) -> Self {
        Self { width, ..Self::default() }
    }

    pub fn len(&self) -> usize {
        self.numbers.len()
    }

    pub fn bytes_each(&self) -> usize {
        8 * self.width + 10
    }

    #[inline]
    pub fn get(&self, number: u32) -> &[i64] {
        &self.values[number as usize * self.width..][..self.width]
    }

    /// A tuple's number, and whether it is new.
    #[inline]
    pub fn insert(&mut self, tuple: &[i64]) -> (u32, bool) {
        let (values, width, next) = (&self.values, self.width, self.len() as u32);
        let stored = |number: &u32| &values[*number as usize * width..][..width];
        // Tuples are short, and a loop beats the call that `==` on slices makes.
        let same = |number: &u32| stored(number).iter().zip(tuple).all(|(a, b)| a == b);
        match self.numbers.entry(hash(tuple), same, |number| hash(stored(number))) {
            Entry::Occupied(known) => (*known.get(), false),
            Entry::Vacant(place) => {
                place.insert(next);
                self.values.extend_from_slice(tuple);
                (next, true)
            }
        }
    }

    /// The same, paid for.
    #[inline]
    pub fn keep(&mut self, tuple: &[i64], budget: &mut Budget) -> SolveResult<(u32, bool)> {
        budget.spend(self.lookup_cost())?;
        let (number, new) = self.insert(tuple);
        if new {
            budget.spend(2 * self.lookup_cost())?;
            budget.hold(self.bytes_each())?;
        }
        if number as usize >= MAX_STATES { Err(SolveError::States) } else { Ok((number, new)) }
    }

    /// A table that has outgrown the processor's caches is slower.
    #[inline]
    pub fn lookup_cost(&self) -> usize {
        self.width + if self.len() < 1 << 16 { LOOKUP } else { 3 * LOOKUP }
    }

    pub fn all_values(&self) -> &[i64] {
        &self.values
    }

    pub fn clear(&mut self) {
        self.values.clear();
        self.numbers.clear();
    }
}

/// A probability distribution over tuples of integers. Adding a tuple again adds to its chance.
#[derive(Clone, Default)]
pub(super) struct WeightedTuples {
    pub tuples: Tuples,
    pub chances: Vec<f64>,
}

impl WeightedTuples {
    pub fn new(width: usize) -> Self {
        Self { tuples: Tuples::new(width), chances: Vec::new() }
    }

    #[inline]
    pub fn add(&mut self, tuple: &[i64], chance: f64) {
        match self.tuples.insert(tuple) {
            (_, true) => self.chances.push(chance),
            (number, false) => self.chances[number as usize] += chance,
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = (&[i64], f64)> {
        (0..).zip(&self.chances).map(|(number, &chance)| (self.tuples.get(number), chance))
    }

    pub fn bytes(&self) -> usize {
        self.chances.len() * (self.tuples.bytes_each() + 8)
    }

    pub fn clear(&mut self) {
        self.tuples.clear();
        self.chances.clear();
    }
}

/// States, by their numbers, and their chances.
pub(super) type Spread = Vec<(u32, f64)>;

/// A sparse accumulator of probability by state number. It gives the states back in ascending order, which is about the
/// order in which their edges are stored.
#[derive(Default)]
pub(super) struct StateChances {
    blocks: Vec<ChanceBlock>,
    /// The blocks that hold anything.
    touched: Vec<u32>,
}

const BLOCK: u32 = u64::BITS;

/// The probabilities of 64 consecutively numbered states, as one block of [`StateChances`].
#[derive(Clone)]
struct ChanceBlock {
    /// A bit for each state that has been added to.
    marks: u64,
    chances: [f64; BLOCK as usize],
}

impl StateChances {
    pub fn is_empty(&self) -> bool {
        self.touched.is_empty()
    }

    #[inline]
    pub fn add(&mut self, state: u32, chance: f64) {
        let (number, place) = (state / BLOCK, state % BLOCK);
        if number as usize >= self.blocks.len() {
            self.grow(number);
        }
        let block = &mut self.blocks[number as usize];
        if block.marks == 0 {
            self.touched.push(number);
        }
        block.marks |= 1 << place;
        block.chances[place as usize] += chance;
    }

    #[cold]
    fn grow(&mut self, block: u32) {
        self.blocks.resize(block as usize + 1, ChanceBlock { marks: 0, chances: [0.0; BLOCK as usize] });
    }

    pub fn add_all(&mut self, spread: &[(u32, f64)]) {
        for &(state, chance) in spread.iter() {
            self.add(state, chance);
        }
    }

    /// Takes all that it holds.
    pub fn take(&mut self) -> Spread {
        self.touched.sort_unstable();
        let count = self.touched.iter().map(|&number| self.blocks[number as usize].marks.count_ones() as usize).sum();
        let mut spread = Spread::with_capacity(count);
        for number in self.touched.drain(..) {
            let ChanceBlock { marks, chances } = &mut self.blocks[number as usize];
            while *marks != 0 {
                let place = marks.trailing_zeros();
                spread.push((number * BLOCK + place, std::mem::take(&mut chances[place as usize])));
                *marks &= *marks - 1;
            }
        }
        spread
    }

    /// A copy of all that it holds.
    pub fn peek(&mut self) -> Spread {
        let spread = self.take();
        self.add_all(&spread);
        spread
    }
}

/// Drops the states that are less likely than `least`, and gives their chance in all.
pub(super) fn prune(spread: &mut Spread, least: f64) -> f64 {
    spread.extract_if(.., |state| state.1 < least).fold(0.0, |sum, state| sum + state.1)
}

/// Steps to the next way of picking one thing from each of some lists. False after the last.
pub(super) fn next_pick(picks: &mut [usize], length: impl Fn(usize) -> usize) -> bool {
    for (list, pick) in picks.iter_mut().enumerate() {
        *pick += 1;
        if *pick < length(list) {
            return true;
        }
        *pick = 0;
    }
    false
}
