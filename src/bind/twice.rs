//! Formulas that name one roll twice, as if that rolled it twice.

use super::Binder;
use super::frame::Frame;
use crate::error::Problem;
use crate::formula::graph::{Node, NodeId};
use crate::formula::{Expr, Form, Function, Sign};

impl Binder<'_> {
    /// Refuses `min(usual, usual)` and its like, in a formula that has been bound.
    pub(super) fn check_twice(&mut self, frame: &Frame, formula: &Expr) {
        for (whole, twin) in formula.walk().filter_map(|part| Some((part, twin(part)?))) {
            if let Some(word) = self.shared_roll(frame, twin) {
                let cause = format!("in `{}`: `{word}` is one roll, however often it is named", frame.rule);
                self.errors.add(Problem::new(cause).at(&whole.place).help(
                    "to roll twice, write the dice out, as in `min(1d100, 1d100)`: each dice term is a roll of its \
                     own; for one roll, name it once, and to double it write `2 * …`",
                ));
            }
        }
    }

    /// A word that dice decide, if the formula rolls nothing afresh.
    fn shared_roll<'a>(&self, frame: &Frame, formula: &'a Expr) -> Option<&'a str> {
        let node = |word: &str| {
            let (who, last) = self.follow(frame.who, word);
            if word == "usual" { frame.usual.map(|usual| usual.id) } else { self.peek(who, last) }
        };
        // A weapon's name has no node of its own: it is rolled wherever it stands.
        let is_fresh =
            |part: &Expr| matches!(part.form, Form::Dice(_)) || part.word().is_some_and(|it| node(it).is_none());
        if formula.walk().any(is_fresh) {
            return None;
        }
        formula.walk().filter_map(Expr::word).find(|word| node(word).is_some_and(|id| self.is_rolled(id)))
    }

    fn is_rolled(&self, id: NodeId) -> bool {
        self.graph.reached([id], &[]).iter().any(|&part| matches!(self.graph[part], Node::Dice { .. }))
    }
}

/// What a formula sets beside itself, where that is pointless unless the two can differ. A square has its point.
fn twin(formula: &Expr) -> Option<&Expr> {
    let parts = formula.parts();
    let rivals = match formula.form {
        Form::Binary(Sign::Times, ..) => return None,
        Form::Binary(..) | Form::Call(Function::Min | Function::Max, _) => &parts[..],
        Form::Call(Function::If, _) => &parts[1..],
        _ => return None,
    };
    rivals.windows(2).find(|pair| pair[0] == pair[1]).map(|pair| pair[0])
}
