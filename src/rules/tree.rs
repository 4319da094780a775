//! The rules in force, as a tree of values that each remember where they were set and what lay beneath.

use std::fmt::Display;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};

use indexmap::IndexMap;

use crate::error::{Place, Problem};
use crate::names::plain;
use crate::sheet::SheetCell;

/// Where a value was set, in rising order of precedence: the rule book, a file, `--set` or a variant.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Layer {
    RuleBook,
    /// The scenario, a file that it extends, or a roster.
    File,
    /// Defaults that munus adds: participants when a scenario names none, and a placeholder `false` for an ending,
    /// a row or a type that only a variant has.
    StandIn,
    /// A `--set` on the command line.
    Set,
    Variant,
}

/// The value of a `Setting`, as TOML gave it.
#[derive(Debug, Clone)]
pub(crate) enum Value {
    Whole(i64),
    /// A number that is not whole: `30.0` is `Whole`.
    Fraction(f64),
    Truth(bool),
    /// A formula or a name.
    Text(String),
    List(Vec<Arc<Setting>>),
    /// Only where a kind declares `Shape::Roster`.
    Roster(Arc<Roster>),
}

/// The gladiators of a campaign under way, as read from a CSV file or a workbook.
#[derive(Debug)]
pub(crate) struct Roster {
    /// The living.
    pub men: Vec<RosterMan>,
    /// The dead, the freed and the retired.
    pub departed: Vec<RosterMan>,
    pub file: String,
    /// The CSV separator, such as `,` or `;`, which sheets written from it use too.
    pub separator: u8,
    /// Each stable as it is first spelt, and where.
    pub stables: Vec<(String, Place)>,
    /// Each heading's cell, by its normalised name: `Wounds (%)` is `wounds`.
    pub columns: IndexMap<String, SheetCell>,
}

/// One row of a roster.
#[derive(Debug)]
pub(crate) struct RosterMan {
    pub name: String,
    pub row: usize,
    /// His values, by normalised heading. An empty cell is absent; `stable`, `name`, `type` and `skill` never are.
    pub cells: IndexMap<String, Arc<Setting>>,
    /// The same as they were typed, to be written back.
    pub typed: IndexMap<String, SheetCell>,
}

impl Value {
    pub fn roster(&self) -> Option<&Arc<Roster>> {
        if let Self::Roster(roster) = self { Some(roster) } else { None }
    }
}

/// One `key = value` of the rules, and where it was set. Variants share it, so it counts as read if any reads it.
#[derive(Debug)]
pub(crate) struct Setting {
    /// The full path, such as `fighters.marcus.skill`.
    pub path: String,
    pub value: Value,
    /// The position of its value in the source, including any quotes.
    pub place: Place,
    /// Where its key stands.
    pub key: Place,
    pub layer: Layer,
    pub(super) read: AtomicBool,
    /// The names that a game would have taken, if it asked for one and this is none of them.
    pub(super) offered: OnceLock<Vec<String>>,
}

impl Setting {
    pub fn new(path: impl Into<String>, value: Value, place: Place, key: Place, layer: Layer) -> Arc<Self> {
        Arc::new(Self {
            path: path.into(),
            value,
            place,
            key,
            layer,
            read: AtomicBool::new(false),
            offered: OnceLock::new(),
        })
    }

    fn unread_copy(&self) -> Arc<Self> {
        let value = match &self.value {
            Value::List(items) => Value::List(items.iter().map(|item| item.unread_copy()).collect()),
            value => value.clone(),
        };
        Self::new(&self.path, value, self.place.clone(), self.key.clone(), self.layer)
    }

    /// The value, noting that play depends on it.
    pub fn read(&self) -> &Value {
        self.read.store(true, Ordering::Relaxed);
        &self.value
    }

    pub fn was_read(&self) -> bool {
        self.read.load(Ordering::Relaxed)
    }

    /// Whether it is `false`, which removes a row, an ending or a member of a catalogue.
    pub fn is_false(&self) -> bool {
        matches!(self.value, Value::Truth(false))
    }

    /// Whether the user set it.
    pub fn is_house_rule(&self) -> bool {
        !matches!(self.layer, Layer::RuleBook | Layer::StandIn)
    }

    /// A problem with its value. `what` follows its path, as `is no run of faces` does.
    pub fn problem(&self, what: impl Display) -> Problem {
        Problem::new(format!("`{}` {what}", self.path)).at(&self.place)
    }
}

/// A key's slot in a `Table`: its value or sub-table, and the entry of a lower layer that it replaced.
#[derive(Debug, Clone)]
pub(crate) struct Entry {
    pub content: Content,
    /// The entry that this overrides, which formulas read as `usual`. A table has one only if it replaced it whole.
    pub below: Option<Arc<Entry>>,
}

/// What an `Entry` holds: a single value, or a sub-table.
#[derive(Debug, Clone)]
pub(crate) enum Content {
    Setting(Arc<Setting>),
    Table(Arc<Table>),
}

/// A table of rules, or the root of one layer.
///
/// Every key of an `endings` table, of a table of rows and of `types` is a known name, even where its value is `false`.
/// That is either because a layer removed it, or because only another variant adds it. In the second case
/// (`Entry::is_elsewhere`) a game still reports its metric, so that the variants' metrics line up.
/// `load` lays those for a scenario's own variants; `Rules::knowing` does so for any further patches.
#[derive(Debug, Clone)]
pub(crate) struct Table {
    pub path: String,
    /// Where it was first named, and in which layer.
    pub key: Place,
    pub layer: Layer,
    /// In the order written, new ones last.
    pub entries: IndexMap<String, Entry>,
    /// How it was first written.
    pub form: TableForm,
    /// Whether it is an `armour`, `weapon` or `costs` written without braces, and so inherits the keys that it lacks
    /// from `Entry::below`, or else from the more general table.
    pub edits: bool,
    /// At the root, the files merged in so far. None is merged twice, which would count its `usual + 1` twice.
    pub(super) files: Vec<PathBuf>,
    /// At the root, the `about` text of each file or variant merged in so far, with the name of its source.
    pub(super) abouts: Vec<(String, String)>,
}

/// How a table is written in TOML.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum TableForm {
    /// Only as part of a longer path: `fighters.a.skill = 40`.
    InPassing,
    Heading,
    Braces,
}

impl From<Table> for Entry {
    fn from(table: Table) -> Self {
        Self { content: Content::Table(Arc::new(table)), below: None }
    }
}

impl From<Arc<Setting>> for Entry {
    fn from(setting: Arc<Setting>) -> Self {
        Self { content: Content::Setting(setting), below: None }
    }
}

impl Entry {
    pub fn setting(&self) -> Option<&Arc<Setting>> {
        if let Content::Setting(setting) = &self.content { Some(setting) } else { None }
    }

    pub fn table(&self) -> Option<&Table> {
        if let Content::Table(table) = &self.content { Some(table) } else { None }
    }

    pub fn key(&self) -> &Place {
        match &self.content {
            Content::Setting(setting) => &setting.key,
            Content::Table(table) => &table.key,
        }
    }

    pub fn path(&self) -> &str {
        match &self.content {
            Content::Setting(setting) => &setting.path,
            Content::Table(table) => &table.path,
        }
    }

    /// This and all that lies beneath it, top first.
    pub fn layers(&self) -> impl Iterator<Item = &Entry> {
        std::iter::successors(Some(self), |entry| entry.below.as_deref())
    }

    /// Whether it is only a name, of an ending, a row or a type that another variant adds.
    pub fn is_elsewhere(&self) -> bool {
        self.setting().is_some_and(|setting| setting.layer == Layer::StandIn && setting.is_false())
    }

    /// Whether the rule book has this very key.
    pub fn is_printed(&self) -> bool {
        self.layers().any(|entry| match &entry.content {
            Content::Setting(setting) => setting.layer == Layer::RuleBook,
            Content::Table(table) => table.layer == Layer::RuleBook,
        })
    }
}

impl Table {
    pub fn new(path: impl Into<String>, key: Place, layer: Layer) -> Self {
        Self {
            path: path.into(),
            key,
            layer,
            entries: IndexMap::new(),
            form: TableForm::InPassing,
            edits: false,
            files: Vec::new(),
            abouts: Vec::new(),
        }
    }

    /// A copy of a single layer, in which nothing has been read yet.
    pub(super) fn unread_copy(&self) -> Self {
        let mut copy = self.clone();
        for entry in copy.entries.values_mut() {
            *entry = match &entry.content {
                Content::Table(table) => table.unread_copy().into(),
                Content::Setting(setting) => setting.unread_copy().into(),
            };
        }
        copy
    }

    /// The path of one of its keys.
    pub fn path_of(&self, key: &str) -> String {
        if self.path.is_empty() { key.to_owned() } else { format!("{}.{key}", self.path) }
    }

    /// The entry of this name, however it is spelt, with the spelling that the table has.
    pub fn find(&self, name: &str) -> Option<(&str, &Entry)> {
        let found = self.entries.get_key_value(name).or_else(|| {
            let name = plain(name);
            self.entries.get_key_value(&name).or_else(|| self.entries.iter().find(|(key, _)| plain(key) == name))
        });
        found.map(|(key, entry)| (key.as_str(), entry))
    }

    /// Every value in force, in order.
    pub fn settings(&self) -> Vec<&Arc<Setting>> {
        let mut all = Vec::new();
        for entry in self.entries.values() {
            match &entry.content {
                Content::Setting(setting) => all.push(setting),
                Content::Table(table) => all.extend(table.settings()),
            }
        }
        all
    }

    /// The entry at a dotted path.
    pub fn get(&self, path: &str) -> Option<&Entry> {
        match path.split_once('.') {
            Some((first, rest)) => self.entries.get(first)?.table()?.get(rest),
            None => self.entries.get(path),
        }
    }

    pub fn table(&self, path: &str) -> Option<&Table> {
        self.get(path)?.table()
    }

    pub fn setting(&self, path: &str) -> Option<&Arc<Setting>> {
        self.get(path)?.setting()
    }

    /// The tables within the one at `path`: each of `[fighters.NAME]`, say.
    pub fn members(&self, path: &str) -> impl Iterator<Item = (&str, &Table)> + use<'_> {
        let entries = self.table(path).into_iter().flat_map(|table| &table.entries);
        entries.filter_map(|(name, entry)| Some((name.as_str(), entry.table()?)))
    }

    /// The keys of the table at `path`.
    pub fn keys(&self, path: &str) -> impl Iterator<Item = &str> + use<'_> {
        self.table(path).into_iter().flat_map(|table| table.entries.keys().map(String::as_str))
    }

    /// The rows of the table to roll on at `path`.
    pub fn rows(&self, path: &str) -> impl Iterator<Item = &str> + use<'_> {
        self.keys(path).filter(|key| *key != "die")
    }
}
