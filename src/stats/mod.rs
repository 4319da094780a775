//! Tallies, and the intervals that follow from them.

mod curve;
mod exact;
pub(crate) mod interval;
mod jackknife;
pub(crate) mod level;
pub(crate) mod metric_key;
pub(crate) mod outcome;
mod sampled;
pub(crate) mod schema;
pub(crate) mod tally;
#[cfg(test)]
mod tests;
