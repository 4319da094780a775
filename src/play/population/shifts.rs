//! Finding the shared counters that a step only adds to, as in `stable.purse = "stable.purse + 30"`.

use super::field::{Field, Level};
use super::step::{Input, Step};
use super::write::Writing;
use crate::formula::Arithmetic::{Add, Subtract};
use crate::formula::graph::{Graph, Node, NodeId};
use crate::id::Id;

/// How a node's value hangs on a field.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Bearing {
    None,
    /// It is the field of one side, plus something that does not hang on the field.
    Shifted(usize),
    Other,
}

impl Step {
    /// Marks each field of a group or a trial that it reads only to shift it.
    pub fn find_shifts(&mut self) {
        let shared = self.writes.iter().filter(|it| matches!(it.field.level, Level::Group | Level::Trial));
        let set: Vec<Field> = shared.filter(|it| it.how == Writing::Sets).map(|it| it.field).collect();
        for field in set {
            if self.only_shifts(field) {
                self.writes.iter_mut().filter(|it| it.field == field).for_each(|it| it.how = Writing::Shifts);
            }
        }
    }

    /// Whether anything that it does hangs on the value of a field.
    pub fn heeds(&self, field: Field) -> bool {
        self.reads(field) && !self.writes.iter().any(|it| it.field == field && it.how == Writing::Shifts)
    }

    fn only_shifts(&self, field: Field) -> bool {
        let plan = &self.evaluator.plan;
        let bearings = self.bearings(&plan.graph, field);
        let wanted = |output: usize| match self.writes.get(output) {
            Some(write) if write.field == field => Bearing::Shifted(write.side),
            _ => Bearing::None,
        };
        !self.aggregates()
            && plan.phases.is_empty()
            && plan.outputs.iter().enumerate().all(|(output, id)| bearings[id.index()] == wanted(output))
    }

    fn bearings(&self, graph: &Graph, field: Field) -> Vec<Bearing> {
        let mut all: Vec<Bearing> = Vec::with_capacity(graph.size());
        for id in graph.ids() {
            let of = |part: NodeId| all.get(part.index()).copied().unwrap_or(Bearing::Other);
            let node = &graph[id];
            all.push(match *node {
                Node::Input(input, _) => match self.inputs[input] {
                    (Input::Field(read), side) if read == field => Bearing::Shifted(side),
                    _ => Bearing::None,
                },
                Node::Arithmetic(Add | Subtract, kept, more) | Node::Arithmetic(Add, more, kept)
                    if of(more) == Bearing::None =>
                {
                    of(kept)
                }
                Node::If(on, first, _) | Node::Switch { on, otherwise: first, .. }
                    if of(on) == Bearing::None && node.branches().into_iter().all(|it| of(it) == of(first)) =>
                {
                    of(first)
                }
                _ if node.parts().into_iter().all(|part| of(part) == Bearing::None) => Bearing::None,
                _ => Bearing::Other,
            });
        }
        all
    }
}
