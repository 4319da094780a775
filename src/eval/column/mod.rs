//! The fast evaluator: each operation is a plain loop over a column of trials, which the compiler vectorises.

mod argument;
mod kernel;
mod lane;
mod machine;
mod packing;
mod play;
mod pool;
mod program;
mod roll;
mod sorting;
mod weight;

pub(super) use lane::BLOCK;
use lane::{TILE, VECTOR};
pub(super) use machine::ColumnPlan;
pub(super) use play::Abandoned;
