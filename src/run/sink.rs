//! Where a run's rows go.

use crate::error::Result;
use crate::play::rows::{RowLayout, Rows};

/// Takes rows in batches, in the order of variants and then of trials.
pub(crate) trait Sink: Send {
    /// Called once, before any rows, with every variant's name and tables. Variants may differ in their columns.
    fn begin(&mut self, _variants: &[&str], _layouts: &[RowLayout]) -> Result<()> {
        Ok(())
    }

    fn write(&mut self, variant: &str, layout: &RowLayout, rows: Rows) -> Result<()>;
}
