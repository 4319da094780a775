//! The numbers that a population keeps, and who has them.

/// Who holds a field: each member, each group, each trial, or each side of an encounter.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Level {
    Member,
    Group,
    Trial,
    /// Each side of each encounter in the list at hand.
    Encounter,
}

/// A number that each member, group, trial or encounter of a population has, kept as a column.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Field {
    pub level: Level,
    pub index: usize,
}

/// 1 for a place that is taken.
pub(crate) const PRESENT: Field = Field { level: Level::Member, index: 0 };
/// A group's number within its trial.
pub(crate) const GROUP: Field = Field { level: Level::Group, index: 1 };

/// A member's place in the columns: `(place * groups + group) * trials + trial`.
///
/// So a group goes by the seat of its first place, and a trial by that of its first group. The remainder of any seat
/// by the length of a coarser column is its place in that column.
pub(crate) type Seat = u32;

/// The list of a game's fields, which holds the [`Level`] of each by its index.
#[derive(Debug, Clone)]
pub(crate) struct FieldList(pub(super) Vec<Level>);

impl FieldList {
    /// The index of a game's first field.
    pub const FIRST: usize = 2;

    /// `fixed` are those that [`fields`] declared.
    pub fn new(fixed: &[Field]) -> Self {
        Self([PRESENT, GROUP].iter().chain(fixed).map(|field| field.level).collect())
    }

    pub fn add(&mut self, level: Level) -> Field {
        self.0.push(level);
        Field { level, index: self.0.len() - 1 }
    }
}

/// Declares the fields that a game always has, and lists them as `FIXED`. Those of house rules are added to the list.
macro_rules! fields {
    ($($level:ident: $($(#[$doc:meta])* $name:ident),+;)+) => {
        #[allow(non_camel_case_types, clippy::upper_case_acronyms)]
        enum FieldIndex { $($($name,)+)+ }
        $($(
            $(#[$doc])*
            pub(crate) const $name: $crate::play::population::Field = $crate::play::population::Field {
                level: $crate::play::population::Level::$level,
                index: $crate::play::population::FieldList::FIRST + FieldIndex::$name as usize,
            };
        )+)+
        pub(crate) const FIXED: &[$crate::play::population::Field] = &[$($($name,)+)+];
    };
}

pub(crate) use fields;
