//! The bounds of a graph's nodes while it is still being built, for which any counter may hold anything.

use super::Bounds;
use crate::dice::{MAX_DICE, MAX_SIDES};
use crate::formula::graph::{Graph, Node, NodeId, taken};
use crate::id::Id;

/// A cache of the least and most that each node of a graph can be, by node index, filled in as the graph grows.
#[derive(Debug, Default)]
pub(crate) struct Ranges(Vec<Bounds>);

impl Ranges {
    pub fn of(&mut self, graph: &Graph, id: NodeId) -> Bounds {
        while self.0.len() <= id.index() {
            self.0.push(self.work_out(graph, NodeId::new(self.0.len())));
        }
        self.0[id.index()]
    }

    /// The parts on which a node's value can depend: none if it is known, and no branch that is never taken.
    pub fn live_parts(&mut self, graph: &Graph, id: NodeId) -> Vec<NodeId> {
        match graph[id] {
            _ if self.of(graph, id).only().is_some() => Vec::new(),
            Node::If(on, ..) | Node::Switch { on, .. } => [vec![on], self.open_branches(&graph[id])].concat(),
            ref node => node.parts(),
        }
    }

    fn known(&self, id: NodeId) -> Bounds {
        self.0.get(id.index()).copied().unwrap_or(Bounds::ANY)
    }

    fn open_branches(&self, node: &Node) -> Vec<NodeId> {
        match *node {
            Node::If(on, then, _) if !self.known(on).holds(0) => vec![then],
            Node::If(on, _, otherwise) if self.known(on).only() == Some(0) => vec![otherwise],
            Node::Switch { on, ref cases, otherwise } if let Some(value) = self.known(on).only() => {
                vec![taken(cases, value).unwrap_or(otherwise)]
            }
            _ => node.branches(),
        }
    }

    fn work_out(&self, graph: &Graph, id: NodeId) -> Bounds {
        match graph[id] {
            Node::Number(number) => Bounds::exactly(number),
            Node::Input(_, (least, most)) => Bounds::new(least, most),
            Node::Slot(_) | Node::Refuse(_) => Bounds::ANY,
            Node::Tick | Node::Retry => Bounds::new(0, u32::MAX.into()),
            Node::Arithmetic(arithmetic, a, b) => Bounds::apply(arithmetic, self.known(a), self.known(b)).0,
            Node::If(..) | Node::Switch { .. } => {
                let branches = self.open_branches(&graph[id]).into_iter();
                let played = branches.filter(|&branch| !matches!(graph[branch], Node::Refuse(_)));
                played.map(|branch| self.known(branch)).reduce(Bounds::or).unwrap_or(Bounds::ANY)
            }
            Node::Lookup(of, ref steps) => {
                Bounds::of(steps.trimmed(self.known(of).least, self.known(of).most).values())
            }
            Node::Dice { term, count, sides, query } => {
                let count = Bounds::new(0, MAX_DICE).cut_to(self.known(count));
                let sides = Bounds::new(1, MAX_SIDES).cut_to(self.known(sides));
                Bounds::of_dice(term.modifiers, count, sides, query)
            }
        }
    }
}
