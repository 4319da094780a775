//! Who plays when a scenario names nobody, and the stables that a roster brings.

use std::sync::Arc;

use indexmap::IndexMap;

use super::book::RuleBook;
use super::declaration::{CastRules, StandIn};
use super::merge;
use super::tree::{Entry, Layer, Roster, Setting, Table};
use crate::error::{Place, Result, Source};

/// Adds the stand-ins of a cast, unless the rules name their own.
pub(super) fn lay(book: &RuleBook, cast: &CastRules, rules: &mut Table) {
    let Some(wanted) = cast.stand_ins.filter(|_| rules.keys(cast.group).next().is_none()) else { return };
    rules.entries.insert(cast.group.to_owned(), Table::new(cast.group, place(cast.group), Layer::StandIn).into());
    // A `--set` may yet mend what they follow from, so its faults wait for `keep_in_step`.
    let stand_ins = wanted(rules).unwrap_or_default();
    recast(book, rules, cast.group, stand_ins);
}

/// Follows a change to what the stand-ins follow from, or to a roster.
pub(super) fn keep_in_step(book: &RuleBook, cast: &CastRules, rules: &mut Table, before: &Table) -> Result<()> {
    let stands_in = before.table(cast.group).is_some_and(|group| group.layer == Layer::StandIn);
    if let Some(wanted) = cast.stand_ins.filter(|_| stands_in) {
        let stand_ins = wanted(rules)?;
        let present = rules.members(cast.group).filter(|(_, member)| member.layer == Layer::StandIn);
        if !present.map(|(name, _)| name).eq(stand_ins.iter().map(|stand_in| &stand_in.name)) {
            recast(book, rules, cast.group, stand_ins);
        }
    }
    for (path, group) in book.rosters() {
        let roster = |rules: &Table| rules.setting(&path)?.value.roster().cloned();
        let [old, new] = [before, rules].map(roster);
        if old.as_ref().map(Arc::as_ptr) != new.as_ref().map(Arc::as_ptr) {
            enrol(rules, group, old.as_deref(), new.as_deref());
        }
        keep_booked(rules, group);
    }
    Ok(())
}

/// Adds the stables of the new roster to those that a group names, in place of any that only the old roster had.
fn enrol(rules: &mut Table, group: &str, old: Option<&Roster>, new: Option<&Roster>) {
    let named = rules.table(group).cloned();
    let mut stables = named.unwrap_or_else(|| Table::new(group, place(group), Layer::File));
    let from_old = |stable: &Table| old.is_some_and(|old| old.stables.iter().any(|(_, key)| *key == stable.key));
    let is_stale = |stable: &Table| from_old(stable) && stable.entries.is_empty();
    stables.entries.retain(|_, entry| !entry.table().is_some_and(is_stale));
    for (name, key) in new.into_iter().flat_map(|roster| &roster.stables) {
        if stables.find(name).is_none() {
            let stable = Table::new(stables.path_of(name), key.clone(), Layer::File);
            stables.entries.insert(name.clone(), stable.into());
        }
    }
    rules.entries.insert(group.to_owned(), stables.into());
}

/// Adds the stables that a campaign's book has, and that have no row left in its roster.
fn keep_booked(rules: &mut Table, group: &str) {
    let Some(mut stables) = rules.table(group).filter(|_| rules.get("book").is_some()).cloned() else { return };
    for (name, lines) in rules.members(&format!("book.{group}")).filter(|(_, lines)| lines.layer == Layer::File) {
        if stables.find(name).is_none() {
            let stable = Table::new(stables.path_of(name), lines.key.clone(), Layer::File);
            stables.entries.insert(name.to_owned(), stable.into());
        }
    }
    rules.entries.insert(group.to_owned(), stables.into());
}

/// Makes these the stand-ins of a group, keeping what higher layers say of them and those that they add.
fn recast(book: &RuleBook, rules: &mut Table, group: &str, stand_ins: Vec<StandIn>) {
    let Some(old) = rules.table(group) else { return };
    let mut entries = IndexMap::new();
    for stand_in in stand_ins {
        let name = stand_in.name.clone();
        let entry = match old.entries.get(&name).and_then(|entry| Some((entry, entry.table()?))) {
            Some((entry, table)) if table.layer == Layer::StandIn => entry.clone(),
            Some((_, table)) => {
                let mut member = member(group, stand_in);
                merge::lay(book, &mut member, table, book.shape(group).of_each());
                member.into()
            }
            None => member(group, stand_in).into(),
        };
        entries.insert(name, entry);
    }
    for (name, entry) in &old.entries {
        if entry.table().is_some_and(|table| table.layer != Layer::StandIn) {
            entries.entry(name.clone()).or_insert_with(|| entry.clone());
        }
    }
    let table = Table { entries, ..Table::new(group, old.key.clone(), old.layer) };
    rules.entries.insert(group.to_owned(), table.into());
}

fn member(group: &str, stand_in: StandIn) -> Table {
    let path = format!("{group}.{}", stand_in.name);
    let mut table = Table::new(&path, place(&path), Layer::StandIn);
    for (key, value) in stand_in.keys {
        let path = table.path_of(key);
        let line = place(&format!("{path} = {value}"));
        let at = |span| Place::new(&line.source, span);
        let setting = Setting::new(&path, value, at(path.len() + 3..line.span.end), at(0..path.len()), Layer::StandIn);
        table.entries.insert(key.to_owned(), Entry::from(setting));
    }
    table
}

fn place(text: &str) -> Place {
    Place::whole(&Source::new("default", text))
}
