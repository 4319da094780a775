//! What goes into a batch of trials, and what comes out.

use std::ops::Range;

use super::{Bounds, Engine};
use crate::dice::Key;

/// A batch of trials, bouts or bids to play side by side, one in each lane, with their dice keys and inputs.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Lanes<'a> {
    pub count: usize,
    pub keys: Keys<'a>,
    /// For each of the plan's inputs, its value in each lane.
    pub inputs: &'a [Values<'a>],
    /// Which lanes count (only for a plan with no phases). Where it is 0, errors are ignored and outputs are junk.
    pub mask: Option<&'a [i16]>,
}

/// The dice key (random seed) of each lane in a batch: derived from consecutive trial numbers, or listed.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Keys<'a> {
    /// Keys derived from the run's `seed` and the trial numbers from `first` on.
    Trials {
        seed: u64,
        first: u64,
    },
    /// Rows of lanes, with a lane for each of some trials. A row's number is added to the `occasion`'s low bits.
    Rows {
        trials: &'a [Key],
        occasion: u64,
    },
    Given(&'a [Key]),
}

impl<'a> Lanes<'a> {
    pub fn new(count: usize, keys: Keys<'a>, inputs: &'a [Values<'a>]) -> Self {
        Self { count, keys, inputs, mask: None }
    }

    pub fn key(&self, lane: usize) -> Key {
        match self.keys {
            Keys::Trials { seed, first } => Key::of_trial(seed, first + lane as u64),
            Keys::Rows { trials, occasion } => {
                trials[lane % trials.len()].within(occasion | (lane / trials.len()) as u64)
            }
            Keys::Given(keys) => keys[lane],
        }
    }

    pub fn inputs_of(&self, lane: usize) -> Vec<i64> {
        self.inputs.iter().map(|input| input.at(lane)).collect()
    }
}

/// Takes an output's index, the first of a stretch of lanes, and their values. An output's stretches come in order.
pub(crate) type Take<'a> = &'a mut dyn FnMut(usize, usize, Values);

/// No stretch of an output is longer.
pub(crate) const MAX_VALUES: usize = 1024;

/// A column of integers, one for each lane of a batch: a repeated constant, or a slice of 16, 32 or 64 bits.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Values<'a> {
    /// A value, and the number of lanes that all have it.
    Same(i64, usize),
    Short(&'a [i16]),
    Medium(&'a [i32]),
    Long(&'a [i64]),
}

impl<'a> Values<'a> {
    pub fn count(self) -> usize {
        match self {
            Self::Same(_, count) => count,
            Self::Short(values) => values.len(),
            Self::Medium(values) => values.len(),
            Self::Long(values) => values.len(),
        }
    }

    pub fn at(self, lane: usize) -> i64 {
        match self {
            Self::Same(value, _) => value,
            Self::Short(values) => values[lane].into(),
            Self::Medium(values) => values[lane].into(),
            Self::Long(values) => values[lane],
        }
    }

    pub fn part(self, lanes: Range<usize>) -> Self {
        match self {
            Self::Same(value, _) => Self::Same(value, lanes.len()),
            Self::Short(values) => Self::Short(&values[lanes]),
            Self::Medium(values) => Self::Medium(&values[lanes]),
            Self::Long(values) => Self::Long(&values[lanes]),
        }
    }

    pub fn lie_in(self, engine: Engine, bounds: Bounds) -> bool {
        #[inline(always)]
        fn ends<T: Copy + Ord + Into<i64>>(values: &[T]) -> Option<[i64; 2]> {
            let (&first, all) = (values.first()?, values.iter());
            let (least, most) = all.fold((first, first), |(least, most), &value| (least.min(value), most.max(value)));
            Some([least.into(), most.into()])
        }
        let ends = engine.run(
            #[inline(always)]
            || match self {
                Self::Same(value, _) => Some([value; 2]),
                Self::Short(values) => ends(values),
                Self::Medium(values) => ends(values),
                Self::Long(values) => ends(values),
            },
        );
        ends.is_none_or(|[least, most]| bounds.holds(least) && bounds.holds(most))
    }

    /// How many are not 0.
    pub fn count_raised(self, engine: Engine) -> usize {
        #[inline(always)]
        fn count<T: Copy + Default + Eq>(values: &[T]) -> usize {
            let in_part = |part: &[T]| part.iter().fold(0, |count, &value| count + u16::from(value != T::default()));
            let mut count = 0;
            for part in values.chunks(u16::MAX.into()) {
                count += usize::from(in_part(part));
            }
            count
        }
        engine.run(
            #[inline(always)]
            || match self {
                Self::Same(value, count) => count * usize::from(value != 0),
                Self::Short(values) => count(values),
                Self::Medium(values) => count(values),
                Self::Long(values) => count(values),
            },
        )
    }

    /// Hands each value from `skip` on to `take`, with one of `others`, until either runs out.
    #[inline(always)]
    pub fn zip<O>(self, skip: usize, others: impl Iterator<Item = O>, mut take: impl FnMut(i64, O)) {
        match self {
            Self::Same(value, count) => (skip..count).zip(others).for_each(|(_, other)| take(value, other)),
            Self::Short(all) => all[skip..].iter().zip(others).for_each(|(&value, other)| take(value.into(), other)),
            Self::Medium(all) => all[skip..].iter().zip(others).for_each(|(&value, other)| take(value.into(), other)),
            Self::Long(all) => all[skip..].iter().zip(others).for_each(|(&value, other)| take(value, other)),
        }
    }

    pub fn append_to(self, engine: Engine, list: &mut Vec<i64>) {
        engine.run(
            #[inline(always)]
            || match self {
                Self::Same(value, count) => list.resize(list.len() + count, value),
                Self::Short(values) => list.extend(values.iter().map(|&value| i64::from(value))),
                Self::Medium(values) => list.extend(values.iter().map(|&value| i64::from(value))),
                Self::Long(values) => list.extend_from_slice(values),
            },
        );
    }

    /// Hands over values above 0 with how often each occurs. One value may come more than once.
    pub fn count_each(self, engine: Engine, mut take: impl FnMut(usize, u64)) {
        /// Up to this, a vector's pass for each value is quicker than a count for each lane.
        const FEW: i16 = 48;
        if let Self::Short(values) = self {
            return engine.run(
                #[inline(always)]
                || match values.iter().fold(0, |most, &value| value.max(most)) {
                    most @ ..=FEW => {
                        for sought in 1..=most {
                            let count = values.iter().fold(0_u16, |count, &value| count + u16::from(value == sought));
                            take(sought as usize, count.into());
                        }
                    }
                    _ => values.iter().filter(|&&value| value > 0).for_each(|&value| take(value as usize, 1)),
                },
            );
        }
        self.zip(0, 0.., |value, _: usize| {
            if value > 0 {
                take(value as usize, 1);
            }
        });
    }

    /// Adds the values to a ring of sums, one to each, beginning at `first`.
    pub fn add_to<const N: usize>(self, engine: Engine, ring: &mut [i64; N], first: usize) {
        if matches!(self, Self::Same(0, _)) {
            return;
        }
        engine.run(
            #[inline(always)]
            || {
                let mut done = 0;
                // Four turns of the ring are added up in narrow lanes first.
                if let Self::Short(values) = self
                    && first.is_multiple_of(N)
                    && let ([a, b, c, d], []) = values.as_chunks::<N>()
                {
                    let turns = |at: usize| [a, b, c, d].map(|turn| i32::from(turn[at])).into_iter().sum::<i32>();
                    return ring.iter_mut().enumerate().for_each(|(at, sum)| *sum += i64::from(turns(at)));
                }
                while done < self.count() {
                    let sums = &mut ring[(first + done) % N..];
                    self.zip(done, sums.iter_mut(), |value, sum| *sum += value);
                    done += sums.len();
                }
            },
        );
    }
}
