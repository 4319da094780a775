//! What a story calls the men, the stables and the counters of a world.

use super::fields::{Field, FieldOwner, Seat, WHICH};
use super::log::Log;
use super::world::World;
use crate::words::spoken;

impl Log {
    pub fn stable(&self, world: &World, seat: Seat) -> &str {
        &self.stables[world.at(WHICH, seat) as usize]
    }

    pub fn full_name(&self, world: &World, seat: Seat) -> String {
        format!("{} of {}", self.name(seat), self.stable(world, seat))
    }

    pub fn change(&self, world: &World, field: Field, seat: Seat, label: &str, value: i64) -> String {
        let scope = match field.level {
            FieldOwner::Man | FieldOwner::Lane => self.name(seat),
            FieldOwner::Stable => self.stable(world, seat),
            FieldOwner::Arena => "The arena",
        };
        let value =
            if self.named.contains(&field) { spoken(&self.spellings[value as usize]) } else { value.to_string() };
        format!("{scope} now has {} {value}.", spoken(label))
    }
}
