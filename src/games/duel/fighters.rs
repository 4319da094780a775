//! The fighters that a scenario names, and the tables that each is made of.

use crate::bind::{A_MANS_NAME, Binder, Scope, ScopeCase, ScopeTier, ScopeType};
use crate::error::{Problem, Result};
use crate::formula::graph::NodeId;
use crate::names::plain;
use crate::play::cast::{members, named};
use crate::rules::tree::Table;

/// A fighter as the scenario defines him in `[fighters.NAME]`, with the tables that his rules are looked up in.
#[derive(Debug, Clone)]
pub(crate) struct Fighter<'r> {
    /// His own table, then his type's and `[gladiator]` if he has a type, then `[fighter]`.
    pub case: ScopeCase<'r>,
    kind: Option<(&'r str, &'r Table)>,
}

/// The fighters of a scenario, if there are as many as its kind takes.
pub(crate) fn fighters<'r>(binder: &mut Binder<'r>) -> Result<Vec<Fighter<'r>>> {
    let rules = binder.rules;
    let types: Vec<(&str, &Table)> = rules.members("types").collect();
    let names: Vec<&str> = types.iter().map(|kind| kind.0).chain(["none"]).collect();
    let fighter = |(name, own): (&str, &'r Table)| {
        let named = own.setting("type").or_else(|| rules.setting("fighter.type"));
        let chosen = named.and_then(|named| binder.errors.keep(named.choice("type", &names)));
        let kind = chosen.and_then(|at| types.get(at).copied());
        let typed = [kind.map(|kind| kind.1), kind.and(rules.table("gladiator"))];
        Fighter {
            case: ScopeCase::new(name, [Some(own)].into_iter().chain(typed).chain([rules.table("fighter")])),
            kind,
        }
    };
    let all: Vec<Fighter> = members(rules)?.into_iter().map(fighter).collect();
    if let Some(Fighter { case, .. }) = all.iter().find(|fighter| plain(&fighter.case.name) == "none") {
        let cause = format!("the name `{}` cannot be told from the `none` that stands for nobody", case.name);
        binder.errors.add(Problem::new(cause).at(&case.tables[0].key).help("choose another name"));
    }
    binder.names.declare(A_MANS_NAME, all.iter().map(|fighter| fighter.case.name.as_str()));
    Ok(all)
}

/// The one of `fighters` whose index is `selector`, playing some tables. One alone needs no selector.
pub(crate) fn scope<'r>(
    binder: &mut Binder<'r>,
    fighters: &[Fighter<'r>],
    selector: Option<NodeId>,
    played: &[&str],
) -> Scope<'r> {
    let tier = ScopeTier { selector, cases: fighters.iter().map(|fighter| fighter.case.clone()).collect() };
    let mut scope = Scope::new(binder.rules, played, ScopeType::Fighter).with(tier);
    let index = selector.unwrap_or_else(|| binder.graph.number(0));
    let classes: Vec<String> = fighters.iter().map(|fighter| class(&fighter.case)).collect();
    let types = fighters.iter().map(|fighter| fighter.kind.map_or("none", |kind| kind.0));
    scope.keyed_fact("type", named(binder, "a type", index, types));
    let names = || fighters.iter().map(|fighter| fighter.case.name.as_str());
    scope.fact("name", named(binder, A_MANS_NAME, index, names()));
    scope.keyed_fact("class", named(binder, "a class", index, classes.iter().map(String::as_str)));
    scope
}

pub(crate) fn class(case: &ScopeCase) -> String {
    case.setting("class").and_then(|class| class.text().ok()).map_or("none".to_owned(), plain)
}
