//! The moments at which an effect may happen, and the words that it may use at each.

use indexmap::IndexSet;
use serde::Serialize;

use crate::formula::statement::{ENDING, Holder};
use crate::rules::Rules;
use crate::rules::shape::EFFECTS;
use crate::rules::tree::Table;
use crate::workbench::value::KeyPath;

#[derive(Serialize)]
pub(super) struct Moment {
    table: KeyPath,
    at: &'static str,
    label: &'static str,
    facts: Vec<Word>,
    statements: Vec<Word>,
}

#[derive(Serialize)]
struct Word {
    word: String,
    meaning: String,
}

/// The rules must have been built, since a table that nothing read has no moments: `[duel]`, if bouts are quick.
pub(super) fn moments(rules: &Rules) -> Vec<Moment> {
    let (book, kind) = (rules.book, rules.kind);
    let word = |(word, meaning): &(String, String)| Word { word: word.clone(), meaning: meaning.clone() };
    let played = kind.tables().rev().filter_map(|table| rules.table(table.name));
    // A table's effects also see the counters of the tables that it is played within, which come first.
    let mut counters = IndexSet::new();
    let mut moments = Vec::new();
    for table in played.filter(|table| table.settings().iter().any(|setting| setting.was_read())) {
        counters.extend(own_counters(rules, table));
        for (at, label) in book.moments(&table.path) {
            let vocabulary = book.vocabulary(kind, &table.path, at);
            let mut facts: Vec<Word> = vocabulary.iter().flat_map(|words| &words.facts).map(word).collect();
            for counter in &counters {
                if facts.iter().all(|fact| fact.word != *counter) {
                    facts.push(Word { word: counter.clone(), meaning: "a counter of your own".to_owned() });
                }
            }
            let statements = vocabulary.iter().flat_map(|words| &words.statements).map(word).collect();
            moments.push(Moment {
                table: vec![table.path.clone(), EFFECTS.0.to_owned()],
                at,
                label,
                facts,
                statements,
            });
        }
    }
    moments
}

/// The keys of the user's own that a table's effects, or its tables of counters, set for a man.
fn own_counters(rules: &Rules, table: &Table) -> Vec<String> {
    let kept = rules.members(&table.path).filter(|(_, inner)| rules.book.holds_counters(&inner.path));
    let kept = kept.flat_map(|(_, inner)| &inner.entries).filter(|(_, entry)| entry.setting().is_some());
    let mut keys: Vec<String> = kept.map(|(key, _)| key.clone()).collect();
    for then in table.members(EFFECTS.0).filter_map(|(_, effect)| effect.setting("then")) {
        let of_a_man = then.statements().filter(|statement| matches!(statement.holder, Holder::Subject | Holder::Foe));
        keys.extend(of_a_man.filter_map(|statement| statement.key().map(str::to_owned)));
    }
    let book = rules.book;
    let is_known = |key: &str| book.knows(&table.path, key) || book.knows(rules.kind.cast.group, key);
    let is_offered = |key: &str| {
        let mut offered =
            book.moments(&table.path).iter().flat_map(|(at, _)| book.vocabulary(rules.kind, &table.path, at));
        offered.any(|words| words.facts.iter().any(|(fact, _)| fact == key))
    };
    keys.retain(|key| key != ENDING && !is_known(key) && !is_offered(key));
    keys
}
