//! Laying one layer over another. Whatever a layer leaves alone is shared, not copied.

use std::collections::HashMap;
use std::sync::Arc;

use super::names::plain;
use super::shape::Shape;
use super::tree::{Content, Entry, Layer, Table};
use super::{Patch, stand_ins};
use crate::error::{Error, Problem, Result, nearest};

const MAX_MEMBERS: usize = 256;

impl Table {
    /// These rules with a patch laid over them.
    pub fn with(&self, patch: &Patch) -> Result<Self> {
        let mut rules = self.clone();
        for sheet in self.unlaid(patch) {
            lay(&mut rules, sheet, Shape::Root);
            rules.files.extend_from_slice(&sheet.files);
        }
        stand_ins::keep_in_step(&mut rules, self)?;
        let mut errors = Error::default();
        for group in ["types", "fighters"] {
            errors.keep(check_size(&rules, group));
        }
        if patch.typed {
            patch.sheets.iter().for_each(|sheet| check_names(sheet, self, &rules, &mut errors));
        }
        errors.or(rules)
    }

    /// The sheets of a patch, but for files that these rules already have.
    pub(super) fn unlaid<'a>(&self, patch: &'a Patch) -> impl Iterator<Item = &'a Self> {
        patch.sheets.iter().filter(|sheet| !sheet.files.iter().any(|file| self.files.contains(file)))
    }
}

/// Some sheets laid on each other, with no rule book beneath.
pub(super) fn laid_alone<'a>(sheets: impl IntoIterator<Item = &'a Table>) -> Option<Table> {
    let mut sheets = sheets.into_iter();
    let mut rules = sheets.next()?.clone();
    sheets.for_each(|sheet| lay(&mut rules, sheet, Shape::Root));
    Some(rules)
}

pub(super) fn lay(old: &mut Table, new: &Table, shape: Shape) {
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
            Some(index) => cover(&mut old.entries[index], entry, shape.child(key)),
            None => drop(old.entries.insert(key.clone(), entry.clone())),
        }
    }
}

fn cover(old: &mut Entry, new: &Entry, shape: Shape) {
    match (&mut old.content, new.table()) {
        (Content::Table(table), Some(new)) if shape != Shape::Whole || new.edits => {
            lay(Arc::make_mut(table), new, shape)
        }
        // A type that a lower layer removed comes back as it was.
        (Content::Setting(_), Some(_)) if shape != Shape::Whole && old.below.is_some() => {
            *old = old.below.as_deref().unwrap_or(new).clone();
            cover(old, new, shape);
        }
        _ => *old = Entry { content: new.content.clone(), below: Some(Arc::new(old.clone())) },
    }
}

fn check_size(rules: &Table, group: &str) -> Result<(), Problem> {
    match rules.members(group).nth(MAX_MEMBERS) {
        Some((_, one)) => {
            let problem = Problem::new(format!("there are more {group} than the limit of {MAX_MEMBERS}"));
            Err(problem.at(&one.key).help("split them over several scenarios"))
        }
        None => Ok(()),
    }
}

/// Refuses a path to a fighter, army, stable, team or case that is not there, if one of nearly that name is.
fn check_names(sheet: &Table, before: &Table, after: &Table, errors: &mut Error) {
    for path in sheet.entries.keys() {
        let Shape::Group(group @ super::shape::Group { catalogue: false, .. }) = Shape::Root.child(path) else {
            continue;
        };
        for (name, member) in sheet.members(path) {
            let path_to = format!("{path}.{name}");
            let is_new = before.get(&path_to).is_none()
                && after.table(&path_to).is_some_and(|laid| laid.layer > Layer::StandIn && !is_given_whole(laid));
            if is_new && let Some(near) = nearest(name, before.keys(path)) {
                let problem = Problem::new(format!("there is no {} `{name}`", group.noun)).at(&member.key);
                errors.add(problem.help(format!("did you mean `{near}`? To add one, first set `{path_to}={{}}`")));
            }
        }
    }
}

/// Whether a path ends at this table, as in `fighters.c={}`, and so means to add it.
pub(super) fn is_given_whole(table: &Table) -> bool {
    let rest = &table.key.source.text[table.key.span.end..];
    rest.trim_start_matches([' ', '"', '\'']).starts_with('=')
}
