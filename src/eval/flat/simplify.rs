//! Arithmetic and lookups, built in their simplest form.
//!
//! Constants move outwards through sums, and comparisons inwards through whatever keeps order. So
//! `100 * lost / 30 >= 40` becomes `lost >= 12`, and neither the product nor the quotient is worked out.

use super::{Bounds, DiceOp, Flat, Op, ValueId};
use crate::formula::Arithmetic::{self, *};
use crate::formula::graph::deep;
use crate::formula::steps::StepFunction;

/// A lookup with more steps than this is made once, and not again for each thing that follows from it.
const MAX_JOINED: usize = 256;

impl Flat {
    pub(super) fn apply(&mut self, arithmetic: Arithmetic, a: ValueId, b: ValueId) -> ValueId {
        if let Some(joined) = self.join([a, b], |[a, b]| arithmetic.apply(a, b).unwrap_or(0)) {
            return joined;
        }
        let commutes = matches!(arithmetic, Add | Multiply | Min | Max | Equal);
        let rank = |val| (self.known(val).is_some(), val);
        let (a, b) = if commutes && rank(a) > rank(b) { (b, a) } else { (a, b) };
        let (of_a, of_b) = (self.bounds(a), self.bounds(b));
        let tame = of_a.is_tame() && of_b.is_tame();
        match (arithmetic, self.known(a), self.known(b)) {
            (Add | Subtract, _, Some(0)) | (Multiply | Divide, _, Some(1)) => a,
            (Min, ..) if of_a.most <= of_b.least => a,
            (Min, ..) if of_b.most <= of_a.least => b,
            (Max, ..) if of_a.least >= of_b.most => a,
            (Max, ..) if of_b.least >= of_a.most => b,
            (Equal, _, Some(number)) => self.between(a, number, number),
            (AtMost, _, Some(most)) => self.between(a, i64::MIN, most),
            (AtMost, Some(least), _) => self.between(b, least, i64::MAX),
            (Equal | AtMost, ..) if tame => {
                // Both comparisons of two values, either way round, share one difference.
                let swapped = self.offset(a).0 > self.offset(b).0;
                let gap = if swapped { self.sum(Subtract, b, a) } else { self.sum(Subtract, a, b) };
                match (arithmetic, swapped) {
                    (Equal, _) => self.between(gap, 0, 0),
                    (_, false) => self.between(gap, i64::MIN, 0),
                    (_, true) => self.between(gap, 0, i64::MAX),
                }
            }
            (Add | Subtract, ..) if tame => self.sum(arithmetic, a, b),
            _ => self.as_written(arithmetic, a, b),
        }
    }

    pub(super) fn apply_number(&mut self, arithmetic: Arithmetic, a: ValueId, b: i64) -> ValueId {
        let b = self.number(b);
        self.apply(arithmetic, a, b)
    }

    fn as_written(&mut self, arithmetic: Arithmetic, a: ValueId, b: ValueId) -> ValueId {
        let (bounds, _) = Bounds::apply(arithmetic, self.bounds(a), self.bounds(b));
        self.add(Op::Arithmetic(arithmetic, a, b), bounds)
    }

    /// A tame value as something plus a constant.
    pub(super) fn offset(&mut self, val: ValueId) -> (ValueId, i64) {
        match self[val] {
            Op::Number(number) => (self.number(0), number),
            Op::Arithmetic(Add, a, b) if self.bounds(a).is_tame() && self.bounds(b).is_tame() => {
                self.known(b).map_or((val, 0), |number| (a, number))
            }
            _ => (val, 0),
        }
    }

    fn sum(&mut self, sign: Arithmetic, a: ValueId, b: ValueId) -> ValueId {
        let ((a, to_a), (b, to_b), zero) = (self.offset(a), self.offset(b), self.number(0));
        let constant = self.number(if sign == Add { to_a + to_b } else { to_a - to_b });
        let rest = match sign {
            _ if b == zero => a,
            Subtract if a == b => return constant,
            Subtract if a == zero => return self.as_written(Subtract, constant, b),
            Subtract => self.as_written(Subtract, a, b),
            _ if a == zero => b,
            _ => self.as_written(Add, a.min(b), a.max(b)),
        };
        if constant == zero { rest } else { self.as_written(Add, rest, constant) }
    }

    pub(super) fn between(&mut self, of: ValueId, least: i64, most: i64) -> ValueId {
        self.lookup(of, &StepFunction::between(least, most))
    }

    pub(super) fn lookup(&mut self, of: ValueId, steps: &StepFunction) -> ValueId {
        let bounds = self.bounds(of);
        let steps = steps.trimmed(bounds.least, bounds.most);
        if steps.then.is_empty() {
            return self.number(steps.first);
        }
        if let Some((inner, steps)) = self.inwards(of, &steps) {
            return deep(|| self.lookup(inner, &steps));
        }
        if bounds == Bounds::TRUTH && steps.values().eq([0, 1]) {
            return of;
        }
        let bounds = Bounds::of(steps.values());
        self.add(Op::Lookup(of, steps.into()), bounds)
    }

    /// The same lookup, made in what `of` is worked out from. The thresholds lie within its bounds.
    fn inwards(&self, of: ValueId, steps: &StepFunction) -> Option<(ValueId, StepFunction)> {
        let (arithmetic, inner, by) = match &self[of] {
            Op::Lookup(inner, first) if first.then.len() <= MAX_JOINED => {
                return Some((*inner, first.map(|value| steps.at(value))));
            }
            &Op::Arithmetic(arithmetic, inner, by) if [of, inner, by].iter().all(|&val| self.bounds(val).is_tame()) => {
                (arithmetic, inner, self.known(by)?)
            }
            _ => return None,
        };
        let least_giving: fn(i64, i64) -> i64 = match arithmetic {
            Add => |from, by| from - by,
            Multiply if by > 0 => |from, by| (from + by - 1).div_euclid(by),
            Divide if by > 0 => |from, by| from * by,
            Min | Max => |from, _| from,
            _ => return None,
        };
        Some((
            inner,
            StepFunction::new(steps.first, steps.then.iter().map(|&(from, value)| (least_giving(from, by), value))),
        ))
    }

    /// What a value is a lookup in, if anything. A truth is a lookup in itself.
    pub(super) fn subject(&self, val: ValueId) -> Option<ValueId> {
        match self[val] {
            Op::Lookup(of, ref steps) if steps.then.len() <= MAX_JOINED => Some(of),
            _ => (self.bounds(val) == Bounds::TRUTH).then_some(val),
        }
    }

    /// A function of constants and of lookups in one value, as a single lookup.
    pub fn join<const N: usize>(&mut self, vals: [ValueId; N], join: impl Fn([i64; N]) -> i64) -> Option<ValueId> {
        let mut subjects = vals.iter().filter(|&&val| self.known(val).is_none()).map(|&val| self.subject(val));
        let Some(subject) = subjects.next() else {
            return Some(self.number(join(vals.map(|val| self.bounds(val).least))));
        };
        let subject = subject.filter(|_| subjects.all(|other| other == subject))?;
        let all = vals.map(|val| match &self[val] {
            Op::Number(number) => StepFunction::new(*number, []),
            Op::Lookup(_, steps) if steps.then.len() <= MAX_JOINED => StepFunction::clone(steps),
            _ => StepFunction::between(1, 1),
        });
        Some(self.lookup(subject, &StepFunction::join(all.each_ref(), join)))
    }

    /// The count and the sides must be ones that can be rolled.
    pub(super) fn dice(&mut self, roll: DiceOp) -> ValueId {
        let bounds = Bounds::of_dice(roll.term.modifiers, self.bounds(roll.count), self.bounds(roll.sides), roll.query);
        self.add(Op::Dice(roll.into()), bounds)
    }
}
