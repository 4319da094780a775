//! Settings that nothing read. Most are slips of the pen, and none may pass in silence.

mod counters;
mod survey;
mod tell;

use std::collections::HashSet;

use indexmap::IndexMap;
use survey::Audit;

use super::in_force::Rules;
use super::patch::Patch;
use super::reads::words_of;
use super::tree::Value;
use super::twins::twins;
use crate::error::{Error, MAX_WARNINGS, Problem, Result};

/// Refuses the unknown keys that nothing read and the likely slips of a name, and warns of other settings without effect.
/// The games of the base and of every patch must have been built.
pub(crate) fn audit(base: &Rules, patches: &[&Patch]) -> Result<Vec<Problem>> {
    let audit = Audit::new(base, patches);
    let mut errors = Error::default();
    // One warning serves a whole weapon, or a whole table that is not played.
    let mut warnings: IndexMap<&str, Problem> = IndexMap::new();
    for found in &audit.found {
        if errors.is_full() {
            break;
        } else if let Some(problem) = audit.mistake(found) {
            errors.add(problem);
        } else if audit.is_idle(found) && warnings.len() < MAX_WARNINGS {
            let (subject, problem) = audit.warning(found);
            warnings.entry(subject).or_insert(problem);
        }
    }
    let mut warnings: Vec<Problem> = warnings.into_values().collect();
    let (mistakes, idle) = counters::unread(base, patches);
    errors.add(Error { problems: mistakes });
    warnings.extend(idle);
    let mut rosters = HashSet::new();
    for found in audit.found.iter().filter(|found| found.setting.was_read()) {
        if let Value::Roster(roster) = &found.setting.value
            && rosters.insert(&roster.file)
        {
            warnings.extend(roster.unread());
        }
    }
    warnings.extend(patches.iter().flat_map(|patch| patch.warnings.iter().cloned()));
    if errors.problems.is_empty() {
        errors.add(Error { problems: twins(base, patches) });
    }
    errors.or(warnings)
}

/// The keys that are mistakes whatever a game may read, for when other mistakes keep it from being built.
/// `told` are those others: a key that one of them names is dealt with.
pub(crate) fn typos(base: &Rules, patches: &[&Patch], told: &Error) -> Error {
    let audit = Audit::new(base, patches);
    let settings = base.settings().into_iter().chain(patches.iter().flat_map(|patch| patch.settings()));
    let told = told.problems.iter().flat_map(|problem| [Some(&problem.cause), problem.help.as_ref()]).flatten();
    let spoken: HashSet<&str> =
        settings.flat_map(|setting| setting.words()).chain(told.flat_map(|text| words_of(text))).collect();
    let unspoken = audit.found.iter().filter(|found| !spoken.contains(found.key));
    Error { problems: unspoken.filter_map(|found| audit.mistake(found)).take(MAX_WARNINGS).collect() }
}
