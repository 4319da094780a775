//! Laying one layer over another. Whatever a layer leaves alone is shared, not copied.

use std::collections::HashMap;
use std::sync::Arc;

use super::book::RuleBook;
use super::shape::Shape;
use super::tree::{Content, Entry, Layer, Table};
use crate::names::plain;

/// Some layers laid on each other, with no rule book beneath.
pub(super) fn laid_alone<'a>(book: &RuleBook, layers: impl IntoIterator<Item = &'a Table>) -> Option<Table> {
    let mut layers = layers.into_iter();
    let mut rules = layers.next()?.clone();
    for layer in layers {
        lay(book, &mut rules, layer, Shape::Root);
    }
    Some(rules)
}

pub(super) fn lay(book: &RuleBook, old: &mut Table, new: &Table, shape: Shape) {
    // Whoever the scenario has named, `--set` and variants may name in any letter case.
    let loose = shape.has_loose_keys() || (matches!(shape, Shape::Group(_)) && new.layer > Layer::File);
    let mut spellings: Option<HashMap<String, usize>> = None;
    for (key, entry) in &new.entries {
        let index = old.entries.get_index_of(key).or_else(|| {
            let all = || old.entries.keys().map(|key| plain(key)).zip(0..).collect();
            loose.then(|| spellings.get_or_insert_with(all).get(&plain(key)).copied())?
        });
        match index {
            // It takes the place and the `usual` that it would have had without the other variants.
            Some(index) if old.entries[index].is_elsewhere() => {
                let (name, _) = old.entries.shift_remove_index(index).expect("the index was just found");
                old.entries.insert(name, entry.clone());
                spellings = None;
            }
            Some(index) => cover(book, &mut old.entries[index], entry, book.child(shape, key)),
            None => drop(old.entries.insert(key.clone(), entry.clone())),
        }
    }
}

fn cover(book: &RuleBook, old: &mut Entry, new: &Entry, shape: Shape) {
    match (&mut old.content, new.table()) {
        (Content::Table(table), Some(new)) if !shape.is_whole() || new.edits => {
            lay(book, Arc::make_mut(table), new, shape)
        }
        // A type that a lower layer removed comes back as it was.
        (Content::Setting(_), Some(_)) if !shape.is_whole() && old.below.is_some() => {
            *old = old.below.as_deref().unwrap_or(new).clone();
            cover(book, old, new, shape);
        }
        _ => *old = Entry { content: new.content.clone(), below: Some(Arc::new(old.clone())) },
    }
}
