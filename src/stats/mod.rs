//! Tallies, and the intervals that follow from them.

pub(crate) mod confidence;
mod curve;
mod exact;
pub(crate) mod interval;
mod jackknife;
pub(crate) mod metric_key;
mod sampled;
pub(crate) mod schema;
pub(crate) mod tally;
#[cfg(test)]
mod tests;
pub(crate) mod variant_stats;
