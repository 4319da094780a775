//! What is seldom meant in the tables of fighters.

use crate::error::Problem;
use crate::formula::parse;
use crate::rules::slips::house_rules_read;
use crate::rules::tree::{Setting, Table, Value};
use crate::rules::{Patch, Rules};

pub(in crate::games) fn of_fighters(base: &Rules, patches: &[&Patch]) -> Vec<Problem> {
    replaced_rules(base, patches, "duel", ["starting_wounds", "weapon"])
}

/// `wounds = 30` and `damage = "1d6"` look like traits, but replace rules of the table `fight`. `meant` are the traits.
pub(in crate::games) fn replaced_rules(
    base: &Rules,
    patches: &[&Patch],
    fight: &str,
    meant: [&str; 2],
) -> Vec<Problem> {
    let replaced = |setting: &Setting| {
        let (table, key) = setting.path.rsplit_once('.').filter(|(table, _)| base.book.lies_over(table, fight))?;
        let (effect, meant) = match key {
            "wounds" => ("his wounds would read the same however he is hurt", meant[0]),
            "damage" if !is_hit_fixed(base, patches, [table, fight]) => {
                ("he would deal it even when he misses", meant[1])
            }
            _ => return None,
        };
        let help = format!("did you mean `{meant}`? To replace the rule, write \"({})\"", bare_amount(setting)?);
        let cause = format!("`{}` replaces a rule of `[{fight}]`, so {effect}", setting.path);
        Some(Problem::new(cause).at(&setting.key).help(help))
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

/// Whether `hit` is plain `true` or `false` for those of a table in a fight, so that there is no roll to miss.
fn is_hit_fixed(base: &Rules, patches: &[&Patch], [table, fight]: [&str; 2]) -> bool {
    let everyone = base.book.top(fight).map_or(fight, |top| top.ladder);
    let fixes = |rules: &Table, table: &str| {
        rules.setting(&format!("{table}.hit")).is_some_and(|hit| matches!(hit.value, Value::Truth(_)))
    };
    base.and_layers(patches).any(|rules| [table, everyone, fight].iter().any(|table| fixes(rules, table)))
}
