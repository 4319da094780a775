//! Tables under a row of headings, read as spreadsheets save them and written so that spreadsheets open them.

mod cell;
mod grid;
mod headings;
mod ods;
mod text;
mod workbook;
mod writer;
mod xlsx;

use std::path::Path;
use std::sync::Arc;

use cell::Flaw;
pub(crate) use cell::{SheetCell, SheetRow, is_blank, whole};
pub(crate) use headings::{has_words_of, is_notes, is_slip_for, key, near_miss};
use indexmap::IndexMap;
pub(crate) use writer::{SheetWriter, guarded};

use super::input;
use crate::error::{Error, Place, Problem, Result, Source, nearest};
use crate::files::Files;
use crate::words::listed;

const SAVE_AS: &str = "\"CSV UTF-8\", or as .xlsx or .ods with no password; spreadsheets offer these under `Save As`";

/// A row's cells that hold something, by the keys of their columns.
pub(crate) type Filled<'a> = IndexMap<&'a str, &'a SheetCell>;

/// The specification of one sort of sheet, such as a roster: its name in messages, and the columns it must have.
pub(crate) struct SheetSort {
    pub noun: &'static str,
    pub required: &'static [&'static str],
    /// Tests whether a row above the headings looks like data rather than a title.
    pub is_row: fn(&Filled) -> bool,
    /// Whether people type it, and so may leave a quote open.
    pub is_typed: bool,
}

/// The rows of a CSV file or a worksheet under their headings.
#[derive(Debug)]
pub(crate) struct Sheet {
    /// Each heading by its key, from left to right: `Wounds (%)` is `wounds`.
    pub columns: IndexMap<String, SheetCell>,
    pub heading: Place,
    pub rows: Vec<SheetRow>,
    /// The CSV separator, such as `,` or `;`. For a workbook it is a comma.
    pub separator: u8,
}

impl Sheet {
    /// Reads a CSV file, or a workbook.
    pub fn read(files: &dyn Files, path: &Path, sort: &SheetSort) -> Result<Self> {
        let Some(archive) = input::archive(files, path)? else {
            return Self::parse(&input::read(files, path, SAVE_AS)?, sort);
        };
        let name = path.display().to_string();
        let mut worksheets = workbook::worksheets(&name, &archive)?;
        let has_table = |rows: &[SheetRow]| rows.iter().rev().skip(1).any(|row| sort.is_nearly_named_in(row));
        let tables = worksheets.iter().filter(|it| has_table(&it.rows));
        let tables: Vec<_> = tables.map(|it| format!("`{}`", it.name)).collect();
        if tables.len() > 1 {
            let cause = format!("`{name}` has a {} in each of the worksheets {}", sort.noun, listed(&tables));
            return Err(Problem::new(cause).help("hide all but one, or save that one as a file of its own").into());
        }
        worksheets.sort_by_cached_key(|it| (has_table(&it.rows), sort.heading_in(&it.rows).map(|(_, count)| count)));
        let rows = worksheets.pop().map(|it| it.rows).unwrap_or_default();
        let Some((at, _)) = sort.heading_in(&rows) else {
            let problem = Problem::new(format!("no worksheet that `{name}` shows has the headings of a {}", sort.noun));
            return Err(problem.help(format!("it needs the columns {}", listed(sort.required))).into());
        };
        Self::new(rows, at, b',', sort)
    }

    /// Reads CSV, with whichever separator names most of the required columns.
    pub fn parse(source: &Arc<Source>, sort: &SheetSort) -> Result<Self> {
        let source = &text::with_line_feeds(source);
        let (mut best, mut most, mut open_quote) = (None, 0, None);
        for separator in text::SEPARATORS {
            let table = text::CsvRows::read(source, separator);
            match sort.heading_in(&table.rows) {
                Some((at, count)) if count > most => (best, most) = (Some((table, at, separator)), count),
                _ => open_quote = open_quote.or(table.open_quote),
            }
        }
        let Some((table, at, separator)) = best else {
            let problem = Problem::new(format!("the {} has no row of headings", sort.noun));
            let help = format!("begin it with `{}`, separated by commas, semicolons or tabs", sort.required.join(","));
            // A quote that is open in the first row hides the heading.
            let hidden = open_quote.filter(|quote| quote.place.as_ref().is_some_and(|place| place.line() == 1));
            return Err(hidden.unwrap_or_else(|| problem.at(&Place::new(source, 0..0)).help(help)).into());
        };
        match table.open_quote.or(table.rows_in_quotes.filter(|_| sort.is_typed)) {
            Some(problem) => Err(problem.into()),
            None => Self::new(table.rows, at, separator, sort),
        }
    }

    /// From all rows, and the place of the heading among them.
    fn new(mut above: Vec<SheetRow>, at: usize, separator: u8, sort: &SheetSort) -> Result<Self> {
        let (mut rows, heading) = (above.split_off(at + 1), above.remove(at));
        let columns = sort.columns(&heading, &rows)?;
        let mut errors = Error::default();
        // A long sheet may repeat its heading.
        for again in rows.extract_if(.., |row| sort.named_in(row) == sort.required.len()) {
            let keys = |row: &SheetRow| row.cells.iter().map(|it| (it.column, key(&it.text))).collect::<Vec<_>>();
            if !errors.is_full() && keys(&again) != keys(&heading) {
                let cause =
                    format!("row {} is a second heading, and differs from row {}", again.number, heading.number);
                errors.add(Problem::new(cause).at(&again.place).help("put all rows under one heading"));
            }
        }
        for cell in rows.iter_mut().flat_map(|row| &mut row.cells).filter(|cell| cell.width > 1) {
            let next = columns.get_index(columns.partition_point(|_, heading| heading.column <= cell.column));
            if next.is_some_and(|(_, heading)| heading.column - cell.column < cell.width) {
                cell.flaw = Some(Flaw::Merged);
            }
        }
        let sheet = Self { columns, heading: heading.place, rows, separator };
        for row in above.iter().filter(|row| (sort.is_row)(&sheet.under_headings(row))) {
            let cause = format!("row {} is above the heading, but reads as a row of the {}", row.number, sort.noun);
            let help = format!("move it below the heading in row {}; keep a title to one cell", heading.number);
            errors.add(Problem::new(cause).at(&row.place).help(help));
        }
        errors.or(sheet)
    }

    pub fn filled<'a>(&'a self, row: &'a SheetRow) -> Result<Filled<'a>, Problem> {
        if let Some(stray) = row.cells.iter().find(|cell| self.key_of(cell).is_none()) {
            let problem = Problem::new(format!("row {} has more cells than the heading", row.number)).at(&stray.place);
            return Err(problem.help("give the column a heading, or put quotes around a cell that holds a comma"));
        }
        Ok(self.under_headings(row))
    }

    /// The cells of a column that hold something.
    pub fn column(&self, key: &str) -> impl Iterator<Item = &SheetCell> {
        let column = self.columns.get(key).map(|heading| heading.column);
        self.rows.iter().filter_map(move |row| {
            let at = row.cells.binary_search_by_key(&column?, |cell| cell.column).ok()?;
            row.cells.get(at)
        })
    }

    /// As `filled`, without the cells that have no column.
    pub fn under_headings<'a>(&'a self, row: &'a SheetRow) -> Filled<'a> {
        row.cells.iter().filter_map(|cell| Some((self.key_of(cell)?, cell))).collect()
    }

    fn key_of(&self, cell: &SheetCell) -> Option<&str> {
        let at = self.columns.binary_search_by_key(&cell.column, |_, heading| heading.column).ok()?;
        self.columns.get_index(at).map(|(key, _)| key.as_str())
    }
}

impl SheetSort {
    /// The first row that names most of the required columns, and how many those are.
    fn heading_in(&self, rows: &[SheetRow]) -> Option<(usize, usize)> {
        let counts = rows.iter().map(|row| self.named_in(row)).enumerate();
        counts.filter(|(_, count)| *count > 1).min_by_key(|(_, count)| std::cmp::Reverse(*count))
    }

    /// How many of the required columns a row names.
    fn named_in(&self, row: &SheetRow) -> usize {
        let keys: Vec<String> = row.cells.iter().map(|cell| headings::bare_key(&cell.text)).collect();
        self.required.iter().filter(|column| keys.iter().any(|key| key == *column)).count()
    }

    /// Whether a row names them all, but for slips.
    fn is_nearly_named_in(&self, row: &SheetRow) -> bool {
        let names = |column: &&str| {
            let mut keys = row.cells.iter().map(|cell| key(&cell.text));
            keys.any(|key| is_slip_for(&key, column) || has_words_of(&key, column))
        };
        self.named_in(row) > 1 && self.required.iter().all(names)
    }

    fn columns(&self, heading: &SheetRow, rows: &[SheetRow]) -> Result<IndexMap<String, SheetCell>> {
        let (mut errors, mut columns) = (Error::default(), IndexMap::new());
        for (key, cell) in headings::keyed(heading, rows) {
            if let Some(first) = columns.insert(key.clone(), cell) {
                let problem = Problem::new(format!("the {} has two columns `{key}`", self.noun));
                errors.add(problem.at(&first.place).help("rename or remove one"));
            }
        }
        for column in self.required.iter().filter(|column| !columns.contains_key(**column)) {
            let problem = Problem::new(format!("the {} has no column `{column}`", self.noun));
            errors.add(match nearest(column, columns.keys()) {
                Some(near) => problem.at(&columns[&near].place).help(format!("did you mean `{column}` here?")),
                None => problem.at(&heading.place).help(format!("it needs the columns {}", listed(self.required))),
            });
        }
        errors.or(columns)
    }
}
