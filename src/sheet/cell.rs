//! Rows and cells, whatever file they came from.

use crate::error::{Place, Problem};
use crate::names::composed;

/// A spreadsheet would run a cell that begins with one of these, unless an apostrophe comes first.
pub(super) const RUNS: [char; 4] = ['=', '+', '-', '@'];
/// How spreadsheets begin what they show for a formula that failed.
const ERRORS: [&str; 10] =
    ["#DIV/0!", "#N/A", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!", "#SPILL!", "#ERROR!", "Err:5"];

/// A row of a CSV file or a worksheet that is not blank.
#[derive(Debug)]
pub(crate) struct SheetRow {
    /// As a spreadsheet counts, from 1.
    pub number: usize,
    /// Those that hold something, from left to right.
    pub cells: Vec<SheetCell>,
    pub place: Place,
    /// How many columns it reaches across, with the empty ones.
    pub(super) width: usize,
}

/// A cell of a CSV file or a worksheet: its text, and its position for error messages.
#[derive(Debug, Clone)]
pub(crate) struct SheetCell {
    /// On one line, with single spaces.
    pub text: String,
    /// The text as it was typed, for writing back.
    pub written: String,
    pub place: Place,
    /// Its column, counted from 0.
    pub(super) column: usize,
    /// How many columns it is merged across.
    pub(super) width: usize,
    pub(super) flaw: Option<Flaw>,
}

/// Why a spreadsheet cell's text cannot be trusted, such as `#REF!`. It is an error only if the cell is read.
#[derive(Debug, Clone, Copy)]
pub(super) enum Flaw {
    Error,
    /// A formula that was saved without its result.
    NotCalculated,
    Date,
    Merged,
    StruckOut,
}

impl SheetRow {
    /// None if its cells say nothing.
    pub(super) fn new(number: usize, mut cells: Vec<SheetCell>, place: Place, width: usize) -> Option<Self> {
        cells.retain(|cell| !cell.text.is_empty());
        cells.iter().any(|cell| !is_blank(&cell.text)).then_some(Self { number, cells, place, width })
    }
}

impl SheetCell {
    pub(super) fn new(typed: &str, column: usize, place: Place) -> Self {
        let typed = typed.trim();
        let written = typed.strip_prefix('\'').filter(|rest| rest.starts_with(RUNS)).unwrap_or(typed);
        let is_dash = written.chars().all(|sign| matches!(sign, '-' | '‐'..='―' | '−'));
        let written = if is_dash { "" } else { written };
        let text = composed(&written.split_whitespace().collect::<Vec<_>>().join(" "));
        let flaw = ERRORS.iter().any(|error| text.starts_with(error)).then_some(Flaw::Error);
        Self { text, written: written.to_owned(), place, column, width: 1, flaw }
    }

    /// Refuses a cell that cannot be taken at its word.
    pub fn check(&self, row: usize, column: &str) -> Result<(), Problem> {
        let (what, help) = match self.flaw {
            None => return Ok(()),
            Some(Flaw::Error) => ("holds a spreadsheet's error", "mend its formula, or type the value"),
            Some(Flaw::NotCalculated) => (
                "holds a formula that was never worked out",
                "open the file in a spreadsheet and save it again, or type the value",
            ),
            Some(Flaw::Date) => ("holds a date or a time", "format the cell as a number or as text, and type it again"),
            Some(Flaw::Merged) => ("is merged with the next column", "split the cells, and give each its own value"),
            Some(Flaw::StruckOut) => (
                "is struck out",
                "if it counts, take the line off it; if not, remove it, or give a man who has left a `fate`",
            ),
        };
        Err(Problem::new(format!("row {row}, column {column} {what}")).at(&self.place).help(help))
    }
}

/// A column of tick boxes fills even the unused rows with `FALSE`.
pub(crate) fn is_blank(cell: &str) -> bool {
    cell.trim().is_empty() || cell.trim().eq_ignore_ascii_case("false")
}

/// `35`, `35%`, `35.0`, `35,00` or `3.5E+01`; but not `35.000`, which may be thousands.
pub(crate) fn whole(text: &str) -> Option<i64> {
    let text = text.trim_end_matches('%').trim_end().replace(['−', '–'], "-");
    if text.contains(['e', 'E']) {
        let number = text.replace(',', ".").parse::<f64>().ok();
        return number.filter(|number| number.fract() == 0.0 && number.abs() < 1e15).map(|number| number as i64);
    }
    match text.split_once(['.', ',']) {
        Some((digits, "0" | "00")) => digits.parse().ok(),
        _ => text.parse().ok(),
    }
}
