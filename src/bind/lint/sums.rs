//! Sums of dice that are compared, where a count of successes may have been meant.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::error::{Error, Problem};
use crate::formula::graph::{Graph, Node, NodeId};
use crate::formula::{ComparedSum, Expr, Form, Function, Operator};

/// How far we follow a value through the choices and the arithmetic that make it.
const DEPTH: usize = 6;
const MAX_VALUES: usize = 64;

/// A lint for a compared sum of dice, such as `3d6 >= 4`, where a count of successes may have been meant. It maps each
/// such node to the error to give if its result is used as a number.
#[derive(Default)]
pub(in crate::bind) struct ComparedSums(FxHashMap<NodeId, Problem>);

impl ComparedSums {
    /// Notes what a form that was just bound as `id` does with its operands, and gives what is wrong with that.
    pub fn note(&mut self, graph: &Graph, path: &str, expr: &Expr, operands: &[NodeId], id: NodeId) -> Error {
        let mut errors = Error::default();
        let reads_numbers = !matches!(
            expr.form,
            Form::Binary(Operator::And | Operator::Or | Operator::Compare(_), ..)
                | Form::Not(_)
                | Form::Call(Function::Successes | Function::Nth, _)
        );
        if reads_numbers && !self.0.is_empty() {
            // The operands of `floor` and its like lie deep within it, and may be conditions there.
            let rounds = matches!(expr.form, Form::Call(function, _) if function.rounds());
            let conditions: Vec<_> = expr.walk().take_while(|_| rounds).flat_map(Expr::conditions).collect();
            for (part, &operand) in expr.operands().into_iter().zip(operands) {
                if !conditions.iter().any(|&condition| std::ptr::eq(condition, part)) {
                    errors.add(self.use_as_number(graph, operand));
                }
            }
        }
        if let (Some(sum), &[_, mark]) = (ComparedSum::of(expr), operands) {
            let marks = known_values(graph, mark, DEPTH);
            if let Some(problem) = sum.in_doubt(marks.as_deref()) {
                errors.add(problem.in_rule(path));
            } else if let Some(problem) = sum.in_doubt_as_a_number(marks.as_deref()) {
                self.0.insert(id, problem.in_rule(path));
            }
        }
        errors
    }

    /// Refuses each comparison of a sum of dice that a value can be.
    pub fn use_as_number(&mut self, graph: &Graph, id: NodeId) -> Error {
        let mut errors = Error::default();
        let mut waiting = vec![id];
        let mut seen = FxHashSet::default();
        while let Some(id) = waiting.pop().filter(|_| !self.0.is_empty()) {
            match self.0.remove(&id) {
                Some(problem) => errors.add(problem),
                None if seen.insert(id) => waiting.extend(graph[id].branches()),
                None => {}
            }
        }
        errors
    }
}

/// Every value that a node can have, if there are few and play has no say in them.
fn known_values(graph: &Graph, id: NodeId, depth: usize) -> Option<Vec<i64>> {
    let within = |part: NodeId| known_values(graph, part, depth.checked_sub(1)?);
    let mut values: Vec<i64> = match graph[id] {
        Node::Number(number) => vec![number],
        Node::Arithmetic(arithmetic, a, b) => {
            let rights = within(b)?;
            within(a)?.into_iter().flat_map(|a| rights.iter().filter_map(move |&b| arithmetic.apply(a, b))).collect()
        }
        Node::If(..) | Node::Switch { .. } => {
            graph[id].branches().into_iter().map(within).collect::<Option<Vec<_>>>()?.concat()
        }
        _ => return None,
    };
    values.sort_unstable();
    values.dedup();
    (values.len() <= MAX_VALUES).then_some(values)
}
