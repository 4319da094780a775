//! Formulas that have a value, but that most tables would read another way. Each warning gives both readings.

use super::graph::deep;
use super::syntax::DiceExpr;
use super::{Expr, Form, Sign};
use crate::dice::{Comparison, DiceModifiers, Explode, FaceTest};
use crate::error::Problem;

/// What a rule's value is a number of.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Quantity {
    Percent,
    Points,
    Unknown,
}

/// The warnings about a rule's whole formula. Those of [`sum_for_successes`] depend on how the rule is used.
pub(crate) fn misreadings(whole: &Expr, unit: Quantity) -> Vec<Problem> {
    let mut found = Vec::from_iter(range(whole));
    let mut counted = Vec::new();
    for part in whole.walk() {
        counted.extend(part.counted_test().map(std::ptr::from_ref));
        let is_counted = counted.contains(&std::ptr::from_ref(part));
        let warnings = match &part.form {
            Form::Dice(dice) => vec![keeps_first(part, dice), tens_and_units(part, dice)],
            Form::Binary(Sign::Compare(_), ..) if !is_counted => vec![explodes_above(part).or_else(|| foregone(part))],
            Form::Binary(Sign::Times, left, right) => vec![x_for_explode(part, left, right), percent_of(part, unit)],
            Form::Binary(Sign::Plus | Sign::Minus, ..) => vec![percent_more(part, unit)],
            _ => Vec::new(),
        };
        found.extend(warnings.into_iter().flatten());
    }
    found
}

fn warning(about: &Expr, reads_as: &str, help: String) -> Problem {
    Problem::new(format!("`{about}` {reads_as}")).at(&about.place).help(help)
}

/// The dice that a formula ends with, unless brackets part them from what follows.
fn last_dice(mut expr: &Expr) -> Option<(&Expr, &DiceExpr)> {
    loop {
        match &expr.form {
            _ if expr.spelling.bracketed => return None,
            Form::Dice(dice) => return Some((expr, dice)),
            Form::Binary(Sign::Plus | Sign::Minus | Sign::Times, _, last) | Form::Negative(last) => expr = last,
            _ => return None,
        }
    }
}

fn has_dice(expr: &Expr) -> bool {
    expr.walk().any(|part| matches!(part.form, Form::Dice(_)))
}

/// The least and the most of a formula of plain numbers and dice.
fn span(expr: &Expr) -> Option<(i64, i64)> {
    deep(|| match &expr.form {
        &Form::Number(number) => Some((number, number)),
        Form::Percent(inner) => span(inner),
        Form::Negative(inner) => {
            span(inner).and_then(|(least, most)| Some((most.checked_neg()?, least.checked_neg()?)))
        }
        Form::Dice(dice) => {
            let kept = dice.modifiers.keep.of(dice.count.number()? as u32).len() as i64;
            let (least, most) = dice.modifiers.range(dice.sides.number()?);
            Some((kept * least, kept * most))
        }
        Form::Binary(sign, a, b) => match (sign, span(a)?, span(b)?) {
            (Sign::Plus, a, b) => Some((a.0.checked_add(b.0)?, a.1.checked_add(b.1)?)),
            (Sign::Minus, a, b) => Some((a.0.checked_sub(b.1)?, a.1.checked_sub(b.0)?)),
            (Sign::Times, a @ (0.., _), b @ (0.., _)) => Some((a.0.checked_mul(b.0)?, a.1.checked_mul(b.1)?)),
            _ => None,
        },
        _ => None,
    })
}

/// A comparison whose left side ends in several dice.
struct ComparedPool<'a> {
    left: &'a Expr,
    term: &'a Expr,
    dice: &'a DiceExpr,
    comparison: Comparison,
    mark: &'a Expr,
}

impl<'a> ComparedPool<'a> {
    fn of(expr: &'a Expr) -> Option<Self> {
        let Form::Binary(Sign::Compare(comparison), left, mark) = &expr.form else { return None };
        let (term, dice) = last_dice(left)?;
        let most_dice = dice.count.number().map_or(u32::MAX, |count| count as u32);
        let is_pool = dice.modifiers.keep.of(most_dice).len() > 1 && !term.spelling.bang_touches_sign;
        (is_pool && !has_dice(mark)).then_some(Self { left, term, dice, comparison: *comparison, mark })
    }

    /// Whether it holds, if it is plain before any die is rolled.
    fn outcome(&self) -> Option<bool> {
        let (least, most) = span(self.left)?;
        let (mark, _) = span(self.mark)?;
        let [first, others @ ..] =
            [least, most, mark.clamp(least, most.max(least))].map(|sum| self.comparison.holds(sum, mark));
        others.iter().all(|&other| other == first).then_some(first)
    }

    fn warning(&self, about: &Expr, so: &str) -> Problem {
        let Self { left, term, comparison, mark, .. } = self;
        let help = format!(
            "to count the dice that show {}, write `successes({term} {comparison} {mark})`; to compare the sum, \
             write `({left}) {comparison} {mark}`",
            comparison.describe(mark)
        );
        warning(about, &format!("compares the sum of the dice, so it {so}"), help)
    }
}

fn foregone(expr: &Expr) -> Option<Problem> {
    let pool = ComparedPool::of(expr)?;
    Some(pool.warning(expr, if pool.outcome()? { "always holds" } else { "never holds" }))
}

/// The warning that a comparison of a sum deserves if its result is used as a number.
/// `marks` are the values that its right side can have, if they are known.
pub(crate) fn sum_for_successes(expr: &Expr, marks: Option<&[i64]>) -> Option<Problem> {
    let pool = ComparedPool::of(expr).filter(|pool| pool.outcome().is_none())?;
    let sides = pool.dice.sides.number();
    let one_die_could = |&mark: &i64| {
        sides.is_none_or(|sides| mark <= DiceModifiers { explode: None, ..pool.dice.modifiers }.range(sides).1)
    };
    marks.is_none_or(|marks| marks.iter().any(one_die_could)).then(|| pool.warning(expr, "is 0 or 1"))
}

fn explodes_above(expr: &Expr) -> Option<Problem> {
    let Form::Binary(Sign::Compare(comparison), left, mark) = &expr.form else { return None };
    let (_, dice) = last_dice(left).filter(|(term, _)| term.spelling.bang_touches_sign)?;
    let face = mark.number().and_then(|face| face.try_into().ok())?;
    let test = FaceTest { comparison: *comparison, face };
    let exploding = dice.with(DiceModifiers { explode: Some(Explode::On(test)), ..dice.modifiers });
    let help =
        format!("to explode on {}, write `{exploding}`; to compare, write `{expr}`, with the spaces", test.describe());
    Some(warning(expr, "explodes on the top face and then compares the sum, so it is 0 or 1", help))
}

fn x_for_explode(expr: &Expr, left: &Expr, right: &Expr) -> Option<Problem> {
    let (_, dice) =
        last_dice(left).filter(|(term, dice)| term.spelling.touches_x && dice.modifiers.explode.is_none())?;
    let with = |explode| dice.with(DiceModifiers { explode: Some(explode), ..dice.modifiers });
    let exploding = match &right.form {
        _ if right.spelling.bracketed => return None,
        _ if right.spelling.signed => format!("{} + {right}", with(Explode::OnTopFace)),
        Form::Negative(less) => format!("{} - {less}", with(Explode::OnTopFace)),
        &Form::Number(face) if dice.sides.number() == Some(face) => with(Explode::OnTopFace),
        &Form::Number(face) if face < dice.sides.number()? => {
            with(Explode::On(FaceTest { comparison: Comparison::AtLeast, face: face as i32 }))
        }
        _ => return None,
    };
    let problem = Problem::new(format!("this `x` multiplies, as in `{expr}`")).at(&expr.place);
    Some(problem.help(format!("to explode, write `{exploding}`; to multiply, write `{expr}`")))
}

fn keeps_first(expr: &Expr, dice: &DiceExpr) -> Option<Problem> {
    let kept = dice.with(DiceModifiers { reroll: None, explode: None, ..dice.modifiers });
    let problem = Problem::new(format!("these dice are rerolled and exploded before any is kept, as in `{expr}`"));
    let help = format!(
        "write `{expr}` for that. No term keeps first; for that, make `{kept}` a rule, and read each kept die with `nth`"
    );
    expr.spelling.keeps_first.then(|| problem.at(&expr.place).help(help))
}

impl DiceExpr {
    /// The formula that most tables mean by a die such as `d66`.
    pub fn as_digits(&self) -> Option<String> {
        let digits = self.sides.number().filter(|_| !self.sides.spelling.bracketed)?.to_string();
        let are_dice = digits.len() > 1 && digits.bytes().all(|digit| b"468".contains(&digit));
        // These two are powers and multiples that real tables use.
        let is_read_so = are_dice && !matches!(digits.as_str(), "48" | "64") && self.count.number() == Some(1);
        let dice = digits.chars().zip((0..digits.len() as u32).rev()).map(|(sides, power)| match power {
            0 => format!("1d{sides}"),
            _ => format!("1d{sides} * {}", 10_i64.saturating_pow(power)),
        });
        is_read_so.then(|| dice.collect::<Vec<_>>().join(" + "))
    }
}

fn tens_and_units(expr: &Expr, dice: &DiceExpr) -> Option<Problem> {
    let sides = &dice.sides;
    let help = format!("for a die for each digit, write `{}`; for one die, write `1d({sides})`", dice.as_digits()?);
    Some(warning(expr, &format!("is one die of {sides} sides"), help))
}

/// The other side of a sign, and the number of the percentage on one side.
fn beside_a_percentage(expr: &Expr) -> Option<(&Expr, &Expr)> {
    let Form::Binary(_, left, right) = &expr.form else { return None };
    [(left, right), (right, left)].into_iter().find_map(|(other, percentage)| match &percentage.form {
        Form::Percent(number) if !percentage.spelling.bracketed && !has_dice(number) => Some((&**other, &**number)),
        _ => None,
    })
}

fn percent_of(expr: &Expr, unit: Quantity) -> Option<Problem> {
    let (roll, percent) = beside_a_percentage(expr)?;
    let could_be_percentage = unit == Quantity::Unknown && span(expr).is_none_or(|(_, most)| most <= 100);
    let help = format!(
        "for {percent} percent of the roll, write `({roll}) * {percent} / 100`; to multiply by {percent}, leave out the `%`"
    );
    (unit != Quantity::Percent && !could_be_percentage)
        .then(|| warning(expr, &format!("multiplies by {percent}"), help))
}

fn percent_more(expr: &Expr, unit: Quantity) -> Option<Problem> {
    let (other, percent) = beside_a_percentage(expr)?;
    let Form::Binary(sign, ..) = expr.form else { return None };
    let is_percentage = other.walk().any(|part| matches!(part.form, Form::Percent(_)));
    let is_bare_roll = has_dice(other) && span(other).is_some_and(|(_, most)| most < 100);
    let is_suspect = unit == Quantity::Points || unit == Quantity::Unknown && is_bare_roll;
    let help = format!(
        "to change it by {percent} percent, write `({other}) * (100 {sign} {percent}) / 100`; for the plain number, leave out the `%`"
    );
    (is_suspect && !is_percentage)
        .then(|| warning(expr, &format!("reads `{percent}%` as the plain number {percent}"), help))
}

fn range(whole: &Expr) -> Option<Problem> {
    let Form::Binary(Sign::Minus, least, most) = &whole.form else { return None };
    let number = |end: &Expr| match &end.form {
        _ if end.spelling.bracketed => None,
        Form::Percent(inner) => inner.number(),
        _ => end.number(),
    };
    let least = number(least)?;
    let most = number(most).filter(|&most| most > least && !whole.spelling.bracketed)?;
    let even = match least {
        0 => format!("1d{}-1", most.checked_add(1)?),
        1 => format!("1d{most}"),
        _ => format!("1d{}+{}", most - least + 1, least - 1),
    };
    let peaked = if least > 1 && most % least == 0 { format!(" or `{least}d{}`", most / least) } else { String::new() };
    let difference = least - most;
    let help =
        format!("for a range from {least} to {most}, write `{even}`{peaked}; for the difference, write `{difference}`");
    Some(warning(whole, &format!("is a subtraction, which gives {difference}"), help))
}
