//! Conditions and choices, built in their simplest form.

use indexmap::IndexMap;

use super::{Bounds, DiceOp, Flat, Op, ValueId};
use crate::dice::PoolQuery;
use crate::formula::Arithmetic;
use crate::formula::graph::DiceTerm;
use crate::formula::steps::StepFunction;

/// How far we look into a chain of conditions, so that a long one compiles in linear time.
const REACH: usize = 8;

/// A key that groups the arms of a switch that can merge into one operation: all constants, like rolls, or a lone arm.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum ArmGroup {
    Numbers,
    Dice(DiceTerm, PoolQuery<()>),
    Alone(ValueId),
}

impl Flat {
    pub(super) fn holds(&mut self, val: ValueId) -> ValueId {
        if self.bounds(val) == Bounds::TRUTH && matches!(self[val], Op::Lookup(..) | Op::All(_)) {
            return val;
        }
        self.lookup(val, &StepFunction::points_over([(0, 0, 0)], 1))
    }

    fn not(&mut self, val: ValueId) -> ValueId {
        self.between(val, 0, 0)
    }

    fn conjuncts<'a>(&'a self, truth: &'a ValueId) -> &'a [ValueId] {
        match &self[*truth] {
            Op::All(all) if all.len() <= REACH => all,
            _ => std::slice::from_ref(truth),
        }
    }

    fn both(&mut self, a: ValueId, b: ValueId) -> ValueId {
        let mut all = self.conjuncts(&a).to_vec();
        for next in self.conjuncts(&b).to_owned() {
            match all.iter().position(|&other| self.subject(other) == self.subject(next)) {
                Some(at) => all[at] = self.join([all[at], next], |[a, b]| a & b).unwrap_or(next),
                None => all.push(next),
            }
        }
        if all.iter().any(|&truth| self.known(truth) == Some(0)) {
            return self.number(0);
        }
        all.retain(|&truth| self.known(truth).is_none());
        all.sort_unstable();
        match all[..] {
            [] => self.number(1),
            [only] => only,
            _ => self.add(Op::All(all), Bounds::TRUTH),
        }
    }

    /// Whether `b` plainly holds wherever `a` does. The subjects are compared first, since `both` stores what it makes.
    fn implies(&mut self, a: ValueId, b: ValueId) -> bool {
        let tests = |truth| self.conjuncts(&a).iter().any(|&own| self.subject(own) == self.subject(truth));
        self.conjuncts(&b).iter().all(|&truth| tests(truth)) && self.both(a, b) == a
    }

    pub(super) fn select(&mut self, condition: ValueId, then: ValueId, otherwise: ValueId) -> ValueId {
        let condition = self.holds(condition);
        match self.known(condition) {
            Some(0) => otherwise,
            Some(_) => then,
            None => {
                let otherwise = self.unless(condition, otherwise, REACH);
                self.choose(condition, then, otherwise)
            }
        }
    }

    /// A chain of choices, without those that cannot be taken unless `condition` holds.
    fn unless(&mut self, condition: ValueId, chain: ValueId, reach: usize) -> ValueId {
        match self[chain].clone() {
            Op::Select(next, then, rest) if reach > 0 => match self.unless(condition, rest, reach - 1) {
                shorter if self.implies(next, condition) => shorter,
                shorter if shorter != rest => self.choose(next, then, shorter),
                _ => chain,
            },
            Op::Lookup(last, steps) if matches!(self[last], Op::All(_)) && self.implies(last, condition) => {
                self.number(steps.first)
            }
            _ => chain,
        }
    }

    fn choose(&mut self, condition: ValueId, then: ValueId, otherwise: ValueId) -> ValueId {
        if then == otherwise {
            return then;
        }
        if let Some(joined) = self.join([condition, then, otherwise], |[holds, a, b]| if holds != 0 { a } else { b }) {
            return joined;
        }
        let bounds = self.bounds(then).or(self.bounds(otherwise));
        let (when, other, constant) = match (self.known(then), self.known(otherwise)) {
            (_, Some(constant)) if bounds == Bounds::TRUTH => (condition, then, constant),
            (Some(constant), _) if bounds == Bounds::TRUTH => (self.not(condition), otherwise, constant),
            _ => return self.add(Op::Select(condition, then, otherwise), bounds),
        };
        // `a or b` is `not (not a and not b)`, so that conjunctions are all that there is to merge.
        if constant == 0 {
            return self.both(when, other);
        }
        let fails = self.not(other);
        let neither = self.both(when, fails);
        self.not(neither)
    }

    /// The first of two values that is not 0.
    pub(super) fn either(&mut self, first: ValueId, second: ValueId) -> ValueId {
        if first == second || self.known(second) == Some(0) { first } else { self.select(first, first, second) }
    }

    /// The case with the value of `on`, else `otherwise`. Seventeen weapons become one roll and one sum.
    pub(super) fn switch(&mut self, on: ValueId, cases: &[(i64, ValueId)], otherwise: ValueId) -> ValueId {
        if cases.iter().all(|case| case.1 == otherwise) {
            return otherwise;
        }
        let arms: Vec<ValueId> = cases.iter().map(|case| case.1).chain([otherwise]).collect();
        let labels: Vec<i64> = cases.iter().map(|case| case.0).collect();
        if !arms.iter().all(|&arm| self.bounds(arm).is_tame()) {
            return self.by_family(on, &labels, &arms);
        }
        let (rests, offsets): (Vec<ValueId>, Vec<i64>) = arms.iter().map(|&arm| self.offset(arm)).unzip();
        let (rest, offset) = (self.by_family(on, &labels, &rests), self.table(on, &labels, &offsets));
        self.apply(Arithmetic::Add, rest, offset)
    }

    /// The value that goes with the label that `on` is, else the last.
    fn table(&mut self, on: ValueId, labels: &[i64], values: &[i64]) -> ValueId {
        let points = labels.iter().zip(values).map(|(&label, &value)| (label, label, value));
        self.lookup(on, &StepFunction::points_over(points, values[labels.len()]))
    }

    fn by_family(&mut self, on: ValueId, labels: &[i64], arms: &[ValueId]) -> ValueId {
        let family = |flat: &Self, arm: ValueId| match flat[arm] {
            Op::Number(_) => ArmGroup::Numbers,
            Op::Dice(ref roll) if !flat.links_answers => ArmGroup::Dice(roll.term, roll.query.map(drop)),
            _ => ArmGroup::Alone(arm),
        };
        let mut families: IndexMap<ArmGroup, Vec<usize>> = IndexMap::new();
        for (index, &arm) in arms.iter().enumerate() {
            families.entry(family(self, arm)).or_default().push(index);
        }
        let mut chosen = None;
        for (family, members) in families {
            // The last member stands in wherever its family is not chosen.
            let own: Vec<i64> = members[..members.len() - 1].iter().map(|&arm| labels[arm]).collect();
            let merged = self.merge(family, on, &own, &members.iter().map(|&arm| arms[arm]).collect::<Vec<_>>());
            let belongs: Vec<i64> = (0..arms.len()).map(|arm| members.binary_search(&arm).is_ok().into()).collect();
            let belongs = self.table(on, labels, &belongs);
            chosen = Some(chosen.map_or(merged, |others| self.select(belongs, merged, others)));
        }
        chosen.unwrap_or(on)
    }

    fn merge(&mut self, family: ArmGroup, on: ValueId, labels: &[i64], arms: &[ValueId]) -> ValueId {
        match family {
            ArmGroup::Alone(val) => val,
            ArmGroup::Numbers => {
                self.table(on, labels, &arms.iter().map(|&arm| self.bounds(arm).least).collect::<Vec<_>>())
            }
            ArmGroup::Dice(term, query) => {
                let mut merged = |part: usize| {
                    let parts: Vec<ValueId> = arms.iter().map(|&arm| self[arm].parts()[part]).collect();
                    self.by_family(on, labels, &parts)
                };
                let roll = DiceOp {
                    term,
                    count: merged(0),
                    sides: merged(1),
                    query: query.map(|()| merged(2)),
                    earlier: Vec::new(),
                };
                self.dice(roll)
            }
        }
    }
}
