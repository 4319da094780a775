//! Refusing formulas that tables read in different ways, where that depends on the rule or on its use.

use super::Binder;
use crate::error::Problem;
use crate::formula::graph::{Graph, Node, NodeId};
use crate::formula::misread::{Quantity, misreadings};
use crate::formula::{ComparedSum, Expr, Form, Function, Sign};
use crate::rules::tree::{Layer, Setting};

/// How far we follow a value through the choices and the arithmetic that make it.
const DEPTH: usize = 6;
const MAX_VALUES: usize = 64;

impl Binder<'_> {
    pub(super) fn check_spelling(&mut self, setting: &Setting, expr: &Expr) {
        if setting.layer != Layer::RuleBook {
            self.check_formula(&setting.path, expr, self.rules.book.unit(&setting.path));
        }
    }

    pub(super) fn check_formula(&mut self, path: &str, expr: &Expr, unit: Quantity) {
        for problem in misreadings(expr, unit) {
            self.errors.add(in_rule(path, problem));
        }
    }

    /// Notes what a form that was just bound as `id` does with its operands.
    pub(super) fn check_use(&mut self, path: &str, expr: &Expr, operands: &[NodeId], id: NodeId) {
        let reads_numbers = !matches!(
            expr.form,
            Form::Binary(Sign::And | Sign::Or | Sign::Compare(_), ..)
                | Form::Not(_)
                | Form::Call(Function::Successes | Function::Nth, _)
        );
        if reads_numbers && !self.compared_sums.is_empty() {
            // The operands of `floor` and its like lie deep within it, and may be conditions there.
            let rounds = matches!(expr.form, Form::Call(function, _) if function.rounds());
            let conditions: Vec<_> = expr.walk().take_while(|_| rounds).flat_map(Expr::conditions).collect();
            for (part, &operand) in expr.operands().into_iter().zip(operands) {
                if !conditions.iter().any(|&condition| std::ptr::eq(condition, part)) {
                    self.use_as_number(operand);
                }
            }
        }
        if let (Some(sum), &[_, mark]) = (ComparedSum::of(expr), operands) {
            let marks = known_values(&self.graph, mark, DEPTH);
            if let Some(problem) = sum.in_doubt(marks.as_deref()) {
                self.errors.add(in_rule(path, problem));
            } else if let Some(problem) = sum.in_doubt_as_a_number(marks.as_deref()) {
                self.compared_sums.insert(id, in_rule(path, problem));
            }
        }
    }

    /// Refuses each comparison of a sum of dice that a value can be.
    pub(super) fn use_as_number(&mut self, id: NodeId) {
        let mut waiting = vec![id];
        let mut seen = rustc_hash::FxHashSet::default();
        while let Some(id) = waiting.pop().filter(|_| !self.compared_sums.is_empty()) {
            match self.compared_sums.remove(&id) {
                Some(problem) => self.errors.add(problem),
                None if seen.insert(id) => waiting.extend(self.graph[id].branches()),
                None => {}
            }
        }
    }
}

fn in_rule(path: &str, problem: Problem) -> Problem {
    Problem { cause: format!("in `{path}`: {}", problem.cause), ..problem }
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
