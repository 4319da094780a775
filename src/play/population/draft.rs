//! A step while its rules are being bound: which fields it reads, and what it has made of them so far.

use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use super::field::{Field, Level};
use super::step::{Aggregate, Input, Step};
use super::write::{Write, Writing};
use crate::eval::plan::Plan;
use crate::eval::{Bounds, Evaluator};
use crate::formula::Arithmetic;
use crate::formula::graph::{Graph, NodeId};

/// A field of one side.
type SideField = (Field, usize);

/// The fields that a step reads and writes, while it is being bound. Later rules see what earlier ones have set.
#[derive(Default, Clone)]
pub(crate) struct StepDraft {
    /// The node that holds each field's latest value.
    now: FxHashMap<SideField, NodeId>,
    inputs: FxHashMap<NodeId, SideField>,
    writes: IndexMap<SideField, (Write, NodeId)>,
}

/// A [`StepDraft`] whose rules are all bound, with its graph and the nodes that it returns, ready to become a [`Step`].
#[derive(Clone)]
pub(crate) struct ClosedDraft {
    pub graph: Graph,
    pub draft: StepDraft,
    pub answers: Vec<NodeId>,
}

impl StepDraft {
    /// A field of one side, as it stands by now. Its value keeps within `bounds`, in masked lanes too.
    pub fn get(&mut self, graph: &mut Graph, field: Field, side: usize, bounds: Bounds) -> NodeId {
        let key = sided(field, side);
        if let Some(&id) = self.now.get(&key) {
            return id;
        }
        let id = self.as_it_began(graph, field, side, bounds);
        self.now.insert(key, id);
        id
    }

    /// The same, whatever the step has set.
    pub fn as_it_began(&mut self, graph: &mut Graph, field: Field, side: usize, bounds: Bounds) -> NodeId {
        let id = graph.input((bounds.least, bounds.most));
        self.supply(id, field, side);
        id
    }

    /// Says which field an input of the graph stands for.
    pub fn supply(&mut self, input: NodeId, field: Field, side: usize) {
        self.inputs.insert(input, sided(field, side));
    }

    pub fn set(&mut self, field: Field, side: usize, id: NodeId) {
        let key = sided(field, side);
        let label = self.writes.get(&key).and_then(|(write, _)| write.label.clone());
        self.now.insert(key, id);
        self.writes.insert(key, (Write { field, side: key.1, how: Writing::Sets, label }, id));
    }

    /// The same, of a field whose changes a story tells.
    pub fn set_told(&mut self, field: Field, side: usize, id: NodeId, label: &str) {
        self.set(field, side, id);
        self.writes[&sided(field, side)].0.label = Some(label.into());
    }

    /// Adds to a field that stood at `before`. A draft may do so once to a field.
    pub fn add(&mut self, graph: &mut Graph, field: Field, side: usize, before: NodeId, more: NodeId) {
        self.now.insert((field, side), graph.apply(Arithmetic::Add, before, more));
        self.writes.insert((field, side), (Write { field, side, how: Writing::Adds, label: None }, more));
    }

    /// The nodes that it writes.
    pub fn written(&self) -> impl Iterator<Item = NodeId> {
        self.writes.values().map(|&(_, id)| id)
    }

    /// Writes only the fields that are `wanted`.
    pub fn retain(&mut self, wanted: impl Fn(Field) -> bool) {
        self.writes.retain(|&(field, _), _| wanted(field));
    }
}

impl ClosedDraft {
    /// `plan` makes its plan from a graph and outputs. `other` supplies each input that is no field, with its side.
    pub fn finish(
        self,
        plan: impl FnOnce(Graph, Vec<NodeId>) -> Plan,
        mut other: impl FnMut(NodeId) -> (Input, usize),
    ) -> Step {
        let (writes, mut outputs): (Vec<Write>, Vec<NodeId>) = self.draft.writes.into_values().unzip();
        outputs.extend(self.answers);
        let mut plan = plan(self.graph, outputs);
        let needed = plan.graph.index_inputs(plan.roots().collect::<Vec<_>>());
        let inputs = needed.into_iter().map(|id| match self.draft.inputs.get(&id) {
            Some(&(field, side)) => (Input::Field(field), side),
            None => other(id),
        });
        let mut inputs: Vec<_> = inputs.collect();
        let mut looks: Vec<&Aggregate> = Vec::new();
        for (input, _) in &mut inputs {
            if let Input::Aggregate(look) = input {
                look.follow(&looks);
                looks.push(look);
            }
        }
        Step { inputs, evaluator: Evaluator::new(plan).into(), writes, may_repeat: false }
    }
}

/// Both sides share one trial.
fn sided(field: Field, side: usize) -> SideField {
    (field, if field.level == Level::Trial { 0 } else { side })
}
