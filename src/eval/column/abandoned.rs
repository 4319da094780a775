//! Giving a block up.

/// Why a block was given up.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(in crate::eval) enum Abandoned {
    /// A number passed the bounds that we guessed. No output has been handed over.
    TooNarrow,
    Fault,
}
