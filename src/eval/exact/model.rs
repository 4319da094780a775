//! What a state holds: the slots that matter, and what is kept of the dice that are rolled once.

use super::budget::{Budget, SolveError, SolveResult};
use super::drift;
use super::kernel::Kernel;
use super::tables::WeightedTuples;
use crate::dice::Moment;
use crate::eval::flat::{Bounds, Flat, Lowered, Op, ValueId};
use crate::eval::plan::{Plan, Route};

/// A state variable of the exact solver: a slot such as a man's wounds, or a value that is rolled once for the trial.
pub(super) struct StateVariable {
    /// The operation by which the rules read it, if any do.
    pub val: Option<ValueId>,
    start: ValueId,
    /// The bounds that were assumed for it when the plan was compiled.
    promised: Bounds,
    /// The range to which its value is clamped in a state, since all values beyond an end play like that end.
    pub cap: Bounds,
    /// Whether `cap` may be narrowed: true of a slot that no `Watch` records and that cannot outgrow `promised`.
    pub may_be_capped: bool,
    /// Whether it is read when play is over.
    pub lasts: bool,
}

/// A phase as the exact solver sees it: what it does to the state variables and tallies, and where play goes next.
pub(super) struct StatePhase<'a> {
    /// Each state variable that it changes, by its index in [`StateModel::parts`], with its next value.
    pub sets: Vec<(usize, ValueId)>,
    /// Each counter that it adds to, by its index in [`Plan::tallies`], with the amount.
    pub tallies: Vec<(usize, ValueId)>,
    pub route: ValueId,
    pub fault: ValueId,
    pub routes: &'a [Route],
}

/// A plan as the exact solver sees it: the state variables (`parts`), and what each phase does to them.
pub(super) struct StateModel<'a> {
    pub plan: &'a Plan,
    pub lowered: &'a Lowered,
    pub flat: &'a Flat,
    pub parts: Vec<StateVariable>,
    /// The plan's slot for each of the first `parts`. The remaining `parts` are values fixed at a trial's start.
    pub slots: Vec<usize>,
    pub phases: Vec<StatePhase<'a>>,
    /// The values that read the tick and the retry.
    pub clock: [Option<ValueId>; 2],
    /// The index in `parts` of the variable that the plan's `Watch` records over time.
    pub watched: Option<usize>,
    /// For each operation, the index in `parts` of the variable that it stands for, if any.
    readers: Vec<Option<usize>>,
}

/// The values of [`StateModel::clock`].
pub(super) fn time(moment: Moment) -> [i64; 2] {
    [moment.tick.into(), moment.retry.into()]
}

/// Stops if a phase's `fault` has any value but 0.
#[inline]
pub(super) fn check(fault: i64) -> SolveResult<()> {
    if fault == 0 { Ok(()) } else { Err(SolveError::Fault(fault)) }
}

impl StateVariable {
    /// The value that stands for `value` in a state.
    #[inline]
    pub fn settle(&self, value: i64) -> SolveResult<i64> {
        if self.promised.holds(value) {
            Ok(value.clamp(self.cap.least, self.cap.most))
        } else {
            Err(SolveError::Escaped)
        }
    }
}

impl StatePhase<'_> {
    /// Whether it does all that another does, and ends play alike. They may differ in who plays next.
    pub fn is_like(&self, other: &Self) -> bool {
        let ends = |phase: &Self| -> Vec<bool> { phase.routes.iter().map(|&route| route == Route::End).collect() };
        (&self.sets, self.route, self.fault) == (&other.sets, other.route, other.fault) && ends(self) == ends(other)
    }

    /// Its sets of some rising `parts`: where each stands among those, and its next value.
    pub fn sets_among(&self, parts: &[usize]) -> (Vec<usize>, Vec<ValueId>) {
        self.sets.iter().filter_map(|&(part, value)| Some((parts.binary_search(&part).ok()?, value))).unzip()
    }

    /// Every value that it works out.
    pub fn roots(&self) -> impl Iterator<Item = ValueId> {
        self.sets.iter().chain(&self.tallies).map(|set| set.1).chain([self.route, self.fault])
    }
}

impl<'a> StateModel<'a> {
    /// With no caps yet.
    pub fn new(plan: &'a Plan, lowered: &'a Lowered, reach: i64, budget: &mut Budget) -> SolveResult<Self> {
        budget.spend(lowered.flat.all().count().saturating_mul(2000 + 100 * plan.slots.len()))?;
        // A slot that might outgrow its bounds is followed to the letter, so that we see it if it does.
        let pinned = |slot: usize| {
            plan.watch.as_ref().is_some_and(|watch| watch.slot == slot) || !drift::keeps_its_bounds(plan, lowered, slot)
        };
        let pinned: Vec<bool> = (0..plan.slots.len()).map(pinned).collect();
        let slots = slots_that_matter(lowered, lowered.outputs.iter().copied().chain([lowered.finish_fault]), &pinned);
        let flat = &lowered.flat;
        let part_of = |slot: usize| slots.binary_search(&slot).ok();
        let tally_of = |slot: usize| plan.tallies.iter().position(|&tally| tally == slot);
        let phases = lowered.steps.iter().zip(&plan.phases).map(|(step, phase)| StatePhase {
            sets: step.sets.iter().filter_map(|&(slot, value)| Some((part_of(slot)?, value))).collect(),
            tallies: step.sets.iter().filter_map(|&(slot, value)| Some((tally_of(slot)?, value))).collect(),
            route: step.route,
            fault: step.fault,
            routes: &phase.routes,
        });
        let parts = slots.iter().map(|&slot| StateVariable {
            val: flat.find(&Op::Slot(slot)),
            start: lowered.starts[slot],
            promised: lowered.slots[slot].filter(|_| reach < i64::MAX).unwrap_or(Bounds::ANY),
            cap: Bounds::ANY,
            may_be_capped: !pinned[slot],
            lasts: false,
        });
        let mut model = Self {
            plan,
            lowered,
            flat,
            parts: parts.collect(),
            phases: phases.collect(),
            clock: [flat.find(&Op::Tick), flat.find(&Op::Retry)],
            watched: plan.watch.as_ref().and_then(|watch| part_of(watch.slot)),
            readers: vec![None; flat.all().count()],
            slots,
        };
        model.keep_what_is_rolled_once()?;
        for (part, val) in model.parts.iter().enumerate().filter_map(|(at, part)| Some((at, part.val?))) {
            model.readers[val] = Some(part);
        }
        for part in model.parts_read(model.finish()).into_iter().chain(model.watched) {
            model.parts[part].lasts = true;
        }
        Ok(model)
    }

    /// The values that are worked out when play is over.
    pub fn finish(&self) -> impl Iterator<Item = ValueId> {
        self.lowered.outputs.iter().copied().chain([self.lowered.finish_fault])
    }

    /// Makes a part of each largest value that is settled at the start. Of `skill + 1d6 > 20` a state holds just yes or no.
    fn keep_what_is_rolled_once(&mut self) -> SolveResult<()> {
        let flat = self.flat;
        if self.phases.is_empty() && self.parts.is_empty() {
            return Ok(());
        }
        let roots = self.phases.iter().flat_map(StatePhase::roots).chain(self.finish());
        for val in flat.reached(roots, |val| flat.is_steady(val)) {
            if flat.is_steady(val) && flat.known(val).is_none() {
                self.parts.push(StateVariable {
                    val: Some(val),
                    start: val,
                    promised: Bounds::ANY,
                    cap: Bounds::ANY,
                    may_be_capped: false,
                    lasts: false,
                });
            } else if matches!(flat[val], Op::Dice(ref roll) if roll.term.once) {
                return Err(SolveError::ShiftingDice);
            }
        }
        Ok(())
    }

    pub fn part_read_by(&self, val: ValueId) -> Option<usize> {
        self.readers[val]
    }

    /// All that `roots` are made of, down to the parts of a state.
    pub fn reached(&self, roots: impl IntoIterator<Item = ValueId>) -> Vec<ValueId> {
        self.flat.reached(roots, |val| self.readers[val].is_some())
    }

    /// The parts that `roots` read, rising.
    pub fn parts_read(&self, roots: impl IntoIterator<Item = ValueId>) -> Vec<usize> {
        let mut parts: Vec<usize> = self.reached(roots).into_iter().filter_map(|val| self.readers[val]).collect();
        parts.sort_unstable();
        parts
    }

    /// Whether it is a dice term that a step rolls afresh.
    pub fn is_rolled(&self, val: ValueId) -> bool {
        self.readers[val].is_none() && matches!(self.flat[val], Op::Dice { .. })
    }

    /// A kernel that is given the clock, some parts, and then `more`.
    pub fn kernel(&self, parts: &[usize], more: &[ValueId], roots: &[ValueId]) -> Kernel {
        let parts = parts.iter().map(|&part| self.parts[part].val);
        let given: Vec<_> = self.clock.into_iter().chain(parts).chain(more.iter().copied().map(Some)).collect();
        Kernel::new(self.flat, &given, roots)
    }

    /// The states in which play can begin.
    pub fn starts(&self, budget: &mut Budget) -> SolveResult<WeightedTuples> {
        let roots: Vec<ValueId> = self.parts.iter().map(|part| part.start).chain([self.lowered.start_fault]).collect();
        let mut starts = WeightedTuples::new(self.parts.len());
        let mut state = vec![0; self.parts.len()];
        self.kernel(&[], &[], &roots).solve(time(Moment::default()), budget, |values, chance, budget| {
            check(values[state.len()])?;
            for (at, part) in self.parts.iter().enumerate() {
                state[at] = part.settle(values[at])?;
            }
            starts.add(&state, chance);
            budget.has_room(starts.bytes())
        })?;
        Ok(starts)
    }
}

/// The slots that bear on a route, a fault in play or one of `outputs`, rising.
pub(super) fn slots_that_matter(
    lowered: &Lowered,
    outputs: impl IntoIterator<Item = ValueId>,
    pinned: &[bool],
) -> Vec<usize> {
    let mut matters = pinned.to_vec();
    let mut waiting: Vec<ValueId> = lowered.steps.iter().flat_map(|step| [step.route, step.fault]).collect();
    waiting.extend(outputs);
    waiting.extend(lowered.tallies.iter().flat_map(|&tally| drift::next_values(lowered, tally)));
    waiting.extend((0..pinned.len()).filter(|&slot| pinned[slot]).flat_map(|slot| drift::next_values(lowered, slot)));
    let mut seen = rustc_hash::FxHashSet::default();
    while let Some(val) = waiting.pop() {
        if seen.insert(val) {
            waiting.extend(lowered.flat[val].parts());
            if let Op::Slot(slot) = lowered.flat[val] {
                matters[slot] = true;
                waiting.extend(drift::next_values(lowered, slot));
            }
        }
    }
    (0..matters.len()).filter(|&slot| matters[slot]).collect()
}
