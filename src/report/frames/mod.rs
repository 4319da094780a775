//! The files that polars writes from data frames.

mod figures;
mod rows;

pub(super) use figures::figures_csv;
pub(super) use rows::RowFile;
