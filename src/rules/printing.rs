//! Putting the rule book together from the chapters of the kinds.

use indexmap::IndexMap;

use super::book::{COMMON, NAME, RuleBook};
use super::declaration::{Chapter, KindRules};
use super::glossary::Glossary;
use super::loader::Loader;
use super::merge;
use super::patch::{Patch, Reading};
use super::shape::Shape;
use super::tree::{Layer, Table};
use crate::error::{Place, Source};
use crate::files::MemoryFiles;

impl RuleBook {
    pub fn new(kinds: Vec<&'static KindRules>) -> Self {
        let mut chapters: Vec<&Chapter> = Vec::new();
        for &chapter in kinds.iter().flat_map(|kind| kind.chapters).chain([&&COMMON]) {
            if !chapters.iter().any(|known| std::ptr::eq(*known, chapter)) {
                chapters.push(chapter);
            }
        }
        let glossary = Glossary::of(chapters.iter().map(|chapter| chapter.glossary));
        let mut printed = Table::new("", Place::whole(&Source::new(NAME, "")), Layer::RuleBook);
        // The values are read against a book that has only its tables.
        let blank =
            Self { kinds, chapters, glossary, printed: printed.clone(), chapter_values: vec![], readings: vec![] };
        let no_files = MemoryFiles::default();
        let mut chapter_values = Vec::new();
        let mut readings: IndexMap<String, Reading> = IndexMap::new();
        for chapter in &blank.chapters {
            let mut loader = Loader::new(&blank, &no_files, Layer::RuleBook);
            loader.add(&Source::new(NAME, chapter.values), None);
            loader.errors.or(()).expect("each chapter is a sound scenario");
            for (name, reading) in loader.readings {
                // A reading may bear on several chapters. The first says what it is about.
                match readings.get_mut(&name) {
                    Some(first) => first.patch = Patch::of([&*first.patch.layers, &*reading.patch.layers].concat()),
                    None => drop(readings.insert(name, reading)),
                }
            }
            let layer = loader.layers.remove(0);
            merge::lay(&blank, &mut printed, &layer, Shape::Root);
            chapter_values.push(layer);
        }
        Self { printed, chapter_values, readings: readings.into_values().collect(), ..blank }
    }
}
