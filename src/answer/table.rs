//! A table for people to read.

use super::text::Text;
use crate::words;

/// A table for people to read: a title, column headings and rows of cells.
#[derive(Debug, Clone, Default)]
pub(crate) struct TextTable {
    pub title: Text,
    pub columns: Vec<Column>,
    pub rows: Vec<Vec<Text>>,
    /// Whether the terminal leaves it out unless `--all` asks, so that the answer fits a screen.
    pub detail: bool,
    /// Whether it stands above the TOML to paste, and above the charts on the HTML page.
    pub leads: bool,
}

/// One column of a `TextTable`: its heading, and the type of its cells.
#[derive(Debug, Clone)]
pub(crate) struct Column {
    pub heading: String,
    pub column_type: ColumnType,
}

/// What a column holds, which decides how it is laid out.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum ColumnType {
    Words,
    /// Numbers, which line up on the right.
    Figures,
    /// Names that serve only for typing commands, which the page may hide on a narrow screen.
    Keys,
}

impl Column {
    pub fn words(heading: impl Into<String>) -> Self {
        Self { heading: heading.into(), column_type: ColumnType::Words }
    }

    pub fn figures(heading: impl Into<String>) -> Self {
        Self { heading: heading.into(), column_type: ColumnType::Figures }
    }

    pub fn keys(heading: impl Into<String>) -> Self {
        Self { heading: heading.into(), column_type: ColumnType::Keys }
    }

    pub fn holds_figures(&self) -> bool {
        self.column_type == ColumnType::Figures
    }
}

impl TextTable {
    pub fn new<R: IntoIterator<Item: Into<Text>>>(
        title: impl Into<Text>,
        columns: impl IntoIterator<Item = Column>,
        rows: impl IntoIterator<Item = R>,
    ) -> Self {
        let rows = rows.into_iter().map(|row| row.into_iter().map(Into::into).collect()).collect();
        Self { title: title.into(), columns: columns.into_iter().collect(), rows, ..Self::default() }
    }

    pub fn leading(self) -> Self {
        Self { leads: true, ..self }
    }

    pub fn in_detail(self) -> Self {
        Self { detail: true, ..self }
    }

    /// Keeps the first rows and the last, and says how many lie between.
    pub fn shortened(mut self, most: usize) -> Self {
        if self.rows.len() > most {
            let between = most * 2 / 3..self.rows.len() - most / 3;
            let mut gap = vec![Text::default(); self.columns.len()];
            gap[0] = format!("… {} more", words::count(between.len() as u64)).into();
            self.rows.splice(between, [gap]);
        }
        self
    }
}
