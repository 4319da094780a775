//! New keys that take a name which a formula would read as something else. For the names of facts, see `facts`.

use indexmap::IndexMap;

use crate::bind::scope::kit_tables;
use crate::bind::{Scope, ScopeType};
use crate::error::{Error, Place, Problem};
use crate::formula::{Function, is_reserved};
use crate::rules::tree::{Entry, Table};

/// Refuses each key of his tables and kit that has the name of a table or a weapon, or that reads as dice.
pub(in crate::bind) fn check_keys(rules: &Table, scope: &Scope, errors: &mut Error) {
    let kit = kit_tables(rules).filter(|_| scope.scope_type == ScopeType::Fighter);
    // A roster's tables are not among the rules, and a column that means nothing there is only warned of.
    let own = scope.tables().filter(|table| rules.table(&table.path).is_some_and(|laid| std::ptr::eq(laid, *table)));
    let entries = own.chain(kit).flat_map(|table| &table.entries);
    let mut keys: IndexMap<&str, &Entry> = IndexMap::new();
    for (key, entry) in entries.filter(|(_, entry)| entry.setting().is_some() && !entry.is_printed()) {
        keys.entry(key).or_insert(entry);
    }
    for (key, entry) in keys {
        if rules.get(&format!("tables.part.{key}")).is_none() {
            check_name(rules, scope, key, entry.key(), errors);
        }
    }
    for (path, noun) in [("tables", "table"), (scope.catalogue(), "weapon")] {
        let listed = rules.table(path).into_iter().flat_map(|table| &table.entries);
        for (name, entry) in listed.filter(|(_, entry)| !entry.is_printed()) {
            let is_printed = scope.tables().any(|table| table.entries.get(name).is_some_and(Entry::is_printed));
            let is_table = path != "tables" && rules.table("tables").is_some_and(|all| all.get(name).is_some());
            let taken = is_printed.then_some("a rule or trait").or(is_table.then_some("a table"));
            if let Some(what) = is_reserved(name).or(taken) {
                errors.add(misnamed(noun, name, what).at(entry.key()));
            }
        }
    }
}

/// The refusal of a table or a weapon whose name reads as `what`.
pub(super) fn misnamed(noun: &str, name: &str, what: &str) -> Problem {
    let problem = Problem::new(format!("a {noun} cannot be named `{name}`, which reads as {what}"));
    problem.help(format!("choose another name, such as `{name}_{noun}`"))
}

/// Refuses a new counter that has the name of a rule, or any name that a key may not have.
pub(in crate::bind) fn check_counter(rules: &Table, scope: &Scope, key: &str, entry: &Entry, errors: &mut Error) {
    if entry.is_printed() {
        return;
    }
    let rule = scope.played.iter().find_map(|table| table.entries.get(key).filter(|it| it.setting().is_some()));
    if rule.is_some() || key == "weapon" {
        errors.add(rule_as_counter(key, rule).at(entry.key()));
    } else if matches!(key, "type" | "class") {
        errors.add(fact_as_counter(key).at(entry.key()));
    }
    check_name(rules, scope, key, entry.key(), errors);
}

pub(super) fn check_name(rules: &Table, scope: &Scope, key: &str, place: &Place, errors: &mut Error) {
    let listed = |path| rules.table(path).and_then(|table| table.get(key));
    let is_weapon =
        listed(scope.catalogue()).is_some_and(|entry| entry.table().is_some() || scope.scope_type == ScopeType::Army);
    let taken = is_reserved(key)
        .or_else(|| listed("tables").is_some_and(|entry| entry.table().is_some()).then_some("a table"))
        .or_else(|| is_weapon.then_some("a weapon"));
    if let Some(what) = taken {
        let problem = Problem::new(format!("a new key cannot be named `{key}`, which reads as {what}")).at(place);
        errors.add(problem.help(format!("choose another name, such as `own_{key}`")));
    }
}

/// Refuses each chart that no formula could look up, since its name with brackets reads as something else.
pub(in crate::bind) fn check_charts(rules: &Table, errors: &mut Error) {
    for (name, chart) in rules.members("charts") {
        let function = Function::named(name).map(|_| "a function");
        if let Some(what) = function.or_else(|| is_reserved(name)).or_else(|| is_reserved(&format!("{name}("))) {
            let problem = Problem::new(format!("a chart cannot be named `{name}`, which reads as {what}"));
            errors.add(problem.at(&chart.key).help(format!("rename it, as in `{name}_chart`")));
        }
    }
}

/// `rule` is the entry that makes `key` a rule.
pub(crate) fn rule_as_counter(key: &str, rule: Option<&Entry>) -> Problem {
    let problem = Problem::new(format!("`{key}` is a rule, so it cannot be a counter too"));
    problem.help(match rule.filter(|rule| !rule.is_printed()) {
        Some(own) => format!(
            "if `{}` is where the counter starts, move it to its holder: `[fighter]`, `[army]`, `[stable]` or `[arena]`",
            own.path()
        ),
        None => format!("keep a counter of another name, and read it in the rule: {key} = \"usual - worn\""),
    })
}

pub(crate) fn fact_as_counter(key: &str) -> Problem {
    let problem = Problem::new(format!("`{key}` is a fact that play keeps, so a counter cannot set it"));
    problem.help(format!("keep a counter of another name, such as `more_{key}`, and read it in the rules that matter"))
}
