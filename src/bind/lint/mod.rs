//! Rules that bind, but would not be played as they were meant. Each is refused with the spelling for each meaning.

pub(super) mod conditions;
pub(super) mod divisions;
pub(super) mod effects;
pub(super) mod facts;
pub(super) mod names;
pub(super) mod signs;
pub(super) mod sums;
pub(super) mod twice;
