//! What a kind gives to the tests that every kind must pass.

use super::rows::{RowLayout, Rows};

/// A kind's fixture for the tests that every kind must pass: a small scenario, and what to check it with.
#[derive(Debug)]
pub(crate) struct Sample {
    pub rules: &'static str,
    /// A rule that every trial reads, and a die whose 1 comes up there in some trials only.
    pub pitfall: (&'static str, &'static str),
    /// Whether a story says what a row of `trials` does.
    pub agrees: fn(&str, &Row) -> bool,
    /// The rules that decide what its shares count: each a table, and some keys with spaces between.
    pub deciding: &'static [(&'static str, &'static str)],
}

pub(crate) fn count(story: &str, phrase: &str) -> i64 {
    story.matches(phrase).count() as i64
}

/// One row of a table of rows.
pub(crate) struct Row<'a> {
    pub layout: &'a RowLayout,
    pub rows: &'a Rows,
    pub at: usize,
}

impl<'a> Row<'a> {
    pub fn all(layout: &'a RowLayout, rows: &'a Rows) -> Vec<Self> {
        (0..rows[0].len()).map(|at| Self { layout, rows, at }).collect()
    }

    fn column(&self, name: &str) -> usize {
        self.layout.columns.iter().position(|column| column.name == name).unwrap_or_else(|| panic!("no `{name}`"))
    }

    pub fn number(&self, column: &str) -> i64 {
        self.rows[self.column(column)][self.at]
    }

    pub fn name(&self, column: &str) -> &str {
        &self.layout.columns[self.column(column)].labels.as_ref().unwrap()[self.number(column) as usize]
    }
}
