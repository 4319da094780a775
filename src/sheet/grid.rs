//! The cells of one worksheet, as a spreadsheet shows them.

use std::collections::BTreeMap;

use calamine::{Data, Dimensions, ExcelDateTime};

use super::cell::{Flaw, SheetCell, SheetRow};
use crate::error::{Place, Source};
use crate::input::MAX_BYTES;

/// No spreadsheet has more.
const MAX_ROWS: u32 = 1 << 20;

/// A row and a column, from 0.
pub(super) type Position = (u32, u32);

/// Why a workbook is refused.
pub(super) enum Unreadable {
    Damaged(String),
    /// It is too large. The text says what it has too much of.
    PastLimit(String),
}

impl<E: std::error::Error> From<E> for Unreadable {
    fn from(error: E) -> Self {
        Self::Damaged(error.to_string())
    }
}

/// What is known of a workbook's cell besides its value: its format, and whether it holds a formula.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct CellLook {
    /// What its number is multiplied by, if it is shown with `%`.
    pub percent: Option<f64>,
    pub is_struck_out: bool,
    pub is_formula: bool,
}

/// A filled cell of a `Grid`: the text that it displays, any flaw, and how many columns it is merged across.
#[derive(Clone)]
struct Shown {
    text: String,
    flaw: Option<Flaw>,
    width: usize,
}

/// A worksheet being read. Only its filled cells are kept, so a far one costs no more than a near one.
pub(super) struct Grid {
    pub name: String,
    rows: BTreeMap<u32, BTreeMap<u32, Shown>>,
    /// The size of its text, with that of the worksheets before it.
    pub bytes: usize,
}

impl Grid {
    pub fn new(name: String, before: Option<&Self>) -> Self {
        Self { name, rows: BTreeMap::new(), bytes: before.map_or(0, |grid| grid.bytes) }
    }

    pub fn put(&mut self, (row, column): Position, value: Data, look: CellLook) -> Result<(), Unreadable> {
        let (text, flaw) = match value {
            Data::Empty if look.is_formula => ("=?".to_owned(), Some(Flaw::NotCalculated)),
            Data::Empty => return Ok(()),
            Data::String(text) => (text, None),
            Data::Int(value) => (number(value as f64, look), None),
            Data::Float(value) => (number(value, look), None),
            Data::Bool(truth) => (truth.to_string().to_uppercase(), None),
            Data::DateTime(moment) => (date(moment), Some(Flaw::Date)),
            Data::DateTimeIso(text) | Data::DurationIso(text) => (text, Some(Flaw::Date)),
            Data::Error(error) => (error.to_string(), Some(Flaw::Error)),
        };
        if row >= MAX_ROWS {
            return Err(Unreadable::Damaged(format!("no spreadsheet has a row {}", u64::from(row) + 1)));
        }
        spend(&mut self.bytes, &text)?;
        let flaw = flaw.or(look.is_struck_out.then_some(Flaw::StruckOut));
        self.rows.entry(row).or_default().insert(column, Shown { text, flaw, width: 1 });
        Ok(())
    }

    /// A merged cell hides the others in its area, and holds for each row of it that has anything else.
    pub fn merge(&mut self, Dimensions { start, end }: Dimensions) -> Result<(), Unreadable> {
        if start.0 > end.0 || start.1 > end.1 {
            return Err(Unreadable::Damaged("merged cells end before they begin".to_owned()));
        }
        let first = self.rows.get(&start.0).and_then(|row| row.get(&start.1));
        let shown = first.map(|first| Shown { width: (end.1 - start.1) as usize + 1, ..first.clone() });
        for (&number, row) in self.rows.range_mut(start.0..=end.0) {
            spend(&mut self.bytes, shown.as_ref().map_or("", |shown| &shown.text))?;
            while let Some((&hidden, _)) = row.range(start.1..=end.1).next() {
                row.remove(&hidden);
            }
            if number == start.0 || !row.is_empty() {
                row.extend(shown.clone().map(|shown| (start.1, shown)));
            }
        }
        Ok(())
    }

    /// Its rows, with places in a text that has each on the line of its number.
    pub fn rows(self, file: &str) -> Vec<SheetRow> {
        let (mut text, mut spans, mut line) = (String::new(), Vec::new(), 0);
        for (&number, row) in &self.rows {
            text += &"\n".repeat((number - line) as usize);
            line = number;
            for (at, shown) in row.values().enumerate() {
                text += if at == 0 { "" } else { " | " };
                let start = text.len();
                text += &shown.text.replace(['\r', '\n'], " ");
                spans.push(start..text.len());
            }
        }
        let (source, mut spans) = (Source::new(file, text), spans.into_iter());
        let row = |(number, row): (u32, BTreeMap<u32, Shown>)| {
            let cell = |((column, shown), span): ((u32, Shown), _)| {
                let cell = SheetCell::new(&shown.text, column as usize, Place::new(&source, span));
                SheetCell { width: shown.width, flaw: shown.flaw.or(cell.flaw), ..cell }
            };
            let cells: Vec<SheetCell> = row.into_iter().zip(&mut spans).map(cell).collect();
            let place = Place::new(&source, cells.first()?.place.span.start..cells.last()?.place.span.end);
            SheetRow::new(number as usize + 1, cells, place, usize::MAX)
        };
        self.rows.into_iter().filter_map(row).collect()
    }
}

/// A workbook stores a text once, however many cells show it.
fn spend(bytes: &mut usize, text: &str) -> Result<(), Unreadable> {
    *bytes += text.len() + 1;
    if *bytes > MAX_BYTES { Err(Unreadable::PastLimit("1 MB of text in its cells".to_owned())) } else { Ok(()) }
}

/// To the 15 digits that a spreadsheet keeps, since 0.29 × 100 is not quite 29.
fn number(value: f64, look: CellLook) -> String {
    let value = value * look.percent.unwrap_or(1.0);
    let rounded: f64 = format!("{value:.14e}").parse().unwrap_or(value);
    format!("{rounded}{}", if look.percent.is_some() { "%" } else { "" })
}

fn date(moment: ExcelDateTime) -> String {
    // Past the year 9999, a spreadsheet shows no date either.
    if !(0.0..3e6).contains(&moment.as_f64()) {
        return moment.as_f64().to_string();
    }
    let (year, month, day, hour, minute, ..) = moment.to_ymd_hms_milli();
    let mut text = if moment.as_f64() < 1.0 { String::new() } else { format!("{year}-{month:02}-{day:02}") };
    if text.is_empty() || (hour, minute) != (0, 0) {
        text += &format!(" {hour:02}:{minute:02}");
    }
    text
}
