//! The groups that a look can go across.

use super::field::{Level, PRESENT, Seat};
use super::store::Population;

/// Those whom a look goes across, seen from the one who asks.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum LookedAt {
    /// The members of his group, with him or without.
    Group,
    RestOfGroup,
    /// The members of his trial, or those of them in other groups.
    Trial,
    RestOfTrial,
    /// The groups of his trial.
    Groups,
}

impl LookedAt {
    /// Their level, and that of what holds them and the asker.
    pub(super) fn levels(self) -> (Level, Level) {
        match self {
            Self::Group | Self::RestOfGroup => (Level::Member, Level::Group),
            Self::Trial | Self::RestOfTrial => (Level::Member, Level::Trial),
            Self::Groups => (Level::Group, Level::Trial),
        }
    }

    pub(super) fn include(self, population: &Population, asker: Seat, other: Seat) -> bool {
        let is_present = || population[PRESENT].small()[other as usize] != 0;
        match self {
            Self::Groups => true,
            Self::Group | Self::Trial => is_present(),
            Self::RestOfGroup => is_present() && other != asker,
            Self::RestOfTrial => {
                is_present() && population.per_group().place(other) != population.per_group().place(asker)
            }
        }
    }
}
