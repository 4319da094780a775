//! `floor`, `ceil` and `round`, within which a value is a ratio of two whole numbers and so is exact.

use super::Arithmetic::{self, *};
use super::graph::{Graph, Node, NodeId, deep};
use super::{Expr, Form, Function, Operator};

/// An exact fraction within `floor`, `ceil` or `round`, as two nodes. `bottom` is always above 0.
#[derive(Clone, Copy)]
struct Ratio {
    top: NodeId,
    bottom: NodeId,
}

impl Expr {
    /// The parts that are worked out as ratios if this is. Dice, and whatever counts or rounds, have none.
    pub(super) fn exact_parts(&self) -> Vec<&Expr> {
        match self.form {
            Form::Call(Function::Min | Function::Max | Function::Abs | Function::Mod | Function::If, _) => self.parts(),
            Form::Call(..) | Form::Group(_) | Form::Chart(..) | Form::Dice(_) => Vec::new(),
            _ => self.parts(),
        }
    }

    fn has_fraction(&self) -> bool {
        matches!(self.form, Form::Decimal { .. } | Form::Binary(Operator::Over, ..))
            || deep(|| self.exact_parts().into_iter().any(Expr::has_fraction))
    }

    /// The largest parts that are whole numbers in any case, from left to right.
    pub(super) fn whole_parts(&self) -> Vec<&Expr> {
        if self.has_fraction() {
            deep(|| self.exact_parts().into_iter().flat_map(Expr::whole_parts).collect())
        } else {
            vec![self]
        }
    }
}

impl Graph {
    /// `wholes` are the nodes of the [`whole_parts`](Expr::whole_parts) of `of`.
    pub(super) fn round(&mut self, function: Function, of: &Expr, wholes: &[NodeId]) -> NodeId {
        let Ratio { top, bottom } = self.ratio(of, &mut wholes.iter().copied());
        match function {
            Function::Ceil => {
                let opposite = self.negative(top);
                let floor = self.apply(Divide, opposite, bottom);
                self.negative(floor)
            }
            Function::Round => {
                let half = self.apply_number(Divide, bottom, 2);
                let raised = self.apply(Add, top, half);
                self.apply(Divide, raised, bottom)
            }
            _ => self.apply(Divide, top, bottom),
        }
    }

    fn ratio(&mut self, expr: &Expr, wholes: &mut impl Iterator<Item = NodeId>) -> Ratio {
        if !expr.has_fraction() {
            return self.over_one(wholes.next().expect("each whole part has a node"));
        }
        let parts: Vec<Ratio> = expr.parts().into_iter().map(|part| deep(|| self.ratio(part, wholes))).collect();
        match expr.form {
            Form::Decimal { digits, places } => {
                let common = gcd(digits, 10_i64.pow(places));
                Ratio { top: self.number(digits / common), bottom: self.number(10_i64.pow(places) / common) }
            }
            Form::Negative(_) => Ratio { top: self.negative(parts[0].top), ..parts[0] },
            Form::Not(_) => {
                let truth = self.not(parts[0].top);
                self.over_one(truth)
            }
            Form::Binary(Operator::Times, ..) => self.product(parts[0], parts[1]),
            Form::Binary(Operator::Over, ..) => {
                let inverse = self.inverse(parts[1]);
                self.product(parts[0], inverse)
            }
            Form::Binary(Operator::Plus, ..) => self.alike(Add, parts[0], parts[1]),
            Form::Binary(Operator::Minus, ..) => self.alike(Subtract, parts[0], parts[1]),
            Form::Binary(sign, ..) => {
                let is_logic = matches!(sign, Operator::And | Operator::Or);
                let [a, b] = if is_logic { [parts[0], parts[1]] } else { self.on_one_bottom(parts[0], parts[1]) };
                let truth = self.sign(sign, a.top, b.top);
                self.over_one(truth)
            }
            Form::Call(Function::Min, _) => parts[1..].iter().fold(parts[0], |a, &b| self.alike(Min, a, b)),
            Form::Call(Function::Max, _) => parts[1..].iter().fold(parts[0], |a, &b| self.alike(Max, a, b)),
            Form::Call(Function::Mod, _) => self.alike(Remainder, parts[0], parts[1]),
            Form::Call(Function::Abs, _) => Ratio { top: self.abs(parts[0].top), ..parts[0] },
            Form::Call(Function::If, _) => Ratio {
                top: self.choose(parts[0].top, parts[1].top, parts[2].top),
                bottom: self.choose(parts[0].top, parts[1].bottom, parts[2].bottom),
            },
            // A percentage is its plain number.
            _ => parts[0],
        }
    }

    fn over_one(&mut self, top: NodeId) -> Ratio {
        Ratio { top, bottom: self.number(1) }
    }

    fn product(&mut self, a: Ratio, b: Ratio) -> Ratio {
        Ratio { top: self.times(a.top, b.top), bottom: self.times(a.bottom, b.bottom) }
    }

    fn inverse(&mut self, of: Ratio) -> Ratio {
        if matches!(self[of.top], Node::Number(1..)) {
            return Ratio { top: of.bottom, bottom: of.top };
        }
        let size = self.abs(of.top);
        // Working out the sign is also what faults on 0.
        let sign = self.apply(Divide, of.top, size);
        Ratio { top: self.times(of.bottom, sign), bottom: size }
    }

    /// Arithmetic on the tops of two ratios, once they have one bottom.
    fn alike(&mut self, arithmetic: Arithmetic, a: Ratio, b: Ratio) -> Ratio {
        let [a, b] = self.on_one_bottom(a, b);
        Ratio { top: self.apply(arithmetic, a.top, b.top), ..a }
    }

    fn on_one_bottom(&mut self, a: Ratio, b: Ratio) -> [Ratio; 2] {
        let [for_a, for_b] = match (&self[a.bottom], &self[b.bottom]) {
            (&Node::Number(a), &Node::Number(b)) => [b, a].map(|bottom| self.number(bottom / gcd(a, b))),
            _ => [b.bottom, a.bottom],
        };
        let bottom = self.times(a.bottom, for_a);
        [self.times(a.top, for_a), self.times(b.top, for_b)].map(|top| Ratio { top, bottom })
    }

    /// A product, which is a number if both are, so that bottoms stay known.
    fn times(&mut self, a: NodeId, b: NodeId) -> NodeId {
        match (&self[a], &self[b]) {
            (&Node::Number(a), &Node::Number(b)) if let Some(product) = a.checked_mul(b) => self.number(product),
            _ => self.apply(Multiply, a, b),
        }
    }
}

fn gcd(a: i64, b: i64) -> i64 {
    if b == 0 { a } else { gcd(b, a % b) }
}
