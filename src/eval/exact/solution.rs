//! What the solver finds.

/// Values, rising, and their chances.
pub(crate) type Distribution = Vec<(i64, f64)>;

/// The distributions of a plan's outputs.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Solution {
    /// The distribution of each output, then that of the variable in the plan's `Watch` at each of its ticks.
    pub outputs: Vec<Distribution>,
    /// The chance of all that was pruned as too unlikely. No distribution lacks more than this.
    pub unresolved: f64,
}
