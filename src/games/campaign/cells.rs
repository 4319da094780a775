//! A column of numbers that takes 16 bits for each until one needs more. Then a block's fields fit the cache.

use std::cell::Cell;
use std::ops::Range;

use crate::eval::{Engine, Values};

/// A column of numbers, no wider than they need.
#[derive(Debug, Clone)]
pub(super) enum Cells {
    Short(Vec<i16>),
    Long(Vec<i64>),
}

impl Default for Cells {
    fn default() -> Self {
        Self::Short(Vec::new())
    }
}

impl Cells {
    pub fn zeros(count: usize) -> Self {
        Self::Short(vec![0; count])
    }

    #[inline(always)]
    pub fn at(&self, place: usize) -> i64 {
        match self {
            Self::Short(cells) => cells[place].into(),
            Self::Long(cells) => cells[place],
        }
    }

    #[inline(always)]
    pub fn set(&mut self, place: usize, value: i64) {
        match (&mut *self, i16::try_from(value)) {
            (Self::Short(cells), Ok(value)) => cells[place] = value,
            (Self::Long(cells), _) => cells[place] = value,
            _ => self.widen()[place] = value,
        }
    }

    pub fn clear(&mut self, places: impl Iterator<Item = usize>) {
        match self {
            Self::Short(cells) => {
                let cells = &mut cells[..];
                places.for_each(|place| cells[place] = 0)
            }
            Self::Long(cells) => places.for_each(|place| cells[place] = 0),
        }
    }

    pub fn fill(&mut self, value: i16) {
        match self {
            Self::Short(cells) => cells.fill(value),
            Self::Long(cells) => cells.fill(value.into()),
        }
    }

    /// For a field whose values cannot be large, such as a truth or an ending.
    #[inline]
    pub fn small(&self) -> &[i16] {
        match self {
            Self::Short(cells) => cells,
            Self::Long(_) => unreachable!("only a number past 16 bits widens a column"),
        }
    }

    pub fn values(&self) -> Values<'_> {
        match self {
            Self::Short(cells) => Values::Short(cells),
            Self::Long(cells) => Values::Long(cells),
        }
    }

    #[cold]
    fn widen(&mut self) -> &mut Vec<i64> {
        match self {
            Self::Short(cells) => {
                *self = Self::Long(cells.iter().map(|&cell| cell.into()).collect());
                self.widen()
            }
            Self::Long(cells) => cells,
        }
    }

    /// Takes a stretch of another column's values, in place of its own.
    pub fn take(&mut self, from: &Self, places: Range<usize>) {
        match (&mut *self, from) {
            (Self::Short(cells), Self::Short(from)) => from[places].clone_into(cells),
            (_, Self::Short(from)) => *self = Self::Short(from[places].into()),
            (_, Self::Long(from)) => *self = Self::Long(from[places].into()),
        }
    }

    /// Takes the values at some places of another column, in place of its own.
    #[inline]
    pub fn gather<P>(&mut self, from: &Self, at: &[P], place: impl Fn(&P) -> usize) {
        match (&mut *self, from) {
            (Self::Short(cells), Self::Short(from)) => {
                cells.resize(at.len(), 0);
                let (from, cells) = (&from[..], Cell::from_mut(&mut cells[..]).as_slice_of_cells());
                each_pair(cells, at, |cell, at| cell.set(from[place(at)]));
            }
            (_, Self::Short(from)) => *self = Self::Short(at.iter().map(|at| from[place(at)]).collect()),
            (_, Self::Long(from)) => *self = Self::Long(at.iter().map(|at| from[place(at)]).collect()),
        }
    }

    /// Writes values one after another from `first` on, and grows to hold them.
    pub fn copy(&mut self, engine: Engine, values: Written, first: usize) {
        let end = first + values.all.count();
        if let (Self::Short(cells), Some(narrow)) = (&mut *self, values.narrow) {
            cells.resize(cells.len().max(end), 0);
            return cells[first..end].copy_from_slice(narrow);
        }
        let cells = self.widen();
        cells.resize(cells.len().max(end), 0);
        values.all.copy_to(engine, &mut cells[first..]);
    }

    /// Writes each value to a place, or adds it there.
    #[inline]
    pub fn scatter<P>(&mut self, values: Written, to: &[P], place: impl Fn(&P) -> usize) {
        let Written { all, narrow, adds } = values;
        if let (Self::Short(cells), Some(narrow)) = (&mut *self, narrow) {
            let (cells, to, mut overflowed) = (&mut cells[..], &to[..narrow.len()], false);
            if !adds {
                return each_pair(narrow, to, |&value, to| cells[place(to)] = value);
            }
            each_pair(narrow, to, |&value, to| {
                let (sum, past) = cells[place(to)].overflowing_add(value);
                (cells[place(to)], overflowed) = (sum, overflowed | past);
            });
            if !overflowed {
                return;
            }
            // Take it all back, to add it again in 64 bits.
            narrow.iter().zip(to).for_each(|(&value, to)| cells[place(to)] = cells[place(to)].wrapping_sub(value));
        }
        let cells = self.widen();
        all.zip(0, to.iter().map(place), |value, at| cells[at] = if adds { cells[at] + value } else { value });
    }
}

/// Values on their way to a column.
#[derive(Clone, Copy)]
pub(super) struct Written<'a> {
    pub all: Values<'a>,
    /// The same, if they fit.
    pub narrow: Option<&'a [i16]>,
    pub adds: bool,
}

/// Goes through two lists of one length, eight at a time: the compiler unrolls no loop that checks a bound.
#[inline(always)]
fn each_pair<A, B>(a: &[A], b: &[B], mut take: impl FnMut(&A, &B)) {
    let ((a, rest_of_a), (b, rest_of_b)) = (a.as_chunks::<8>(), b.as_chunks::<8>());
    for (a, b) in a.iter().zip(b) {
        (0..8).for_each(|index| take(&a[index], &b[index]));
    }
    rest_of_a.iter().zip(rest_of_b).for_each(|(a, b)| take(a, b));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sum_that_passes_16_bits_widens_the_column_and_counts_once() {
        let mut cells = Cells::zeros(4);
        cells.set(1, 32_766);
        let ones = Written { all: Values::Same(1, 5), narrow: Some(&[1; 5]), adds: true };
        cells.scatter(ones, &[0, 1, 1, 1, 3], |&place| place);
        assert_eq!([0, 1, 2, 3].map(|place| cells.at(place)), [1, 32_769, 0, 1]);
    }

    #[test]
    fn large_values_keep_their_neighbours() {
        let (mut cells, engine, room) = (Cells::default(), Engine::Baseline, &mut [0; _]);
        for (first, all) in [(0, Values::Medium(&[-7, 32_767])), (2, Values::Medium(&[5, -32_769]))] {
            cells.copy(engine, Written { all, narrow: all.narrowed(engine, room), adds: false }, first);
            assert_eq!(matches!(cells, Cells::Short(_)), first == 0);
        }
        assert_eq!([0, 1, 2, 3].map(|place| cells.at(place)), [-7, 32_767, 5, -32_769]);
    }
}
