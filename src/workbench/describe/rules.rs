//! The values of the rule book that a scenario plays.

use serde::Serialize;

use super::field::{Field, Fields};
use crate::formula::misread::Quantity;
use crate::rules::declaration::TableRules;
use crate::rules::listing::{Authority, concerns};
use crate::rules::tree::{Layer, Setting};
use crate::workbench::value::FormValue;

/// A range has at most this many values on either side of the present one.
const REACH: i64 = 4;

#[derive(Serialize)]
pub(super) struct Rule {
    #[serde(flatten)]
    field: Field,
    group: &'static str,
    authority: Authority,
    reason: Option<&'static str>,
    featured: bool,
    range: Option<String>,
}

/// The featured come first, and then the rest with the kind's own tables in front.
pub(super) fn rules(fields: &Fields) -> Vec<Rule> {
    let (book, kind) = (fields.rules.book, fields.rules.kind);
    let featured = book.kind_note(kind).map_or(&[][..], |note| &note.featured);
    let place = |path: &str| featured.iter().position(|listed| listed == path);
    // The options of a choice are only what `strategy` tries.
    let is_played = |path: &str| concerns(book, kind, path) && !path.contains(".choices.");
    let mut paths: Vec<&str> = book.printed.settings().into_iter().map(|setting| setting.path.as_str()).collect();
    paths.retain(|path| is_played(path) && fields.rules.setting(path).is_some());
    paths.sort_by_cached_key(|path| {
        let has_it =
            |tables: &[TableRules]| book.top(path).is_some_and(|top| tables.iter().any(|table| table.name == top.name));
        let chapter = kind.chapters.iter().rev().position(|chapter| has_it(chapter.tables));
        (place(path).unwrap_or(usize::MAX), chapter.unwrap_or(usize::MAX))
    });
    let rule = |path: &str| {
        let (table, key) = path.rsplit_once('.')?;
        let to_printed = |settings: &[&Setting]| settings.iter().take_while(|it| it.layer != Layer::RuleBook).count();
        let (field, note) = (fields.field(table, key, to_printed), book.note(table, key));
        let reason = note.and_then(|note| note.ruling.as_deref());
        let whole = if let FormValue::One(text) = &field.value { text.parse::<i32>().ok() } else { None };
        let range = whole.map(|whole| match note.and_then(|note| note.range.clone()) {
            Some(declared) => declared,
            None => around(whole.into(), book.unit(&field.key) == Quantity::Percent),
        });
        let authority = if reason.is_some() { Authority::Ruling } else { Authority::Text };
        Some(Rule { field, group: book.heading(path), authority, reason, featured: place(path).is_some(), range })
    };
    paths.into_iter().filter_map(rule).collect()
}

/// Round steps that pass through the value. What is above 0 stays so, and a percentage stays within 100.
fn around(value: i64, is_percent: bool) -> String {
    let step = match value.abs() {
        0 if is_percent => 10,
        1..=9 => 1,
        0..=15 if !is_percent => 1,
        ..=30 => 5,
        31..=100 => 10,
        size => 10_i64.pow(size.ilog10()) / 5,
    };
    let below = if value < 0 { REACH } else { ((value - 1).max(0) / step).min(REACH) };
    let above = if is_percent && value <= 100 { ((100 - value) / step).min(REACH) } else { REACH };
    let (least, most) = (value - below * step, value + above * step);
    if step == 1 { format!("{least}..{most}") } else { format!("{least}..{most}:{step}") }
}
