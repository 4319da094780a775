//! Tallies, and the intervals that follow from them.

mod exact;
mod jackknife;
pub(crate) mod level;
pub(crate) mod metric_key;
pub(crate) mod outcome;
mod sampled;
pub(crate) mod schema;
pub(crate) mod tally;
#[cfg(test)]
mod tests;
