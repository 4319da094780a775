//! What the rule book says of a path, and how a text spells it.

use super::lines::Lines;
use super::values::leaves;
use crate::games::RULE_BOOK;
use crate::names;
use crate::rules::declaration::Rung;
use crate::rules::shape::{EFFECTS, KeySort, Shape};
use crate::workbench::value::KeyPath;

/// The tables whose members are each a set of rules, laid over the scenario's own.
const OVERLAYS: [&str; 2] = ["variants", "readings"];

/// A path without the variant or reading that it lies in.
fn within_overlay(path: &[String]) -> &[String] {
    match path {
        [top, _, rest @ ..] if OVERLAYS.contains(&top.as_str()) => rest,
        _ => path,
    }
}

pub(super) fn shape(path: &[String]) -> Shape {
    within_overlay(path).iter().fold(Shape::Root, |shape, key| RULE_BOOK.child(shape, key))
}

/// Whether it lies in one of the scenario's own tables of rules.
pub(super) fn is_rule(path: &[String]) -> bool {
    path.first().is_some_and(|top| RULE_BOOK.top(top).is_some_and(|table| !table.is_state))
}

pub(super) fn is_in_cast(path: &[String]) -> bool {
    path.first().is_some_and(|top| RULE_BOOK.top(top).is_some_and(|table| table.rung == Rung::Member))
}

pub(super) fn is_member(path: &[String]) -> bool {
    path.len() == 2 && is_in_cast(path)
}

/// Whether its table counts though it is empty.
pub(super) fn stands_empty(path: &[String]) -> bool {
    is_member(path) || (path.len() == 2 && within_overlay(path).is_empty())
}

pub(super) fn is_effect(path: &[String]) -> bool {
    matches!(path, [.., group, _] if group == EFFECTS.0) && is_named(path)
}

/// Whether it is a table that the user names, such as a fighter, an effect or a chart.
pub(super) fn is_named(path: &[String]) -> bool {
    path.split_last().is_some_and(|(_, group)| shape(group).group().is_some())
}

/// Whether a table in braces there is one value, and not just a way to write its keys.
pub(super) fn is_whole(path: &[String]) -> bool {
    shape(path).is_whole() || shape(path).keys() == Some(KeySort::Cells)
}

impl Lines {
    /// The path of each heading and value, also of those in braces or switched off.
    fn paths_near(&self, path: &[String]) -> Vec<KeyPath> {
        let near = self.all.iter().filter(|line| line.path.starts_with(path) || line.overlaps(path));
        let paths = near.flat_map(|line| match line.value.starts_with('{').then(|| line.parsed()).flatten() {
            Some(value) => leaves(&line.path, &value, |_| false).into_iter().map(|(path, _)| path).collect(),
            None => vec![line.path.clone()],
        });
        paths.filter(|found| found.starts_with(path)).collect()
    }

    /// The value in force at a path.
    pub fn value_at(&self, path: &[String]) -> Option<toml_edit::Value> {
        let line = self.all.iter().find(|line| line.holds() && path.starts_with(&line.path))?;
        let mut values = leaves(&line.path, &line.parsed()?, |_| false).into_iter();
        values.find(|(found, _)| found == path).map(|(_, value)| value)
    }

    pub fn text_at(&self, path: &[String]) -> Option<String> {
        self.value_at(path)?.as_str().map(str::to_owned)
    }

    pub fn has(&self, path: &[String]) -> bool {
        !self.paths_near(path).is_empty()
    }

    pub fn keys_in(&self, table: &[String]) -> Vec<String> {
        let keys = self.paths_near(table).into_iter().filter_map(|path| path.get(table.len()).cloned());
        keys.collect::<indexmap::IndexSet<_>>().into_iter().collect()
    }

    /// A path with each name as the text spells it.
    pub fn spelt(&self, path: &[String]) -> KeyPath {
        let mut spelt = Vec::new();
        for key in path {
            let (table, keys) = (shape(&spelt), self.keys_in(&spelt));
            let is_loose = table.has_loose_keys() || table.group().is_some();
            let found = is_loose.then(|| names::position(keys.iter(), key)).flatten();
            spelt.push(found.map_or(key, |at| &keys[at]).clone());
        }
        spelt
    }

    /// The same path in each variant and reading that has it.
    pub fn in_overlays(&self, path: &[String]) -> Vec<KeyPath> {
        let overlays = OVERLAYS
            .iter()
            .flat_map(|&top| self.keys_in(&[top.to_owned()]).into_iter().map(move |name| [top.to_owned(), name]));
        overlays.map(|overlay| self.spelt(&[&overlay, path].concat())).filter(|path| self.has(path)).collect()
    }
}
