//! The dice that play may or may not have rolled when someone decides. He must see them only where it has.

use rustc_hash::FxHashSet;

use super::open_plan::{DecisionPoint, MaybeRolled, OpenPlan};
use crate::formula::graph::{Graph, Node, NodeId};

impl OpenPlan {
    /// Gives each point those of its dice that are read again after it.
    pub(super) fn note_rolls(&mut self) {
        let graph = &mut self.plan.graph;
        for (turn, phase) in self.turns.iter_mut().zip(&self.plan.phases) {
            let mut later: Vec<NodeId> =
                phase.sets.iter().map(|set| set.1).chain([phase.route]).chain(turn.stake).collect();
            for index in (0..turn.points.len()).rev() {
                let past = DecisionPoint::past(&turn.points[..=index]);
                let point = &mut turn.points[index];
                later.extend(&point.signs);
                let read = read_beside(graph, later.clone(), point.given().collect());
                let plain = plain_dice(graph, &past);
                for (die, needed) in graph.needs(&past, &|id| read.contains(&id) && plain.contains(&id), false) {
                    let Some(is_rolled) = needed else { continue };
                    point.rolls.push(MaybeRolled { die, is_rolled, face: graph.only_if(is_rolled, die) });
                }
                later.extend(point.given().chain(point.rolls.iter().flat_map(MaybeRolled::nodes)));
            }
        }
    }
}

/// The nodes that some roots read, other than through those that are `given`.
fn read_beside(graph: &Graph, mut waiting: Vec<NodeId>, given: FxHashSet<NodeId>) -> FxHashSet<NodeId> {
    let mut read = FxHashSet::default();
    while let Some(id) = waiting.pop() {
        if !given.contains(&id) && read.insert(id) {
            waiting.extend(graph[id].parts());
        }
    }
    read
}

/// The dice beneath some roots that are read in only one way.
fn plain_dice(graph: &Graph, roots: &[NodeId]) -> Vec<NodeId> {
    let named = |id: NodeId| match graph[id] {
        Node::Dice { term, .. } if !term.once => Some((id, term.name)),
        _ => None,
    };
    let dice: Vec<_> = graph.reached(roots.iter().copied(), &[]).into_iter().filter_map(named).collect();
    dice.iter().filter(|die| dice.iter().all(|other| other == *die || other.1 != die.1)).map(|die| die.0).collect()
}
