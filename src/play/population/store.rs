//! The fields and the places of a block of trials.

use std::cell::RefCell;
use std::ops::{Index, IndexMut, Range};

use rustc_hash::FxHashMap;

use super::cells::Cells;
use super::field::{Field, FieldList, GROUP, Level, PRESENT, Seat};
use super::mask::Mask;
use super::standings::Standings;
use super::trace::Trace;
use crate::dice::Key;
use crate::eval::{Engine, RuleCounts};

/// The state of a block of trials played in lockstep: the fields of every member, group and trial, as columns.
pub(crate) struct Population {
    pub engine: Engine,
    /// The key that decides each trial's dice.
    keys: Vec<Key>,
    /// If given, dice follow names in place of seats.
    pub named_dice: Option<Box<NamedDice>>,
    /// How many groups a trial has, and how many places a group.
    groups: usize,
    places: usize,
    /// Finds a seat's trial by dividing, as `per_group` finds its group.
    pub per_trial: FastDivisor,
    pub per_group: FastDivisor,
    levels: Vec<Level>,
    /// Only an encounter's field has a second side.
    columns: Vec<[Cells; 2]>,
    /// How many members each group has.
    pub(super) sizes: Vec<i16>,
    /// A trace of each run of a step since the journal was last emptied. Kept only for a story.
    pub(super) journal: Option<RefCell<Vec<Trace>>>,
    /// How often each house rule has happened. Kept only while they are counted.
    pub(super) counts: Option<RefCell<RuleCounts>>,
    /// What each look across a large group came to when it was last asked.
    pub(super) standings: RefCell<Vec<Standings>>,
}

/// The hashed names by which a population's dice are keyed, so that nobody's coming or going moves another's roll.
pub(crate) struct NamedDice {
    /// The field that numbers the members, from 1 on.
    pub(super) serial: Field,
    pub(super) members: FxHashMap<i64, u64>,
    pub(super) groups: Vec<u64>,
    /// How many have joined each group since the names were given.
    pub(super) newcomers: Vec<u64>,
    /// Who rolls alone on an occasion: members, groups or trials.
    pub(super) level_of: fn(u64) -> Level,
}

/// A column's length with its precomputed reciprocal, to divide a seat by it with a multiplication.
#[derive(Debug, Clone, Copy)]
pub(crate) struct FastDivisor {
    length: u64,
    inverse: u64,
}

impl FastDivisor {
    /// Quotients are exact while a seat times the length is below 2 to this power.
    const BITS: u32 = 40;

    fn new(length: usize) -> Self {
        Self { length: length as u64, inverse: (1_u64 << Self::BITS).div_ceil(length as u64) }
    }

    /// How many whole columns lie before a seat.
    #[inline(always)]
    pub fn row(self, seat: Seat) -> usize {
        ((u64::from(seat) * self.inverse) >> Self::BITS) as usize
    }

    /// A seat's place in the column.
    #[inline(always)]
    pub fn place(self, seat: Seat) -> usize {
        seat as usize - self.row(seat) * self.length as usize
    }
}

impl Population {
    /// Its groups have no places yet, and every field is 0.
    pub fn new(fields: &FieldList, groups: usize, seed: u64, trials: Range<u64>, engine: Engine) -> Self {
        let keys: Vec<Key> = trials.map(|trial| Key::of_trial(seed, trial)).collect();
        let trials = keys.len();
        let mut population = Self {
            engine,
            keys,
            named_dice: None,
            groups,
            places: 0,
            per_trial: FastDivisor::new(trials),
            per_group: FastDivisor::new(groups * trials),
            levels: fields.0.clone(),
            columns: vec![Default::default(); fields.0.len()],
            sizes: vec![0; groups * trials],
            journal: None,
            counts: None,
            standings: RefCell::default(),
        };
        population.reserve(0);
        (0..).zip(population[GROUP].small_mut().chunks_mut(trials)).for_each(|(group, row)| row.fill(group));
        population
    }

    /// Gives every group at least so many places. No seat moves.
    pub fn reserve(&mut self, places: usize) {
        self.places = self.places.max(places);
        for field in 0..self.levels.len() {
            if self.levels[field] != Level::Encounter {
                let count = self.count(self.levels[field]);
                self.columns[field][0].resize(count);
            }
        }
    }

    /// The length of a level's columns.
    #[inline]
    pub fn count(&self, level: Level) -> usize {
        match level {
            Level::Member => self.places * self.groups * self.keys.len(),
            Level::Group => self.groups * self.keys.len(),
            Level::Trial => self.keys.len(),
            Level::Encounter => 0,
        }
    }

    pub(super) fn fields_of(&self, level: Level) -> Vec<Field> {
        (0..self.levels.len())
            .filter(|&index| self.levels[index] == level)
            .map(|index| Field { level, index })
            .collect()
    }

    /// Gives the trials other dice, and hands their own back.
    pub fn swap_keys(&mut self, keys: Vec<Key>) -> Vec<Key> {
        std::mem::replace(&mut self.keys, keys)
    }

    pub fn trials(&self) -> usize {
        self.keys.len()
    }

    #[inline]
    pub fn seat(&self, trial: usize, group: usize, place: usize) -> Seat {
        ((place * self.groups + group) * self.keys.len() + trial) as Seat
    }

    /// The seats of a trial's groups.
    pub fn groups_of(&self, trial: usize) -> impl Iterator<Item = Seat> + Clone + use<> {
        (trial as Seat..self.count(Level::Group) as Seat).step_by(self.trials())
    }

    /// A seat's place in the columns of a level.
    #[inline(always)]
    pub fn place(&self, level: Level, seat: Seat) -> usize {
        match level {
            Level::Member | Level::Encounter => seat as usize,
            Level::Group => self.per_group.place(seat),
            Level::Trial => self.per_trial.place(seat),
        }
    }

    /// A field of the member in a seat, of his group or of his trial.
    #[inline(always)]
    pub fn at(&self, field: Field, seat: Seat) -> i64 {
        self[field].at(self.place(field.level, seat))
    }

    #[inline(always)]
    pub fn set(&mut self, field: Field, seat: Seat, value: i64) {
        let place = self.place(field.level, seat);
        self[field].set(place, value);
    }

    /// An encounter's field, as the last step to write it left it. Any other field has only side 0.
    #[inline]
    pub fn side(&self, field: Field, side: usize) -> &Cells {
        &self.columns[field.index][side]
    }

    pub fn side_mut(&mut self, field: Field, side: usize) -> &mut Cells {
        &mut self.columns[field.index][side]
    }

    /// Several fields whose values cannot be large, to be changed together.
    #[inline(always)]
    pub fn small_columns<const N: usize>(&mut self, fields: [Field; N]) -> [&mut [i16]; N] {
        self.columns_mut(fields).map(Cells::small_mut)
    }

    #[inline(always)]
    pub(super) fn columns_mut<const N: usize>(&mut self, fields: [Field; N]) -> [&mut Cells; N] {
        let columns = self.columns.get_disjoint_mut(fields.map(|field| field.index));
        columns.expect("no field is asked for twice").map(|sides| &mut sides[0])
    }

    pub fn is_taken(&self, seat: Seat) -> bool {
        self[PRESENT].at(seat as usize) != 0
    }

    pub fn present(&self) -> Mask {
        Mask::of(self[PRESENT].small())
    }

    /// The groups, or the members who are present, of some trials or groups.
    pub fn within(&self, holders: &Mask, level: Level) -> Mask {
        let mut mask = holders.repeat(self.count(level) / holders.flags().len());
        if level == Level::Member {
            mask.keep(self[PRESENT].small().iter().map(|&present| present != 0));
        }
        mask
    }

    /// How many members each group has.
    #[inline]
    pub fn sizes(&self) -> &[i16] {
        &self.sizes
    }

    /// The dice of each trial, of which all others are derived.
    #[inline]
    pub fn keys(&self) -> &[Key] {
        &self.keys
    }

    /// From now on, steps note what they work out.
    pub fn keep_journal(&mut self) {
        self.journal = Some(RefCell::default());
    }

    pub fn keeps_journal(&self) -> bool {
        self.journal.is_some()
    }

    /// Does something, and gives what it adds to the journal apart from the rest.
    pub fn journal_of<T>(&mut self, play: impl FnOnce(&mut Self) -> T) -> (T, Vec<Trace>) {
        let before = self.journal.as_ref().map_or(0, |journal| journal.borrow().len());
        let outcome = play(self);
        (outcome, self.journal.as_ref().map(|journal| journal.borrow_mut().split_off(before)).unwrap_or_default())
    }

    /// From now on, steps count how often each house rule happens.
    pub fn keep_counts(&mut self) {
        self.counts = Some(RefCell::default());
    }

    pub fn take_counts(&self) -> RuleCounts {
        self.counts.as_ref().map(RefCell::take).unwrap_or_default()
    }

    /// Leaves what has changed at a seat out of any story.
    pub fn hush(&mut self, seat: Seat) {
        for trace in self.journal.iter_mut().flat_map(RefCell::get_mut) {
            trace.changes.retain(|change| change.seat != seat);
        }
    }

    pub fn take_journal(&self) -> Vec<Trace> {
        self.journal.as_ref().map(RefCell::take).unwrap_or_default()
    }
}

impl Index<Field> for Population {
    type Output = Cells;

    #[inline(always)]
    fn index(&self, field: Field) -> &Cells {
        &self.columns[field.index][0]
    }
}

impl IndexMut<Field> for Population {
    #[inline(always)]
    fn index_mut(&mut self, field: Field) -> &mut Cells {
        &mut self.columns[field.index][0]
    }
}
