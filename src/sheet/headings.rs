//! Which column a heading names, and which it nearly names.

use std::collections::{BTreeMap, HashSet};

use super::cell::{SheetCell, SheetRow};
use crate::error::Problem;
use crate::names::plain;

/// The key of a column with this heading.
pub(crate) fn key(heading: &str) -> String {
    plain(&heading.replace(['%', '(', ')', ':'], " "))
}

/// The same without the marks that people add: `Spared?` is `spared`.
pub(super) fn bare_key(heading: &str) -> String {
    key(&heading.replace(['?', '!', '*', '[', ']'], " "))
}

/// Each column's key and heading, from left to right. One that is filled in under no heading is `#5`, by its place.
pub(super) fn keyed(heading: &SheetRow, rows: &[SheetRow]) -> impl Iterator<Item = (String, SheetCell)> + use<> {
    let keys: HashSet<String> = heading.cells.iter().map(|cell| key(&cell.text)).collect();
    let unnamed = |cell: &SheetCell| format!("#{}", cell.column + 1);
    let mut columns = BTreeMap::new();
    for cell in &heading.cells {
        // A book may hold both `spared` and `spared?`, and the marks then keep them apart.
        let own = [bare_key(&cell.text), key(&cell.text)].into_iter().filter(|key| !key.is_empty());
        let own = own.enumerate().find(|(marked, key)| *marked == 1 || !keys.contains(key));
        columns.insert(cell.column, (own.map_or_else(|| unnamed(cell), |(_, key)| key), cell.clone()));
    }
    for cell in rows.iter().flat_map(|row| &row.cells).filter(|cell| cell.column < heading.width) {
        let empty = || (unnamed(cell), SheetCell::new("", cell.column, cell.place.clone()));
        columns.entry(cell.column).or_insert_with(empty);
    }
    columns.into_values()
}

fn words(key: &str) -> impl Iterator<Item = &str> {
    key.split(|sign: char| !sign.is_alphanumeric()).filter(|word| !word.is_empty())
}

/// Whether a column is for people alone: `notes`, or `Notes on kit`.
pub(crate) fn is_notes(key: &str) -> bool {
    matches!(words(key).next(), Some("notes" | "note"))
}

/// Whether a key is `known` but for a letter, or for two in a long word that begins alike.
pub(crate) fn is_slip_for(key: &str, known: &str) -> bool {
    let [key, known] = [key, known].map(|key| words(key).collect::<String>());
    let allowed = if known.len() > 5 && key.chars().next() == known.chars().next() { 2 } else { 1 };
    key.len().abs_diff(known.len()) <= 2 * allowed && strsim::osa_distance(&key, &known) <= allowed
}

/// Whether a key holds each word of `known`, in any order and number: `current_wound` has those of `wounds`.
pub(crate) fn has_words_of(key: &str, known: &str) -> bool {
    words(known).all(|known| words(key).any(|word| word.trim_end_matches('s') == known.trim_end_matches('s')))
}

/// The refusal of a column that nothing reads, and that may have been meant as `known`.
pub(crate) fn near_miss(noun: &str, heading: &SheetCell, known: &str) -> Problem {
    let text = &heading.text;
    let problem = Problem::new(format!("the {noun}'s column `{text}` is not `{known}`, so nothing would read it"));
    problem.at(&heading.place).help(format!("head it `{known}`; or, if it is only for people, `Notes: {text}`"))
}
