//! A guess at what any change will do, made from moving one key at a time. It only proposes; play decides.

use std::collections::{BTreeMap, HashSet};

use super::judge::Judge;
use super::target::{Target, miss};
use super::tunable::{self, Change, Tunable};

/// A key with no more options than this is played at every one.
const FEW_OPTIONS: usize = 12;
/// It aims so far inside the targets, in units of their room.
const MARGIN: f64 = 0.15;
/// How many sets of keys are carried on from one size of change to the next.
const BEAM: usize = 24;
/// Two keys are moved together where that makes no more pairs of options than this.
const MAX_PAIRS: usize = 6_000;

/// An additive model with which `tune` predicts what a change of several rules does from what each does alone.
pub(super) struct EffectModel {
    tunables: Vec<Tunable>,
    targets: Vec<Target>,
    /// By tunable, option and target: what that option adds to `origin`. None where it cannot be played.
    effects: Vec<Vec<Option<Vec<f64>>>>,
    /// Each target's figure with no change, as log odds for a share and as a logarithm for a count.
    origin: Vec<f64>,
}

/// How far it misses, then its size. The bits of a float that is not negative sort as it does.
type Rank = (u64, (usize, u64));

impl EffectModel {
    /// None if the base has nothing to measure.
    pub fn measure(judge: &mut Judge) -> Option<Self> {
        let keys = judge.tunables.iter().enumerate();
        let probes = keys.flat_map(|(index, tunable)| probes(tunable).map(move |option| vec![(index, option)]));
        judge.screen(&probes.collect::<Vec<_>>());
        let stretched = |change: &Change| {
            let values = judge.scores.get(change)?.values.as_ref()?;
            Some(judge.targets.iter().zip(values).map(|(target, value)| target.stretch(*value)).collect::<Vec<f64>>())
        };
        let origin = stretched(&Change::new())?;
        let effects = judge.tunables.iter().enumerate().map(|(index, tunable)| {
            let effect =
                |option| Some(stretched(&vec![(index, option)])?.iter().zip(&origin).map(|(a, b)| a - b).collect());
            fill_in(tunable, (0..tunable.options.len()).map(effect).collect(), origin.len())
        });
        let effects = effects.collect();
        Some(Self { tunables: judge.tunables.clone(), targets: judge.targets.clone(), effects, origin })
    }

    /// Shifts all guesses, so that the one for a change that was played comes out right.
    pub fn anchor(&mut self, judge: &Judge, change: &Change) {
        let (Some(values), Some(guess)) = (&judge.scores[change].values, self.stretched(change)) else { return };
        for (index, target) in self.targets.iter().enumerate() {
            self.origin[index] += target.stretch(values[index]) - guess[index];
        }
    }

    fn stretched(&self, change: &Change) -> Option<Vec<f64>> {
        change.iter().try_fold(self.origin.clone(), |mut sums, &(tunable, option)| {
            for (sum, effect) in sums.iter_mut().zip(self.effects[tunable][option].as_ref()?) {
                *sum += effect;
            }
            Some(sums)
        })
    }

    pub fn miss(&self, change: &Change) -> f64 {
        self.stretched(change).map_or(f64::INFINITY, |stretched| {
            miss(&self.targets, self.targets.iter().zip(stretched).map(|(target, it)| target.unstretch(it)), MARGIN)
        })
    }

    fn rank(&self, change: &Change) -> Rank {
        (self.miss(change).to_bits(), tunable::size(&self.tunables, change))
    }

    /// The most promising changes that have one key more than one of `smaller`.
    pub fn extend(&self, smaller: &[Change]) -> Vec<Change> {
        let mut seen = HashSet::new();
        let mut larger = Vec::new();
        for (change, tunable) in
            smaller.iter().flat_map(|change| (0..self.tunables.len()).map(move |tunable| (change, tunable)))
        {
            let Err(place) = change.binary_search_by_key(&tunable, |(tunable, _)| *tunable) else { continue };
            let mut change = change.clone();
            change.insert(place, (tunable, 0));
            if seen.insert(change.iter().map(|(tunable, _)| *tunable).collect::<Vec<_>>()) {
                self.turn(&mut change, place, place);
                larger.push(self.descend(change, false));
            }
        }
        larger.sort_by_cached_key(|change| self.rank(change));
        let mut best: Vec<Change> = larger.into_iter().take(BEAM).map(|change| self.improve(change)).collect();
        best.sort_by_cached_key(|change| self.rank(change));
        best
    }

    /// Every change that moves one more key than this one.
    pub fn additions(&self, change: &Change) -> impl Iterator<Item = Change> {
        self.tunables.iter().enumerate().flat_map(move |(index, tunable)| {
            let place = change.binary_search_by_key(&index, |(tunable, _)| *tunable).err();
            (0..tunable.options.len())
                .filter_map(move |option| Some([&change[..place?], &[(index, option)], &change[place?..]].concat()))
        })
    }

    /// The best options that it can find for the same keys.
    pub fn improve(&self, change: Change) -> Change {
        let in_pairs = change.len() <= 3;
        self.descend(change, in_pairs)
    }

    fn descend(&self, mut change: Change, in_pairs: bool) -> Change {
        loop {
            let before = change.clone();
            for one in 0..change.len() {
                for other in one..if in_pairs { change.len() } else { one + 1 } {
                    self.turn(&mut change, one, other);
                }
            }
            if change == before {
                return change;
            }
        }
    }

    /// Sets two of a change's keys, or one named twice, to their best options.
    fn turn(&self, change: &mut Change, one: usize, other: usize) {
        let options = |place: usize| self.tunables[change[place].0].options.len();
        let (ours, theirs) = (options(one), if one == other { 1 } else { options(other) });
        if one != other && ours * theirs > MAX_PAIRS {
            return;
        }
        let (mut best, mut trial) = (self.rank(change), change.clone());
        for pair in 0..ours * theirs {
            trial[other].1 = pair / ours;
            trial[one].1 = pair % ours;
            let rank = self.rank(&trial);
            if rank < best {
                best = rank;
                change.clone_from(&trial);
            }
        }
    }
}

/// The options to play: the ends, and those 1, 2, 4… steps away.
fn probes(tunable: &Tunable) -> impl Iterator<Item = usize> {
    let last = tunable.options.len() - 1;
    (0..=last).filter(move |&option| {
        let is_sparse = tunable.ordered && last >= FEW_OPTIONS;
        !is_sparse || option == 0 || option == last || tunable.options[option].offset.unsigned_abs().is_power_of_two()
    })
}

/// Draws straight lines between the options that were played.
fn fill_in(tunable: &Tunable, played: Vec<Option<Vec<f64>>>, targets: usize) -> Vec<Option<Vec<f64>>> {
    let probed: HashSet<usize> = probes(tunable).collect();
    let mut known: BTreeMap<i64, Vec<f64>> = BTreeMap::from([(0, vec![0.0; targets])]);
    known.extend(
        tunable.options.iter().zip(&played).filter_map(|(option, effect)| Some((option.offset, effect.clone()?))),
    );
    let between = |offset: i64| {
        let ((from, low), (to, high)) = (known.range(..offset).next_back()?, known.range(offset..).next()?);
        let way = (offset - from) as f64 / (to - from) as f64;
        Some(low.iter().zip(high).map(|(low, high)| low + way * (high - low)).collect())
    };
    let filled = |(option, effect): (usize, Option<_>)| {
        if probed.contains(&option) { effect } else { effect.or_else(|| between(tunable.options[option].offset)) }
    };
    played.into_iter().enumerate().map(filled).collect()
}
