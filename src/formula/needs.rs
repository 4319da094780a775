//! Whether play needs a node, since it works out only the branches that it takes.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Arithmetic::Max;
use super::graph::{Graph, Node, NodeId, deep};
use super::steps::StepFunction;

/// One way in which a node comes to be needed: its reader is needed, and takes a branch. None is "always".
type Need = (Option<NodeId>, Option<Branch>);

/// What must be so for a reader to work one of its parts out.
enum Branch {
    Holds(NodeId),
    Among(NodeId, StepFunction),
}

impl Graph {
    /// Each node beneath `roots` that `is_sought`, with the node that is 1 if play needs it, or none if it always does.
    /// If `is_blind`, a condition that rests on a sought node is not looked at, and both its branches count.
    ///
    /// Like the plain evaluator, these nodes look at a condition only where play needs it.
    pub fn needs(
        &mut self,
        roots: &[NodeId],
        is_sought: &dyn Fn(NodeId) -> bool,
        is_blind: bool,
    ) -> Vec<(NodeId, Option<NodeId>)> {
        let mut search =
            Search { graph: self, is_sought, seen: FxHashSet::default(), needs: FxHashMap::default(), order: vec![] };
        for &root in roots {
            search.visit(root);
        }
        let Search { mut needs, order, .. } = search;
        for root in roots {
            needs.entry(*root).and_modify(|ways| ways.push((None, None)));
        }
        let mut found = Vec::new();
        for id in order.into_iter().rev() {
            let needed = any_of(self, needs.remove(&id).unwrap_or_default());
            found.extend(is_sought(id).then_some((id, needed)));
            for (part, branch) in branches(&self[id]) {
                let branch =
                    branch.filter(|(Branch::Holds(on) | Branch::Among(on, _))| !(is_blind && needs.contains_key(on)));
                needs.entry(part).and_modify(|ways| ways.push((needed, branch)));
            }
        }
        found
    }
}

/// A search for the nodes that are sought, or have one that is beneath them.
struct Search<'a> {
    graph: &'a Graph,
    is_sought: &'a dyn Fn(NodeId) -> bool,
    seen: FxHashSet<NodeId>,
    /// An empty list for each that is found.
    needs: FxHashMap<NodeId, Vec<Need>>,
    /// Each after its parts. Their ids do not say so once best play has replaced a node.
    order: Vec<NodeId>,
}

impl Search<'_> {
    fn visit(&mut self, id: NodeId) -> bool {
        if self.seen.insert(id) {
            let mut leads_to_one = (self.is_sought)(id);
            for part in self.graph[id].parts() {
                leads_to_one |= deep(|| self.visit(part));
            }
            if leads_to_one {
                self.needs.insert(id, Vec::new());
                self.order.push(id);
            }
        }
        self.needs.contains_key(&id)
    }
}

/// Each part of a node, with the branch that leads to it.
fn branches(node: &Node) -> Vec<(NodeId, Option<Branch>)> {
    let is = |on, label| Some(Branch::Among(on, StepFunction::between(label, label)));
    match *node {
        Node::If(on, then, otherwise) => vec![(on, None), (then, Some(Branch::Holds(on))), (otherwise, is(on, 0))],
        Node::Switch { on, ref cases, otherwise } => {
            let rest = StepFunction::points_over(cases.iter().map(|&(label, _)| (label, label, 0)), 1);
            let cases = cases.iter().map(|&(label, case)| (case, is(on, label)));
            cases.chain([(on, None), (otherwise, Some(Branch::Among(on, rest)))]).collect()
        }
        _ => node.parts().into_iter().map(|part| (part, None)).collect(),
    }
}

/// The node that is 1 if a node is needed in any of these ways. None if it always is.
fn any_of(graph: &mut Graph, ways: Vec<Need>) -> Option<NodeId> {
    if ways.iter().any(|way| matches!(way, (None, None))) {
        return None;
    }
    let mut each = Vec::new();
    for (reader, branch) in ways {
        let taken = branch.map(|branch| match branch {
            Branch::Holds(on) => graph.holds(on),
            Branch::Among(on, labels) => graph.lookup(on, labels),
        });
        each.extend(reader.zip(taken).map(|(reader, taken)| graph.only_if(reader, taken)).or(reader).or(taken));
    }
    each.sort_unstable();
    each.dedup();
    each.into_iter().reduce(|any, way| graph.apply(Max, any, way))
}
