//! The fast evaluator: each operation is a plain loop over a column of trials, which the compiler vectorises.

mod argument;
mod kernel;
mod lane;
mod machine;
mod play;
mod pool;
mod program;
mod roll;
mod sorting;

pub(super) use machine::ColumnPlan;

/// How many trials are in play at once: enough that the long ones at the end still fill some vectors.
pub(super) const BLOCK: usize = 8192;
/// How many of them a program runs over at once: few enough that its registers stay in the first cache.
const TILE: usize = super::MAX_VALUES;
/// Loops run over a multiple of this, and so have no scalar tail.
const VECTOR: usize = 32;

/// Why a block was given up.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Abandoned {
    /// A number passed the bounds that we guessed. No output has been handed over.
    TooNarrow,
    Fault,
}
