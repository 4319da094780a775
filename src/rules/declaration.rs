//! What a kind of scenario says of its tables. The loader knows nothing else of any kind.

use std::ops::RangeInclusive;

use super::shape::Shape;
use super::tree::{Table, Value};
use crate::error::Result;

/// The tables at the top that every kind plays.
const COMMON_TABLES: [&str; 4] = ["tables", "names", "charts", "decks"];

/// What the loader knows of a kind of scenario, such as a duel: its name, its rules and who takes part.
#[derive(Debug)]
pub(crate) struct KindRules {
    /// As a scenario's `kind` names it.
    pub name: &'static str,
    /// The chapters of the rule book that it plays, its own last.
    pub chapters: &'static [&'static Chapter],
    pub cast: CastRules,
    /// A short, commented scenario that runs as it is.
    pub template: &'static str,
}

/// Who may take part in a scenario of some kind, and how many.
#[derive(Debug)]
pub(crate) struct CastRules {
    /// The table that names them, such as `fighters`.
    pub group: &'static str,
    pub size: RangeInclusive<usize>,
    /// The advice in the error for a scenario that names more than `size` allows.
    pub too_many: &'static str,
    /// Who plays if the scenario names nobody.
    pub stand_ins: Option<ListStandIns>,
}

/// Names those who play, from the rules in force.
type ListStandIns = fn(&Table) -> Result<Vec<StandIn>>;

/// A default fighter, stable or other participant, who plays when the scenario names none.
#[derive(Debug)]
pub(crate) struct StandIn {
    pub name: String,
    pub keys: Vec<(&'static str, Value)>,
}

/// One part of the rule book, such as a kind's `rules.toml`: its tables, their values and their glossary.
#[derive(Debug)]
pub(crate) struct Chapter {
    pub tables: &'static [TableRules],
    /// The TOML text of its default values and its `[readings]` (other ways to read the published rules).
    pub values: &'static str,
    /// The TOML text that explains each table and key.
    pub glossary: &'static str,
    /// Keys, such as `class`, that are read even in unused tables, so reading one does not mark its table as used.
    pub always_read: &'static [&'static str],
    /// Pairs of a key with no default and the key that is read when it is missing: `("skill", "melee")`.
    pub fallbacks: &'static [(&'static str, &'static str)],
    /// Gives the advice for a key that nothing read, or None to leave that to the loader.
    pub advice: fn(&Misplaced) -> Option<String>,
    /// Given a table and a valid key of it that nothing read: why, and what to try, if the chapter knows.
    pub idle: fn(&str, &str) -> Option<(&'static str, &'static str)>,
}

/// A key that nothing read and that may be in the wrong table, as handed to `Chapter::advice`.
pub(crate) struct Misplaced<'a> {
    pub table: &'a str,
    pub key: &'a str,
    /// The tables in play that have a key of its name.
    pub homes: &'a [String],
    /// The rule book's values.
    pub printed: &'a Table,
}

/// The declaration of a top-level table, such as `[duel]` or `[fighters]`: its shape, and what it overrides.
#[derive(Debug)]
pub(crate) struct TableRules {
    pub name: &'static str,
    pub shape: Shape,
    /// The heading under which the HTML page lists this table's rulings.
    pub subject: &'static str,
    /// Its family of tables that override each other, named after the one of defaults: `fighter` for `[fighters]`.
    pub ladder: &'static str,
    /// Its precedence within that family.
    pub rung: Rung,
    /// Other tables whose keys it may hold too.
    pub borrows: &'static [&'static str],
    /// The keys that munus reads in it, and for which the rule book has no value.
    pub unprinted: &'static [&'static str],
    /// Advice for a user who sets a counter here, if those who play this table keep none.
    pub without_counters: Option<&'static str>,
    /// Another table, such as `duel`, that must be in play for this one's values to be worth listing.
    pub matters_in: Option<&'static str>,
    /// Whether it holds saved state, as a campaign's `[book]` does, rather than rules.
    pub is_state: bool,
    /// Whether it says what is played, as `[contest]` does, and so is no house rule to set beside the printed ones.
    pub is_set_up: bool,
    /// Its keys of which the same holds, such as the number of stables.
    pub set_up_keys: &'static [&'static str],
}

/// The precedence of a table among those that describe the same people. Each overrides those after it here, as
/// `[fighters.NAME]` does `[types.NAME]`, and that does `[fighter]`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Rung {
    /// One named participant, such as `[fighters.NAME]`.
    Member,
    /// A type, such as `[types.NAME]`, which a member picks with his key `type`.
    Type,
    /// Defaults for everyone who has a type: `[gladiator]`.
    Typed,
    /// Defaults for everyone, such as `[fighter]`.
    Default,
    /// The rules of play, such as `[campaign]`.
    Rules,
    /// A related table, such as `[weapons]`, that neither overrides the others nor is overridden.
    Aside,
}

impl KindRules {
    /// A first scenario, for `munus new`.
    pub fn first_scenario(&self) -> String {
        const SCHEMA: &str = "#:schema ./munus.schema.json\n\
            # For help from your editor as you type, make that file with: munus schema > munus.schema.json\n";
        format!("{SCHEMA}\n{}", self.template)
    }

    /// Whether its scenarios read this table at the top.
    pub fn plays(&self, table: &str) -> bool {
        COMMON_TABLES.contains(&table) || self.tables().any(|played| played.name == table)
    }

    /// The tables of its chapters, but for the casts of other kinds.
    pub fn tables(&self) -> impl DoubleEndedIterator<Item = &'static TableRules> {
        let all = self.chapters.iter().flat_map(|chapter| chapter.tables);
        all.filter(|table| table.rung != Rung::Member || table.name == self.cast.group)
    }
}

impl CastRules {
    pub const fn new(group: &'static str, size: RangeInclusive<usize>) -> Self {
        Self { group, size, too_many: "remove some", stand_ins: None }
    }
}

impl StandIn {
    pub fn named(name: impl Into<String>) -> Self {
        Self { name: name.into(), keys: Vec::new() }
    }
}

impl Chapter {
    /// One with no advice of its own.
    pub const fn new(tables: &'static [TableRules], values: &'static str, glossary: &'static str) -> Self {
        Self { tables, values, glossary, always_read: &[], fallbacks: &[], advice: |_| None, idle: |_, _| None }
    }
}

impl TableRules {
    /// One that is on no ladder but its own.
    pub const fn new(name: &'static str, shape: Shape, subject: &'static str) -> Self {
        Self {
            name,
            shape,
            subject,
            ladder: name,
            rung: Rung::Aside,
            borrows: &[],
            unprinted: &[],
            without_counters: None,
            matters_in: None,
            is_state: false,
            is_set_up: false,
            set_up_keys: &[],
        }
    }

    pub const fn on(self, ladder: &'static str, rung: Rung) -> Self {
        Self { ladder, rung, ..self }
    }

    pub const fn borrowing(self, borrows: &'static [&'static str]) -> Self {
        Self { borrows, ..self }
    }

    pub const fn with_unprinted(self, unprinted: &'static [&'static str]) -> Self {
        Self { unprinted, ..self }
    }

    pub const fn without_counters(self, help: &'static str) -> Self {
        Self { without_counters: Some(help), ..self }
    }

    pub const fn being_set_up(self) -> Self {
        Self { is_set_up: true, ..self }
    }

    pub const fn with_set_up(self, set_up_keys: &'static [&'static str]) -> Self {
        Self { set_up_keys, ..self }
    }

    pub const fn mattering_in(self, table: &'static str) -> Self {
        Self { matters_in: Some(table), ..self }
    }

    /// Whether it is laid over another, for those whom it concerns.
    pub fn lies_over(&self, other: &Self) -> bool {
        let borrows = self.rung == other.rung && self.borrows.contains(&other.name);
        self.ladder == other.ladder && other.rung != Rung::Aside && (self.rung < other.rung || borrows)
    }
}
