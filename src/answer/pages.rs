//! The pages of an evening at a real table, by who may see them.

use super::{Column, TextTable, ToldRule};
use crate::rules::listing::Listed;

/// What `card` and `record` give the players. The answer itself then becomes the game master's page.
#[derive(Debug, Clone)]
pub(crate) struct Pages {
    pub for_all: PlayerPage,
    /// Each stable's name, and the page for its player alone.
    pub stables: Vec<(String, PlayerPage)>,
    /// What the game master's page has beyond the answer's own tables.
    pub for_keeper: Vec<PlayerTable>,
    /// All rules in force, with the secret ones, and the same in words.
    pub rules: Vec<Listed>,
    pub told: Vec<ToldRule>,
}

/// A page for players. It has no place for a seed, a warning or a command.
#[derive(Debug, Clone)]
pub(crate) struct PlayerPage {
    pub title: String,
    pub findings: Vec<String>,
    pub tables: Vec<PlayerTable>,
}

/// A table of few columns, for a phone.
#[derive(Debug, Clone)]
pub(crate) struct PlayerTable {
    pub title: String,
    pub columns: Vec<Column>,
    pub rows: Vec<Vec<PlayerCell>>,
    /// A sentence beneath it, or nothing.
    pub note: String,
}

/// A cell's text, and a line of small print beneath it, or nothing.
#[derive(Debug, Clone)]
pub(crate) struct PlayerCell {
    pub text: String,
    pub note: String,
}

impl PlayerCell {
    pub fn new(text: impl ToString) -> Self {
        Self::noted(text, "")
    }

    pub fn noted(text: impl ToString, note: impl ToString) -> Self {
        Self { text: text.to_string(), note: note.to_string() }
    }
}

impl PlayerTable {
    pub fn new(
        title: impl Into<String>,
        columns: impl IntoIterator<Item = Column>,
        rows: impl IntoIterator<Item = Vec<PlayerCell>>,
    ) -> Self {
        let (columns, rows) = (columns.into_iter().collect(), rows.into_iter().collect());
        Self { title: title.into(), columns, rows, note: String::new() }
    }
}

impl From<&PlayerTable> for TextTable {
    fn from(table: &PlayerTable) -> Self {
        let cell = |PlayerCell { text, note }: &PlayerCell| {
            if note.is_empty() { text.clone() } else { format!("{text} ({note})") }
        };
        Self::new(table.title.clone(), table.columns.clone(), table.rows.iter().map(|row| row.iter().map(cell)))
    }
}
