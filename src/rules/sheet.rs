//! CSV files, read as spreadsheets save them and written so that spreadsheets open them.

use std::path::Path;
use std::sync::Arc;

use indexmap::IndexMap;

use super::files;
use super::names::{composed, plain};
use crate::error::{Error, Place, Problem, Result, Source, nearest};
use crate::words::listed;

/// A spreadsheet would run a cell that begins with one of these, unless an apostrophe comes first.
const RUNS: [char; 4] = ['=', '+', '-', '@'];

/// What a sheet is called in messages, and the columns that it must have.
pub(crate) struct SheetSort {
    pub noun: &'static str,
    pub required: &'static [&'static str],
}

/// The rows of a CSV file under their headings.
#[derive(Debug)]
pub(crate) struct Sheet {
    /// Each heading by its key: `Wounds (%)` is `wounds`.
    pub columns: IndexMap<String, SheetCell>,
    pub heading: Place,
    pub rows: Vec<SheetRow>,
}

/// A row with something in it.
#[derive(Debug)]
pub(crate) struct SheetRow {
    pub line: usize,
    pub cells: Vec<SheetCell>,
    pub place: Place,
}

/// A cell, and where it stands.
#[derive(Debug, Clone)]
pub(crate) struct SheetCell {
    /// On one line, with single spaces.
    pub text: String,
    /// As the user would want it back.
    pub written: String,
    pub place: Place,
}

/// The text of a CSV file.
pub(crate) fn source(path: &Path) -> Result<Arc<Source>, Problem> {
    files::read(path, "\"CSV UTF-8\", which spreadsheets offer under `Save As`")
}

impl Sheet {
    pub fn parse(source: &Arc<Source>, sort: &SheetSort) -> Result<Self> {
        let (heading, mut rows) = sort.table(source)?;
        let columns = sort.columns(&heading)?;
        // A long sheet may repeat its heading.
        rows.retain(|row| sort.named_in(row) < sort.required.len());
        Ok(Self { columns, heading: heading.place, rows })
    }

    /// A row's cells that hold something, by the keys of their columns.
    pub fn filled<'a>(&'a self, row: &'a SheetRow) -> Result<IndexMap<&'a str, &'a SheetCell>, Problem> {
        if let Some(stray) = row.cells.iter().skip(self.columns.len()).find(|cell| !cell.text.is_empty()) {
            let problem = Problem::new(format!("row {} has more cells than the heading", row.line)).at(&stray.place);
            return Err(problem.help("give the column a heading, or put quotes around a cell that holds a comma"));
        }
        let cells = self.columns.keys().map(String::as_str).zip(&row.cells);
        Ok(cells.filter(|(_, cell)| !cell.text.is_empty()).collect())
    }
}

impl SheetSort {
    /// The heading and the rows below it. The heading is the row that names most of the required columns, under
    /// whichever separator gives most.
    fn table(&self, source: &Arc<Source>) -> Result<(SheetRow, Vec<SheetRow>)> {
        let mut best: Option<(usize, SheetRow, Vec<SheetRow>)> = None;
        for separator in [b',', b';', b'\t'] {
            let mut rows = rows(source, separator);
            let counts = rows.iter().map(|row| self.named_in(row));
            let found = counts.enumerate().min_by_key(|(_, count)| std::cmp::Reverse(*count));
            if let Some((at, count)) = found.filter(|(_, count)| *count > best.as_ref().map_or(1, |best| best.0)) {
                let below = rows.split_off(at + 1);
                best = Some((count, rows.swap_remove(at), below));
            }
        }
        let (_, heading, rows) = best.ok_or_else(|| {
            let problem =
                Problem::new(format!("the {} has no row of headings", self.noun)).at(&Place::new(source, 0..0));
            problem
                .help(format!("begin it with `{}`, separated by commas, semicolons or tabs", self.required.join(",")))
        })?;
        Ok((heading, rows))
    }

    /// How many of the required columns a row names.
    fn named_in(&self, row: &SheetRow) -> usize {
        let keys: Vec<String> = row.cells.iter().map(|cell| key(&cell.text)).collect();
        self.required.iter().filter(|column| keys.iter().any(|key| key == *column)).count()
    }

    fn columns(&self, heading: &SheetRow) -> Result<IndexMap<String, SheetCell>> {
        let (mut errors, mut columns) = (Error::default(), IndexMap::new());
        for (index, cell) in heading.cells.iter().enumerate() {
            let key = Some(key(&cell.text)).filter(|key| !key.is_empty()).unwrap_or_else(|| format!("#{}", index + 1));
            if columns.insert(key.clone(), cell.clone()).is_some() {
                let problem = Problem::new(format!("the {} has two columns `{key}`", self.noun));
                errors.add(problem.at(&cell.place).help("rename or remove one"));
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

/// The key of a column with this heading.
pub(crate) fn key(heading: &str) -> String {
    plain(&heading.replace(['%', '(', ')', ':'], " "))
}

fn rows(source: &Arc<Source>, separator: u8) -> Vec<SheetRow> {
    let text = &source.text;
    let mut reader =
        csv::ReaderBuilder::new().has_headers(false).flexible(true).delimiter(separator).from_reader(text.as_bytes());
    let (mut rows, mut record) = (Vec::new(), csv::StringRecord::new());
    let (mut start, mut line) = (0, 1);
    // Rows of any length, from text in memory, cannot fail to be read.
    while let Ok(true) = reader.read_record(&mut record) {
        let end = reader.position().byte() as usize;
        let raw = text[start..end].trim_start_matches(['\r', '\n']);
        let first = end - raw.len();
        line += text[start..first].matches('\n').count();
        let place = Place::new(source, first..first + raw.trim_end().len());
        if !record.iter().all(is_blank) {
            rows.push(SheetRow { line, cells: cells(&record, &place), place });
        }
        line += raw.matches('\n').count();
        start = end;
    }
    rows
}

/// A column of tick boxes fills even the unused rows with `FALSE`.
pub(crate) fn is_blank(cell: &str) -> bool {
    cell.trim().is_empty() || cell.trim().eq_ignore_ascii_case("false")
}

/// The reader gives no place for a cell, so each is looked for where the last one ended.
fn cells(record: &csv::StringRecord, row: &Place) -> Vec<SheetCell> {
    let mut at = row.span.start;
    let cell = |cell: &str| {
        let quoted = row.source.text.as_bytes().get(at) == Some(&b'"');
        let length = cell.len() + if quoted { 2 + cell.matches('"').count() } else { 0 };
        let start = at + if quoted { 0 } else { cell.len() - cell.trim_start().len() };
        let end = if quoted { at + length } else { start + cell.trim().len() };
        at += length + 1;
        // After a space, the reader takes quotes for part of the cell.
        let text = cell.trim();
        let text = text.strip_prefix('"').and_then(|text| text.strip_suffix('"')).filter(|_| !quoted).unwrap_or(text);
        let written = text.strip_prefix('\'').filter(|rest| rest.starts_with(RUNS)).unwrap_or(text).to_owned();
        let text = composed(&written.split_whitespace().collect::<Vec<_>>().join(" "));
        SheetCell { text, written, place: Place::new(&row.source, start.min(row.span.end)..end.min(row.span.end)) }
    };
    record.iter().map(cell).collect()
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

/// A cell that no spreadsheet will run.
pub(crate) fn guarded(text: &str) -> String {
    let runs = text.trim_start().starts_with(RUNS) || text.starts_with(['\t', '\r']);
    if runs { format!("'{text}") } else { text.into() }
}

/// A sheet being written. Its columns come in the order in which they are first named.
#[derive(Default)]
pub(crate) struct SheetWriter {
    headings: IndexMap<String, String>,
    rows: Vec<IndexMap<String, String>>,
}

impl SheetWriter {
    pub fn column(&mut self, key: &str, heading: &str) {
        self.headings.entry(key.to_owned()).or_insert_with(|| heading.to_owned());
    }

    /// Cells by the keys of their columns. Of two with one key, the later counts.
    pub fn row<K: Into<String>>(&mut self, cells: impl IntoIterator<Item = (K, String)>) {
        let cells: IndexMap<String, String> = cells.into_iter().map(|(key, text)| (key.into(), text)).collect();
        cells.keys().for_each(|key| self.column(key, key));
        self.rows.push(cells);
    }

    pub fn text(&self) -> String {
        let cell = |text: &str| if whole(text).is_some() { text.to_owned() } else { guarded(text) };
        let mut writer = csv::Writer::from_writer(Vec::new());
        let mut write = |cells: Vec<String>| writer.write_record(cells).expect("memory takes any row");
        write(self.headings.values().map(|heading| cell(heading)).collect());
        for row in &self.rows {
            write(self.headings.keys().map(|key| cell(row.get(key).map_or("", String::as_str))).collect());
        }
        let text = String::from_utf8(writer.into_inner().expect("memory takes any row")).expect("the cells were text");
        // Without the mark, Excel reads it in a legacy code page.
        if text.is_ascii() { text } else { format!("\u{feff}{text}") }
    }
}
