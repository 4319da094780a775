//! The dice in a man's traits. He rolls them once, as he enters, and every bout is handed what they came to.

use std::collections::HashSet;

use indexmap::IndexSet;

use crate::bind::{Binder, ScopeId};
use crate::error::Problem;
use crate::formula::graph::{Graph, Node, NodeId};

/// What a graph node's value depends on beside a man's team: nothing, his traits' dice, or what happens in a bout.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Dependence {
    Nothing,
    TraitDice,
    Play,
}

/// The nodes beneath `outputs` that he rolls as he enters. With each comes one that is 0 if his team never reads it.
///
/// A trait is taken whole where it can be: to the solver, `1d100 <= 30` then makes two sorts of men and not a hundred.
pub(super) fn rolled(
    binder: &mut Binder,
    man: ScopeId,
    outputs: &[NodeId],
    (team, teams): (NodeId, usize),
) -> Vec<(NodeId, NodeId)> {
    let causes = causes(&binder.graph, team);
    let keys = binder[man].tiers.iter().flat_map(|tier| tier.cases.iter()).flat_map(|case| &case.tables);
    let keys = keys.flat_map(|table| table.entries.keys()).filter(|key| !binder[man].is_rule(key));
    let dice = binder.graph.ids().filter(|&id| matches!(binder.graph[id], Node::Dice { term, .. } if term.once));
    let traits = keys.filter_map(|key| binder.peek(man, key)).filter(|&id| causes[id] == Dependence::TraitDice);
    let candidates: IndexSet<NodeId> = traits.chain(dice).collect();

    let mut cut = binder.graph.clone();
    for &id in candidates.iter() {
        cut.replace(id, Node::Number(0));
    }
    let read_by = |index| cut.reached(outputs.iter().copied(), &[(team, index)]).into_iter().collect::<HashSet<_>>();
    let reads: Vec<HashSet<NodeId>> = (0..teams as i64).map(read_by).collect();
    let (zero, mut rolled) = (binder.graph.number(0), Vec::new());
    for id in candidates.into_iter().filter(|id| reads.iter().any(|read| read.contains(id))) {
        let by_team: Vec<NodeId> = reads.iter().map(|read| if read.contains(&id) { id } else { zero }).collect();
        match binder.graph.origin(id).filter(|_| causes[id] == Dependence::Play) {
            None => rolled.push((id, binder.graph.pick(team, &by_team))),
            Some(origin) => {
                let cause =
                    format!("`{}` is rolled once, so its number of dice and their sides cannot change", origin.rule);
                let help = "make it a rule, which is rolled in each bout: give it a value under `[morituri]`";
                binder.errors.add(Problem::new(cause).at(&origin.place).help(help));
            }
        }
    }
    rolled
}

fn causes(graph: &Graph, team: NodeId) -> Vec<Dependence> {
    let mut causes: Vec<Dependence> = Vec::new();
    for id in graph.ids() {
        let own = match graph[id] {
            Node::Dice { term, .. } if term.once => Dependence::TraitDice,
            Node::Dice { .. } | Node::Input(..) if id != team => Dependence::Play,
            _ => Dependence::Nothing,
        };
        causes.push(graph[id].parts().into_iter().map(|part| causes[part]).fold(own, Dependence::max));
    }
    causes
}
