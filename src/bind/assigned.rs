//! The names that statements assign. They are declared before any formula is bound, and tell which counters keep names.

use super::effect::{Effect, Effects};
use super::parsed::syntax;
use super::{A_MANS_NAME, A_STABLE, Binder, ValueType};
use crate::formula::statement::{Deed, ENDING};
use crate::formula::{Expr, Form, Function, USUAL};
use crate::rules::tree::{Setting, Value};

/// The facts that are names, each with the noun of its list.
const NAMED_FACTS: [(&str, &str); 10] = [
    ("name", A_MANS_NAME),
    ("stable", A_STABLE),
    ("type", "a type"),
    ("prefers", "a type"),
    ("class", "a class"),
    ("rank", "a rank"),
    ("role", "a role"),
    ("side", "a side"),
    ("origin", "an origin"),
    (ENDING, "an ending"),
];
/// How many rules are followed to see whether a formula ends in a name.
const DEPTH: usize = 4;

impl Binder<'_> {
    /// Lets `ending = routed` do without its quotes, as any name may that is a whole formula.
    pub(super) fn quote_endings(&self, effect: &mut Effect) {
        for statement in &mut effect.statements {
            if let Deed::Set { key, value, .. } = &mut statement.deed
                && let Some(word) = value.word().filter(|word| key == ENDING && self.is_free(word))
            {
                value.form = Form::Name(word.to_owned());
            }
        }
    }

    /// Finds the counters that are assigned names, and declares the names that are new.
    pub(super) fn declare_assigned(&mut self, effects: &Effects) {
        let sets = effects.statements().filter_map(|(_, it)| Some((it.key()?, it.value()?, it)));
        let sets: Vec<_> = sets.filter(|(key, ..)| NAMED_FACTS.iter().all(|fact| fact.0 != *key)).collect();
        while let Some((key, ..)) =
            sets.iter().find(|(key, value, _)| !self.name_counters.contains(*key) && self.gives_a_name(value, DEPTH))
        {
            self.name_counters.insert((*key).to_owned());
        }
        let with_names: Vec<_> = sets.iter().filter(|set| set.2.names().next().is_some()).collect();
        for &&(key, _, statement) in &with_names {
            let starts: Vec<String> = self.formulas_of(key).filter_map(|start| self.lone_name(&start)).collect();
            let noun = format!("a value of `{key}`");
            // One that starts at a name of a list keeps to that list.
            if starts.iter().all(|start| self.names.number(start) == 0 || self.names.is_in(&noun, start)) {
                let names = starts.iter().map(String::as_str).chain(statement.names().map(|name| name.0));
                self.names.declare(&noun, names.filter(|name| *name != "none"));
            }
        }
    }

    /// The sort of value that `top(GROUP, …).KEY` has, where no member is at hand to ask.
    pub(super) fn sort_of_key(&mut self, group: &str, key: &str) -> ValueType {
        let key = if (group, key) == ("stables", "name") { "stable" } else { key };
        if let Some((_, noun)) = NAMED_FACTS.iter().find(|fact| fact.0 == key) {
            return self.names.value_type(noun, true);
        }
        let is_name = self.gives_a_name(&Expr::new(Form::Word(key.to_owned()), self.rules.key.clone()), DEPTH);
        let none = self.name("none").filter(|_| is_name);
        none.map_or(ValueType::Number, |none| self.names.of_counter(none.value_type))
    }

    fn gives_a_name(&self, formula: &Expr, depth: usize) -> bool {
        let Some(depth) = depth.checked_sub(1) else { return false };
        formula.outcomes().into_iter().any(|outcome| match &outcome.form {
            Form::Name(_) => true,
            Form::Word(word) => self.holds_a_name(word.rsplit('.').next().unwrap_or(word), depth),
            Form::Group(look) => {
                look.function == Function::Top && look.each.iter().any(|key| self.gives_a_name(key, depth))
            }
            Form::Chart(chart, _) if let Some(chart) = self.rules.table(&format!("charts.{chart}")) => {
                let mut cells = chart.settings().into_iter().filter_map(|cell| syntax(self.rules, cell).ok());
                cells.any(|cell| self.gives_a_name(&cell, depth))
            }
            _ if self.deals_a_name(outcome) => true,
            _ => outcome.rolled_again().is_some_and(|rule| self.gives_a_name(rule, depth + 1)),
        })
    }

    fn holds_a_name(&self, key: &str, depth: usize) -> bool {
        let options = format!(".choices.{key}.options");
        let is_named_choice = |setting: &&std::sync::Arc<Setting>| {
            let is_named = matches!(&setting.value, Value::List(items) if items.iter().all(|it| matches!(it.value, Value::Text(_))));
            is_named && setting.path.ends_with(&options) && !setting.path.starts_with("stable.")
        };
        let mut formulas = self.formulas_of(key).peekable();
        self.name_counters.contains(key)
            || self.rules.table(&format!("tables.{key}")).is_some()
            || self.rules.settings().iter().any(is_named_choice)
            || (formulas.peek().is_none()
                && (NAMED_FACTS.iter().any(|fact| fact.0 == key) || self.names.number(key) != 0))
            || matches!(key, "type" | "class" | "rank" | "role" | "side" | "prefers")
            || formulas.any(|formula| self.gives_a_name(&formula, depth))
    }

    /// The formula of every rule and trait of this name, in whichever table.
    fn formulas_of(&self, key: &str) -> impl Iterator<Item = Expr> {
        let is_it = move |setting: &&std::sync::Arc<Setting>| {
            let listed = ["tables.", "charts.", "decks.", "names."].iter().any(|list| setting.path.starts_with(list));
            setting.path.rsplit_once('.').is_some_and(|(table, last)| last == key && !table.ends_with(".endings"))
                && !listed
        };
        self.rules.settings().into_iter().filter(is_it).filter_map(|setting| syntax(self.rules, setting).ok())
    }

    /// The name that a formula is, with or without its quotes.
    fn lone_name(&self, formula: &Expr) -> Option<String> {
        match &formula.form {
            Form::Name(name) => Some(name.clone()),
            Form::Word(word) if self.is_free(word) => Some(word.clone()),
            _ => None,
        }
    }

    /// Whether a word is no rule, trait, table, counter or fact that holds a name.
    fn is_free(&self, word: &str) -> bool {
        let is_set = || self.rules.settings().iter().flat_map(|it| it.statements()).any(|it| it.key() == Some(word));
        let is_fact = word == USUAL || word.contains('.') || NAMED_FACTS.iter().any(|fact| fact.0 == word);
        !is_fact
            && self.rules.table(&format!("tables.{word}")).is_none()
            && self.formulas_of(word).next().is_none()
            && !is_set()
    }
}
