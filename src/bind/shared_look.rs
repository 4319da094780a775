//! A look across a large fixed cast that reads nothing of the asker's, bound once for all who ask.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::names::ValueType;
use crate::formula::graph::{Graph, NodeId};
use crate::formula::{Arithmetic, Function, GroupExpr};

/// What some members give to a look: whether any of them counts, and their value, which is 0 if none does.
/// A sum takes no notice of the former.
pub(super) type Share = (NodeId, NodeId);

/// What each member of a crowd gives to a look, and what runs of them give together. A group such as `foes` is a few
/// such runs, so an asker adds only a few nodes.
pub(super) struct SharedLook {
    pub look: GroupExpr,
    pub value_type: ValueType,
    runs: FxHashMap<Range<usize>, Share>,
}

impl SharedLook {
    /// `shares` say whether each member counts, and give his value.
    pub fn new(graph: &mut Graph, look: &GroupExpr, value_type: ValueType, shares: &[(NodeId, NodeId)]) -> Self {
        let alone = |(at, &(counts, value))| (at..at + 1, (counts, graph.only_if(counts, value)));
        Self { look: look.clone(), value_type, runs: shares.iter().enumerate().map(alone).collect() }
    }

    /// Its value over those members who are `near`.
    pub fn over(&mut self, graph: &mut Graph, near: &[bool]) -> NodeId {
        self.run(graph, near, 0..near.len()).map_or_else(|| graph.number(0), |(_, value)| value)
    }

    fn run(&mut self, graph: &mut Graph, near: &[bool], run: Range<usize>) -> Option<Share> {
        let is_whole = !near[run.clone()].contains(&false);
        if !near[run.clone()].contains(&true) {
            return None;
        }
        if is_whole && let Some(&known) = self.runs.get(&run) {
            return Some(known);
        }
        let middle = run.start.midpoint(run.end);
        let halves = (self.run(graph, near, run.start..middle), self.run(graph, near, middle..run.end));
        let (Some(first), Some(second)) = halves else { return halves.0.or(halves.1) };
        let both = joined(graph, self.look.function, first, second);
        if is_whole {
            self.runs.insert(run, both);
        }
        Some(both)
    }
}

/// What two lots of members give together.
pub(super) fn joined(
    graph: &mut Graph,
    function: Function,
    (any_first, first): Share,
    (any_second, second): Share,
) -> Share {
    let better = match function {
        Function::Highest => Arithmetic::Max,
        Function::Lowest => Arithmetic::Min,
        _ => return (any_first, graph.apply(Arithmetic::Add, first, second)),
    };
    let best = graph.apply(better, first, second);
    let with_first = graph.choose(any_second, best, first);
    (graph.apply(Arithmetic::Max, any_first, any_second), graph.choose(any_first, with_first, second))
}
