//! Endings, rows and types that only some variants have. The others must know their names all the same.

use std::sync::Arc;

use super::book::RuleBook;
use super::declaration::Rung;
use super::shape::KeySort;
use super::tree::{Content, Layer, Setting, Table, Value};

/// Every variant copies these names, so thousands of variants must not each bring one.
const MAX_NAMES: usize = 512;

/// Gives `rules` a `false` for each ending, row and type that they lack and `added` has.
pub(super) fn learn(book: &RuleBook, rules: &mut Table, added: &Table) {
    let home = home(book, &added.path);
    for (name, entry) in &added.entries {
        let removes = entry.setting().is_some_and(|setting| setting.is_false());
        if let Some(names) = home.as_deref().filter(|_| !removes).and_then(|home| table_mut(rules, home))
            && names.entries.len() < MAX_NAMES
            && names.find(name).is_none()
        {
            let place = entry.key();
            let absent =
                Setting::new(names.path_of(name), Value::Truth(false), place.clone(), place.clone(), Layer::StandIn);
            names.entries.insert(name.clone(), absent.into());
        }
        if let Some(inner) = entry.table() {
            learn(book, rules, inner);
        }
    }
}

fn table_mut<'a>(rules: &'a mut Table, path: &str) -> Option<&'a mut Table> {
    path.split('.').try_fold(rules, |table, key| match &mut table.entries.get_mut(key)?.content {
        Content::Table(inner) => Some(Arc::make_mut(inner)),
        Content::Setting(_) => None,
    })
}

/// If the keys of this table are names, the table that lists all of their sort.
fn home(book: &RuleBook, table: &str) -> Option<String> {
    let lists_types = book.top(table).is_some_and(|top| top.name == table && top.rung == Rung::Type);
    match book.shape(table).keys() {
        Some(KeySort::Rows) => Some(table.to_owned()),
        Some(KeySort::Endings) => book.sources(table).into_iter().next(),
        _ => lists_types.then(|| table.to_owned()),
    }
}
