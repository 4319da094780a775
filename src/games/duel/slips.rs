//! What is seldom meant in the tables of fighters.

use crate::error::Problem;
use crate::formula::parse;
use crate::rules::slips::house_rules_read;
use crate::rules::tree::{Setting, Table, Value};
use crate::rules::{Patch, Rules};

pub(in crate::games) fn of_fighters(base: &Rules, patches: &[&Patch]) -> Vec<Problem> {
    let is_a_fighters = |table: &str| base.book.shape(table).inner().iter().any(|(key, _)| *key == "weapon");
    let replaced = |setting: &Setting| {
        let (table, key) = setting.path.rsplit_once('.')?;
        let (effect, meant) = match key {
            "wounds" => ("his wounds would read the same however he is hurt", "starting_wounds"),
            "damage" if !is_hit_fixed(base, patches, table) => ("he would deal it even when he misses", "weapon"),
            _ => return None,
        };
        let amount = bare_amount(setting).filter(|_| is_a_fighters(table))?;
        let problem = Problem::new(format!("`{}` replaces a rule of `[duel]`, so {effect}", setting.path));
        Some(
            problem.at(&setting.key).help(format!("did you mean `{meant}`? To replace the rule, write \"({amount})\"")),
        )
    };
    house_rules_read(base, patches).filter_map(replaced).collect()
}

/// Numbers or dice, as a trait would hold them. Nobody mistakes a 0.
fn bare_amount(setting: &Setting) -> Option<String> {
    match &setting.value {
        Value::Whole(0) => None,
        Value::Whole(number) => Some(number.to_string()),
        Value::Text(text) => {
            let formula = parse(text, &setting.place).ok()?;
            let is_bare = !formula.spelling.bracketed && formula.walk().all(|part| part.word().is_none());
            is_bare.then(|| text.trim().to_owned())
        }
        _ => None,
    }
}

/// Whether `hit` is plain `true` or `false` for those of a table, so that there is no roll to miss.
fn is_hit_fixed(base: &Rules, patches: &[&Patch], table: &str) -> bool {
    let fixes = |rules: &Table, table: &str| {
        rules.setting(&format!("{table}.hit")).is_some_and(|hit| matches!(hit.value, Value::Truth(_)))
    };
    base.and_layers(patches).any(|rules| [table, "fighter", "duel"].iter().any(|table| fixes(rules, table)))
}
