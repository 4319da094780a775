//! What each side should do, written into the plan: the state becomes one number, and tables give his action for it.

use super::explicit::{ExplicitPlan, bits};
use super::moves::StateGraph;
use super::open_plan::OpenPlan;
use super::split::{PhasePart, SplitPlan};
use super::values::{BestAction, BestActions};
use crate::dice::{Comparison, DiceModifiers, MAX_SIDES, PoolQuery, fold, fold_text};
use crate::eval::exact::budget::{SolveError, SolveResult};
use crate::eval::plan::Plan;
use crate::formula::Arithmetic::{Add, Divide, Multiply, Remainder, Subtract};
use crate::formula::graph::{DiceTerm, Graph, Node, NodeId};
use crate::formula::steps::StepFunction;

/// A best action, after the number that stands for its state and signs.
type KeyedAction<'p> = (i64, &'p BestAction);

pub(super) fn write(
    open: &OpenPlan,
    split: &SplitPlan,
    explicit: &ExplicitPlan,
    moves: &StateGraph,
    picks: &BestActions,
) -> SolveResult<Plan> {
    let mut plan = open.plan.clone();
    let graph = &mut plan.graph;
    for (phase, PhasePart { point, held, .. }) in split.parts.iter().enumerate() {
        let sight = |&slot: &usize| match held.iter().find(|held| held.0 == slot) {
            Some(&(_, value)) => value,
            None => graph.add(explicit.sights[slot].clone()),
        };
        let mut sights: Vec<_> = moves.slots.iter().map(sight).collect();
        sights.push(bits(graph, &point.signs));
        for (side, decisions) in moves.phases[phase].decisions.iter().enumerate().filter(|it| !it.1.is_empty()) {
            let is_his =
                |pick: &&BestAction| usize::from(pick.side) == side && moves.states.get(pick.state)[0] == phase as i64;
            let (key, keyed) = keys(graph, &sights, picks.all.iter().filter(is_his).collect::<Vec<_>>(), moves)?;
            let mut action = action(graph, key, &keyed, picks, point.dice.wrapping_add(side as u64));
            for decision in decisions {
                let option = graph.apply_number(Remainder, action, decision.options as i64);
                graph.replace(decision.node, graph[option].clone());
                action = graph.apply_number(Divide, action, decision.options as i64);
            }
        }
    }
    Ok(plan)
}

/// A number that differs for each pick, as a node and for each of them, rising.
fn keys<'p>(
    graph: &mut Graph,
    sights: &[NodeId],
    picks: Vec<&'p BestAction>,
    moves: &StateGraph,
) -> SolveResult<(NodeId, Vec<KeyedAction<'p>>)> {
    let seen = |pick: &BestAction| moves.states.get(pick.state)[1..].iter().copied().chain([pick.signs as i64]);
    let mut ends = vec![(i64::MAX, i64::MIN); sights.len()];
    for pick in &picks {
        for ((least, most), value) in ends.iter_mut().zip(seen(pick)) {
            (*least, *most) = (value.min(*least), value.max(*most));
        }
    }
    let (mut key, mut room) = (graph.number(0), 1_i64);
    for (&sight, &(least, most)) in sights.iter().zip(&ends).filter(|(_, (least, most))| least < most) {
        let base = most.checked_sub(least).and_then(|range| range.checked_add(1)).ok_or(SolveError::States)?;
        room = room.checked_mul(base).ok_or(SolveError::States)?;
        // A state stands for all values past a cap.
        let held = graph.clamp(sight, least, most);
        let digit = graph.apply_number(Subtract, held, least);
        let shifted = graph.apply_number(Multiply, key, base);
        key = graph.apply(Add, shifted, digit);
    }
    let key_of = |pick: &BestAction| {
        seen(pick).zip(&ends).fold(0, |key, (value, (least, most))| key * (most - least + 1) + (value - least))
    };
    let mut keyed: Vec<_> = picks.into_iter().map(|pick| (key_of(pick), pick)).collect();
    keyed.sort_unstable_by_key(|keyed| keyed.0);
    Ok((key, keyed))
}

/// He takes the first action of his mix by its chance, else the second by its share of the rest, and so on.
fn action(graph: &mut Graph, key: NodeId, keyed: &[KeyedAction], picks: &BestActions, dice: u64) -> NodeId {
    let mut later = None;
    for depth in (0..keyed.iter().map(|(_, pick)| pick.mix.len()).max().unwrap_or(0)).rev() {
        let rests = keyed.iter().filter(|(_, pick)| pick.mix.len() > depth);
        let rests =
            rests.map(|&(key, pick)| (key, &picks.mixes[pick.mix.start as usize + depth..pick.mix.end as usize]));
        let own = graph.lookup(key, StepFunction::new(0, rests.clone().map(|(key, rest)| (key, rest[0].0.into()))));
        later = Some(later.map_or(own, |later| {
            let mark = graph.lookup(key, StepFunction::new(0, rests.map(|(key, rest)| (key, mark_of_first(rest)))));
            let takes_it = lot(graph, mark, fold(fold(fold_text(0, "best play"), dice), depth as u64));
            graph.choose(takes_it, own, later)
        }));
    }
    later.unwrap_or_else(|| graph.number(0))
}

fn mark_of_first(mix: &[(u32, f32)]) -> i64 {
    let all: f64 = mix.iter().map(|&(_, chance)| f64::from(chance)).sum();
    (f64::from(mix[0].1) / all * MAX_SIDES as f64).round() as i64
}

/// 1 with a chance of `mark` in [`MAX_SIDES`].
fn lot(graph: &mut Graph, mark: NodeId, name: u64) -> NodeId {
    let [count, sides] = [1, MAX_SIDES].map(|number| graph.number(number));
    let term = DiceTerm { name, modifiers: DiceModifiers::default(), once: false };
    graph.add(Node::Dice { term, count, sides, query: PoolQuery::Successes(Comparison::AtMost, mark) })
}
