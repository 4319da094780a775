//! Settings that nothing read. Most are slips of the pen, and none may pass in silence.

mod tell;

use std::collections::{HashMap, HashSet};

use indexmap::IndexMap;

use super::known::played;
use super::reads::words_of;
use super::shape::Shape;
use super::tree::{Content, Entry, Layer, Setting, Table, Value};
use super::{Patch, headings, known, slips};
use crate::error::{Error, Problem, Result};

const MAX_WARNINGS: usize = 20;

/// Refuses the unknown keys that nothing read, and warns of other settings without effect.
/// The games of the base and of every patch must have been built.
pub(crate) fn audit<'a>(kind: &str, base: &Table, patches: impl Iterator<Item = &'a Patch>) -> Result<Vec<Problem>> {
    let patches: Vec<&Patch> = patches.collect();
    let audit = Audit::new(kind, base, &patches);
    let mut errors = Error::default();
    // One warning serves a whole weapon, or a whole table that is not played.
    let mut warnings: IndexMap<&str, Problem> = IndexMap::new();
    for found in &audit.found {
        if errors.is_full() {
            break;
        } else if let Some(problem) = audit.mistake(found) {
            errors.add(problem);
        } else if audit.is_idle(found) && warnings.len() < MAX_WARNINGS {
            let (subject, problem) = audit.warning(found);
            warnings.entry(subject).or_insert(problem);
        }
    }
    let mut warnings: Vec<Problem> = warnings.into_values().collect();
    let mut rosters = HashSet::new();
    for found in audit.found.iter().filter(|found| found.setting.was_read()) {
        if let Value::Roster(roster) = &found.setting.value
            && rosters.insert(&roster.file)
        {
            warnings.extend(roster.unread());
        }
    }
    warnings.extend(patches.iter().flat_map(|patch| patch.warnings.iter().cloned()));
    warnings.extend(slips::slips(base, &patches));
    warnings.extend(headings::dropped(base, &patches));
    errors.or(warnings)
}

/// The keys that are mistakes whatever a game may read, for when other mistakes keep it from being built.
/// `told` are those others: a key that one of them names is dealt with.
pub(crate) fn typos<'a>(kind: &str, base: &Table, patches: impl Iterator<Item = &'a Patch>, told: &Error) -> Error {
    let patches: Vec<&Patch> = patches.collect();
    let audit = Audit::new(kind, base, &patches);
    let settings = base.settings().into_iter().chain(patches.iter().flat_map(|patch| patch.settings()));
    let told = told.problems.iter().flat_map(|problem| [Some(&problem.cause), problem.help.as_ref()]).flatten();
    let spoken: HashSet<&str> =
        settings.flat_map(|setting| setting.words()).chain(told.flat_map(|text| words_of(text))).collect();
    let unspoken = audit.found.iter().filter(|found| !spoken.contains(found.key));
    Error { problems: unspoken.filter_map(|found| audit.mistake(found)).take(MAX_WARNINGS).collect() }
}

/// A setting of the user's that is in force in the base or in a variant.
struct Found<'a> {
    setting: &'a Setting,
    /// The first key of its path, the path of its table, and its own key.
    top: &'a str,
    table: &'a str,
    key: &'a str,
    general: String,
    /// Whether a lower layer has its key.
    replaces: bool,
    /// Whether the key is one that munus knows, a row, an ending or a metric.
    known: bool,
}

struct Audit<'a> {
    kind: &'a str,
    base: &'a Table,
    found: Vec<Found<'a>>,
    read_paths: HashSet<&'a str>,
    /// The tables that something was read in, and the keys that were read, each with its family of tables.
    read_tables: HashSet<&'a str>,
    read_keys: HashSet<(&'a str, &'a str)>,
    /// The words of the user's formulas that were read.
    spoken: HashSet<&'a str>,
    /// The words of all formulas in play, but for a counter's own name in the formula that sets it.
    consulted: HashSet<&'a str>,
    /// The words of those that would be read if they came into play.
    dormant: HashSet<&'a str>,
}

impl<'a> Audit<'a> {
    fn new(kind: &'a str, base: &'a Table, patches: &[&'a Patch]) -> Self {
        let mut settings = Vec::new();
        gather(base, &mut settings);
        for patch in patches {
            let laid = base.unlaid(patch).flat_map(Table::settings);
            let mut last: IndexMap<&str, (&Setting, bool)> = IndexMap::new();
            for setting in laid {
                let replaces = last.contains_key(setting.path.as_str()) || lookup(base, &setting.path);
                last.insert(&setting.path, (setting, replaces));
            }
            settings.extend(last.into_values());
        }
        let found = describe(base, settings);
        let read = || found.iter().filter(|found| found.setting.was_read());
        let printed = base.settings().into_iter().filter(|setting| setting.was_read());
        let in_play: Vec<&Setting> = read().map(|found| found.setting).chain(printed.map(|it| &**it)).collect();
        let read_paths: HashSet<&str> = in_play.iter().map(|setting| setting.path.as_str()).collect();
        let beneath = base.entries.values().flat_map(replaced);
        let consulted = in_play.into_iter().chain(beneath).flat_map(|setting| {
            let own = setting.path.rsplit_once('.').filter(|(table, _)| holds_counters(table)).map(|(_, key)| key);
            setting.words().filter(move |word| Some(*word) != own)
        });
        let consulted = consulted.collect();
        // Every type's class is read, to know the names of classes.
        let used = read_paths.iter().filter(|path| !path.ends_with(".class"));
        let read_tables = used.filter_map(|path| Some(path.rsplit_once('.')?.0)).collect();
        let read_keys = read().map(|found| (family(found.top), found.key)).collect();
        let spoken = read().flat_map(|found| found.setting.words()).collect();
        let dormant = HashSet::new();
        let mut audit = Self { kind, base, found, read_paths, read_tables, read_keys, spoken, consulted, dormant };
        audit.dormant = audit.dormant_words();
        audit
    }

    /// The words of the sound settings that nothing read, then of the settings that those name, and so on.
    fn dormant_words(&self) -> HashSet<&'a str> {
        let mut waiting: HashMap<&str, Vec<&Setting>> = HashMap::new();
        let mut sound = Vec::new();
        for found in self.found.iter().filter(|found| !found.setting.was_read()) {
            if self.is_sound(found) { &mut sound } else { waiting.entry(found.key).or_default() }.push(found.setting);
        }
        let mut dormant = HashSet::new();
        while let Some(setting) = sound.pop() {
            for word in setting.words() {
                dormant.insert(word);
                sound.extend(waiting.remove(word).unwrap_or_default());
            }
        }
        dormant
    }

    /// Whether there is a reason to think that its key is spelt as meant.
    fn is_sound(&self, found: &Found) -> bool {
        let may_lie_idle = family(found.top) == "fighter" || !played(self.kind, found.top);
        found.known
            || self.read_keys.contains(&(family(found.top), found.key))
            || self.dormant.contains(found.key)
            || (may_lie_idle && self.spoken.contains(found.key))
    }

    fn is_idle(&self, found: &Found) -> bool {
        let replaced = found.setting.layer != Layer::Variant && self.read_paths.contains(found.setting.path.as_str());
        self.is_lonely(found)
            || !(found.setting.was_read() || replaced || (removes(found) && played(self.kind, found.top)))
    }

    /// Whether it sets a counter that no other rule reads.
    fn is_lonely(&self, found: &Found) -> bool {
        holds_counters(found.table) && found.setting.was_read() && !found.known && !self.consulted.contains(found.key)
    }
}

/// The values beneath an entry that were read as a `usual`.
fn replaced(entry: &Entry) -> Vec<&Setting> {
    let below = entry.layers().skip(1).filter_map(Entry::setting).filter(|setting| setting.was_read());
    let within = entry.table().into_iter().flat_map(|table| table.entries.values()).flat_map(replaced);
    below.map(|setting| &**setting).chain(within).collect()
}

fn holds_counters(table: &str) -> bool {
    let table = table.strip_suffix(".stable").or(table.strip_suffix(".arena")).unwrap_or(table);
    let general = known::general(table);
    general.rsplit_once('.').is_some_and(|(_, last)| last == "next" || last.starts_with("after_"))
}

/// The user's values in force, each with whether it replaced another.
fn gather<'a>(table: &'a Table, settings: &mut Vec<(&'a Setting, bool)>) {
    for entry in table.entries.values() {
        match &entry.content {
            Content::Table(table) => gather(table, settings),
            Content::Setting(setting) if matches!(setting.layer, Layer::RuleBook | Layer::StandIn) => {}
            Content::Setting(setting) => settings.push((setting, entry.below.is_some())),
        }
    }
}

/// Whether the rules have this path, in any spelling.
fn lookup(table: &Table, path: &str) -> bool {
    match path.split_once('.') {
        Some((first, rest)) => {
            table.find(first).and_then(|(_, entry)| entry.table()).is_some_and(|table| lookup(table, rest))
        }
        None => table.entries.contains_key(path) || (table.entries.len() <= 256 && table.find(path).is_some()),
    }
}

fn describe<'a>(base: &Table, settings: Vec<(&'a Setting, bool)>) -> Vec<Found<'a>> {
    let mut keys: HashMap<String, HashSet<&str>> = HashMap::new();
    let describe = |(setting, replaces): (&'a Setting, bool)| {
        let (table, key) = setting.path.rsplit_once('.')?;
        let (top, general) = (table.split('.').next()?, known::general(table));
        let free = matches!(general.rsplit('.').next()?, "tables" | "arms" | "endings" | "metrics" | "costs");
        let part = covers(&general) && key != "die" && base.get(&format!("tables.part.{key}")).is_some();
        let printed = keys.entry(general.clone()).or_insert_with(|| known::keys(&general).into_iter().collect());
        let known = free || part || printed.contains(key) || Shape::Root.child(table).is_catalogue();
        Some(Found { setting, top, table, key, general, replaces, known })
    };
    settings.into_iter().filter_map(describe).collect()
}

/// Whether the keys of a general table are parts of the body.
fn covers(general: &str) -> bool {
    general == "pieces" || general.ends_with(".armour")
}

/// Whether it takes away a row, an ending, or a whole weapon, piece or type.
fn removes(found: &Found) -> bool {
    let list =
        found.top == "tables" || found.table.ends_with(".endings") || Shape::Root.child(found.table).is_catalogue();
    list && matches!(found.setting.value, Value::Truth(false))
}

/// Tables whose keys can stand for each other have one family.
fn family(top: &str) -> &str {
    match top {
        "fighters" | "gladiator" | "types" | "weapons" | "pieces" | "duel" | "test" | "contest" | "progression" => {
            "fighter"
        }
        "armies" | "battle" => "army",
        "cases" => "mercy",
        "teams" | "morituri" => "team",
        "stables" | "campaign" | "auction" | "arena" => "stable",
        _ => top,
    }
}
