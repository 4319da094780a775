//! Formulas that name one roll twice, as if that rolled it twice.

use crate::error::{Error, Problem};
use crate::formula::graph::{Graph, Node, NodeId};
use crate::formula::{Expr, Form, Function, Operator};

/// Refuses `min(usual, usual)` and its like, in a rule that has been bound. `node` gives what a word came to.
pub(in crate::bind) fn check(
    graph: &Graph,
    rule: &str,
    formula: &Expr,
    node: impl Fn(&str) -> Option<NodeId>,
) -> Error {
    let mut errors = Error::default();
    // A weapon's name has no node of its own: it is rolled wherever it stands.
    let is_fresh = |part: &Expr| {
        matches!(part.form, Form::Dice(_))
            || part.rolled_again().is_some()
            || part.word().is_some_and(|it| node(it).is_none())
    };
    let is_rolled = |word: &&str| graph.reaches(node(word), |part| matches!(part, Node::Dice { .. }));
    for (whole, twin) in formula.walk().filter_map(|part| Some((part, twin(part)?))) {
        if !twin.walk().any(is_fresh)
            && let Some(word) = twin.walk().filter_map(Expr::word).find(is_rolled)
        {
            let problem = Problem::new(format!("`{word}` is one roll, however often it is named")).at(&whole.place);
            errors.add(problem.in_rule(rule).help(format!(
                "to roll twice, write `another({word})` for the second, or the dice out, as in `min(1d100, 1d100)`; for \
                 the one roll, name it once, as in `{word}` or `2 * {word}`"
            )));
        }
    }
    errors
}

/// What a formula sets beside itself, where that is pointless unless the two can differ. A square has its point.
fn twin(formula: &Expr) -> Option<&Expr> {
    let parts = formula.parts();
    let rivals = match formula.form {
        Form::Binary(Operator::Times, ..) => return None,
        Form::Binary(..) | Form::Call(Function::Min | Function::Max, _) => &parts[..],
        Form::Call(Function::If, _) => &parts[1..],
        _ => return None,
    };
    rivals.windows(2).find(|pair| pair[0] == pair[1]).map(|pair| pair[0])
}
