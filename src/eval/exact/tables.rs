//! Tuples numbered in the order first seen, and probability spread over such numbers.

use std::hash::Hasher;

use hashbrown::HashTable;
use hashbrown::hash_table::Entry;
use rustc_hash::FxHasher;

use super::budget::{Budget, LOOKUP, MAX_STATES, SolveError, SolveResult};
use super::direct::DirectIndex;

/// Fewer tuples than this lie in the processor's nearest caches, where a hash is as quick as a direct index.
const FEW: usize = 4096;
/// A direct index may have so many cells for each tuple.
const CELLS_EACH: usize = 6;
/// Direct indexes are made only until they have taken in each tuple so many times over.
const REINDEXINGS: usize = 8;

/// An interner for tuples of integers of one length, such as states: each is stored once, and numbered in order.
#[derive(Clone, Default)]
pub(super) struct Tuples {
    width: usize,
    values: Vec<i64>,
    len: usize,
    /// Finds the tuples while they are many, small and close together. `hashed` is then empty.
    direct: Option<DirectIndex>,
    hashed: HashTable<u32>,
    /// The sum of the numbers of tuples that direct indexes were made for.
    reindexed: usize,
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
        self.len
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
        let next = self.len as u32;
        let mut must_reindex = false;
        if let Some(direct) = &mut self.direct {
            match direct.cell(tuple, CELLS_EACH * (self.len + FEW)) {
                Some(&mut known @ 1..) => return (known - 1, false),
                Some(cell) => *cell = next + 1,
                None => must_reindex = true,
            }
        } else {
            let (values, width) = (&self.values, self.width);
            let stored = |number: &u32| &values[*number as usize * width..][..width];
            // Tuples are short, and a loop beats the call that `==` on slices makes.
            let same = |number: &u32| stored(number).iter().zip(tuple).all(|(a, b)| a == b);
            match self.hashed.entry(hash(tuple), same, |number| hash(stored(number))) {
                Entry::Occupied(known) => return (*known.get(), false),
                Entry::Vacant(place) => place.insert(next),
            };
            must_reindex = self.len >= FEW && self.len.is_power_of_two();
        }
        self.values.extend_from_slice(tuple);
        self.len += 1;
        if must_reindex {
            self.reindex();
        }
        (next, true)
    }

    /// Indexes the tuples directly if that can be, and else by their hashes. Their numbers stay the same.
    #[cold]
    fn reindex(&mut self) {
        self.direct = None;
        if self.reindexed < REINDEXINGS * self.len {
            self.reindexed += self.len;
            self.direct = DirectIndex::new(&self.values, self.width, (CELLS_EACH - 1) * (self.len + FEW));
        }
        if self.direct.is_some() {
            self.hashed = HashTable::new();
        } else if self.hashed.is_empty() {
            let (mut hashed, hash_of) = (HashTable::with_capacity(self.len), |number: &u32| hash(self.get(*number)));
            for number in 0..self.len as u32 {
                hashed.insert_unique(hash_of(&number), number, hash_of);
            }
            self.hashed = hashed;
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

    /// A hash table that has outgrown the processor's caches is slower.
    #[inline]
    pub fn lookup_cost(&self) -> usize {
        self.width + if self.len < 1 << 16 || self.direct.is_some() { LOOKUP } else { 3 * LOOKUP }
    }

    pub fn all_values(&self) -> &[i64] {
        &self.values
    }

    pub fn clear(&mut self) {
        self.values.clear();
        self.hashed.clear();
        (self.len, self.direct, self.reindexed) = (0, None, 0);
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
    /// The chances of consecutively numbered states, a block at a time.
    blocks: Vec<[f64; BLOCK]>,
    /// For each block, whether it holds anything; `touched` lists those that do.
    is_touched: Vec<bool>,
    touched: Vec<u32>,
}

const BLOCK: usize = 16;
/// The chance of a state that nothing was added to. Any sum loses the sign, even where the chance is too small to show.
const UNTOUCHED: f64 = -0.0;

impl StateChances {
    pub fn is_empty(&self) -> bool {
        self.touched.is_empty()
    }

    #[inline]
    pub fn add(&mut self, state: u32, chance: f64) {
        let (block, place) = (state as usize / BLOCK, state as usize % BLOCK);
        if self.is_touched.get(block) != Some(&true) {
            self.touch(block);
        }
        self.blocks[block][place] += chance;
    }

    #[inline(never)]
    fn touch(&mut self, block: usize) {
        if block >= self.blocks.len() {
            self.blocks.resize(block + 1, [UNTOUCHED; BLOCK]);
            self.is_touched.resize(block + 1, false);
        }
        self.is_touched[block] = true;
        self.touched.push(block as u32);
    }

    pub fn add_all(&mut self, spread: &[(u32, f64)]) {
        for &(state, chance) in spread.iter() {
            self.add(state, chance);
        }
    }

    /// Takes all that it holds.
    pub fn take(&mut self) -> Spread {
        let mut spread = Spread::new();
        self.take_likely(0.0, &mut spread);
        spread.shrink_to_fit();
        spread
    }

    /// The same into `spread`, but for the states that are less likely than `least`. Gives their chance in all.
    pub fn take_likely(&mut self, least: f64, spread: &mut Spread) -> f64 {
        if self.touched.len() * 16 < self.blocks.len() {
            self.touched.sort_unstable();
        } else {
            self.touched.clear();
            self.touched.extend((0..).zip(&self.is_touched).filter(|block| *block.1).map(|block| block.0));
        }
        spread.clear();
        spread.reserve(self.touched.len() * BLOCK);
        let (mut dropped, mut likely) = (0.0, [(0, 0.0); BLOCK]);
        for block in self.touched.drain(..) {
            self.is_touched[block as usize] = false;
            let chances = std::mem::replace(&mut self.blocks[block as usize], [UNTOUCHED; BLOCK]);
            let (mut count, mut unlikely) = (0, 0.0);
            // No branch here: which states are in play is too hard to foresee. As integers, -0 is less than 0.
            for (state, chance) in (block * BLOCK as u32..).zip(chances) {
                let is_likely = chance.to_bits().cast_signed() >= least.to_bits().cast_signed();
                likely[count % BLOCK] = (state, chance);
                count += usize::from(is_likely);
                unlikely += f64::from_bits(chance.to_bits() & u64::from(is_likely).wrapping_sub(1));
            }
            spread.extend_from_slice(&likely[..count]);
            dropped += unlikely;
        }
        dropped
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

#[cfg(test)]
mod tests {
    use indexmap::IndexSet;

    use super::*;

    #[test]
    fn tuples_keep_their_numbers_however_they_are_indexed() {
        let (mut tuples, mut plain, mut was_direct) = (Tuples::new(3), IndexSet::new(), Vec::new());
        let small = (0..30_000).map(|n| [n % 50 - 20, n / 50 % 400, 7]);
        let wider = (0..30_000).map(|n| [n % 100 - 70, n / 100, 7]);
        let wild = [[i64::MIN, 0, 7], [0, i64::MAX, 7]];
        for stretch in [small.clone().collect::<Vec<_>>(), wider.collect(), wild.into(), small.collect()] {
            for tuple in stretch {
                let (number, is_new) = plain.insert_full(tuple);
                assert_eq!(tuples.insert(&tuple), (number as u32, is_new));
            }
            was_direct.push(tuples.direct.is_some());
        }
        assert_eq!(was_direct, [true, true, false, false]);
    }

    #[test]
    fn a_state_whose_chance_is_too_small_to_show_is_still_held() {
        let (mut chances, mut likely) = (StateChances::default(), Spread::new());
        chances.add_all(&[(900, 0.25), (3, 0.0), (900, 0.25), (17, 0.125)]);
        assert_eq!(chances.peek(), [(3, 0.0), (17, 0.125), (900, 0.5)]);
        assert_eq!((chances.take_likely(0.2, &mut likely), likely), (0.125, vec![(900, 0.5)]));
        assert!(chances.is_empty());
    }
}
