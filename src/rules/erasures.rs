//! Files of `extends` that know nothing of each other, where the later one undoes what the earlier one says.

use std::collections::{HashMap, HashSet};

use super::book::RuleBook;
use super::merge::laid_alone;
use super::tree::{Entry, Table};
use crate::error::{MAX_WARNINGS, Place, Problem};

/// The ancestry of scenario files: for each by name, those that it `extends`, however indirectly.
#[derive(Default)]
pub(super) struct Lineage(HashMap<String, HashSet<String>>);

impl Lineage {
    /// `parent` must have been read whole.
    pub fn extend(&mut self, file: &str, parent: &str) {
        let further = self.0.get(parent).cloned().unwrap_or_default();
        self.0.entry(file.to_owned()).or_default().extend(further.into_iter().chain([parent.to_owned()]));
    }

    /// Whether the file of `later` was written with that of `earlier` in mind.
    fn knows(&self, later: &Place, earlier: &Place) -> bool {
        let [later, earlier] = [later, earlier].map(|place| &place.source.name);
        later == earlier || self.0.get(later).is_some_and(|parents| parents.contains(earlier))
    }

    /// A refusal for each key of these layers whose value one file takes from another.
    pub fn erased_rules(&self, book: &RuleBook, layers: &[Table]) -> Vec<Problem> {
        let mut found = Vec::new();
        if let Some(rules) = laid_alone(book, layers).filter(|_| !self.0.is_empty()) {
            self.search(&rules, &mut found);
        }
        found
    }

    fn search(&self, table: &Table, found: &mut Vec<Problem>) {
        for entry in table.entries.values() {
            let lowest = entry.in_force().last().unwrap_or(entry);
            let erased = lowest.below.iter().flat_map(|below| below.in_force());
            let mut erased = erased.filter(|old| !self.knows(lowest.key(), old.key()) && values(old) != values(lowest));
            if let Some(old) = erased.next().filter(|_| found.len() < MAX_WARNINGS) {
                found.push(erasure(lowest, old));
            }
            if let Some(inner) = entry.table() {
                self.search(inner, found);
            }
        }
    }

    /// A refusal, if the `checks = []` at `later` takes away checks that its file knows nothing of.
    pub fn erased_checks(&self, later: &Place, earlier: &Place) -> Option<Problem> {
        (!self.knows(later, earlier)).then(|| {
            let [ours, theirs] = [later, earlier].map(|place| &place.source.name);
            let problem = Problem::new(format!("`{ours}` clears the checks of `{theirs}`, which it does not extend"));
            problem.at(later).help("to keep them, remove this line; to drop them, put it in the file that extends both")
        })
    }
}

fn values(entry: &Entry) -> Vec<(&str, String)> {
    let settings = entry.table().map_or_else(|| entry.setting().into_iter().collect::<Vec<_>>(), Table::settings);
    settings.into_iter().map(|setting| (setting.path.as_str(), setting.value.to_string())).collect()
}

fn erasure(new: &Entry, old: &Entry) -> Problem {
    let [ours, theirs] = [new, old].map(|entry| &entry.key().source.name);
    let line = old.key().line();
    let cause = format!("`{ours}` replaces `{}`, so the rule at `{theirs}:{line}` is lost", new.path());
    Problem::new(cause).at(new.key()).help(format!(
        "to keep both, build on `usual` here, which is what `{theirs}` gives; to keep one, set the key in the file \
         that extends both"
    ))
}
