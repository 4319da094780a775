//! What is seldom meant in the tables of fighters.

use super::headings;
use crate::error::{MAX_WARNINGS, Problem};
use crate::rules::slips::misspelt;
use crate::rules::tree::{Layer, Setting, Table, Value};
use crate::rules::{Patch, Rules};

pub(in crate::games) fn of_fighters(base: &Rules, patches: &[&Patch]) -> Vec<Problem> {
    let types = base.and_sheets(patches).flat_map(|rules| new_types(&base.book.printed, rules));
    let fighters = base.and_sheets(patches).flat_map(|rules| rules.members("fighters").chain(rules.members("types")));
    let entries = fighters.flat_map(|(_, fighter)| fighter.entries.values());
    let rules = entries.filter_map(|entry| replaced_rule(entry.setting()?));
    types.chain(rules).take(MAX_WARNINGS).chain(headings::dropped(base, patches)).collect()
}

fn new_types(printed: &Table, rules: &Table) -> impl Iterator<Item = Problem> {
    let new = rules.members("types").filter(|(name, _)| printed.get(&format!("types.{name}")).is_none());
    new.filter(|(_, table)| table.get("weapon").is_none()).filter_map(|(name, table)| {
        let near = misspelt(name, printed.keys("types"))?;
        let problem = Problem::new(format!("this adds a type `{name}`, beside `{near}`")).at(&table.key);
        Some(problem.help(format!("did you mean `{near}`? If it is a new type, give it a `weapon`")))
    })
}

/// `wounds = 30` and `damage = "1d6"` look like a fighter's traits, but replace rules of the duel.
fn replaced_rule(setting: &Setting) -> Option<Problem> {
    let text = if let Value::Text(text) = &setting.value { text.as_str() } else { "" };
    let is_bare = !text.contains(|c: char| c.is_alphabetic() && !matches!(c, 'd' | 'D'));
    let (effect, key) = match setting.path.rsplit('.').next()? {
        "wounds" => ("his wounds read the same however he is hurt", "starting_wounds"),
        "damage" if !matches!(setting.value, Value::Whole(0)) => ("he deals it even when he misses", "weapon"),
        _ => return None,
    };
    let problem = Problem::new(format!("`{}` replaces a rule of `[duel]`, so {effect}", setting.path));
    let problem = problem.at(&setting.key).help(format!("did you mean `{key}`?"));
    (is_bare && setting.was_read() && setting.layer != Layer::RuleBook).then_some(problem)
}
