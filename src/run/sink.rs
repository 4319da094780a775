//! Where a run's rows go.

use crate::error::Result;
use crate::play::rows::{RowLayout, Rows};

/// A destination for a run's rows, such as a Parquet file. They come in batches, by variant and then by trial.
pub(crate) trait Sink: Send {
    /// Called once, before any rows, with every variant's name and tables. Variants may differ in their columns.
    fn begin(&mut self, _variants: &[&str], _layouts: &[RowLayout]) -> Result<()> {
        Ok(())
    }

    fn write(&mut self, variant: &str, layout: &RowLayout, rows: Rows) -> Result<()>;
}
