//! Which places take part in a step.

use super::cells::Cells;
use super::field::Seat;
use super::spare::{self, copy_of, repeated};
use crate::eval::{Engine, Values, raised_among};

/// A selection of members, groups or trials, as a flag of 0 or 1 for each. Flags have 16 bits so that loops vectorise.
#[derive(Debug, Default)]
pub(crate) struct Mask(Vec<i16>);

impl Clone for Mask {
    fn clone(&self) -> Self {
        Self::of(&self.0)
    }
}

impl Drop for Mask {
    fn drop(&mut self) {
        spare::keep(&mut self.0);
    }
}

/// From values that are each 0 or 1.
impl From<Cells> for Mask {
    fn from(mut flags: Cells) -> Self {
        match &mut flags {
            Cells::Short(flags) => Self(std::mem::take(flags)),
            Cells::Long(_) => Self::of(flags.small()),
        }
    }
}

impl Mask {
    pub fn all(count: usize) -> Self {
        Self(vec![1; count])
    }

    /// From values that are each 0 or 1.
    pub fn of(flags: &[i16]) -> Self {
        Self(copy_of(flags))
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
        Self(repeated(&self.0, times))
    }

    /// The places that it holds, rising.
    pub fn seats(&self) -> Vec<Seat> {
        places_raised(Engine::Baseline, &self.0)
    }
}

/// The places of the values that are not 0, rising.
pub(crate) fn places_raised(engine: Engine, values: &[i16]) -> Vec<Seat> {
    const ROW: usize = 64;
    let count = Values::Short(values).count_raised(engine);
    if count == 0 {
        return Vec::new();
    }
    let (rows, rest) = values.as_chunks::<ROW>();
    let mut last = [0; ROW];
    last[..rest.len()].copy_from_slice(rest);
    // Eight places are written at once, whether or not they are raised.
    let mut places = vec![0; count + 8];
    engine.run(
        #[inline(always)]
        || {
            let (places, mut found, mut first) = (&mut places[..], 0, [0; 8]);
            for row in 0..=rows.len() {
                let mut flags = [0; ROW];
                let row = rows.get(row).unwrap_or(&last);
                flags.iter_mut().zip(row).for_each(|(flag, &value)| *flag = u8::from(value != 0));
                for eight in flags.as_chunks().0 {
                    let (raised, more) = raised_among(eight);
                    let eight: [Seat; 8] = std::array::from_fn(|at| Seat::from(raised[at]) + first[at]);
                    places[found.min(count)..][..8].copy_from_slice(&eight);
                    (found, first) = (found + more, first.map(|first| first + 8));
                }
            }
        },
    );
    places.truncate(count);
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
pub(super) fn raised<T: Copy, const N: usize>(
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
