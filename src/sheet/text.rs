//! The rows of a CSV file.

use std::sync::Arc;

use super::cell::{SheetCell, SheetRow};
use crate::error::{Place, Problem, Source};

pub(super) const SEPARATORS: [u8; 3] = *b",;\t";

/// The rows of a CSV file as split by one candidate separator, with any mistakes in its quoting.
#[derive(Default)]
pub(super) struct CsvRows {
    pub rows: Vec<SheetRow>,
    /// The first quote that is not closed at the end of its cell, and so takes in what follows.
    pub open_quote: Option<Problem>,
    /// The first quoted cell that seems to have swallowed later rows before it was closed.
    pub rows_in_quotes: Option<Problem>,
}

/// Old Macs end a line with a carriage return alone, and places count line feeds.
pub(super) fn with_line_feeds(source: &Source) -> Arc<Source> {
    let lines: Vec<String> = source.text.split("\r\n").map(|line| line.replace('\r', "\n")).collect();
    Source::new(&source.name, lines.join("\r\n"))
}

impl CsvRows {
    pub fn read(source: &Arc<Source>, separator: u8) -> Self {
        let text = &source.text;
        let mut builder = csv::ReaderBuilder::new();
        let mut reader = builder.has_headers(false).flexible(true).delimiter(separator).from_reader(text.as_bytes());
        let (mut table, mut record) = (Self::default(), csv::StringRecord::new());
        let (mut start, mut number) = (0, 1);
        // Rows of any length, from text in memory, cannot fail to be read.
        while let Ok(true) = reader.read_record(&mut record) {
            let end = reader.position().byte() as usize;
            let raw = text[start..end].trim_start_matches(['\r', '\n']);
            let first = end - raw.len();
            number += text[start..first].matches('\n').count();
            let place = Place::new(source, first..first + raw.trim_end().len());
            let cells = table.cells(&record, &place, number, separator.into());
            table.rows.extend(SheetRow::new(number, cells, place, record.len()));
            number += usize::from(raw.ends_with('\n'));
            start = end;
        }
        table
    }

    /// The reader gives no place for a cell, so each is looked for where the last one ended.
    fn cells(&mut self, record: &csv::StringRecord, row: &Place, number: usize, separator: char) -> Vec<SheetCell> {
        let (mut at, mut cells) = (row.span.start, Vec::new());
        let place = |start: usize, end: usize| Place::new(&row.source, start.min(row.span.end)..end.min(row.span.end));
        for (column, cell) in record.iter().enumerate() {
            let rest = row.source.text.get(at..).unwrap_or_default();
            let (text, mut length) = (cell.trim(), cell.len());
            if rest.starts_with('"') {
                length += 2 + cell.matches('"').count();
                let refusal = |what: &str| {
                    let problem = Problem::new(format!("row {number} has a quote that {what}")).at(&place(at, at + 1));
                    Some(problem.help("close it at the end of its cell, or remove it; within quotes, write `\"` twice"))
                };
                if self.open_quote.is_none() && cell.contains(['\n', separator]) && !is_closed(rest, separator) {
                    self.open_quote = refusal("is not closed at the end of its cell, and so takes in what follows");
                } else if self.rows_in_quotes.is_none() && ends_in_a_row(cell, column, separator) {
                    self.rows_in_quotes = refusal("takes in the rows below it");
                }
                cells.push(SheetCell::new(text, column, place(at, at + length)));
            } else if !text.is_empty() {
                let start = at + cell.len() - cell.trim_start().len();
                // After a space, the reader takes quotes for part of the cell.
                let bare = text.strip_prefix('"').and_then(|text| text.strip_suffix('"')).unwrap_or(text);
                cells.push(SheetCell::new(bare, column, place(start, start + text.len())));
            }
            at += length + 1;
        }
        cells
    }
}

/// Whether the quote that a text begins with is closed where a cell ends. The reader forgives one that is not.
fn is_closed(text: &str, separator: char) -> bool {
    let mut rest = &text[1..];
    while let Some((_, after)) = rest.split_once('"') {
        let Some(after_pair) = after.strip_prefix('"') else {
            let next = after.trim_start_matches(' ').chars().next();
            return next.is_none_or(|next| matches!(next, '\r' | '\n') || next == separator);
        };
        rest = after_pair;
    }
    false
}

/// Whether a cell's last line has a cell for each column before its own. Prose has spaces after its commas.
fn ends_in_a_row(cell: &str, column: usize, separator: char) -> bool {
    let Some((_, last)) = cell.rsplit_once('\n') else { return false };
    last.split(separator).skip(1).filter(|cell| !cell.starts_with(' ')).count() >= column.max(3)
}
