//! The slots of a plan, while it is being made.

use crate::bind::{Binder, ScopeId};
use crate::error::Place;
use crate::formula::graph::{Graph, Node, NodeId};
use crate::stats::metric_key::MetricKey;

/// The slots of a plan that is being made.
#[derive(Default)]
pub(crate) struct Slots {
    pub starts: Vec<NodeId>,
    pub sets: Vec<(usize, NodeId)>,
}

impl Slots {
    /// A new slot's index, and the node that reads it.
    pub fn add(&mut self, binder: &mut Binder, start: NodeId) -> (usize, NodeId) {
        self.starts.push(start);
        (self.starts.len() - 1, binder.graph.add(Node::Slot(self.starts.len() - 1)))
    }

    /// What `value` was in the step that is the `last`, since its dice are gone when play is over.
    pub fn keep(&mut self, binder: &mut Binder, last: NodeId, value: NodeId) -> NodeId {
        let zero = binder.graph.number(0);
        let (slot, kept) = self.add(binder, zero);
        self.sets.push((slot, binder.graph.choose(last, value, zero)));
        kept
    }

    /// The user's own metrics for one man in the last step: each one's key, where it was named, and its node.
    pub fn keep_metrics(
        &mut self,
        binder: &mut Binder,
        last: NodeId,
        who: ScopeId,
        name: &str,
    ) -> Vec<(MetricKey, Place, NodeId)> {
        let kept = binder[who].entries("metrics").into_iter().map(|(key, entry)| {
            let metric = binder.metric(who, key);
            (MetricKey::own(key, Some(name)), entry.key().clone(), self.keep(binder, last, metric))
        });
        kept.collect()
    }
}

/// The slot that a node reads.
pub(crate) fn slot_of(graph: &Graph, node: NodeId) -> usize {
    match graph[node] {
        Node::Slot(slot) => slot,
        _ => unreachable!("only a slot is set"),
    }
}

/// What a phase sets, from the nodes that read some slots and their next values.
pub(crate) fn sets(graph: &Graph, changes: impl IntoIterator<Item = (NodeId, NodeId)>) -> Vec<(usize, NodeId)> {
    changes.into_iter().map(|(slot, next)| (slot_of(graph, slot), next)).collect()
}
