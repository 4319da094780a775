//! The numbers that a campaign keeps, each a column over all who have it.

use super::cells::Cells;

/// Who has a field.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum FieldOwner {
    Man,
    Stable,
    Arena,
    /// Each side of each lane in the step at hand: what a bout or a bid came to.
    Lane,
}

/// A number that each man, stable, arena or lane has, and that steps read and write.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Field {
    pub level: FieldOwner,
    pub index: usize,
}

/// Numbers the fields that every campaign has. Those of house rules follow.
macro_rules! fields {
    ($($level:ident: $($(#[$doc:meta])* $name:ident),+;)+) => {
        #[expect(non_camel_case_types, clippy::upper_case_acronyms)]
        enum Index { $($($name,)+)+ Count }
        $($($(#[$doc])* pub(super) const $name: Field = Field { level: FieldOwner::$level, index: Index::$name as usize };)+)+
        pub(super) const BUILT_IN: [FieldOwner; Index::Count as usize] = [$($($name.level,)+)+];
    };
}

fields! {
    Man: TYPE, ID, SKILL, WOUNDS, ACCOLADES, STREAK, BOUTS,
        /// He rolled `healing` last time, and has not been wounded since.
        MENDING;
    Stable:
        /// Its place among the scenario's stables.
        WHICH,
        PREFERS, BERTHS, HONOURS, RUDII, SIZE, PLACE, FOUGHT, VICTORIES, DEFEATS, PREFERRED, BUYING_PREFERRED, FAILURES,
        SCORE, MAX_SPECIALISTS, MAX_FAILURES;
    Arena: GAME, ROUND;
    Lane:
        /// 0, or else one more than the index of the ending that he fell by.
        ENDING,
        ATTACKS, TURN, DEALT, CAPPED,
        /// 0, or else one more than the rank at which he appealed.
        APPEAL,
        DEAD, ACCOLADE,
        /// A [`Fate`].
        FATE,
        /// The answer of a step that asks one thing.
        ANSWER,
        /// What a man adds to a `total`.
        SHARE,
        RANK, BLACKBALL_AT, NEW_SKILL;
}

/// Each field's values, by its index and side: only a lane's has a second side.
pub(super) struct Columns {
    /// These lie in place, so that play reaches one with no look-up.
    built_in: [[Cells; 2]; BUILT_IN.len()],
    added: Vec<[Cells; 2]>,
}

impl Columns {
    pub fn new(fields: usize) -> Self {
        let added = vec![Default::default(); fields - BUILT_IN.len()];
        Self { built_in: std::array::from_fn(|_| Default::default()), added }
    }
}

impl std::ops::Index<(usize, usize)> for Columns {
    type Output = Cells;

    #[inline(always)]
    fn index(&self, (field, side): (usize, usize)) -> &Cells {
        &self.built_in.get(field).unwrap_or_else(|| &self.added[field - BUILT_IN.len()])[side]
    }
}

impl std::ops::IndexMut<(usize, usize)> for Columns {
    #[inline(always)]
    fn index_mut(&mut self, (field, side): (usize, usize)) -> &mut Cells {
        &mut self.built_in.get_mut(field).unwrap_or_else(|| &mut self.added[field - BUILT_IN.len()])[side]
    }
}

/// Whether a man stays, or else how he leaves.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Fate {
    Stays,
    Killed,
    PutToDeath,
    Freed,
    Retired,
    Perished,
}

impl Fate {
    pub const ALL: [Self; 6] =
        [Self::Stays, Self::Killed, Self::PutToDeath, Self::Freed, Self::Retired, Self::Perished];
    pub const LABELS: [&str; 6] = ["alive", "killed", "put_to_death", "freed", "retired", "perished"];
}

/// A berth. Each stable has a power of two of them, so that a shift gives a man's stable.
pub(super) type Seat = u32;

/// Where a step puts one of its outputs.
#[derive(Debug, Clone)]
pub(super) struct Write {
    pub field: Field,
    pub side: usize,
    pub adds: bool,
    /// What a story calls it, if a story tells of it.
    pub label: Option<String>,
}
