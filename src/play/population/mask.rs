//! Which places take part in a step.

use super::field::Seat;
use crate::eval::{Engine, Values};

/// A selection of members, groups or trials, as a flag of 0 or 1 for each. Flags have 16 bits so that loops vectorise.
#[derive(Debug, Clone, Default)]
pub(crate) struct Mask(Vec<i16>);

impl Mask {
    pub fn all(count: usize) -> Self {
        Self(vec![1; count])
    }

    /// From values that are each 0 or 1.
    pub fn of(flags: &[i16]) -> Self {
        Self(flags.to_vec())
    }

    pub fn flags(&self) -> &[i16] {
        &self.0
    }

    #[inline]
    pub fn holds(&self, place: usize) -> bool {
        self.0[place] != 0
    }

    #[inline]
    pub fn clear(&mut self, place: usize) {
        self.0[place] = 0;
    }

    pub fn any(&self) -> bool {
        self.0.iter().fold(0, |any, flag| any | flag) != 0
    }

    /// Keeps the places for which `tests` gives true.
    #[inline]
    pub fn keep(&mut self, tests: impl IntoIterator<Item = bool>) {
        self.0.iter_mut().zip(tests).for_each(|(flag, test)| *flag &= i16::from(test));
    }

    pub(super) fn repeat(&self, times: usize) -> Self {
        Self(self.0.repeat(times))
    }

    /// The places that it holds, rising.
    pub fn seats(&self) -> Vec<Seat> {
        places_raised(Engine::Baseline, &self.0)
    }
}

/// The places of the values that are not 0, rising.
pub(crate) fn places_raised(engine: Engine, values: &[i16]) -> Vec<Seat> {
    let (rows, rest) = values.as_chunks::<64>();
    let mut places = vec![0; Values::Short(values).count_raised(engine)];
    let mut found = 0;
    let mut note = |place: usize| {
        places[found] = place as Seat;
        found += 1;
    };
    engine.run(
        #[inline(always)]
        || {
            for (first, row) in (0..).step_by(64).zip(rows) {
                for place in raised(row, |value| value != 0) {
                    note(first + place);
                }
            }
        },
    );
    for (place, _) in (64 * rows.len()..).zip(rest).filter(|&(_, &value)| value != 0) {
        note(place);
    }
    places
}

impl FromIterator<bool> for Mask {
    #[inline]
    fn from_iter<I: IntoIterator<Item = bool>>(tests: I) -> Self {
        Self(tests.into_iter().map(i16::from).collect())
    }
}

/// The places, among up to 64, of the values that pass a test. No branch depends on one, since none could be foreseen.
#[inline(always)]
pub(crate) fn raised<T: Copy, const N: usize>(
    values: &[T; N],
    test: impl Fn(T) -> bool,
) -> impl Iterator<Item = usize> {
    let mut flags = [0; N];
    flags.iter_mut().zip(values).for_each(|(flag, &value)| *flag = u8::from(test(value)));
    // The product gathers the low bit of each byte into the top one.
    let bytes =
        flags.as_chunks().0.iter().map(|&eight| u64::from_le_bytes(eight).wrapping_mul(0x0102_0408_1020_4080) >> 56);
    let mut bits = bytes.rfold(0, |bits, byte| bits << 8 | byte);
    (0..bits.count_ones()).map(move |_| {
        let place = bits.trailing_zeros() as usize;
        bits &= bits - 1;
        place
    })
}
