//! A scenario without its house rules: the same cast and set-up, under the rule book.

use super::book::RuleBook;
use super::declaration::TableRules;
use super::in_force::Rules;
use super::loaded::LoadedScenario;
use super::patch::Patch;
use super::shape::{EFFECTS, KeySort, Shape};
use super::tree::{Entry, Table, Value};

/// What stays of a scenario's own additions, beside the traits, weapons and types that always do.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kept {
    Metrics,
    /// For when a metric reads a house rule.
    Nothing,
    /// For a cast that reads counters or choices.
    AllButEffects,
    All,
}

impl Kept {
    /// In the order to try them, until one can be played.
    pub const ALL: [Self; 4] = [Self::Metrics, Self::Nothing, Self::AllButEffects, Self::All];
}

impl LoadedScenario {
    /// None if that leaves out no house rule.
    pub fn as_printed(&self, kept: Kept) -> Option<Self> {
        let Rules { book, kind, .. } = self.base;
        let mut sieve = Sieve { book, kept, has_dropped: false };
        let mut layers = self.written.layers.to_vec();
        for layer in &mut layers {
            layer.entries.retain(|name, entry| match book.top(name) {
                Some(top) if !top.is_state && !top.is_set_up => {
                    sieve.sift(entry, top.shape, Within { top, is_cast: name == kind.cast.group, is_rule: false })
                }
                _ => true,
            });
        }
        let base = Rules::new(book, kind, &Patch::of(layers), &self.sets).ok().filter(|_| sieve.has_dropped)?;
        let others = self.variants.iter().map(|(_, patch)| patch);
        Some(Self { base: base.knowing([&self.written].into_iter().chain(others)), ..self.clone() })
    }
}

struct Sieve {
    book: &'static RuleBook,
    kept: Kept,
    has_dropped: bool,
}

/// Where an entry stands.
#[derive(Clone, Copy)]
struct Within {
    top: &'static TableRules,
    /// Whether it describes one of the cast, or a weapon or a type of the scenario's own.
    is_cast: bool,
    /// Whether even a new key changes play there, as a counter or an ending does.
    is_rule: bool,
}

impl Sieve {
    /// Takes the house rules out of a table, and gives whether it stays.
    fn sift(&mut self, entry: &mut Entry, shape: Shape, within: Within) -> bool {
        let Some(table) = entry.table().filter(|table| !table.entries.is_empty()) else { return true };
        let mut sifted = table.clone();
        sifted.entries.retain(|key, inner| self.keeps(table, key, inner, shape, within));
        let stays = !sifted.entries.is_empty() || within.is_cast && table.path.matches('.').count() <= 1;
        *entry = sifted.into();
        stays
    }

    fn keeps(&mut self, table: &Table, key: &str, entry: &mut Entry, outer: Shape, mut within: Within) -> bool {
        let (book, is_top) = (self.book, table.path == within.top.name);
        let shape = book.child(outer, key);
        if is_top && within.top.set_up_keys.contains(&key) {
            return true;
        }
        if shape.keys() == Some(KeySort::Metrics) {
            return self.kept != Kept::Nothing;
        }
        if entry.table().is_some() && !shape.is_whole() {
            within.is_cast |= is_top && outer.is_catalogue() && self.printed(table, key).is_none();
            within.is_rule |= match shape.keys() {
                _ if key == EFFECTS.0 && shape.group().is_some() => self.kept != Kept::All,
                Some(KeySort::Rows) => !within.is_cast,
                _ if matches!(self.kept, Kept::AllButEffects | Kept::All) => false,
                Some(KeySort::Counters) => true,
                Some(KeySort::Endings | KeySort::Names) => !within.is_cast,
                _ => shape.group().is_some() && !within.is_cast,
            };
            return self.sift(entry, shape, within);
        }
        let stays = match self.printed(table, key).filter(|_| !within.is_cast) {
            Some(printed) => printed.setting().zip(entry.setting()).is_some_and(|(a, b)| are_alike(&a.value, &b.value)),
            None => !within.is_rule,
        };
        self.has_dropped |= !stays;
        stays
    }

    /// What the rule book has in the place of a key.
    fn printed(&self, table: &Table, key: &str) -> Option<&'static Entry> {
        let book = self.book;
        let own = book.printed.table(&table.path).and_then(|printed| printed.find(key)).map(|(_, entry)| entry);
        own.or_else(|| book.printed.get(&book.printed_path(&table.path, key)?))
    }
}

/// `7` and `"7"` are one value.
fn are_alike(a: &Value, b: &Value) -> bool {
    let bare = |value: &Value| if let Value::Text(text) = value { text.trim().to_owned() } else { value.to_string() };
    bare(a) == bare(b)
}
