//! Which of the user's settings were read, and which of the others look sound.

use std::collections::{HashMap, HashSet};

use indexmap::{IndexMap, IndexSet};

use crate::rules::declaration::{Rung, TableRules};
use crate::rules::in_force::Rules;
use crate::rules::patch::Patch;
use crate::rules::shape::{KeySort, Shape};
use crate::rules::tree::{Content, Entry, Layer, Setting, Table};

/// A setting of the user's that is in force in the base or in a variant.
pub(super) struct UserSetting<'a> {
    pub setting: &'a Setting,
    /// The declaration of the top-level table that it is in, such as `[fighters]`.
    pub top: &'static TableRules,
    /// The path of the table that directly holds it, such as `fighters.marcus`.
    pub table: &'a str,
    pub shape: Shape,
    pub key: &'a str,
    /// Whether a lower layer has its key.
    pub replaces: bool,
    /// Whether the key is one that munus knows, a row, an ending or a metric.
    known: bool,
}

/// A record of which of a scenario's settings the games read, from which misspelt and idle ones are reported.
pub(super) struct Audit<'a> {
    pub base: &'a Rules,
    pub found: Vec<UserSetting<'a>>,
    pub read_paths: HashSet<&'a str>,
    /// The paths of the tables in which a game read some key.
    pub read_tables: HashSet<&'a str>,
    /// The user's keys that were read, as (`TableRules::ladder`, key): `("fighter", "skill")`.
    pub read_keys: HashSet<(&'a str, &'a str)>,
    /// The identifiers in those of the user's formulas that a game read.
    spoken: HashSet<&'a str>,
    /// The identifiers in all formulas in play, but for a counter's own name in the formula that sets it.
    consulted: HashSet<&'a str>,
    /// The identifiers in formulas that seem well spelt but were not read, as for a type that nobody has.
    pub dormant: HashSet<&'a str>,
}

impl<'a> Audit<'a> {
    pub fn new(base: &'a Rules, patches: &[&'a Patch]) -> Self {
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
            let own =
                setting.path.rsplit_once('.').filter(|(table, _)| base.book.holds_counters(table)).map(|(_, key)| key);
            setting.words().filter(move |word| Some(*word) != own)
        });
        let consulted = consulted.collect();
        let is_always_read = |key| base.book.chapters.iter().any(|chapter| chapter.always_read.contains(&key));
        let used = read_paths.iter().filter_map(|path| path.rsplit_once('.')).filter(|(_, key)| !is_always_read(*key));
        let read_tables = used.map(|(table, _)| table).collect();
        let read_keys = read().map(|found| (found.top.ladder, found.key)).collect();
        let spoken = read().flat_map(|found| found.setting.words()).collect();
        let dormant = HashSet::new();
        let audit = Self { base, found, read_paths, read_tables, read_keys, spoken, consulted, dormant };
        Self { dormant: audit.dormant_words(), ..audit }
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
    pub fn is_sound(&self, found: &UserSetting) -> bool {
        // A trait may be meant for a type that nobody here has.
        let has_types = self.base.book.ladder(found.top.ladder).any(|table| table.rung == Rung::Type);
        let may_lie_idle = has_types || !self.base.kind.plays(found.top.name);
        found.known
            || self.read_keys.contains(&(found.top.ladder, found.key))
            || self.dormant.contains(found.key)
            || (may_lie_idle && self.spoken.contains(found.key))
    }

    pub fn is_idle(&self, found: &UserSetting) -> bool {
        let replaced = found.setting.layer != Layer::Variant && self.read_paths.contains(found.setting.path.as_str());
        // It still makes its key a rule, which is worked out afresh at each step.
        if found.is_own_rule() && self.overrider(found).is_some() {
            return false;
        }
        self.is_lonely(found)
            || !(found.setting.was_read() || replaced || (found.removes() && self.base.kind.plays(found.top.name)))
    }

    /// A path that was read in its place. One of the rule book's comes first.
    pub fn overrider(&self, found: &UserSetting) -> Option<&'a str> {
        let book = self.base.book;
        let overrides = |path: &&str| {
            path.rsplit_once('.').is_some_and(|(table, key)| key == found.key && book.lies_over(table, found.table))
        };
        self.read_paths.iter().copied().filter(overrides).min_by_key(|path| (book.printed.get(path).is_none(), *path))
    }

    /// Whether it sets a counter that no other rule reads.
    pub fn is_lonely(&self, found: &UserSetting) -> bool {
        found.is_counter() && found.setting.was_read() && !found.known && !self.consulted.contains(found.key)
    }
}

/// The values beneath an entry that were read as a `usual`.
fn replaced(entry: &Entry) -> Vec<&Setting> {
    let below = entry.layers().skip(1).filter_map(Entry::setting).filter(|setting| setting.was_read());
    let within = entry.table().into_iter().flat_map(|table| table.entries.values()).flat_map(replaced);
    below.map(|setting| &**setting).chain(within).collect()
}

/// The user's values in force, each with whether it replaced another.
fn gather<'a>(table: &'a Table, settings: &mut Vec<(&'a Setting, bool)>) {
    for entry in table.entries.values() {
        match &entry.content {
            Content::Table(table) => gather(table, settings),
            Content::Setting(setting) if !setting.is_house_rule() => {}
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

fn describe<'a>(base: &Rules, settings: Vec<(&'a Setting, bool)>) -> Vec<UserSetting<'a>> {
    let book = base.book;
    let mut keys: HashMap<String, IndexSet<&str>> = HashMap::new();
    let describe = |(setting, replaces): (&'a Setting, bool)| {
        let (table, key) = setting.path.rsplit_once('.')?;
        let shape = book.shape(table);
        let is_free = match shape.keys() {
            Some(KeySort::RowsOf(table)) => key != "die" && base.get(&format!("{table}.{key}")).is_some(),
            Some(KeySort::Rules | KeySort::Counters) => false,
            Some(_) => true,
            None => shape.is_catalogue(),
        };
        let known = is_free || keys.entry(book.general(table)).or_insert_with(|| book.keys(table)).contains(key);
        Some(UserSetting { setting, top: book.top(table)?, table, shape, key, replaces, known })
    };
    settings.into_iter().filter_map(describe).collect()
}

impl UserSetting<'_> {
    pub fn is_counter(&self) -> bool {
        self.shape.keys() == Some(KeySort::Counters)
    }

    /// Whether it adds a rule to a table that is played.
    pub fn is_own_rule(&self) -> bool {
        !self.known && self.top.name == self.table && self.top.rung == Rung::Rules
    }

    /// Whether it takes away a row, an ending, or a whole weapon, piece or type.
    pub fn removes(&self) -> bool {
        let is_listed =
            matches!(self.shape.keys(), Some(KeySort::Rows | KeySort::Endings)) || self.shape.is_catalogue();
        is_listed && self.setting.is_false()
    }
}
