//! What each sign and function means, as nodes of the graph.

use super::Arithmetic::*;
use super::graph::{DiceTerm, Graph, Node, NodeId};
use super::{Expr, Form, Function, Operator};
use crate::dice::{Comparison, PoolQuery};
use crate::error::Problem;

impl Graph {
    /// A formula whose operands are nodes already. If it is dice, they take this `name`, and may be rolled `once` a trial.
    /// Words, names, groups and charts mean what a game makes of them, and so count as 0 here.
    pub fn combine(&mut self, expr: &Expr, parts: &[NodeId], name: u64, once: bool) -> Result<NodeId, Problem> {
        Ok(match expr.form {
            Form::Number(number) => self.number(number),
            Form::Truth(truth) => self.number(truth.into()),
            Form::Name(_) | Form::Word(_) | Form::Group(_) | Form::Chart(..) => self.number(0),
            Form::Call(Function::Count | Function::Total | Function::Highest | Function::Lowest | Function::Top, _) => {
                unreachable!("the parser gives these a form of their own")
            }
            Form::Decimal { .. } => unreachable!("the parser leaves decimals only where they are rounded"),
            Form::Percent(_) => parts[0],
            Form::Negative(_) => self.negative(parts[0]),
            Form::Not(_) => self.not(parts[0]),
            Form::Binary(sign, ..) => self.sign(sign, parts[0], parts[1]),
            Form::Call(Function::Min, _) => parts[1..].iter().fold(parts[0], |a, &b| self.apply(Min, a, b)),
            Form::Call(Function::Max, _) => parts[1..].iter().fold(parts[0], |a, &b| self.apply(Max, a, b)),
            Form::Call(Function::Abs, _) => self.abs(parts[0]),
            Form::Call(Function::Mod, _) => self.apply(Remainder, parts[0], parts[1]),
            Form::Call(Function::If, _) => self.choose(parts[0], parts[1], parts[2]),
            Form::Call(function @ (Function::Floor | Function::Ceil | Function::Round), ref of) => {
                self.round(function, &of[0], parts)
            }
            Form::Call(function @ (Function::Successes | Function::Nth), _) => self.query(function, expr, parts)?,
            Form::Dice(ref dice) => self.add(Node::Dice {
                term: DiceTerm { name, modifiers: dice.modifiers, once },
                count: parts[0],
                sides: parts[1],
                query: PoolQuery::Sum,
            }),
        })
    }

    pub(super) fn negative(&mut self, of: NodeId) -> NodeId {
        let zero = self.number(0);
        self.apply(Subtract, zero, of)
    }

    pub(super) fn abs(&mut self, of: NodeId) -> NodeId {
        let negative = self.negative(of);
        let most = self.apply(Max, of, negative);
        // Range analysis does not know that the two are opposites.
        self.apply_number(Max, most, 0)
    }

    pub fn sign(&mut self, sign: Operator, a: NodeId, b: NodeId) -> NodeId {
        match sign {
            Operator::Or => self.or(a, b),
            Operator::And => self.and(a, b),
            Operator::Compare(comparison) => self.compare(comparison, a, b),
            Operator::Plus => self.apply(Add, a, b),
            Operator::Minus => self.apply(Subtract, a, b),
            Operator::Times => self.apply(Multiply, a, b),
            Operator::Over => self.apply(Divide, a, b),
        }
    }

    pub fn compare(&mut self, comparison: Comparison, a: NodeId, b: NodeId) -> NodeId {
        let value = match comparison {
            Comparison::Equal | Comparison::Unequal => self.apply(Equal, a, b),
            Comparison::AtMost | Comparison::More => self.apply(AtMost, a, b),
            Comparison::AtLeast | Comparison::Less => self.apply(AtMost, b, a),
        };
        let is_denied = matches!(comparison, Comparison::Unequal | Comparison::More | Comparison::Less);
        if is_denied { self.not(value) } else { value }
    }
}
