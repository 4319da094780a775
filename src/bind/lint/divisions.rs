//! Divisions that would round away all that they were written for, such as `1d6 + 2/100` or `lost / health`.

use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};

use crate::bind::frame::FormulaFrame;
use crate::error::{Error, Problem, Source};
use crate::eval::Bounds;
use crate::formula::misread::Quantity;
use crate::formula::{Expr, Form, Operator};
use crate::rules::book::RuleBook;

/// The whole of a percentage.
const HUNDRED: i64 = 100;

/// A lint that collects the divisions in formulas, to refuse those that round away to nothing, as `2/100` does.
#[derive(Default)]
pub(in crate::bind) struct Divisions {
    /// The keys of the rules whose values sort men, where a lost fraction makes ties.
    pub rankings: IndexSet<&'static str>,
    /// Each suspect division, by its source and its range of bytes there.
    seen: IndexMap<(*const Source, usize, usize), Division>,
}

/// One suspect division, with the bounds of its dividend (`top`) and divisor over everyone whom it was bound for.
struct Division {
    problem: Problem,
    doubt: RoundingRisk,
    top: Bounds,
    bottom: Bounds,
    /// Whether the quotient is known to reach 1 for someone.
    reaches_one: bool,
}

/// Why a division is suspected of losing its fraction by mistake, which decides what evidence refuses it.
#[derive(Clone, Copy)]
pub(in crate::bind) enum RoundingRisk {
    /// Its form is enough to refuse it, as with `3/2 * damage` or `wins / (wins + losses)`.
    Certain,
    /// It has only numbers and dice. Refused if always 0, as `2/100` and `1d6/10` are.
    Fraction,
    /// It divides a percentage. Refused if that is by 100 or more, and is not known to reach 1.
    Percentage,
    /// It is in a rule that ranks men. `is_all`: it is the whole formula. `is_percent`: it divides a percentage.
    Ranking { is_all: bool, is_percent: bool },
}

impl Division {
    fn is_rounded_away(&self) -> bool {
        let Self { top, bottom, .. } = *self;
        let is_zero = top.least >= 0 && top.most > 0 && top.most < bottom.least;
        let is_share = bottom.least >= HUNDRED && !self.reaches_one && top.only() != Some(0);
        match self.doubt {
            RoundingRisk::Certain => true,
            RoundingRisk::Fraction => is_zero && (top.only().is_some() || bottom.least % 10 == 0),
            RoundingRisk::Percentage => is_share,
            RoundingRisk::Ranking { is_all, is_percent } => {
                (is_zero && top.only().is_none())
                    || (is_percent && is_share)
                    || (is_all && (is_share || bottom.only().is_none()))
            }
        }
    }
}

impl Divisions {
    pub fn rounded_away(&self) -> Error {
        let lost = self.seen.values().filter(|division| division.is_rounded_away());
        Error { problems: lost.map(|division| division.problem.clone()).collect() }
    }

    /// Notes a division in a rule, with the bounds of its two sides as they were just bound for someone.
    pub fn note(&mut self, rule: &str, (division, doubt): (&Expr, RoundingRisk), [top, bottom]: [Bounds; 2]) {
        let Form::Binary(_, a, b) = &division.form else { return };
        let place = &division.place;
        let seen = self.seen.entry((Arc::as_ptr(&place.source), place.span.start, place.span.end));
        let seen = seen.or_insert_with(|| {
            let cause = format!("in `{rule}`: `/` keeps only whole numbers, so `{division}` loses its fraction");
            let [a, b] = [a, b].map(|part| if part.parts().len() < 2 { part.to_string() } else { format!("({part})") });
            let help = format!(
                "to keep it, multiply before you divide, as in `100 * {a} / {b}`, and count whatever it is added to or \
                 compared with in hundredths too; to round down, write `floor({division})`"
            );
            Division { problem: Problem::new(cause).at(place).help(help), doubt, top, bottom, reaches_one: false }
        });
        (seen.top, seen.bottom) = (seen.top.or(top), seen.bottom.or(bottom));
        // Nothing is known of a counter, and a percentage that stops at 100 is a fraction until then.
        seen.reaches_one |= top.most > bottom.most && top.most < i32::MAX.into();
        if matches!(doubt, RoundingRisk::Certain) {
            seen.doubt = doubt;
        }
    }

    /// The division that a form of the formula `whole` is, or has for a factor, if there is cause to doubt it.
    pub fn doubt<'e>(
        &self,
        book: &RuleBook,
        frame: &FormulaFrame,
        whole: Option<&Expr>,
        expr: &'e Expr,
    ) -> Option<(&'e Expr, RoundingRisk)> {
        let has = |formula: &Expr, unit| formula.walk().filter_map(Expr::word).any(|word| book.unit(word) == unit);
        let Form::Binary(sign @ (Operator::Times | Operator::Over), top, bottom) = &expr.form else { return None };
        let (top, bottom) = (&**top, &**bottom);
        if *sign == Operator::Times {
            return [top, bottom].into_iter().find(|factor| is_fraction(factor)).map(|it| (it, RoundingRisk::Certain));
        }
        // Whoever multiplies first has thought of the rounding.
        if top.walk().any(|part| matches!(part.form, Form::Binary(Operator::Times, ..))) {
            return None;
        }
        let is_of_health = matches!(last_key(bottom), Some("health" | "unit_points")) && has(top, Quantity::Points);
        let doubt = if is_of_health || is_part_of_sum(top, bottom) {
            RoundingRisk::Certain
        } else if top.walk().all(|part| part.word().is_none()) && bottom.walk().all(|part| part.word().is_none()) {
            RoundingRisk::Fraction
        } else if self.rankings.contains(&*frame.word) {
            let is_all = whole.is_some_and(|whole| match &whole.form {
                Form::Negative(inner) => **inner == *expr,
                _ => whole == expr,
            });
            RoundingRisk::Ranking { is_all, is_percent: has(top, Quantity::Percent) }
        } else if has(top, Quantity::Percent) {
            RoundingRisk::Percentage
        } else {
            return None;
        };
        Some((expr, doubt))
    }
}

/// `3/2`, as in `3/2 * damage`.
fn is_fraction(expr: &Expr) -> bool {
    let Form::Binary(Operator::Over, top, bottom) = &expr.form else { return false };
    top.number().zip(bottom.number()).and_then(|(top, bottom)| top.checked_rem(bottom)).is_some_and(|rest| rest != 0)
}

/// `wins` of `wins + losses`.
fn is_part_of_sum(part: &Expr, whole: &Expr) -> bool {
    let is_in = |sum: &Expr| matches!(sum.form, Form::Binary(Operator::Plus, ..)) && sum.parts().contains(&part);
    part.word().is_some() && whole.walk().any(is_in)
}

fn last_key(expr: &Expr) -> Option<&str> {
    expr.word()?.rsplit('.').next()
}
