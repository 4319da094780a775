//! The shuffle, and the passes in which each in turn takes the first unpaired man after him from another stable.

use std::hint::select_unpredictable;

use crate::dice::Key;

/// A man who is to be paired.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[repr(C, align(4))]
pub(super) struct Entrant {
    /// His seat's number within his campaign.
    pub row: u16,
    pub rank: u8,
    pub stable: u8,
}

/// So many draws come from one 64-bit hash. Even in the largest field, their ranges take only 44 of its bits.
const DRAWS: usize = 4;

/// Fisher and Yates's shuffle.
#[inline]
pub(super) fn shuffle<T>(field: &mut [T], key: Key) {
    for first in (1..field.len()).step_by(DRAWS) {
        let mut fraction = key.within(first as u64).0;
        for place in first..field.len().min(first + DRAWS) {
            let product = u128::from(fraction) * (place as u128 + 1);
            field.swap(place, (product >> 64) as usize);
            fraction = product as u64;
        }
    }
}

/// Room for the passes, used again and again.
#[derive(Debug, Default)]
pub(super) struct Passes {
    queues: Vec<Queue>,
    /// The places in the field of those who wait: a stretch for each queue.
    waiting: Vec<u16>,
    /// For each place, that of the foe whom he takes, or else [`ALONE`] or [`TAKEN`].
    foes: Vec<u16>,
}

/// The men of one rank who have found no foe so far. All are of one stable, or two of them would have paired.
#[derive(Debug, Clone, Copy)]
struct Queue {
    head: u32,
    tail: u32,
    stable: u32,
}

const ALONE: u16 = u16::MAX;
const TAKEN: u16 = ALONE - 1;

impl Passes {
    /// One pass, among equals of `ranks` ranks; with 1, among all. It adds the rows of its pairs in the order paired,
    /// and leaves the unpaired in the field.
    #[inline]
    pub fn pair_off(&mut self, field: &mut Vec<Entrant>, ranks: usize, pairs: &mut Vec<[u16; 2]>) {
        let men = field.len();
        if men < 2 {
            return;
        }
        self.find_foes(field, ranks);
        let mut paired = pairs.len();
        let mut left = 0;
        pairs.resize(paired + men / 2 + 1, [0; 2]);
        let (entrants, list) = (&mut field[..], &mut pairs[..]);
        for (place, &foe) in self.foes[..men].iter().enumerate() {
            let man = entrants[place];
            list[paired] = [man.row, entrants[usize::from(foe).min(men - 1)].row];
            paired += usize::from(foe < TAKEN);
            entrants[left] = man;
            left += usize::from(foe == ALONE);
        }
        pairs.truncate(paired);
        field.truncate(left);
    }

    /// Each man is taken by the one who has waited longest, or else waits himself. No branch depends on which.
    #[inline]
    fn find_foes(&mut self, field: &[Entrant], ranks: usize) {
        let men = field.len();
        self.queues.clear();
        self.queues.extend((0..ranks).map(|rank| (rank * men) as u32).map(|head| Queue {
            head,
            tail: head,
            stable: 0,
        }));
        self.waiting.resize(self.waiting.len().max(ranks * men), 0);
        self.foes.resize(self.foes.len().max(men), 0);
        let (queues, waiting, foes) = (&mut self.queues[..], &mut self.waiting[..], &mut self.foes[..]);
        for (place, man) in (0..).zip(field) {
            let queue = &mut queues[usize::from(man.rank).min(ranks - 1)];
            let is_taken = (queue.head != queue.tail) & (queue.stable != u32::from(man.stable));
            waiting[queue.tail as usize] = place;
            let taker = select_unpredictable(is_taken, waiting[queue.head as usize], place);
            foes[usize::from(taker)] = place;
            foes[usize::from(place)] = ALONE - u16::from(is_taken);
            queue.head += u32::from(is_taken);
            queue.tail += u32::from(!is_taken);
            queue.stable = select_unpredictable(is_taken, queue.stable, man.stable.into());
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;

    use proptest::prelude::*;

    use super::*;
    use crate::formula::tests::seeded;

    proptest! {
        #![proptest_config(seeded(300))]

        #[test]
        fn the_passes_pair_as_the_rule_says(men in prop::collection::vec((0..3_u8, 0..3_u8), 0..150), by_rank: bool) {
            let mut field: Vec<Entrant> = (0..).zip(men).map(|(row, (stable, rank))| Entrant { row, rank, stable }).collect();
            let mut left = field.clone();
            let mut expected = Vec::new();
            let mut pairs = Vec::new();
            let mut passes = Passes::default();
            for any_rank in [!by_rank, true] {
                let mut next = 0;
                while let Some(&man) = left.get(next) {
                    let fits = |foe: Entrant| (any_rank || foe.rank == man.rank) && foe.stable != man.stable;
                    match (next + 1..left.len()).find(|&foe| fits(left[foe])) {
                        Some(foe) => expected.push([left.remove(next).row, left.remove(foe - 1).row]),
                        None => next += 1,
                    }
                }
                passes.pair_off(&mut field, if any_rank { 1 } else { 3 }, &mut pairs);
            }
            prop_assert_eq!((pairs, field), (expected, left));
        }
    }

    #[test]
    fn every_order_of_six_men_is_as_likely() {
        let mut seen = HashMap::new();
        for trial in 0..72_000 {
            let mut field = [0, 1, 2, 3, 4, 5];
            shuffle(&mut field, Key::of_trial(1, trial));
            *seen.entry(field).or_insert(0.0) += 1.0;
        }
        let chi_square: f64 = seen.values().map(|count: &f64| (count - 100.0).powi(2) / 100.0).sum();
        // With 719 degrees of freedom, its standard deviation is 38.
        assert!(seen.len() == 720 && (chi_square - 719.0).abs() < 4.0 * 38.0, "{chi_square}");
    }
}
