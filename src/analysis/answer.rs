//! The one thing that every command gives and every exporter reads.

use std::borrow::Cow;

use serde::Serialize;

use super::chart::Chart;
use crate::error::Problem;
use crate::rules::listing::Listed;
use crate::run::results::Results;

#[derive(Debug, Clone)]
pub(crate) struct Answer {
    pub title: String,
    /// Plain sentences, the most important first.
    pub findings: Vec<String>,
    pub tables: Vec<Table>,
    pub charts: Vec<Chart>,
    /// Small print under the tables.
    pub notes: Vec<String>,
    pub results: Results,
    /// From `tune`: paths and their new values.
    pub patch: Option<Vec<(String, serde_json::Value)>>,
    /// The patch as text to paste, with all that must come with it.
    pub toml: Option<String>,
    /// From `check`.
    pub checks: Option<Vec<Checked>>,
    /// Further keys of the JSON, particular to one command.
    pub extra: serde_json::Map<String, serde_json::Value>,
    /// The house rules in force, and the rulings that the result leans on.
    pub rules: Vec<Listed>,
    /// What is valid, but most likely not meant.
    pub warnings: Vec<Problem>,
}

impl Answer {
    pub fn new(title: impl Into<String>, results: Results) -> Self {
        Self {
            title: title.into(),
            findings: Vec::new(),
            tables: Vec::new(),
            charts: Vec::new(),
            notes: Vec::new(),
            results,
            patch: None,
            toml: None,
            checks: None,
            extra: serde_json::Map::new(),
            rules: Vec::new(),
            warnings: Vec::new(),
        }
    }

    /// With the warnings that its command gave. Most have none, and are not copied.
    pub fn warned(&self, warnings: Vec<Problem>) -> Cow<'_, Self> {
        if warnings.is_empty() { Cow::Borrowed(self) } else { Cow::Owned(Self { warnings, ..self.clone() }) }
    }
}

/// Heads a column of metrics' names. As the last of a table it serves only for typing commands, so a phone may drop it.
pub(crate) const METRIC: &str = "Metric";

#[derive(Debug, Clone, Default)]
pub(crate) struct Table {
    pub title: String,
    pub headers: Vec<String>,
    pub rows: Vec<Vec<String>>,
    /// Left out of the terminal unless `--all` asks, so that the answer fits a screen.
    pub detail: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Verdict {
    Pass,
    Fail,
    Inconclusive,
}

impl Verdict {
    /// One failure fails them all, and they pass only if each does.
    pub fn of_all(verdicts: impl IntoIterator<Item = Self>) -> Self {
        verdicts.into_iter().fold(Self::Pass, |all, one| if all == Self::Fail || one == Self::Pass { all } else { one })
    }
}

/// One of `[[checks]]`, for one metric.
#[derive(Debug, Clone, Serialize)]
pub(crate) struct Checked {
    pub file: String,
    pub variant: String,
    pub metric: String,
    pub verdict: Verdict,
    /// The bounds that it must keep, `max_change` folded in.
    pub min: Option<f64>,
    pub max: Option<f64>,
    pub value: Option<f64>,
    /// The interval that the verdict rests on: wider than a run's, since it is looked at many times.
    pub low: Option<f64>,
    pub high: Option<f64>,
    pub trials: u64,
    /// The verdict in a sentence.
    pub message: String,
}
