//! Counters that grow without end, though past some point it makes no difference.
//!
//! Once momentum has lifted the attack rate over 100, every further value of it plays alike. So one state can stand
//! for them all. Range analysis finds that point, for any rule.

use super::budget::{Budget, SolveResult};
use super::drift::DEPTH;
use super::model::{StateModel, StatePhase};
use crate::eval::flat::{Bounds, Flat, Op, ValueId};
use crate::formula::Arithmetic::{Max, Min};

/// A cap further from 0 than this would save nothing.
const FURTHEST: i64 = 1 << 16;

/// Caps each part that holds a slot, unless that slot is pinned.
pub(super) fn apply(model: &mut StateModel, budget: &mut Budget) -> SolveResult<()> {
    for part in 0..model.parts.len() {
        if model.parts[part].may_be_capped {
            model.parts[part].cap = cap(model, part, budget)?;
        }
    }
    Ok(())
}

/// The narrowest bounds that we can find, beyond each end of which all of a part's values play alike.
fn cap(model: &StateModel, part: usize, budget: &mut Budget) -> SolveResult<Bounds> {
    let Some(val) = model.parts[part].val else { return Ok(Bounds::ANY) };
    let mut probe = CapProbe::new(model, part, val);
    budget.spend(2000 * probe.readers.len())?;
    let whole = model.flat.bounds(val);
    let near = whole.cut_to(Bounds::around_zero(FURTHEST));
    let most = furthest(near.most, near.least, |from| probe.plays_alike(Bounds::new(from, whole.most)));
    let most = most.unwrap_or(whole.most);
    let least = furthest(near.least, near.most.min(most), |to| probe.plays_alike(Bounds::new(whole.least, to)));
    Ok(Bounds::new(least.unwrap_or(whole.least), most))
}

/// Bisects from `start` towards `goal`, for as far as something holds.
fn furthest(mut start: i64, mut goal: i64, mut holds: impl FnMut(i64) -> bool) -> Option<i64> {
    if !holds(start) {
        return None;
    }
    while start != goal {
        let (middle, back) = (goal + (start - goal) / 2, (start - goal).signum());
        if holds(middle) { start = middle } else { goal = middle + back }
    }
    Some(start)
}

/// What is known of a computed value while a [`CapProbe`] confines one state variable to a range of values.
#[derive(Clone, Copy)]
struct ValueFacts {
    bounds: Bounds,
    /// Whether it is the same wherever in that range the variable lies.
    heedless: bool,
}

/// A test of whether all values of one state variable (`val`) within a range play alike, so that it can be capped.
struct CapProbe<'a> {
    flat: &'a Flat,
    val: ValueId,
    /// Every value that depends on the variable, operands first.
    readers: Vec<ValueId>,
    known: Vec<ValueFacts>,
    /// The values that phases assign to the variable.
    own: Vec<ValueId>,
    /// All the other values that play works out.
    others: Vec<ValueId>,
}

impl<'a> CapProbe<'a> {
    fn new(model: &StateModel<'a>, part: usize, val: ValueId) -> Self {
        let flat = model.flat;
        let sets = || model.phases.iter().flat_map(|phase| &phase.sets);
        let own = sets().filter(|set| set.0 == part).map(|set| set.1).collect();
        let others = sets().filter(|set| set.0 != part).map(|set| set.1).chain(model.finish());
        let others = others.chain(model.phases.iter().flat_map(|phase| &phase.tallies).map(|tally| tally.1));
        let others = others.chain(model.phases.iter().flat_map(|phase| [phase.route, phase.fault])).collect();
        let mut known: Vec<ValueFacts> = flat.all().map(|(_, bounds)| ValueFacts { bounds, heedless: true }).collect();
        known[val].heedless = false;
        let mut readers = model.reached(model.phases.iter().flat_map(StatePhase::roots).chain(model.finish()));
        readers.retain(|&reader| {
            let reads = flat[reader].parts().iter().any(|&part| !known[part].heedless);
            known[reader].heedless &= !reads;
            reads
        });
        Self { flat, val, readers, known, own, others }
    }

    fn plays_alike(&mut self, range: Bounds) -> bool {
        self.known[self.val] = ValueFacts { bounds: range, heedless: range.only().is_some() };
        for at in 0..self.readers.len() {
            let ValueFacts { bounds, heedless } = self.work_out(self.readers[at]);
            self.known[self.readers[at]] = ValueFacts { bounds, heedless: heedless || bounds.only().is_some() };
        }
        // The far end of the range is never passed, for the slot keeps its bounds.
        let whole = self.flat.bounds(self.val);
        let least = if range.least == whole.least { i64::MIN } else { range.least };
        let open = Bounds::new(least, if range.most == whole.most { i64::MAX } else { range.most });
        self.others.iter().all(|&val| self.known[val].heedless)
            && self.own.iter().all(|&val| self.stays(val, open, DEPTH))
    }

    /// Whether the part's next value is the same for the whole range, or else lies in it.
    fn stays(&self, val: ValueId, range: Bounds, depth: usize) -> bool {
        match self.flat[val] {
            _ if self.known[val].heedless || self.known[val].bounds.lies_in(range) => true,
            Op::Select(condition, then, otherwise) if depth > 0 && self.known[condition].heedless => {
                self.stays(then, range, depth - 1) && self.stays(otherwise, range, depth - 1)
            }
            _ => false,
        }
    }

    fn work_out(&self, val: ValueId) -> ValueFacts {
        let (known, usual) = (&self.known, self.flat.bounds(val));
        let from =
            |bounds, parts: &[ValueId]| ValueFacts { bounds, heedless: parts.iter().all(|&part| known[part].heedless) };
        match self.flat[val] {
            Op::Arithmetic(arithmetic, a, b) => match (arithmetic, known[a].bounds, known[b].bounds) {
                (Min, low, high) | (Max, high, low) if low.most <= high.least => known[a],
                (Min, high, low) | (Max, low, high) if low.most <= high.least => known[b],
                (_, of_a, of_b) => from(Bounds::apply(arithmetic, of_a, of_b).0, &[a, b]),
            },
            Op::Lookup(of, ref steps) => {
                let Bounds { least, most } = known[of].bounds;
                let inside = steps.then.iter().filter(|step| least < step.0 && step.0 <= most).map(|step| step.1);
                from(Bounds::of(inside.chain([steps.at(least)])), &[of])
            }
            Op::All(ref all) => {
                let every = |end: fn(Bounds) -> i64| all.iter().all(|&part| end(known[part].bounds) != 0).into();
                from(Bounds::new(every(|bounds| bounds.least), every(|bounds| bounds.most)), all)
            }
            Op::Select(condition, then, otherwise) => match known[condition].bounds.only() {
                Some(holds) => known[if holds != 0 { then } else { otherwise }],
                None => from(known[then].bounds.or(known[otherwise].bounds), &[condition, then, otherwise]),
            },
            ref other => from(usual, &other.parts()),
        }
    }
}
