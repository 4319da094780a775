//! A plan lowered to flat operations, which have no branches, cannot fail, and know their bounds.
//!
//! Faults become values. Where a lane has faulted, or will not use a value, that value may be anything.

mod bounds;
mod choose;
mod lower;
mod ops;
mod ranges;
mod simplify;
mod translate;

pub(crate) use bounds::Bounds;
pub(super) use lower::{Lowered, lower};
pub(super) use ops::{DiceOp, Flat, Op, ValueId};
pub(crate) use ranges::Ranges;
pub(super) use translate::Assumptions;
