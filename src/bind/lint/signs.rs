//! Values such as `+10` and `-10`, which look like a change to the old value and would replace it.

use std::sync::Arc;

use crate::error::Problem;
use crate::formula::graph::{Graph, Node, NodeId, deep};
use crate::formula::{Arithmetic, Expr, USUAL};
use crate::rules::tree::{Entry, Layer, Setting};
use crate::rules::{Rules, bonus_or_value};

/// `-foe.wounds` is plainly a value of its own, and whatever reads `usual` has said what it changes.
pub(in crate::bind) fn may_be_a_change(setting: &Setting, formula: &Expr) -> bool {
    let mut words = formula.walk().filter_map(Expr::word);
    match setting.sign().filter(|_| setting.layer != Layer::RuleBook) {
        Some('+') => !words.any(|word| word == USUAL),
        Some(_) => words.next().is_none(),
        None => false,
    }
}

/// The refusal of a signed value that would replace `old`, which is not 0, unless it is plain that it should.
pub(in crate::bind) fn check(
    rules: &Rules,
    graph: &Graph,
    setting: &Arc<Setting>,
    formula: &Expr,
    old: NodeId,
) -> Option<Problem> {
    let counter = setting.path.rsplit_once('.').filter(|(table, _)| rules.book.holds_counters(table));
    let counter = counter.map(|(table, key)| match table.rsplit('.').next() {
        Some(holder @ ("shared" | "stable" | "arena")) => format!("{holder}.{key}"),
        _ => key.to_owned(),
    });
    let is_a_rule = || {
        let layers = rules.get(&setting.path).into_iter().flat_map(Entry::layers);
        layers.filter_map(Entry::setting).any(|laid| Arc::ptr_eq(laid, setting))
    };
    let is_plain = match &counter {
        Some(counter) => formula.walk().filter_map(Expr::word).any(|word| counter.ends_with(word)),
        // A roster's cell and a fact on the command line state how things stand.
        None => setting.sign() == Some('-') && (is_number(graph, old) || !is_a_rule()),
    };
    (!is_plain).then(|| bonus_or_value(setting, counter.as_deref().unwrap_or(USUAL)))
}

/// Whether it is a plain number for everyone who has it.
fn is_number(graph: &Graph, id: NodeId) -> bool {
    deep(|| match graph[id] {
        Node::Number(_) | Node::Refuse(_) => true,
        Node::Arithmetic(Arithmetic::Subtract, zero, of) => {
            matches!(graph[zero], Node::Number(0)) && is_number(graph, of)
        }
        Node::Switch { .. } => graph[id].branches().into_iter().all(|branch| is_number(graph, branch)),
        _ => false,
    })
}
