//! The forms that output can take.

/// The form of standard output.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub(crate) enum Format {
    /// Sentences and tables, for reading
    #[default]
    Text,
    /// Every metric and difference, for programs
    Json,
    /// A row for each metric, for spreadsheets
    Csv,
    /// Sentences and tables, for a forum or a pull request
    Markdown,
}

/// The form of the files of rows.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub(crate) enum RowFormat {
    /// Small and quick, for data frames
    Parquet,
    /// For spreadsheets
    Csv,
    /// Write no rows
    None,
}
