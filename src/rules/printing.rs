//! Putting the rule book together from the chapters of the kinds.

use indexmap::IndexMap;

use super::book::{NAME, RuleBook};
use super::declaration::KindRules;
use super::loader::Loader;
use super::merge;
use super::patch::{Patch, Reading};
use super::shape::Shape;
use super::tree::Layer;
use crate::error::Source;
use crate::files::MemoryFiles;

impl RuleBook {
    pub fn new(kinds: Vec<&'static KindRules>) -> Self {
        let blank = Self::blank(kinds);
        let no_files = MemoryFiles::default();
        let mut printed = blank.printed.clone();
        let mut chapter_values = Vec::new();
        let mut readings: IndexMap<String, Reading> = IndexMap::new();
        for chapter in &blank.chapters {
            let mut loader = Loader::new(&blank, &no_files, Layer::RuleBook);
            loader.add(&Source::new(NAME, chapter.values), None);
            loader.errors.or(()).expect("each chapter is a sound scenario");
            for (name, reading) in loader.readings {
                // A reading may bear on several chapters. The first says what it is about.
                let Some(first) = readings.get_mut(&name) else {
                    readings.insert(name, reading);
                    continue;
                };
                first.patch = Patch::of([&first.patch.layers[..], &reading.patch.layers[..]].concat());
            }
            let layer = loader.layers.remove(0);
            merge::lay(&blank, &mut printed, &layer, Shape::Root);
            chapter_values.push(layer);
        }
        Self { printed, chapter_values, readings: readings.into_values().collect(), ..blank }
    }
}
