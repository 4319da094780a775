//! A patch as TOML that does in a file what it did on the command line.

use indexmap::IndexMap;
use serde_json::Value;

use crate::games::RULE_BOOK;
use crate::rules::tree::{Content, Entry, Layer, Setting, Table};
use crate::rules::{Patch, split_set};
use crate::run::scenario::Scenario;

/// A change as text for the user's file.
pub(super) struct Pasted {
    /// None if no one file can hold it.
    pub toml: Option<String>,
    /// Where to put it.
    pub note: String,
}

/// The lines under each heading.
#[derive(Default)]
struct TomlText {
    headings: IndexMap<String, Vec<String>>,
    /// Whether a key has two values that both count, as when one edits the other.
    is_stacked: bool,
}

impl Pasted {
    /// Of the scenario's `--set` and then the patch, since the figures rest on both. None if there is no patch.
    pub fn of(scenario: &Scenario, sets: &[String]) -> Option<Self> {
        let base = &scenario.stack.base;
        let patch = Patch::from_sets(&RULE_BOOK, scenario.files(), "--vary", sets, Layer::Variant)
            .ok()
            .filter(|_| !sets.is_empty())?;
        let mut document = TomlText::default();
        for table in base.with(&patch).ok()?.entries.values().filter_map(Entry::table) {
            // A file that names one stable, team, case or fighter loses those that stood in, unless it names all.
            let names_all = table.layer == Layer::StandIn && table.entries.values().any(is_typed);
            document.add(table, names_all);
        }
        if document.is_stacked {
            let note = format!("No one file can hold this change. Give it with --set {}", sets.join(" --set "));
            return Some(Self { toml: None, note });
        }
        let mut note =
            format!("Paste the change into a new file, under the line extends = {}.", quoted(scenario.file()));
        if !sets.iter().any(|set| edits_a_whole(base, set) || set.contains("usual")) {
            note += " Or change your own file: TOML takes each heading and key once.";
        }
        if scenario.origin.len() > 1 {
            note += " It includes what --set gave.";
        }
        Some(Self { toml: Some(document.text()), note })
    }
}

impl TomlText {
    fn add(&mut self, table: &Table, names_all: bool) {
        let heading = table.path.split('.').map(key).collect::<Vec<_>>().join(".");
        let is_member = table.path.matches('.').count() == 1;
        if is_member && (names_all || table.layer >= Layer::Set) {
            self.headings.entry(heading.clone()).or_default();
        }
        for (name, entry) in &table.entries {
            let lines = match &entry.content {
                Content::Table(whole) if RULE_BOOK.shape(&whole.path).is_whole() => self.whole(name, entry, whole),
                Content::Table(inner) => {
                    self.add(inner, names_all);
                    continue;
                }
                Content::Setting(setting) if names_all && setting.layer == Layer::StandIn => vec![line(name, setting)],
                Content::Setting(_) => self.typed(name, entry).into_iter().collect(),
            };
            lines.into_iter().for_each(|line| self.headings.entry(heading.clone()).or_default().push(line));
        }
    }

    /// The line of a value that was given on the command line.
    fn typed(&mut self, name: &str, entry: &Entry) -> Option<String> {
        let setting = entry.setting().filter(|setting| setting.layer >= Layer::Set)?;
        let is_lost = |below: &Entry| below.setting().is_some_and(|below| below.layer >= Layer::StandIn);
        self.is_stacked |= setting.value.to_string().contains("usual") && entry.below.as_deref().is_some_and(is_lost);
        Some(line(name, setting))
    }

    /// An `armour`, `weapon` or `costs`: inline if it was given whole, and else a dotted line for each edit.
    fn whole(&mut self, name: &str, entry: &Entry, table: &Table) -> Vec<String> {
        let lines: Vec<String> = table.entries.iter().filter_map(|(part, entry)| self.typed(part, entry)).collect();
        if table.layer >= Layer::Set && !table.edits {
            return vec![format!("{name} = {{ {} }}", lines.join(", "))];
        }
        self.is_stacked |= table.layer >= Layer::Set && entry.below.as_deref().is_some_and(is_typed);
        lines.into_iter().map(|line| format!("{name}.{line}")).collect()
    }

    fn text(&self) -> String {
        let block = |(heading, lines): (&String, &Vec<String>)| {
            format!("[{heading}]\n") + &lines.iter().map(|line| format!("{line}\n")).collect::<String>()
        };
        self.headings.iter().map(block).collect::<Vec<_>>().join("\n")
    }
}

/// Whether anything in it was given on the command line.
fn is_typed(entry: &Entry) -> bool {
    match &entry.content {
        Content::Setting(setting) => setting.layer >= Layer::Set,
        Content::Table(table) => table.layer >= Layer::Set || table.entries.values().any(is_typed),
    }
}

/// Whether it changes one key of an armour or a weapon that a file gives by name or as a list.
fn edits_a_whole(rules: &Table, set: &str) -> bool {
    let whole = split_set(set).and_then(|(path, _)| rules.setting(path.rsplit_once('.')?.0));
    whole.is_some_and(|setting| setting.layer == Layer::File)
}

/// Each `PATH=VALUE`, whose value is TOML, as a variant of this name.
pub(super) fn variant_text(name: &str, sets: &[String]) -> String {
    let lines = sets
        .iter()
        .filter_map(|set| split_set(set))
        .map(|(path, value)| format!("{} = {value}\n", Vec::from_iter(path.split('.').map(key)).join(".")));
    format!("[variants.{}]\n{}", key(name), String::from_iter(lines))
}

fn line(name: &str, setting: &Setting) -> String {
    format!("{} = {}", key(name), setting.value)
}

fn key(name: &str) -> String {
    let is_bare = name.chars().all(|letter| letter.is_ascii_alphanumeric() || matches!(letter, '_' | '-'));
    if is_bare { name.to_owned() } else { quoted(name) }
}

/// A JSON string is a TOML string too.
fn quoted(text: &str) -> String {
    Value::from(text).to_string()
}

/// As `--set` reads it: TOML, or else a string.
pub(super) fn value(text: &str) -> Value {
    let parsed = text.parse::<toml::Value>().ok().and_then(|value| serde_json::to_value(value).ok());
    let names = || Some(text.strip_prefix('[')?.strip_suffix(']')?.split(',').map(str::trim).collect());
    parsed.or_else(names).unwrap_or_else(|| text.into())
}

/// Each `PATH=VALUE` as the JSON's `patch` has it.
pub(super) fn patch(sets: &[String]) -> Value {
    let pairs = sets.iter().filter_map(|set| split_set(set));
    Value::Object(pairs.map(|(path, text)| (path, value(text))).collect())
}
