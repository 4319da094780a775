//! A column of numbers that takes 16 bits for each until one needs more. Then a block's fields fit the cache.

use std::cell::Cell;

use super::field::Seat;
use super::spare::{self, repeated, room};
use crate::eval::{Bounds, Engine, Values};

const SHORT: Bounds = Bounds::new(i16::MIN as i64, i16::MAX as i64);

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

impl Drop for Cells {
    fn drop(&mut self) {
        if let Self::Short(cells) = self {
            spare::keep(cells);
        }
    }
}

impl Cells {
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
            (Self::Short(cells), Values::Same(value, count)) if let Ok(value) = i16::try_from(value) => {
                cells.resize(cells.len() + count, value);
            }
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
            Values::Short(values) => Self::Short(repeated(values, times)),
            _ => Self::Long((0..values.count()).map(|place| values.at(place)).collect::<Vec<_>>().repeat(times)),
        }
    }

    /// The value at the place of each seat.
    #[inline]
    pub(super) fn gather(from: Values, seats: &[Seat], place: impl Fn(Seat) -> usize) -> Self {
        match from {
            Values::Short(from) => {
                let mut cells = room(seats.len());
                cells.resize(seats.len(), 0);
                let to = Cell::from_mut(&mut cells[..]).as_slice_of_cells();
                with_seats(to, seats, move |cell, seat| cell.set(from[place(seat)]));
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
            return with_seats(values, seats, move |&value, seat| cells[place(seat)] = value);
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
            with_seats(values, seats, |&value, seat| {
                let cell = &mut cells[place(seat)];
                let (sum, past) = cell.overflowing_add(value);
                *cell = sum;
                overflowed |= past;
            });
            if !overflowed {
                return;
            }
            // Take it all back, to add it again in 64 bits.
            for (&value, &seat) in values.iter().zip(seats) {
                cells[place(seat)] = cells[place(seat)].wrapping_sub(value);
            }
        }
        let cells = self.widen();
        values
            .values()
            .zip(0, seats.iter(), |value, &seat| cells[place(seat)] = cells[place(seat)].saturating_add(value));
    }

    /// Takes a value from each cell.
    pub(super) fn subtract(&mut self, engine: Engine, values: Values) {
        let are_small = [self.values(), values].iter().all(|it| it.lie_in(engine, Bounds::around_zero(SHORT.most / 2)));
        match (&mut *self, values) {
            (Self::Short(cells), Values::Short(values)) if are_small => {
                cells.iter_mut().zip(values).for_each(|(cell, value)| *cell -= value);
            }
            _ => values.zip(0, self.widen().iter_mut(), |value, cell| *cell = cell.saturating_sub(value)),
        }
    }

    /// Writes values one after another from `first` on, and grows to hold them.
    pub(super) fn put(&mut self, first: usize, values: Self) {
        let end = first + values.values().count();
        if first == 0 && end >= self.values().count() {
            *self = values;
            return;
        }
        self.resize(end.max(self.values().count()));
        match (&mut *self, &values) {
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

/// Visits each item with its seat, eight at a turn. The compiler does not unroll a loop that checks bounds.
#[inline(always)]
fn with_seats<T>(items: &[T], seats: &[Seat], mut visit: impl FnMut(&T, Seat)) {
    let count = items.len().min(seats.len());
    let ((items, last_items), (seats, last_seats)) = (items[..count].as_chunks::<8>(), seats[..count].as_chunks::<8>());
    for (items, seats) in items.iter().zip(seats) {
        for at in 0..8 {
            visit(&items[at], seats[at]);
        }
    }
    last_items.iter().zip(last_seats).for_each(|(item, &seat)| visit(item, seat));
}
