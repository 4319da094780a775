//! Each house rule in a plain line: what it is, what it replaces, and when it is worked out and rolled.

use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};
use serde::{Deserialize, Serialize};

use super::Effect;
use super::notes::{BoundFormula, Counted, HeardRules, RuleNote, address, is_casting, is_of_effect, key_sort};
use super::parsed::syntax;
use crate::formula::{Expr, USUAL};
use crate::rules::shape::KeySort;
use crate::rules::tree::{Entry, Layer, Setting, Table, Value};
use crate::rules::{Rules, Timing};
use crate::words::{listed, some_of};

/// So many readers of a rule are named, and so many rows of a table.
const MAX_READERS: usize = 4;
const MAX_ROWS: usize = 40;

/// One house rule as munus understood it. Shards store it.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(crate) struct RuleLine {
    pub path: String,
    /// The variant that sets it, unless the base does.
    pub variant: Option<String>,
    /// Its value or formula in words, without a full stop.
    pub value: String,
    /// Sentences on what it replaces, and when it is worked out and rolled.
    pub how: Vec<String>,
    /// Further sentences, for where there is room.
    pub more: Vec<String>,
    /// Whether it takes the place of a value that play would otherwise use.
    pub replaces: bool,
    /// Whether it is one value for good, which is hard to get wrong.
    pub is_steady: bool,
    /// Whether it never happened in the base, but did in a variant.
    pub serves_a_variant: bool,
    /// Whether it is an effect without `when`, whose count says only how often its moment came.
    #[serde(default)]
    pub is_unconditional: bool,
    pub frequency: Frequency,
}

/// How it is known how often a house rule happened.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Frequency {
    #[default]
    Unknown,
    /// By the run's metric of this name.
    Metric(String),
    /// It is yet to be counted, by the probes of this rule.
    Probed(usize, Counted),
    /// It happened so many `times` in the first `trials`, each of which had it in so many `parts`.
    Counted { what: Counted, times: u64, trials: u64, parts: u64 },
}

impl Frequency {
    pub fn is_never(&self) -> bool {
        matches!(self, Self::Counted { times: 0, .. })
    }
}

impl HeardRules {
    /// A line for each house rule, or for each that `base` lacks. Only `in_full` has those that are no rules of play.
    pub fn lines(&self, base: Option<&Self>, in_full: bool) -> Vec<RuleLine> {
        let base = base.map(|base| &base.rules);
        let mut writer = LineWriter { heard: self, base, in_full, names: None, lines: Vec::new() };
        writer.add_all(&self.rules);
        writer.lines
    }
}

/// The maker of one variant's lines.
struct LineWriter<'a> {
    heard: &'a HeardRules,
    base: Option<&'a Rules>,
    in_full: bool,
    /// Made for the first line that needs it.
    names: Option<NameUses<'a>>,
    lines: Vec<RuleLine>,
}

/// For each name, the bound formulas that read it and those that set it.
#[derive(Default)]
struct NameUses<'a> {
    readers: IndexMap<String, Vec<&'a BoundFormula>>,
    setters: IndexMap<&'a str, Vec<&'a BoundFormula>>,
}

impl<'a> LineWriter<'a> {
    fn add_all(&mut self, table: &'a Table) {
        let HeardRules { rules, notes } = self.heard;
        for entry in table.entries.values().flat_map(Entry::in_force) {
            let path = entry.path();
            let is_new = || match entry.table() {
                Some(table) => table.settings().into_iter().any(|setting| self.is_new(setting)),
                None => entry.setting().is_some_and(|setting| self.is_new(setting)),
            };
            let is_one_rule =
                matches!(rules.book.shape(path).keys(), Some(KeySort::Rows | KeySort::Lines | KeySort::Cards));
            let line = match (notes.effects.get(path), entry.table(), entry.setting()) {
                (Some(effect), ..) => is_new().then(|| RuleLine {
                    how: [effect.in_words()]
                        .into_iter()
                        .chain(effect.dice_in_words().into_iter().chain(effect.caution()).map(str::to_owned))
                        .collect(),
                    more: effect.about.iter().map(|about| format!("You call it: {about}")).collect(),
                    is_unconditional: effect.when.is_empty(),
                    frequency: Frequency::Metric(format!("fired.{}", effect.name)),
                    ..RuleLine::default()
                }),
                (.., Some(_)) if table.path.ends_with(".effects") => {
                    is_new().then(|| RuleLine { value: "Removed".to_owned(), replaces: true, ..RuleLine::default() })
                }
                _ if is_of_effect(path) || rules.book.top(path).is_none_or(|top| top.is_state) => None,
                (_, Some(table), _) if is_one_rule => is_new().then(|| self.of_table(table)).flatten(),
                (_, Some(table), _) => {
                    self.add_all(table);
                    None
                }
                (.., setting) => setting.filter(|_| is_new()).and_then(|setting| self.of_setting(setting)),
            };
            self.lines.extend(line.map(|line| RuleLine { path: path.to_owned(), ..line }));
        }
    }

    /// Whether it is the user's, and not the base's already.
    fn is_new(&self, setting: &Setting) -> bool {
        let is_in = |base: &Rules| {
            let mut layers = base.get(&setting.path).into_iter().flat_map(Entry::in_force).filter_map(Entry::setting);
            layers.any(|other| {
                address(&**other) == address(setting) || other.value.to_string() == setting.value.to_string()
            })
        };
        setting.is_house_rule() && (setting.layer == Layer::Variant || !self.base.is_some_and(is_in))
    }

    /// Its note, and how it is counted.
    fn note(&self, at: usize) -> (Option<&'a RuleNote>, Frequency) {
        let found = self.heard.notes.house_rules.get_full(&at);
        let probed = found.and_then(|(rule, _, note)| Some(Frequency::Probed(rule, note.counted?)));
        (found.map(|found| found.2), probed.unwrap_or_default())
    }

    /// A table to roll on, a chart or a deck.
    fn of_table(&self, table: &Table) -> Option<RuleLine> {
        let (note, frequency) = self.note(address(table));
        let settings = table.settings();
        let in_use = settings.iter().filter(|row| !row.is_false() && row.path != table.path_of("die"));
        let row =
            |row: &&Arc<Setting>| (row.path[table.path.len() + 1..].replace('.', " with "), as_written(&row.value));
        let mut how = Vec::new();
        let replaces = table.layer == Layer::RuleBook;
        how.extend(replaces.then(|| "Changes the printed table.".to_owned()));
        let value = match table.setting("die").filter(|_| table.path.starts_with("tables.")) {
            Some(die) => {
                let timing = note.and_then(|note| self.timing(note, &[""]));
                how.extend(timing.map(|timing| format!("{}. Its die is rolled each time.", timing.words)));
                let rows: Vec<_> = in_use.map(row).map(|(row, faces)| format!("{row} on {faces}")).collect();
                format!("{}: {}", as_written(&die.value), some_of(&rows, MAX_ROWS))
            }
            None if table.path.starts_with("decks.") => {
                how.push("A card that is dealt stays out until the deck is empty or is shuffled.".to_owned());
                let cards: Vec<_> =
                    settings.iter().map(row).map(|(card, copies)| format!("{copies} of {card}")).collect();
                some_of(&cards, MAX_ROWS)
            }
            None => {
                how.push("Looked up whenever a rule names it.".to_owned());
                let cells: Vec<_> = settings.iter().map(row).map(|(key, cell)| format!("{cell} for {key}")).collect();
                some_of(&cells, MAX_ROWS)
            }
        };
        if note.is_none() {
            how = vec![UNREAD.to_owned()];
        }
        (note.is_some() || self.in_full).then(|| RuleLine { value, how, replaces, frequency, ..RuleLine::default() })
    }

    fn of_setting(&mut self, setting: &'a Setting) -> Option<RuleLine> {
        let rules = &self.heard.rules;
        let (table, key) = setting.path.rsplit_once('.')?;
        let (note, frequency) = self.note(address(setting));
        let is_removal = setting.is_false() && rules.book.shape(table).is_catalogue();
        let is_unread = note.is_none() && !setting.was_read() && !is_removal;
        let only_describes = self.base.is_none() && is_casting(rules, setting) && note.is_none_or(|it| it.describes);
        let sort = key_sort(rules, &setting.path);
        let is_no_rule = is_unread || only_describes || sort == Some(KeySort::Metrics);
        if (is_no_rule && !self.in_full) || setting.value.roster().is_some() {
            return None;
        }
        let formula = note.and_then(|_| syntax(rules, setting).ok());
        let (replaced, meaning) = (rules.replaced_by(setting), rules.book.meaning(table, key));
        let is_steady = note.is_none_or(|note| note.is_steady);
        let mut line = RuleLine {
            is_steady,
            value: formula.as_ref().map_or_else(|| as_written(&setting.value), Expr::in_words),
            replaces: replaced.is_some() || meaning.is_some(),
            frequency,
            ..RuleLine::default()
        };
        if is_removal {
            return Some(RuleLine { value: "Removed".to_owned(), ..line });
        }
        let builds_on = formula.iter().flat_map(Expr::walk).any(|part| part.word() == Some(USUAL));
        let was = self.base.and_then(|base| base.lineage(&setting.path).first().copied());
        match (was.or(replaced.map(|replaced| &replaced.value)), replaced) {
            (Some(was), _) if (is_steady || note.is_some_and(|note| note.describes)) && !builds_on && is_plain(was) => {
                let was = as_written(was);
                line.value += &if was == line.value { ", as it was".to_owned() } else { format!(", was {was}") };
            }
            (_, Some(replaced)) => self.tell_replaced(&mut line, setting, replaced, builds_on),
            _ => {}
        }
        line.how.extend(is_unread.then(|| UNREAD.to_owned()));
        if let Some((note, formula)) = note.zip(formula.as_ref()) {
            self.tell_timing(&mut line, setting, note, formula);
        }
        // What a printed ending or counter means is no longer so.
        let meaning = meaning.filter(|_| !matches!(sort, Some(KeySort::Endings | KeySort::Counters)));
        (if line.how.is_empty() { &mut line.how } else { &mut line.more }).extend(meaning.map(str::to_owned));
        if let Some(readers) = note.filter(|_| is_steady || meaning.is_none()).and_then(|_| self.readers(setting)) {
            (if line.how.is_empty() { &mut line.how } else { &mut line.more }).push(readers);
        }
        Some(line)
    }

    fn tell_replaced(&self, line: &mut RuleLine, setting: &Setting, replaced: &Setting, builds_on: bool) {
        let rules = &self.heard.rules;
        let sort = key_sort(rules, &setting.path);
        let what = match (replaced.is_house_rule(), sort) {
            (true, _) if replaced.path == setting.path => "your earlier rule".to_owned(),
            (true, _) => format!("your `{}`", replaced.path),
            (false, Some(KeySort::Endings)) => "the printed ending".to_owned(),
            (false, Some(KeySort::Counters)) => "the printed counter".to_owned(),
            (false, _) => "the printed rule".to_owned(),
        };
        let old = syntax(rules, replaced).map_or_else(|_| as_written(&replaced.value), |old| old.in_words());
        if builds_on {
            return line.more.push(format!("Its usual is {what}: {old}."));
        }
        let verb = if setting.is_false() && sort == Some(KeySort::Endings) { "Removes" } else { "Replaces" };
        line.how.push(format!("{verb} {what}."));
        line.more.push(format!("Before, it was: {old}."));
    }

    /// When it is worked out and for whom, how often its dice are rolled, and how it sees the counters beside it.
    fn tell_timing(&mut self, line: &mut RuleLine, setting: &Setting, note: &RuleNote, formula: &Expr) {
        if let Some(start) = note.starts_counter.then(|| self.start_of(&note.key)).flatten() {
            line.how.push(start);
            line.how.extend(note.rolls.then(|| "Its dice are rolled once.".to_owned()));
            return;
        }
        if setting.is_false() && note.counted.is_none() {
            return;
        }
        let keys = patterns(&note.key);
        let own = self.timing(note, &keys.iter().map(String::as_str).collect::<Vec<_>>());
        if let Some(of_traits) =
            self.timing(note, &[" traits"]).filter(|_| own.is_none() && note.is_trait && note.rolls)
        {
            return line.how.push(format!("{}.", of_traits.words));
        }
        let timing = own.or_else(|| self.timing(note, &[""]).filter(|_| !note.is_steady));
        line.how.extend(timing.map(|timing| format!("{}.", timing.words)));
        line.how.extend(note.rolls.then(|| "Its dice are rolled each time.".to_owned()));
        if key_sort(&self.heard.rules, &setting.path) == Some(KeySort::Counters) {
            self.tell_neighbours(line, note, formula, timing.is_some_and(|timing| timing.comes_last));
        }
    }

    fn tell_neighbours(&mut self, line: &mut RuleLine, note: &RuleNote, formula: &Expr, comes_last: bool) {
        let table = if comes_last { note.key.rsplit_once('.') } else { note.key.split_once('.') };
        let table = format!("{}.", table.unwrap_or_default().0);
        let words = formula.walk().filter_map(Expr::word).filter(|word| !word.split('.').any(|key| key == "next"));
        let mut beside: IndexSet<&str> = words.map(last_key).filter(|name| *name != last_key(&note.key)).collect();
        beside.retain(|name| self.counters(name).any(|counter| counter.key.starts_with(&table)));
        let Some(first) = beside.first() else { return };
        let names = listed(&beside.iter().map(|name| format!("`{name}`")).collect::<Vec<_>>());
        let before = if beside.len() == 1 { "as it was" } else { "as they were" };
        line.how.push(format!("It reads {names} {before} before, since counters all move at once."));
        line.more.push(format!("For a new value, write `next.` before the name, as in `next.{first}`."));
    }

    fn timing(&self, note: &RuleNote, keys: &[&str]) -> Option<&'static Timing> {
        let rules = &self.heard.rules;
        let mut paths = keys.iter().flat_map(|key| note.tables.iter().map(move |table| format!("{table}{key}")));
        paths.find_map(|path| rules.book.timing(rules.kind.name, &path))
    }

    /// The sentence for a key that a counter starts at.
    fn start_of(&mut self, key: &str) -> Option<String> {
        let sets = |effect: &&Arc<Effect>| effect.statements.iter().any(|statement| statement.key() == Some(key));
        let effect = self
            .heard
            .notes
            .effects
            .values()
            .find(sets)
            .map(|effect| format!("What it starts at; the effect `{}` changes it.", effect.name));
        self.counters(key)
            .next()
            .map(|counter| format!("What the counter `{}` starts at.", counter.setting.path))
            .or(effect)
    }

    /// The settings that move a counter of this name.
    fn counters(&mut self, name: &str) -> impl Iterator<Item = &'a BoundFormula> {
        let rules = &self.heard.rules;
        let setters = self.names().setters.get(name).into_iter().flatten().copied();
        setters.filter(|setter| key_sort(rules, &setter.setting.path) == Some(KeySort::Counters))
    }

    fn readers(&mut self, setting: &Setting) -> Option<String> {
        let own = self.heard.notes.formulas.get(&address(setting)).filter(|own| !own.key.contains('.'))?;
        let (names, name) = (self.names(), last_key(&own.key));
        // Several tables have a `roll`, and each reads its own.
        let is_common = names.setters[name].iter().any(|other| other.key == own.key && other.table != own.table);
        let readers =
            names.readers.get(name)?.iter().filter(|it| it.key != own.key && (!is_common || it.table == own.table));
        let keys: IndexSet<String> = readers.map(|reader| format!("`{}`", reader.key)).collect();
        (!keys.is_empty()).then(|| format!("Read by {}.", some_of(&keys.into_iter().collect::<Vec<_>>(), MAX_READERS)))
    }

    fn names(&mut self) -> &NameUses<'a> {
        let HeardRules { rules, notes } = self.heard;
        self.names.get_or_insert_with(|| {
            let mut names = NameUses::default();
            for bound in notes.formulas.values() {
                names.setters.entry(last_key(&bound.key)).or_default().push(bound);
                let formula = syntax(rules, &bound.setting).ok();
                for word in formula.iter().flat_map(Expr::walk).filter_map(Expr::word) {
                    names.readers.entry(last_key(word).to_owned()).or_default().push(bound);
                }
            }
            names
        })
    }
}

const UNREAD: &str = "Nothing here reads it.";

fn last_key(path: &str) -> &str {
    path.rsplit('.').next().unwrap_or(path)
}

/// What the glossary may have a key's timing under, the nearest first: `.a.b.c`, `.a.*.c`, `.a.b` and `.a`.
fn patterns(key: &str) -> Vec<String> {
    let keys: Vec<&str> = key.split('.').collect();
    let mut patterns: Vec<String> =
        (1..=keys.len()).rev().map(|depth| format!(".{}", keys[..depth].join("."))).collect();
    if let [table, _, last] = keys[..] {
        patterns.insert(1, format!(".{table}.*.{last}"));
    }
    patterns
}

/// Whether it is one number, name or roll, or a list, and so short enough to quote.
fn is_plain(value: &Value) -> bool {
    !matches!(value, Value::Text(text) if text.trim().contains([' ', '(']))
}

fn as_written(value: &Value) -> String {
    match value {
        Value::Text(text) => text.trim().to_owned(),
        Value::List(items) if items.is_empty() => "none".to_owned(),
        Value::List(items) => listed(&items.iter().map(|item| as_written(&item.value)).collect::<Vec<_>>()),
        other => other.to_string(),
    }
}
