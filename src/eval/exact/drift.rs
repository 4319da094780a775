//! How far a slot can move in the course of play.

use crate::eval::flat::{Bounds, Flat, Lowered, Op, ValueId};
use crate::eval::plan::Plan;
use crate::formula::Arithmetic::{Add, Max, Min, Multiply, Subtract};

/// How far we look into a slot's next value.
pub(super) const DEPTH: usize = 8;

/// What each phase sets a slot to.
pub(super) fn next_values(lowered: &Lowered, slot: usize) -> impl Iterator<Item = ValueId> {
    lowered.steps.iter().flat_map(|step| &step.sets).filter(move |set| set.0 == slot).map(|set| set.1)
}

/// Whether a slot is sure to stay within the bounds that lowering gave it, for as long as play can last.
pub(super) fn keeps_its_bounds(plan: &Plan, lowered: &Lowered, slot: usize) -> bool {
    let (flat, Some(bounds)) = (&lowered.flat, lowered.slots[slot]) else { return true };
    if next_values(lowered, slot).all(|next| flat.bounds(next).lies_in(bounds)) {
        return true;
    }
    let mut drift = UpdateBounds { base: flat.bounds(lowered.starts[slot]), step: Bounds::exactly(0) };
    for next in next_values(lowered, slot) {
        drift = drift.or(UpdateBounds::of(flat, slot, next, DEPTH));
    }
    let steps = i64::from(plan.limit.max(1)).saturating_mul((plan.last_retry() + 1) * plan.phases.len() as i64);
    let travel = Bounds::apply(Multiply, drift.step, Bounds::exactly(steps)).0;
    Bounds::apply(Add, drift.base, travel).0.lies_in(bounds)
}

/// Bounds on a state variable's next value: it is reset to within `base`, or moves by an amount within `step`.
#[derive(Clone, Copy)]
struct UpdateBounds {
    base: Bounds,
    step: Bounds,
}

impl UpdateBounds {
    const NOTHING: Bounds = Bounds::new(i64::MAX, i64::MIN);

    fn of(flat: &Flat, slot: usize, val: ValueId, depth: usize) -> Self {
        let within = |part| Self::of(flat, slot, part, depth - 1);
        let plain = Self { base: flat.bounds(val), step: Self::NOTHING };
        match flat[val] {
            Op::Slot(read) if read == slot => Self { base: Self::NOTHING, step: Bounds::exactly(0) },
            _ if depth == 0 => plain,
            Op::Select(_, a, b) | Op::Arithmetic(Min | Max, a, b) => within(a).or(within(b)),
            Op::Arithmetic(sign @ (Add | Subtract), a, b) => {
                let moved = |drifting: ValueId, by: ValueId| {
                    let drift = Some(within(drifting)).filter(|drift| drift.step != Self::NOTHING)?;
                    let shift =
                        |old| if old == Self::NOTHING { old } else { Bounds::apply(sign, old, flat.bounds(by)).0 };
                    Some(Self { base: shift(drift.base), step: shift(drift.step) })
                };
                moved(a, b).or_else(|| if sign == Add { moved(b, a) } else { None }).unwrap_or(plain)
            }
            _ => plain,
        }
    }

    fn or(self, other: Self) -> Self {
        Self { base: self.base.or(other.base), step: self.step.or(other.step) }
    }
}
