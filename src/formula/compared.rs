//! A comparison of several dice, which is of their sum here and counts successes in other rollers.

use super::graph::deep;
use super::syntax::DiceExpr;
use super::{Expr, Form, Operator};
use crate::dice::Comparison;
use crate::error::Problem;

/// A comparison such as `6d10 >= 7`, to check for ambiguity: munus compares the sum, but other rollers count successes.
pub(crate) struct ComparedSum<'a> {
    whole: &'a Expr,
    left: &'a Expr,
    /// The last dice term in `left`, the left side of the comparison `whole`.
    term: &'a Expr,
    dice: &'a DiceExpr,
    /// The most dice that `term` can keep: 3 for `4d6kh3`.
    kept: usize,
    comparison: Comparison,
    /// The right side: the `7` of `6d10 >= 7`.
    mark: &'a Expr,
}

impl<'a> ComparedSum<'a> {
    pub fn of(whole: &'a Expr) -> Option<Self> {
        let Form::Binary(Operator::Compare(comparison), left, mark) = &whole.form else { return None };
        let (term, dice) = left.last_dice()?;
        let kept = dice.modifiers.keep.of(dice.count.number().map_or(u32::MAX, |count| count as u32)).len();
        let is_pool = kept > 1 && !term.spelling.bang_touches_sign;
        (is_pool && !mark.has_dice()).then_some(Self { whole, left, term, dice, kept, comparison: *comparison, mark })
    }

    /// Its refusal, if it is in doubt wherever it stands. `marks` are the values of its right side, if they are known.
    pub fn in_doubt(&self, marks: Option<&[i64]>) -> Option<Problem> {
        if let Some(holds) = self.outcome() {
            return Some(self.refusal(if holds { ", so it always holds" } else { ", so it never holds" }));
        }
        let (least, most) = self.faces()?;
        let is_like_successes = self.kept >= 3
            && matches!(self.comparison, Comparison::More | Comparison::AtLeast)
            && !self.dice.modifiers.fate
            && !self.is_subtracted()
            && marks?.iter().all(|mark| (least..=most).contains(mark));
        is_like_successes.then(|| self.refusal(", but in other rollers it counts successes"))
    }

    /// Its refusal, if it is in doubt where its result is used as a number.
    pub fn in_doubt_as_a_number(&self, marks: Option<&[i64]>) -> Option<Problem> {
        let one_die_could = |&mark: &i64| self.faces().is_none_or(|(_, most)| mark <= most);
        let is_in_doubt = marks.is_none_or(|marks| marks.iter().any(one_die_could));
        is_in_doubt.then(|| self.refusal(", so it is 0 or 1, but it is used as a number"))
    }

    /// The least and the most that one roll of one die shows.
    fn faces(&self) -> Option<(i64, i64)> {
        Some(self.dice.modifiers.bare().range(self.dice.sides.number()?))
    }

    fn is_subtracted(&self) -> bool {
        let mut lasts = std::iter::successors(Some(self.left), |part| match &part.form {
            Form::Binary(_, _, last) => Some(last),
            _ => None,
        });
        lasts.any(|part| matches!(part.form, Form::Binary(Operator::Minus, ..) | Form::Negative(_)))
    }

    /// Whether it holds, if that is plain before any die is rolled.
    fn outcome(&self) -> Option<bool> {
        let (least, most) = span(self.left)?;
        let (mark, _) = span(self.mark)?;
        let [first, others @ ..] =
            [least, most, mark.clamp(least, most.max(least))].map(|sum| self.comparison.holds(sum, mark));
        others.iter().all(|&other| other == first).then_some(first)
    }

    fn refusal(&self, why: &str) -> Problem {
        let Self { whole, left, term, comparison, mark, .. } = self;
        let help = format!(
            "to count the dice that show {}, write `successes({term} {comparison} {mark})`; to compare the sum, \
             write `({left}) {comparison} {mark}`",
            comparison.describe(mark)
        );
        Problem::new(format!("`{whole}` compares the sum of the dice{why}")).at(&whole.place).help(help)
    }
}

/// The least and the most of a formula of plain numbers and dice.
pub(super) fn span(expr: &Expr) -> Option<(i64, i64)> {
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
            (Operator::Plus, a, b) => Some((a.0.checked_add(b.0)?, a.1.checked_add(b.1)?)),
            (Operator::Minus, a, b) => Some((a.0.checked_sub(b.1)?, a.1.checked_sub(b.0)?)),
            (Operator::Times, a @ (0.., _), b @ (0.., _)) => Some((a.0.checked_mul(b.0)?, a.1.checked_mul(b.1)?)),
            _ => None,
        },
        _ => None,
    })
}
