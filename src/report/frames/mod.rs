//! Data frames. Only this module knows polars.

mod failure;
mod figures;
mod groups;
mod parquet;
mod rows;

use failure::failure;
pub(super) use figures::figures_csv;
pub(crate) use groups::count_groups;
pub(super) use rows::RowFile;
