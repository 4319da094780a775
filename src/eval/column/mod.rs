//! The fast evaluator: each operation is a plain loop over a column of trials, which the compiler vectorises.

mod abandoned;
mod argument;
mod kernel;
mod lane;
mod machine;
mod play;
mod pool;
mod program;
mod roll;
mod sizes;
mod sorting;

pub(super) use abandoned::Abandoned;
pub(super) use machine::ColumnPlan;
pub(super) use sizes::BLOCK;
use sizes::{TILE, VECTOR};
