//! Writing a formula so that it parses back to itself.

use std::fmt;

use super::syntax::{DiceExpr, Expr, Form, Function, Group, Operator, Precedence};
use crate::dice::DiceModifiers;

impl Expr {
    pub(super) fn binding(&self) -> Precedence {
        match &self.form {
            Form::Binary(sign, ..) => sign.binding(),
            Form::Not(_) => Precedence::Not,
            Form::Negative(_) | Form::Number(..0) => Precedence::Negative,
            Form::Percent(_) => Precedence::Percent,
            Form::Dice(_) => Precedence::Dice,
            _ => Precedence::Atom,
        }
    }

    fn bracketed(&self, brackets: bool) -> impl fmt::Display {
        fmt::from_fn(move |f| if brackets { write!(f, "({self})") } else { write!(f, "{self}") })
    }

    fn at(&self, least: Precedence) -> impl fmt::Display {
        self.bracketed(self.binding() < least)
    }

    pub(super) fn beside_the_d(&self) -> impl fmt::Display {
        self.bracketed(!matches!(self.form, Form::Number(0..)))
    }
}

impl fmt::Display for Expr {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        super::graph::deep(|| match &self.form {
            Form::Number(number) => write!(f, "{number}"),
            &Form::Decimal { digits, places } => {
                let unit = 10_i64.pow(places);
                write!(f, "{}.{:02$}", digits / unit, digits % unit, places as usize)
            }
            Form::Truth(truth) => write!(f, "{truth}"),
            Form::Name(name) => write!(f, "'{name}'"),
            Form::Word(word) => f.write_str(word),
            // `d%` is a die.
            Form::Percent(inner) if inner.word().is_some() => write!(f, "({inner})%"),
            Form::Percent(inner) => write!(f, "{}%", inner.at(Precedence::Dice)),
            Form::Negative(inner) => write!(f, "-{}", inner.at(Precedence::Negative)),
            Form::Not(inner) => write!(f, "not {}", inner.at(Precedence::Not)),
            Form::Binary(sign, left, right) => {
                let least = if sign.binding() == Precedence::Comparison { Precedence::Sum } else { sign.binding() };
                // Brackets say that a comparison is of the dice's sum.
                let is_sum = sign.binding() == Precedence::Comparison && left.spelling.bracketed && left.has_dice();
                write!(f, "{} {sign} {}", left.bracketed(is_sum || left.binding() < least), right.at(sign.right()))
            }
            Form::Call(function, arguments) => {
                let arguments: Vec<_> = arguments.iter().map(Expr::to_string).collect();
                write!(f, "{}({})", function.name(), arguments.join(", "))
            }
            Form::Group(look)
                if let (Function::Top, Some(group), Some(key)) = (look.function, &look.group, &look.each) =>
            {
                write!(f, "{group}.{key}")
            }
            Form::Group(look) => {
                let arguments = look.group.iter().map(Group::to_string).chain(look.each.iter().map(Expr::to_string));
                write!(f, "{}({})", look.function.name(), arguments.into_iter().collect::<Vec<_>>().join(", "))
            }
            Form::Chart(chart, arguments) => {
                write!(f, "{chart}({})", arguments.iter().map(Expr::to_string).collect::<Vec<_>>().join(", "))
            }
            Form::Dice(dice) => f.write_str(&dice.with(dice.modifiers)),
        })
    }
}

impl fmt::Display for Group {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        for filter in self.filters.iter().rev() {
            f.write_str(if filter.is_top { "top(" } else { "where(" })?;
        }
        f.write_str(&self.name)?;
        self.formulas().try_for_each(|formula| write!(f, ", {formula})"))
    }
}

impl DiceExpr {
    /// The term as it is written in some manner.
    pub fn with(&self, modifiers: DiceModifiers) -> String {
        modifiers.term(self.count.beside_the_d(), self.sides.beside_the_d())
    }
}

impl fmt::Display for Operator {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Compare(comparison) => return comparison.fmt(f),
            Self::Or => "or",
            Self::And => "and",
            Self::Plus => "+",
            Self::Minus => "-",
            Self::Times => "*",
            Self::Over => "/",
        })
    }
}
