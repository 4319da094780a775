//! A number where a rule asks yes or no. Any number but 0 holds, so `perishes = "10%"` would kill every man.

use super::query::Query;
use super::{Binder, ScopeId};
use crate::error::Problem;
use crate::eval::Bounds;
use crate::formula::graph::{NodeId, deep};
use crate::formula::{Expr, Form, Function, Sign};
use crate::rules::tree::{Entry, Layer, Setting};

impl Binder<'_> {
    /// 1 if a rule holds for him, where a number would be taken for a preference. A counter may serve as a flag.
    pub fn yes_or_no(&mut self, who: ScopeId, key: &str) -> NodeId {
        let mistakes = self.errors.problems.len();
        let value = self.value(who, key).id;
        let mut facts = self.scopes.iter().flat_map(|scope| scope.facts.values());
        let is_counter = facts.any(|fact| fact.val.id == value && (fact.is_counter || fact.lent));
        if !is_counter && !self.bounds(value).lies_in(Bounds::TRUTH) && self.errors.problems.len() == mistakes {
            let problem = self.about(who, key, "is yes or no, and this is a number, which holds whenever it is not 0");
            self.errors.add(problem.help("compare it with something, as in `abs(skill - foe.skill) <= 5`"));
        }
        self.holds(who, key)
    }

    /// Refuses a formula that is written as an amount, if its key is a condition.
    pub(super) fn check_condition(&mut self, query: &Query, setting: &Setting, formula: &Expr, value: NodeId) {
        if !is_amount(formula) || !self.is_condition(query) {
            return;
        }
        let bounds = self.bounds(value);
        if bounds.lies_in(Bounds::TRUTH) {
            return;
        }
        let when = if bounds.holds(0) { "holds whenever it is not 0" } else { "always holds" };
        let cause = format!("`{}` is yes or no, and `{formula}` is a number, which {when}", setting.path);
        let plain = if bounds.holds(0) { format!("`({formula}) != 0`") } else { "`true`".to_owned() };
        let help = format!(
            "for a chance in a hundred, write `1d100 <= {formula}`; for a threshold, compare, as in `wounds >= 50`; \
             for what it says now, write {plain}"
        );
        self.errors.add(Problem::new(cause).at(&setting.place).help(help));
    }

    /// By its table, or by what the rule book has for it.
    fn is_condition(&self, Query { who, key, .. }: &Query) -> bool {
        let layers = self[*who].tables().filter_map(|table| table.get(key)).flat_map(Entry::layers);
        let mut printed = layers.filter_map(Entry::setting).filter(|setting| setting.layer == Layer::RuleBook);
        key.starts_with("endings.")
            || key.starts_with("skips.")
            || key.ends_with(".when")
            || printed.any(|setting| self.syntax(setting).is_ok_and(|formula| formula.is_question()))
    }
}

/// A count of things, such as `successes(…)` or a counter, is often meant as "any", and so is none.
fn is_amount(formula: &Expr) -> bool {
    deep(|| match &formula.form {
        &Form::Number(number) => !Bounds::TRUTH.holds(number),
        Form::Percent(_) | Form::Negative(_) | Form::Dice(_) | Form::Binary(Sign::Minus | Sign::Over, ..) => true,
        // Between conditions these two serve as `or` and `and`.
        Form::Binary(Sign::Plus | Sign::Times, a, b) => {
            !a.is_question() && !b.is_question() && (is_amount(a) || is_amount(b))
        }
        Form::Call(Function::If, parts) => parts[1..].iter().any(is_amount),
        Form::Call(function, _) => *function == Function::Abs || function.rounds(),
        _ => false,
    })
}
