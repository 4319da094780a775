//! Lowering a whole plan, and finding the bounds of its slots.

use indexmap::IndexSet;

use super::translate::Translator;
use super::{Assumptions, Bounds, Flat, Op, ValueId};
use crate::eval::plan::Plan;
use crate::formula::graph::{Fault, NodeId};

/// A plan compiled to operations without branches, which the column evaluator and the exact solver both start from.
#[derive(Debug)]
pub(in crate::eval) struct Lowered {
    pub flat: Flat,
    /// The bounds assumed for each slot (state variable). None for one that never changes from its value in `starts`.
    pub slots: Vec<Option<Bounds>>,
    /// The slots that only count events, as in [`Plan::tallies`].
    pub tallies: Vec<usize>,
    pub starts: Vec<ValueId>,
    pub start_fault: ValueId,
    pub steps: Vec<LoweredPhase>,
    pub outputs: Vec<ValueId>,
    pub finish_fault: ValueId,
    /// The node and the error that each fault code stands for. Codes count from 1, and 0 means no error.
    pub faults: IndexSet<(NodeId, Fault)>,
}

impl Lowered {
    /// The slots that some phase reads.
    pub fn slots_in_play(&self) -> IndexSet<usize> {
        let sets = self.steps.iter().flat_map(|step| &step.sets).map(|set| set.1);
        self.flat.slots_read(sets.chain(self.steps.iter().flat_map(|step| [step.route, step.fault])))
    }
}

/// One phase of a [`Lowered`] plan: the values that give its slots' updates, its route and its fault code.
#[derive(Debug)]
pub(in crate::eval) struct LoweredPhase {
    /// Each slot (state variable) that it may change, with its next value.
    pub sets: Vec<(usize, ValueId)>,
    pub route: ValueId,
    pub fault: ValueId,
}

/// Bounds that still grow after this many passes go straight to the guess, and later so do all others.
const PATIENT_PASSES: usize = 2;
const MAX_PASSES: usize = 8;

pub(in crate::eval) fn lower(plan: &Plan, assume: Assumptions) -> Lowered {
    let mut slots = vec![None; plan.slots.len()];
    let mut first = Translator::new(plan, assume, &[]);
    let starts: Vec<Bounds> =
        first.all(plan.slots.iter().copied()).0.iter().map(|&val| first.flat.bounds(val)).collect();
    let widest: Vec<Bounds> = starts.iter().map(|start| start.or(Bounds::around_zero(assume.reach))).collect();
    let set = plan.phases.iter().flat_map(|phase| phase.sets.iter().map(|set| set.0));
    for slot in set.chain(plan.watch.iter().map(|watch| watch.slot)) {
        slots[slot] = Some(starts[slot]);
    }
    for pass in 0.. {
        let lowered = lower_within(plan, assume, slots.clone());
        for &(slot, value) in lowered.steps.iter().flat_map(|step| &step.sets) {
            let (old, set) = (lowered.slots[slot].unwrap_or(starts[slot]), lowered.flat.bounds(value));
            let least = if set.least < old.least { i64::MIN } else { old.least };
            let most = if set.most > old.most { i64::MAX } else { old.most };
            let new = if pass < PATIENT_PASSES { set } else { Bounds::new(least, most) };
            slots[slot] = slots[slot].map(|so_far| so_far.or(new).cut_to(widest[slot]));
        }
        if slots == lowered.slots {
            return lowered;
        }
        if pass == MAX_PASSES {
            break;
        }
    }
    lower_within(plan, assume, slots.iter().zip(widest).map(|(set, widest)| set.and(Some(widest))).collect())
}

fn lower_within(plan: &Plan, assume: Assumptions, slots: Vec<Option<Bounds>>) -> Lowered {
    let mut translator = Translator::new(plan, assume, &slots);
    let (starts, start_fault) = translator.all(plan.slots.iter().copied());
    let steps = plan.phases.iter().map(|phase| {
        let (values, fault) = translator.all(phase.sets.iter().map(|set| set.1).chain([phase.route]));
        let flat = &translator.flat;
        let stays = |slot: usize, value| {
            flat[value] == Op::Slot(slot)
                || flat.known(value).is_some_and(|known| slots[slot] == Some(Bounds::exactly(known)))
        };
        let sets = phase.sets.iter().zip(&values).map(|(set, &value)| (set.0, value));
        LoweredPhase {
            sets: sets.filter(|&(slot, value)| !stays(slot, value)).collect(),
            route: values[phase.sets.len()],
            fault,
        }
    });
    let steps = steps.collect();
    let (outputs, finish_fault) = translator.all(plan.outputs.iter().copied());
    let Translator { flat, faults, .. } = translator;
    Lowered { flat, slots, tallies: plan.tallies.clone(), starts, start_fault, steps, outputs, finish_fault, faults }
}
