//! Putting the rule book together from the chapters of the kinds.

use indexmap::IndexMap;

use super::book::{NAME, RuleBook};
use super::declaration::KindRules;
use super::merge;
use super::patch::{Patch, Reading};
use super::pile::Pile;
use super::shape::Shape;
use super::tree::Layer;
use crate::error::Source;

impl RuleBook {
    pub fn new(kinds: Vec<&'static KindRules>) -> Self {
        let blank = Self::blank(kinds);
        let mut printed = blank.printed.clone();
        let mut sheets = Vec::new();
        let mut readings: IndexMap<String, Reading> = IndexMap::new();
        for chapter in &blank.chapters {
            let mut pile = Pile::new(&blank, Layer::RuleBook);
            pile.add(&Source::new(NAME, chapter.values), None);
            pile.errors.or(()).expect("each chapter is a sound scenario");
            for (name, reading) in pile.readings {
                // A reading may bear on several chapters. The first says what it is about.
                let Some(first) = readings.get_mut(&name) else {
                    readings.insert(name, reading);
                    continue;
                };
                first.patch = Patch::of([&first.patch.sheets[..], &reading.patch.sheets[..]].concat());
            }
            let sheet = pile.sheets.remove(0);
            merge::lay(&blank, &mut printed, &sheet, Shape::Root);
            sheets.push(sheet);
        }
        Self { printed, sheets, readings: readings.into_values().collect(), ..blank }
    }
}
