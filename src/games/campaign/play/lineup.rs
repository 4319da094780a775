//! The shuffle and the passes of pairing, for a few campaigns side by side. No branch depends on any one of them.

use crate::dice::{Die, Key, Moment};
use crate::formula::sorting::exchanges;

/// How many campaigns line up together.
pub(super) const ABREAST: usize = 32;

/// One value for each of the campaigns that are paired side by side.
pub(super) type Abreast<T> = [T; ABREAST];

/// A man awaiting a foe, packed in 16 bits: his stable, his place in it, his rank, and whether he is still unpaired.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Entrant(u16);

const BERTH: u16 = 0x00FF;
const STABLE: u16 = 0x0700;
const RANK: u16 = 0x7800;
const OUT: u16 = 0x8000;

impl Entrant {
    const NOBODY: Self = Self(u16::MAX);

    #[inline(always)]
    pub fn new(berth: usize, stable: usize, rank: i16, fights: bool) -> Self {
        let place = berth as u16 | (stable as u16) << STABLE.trailing_zeros();
        Self(place | (rank as u16) << RANK.trailing_zeros() | if fights { 0 } else { OUT })
    }

    #[inline(always)]
    pub fn berth(self) -> usize {
        (self.0 & BERTH).into()
    }

    #[inline(always)]
    pub fn stable(self) -> usize {
        ((self.0 & STABLE) >> STABLE.trailing_zeros()).into()
    }

    #[inline(always)]
    pub fn is_free(self) -> bool {
        self.0 & OUT == 0
    }

    #[inline(always)]
    pub fn has_rank_of(self, other: Self) -> bool {
        (self.0 ^ other.0) & RANK == 0
    }

    pub fn take(&mut self) {
        self.0 |= OUT;
    }
}

/// The men of several campaigns, side by side for vector loops, in the order in which they look for a foe.
#[derive(Debug, Default)]
pub(super) struct Lineup {
    pub men: Vec<Abreast<Entrant>>,
    /// Room for the shuffle: each man under a random number.
    drawn: Vec<Drawn>,
    /// A number of rows, and the network that sorts so many.
    network: (usize, Vec<[usize; 2]>),
    /// Room for a pass: the foe that each man takes.
    foes: Vec<Abreast<Entrant>>,
}

/// One row of the shuffle. It is aligned, since sorting does little but load and store.
#[derive(Debug)]
#[repr(align(64))]
struct Drawn(Abreast<u32>);

impl Lineup {
    /// Puts the men in a random order, and leaves off the rows in which nobody fights.
    #[inline(always)]
    pub fn shuffle(&mut self, keys: &Abreast<Key>) {
        let mut halves = [[0; ABREAST]; 2];
        for (lane, key) in keys.iter().enumerate() {
            (halves[0][lane], halves[1][lane]) = key.halves();
        }
        let draw = |die: Die, lane: usize| die.word((halves[0][lane], halves[1][lane])) & 0xFFFF_0000;
        // Men who draw the same number are ordered by their own bits. With a random salt, that favours neither.
        let mut salts = [0; ABREAST];
        let die = Die::new(1, Moment::default(), 0, 0);
        for (lane, salt) in salts.iter_mut().enumerate() {
            *salt = draw(die, lane) >> 17;
        }
        self.drawn.clear();
        for (number, men) in (0..).zip(&self.men) {
            let die = Die::new(0, Moment::default(), number, 0);
            let mut drawn = [0; ABREAST];
            for (lane, drawn) in drawn.iter_mut().enumerate() {
                let entry = draw(die, lane) | u32::from(men[lane].0) ^ salts[lane];
                *drawn = if men[lane].is_free() { entry } else { u32::MAX };
            }
            self.drawn.push(Drawn(drawn));
        }
        if self.network.0 != self.drawn.len() {
            self.network = (self.drawn.len(), exchanges(self.drawn.len()));
        }
        sort(&mut self.drawn, &self.network.1);
        self.men.clear();
        for Drawn(drawn) in &self.drawn {
            let mut men = [Entrant::NOBODY; ABREAST];
            for (lane, man) in men.iter_mut().enumerate() {
                *man = Entrant((drawn[lane] ^ salts[lane]) as u16);
            }
            if !any_free(&men) {
                break;
            }
            self.men.push(men);
        }
    }

    /// One pass, in which each in turn takes the first free man after him from another stable. `meet` is given those
    /// whose turn it is and the foes that they take. A foe who is not free stands for none.
    #[inline(always)]
    pub fn pair_off(&mut self, by_rank: bool, mut meet: impl FnMut([&Abreast<Entrant>; 2])) {
        /// So many rows are tried before we look whether anyone still seeks a foe.
        const STRETCH: usize = 32;
        let alike = if by_rank { RANK | OUT } else { OUT };
        self.foes.clear();
        self.foes.resize(self.men.len(), [Entrant::NOBODY; ABREAST]);
        for (turn, foes) in self.foes.iter_mut().enumerate() {
            let (done, later) = self.men.split_at_mut(turn + 1);
            for stretch in later.chunks_mut(STRETCH) {
                if !any_free(&done[turn]) {
                    break;
                }
                seek(&mut done[turn], stretch, alike, foes);
            }
        }
        for (seekers, foes) in self.men.iter().zip(&self.foes) {
            if any_free(foes) {
                meet([seekers, foes]);
            }
        }
    }
}

/// Each free seeker takes the first free man from another stable whose `alike` bits are his own.
#[inline(always)]
fn seek(seekers: &mut Abreast<Entrant>, rows: &mut [Abreast<Entrant>], alike: u16, foes: &mut Abreast<Entrant>) {
    // Copies stay in registers, and only `taken` waits on the row before.
    let (men, mut taken, mut found) = (*seekers, *seekers, *foes);
    for others in rows {
        for lane in 0..ABREAST {
            let other = others[lane].0;
            // The `alike` bits lie above the stable's, so one comparison finds that only the stables differ.
            let differences = (men[lane].0 ^ other) & (alike | STABLE);
            let fits = u16::from(differences.wrapping_sub(1) < STABLE).wrapping_neg() & OUT;
            let takes = fits & !taken[lane].0;
            found[lane].0 &= other | !((takes as i16 >> 15) as u16);
            others[lane].0 = other | takes;
            taken[lane].0 |= fits;
        }
    }
    (*seekers, *foes) = (taken, found);
}

#[inline(always)]
fn any_free(men: &Abreast<Entrant>) -> bool {
    men.iter().fold(OUT, |all, man| all & man.0) == 0
}

/// Sorts each lane.
#[inline(always)]
fn sort(rows: &mut [Drawn], network: &[[usize; 2]]) {
    for &[low, high] in network {
        let (lower, upper) = rows.split_at_mut(high);
        order(&mut lower[low], &mut upper[0]);
    }
}

#[inline(always)]
fn order(Drawn(lower): &mut Drawn, Drawn(upper): &mut Drawn) {
    let (low, high) = (*lower, *upper);
    for lane in 0..ABREAST {
        lower[lane] = low[lane].min(high[lane]);
    }
    for lane in 0..ABREAST {
        upper[lane] = low[lane].max(high[lane]);
    }
}

#[cfg(test)]
mod tests {
    use std::array::from_fn;
    use std::collections::HashMap;

    use proptest::prelude::*;

    use super::*;
    use crate::formula::tests::seeded;

    proptest! {
        #![proptest_config(seeded(300))]

        #[test]
        fn the_passes_pair_as_the_rule_says(men in prop::collection::vec((0..3_usize, 0..3_i16), 0..150), by_rank: bool) {
            let entrant = |berth: usize| Entrant::new(berth, men[berth].0, men[berth].1, true);
            let mut lineup = Lineup::default();
            lineup.men.extend((0..men.len()).map(|berth| [entrant(berth); ABREAST]));
            let mut left: Vec<_> = (0..men.len()).collect();
            let mut expected = Vec::new();
            let mut pairs = Vec::new();
            for by_rank in [by_rank, false] {
                let mut next = 0;
                while let Some(&man) = left.get(next) {
                    let fits = |foe: usize| (!by_rank || men[foe].1 == men[man].1) && men[foe].0 != men[man].0;
                    match (next + 1..left.len()).find(|&foe| fits(left[foe])) {
                        Some(foe) => expected.push([left.remove(next), left.remove(foe - 1)]),
                        None => next += 1,
                    }
                }
                lineup.pair_off(by_rank, |met| pairs.push(met.map(|men| men[7].berth())));
            }
            prop_assert_eq!(pairs, expected);
        }

        #[test]
        fn the_network_sorts(mut numbers in prop::collection::vec(0..99_u32, 0..150)) {
            let mut rows: Vec<_> = numbers.iter().map(|&number| Drawn([number; ABREAST])).collect();
            sort(&mut rows, &exchanges(numbers.len()));
            numbers.sort_unstable();
            prop_assert_eq!(rows.iter().map(|row| row.0[0]).collect::<Vec<_>>(), numbers);
        }
    }

    #[test]
    fn every_order_of_the_six_men_who_fight_is_as_likely() {
        let mut seen = HashMap::new();
        for first in (0..72_000).step_by(ABREAST) {
            let mut lineup = Lineup::default();
            lineup.men.extend((0..7).map(|berth| [Entrant::new(berth, 0, 0, berth != 2); ABREAST]));
            lineup.shuffle(&from_fn(|lane| Key::of_trial(1, first + lane as u64)));
            for lane in 0..ABREAST {
                *seen.entry(lineup.men.iter().map(|men| men[lane].berth()).collect::<Vec<_>>()).or_insert(0.0) += 1.0;
            }
        }
        let chi_square: f64 = seen.values().map(|count: &f64| (count - 100.0).powi(2) / 100.0).sum();
        // With 719 degrees of freedom, its standard deviation is 38.
        assert!(seen.len() == 720 && (chi_square - 719.0).abs() < 4.0 * 38.0, "{chi_square}");
    }
}
