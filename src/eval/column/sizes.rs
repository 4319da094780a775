//! How many trials the column evaluator takes at once.

/// How many trials are in play at once: enough that the long ones at the end still fill some vectors.
pub(in crate::eval) const BLOCK: usize = 8192;

/// How many of them a program runs over at once: few enough that its registers stay in the first cache.
pub(super) const TILE: usize = crate::eval::MAX_VALUES;

/// Loops run over a multiple of this, and so have no scalar tail.
pub(super) const VECTOR: usize = 32;
