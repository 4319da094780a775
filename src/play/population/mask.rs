//! Which places take part in a step.

use super::field::Seat;

/// A flag, 0 or 1, for each place of one level. It is as wide as a narrow lane, so that loops over both vectorise.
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

    /// The same for a finer level, with `count` places.
    pub fn spread(&self, count: usize) -> Self {
        Self(self.0.repeat(count / self.0.len()))
    }

    /// The places that it holds, rising. No branch depends on a flag, since none could be foreseen.
    pub fn seats(&self) -> Vec<Seat> {
        let mut seats = vec![0; self.0.len() + 1];
        let mut found = 0;
        for (seat, &flag) in (0..).zip(&self.0) {
            seats[found] = seat;
            found += flag as usize;
        }
        seats.truncate(found);
        seats
    }
}

impl FromIterator<bool> for Mask {
    #[inline]
    fn from_iter<I: IntoIterator<Item = bool>>(tests: I) -> Self {
        Self(tests.into_iter().map(i16::from).collect())
    }
}
