//! Outcomes as rows: a row per trial, and for a campaign per career and per bout.

use std::sync::Arc;

/// The columns of one table of rows.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct RowLayout {
    /// The table's name: `trials`, `careers` or `bouts`.
    pub table: &'static str,
    pub columns: Vec<RowColumn>,
}

impl RowLayout {
    /// Whether all its headings and names are ASCII.
    pub fn is_ascii(&self) -> bool {
        let labels = self.columns.iter().flat_map(|column| column.labels.as_deref().unwrap_or_default());
        self.columns.iter().map(|column| &column.name).chain(labels).all(|text| text.is_ascii())
    }
}

/// One column of a table of rows.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct RowColumn {
    pub name: String,
    /// If given, a value is an index into these names, and a negative one is no name at all.
    pub labels: Option<Arc<[String]>>,
}

impl RowColumn {
    pub fn number(name: impl Into<String>) -> Self {
        Self { name: name.into(), labels: None }
    }

    pub fn named(name: impl Into<String>, labels: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { name: name.into(), labels: Some(labels.into_iter().map(Into::into).collect()) }
    }
}

/// A batch of rows: the values of each column of a [`RowLayout`], all of one length.
pub(crate) type Rows = Vec<Vec<i64>>;
