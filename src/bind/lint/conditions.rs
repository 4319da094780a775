//! A number where a rule asks yes or no. Any number but 0 holds, so `perishes = "10%"` would kill every man.

use crate::bind::Scope;
use crate::bind::parsed::syntax;
use crate::error::Problem;
use crate::eval::Bounds;
use crate::formula::graph::deep;
use crate::formula::{Expr, Form, Function, Operator};
use crate::rules::Rules;
use crate::rules::tree::{Entry, Layer, Setting};

/// Whether a formula is written as an amount, though his key is a condition.
pub(in crate::bind) fn is_in_doubt(rules: &Rules, scope: &Scope, key: &str, formula: &Expr) -> bool {
    is_amount(formula) && is_condition(rules, scope, key)
}

/// Whether his key asks yes or no, by its table or by the rule book.
pub(in crate::bind) fn is_condition(rules: &Rules, scope: &Scope, key: &str) -> bool {
    let layers = scope.tables().filter_map(|table| table.get(key)).flat_map(Entry::layers);
    let mut printed = layers.filter_map(Entry::setting).filter(|setting| setting.layer == Layer::RuleBook);
    key.starts_with("endings.")
        || key.starts_with("skips.")
        || key.ends_with(".when")
        || printed.any(|setting| syntax(rules, setting).is_ok_and(|formula| formula.is_question()))
}

/// The refusal of such a formula, unless it can only be 0 or 1.
pub(in crate::bind) fn check(setting: &Setting, formula: &Expr, bounds: Bounds) -> Option<Problem> {
    let (when, plain) = match bounds.holds(0) {
        _ if bounds.lies_in(Bounds::TRUTH) => return None,
        true => ("holds whenever it is not 0", format!("({formula}) != 0")),
        false => ("always holds", "true".to_owned()),
    };
    Some(setting.problem(format!("is yes or no, and `{formula}` is a number, which {when}")).help(format!(
        "for a chance in a hundred, write `1d100 <= {formula}`; for a threshold, compare, as in `wounds >= 50`; \
         for what it says now, write `{plain}`"
    )))
}

/// A count of things, such as `successes(…)` or a counter, is often meant as "any", and so is none.
fn is_amount(formula: &Expr) -> bool {
    deep(|| match &formula.form {
        &Form::Number(number) => !Bounds::TRUTH.holds(number),
        Form::Percent(_) | Form::Negative(_) | Form::Dice(_) | Form::Binary(Operator::Minus | Operator::Over, ..) => {
            true
        }
        // Between conditions these two serve as `or` and `and`.
        Form::Binary(Operator::Plus | Operator::Times, a, b) => {
            !a.is_question() && !b.is_question() && (is_amount(a) || is_amount(b))
        }
        Form::Call(Function::If, parts) => parts[1..].iter().any(is_amount),
        Form::Call(function, _) => *function == Function::Abs || function.rounds(),
        _ => false,
    })
}
