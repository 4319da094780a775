//! Those whom a step is worked out for, and how their fields become its lanes.

use std::borrow::Cow;
use std::ops::Range;

use super::cells::Cells;
use super::field::{Field, Level, Seat};
use super::mask::Mask;
use super::store::Population;
use crate::dice::Key;
use crate::eval::{Keys, Values};

/// Those whom a step is run for, as lanes: a lane is one member, group or trial, or the two sides of an encounter.
#[derive(Debug, Clone, Copy)]
pub(crate) struct LaneSet<'a> {
    pub(super) sides: [LaneSide<'a>; 2],
    pub(super) count: usize,
    /// Lanes whose flag is 0 change nothing, meet no fault and answer 0.
    pub(super) mask: Option<&'a Mask>,
    pub(super) dice: LaneDice<'a>,
    /// The dice of the members that an aggregate ranges over, where they take part in the step.
    pub(super) fellows: LaneDice<'a>,
    /// Within an aggregate: the columns that [`Input::Asked`](super::Input::Asked) reads.
    pub(super) asked: &'a [Cells],
    /// The index of its first lane in the columns of encounters' fields.
    pub(super) first: usize,
}

/// Where each lane of a step gets the key that decides its dice.
#[derive(Debug, Clone, Copy)]
pub(crate) enum LaneDice<'a> {
    /// Derived from the lane's seat in its trial and this number of the occasion, whose low bits are left for the seat.
    Own(u64),
    /// Like `Own`, but from the group's index and the place in it, so that adding a group changes nobody's dice.
    Placed(u64),
    Given(&'a [Key]),
}

/// The mapping from each lane of a step to the [`Seat`] of one of its two participants.
#[derive(Debug, Clone, Copy)]
pub(super) struct LaneSide<'a> {
    pub anchor: SeatSource<'a>,
    /// If given, a lane's seat is this offset plus the index of the anchor's group or trial, as the level says.
    pub shift: Option<(Level, usize)>,
}

/// Which seats the lanes of a step stand for: all of them in order, or those of a list.
#[derive(Debug, Clone, Copy)]
pub(super) enum SeatSource<'a> {
    /// Every one, in order, as far as there are lanes.
    All,
    Listed(&'a [Seat]),
}

/// The values of one input of a step in every lane: borrowed from a column, or gathered or computed into a new one.
pub(super) enum InputValues<'a> {
    InPlace(Values<'a>),
    Made(Cells),
}

impl InputValues<'_> {
    pub fn values(&self) -> Values<'_> {
        match self {
            Self::InPlace(values) => *values,
            Self::Made(cells) => cells.values(),
        }
    }
}

impl<'a> LaneSet<'a> {
    /// Every place of the mask's level.
    pub fn under(mask: &'a Mask, occasion: u64) -> Self {
        let (sides, dice) = ([LaneSide { anchor: SeatSource::All, shift: None }; 2], LaneDice::Own(occasion));
        Self { sides, count: mask.flags().len(), mask: Some(mask), dice, fellows: dice, asked: &[], first: 0 }
    }

    pub fn listed(seats: &'a [Seat], dice: LaneDice<'a>) -> Self {
        Self::encounters([seats; 2], dice)
    }

    pub fn encounters(seats: [&'a [Seat]; 2], dice: LaneDice<'a>) -> Self {
        let sides = seats.map(|seats| LaneSide { anchor: SeatSource::Listed(seats), shift: None });
        Self { sides, count: seats[0].len(), mask: None, dice, fellows: dice, asked: &[], first: 0 }
    }

    /// The same, where those whom it looks across roll other dice than its own.
    pub fn among(self, fellows: LaneDice<'a>) -> Self {
        Self { fellows, ..self }
    }

    /// Some of a list of encounters.
    pub fn part(self, lanes: Range<usize>) -> Self {
        let sides = self.sides.map(|side| match side.anchor {
            SeatSource::Listed(seats) => LaneSide { anchor: SeatSource::Listed(&seats[lanes.clone()]), ..side },
            SeatSource::All => unreachable!("only a list is played in parts"),
        });
        let dice = match self.dice {
            LaneDice::Given(keys) => LaneDice::Given(&keys[lanes.clone()]),
            own => own,
        };
        Self { sides, count: lanes.len(), dice, first: self.first + lanes.start, ..self }
    }

    pub(super) fn takes_part(&self, lane: usize) -> bool {
        self.mask.is_none_or(|mask| mask.holds(lane))
    }

    pub(super) fn keys(&self, population: &Population) -> Cow<'a, [Key]> {
        let trials = population.keys();
        let occasion = match self.dice {
            LaneDice::Given(keys) => return keys.into(),
            LaneDice::Placed(occasion) => return self.placed_keys(population, occasion).into(),
            LaneDice::Own(occasion) => occasion,
        };
        if let Some(dice) = &population.named_dice {
            let are_trials = matches!(self.sides[0].anchor, SeatSource::All) && self.count == trials.len();
            let level = if are_trials { Level::Trial } else { dice.level_of(occasion) };
            let key = |lane| dice.key(population, occasion, level, self.sides[0].seat(population, lane));
            return (0..self.count).map(key).collect();
        }
        let period = population.per_trial;
        let key = |lane| {
            let seat = self.sides[0].seat(population, lane);
            trials[period.place(seat)].within(occasion | period.row(seat) as u64)
        };
        (0..self.count).map(key).collect()
    }

    /// The same keys without listing them, where the lanes are every seat in its order.
    pub(super) fn keys_by_row<'p>(&self, population: &'p Population) -> Option<Keys<'p>> {
        match (self.dice, self.sides[0], &population.named_dice) {
            (LaneDice::Own(occasion), LaneSide { anchor: SeatSource::All, shift: None }, None) => {
                Some(Keys::Rows { trials: population.keys(), occasion })
            }
            _ => None,
        }
    }

    fn placed_keys(&self, population: &Population, occasion: u64) -> Vec<Key> {
        let (trials, groups) = (population.per_trial, population.per_group);
        let key = |lane| {
            let seat = self.sides[0].seat(population, lane);
            let group = trials.row(groups.place(seat) as Seat);
            population.keys()[trials.place(seat)].within(occasion | (group << 8 | groups.row(seat)) as u64)
        };
        (0..self.count).map(key).collect()
    }

    /// The value of a field for one side of every lane.
    pub(super) fn read<'p>(&self, population: &'p Population, field: Field, side: usize) -> InputValues<'p> {
        if field.level == Level::Encounter {
            let column = population.side(field, side).values();
            return InputValues::InPlace(column.part(self.first..self.first + self.count));
        }
        let (column, level) = (population[field].values(), field.level);
        let LaneSide { anchor, shift } = self.sides[side];
        let (column, level) = match shift {
            None => (column, level),
            Some((within, offset)) => {
                let level = if level == Level::Trial { level } else { within };
                let first = offset % column.count();
                (column.part(first..first + population.count(level)), level)
            }
        };
        let period = if level == Level::Trial { population.per_trial } else { population.per_group };
        match anchor {
            SeatSource::All if column.count() >= self.count => InputValues::InPlace(column.part(0..self.count)),
            SeatSource::All => InputValues::Made(Cells::repeat(column, self.count)),
            SeatSource::Listed(seats) if level == Level::Member => {
                InputValues::Made(Cells::gather(column, seats, |seat| seat as usize))
            }
            SeatSource::Listed(seats) => {
                InputValues::Made(Cells::gather(column, seats, move |seat| period.place(seat)))
            }
        }
    }
}

impl LaneSide<'_> {
    #[inline]
    pub fn seat(self, population: &Population, lane: usize) -> Seat {
        let own = match self.anchor {
            SeatSource::All => lane as Seat,
            SeatSource::Listed(seats) => seats[lane],
        };
        self.shift.map_or(own, |(within, offset)| (offset + population.place(within, own)) as Seat)
    }

    /// The seat with this number among those of his own group, or of his own trial.
    pub fn fellow(self, population: &Population, within: Level, number: usize) -> Self {
        let offset = number * population.count(within);
        let shift = match (within, self.shift) {
            (Level::Group, Some((Level::Trial, own))) => (Level::Trial, offset + own % population.count(Level::Group)),
            _ => (within, offset),
        };
        Self { shift: Some(shift), ..self }
    }
}
