//! A plan compiled for columns: a program for each stage, and which slots must travel with a lane.

use std::ops::Range;

use indexmap::IndexSet;

use super::packing::pack;
use super::pool::LAST_TICK;
use super::program::{FindColumn, Program, compile};
use crate::eval::flat::{Assumptions, Bounds, Flat, Lowered, Op, ValueId, lower};
use crate::eval::plan::{Plan, Route};

/// A plan compiled to play many trials at once, with a column for each variable, under one guess at its bounds.
pub(in crate::eval) struct ColumnPlan {
    pub(super) start: StageProgram,
    pub(super) steps: Vec<StageProgram>,
    /// The program run when trials have ended. Its results are a fault code, then the plan's outputs.
    pub(super) finish: Program,
    /// How many columns a pool has: the final tick, the slots (state variables), then values fixed for a trial.
    pub(super) columns: usize,
    /// The columns that are copied with a trial when it moves to another phase's pool.
    pub(super) carried: Range<usize>,
    /// The columns that are saved when a trial ends, for the outputs and for `watched`, the column of a `Watch`.
    pub(super) reported: Range<usize>,
    pub(super) watched: Option<usize>,
    /// The index of each input that is read, with the bounds guessed for it.
    pub(super) inputs: Vec<(usize, Bounds)>,
    /// The highest tick (attack or round) that the guess allows for.
    pub(super) last_tick: i64,
    pub(super) rolls: bool,
    /// Bounds on every number that it works out, which decide the integer width.
    pub(super) bounds: Bounds,
}

/// A column, and the bounds that it must be seen to keep.
type SetColumn = (usize, Option<Bounds>);

/// The compiled start of a trial, or one phase. Its results are a fault code, a route, then a value for each of `sets`.
pub(super) struct StageProgram {
    pub program: Program,
    /// The columns that it writes, each with any guessed bounds that the new value must be checked against.
    pub sets: Vec<SetColumn>,
    /// The indices of the routes that can be taken, other than route 0.
    pub turnings: Vec<u8>,
}

impl ColumnPlan {
    pub fn new(plan: &Plan, assume: Assumptions) -> Self {
        let mut lowered = lower(plan, assume);
        let steady = steady_in_play(&lowered);
        let packed = pack(&mut lowered.flat, steady.into_iter());
        let flat = &lowered.flat;
        let outputs = || [lowered.finish_fault].into_iter().chain(lowered.outputs.iter().copied());
        let watched = plan.watch.as_ref().map(|watch| watch.slot);
        let reported: IndexSet<usize> = flat.slots_read(outputs()).into_iter().chain(watched).collect();
        let mut carried = carried(plan, &lowered, &reported);
        // Rules may have been simplified by a slot's guess until none reads it. It must still be seen to keep that.
        let guard = |slot: usize, value| lowered.slots[slot].filter(|&bounds| !flat.bounds(value).lies_in(bounds));
        let sets = lowered.steps.iter().flat_map(|step| &step.sets);
        carried.extend(sets.filter_map(|&(slot, value)| guard(slot, value).and(Some(slot))).chain(watched));

        // In this order the reported lie side by side, and so do the carried.
        let slots: IndexSet<usize> =
            reported.difference(&carried).chain(reported.intersection(&carried)).chain(&carried).copied().collect();
        let (first, past_slots) = (LAST_TICK + 1, LAST_TICK + 1 + slots.len());
        let column = |slot: usize| Some(first + slots.get_index_of(&slot)?);
        let read = |val| if let Op::Slot(slot) = flat[val] { column(slot) } else { None };
        let set = |(slot, value): (usize, ValueId)| Some(((column(slot)?, guard(slot, value)), value));
        let mut at_the_end = |val| Some((read(val).or((flat[val] == Op::Tick).then_some(LAST_TICK))?, None));
        let finish = compile(flat, outputs(), &mut at_the_end);

        // What stays the same for a whole trial is worked out at the start, and carried.
        let mut steady = IndexSet::new();
        let mut hoist = |val| {
            let (whole, bits) = packed.get(&val).map_or((val, None), |&(whole, bits)| (whole, Some(bits)));
            let hoisted = || flat.is_steady(val).then(|| past_slots + steady.insert_full(whole).0);
            Some((read(val).or_else(hoisted)?, bits))
        };
        let steps = lowered.steps.iter().map(|step| {
            StageProgram::new(flat, step.fault, step.route, step.sets.iter().copied().filter_map(set), &mut hoist)
        });
        let steps: Vec<StageProgram> = steps.collect();
        let starts = carried.iter().filter_map(|&slot| set((slot, lowered.starts[slot])));
        let starts = starts.chain((past_slots..).zip(&steady).map(|(column, &val)| ((column, None), val)));
        let start = StageProgram::new(flat, lowered.start_fault, lowered.start_fault, starts, &mut |_| None);

        let programs = steps.iter().chain([&start]).map(|stage| &stage.program).chain([&finish]);
        let kept = slots.iter().filter_map(|&slot| lowered.slots[slot]);
        let guessed = |op: &Op| if let Op::Input(input) = *op { Some(input) } else { None };
        Self {
            bounds: programs.map(|program| program.bounds).chain(kept).fold(Bounds::TRUTH, Bounds::or),
            columns: past_slots + steady.len(),
            carried: past_slots - carried.len()..past_slots + steady.len(),
            reported: first..first + reported.len(),
            watched: watched.and_then(column),
            inputs: flat.all().filter_map(|(op, bounds)| Some((guessed(op)?, bounds))).collect(),
            last_tick: flat.all().find(|(op, _)| **op == Op::Tick).map_or(i64::MAX, |(_, bounds)| bounds.most),
            rolls: flat.all().any(|(op, _)| matches!(op, Op::Dice { .. })),
            start,
            steps,
            finish,
        }
    }
}

impl StageProgram {
    fn new<'a>(
        flat: &'a Flat,
        fault: ValueId,
        route: ValueId,
        sets: impl Iterator<Item = (SetColumn, ValueId)>,
        pooled: FindColumn<'a>,
    ) -> Self {
        let ((sets, values), routes): ((_, Vec<ValueId>), _) = (sets.unzip(), flat.bounds(route));
        let program = compile(flat, [fault, route].into_iter().chain(values), pooled);
        Self { program, sets, turnings: (1..=u8::MAX).filter(|&route| routes.holds(route.into())).collect() }
    }
}

/// What the steps read that stays the same for a whole trial, but for conditions, which are fused into their choices.
fn steady_in_play(Lowered { flat, steps, .. }: &Lowered) -> Vec<ValueId> {
    let roots = steps.iter().flat_map(|step| step.sets.iter().map(|set| set.1).chain([step.fault, step.route]));
    let mut steady = flat.reached(roots, |val| flat.is_steady(val));
    steady.retain(|&val| flat.is_steady(val) && flat.bounds(val) != Bounds::TRUTH);
    steady
}

/// The slots that a step reads, and those to report that the last step may not set.
fn carried(plan: &Plan, lowered: &Lowered, reported: &IndexSet<usize>) -> IndexSet<usize> {
    let mut carried = lowered.slots_in_play();
    let late = plan.phases_after_the_first_tick();
    for ((phase, step), is_late) in plan.phases.iter().zip(&lowered.steps).zip(late) {
        // Only the limit ends a trial on its way to the next tick.
        let ends = |&route: &Route| plan.follow(route, if is_late { plan.limit } else { 1 }) == Route::End;
        if phase.routes.iter().any(ends) {
            let set: IndexSet<usize> = step.sets.iter().map(|set| set.0).collect();
            carried.extend(reported.difference(&set));
        }
    }
    carried
}
