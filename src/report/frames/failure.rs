//! An error of polars as one of writing a file.

use std::io;

use polars::error::PolarsError;

pub(super) fn failure(error: PolarsError) -> io::Error {
    io::Error::other(error.to_string())
}
