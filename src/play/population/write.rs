//! Putting a step's outputs into fields.

use std::sync::Arc;

use super::cells::Cells;
use super::field::{Field, Level, Seat};
use super::lane_set::{LaneSet, SeatSource};
use super::mask::{Mask, places_raised};
use super::store::Population;

/// Where fewer than one lane in so many adds anything to a field, those lanes are picked out first.
const SPARSE: usize = 6;

/// Where a step puts one of its outputs.
#[derive(Debug, Clone)]
pub(crate) struct Write {
    pub field: Field,
    pub side: usize,
    pub how: Writing,
    /// What a story calls it, if a story tells of it.
    pub label: Option<Arc<str>>,
}

/// What an output does to its field.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Writing {
    Sets,
    /// It is added to the field, which the step then need not read.
    Adds,
    /// It is the field's new value, but differs from the old by an amount that does not hang on that. So lanes that
    /// share the field may each add their own difference.
    Shifts,
}

impl Write {
    /// Makes an output ready to be committed. No field of the step may have changed yet.
    pub(super) fn prepare(&self, population: &Population, lanes: LaneSet, values: &mut Cells) {
        if self.how == Writing::Shifts {
            values.subtract(population.engine, lanes.read(population, self.field, self.side).values());
        }
    }

    pub(super) fn commit(&self, population: &mut Population, lanes: LaneSet, values: Cells) {
        let (engine, adds) = (population.engine, self.how != Writing::Sets);
        if self.field.level == Level::Encounter {
            return population.side_mut(self.field, self.side).put(lanes.first, values);
        }
        let changed = if adds { values.values().count_raised(engine) } else { lanes.count };
        if changed == 0 {
            return;
        }
        let side = lanes.sides[self.side];
        let some = match (side.anchor, lanes.mask, &values) {
            (SeatSource::Listed(_), None, Cells::Short(more)) if changed * SPARSE < lanes.count => {
                places_raised(engine, more)
            }
            (SeatSource::Listed(seats), None, _) => return self.scatter(population, &values, seats),
            (SeatSource::All, Some(mask), _) if !adds && population.count(self.field.level) == lanes.count => {
                return population[self.field].blend(engine, &values, mask.flags());
            }
            (_, mask, _) => mask.map_or_else(|| (0..lanes.count as Seat).collect(), Mask::seats),
        };
        let seats: Vec<Seat> = some.iter().map(|&lane| side.seat(population, lane as usize)).collect();
        self.scatter(population, &Cells::gather(values.values(), &some, |lane| lane as usize), &seats);
    }

    fn scatter(&self, population: &mut Population, values: &Cells, seats: &[Seat]) {
        let level = self.field.level;
        let period = if level == Level::Trial { population.per_trial } else { population.per_group };
        let column = &mut population[self.field];
        match (level, self.how) {
            (Level::Member, Writing::Sets) => column.scatter(values, seats, |seat| seat as usize),
            (Level::Member, _) => column.scatter_add(values, seats, |seat| seat as usize),
            (_, Writing::Sets) => column.scatter(values, seats, move |seat| period.place(seat)),
            (_, _) => column.scatter_add(values, seats, move |seat| period.place(seat)),
        }
    }
}
