//! Data frames. Only this module knows polars.

mod failure;
mod figures;
mod parquet;
mod rows;

use failure::failure;
pub(super) use figures::figures_csv;
pub(super) use rows::RowFile;
