//! The operations, and the list that holds each of them once.

use std::sync::Arc;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::bounds::Bounds;
use crate::dice::PoolQuery;
use crate::formula::Arithmetic;
use crate::formula::graph::DiceTerm;
use crate::formula::steps::StepFunction;
use crate::id::{Id, id_type};

id_type! {
    /// The index of an operation in a [`Flat`], which stands for its result. Its operands always come before it.
    pub(in crate::eval) ValueId
}

/// One operation without branches. `P` refers to an operand: by its [`ValueId`], or in the solver by its column.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(in crate::eval) enum Op<P = ValueId> {
    Number(i64),
    Input(usize),
    Slot(usize),
    Tick,
    Retry,
    Arithmetic(Arithmetic, P, P),
    /// 1 if that arithmetic would overflow or divide by zero, else 0.
    Fails(Arithmetic, P, P),
    Lookup(P, Arc<StepFunction>),
    /// Logical `and` of operands that are each 0 or 1.
    All(Vec<P>),
    /// A condition, the value if it is 1, and the value if it is 0.
    Select(P, P, P),
    Dice(Box<DiceOp<P>>),
}

/// An operation that rolls a dice term such as `4d6kh3` and reads one number from it.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(in crate::eval) struct DiceOp<P = ValueId> {
    pub term: DiceTerm,
    pub count: P,
    pub sides: P,
    pub query: PoolQuery<P>,
    /// For the solver: the other queries about the same roll that come before this one, and their answers.
    pub earlier: Vec<(PoolQuery<P>, P)>,
}

/// Rules as a list of operations without branches or duplicates, each with the bounds of its result.
#[derive(Debug, Default)]
pub(in crate::eval) struct Flat {
    pub(super) ops: IndexSet<Op, FxBuildHasher>,
    pub(super) bounds: Vec<Bounds>,
    /// Whether each value stays the same for a whole trial.
    pub(super) steady: Vec<bool>,
    /// Whether each query of a roll lists the earlier queries of that roll, as the exact solver needs.
    pub(super) links_answers: bool,
}

impl<P: Copy> Op<P> {
    pub fn parts(&self) -> Vec<P> {
        match *self {
            Self::Arithmetic(_, a, b) | Self::Fails(_, a, b) => vec![a, b],
            Self::Dice(ref roll) => {
                let earlier =
                    roll.earlier.iter().flat_map(|&(query, answer)| query.argument().into_iter().chain([answer]));
                [roll.count, roll.sides].into_iter().chain(roll.query.argument()).chain(earlier).collect()
            }
            Self::Lookup(of, _) => vec![of],
            Self::All(ref all) => all.clone(),
            Self::Select(condition, then, otherwise) => vec![condition, then, otherwise],
            Self::Number(_) | Self::Input(_) | Self::Slot(_) | Self::Tick | Self::Retry => Vec::new(),
        }
    }
}

impl std::ops::Index<ValueId> for Flat {
    type Output = Op;

    fn index(&self, val: ValueId) -> &Op {
        &self.ops[val.index()]
    }
}

impl Flat {
    pub fn bounds(&self, val: ValueId) -> Bounds {
        self.bounds[val]
    }

    pub fn known(&self, val: ValueId) -> Option<i64> {
        self.bounds[val].only()
    }

    /// Whether it stays the same for a whole trial.
    pub fn is_steady(&self, val: ValueId) -> bool {
        self.steady[val]
    }

    pub fn all(&self) -> impl Iterator<Item = (&Op, Bounds)> {
        self.ops.iter().zip(self.bounds.iter().copied())
    }

    /// The value of an operation, if it is stored.
    pub fn find(&self, op: &Op) -> Option<ValueId> {
        self.ops.get_index_of(op).map(ValueId::new)
    }

    /// All that `roots` are made of, parts first, without looking inside the `whole` values.
    pub fn reached(&self, roots: impl IntoIterator<Item = ValueId>, whole: impl Fn(ValueId) -> bool) -> Vec<ValueId> {
        let mut waiting: Vec<_> = roots.into_iter().collect();
        let mut seen = vec![false; waiting.iter().max().map_or(0, |last| last.index() + 1)];
        let mut reached = Vec::new();
        while let Some(val) = waiting.pop() {
            if !std::mem::replace(&mut seen[val], true) {
                reached.push(val);
                if !whole(val) {
                    waiting.extend(self[val].parts());
                }
            }
        }
        reached.sort_unstable();
        reached
    }

    pub fn slots_read(&self, roots: impl IntoIterator<Item = ValueId>) -> IndexSet<usize> {
        let slot = |val| if let Op::Slot(slot) = self[val] { Some(slot) } else { None };
        self.reached(roots, |_| false).into_iter().filter_map(slot).collect()
    }

    pub fn number(&mut self, number: i64) -> ValueId {
        self.add(Op::Number(number), Bounds::exactly(number))
    }

    /// Stores an operation as it is, or its value if it can have but one.
    pub(super) fn add(&mut self, op: Op, bounds: Bounds) -> ValueId {
        let (index, new) = self.ops.insert_full(bounds.only().map_or(op, Op::Number));
        let val = ValueId::new(index);
        if new {
            let changes = match &self[val] {
                Op::Slot(_) | Op::Tick | Op::Retry => true,
                Op::Dice(roll) => !roll.term.once,
                _ => false,
            };
            self.steady.push(!changes && self[val].parts().into_iter().all(|part| self.steady[part]));
            self.bounds.push(bounds);
        }
        val
    }
}
