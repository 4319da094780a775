//! Warning of formulas that most tables would read another way, where that depends on the rule or on its use.

use super::Binder;
use crate::error::Problem;
use crate::formula::graph::{Graph, Node, NodeId};
use crate::formula::misread::{Quantity, misreadings, sum_for_successes};
use crate::formula::{Expr, Form, Function, Sign};
use crate::rules::tree::{Layer, Setting, Table, Value};

/// How far we follow a value through the choices and the arithmetic that make it.
const DEPTH: usize = 6;
const MAX_VALUES: usize = 64;

impl Binder<'_> {
    pub(super) fn warn_once(&mut self, warning: Problem) {
        if !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }

    pub(super) fn check_spelling(&mut self, setting: &Setting, expr: &Expr) {
        if setting.layer != Layer::RuleBook {
            self.check_formula(&setting.path, expr, self.rules.book.unit(&setting.path));
        }
    }

    pub(super) fn check_formula(&mut self, path: &str, expr: &Expr, unit: Quantity) {
        misreadings(expr, unit).into_iter().for_each(|warning| self.warn_once(in_rule(path, warning)));
    }

    /// Notes what a form that was just bound as `id` does with its operands.
    pub(super) fn check_use(&mut self, path: &str, expr: &Expr, operands: &[NodeId], id: NodeId) {
        match expr.form {
            Form::Binary(Sign::And | Sign::Or, ..) | Form::Not(_) | Form::Binary(Sign::Compare(_), ..) => {}
            Form::Call(Function::Successes | Function::Nth, _) => {}
            _ => operands.iter().for_each(|&operand| self.use_as_number(operand)),
        }
        if let [_, mark] = *operands
            && let Some(warning) = sum_for_successes(expr, known_values(&self.graph, mark, DEPTH).as_deref())
        {
            self.compared_sums.insert(id, in_rule(path, warning));
        }
    }

    /// Warns of each comparison of a sum of dice that a value can be.
    pub(super) fn use_as_number(&mut self, id: NodeId) {
        let mut waiting = vec![id];
        let mut seen = rustc_hash::FxHashSet::default();
        while let Some(id) = waiting.pop().filter(|_| !self.compared_sums.is_empty()) {
            match self.compared_sums.remove(&id) {
                Some(warning) => self.warn_once(warning),
                None if seen.insert(id) => waiting.extend(self.graph[id].branches()),
                None => {}
            }
        }
    }
}

fn in_rule(path: &str, warning: Problem) -> Problem {
    Problem { cause: format!("in `{path}`: {}", warning.cause), ..warning }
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

/// Whether the scenario has a key or a roster's column of this name. If so, the word is never read as dice.
pub(super) fn is_own_word(rules: &Table, word: &str) -> bool {
    rules.entries.iter().any(|(key, entry)| match (entry.table(), entry.setting().map(|setting| &setting.value)) {
        _ if key == word => true,
        (Some(table), _) => is_own_word(table, word),
        (_, Some(Value::Roster(roster))) => roster.men.iter().any(|man| man.cells.contains_key(word)),
        _ => false,
    })
}
