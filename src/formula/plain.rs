//! A formula in plain words, for someone who reads no signs.

use super::graph::deep;
use super::syntax::{Expr, Form, Function, GroupExpr, Operator, Precedence};
use crate::dice::Comparison;

impl Expr {
    /// `roll >= 96` is `roll is 96 or more`. Keys keep their spelling, so that they can be found in the file.
    pub fn in_words(&self) -> String {
        deep(|| match &self.form {
            Form::Name(name) => name.clone(),
            Form::Not(inner) => format!("not {}", inner.words_at(Precedence::Negative)),
            Form::Negative(inner) => format!("-{}", inner.amount_at(Precedence::Negative)),
            Form::Binary(Operator::Compare(comparison), left, right) => compared(*comparison, left, right),
            Form::Binary(sign @ (Operator::And | Operator::Or), left, right) => {
                // Few readers know that `and` binds tighter than `or`.
                let [left, right] = [left, right].map(|part| match part.form {
                    Form::Binary(same, ..) if same == *sign => part.in_words(),
                    _ => part.words_at(Precedence::Not),
                });
                format!("{left} {sign} {right}")
            }
            Form::Binary(sign, left, right) => {
                format!("{} {sign} {}", left.amount_at(sign.binding()), right.amount_at(sign.right()))
            }
            Form::Call(Function::If, parts) => {
                let [condition, then] = [&parts[0], &parts[1]].map(|part| part.words_at(Precedence::Or));
                format!("{then} if {condition}, else {}", parts[2].in_words())
            }
            Form::Call(function @ (Function::Min | Function::Max), parts) => {
                let parts: Vec<_> = parts.iter().map(|part| part.amount_at(Precedence::Sum)).collect();
                format!("{}({})", function.name(), parts.join(", "))
            }
            Form::Group(look) => look.in_words(),
            _ => self.to_string(),
        })
    }

    /// In brackets, unless it binds at least so tightly. The words of an `if` or a look have no clear end.
    fn words_at(&self, least: Precedence) -> String {
        let is_open = match &self.form {
            Form::Group(look) => look.each.is_some(),
            form => matches!(form, Form::Call(Function::If, _)),
        };
        if is_open || self.binding() < least { format!("({})", self.in_words()) } else { self.in_words() }
    }

    /// The same where a number is wanted, as which a condition counts 1.
    fn amount_at(&self, least: Precedence) -> String {
        match self.form {
            Form::Binary(..) | Form::Not(_) if self.is_question() => format!("(1 if {})", self.in_words()),
            _ => self.words_at(least),
        }
    }
}

fn compared(comparison: Comparison, left: &Expr, right: &Expr) -> String {
    let [subject, mark] = [left, right].map(|side| side.words_at(Precedence::Sum));
    match comparison {
        Comparison::Unequal => format!("{subject} is not {mark}"),
        Comparison::AtLeast if right.number().is_none() => format!("{subject} is at least {mark}"),
        Comparison::AtMost if right.number().is_none() => format!("{subject} is at most {mark}"),
        _ => format!("{subject} is {}", comparison.describe(mark)),
    }
}

impl GroupExpr {
    fn in_words(&self) -> String {
        let group = self.group.as_deref().unwrap_or("men");
        match (self.function, &self.each) {
            (_, None) => format!("the number of {group}"),
            (Function::Count, Some(each)) => format!("the number of {group} for whom {}", each.in_words()),
            (function, Some(each)) => {
                format!("the {} of {} among {group}", function.name(), each.amount_at(Precedence::Negative))
            }
        }
    }
}
