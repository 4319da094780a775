//! Outputs that need different counters, and so are solved apart.
//!
//! If only `wounds.a` reads one man's losses and only `wounds.b` the other's, no state need hold both: the states of
//! the two slices add up, where together they would multiply.

use std::collections::BTreeSet;

use super::model::slots_that_matter;
use super::solution::Solution;
use crate::eval::flat::Lowered;
use crate::eval::plan::Plan;

/// The outputs of each slice, by their places. There is one slice unless more make the states fewer.
pub(super) fn find(lowered: &Lowered) -> Vec<Vec<usize>> {
    // A slot that no phase reads only tells how play ended, and adds few states.
    let in_play = lowered.slots_in_play();
    let unpinned = vec![false; lowered.slots.len()];
    let needs = lowered.outputs.iter().map(|&output| {
        let slots = slots_that_matter(lowered, [output], &unpinned).into_iter();
        slots.filter(|slot| in_play.contains(slot)).collect::<BTreeSet<usize>>()
    });
    let mut needs: Vec<(usize, BTreeSet<usize>)> = needs.enumerate().collect();
    needs.sort_by_key(|(_, slots)| std::cmp::Reverse(slots.len()));
    let mut slices: Vec<(BTreeSet<usize>, Vec<usize>)> = Vec::new();
    for (output, slots) in needs {
        match slices.iter_mut().find(|(held, _)| slots.is_subset(held)) {
            Some((_, outputs)) => outputs.push(output),
            None => slices.push((slots, vec![output])),
        }
    }
    slices.into_iter().map(|(_, outputs)| outputs).collect()
}

/// Puts the slices' solutions together. Each has the watched slot and the tallies after its own outputs.
pub(super) fn join(plan: &Plan, slices: &[Vec<usize>], solutions: Vec<Solution>) -> Solution {
    let outputs = vec![Vec::new(); plan.outputs.len() + plan.watched_ticks().len() + plan.tallies.len()];
    let mut whole = Solution { outputs, unresolved: 0.0 };
    for (slice, solution) in slices.iter().zip(solutions) {
        let places = slice.iter().copied().chain(plan.outputs.len()..);
        for (place, distribution) in places.zip(solution.outputs) {
            whole.outputs[place] = distribution;
        }
        whole.unresolved = whole.unresolved.max(solution.unresolved);
    }
    whole
}
