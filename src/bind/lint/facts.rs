//! The one rule for the names of facts: no rule, trait, counter, table or weapon of the user's may have one.

use std::ptr;

use rustc_hash::FxHashMap;

use super::names::{fact_as_counter, misnamed};
use crate::bind::scope::{Fact, NOBODY, Scope, ScopeType};
use crate::error::{Error, Problem};
use crate::rules::Rules;
use crate::rules::remedy::rehome;
use crate::rules::tree::{Entry, Layer, Table};

/// An index of the keys that the user added to the rules, to refuse any that clashes with a fact that play keeps.
pub(in crate::bind) struct UserKeys<'r> {
    rules: &'r Rules,
    by_name: FxHashMap<&'r str, Vec<(&'r Table, &'r Entry)>>,
}

impl<'r> UserKeys<'r> {
    pub fn of(rules: &'r Rules) -> Self {
        let mut by_name: FxHashMap<_, Vec<_>> = FxHashMap::default();
        let mut waiting: Vec<&Table> = vec![rules];
        while let Some(table) = waiting.pop() {
            for (name, entry) in &table.entries {
                waiting.extend(entry.table());
                if !entry.is_printed() && entry.setting().is_none_or(|setting| setting.layer != Layer::StandIn) {
                    by_name.entry(name.as_str()).or_default().push((table, entry));
                }
            }
        }
        Self { rules, by_name }
    }

    /// Refuses each key that would hide a fact of one of these scopes, or that such a fact would hide.
    pub fn check(&self, scopes: &[Scope<'r>], errors: &mut Error) {
        for scope in scopes.iter().filter(|scope| scope.sole_rule.is_none()) {
            self.check_pair(scope, scope, true, errors);
            let (mut inner, mut sees_rules) = (scope, true);
            while let Some(outer) = inner.within.or(inner.behind) {
                sees_rules &= inner.within.is_some();
                inner = &scopes[outer];
                self.check_pair(scope, inner, sees_rules, errors);
                self.check_pair(inner, scope, true, errors);
            }
        }
    }

    /// The facts of `told` against the traits and counters of `holder`, and against his rules if `with_rules`.
    fn check_pair(&self, told: &Scope, holder: &Scope, with_rules: bool, errors: &mut Error) {
        for (name, fact) in &told.facts {
            for &(table, entry) in self.by_name.get(name.as_str()).into_iter().flatten() {
                let is_his_rule = holder.played.iter().any(|played| ptr::eq(*played, table));
                let problem = if entry.table().is_some() {
                    listed_name(name, fact, table, told)
                } else if fact.is_plays && self.rules.book.holds_counters(&table.path) {
                    let is_his = holder.facts.get(name).is_some_and(|own| own.is_counter);
                    is_his.then(|| fact_as_counter(name))
                } else {
                    let is_his = (is_his_rule && with_rules) || (!is_his_rule && is_trait(holder, table));
                    let clashes = match ptr::eq(told, holder) {
                        _ if fact.is_plays || fact.lent => fact.is_plays,
                        true => (is_his_rule || !fact.is_counter) && self.is_stray(name, table, holder),
                        // A shared value is read as `shared.KEY`, and so hides nothing of a man's.
                        false => {
                            let hides = is_his_rule && holder.side != NOBODY && !fact.is_counter;
                            hides && !replaces_a_printed_rule(told, name) && !is_trait(told, table)
                        }
                    };
                    (is_his && clashes && !replaces_a_printed_rule(holder, name)).then(|| self.key_name(name, table))
                };
                if let Some(problem) = problem {
                    errors.add(problem.at(entry.key()));
                }
            }
        }
    }

    fn key_name(&self, name: &str, table: &Table) -> Problem {
        let problem =
            Problem::new(format!("a new key cannot be named `{name}`, which reads as a fact that play keeps"));
        let rename = format!("choose another name, such as `own_{name}`, here and wherever a formula means this key");
        problem.help(match rehome(self.rules.book, self.rules.kind, &table.path, name) {
            Some(home) => format!("{home}; for a key of your own, {rename}"),
            None => rename,
        })
    }

    /// Whether a formula that means this key would get a fact such as `type`, which does not follow from it.
    fn is_stray(&self, name: &str, table: &Table, holder: &Scope) -> bool {
        let is_read = || holder.tables().filter_map(|table| table.setting(name)).any(|setting| setting.was_read());
        let is_named = || {
            let mut house_rules = self.rules.settings().into_iter().filter(|it| it.layer != Layer::RuleBook);
            house_rules.any(|setting| setting.words().any(|word| word == name))
        };
        !self.rules.book.knows(&table.path, name) && !is_read() && is_named()
    }
}

fn is_trait(holder: &Scope, table: &Table) -> bool {
    let is_kit = || ["weapons.", "pieces."].iter().any(|catalogue| table.path.starts_with(catalogue));
    (holder.scope_type == ScopeType::Fighter && is_kit()) || holder.tables().any(|own| ptr::eq(own, table))
}

fn replaces_a_printed_rule(holder: &Scope, name: &str) -> bool {
    holder.played.iter().any(|table| table.get(name).is_some_and(Entry::is_printed))
}

/// For a table to roll on, or a weapon.
fn listed_name(name: &str, fact: &Fact, catalogue: &Table, told: &Scope) -> Option<Problem> {
    let noun = match catalogue.path.as_str() {
        "tables" => "table",
        "weapons" if told.scope_type == ScopeType::Fighter => "weapon",
        _ => return None,
    };
    (!fact.is_counter && !fact.lent).then(|| misnamed(noun, name, "a fact that play keeps"))
}
