//! Dice that follow the names of members and groups, and not their seats.

use super::field::{Field, GROUP, Level, Seat};
use super::store::{NamedDice, Population};
use crate::dice::{Key, fold};

impl NamedDice {
    pub fn new(serial: Field, members: Vec<u64>, groups: Vec<u64>, level_of: fn(u64) -> Level) -> Self {
        Self { serial, members: (1..).zip(members).collect(), newcomers: vec![0; groups.len()], groups, level_of }
    }

    pub(super) fn level_of(&self, occasion: u64) -> Level {
        (self.level_of)(occasion)
    }

    /// The name of the member in a seat, or of his group. A trial has none.
    pub fn name(&self, population: &Population, level: Level, seat: Seat) -> u64 {
        match level {
            Level::Trial => 0,
            Level::Group => self.groups[population.at(GROUP, seat) as usize],
            Level::Member | Level::Encounter => {
                self.members.get(&population.at(self.serial, seat)).copied().unwrap_or_default()
            }
        }
    }

    pub fn key(&self, population: &Population, occasion: u64, level: Level, seat: Seat) -> Key {
        population.keys()[population.per_trial.place(seat)].within(occasion).within(self.name(population, level, seat))
    }
}

impl Population {
    /// Where dice follow names, those of a new member follow his group's, and how many joined it before him.
    pub fn name_newcomers(&mut self, seats: &[Seat]) {
        let Some(mut dice) = self.named_dice.take() else { return };
        for &seat in seats {
            let group = self.at(GROUP, seat) as usize;
            dice.members.entry(self.at(dice.serial, seat)).or_insert_with(|| {
                dice.newcomers[group] += 1;
                fold(dice.groups[group], dice.newcomers[group])
            });
        }
        self.named_dice = Some(dice);
    }
}
