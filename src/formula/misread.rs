//! Formulas that tables read in different ways. Each is refused, with the spelling for each meaning.

use super::compared::span;
use super::syntax::DiceExpr;
use super::{Expr, Form, Operator};
use crate::dice::{DiceModifiers, Explode, FaceTest};
use crate::error::Problem;

/// The unit of a rule's value, which decides whether a `%` in its formula is ambiguous.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Quantity {
    Percent,
    Points,
    Unknown,
}

/// What is in doubt in a rule's whole formula. A [`ComparedSum`](super::ComparedSum) is judged once it is bound.
pub(crate) fn misreadings(whole: &Expr, unit: Quantity) -> Vec<Problem> {
    let mut found: Vec<_> = range(whole).into_iter().collect();
    let mut waiting = vec![(whole, unit)];
    while let Some((part, unit)) = waiting.pop() {
        found.extend(match &part.form {
            Form::Dice(dice) => keeps_first(part, dice),
            Form::Binary(Operator::Compare(_), ..) => explodes_above(part),
            Form::Binary(Operator::Times, left, right) => {
                x_for_explode(part, left, right).or_else(|| percent_of(part, unit))
            }
            Form::Binary(Operator::Plus | Operator::Minus, ..) => percent_more(part, unit),
            _ => None,
        });
        // A rule of points may well ask about a percentage.
        let unit = if unit == Quantity::Points && part.is_question() { Quantity::Unknown } else { unit };
        let parts = part.counted_test().unwrap_or(part).parts();
        waiting.extend(parts.into_iter().rev().map(|part| (part, unit)));
    }
    found
}

fn refusal(about: &Expr, cause: impl Into<String>, help: String) -> Problem {
    Problem::new(cause).at(&about.place).help(help)
}

/// `3d6!>4`
fn explodes_above(expr: &Expr) -> Option<Problem> {
    let Form::Binary(Operator::Compare(comparison), left, mark) = &expr.form else { return None };
    let (term, dice) = left.last_dice().filter(|(term, _)| term.spelling.bang_touches_sign)?;
    let exploding = mark.number().and_then(|face| face.try_into().ok()).map(|face| {
        let test = FaceTest { comparison: *comparison, face };
        let exploding = dice.with(DiceModifiers { explode: Some(Explode::On(test)), ..dice.modifiers });
        format!("to explode on {}, write `{exploding}`; ", test.describe())
    });
    let help = format!(
        "{}to count successes, write `successes({term} {comparison} {mark})`; to compare the sum, write \
         `({left}) {comparison} {mark}`",
        exploding.unwrap_or_default()
    );
    Some(refusal(expr, format!("`!{comparison}` could say which faces explode, or compare the exploded dice"), help))
}

/// `5d10x10` and `1d10x+2`. Any other number after the `x` is a factor.
fn x_for_explode(expr: &Expr, left: &Expr, right: &Expr) -> Option<Problem> {
    let (_, dice) =
        left.last_dice().filter(|(term, dice)| term.spelling.touches_x && dice.modifiers.explode.is_none())?;
    let can_explode = dice.modifiers.bare() == DiceModifiers::default();
    let exploding = dice.with(DiceModifiers { explode: Some(Explode::OnTopFace), ..dice.modifiers });
    let exploding = match &right.form {
        _ if right.spelling.bracketed || !can_explode => return None,
        _ if right.spelling.signed => format!("{exploding} + {right}"),
        Form::Negative(less) => format!("{exploding} - {less}"),
        &Form::Number(face) if dice.sides.number() == Some(face) => exploding,
        _ => return None,
    };
    let help = format!("to explode, write `{exploding}`; to multiply, write `{expr}`");
    Some(refusal(expr, "this `x` could explode the dice, or multiply them", help))
}

/// `8d4kh4!`
fn keeps_first(expr: &Expr, dice: &DiceExpr) -> Option<Problem> {
    expr.spelling.keeps_first.then(|| {
        let kept = dice.with(DiceModifiers { keep: dice.modifiers.keep, ..dice.modifiers.bare() });
        let help = format!(
            "to keep last, write `{expr}`; to keep first, make `{kept}` a rule, and read each kept die with `nth`"
        );
        refusal(expr, "these dice could be kept before they are rerolled or exploded, or after", help)
    })
}

/// The other side of a sign, and the number of the percentage on one side.
fn beside_a_percentage(expr: &Expr) -> Option<(&Expr, &Expr)> {
    let Form::Binary(_, left, right) = &expr.form else { return None };
    [(left, right), (right, left)].into_iter().find_map(|(other, percentage)| match &percentage.form {
        Form::Percent(number) if !percentage.spelling.bracketed && !number.has_dice() => Some((&**other, &**number)),
        _ => None,
    })
}

fn percent_of(expr: &Expr, unit: Quantity) -> Option<Problem> {
    let (roll, percent) = beside_a_percentage(expr)?;
    let could_be_percentage = unit == Quantity::Unknown && span(expr).is_none_or(|(_, most)| most <= 100);
    let help = format!(
        "for {percent} percent of the roll, write `({roll}) * {percent} / 100`; to multiply by {percent}, leave out the `%`"
    );
    (unit != Quantity::Percent && !could_be_percentage).then(|| {
        refusal(expr, format!("`{percent}%` here could be a part of the roll, or the plain number {percent}"), help)
    })
}

fn percent_more(expr: &Expr, unit: Quantity) -> Option<Problem> {
    let (other, percent) = beside_a_percentage(expr)?;
    let Form::Binary(sign, ..) = expr.form else { return None };
    let is_percentage = other.walk().any(|part| matches!(part.form, Form::Percent(_)));
    let is_bare_roll = other.has_dice() && span(other).is_some_and(|(_, most)| most < 100);
    let is_suspect = unit == Quantity::Points || unit == Quantity::Unknown && is_bare_roll;
    let help = format!(
        "to change it by {percent} percent, write `({other}) * (100 {sign} {percent}) / 100`; for the plain number, leave out the `%`"
    );
    (is_suspect && !is_percentage).then(|| {
        refusal(expr, format!("`{percent}%` here could be a part of `{other}`, or the plain number {percent}"), help)
    })
}

fn range(whole: &Expr) -> Option<Problem> {
    let Form::Binary(Operator::Minus, least, most) = &whole.form else { return None };
    let number = |end: &Expr| match &end.form {
        _ if end.spelling.bracketed => None,
        Form::Percent(inner) => inner.number(),
        _ => end.number(),
    };
    let least = number(least)?;
    let most = number(most).filter(|&most| most > least && !whole.spelling.bracketed)?;
    let dice = |count: i64, sides: i64| DiceModifiers::default().term(count, sides);
    let even = dice(1, (most - least).checked_add(1)?);
    let even = if least == 1 { even } else { format!("{even}{:+}", least - 1) };
    let peaked =
        if least > 1 && most % least == 0 { format!(" or `{}`", dice(least, most / least)) } else { String::new() };
    let difference = least - most;
    let help =
        format!("for a range from {least} to {most}, write `{even}`{peaked}; for the difference, write `{difference}`");
    Some(refusal(whole, format!("`{least}-{most}` could be a range, or a subtraction"), help))
}
