//! A column of numbers that takes 16 bits for each until one needs more. Then a block's fields fit the cache.

use std::cell::RefCell;

use super::field::Seat;
use crate::eval::{Bounds, Engine, Values};

const SHORT: Bounds = Bounds::new(i16::MIN as i64, i16::MAX as i64);

/// A thread keeps so many columns that it has done with, of at most so many cells.
const SPARES: usize = 48;
const SPARE_CELLS: usize = 1 << 13;

thread_local! {
    /// Each step makes and drops dozens of columns, which would keep the allocator busy.
    static SPARE: RefCell<Vec<Vec<i16>>> = const { RefCell::new(Vec::new()) };
}

/// An empty column with room for so many cells.
pub(super) fn room(count: usize) -> Vec<i16> {
    let mut cells = SPARE.with_borrow_mut(Vec::pop).unwrap_or_default();
    cells.clear();
    cells.reserve_exact(count);
    cells
}

/// A column of integers, stored in 16 bits until a value needs 64.
#[derive(Debug, Clone)]
pub(crate) enum Cells {
    Short(Vec<i16>),
    Long(Vec<i64>),
}

impl Default for Cells {
    fn default() -> Self {
        Self::Short(Vec::new())
    }
}

impl Cells {
    /// Keeps its memory for another column.
    pub(super) fn recycle(self) {
        if let Self::Short(cells) = self
            && cells.capacity() <= SPARE_CELLS
        {
            SPARE.with_borrow_mut(|spare| spare.extend((spare.len() < SPARES).then_some(cells)));
        }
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

    /// Copies the values at some places of another column to some seats.
    pub fn copy(&mut self, values: Values, places: &[Seat], seats: &[Seat]) {
        self.scatter(&Self::gather(values, places, |place| place as usize), seats, |seat| seat as usize);
    }

    pub fn fill(&mut self, value: i16) {
        match self {
            Self::Short(cells) => cells.fill(value),
            Self::Long(cells) => cells.fill(value.into()),
        }
    }

    /// For a column whose values cannot be large, such as a truth or an ending.
    #[inline]
    pub fn small(&self) -> &[i16] {
        match self {
            Self::Short(cells) => cells,
            Self::Long(_) => unreachable!("only a number past 16 bits widens a column"),
        }
    }

    #[inline]
    pub fn small_mut(&mut self) -> &mut [i16] {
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

    pub fn into_wide(mut self) -> Vec<i64> {
        std::mem::take(self.widen())
    }

    #[cold]
    pub(super) fn widen(&mut self) -> &mut Vec<i64> {
        match self {
            Self::Short(cells) => {
                *self = Self::Long(cells.iter().map(|&cell| cell.into()).collect());
                self.widen()
            }
            Self::Long(cells) => cells,
        }
    }

    /// Goes back to 16 bits, if all its values fit.
    pub fn narrow(&mut self, engine: Engine) {
        if let Self::Long(cells) = self
            && Values::Long(cells).lie_in(engine, SHORT)
        {
            *self = Self::Short(cells.iter().map(|&cell| cell as i16).collect());
        }
    }

    pub(super) fn resize(&mut self, count: usize) {
        match self {
            Self::Short(cells) => cells.resize(count, 0),
            Self::Long(cells) => cells.resize(count, 0),
        }
    }

    pub(super) fn append(&mut self, engine: Engine, values: Values) {
        match (&mut *self, values) {
            (Self::Short(cells), Values::Short(more)) => cells.extend_from_slice(more),
            (Self::Short(cells), _) if values.lie_in(engine, SHORT) => {
                let first = cells.len();
                cells.resize(first + values.count(), 0);
                engine.run(
                    #[inline(always)]
                    || values.zip(0, cells[first..].iter_mut(), |value, cell| *cell = value as i16),
                );
            }
            _ => values.append_to(engine, self.widen()),
        }
    }

    /// Some values over and over, `count` in all.
    pub(super) fn repeat(values: Values, count: usize) -> Self {
        let times = count / values.count();
        match values {
            Values::Short(values) => Self::Short(values.repeat(times)),
            _ => Self::Long((0..values.count()).map(|place| values.at(place)).collect::<Vec<_>>().repeat(times)),
        }
    }

    /// The value at the place of each seat.
    #[inline]
    pub(super) fn gather(from: Values, seats: &[Seat], place: impl Fn(Seat) -> usize) -> Self {
        match from {
            Values::Short(from) => {
                let mut cells = room(seats.len());
                cells.extend(seats.iter().map(move |&seat| from[place(seat)]));
                Self::Short(cells)
            }
            _ => Self::Long(seats.iter().map(|&seat| from.at(place(seat))).collect()),
        }
    }

    /// Writes each value to the place of a seat.
    #[inline]
    pub(super) fn scatter(&mut self, values: &Self, seats: &[Seat], place: impl Fn(Seat) -> usize) {
        if let (Self::Short(cells), Self::Short(values)) = (&mut *self, values) {
            let cells = &mut cells[..];
            return values.iter().zip(seats).for_each(|(&value, &seat)| cells[place(seat)] = value);
        }
        let cells = self.widen();
        values.values().zip(0, seats.iter(), |value, &seat| cells[place(seat)] = value);
    }

    /// Adds each value at the place of a seat. Seats may share a place.
    #[inline]
    pub(super) fn scatter_add(&mut self, values: &Self, seats: &[Seat], place: impl Fn(Seat) -> usize) {
        if let (Self::Short(cells), Self::Short(values)) = (&mut *self, values) {
            let cells = &mut cells[..];
            let mut overflowed = false;
            for (&value, &seat) in values.iter().zip(seats) {
                let cell = &mut cells[place(seat)];
                let (sum, past) = cell.overflowing_add(value);
                *cell = sum;
                overflowed |= past;
            }
            if !overflowed {
                return;
            }
            // Take it all back, to add it again in 64 bits.
            for (&value, &seat) in values.iter().zip(seats) {
                cells[place(seat)] = cells[place(seat)].wrapping_sub(value);
            }
        }
        let cells = self.widen();
        values.values().zip(0, seats.iter(), |value, &seat| cells[place(seat)] += value);
    }

    /// Writes values one after another from `first` on, and grows to hold them.
    pub(super) fn put(&mut self, first: usize, values: &Self) {
        let end = first + values.values().count();
        self.resize(end.max(self.values().count()));
        match (&mut *self, values) {
            (Self::Short(cells), Self::Short(values)) => cells[first..end].copy_from_slice(values),
            _ => values.values().zip(0, self.widen()[first..].iter_mut(), |value, cell| *cell = value),
        }
    }

    /// Takes the values whose flag is 1.
    pub(super) fn blend(&mut self, engine: Engine, values: &Self, flags: &[i16]) {
        if let (Self::Short(cells), Self::Short(values)) = (&mut *self, values) {
            return engine.run(
                #[inline(always)]
                || {
                    for ((cell, &value), &flag) in cells.iter_mut().zip(values).zip(flags) {
                        *cell ^= (*cell ^ value) & flag.wrapping_neg();
                    }
                },
            );
        }
        values.values().zip(0, self.widen().iter_mut().zip(flags), |value, (cell, &flag)| {
            *cell = if flag == 0 { *cell } else { value };
        });
    }

    /// Sets to 0 the values whose flag is 0.
    pub(super) fn keep(&mut self, engine: Engine, flags: &[i16]) {
        match self {
            Self::Short(cells) => engine.run(
                #[inline(always)]
                || cells.iter_mut().zip(flags).for_each(|(cell, flag)| *cell &= flag.wrapping_neg()),
            ),
            Self::Long(cells) => cells.iter_mut().zip(flags).for_each(|(cell, &flag)| *cell &= -i64::from(flag)),
        }
        self.narrow(engine);
    }
}
