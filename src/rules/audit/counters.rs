//! Counters that effects set and no rule reads, so that the effects would change nothing.

use std::collections::HashSet;

use crate::error::Problem;
use crate::formula::Expr;
use crate::formula::statement::{Change, Deed, ENDING, Statement};
use crate::rules::in_force::Rules;
use crate::rules::patch::Patch;
use crate::rules::tree::{Entry, Setting, Table};
use crate::rules::twins::misspelt;

/// What play itself reads, though no formula may name it.
const READ_BY_PLAY: [&str; 9] = [ENDING, "skill", "wounds", "streak", "accolades", "berths", "type", "stable", "score"];

/// The mistakes among them, and the warnings: a count that is only ever added to may be kept for a replay.
pub(super) fn unread(base: &Rules, patches: &[&Patch]) -> (Vec<Problem>, Vec<Problem>) {
    let settings: Vec<&Setting> = base.and_layers(patches).flat_map(with_those_beneath).collect();
    if !settings.iter().any(|setting| setting.is_then()) {
        return (Vec::new(), Vec::new());
    }
    let thens = settings.iter().filter(|setting| setting.is_then());
    let statements: Vec<(bool, Statement)> =
        thens.flat_map(|then| then.statements().map(|statement| (then.was_read(), statement))).collect();
    let mut read: HashSet<&str> = settings.iter().filter(|it| !it.is_then()).flat_map(|it| it.words()).collect();
    read.extend(READ_BY_PLAY.into_iter().chain(base.book.printed.keys("fighter")));
    for (_, statement) in &statements {
        let words = statement.formulas().flat_map(Expr::walk).filter_map(Expr::word);
        read.extend(words.flat_map(|word| word.split('.')).filter(|&word| Some(word) != statement.key()));
    }
    let (mut mistakes, mut warnings) = (Vec::new(), Vec::new());
    let mut seen = HashSet::new();
    for (_, statement) in statements.iter().filter(|(is_played, _)| *is_played) {
        let Deed::Set { key, change, .. } = &statement.deed else { continue };
        if read.contains(key.as_str()) || !seen.insert(key) {
            continue;
        }
        let problem = Problem::new(format!("`{key}` is a new counter, and no rule reads it, so this changes nothing"));
        let problem = problem.at(&statement.place);
        let mut known: Vec<&str> = read.iter().copied().collect();
        known.sort_unstable();
        let help = format!("say what it does, by reading `{key}` in a rule, in another effect's `when` or in a metric");
        match misspelt(key, known) {
            Some(near) => mistakes.push(problem.help(format!("did you mean `{near}`?"))),
            None if *change == Change::To => mistakes.push(problem.help(help)),
            None => warnings.push(problem.help(help)),
        }
    }
    (mistakes, warnings)
}

/// Every value of a table, and those that they replaced or removed.
fn with_those_beneath(table: &Table) -> Vec<&Setting> {
    let mut all = Vec::new();
    for entry in table.entries.values().flat_map(Entry::layers) {
        all.extend(entry.setting().map(|setting| &**setting));
        all.extend(entry.table().into_iter().flat_map(with_those_beneath));
    }
    all
}
