//! What a command found: the one thing that every command gives and every exporter reads.
//!
//! Nothing here is text yet. A `figure` knows its digits, a `text` is words with figures among them, and a `table`
//! knows which of its columns hold what. `report` writes them.

pub(crate) mod chart;
pub(crate) mod figure;
mod house_rule;
pub(crate) mod pages;
pub(crate) mod results;
mod stating;
mod table;
mod text;
pub(crate) mod verdict;
mod wording;

use chart::Chart;
pub(crate) use house_rule::ToldRule;
use pages::Pages;
use results::Results;
use serde_json::{Map, Value};
pub(crate) use table::{Column, ColumnType, TextTable};
pub(crate) use text::{Span, Text, text};
pub(crate) use wording::Wording;

use crate::error::Problem;
use crate::rules::listing::Listed;

/// What a command found, before it is put in any format: sentences, tables and charts, and the figures behind them.
#[derive(Debug, Clone)]
pub(crate) struct Answer {
    pub title: String,
    /// Plain sentences, the most important first.
    pub findings: Vec<Text>,
    /// TOML for the user to paste into a scenario.
    pub paste: Option<String>,
    pub tables: Vec<TextTable>,
    pub charts: Vec<Chart>,
    /// The command's own footnotes, to which `small_print` adds the general ones.
    pub notes: Vec<String>,
    /// The last footnotes, which are only for someone who works with files and flags.
    pub hints: Vec<String>,
    pub results: Results,
    /// The command's own keys of the JSON.
    pub data: Map<String, Value>,
    /// The command's own CSV, in place of a row for each metric.
    pub records: Option<CsvRecords>,
    /// The house rules in force, and the rulings that the result leans on.
    pub rules: Vec<Listed>,
    /// The house rules in plain words, if the command reads them back.
    pub house_rules: Option<Vec<ToldRule>>,
    /// What is valid, but most likely not meant.
    pub warnings: Vec<Problem>,
    /// The pages for players, if the command has any.
    pub pages: Option<Pages>,
    /// The command's own files for `--out`, each with its name.
    pub files: Vec<(&'static str, String)>,
}

/// A command's own header and rows for `--format csv`, in place of the usual row for each metric.
#[derive(Debug, Clone)]
pub(crate) struct CsvRecords {
    pub header: &'static [&'static str],
    pub rows: Vec<Vec<Value>>,
}

impl Answer {
    pub fn new(title: impl Into<String>, results: Results) -> Self {
        Self {
            title: title.into(),
            findings: Vec::new(),
            paste: None,
            tables: Vec::new(),
            charts: Vec::new(),
            notes: Vec::new(),
            hints: Vec::new(),
            results,
            data: Map::new(),
            records: None,
            rules: Vec::new(),
            house_rules: None,
            warnings: Vec::new(),
            pages: None,
            files: Vec::new(),
        }
    }

    /// The tables that stand before the TOML to paste, and those that follow it.
    pub fn tables_around_paste(&self) -> (Vec<&TextTable>, Vec<&TextTable>) {
        self.tables.iter().partition(|table| table.leads && self.paste.is_some())
    }

    /// What the kind says of all its results, and then the command's notes and hints.
    pub fn small_print(&self) -> impl Iterator<Item = &str> {
        self.footnotes().chain(self.hints.iter().map(String::as_str))
    }

    /// The small print without the hints.
    pub fn footnotes(&self) -> impl Iterator<Item = &str> {
        self.results.wording.note.into_iter().chain(self.results.notes.iter().chain(&self.notes).map(String::as_str))
    }
}

/// The keys of a `json!({ … })`, for an answer's `data`.
pub(crate) fn keys_of(object: Value) -> Map<String, Value> {
    let Value::Object(keys) = object else { unreachable!("a command's data is an object") };
    keys
}
