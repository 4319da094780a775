//! Reading a roster, as a spreadsheet saves it.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use indexmap::IndexMap;

use super::files;
use super::names::{self, composed, plain};
use super::tree::{Layer, Roster, RosterCell, RosterMan, Setting, Value};
use crate::error::{Error, Place, Problem, Result, Source, nearest};

const REQUIRED: [&str; 4] = ["stable", "name", "type", "skill"];
const COUNTS: [&str; 5] = ["skill", "wounds", "accolades", "streak", "bouts"];
pub(crate) const MAX_STABLES: usize = 6;
pub(crate) const MAX_BERTHS: usize = 256;

/// A row with something in it.
struct RosterRow {
    line: usize,
    cells: Vec<RosterCell>,
    place: Place,
}

impl Roster {
    /// Reads the file that `named` names.
    pub(super) fn read(path: &Path, named: &Place) -> Result<Self> {
        let source = files::read(path, "\"CSV UTF-8\", which spreadsheets offer under `Save As`");
        Self::parse(&source.map_err(|problem| problem.at(named))?)
    }

    pub(super) fn parse(source: &Arc<Source>) -> Result<Self> {
        let (heading, rows) = table(source)?;
        let columns = columns(&heading)?;
        let mut roster = Self { men: Vec::new(), file: source.name.clone(), stables: Vec::new(), columns };
        let (mut errors, mut lines, mut berths) = (Error::default(), HashMap::new(), Vec::new());
        // A long sheet may repeat its heading.
        for row in rows.iter().filter(|row| required(row) < REQUIRED.len()) {
            if errors.is_full() {
                break;
            }
            let Some(man) = errors.keep(roster.man(row)) else { continue };
            if let Some(first) = lines.insert(man.name.clone(), row.line) {
                let problem =
                    Problem::new(format!("rows {first} and {} both have a man named `{}`", row.line, man.name));
                errors.add(problem.at(&man.cells["name"].place).help("give each a name of his own"));
            }
            if let Err(problem) = roster.lodge(&man, &mut berths) {
                errors.add(problem);
                break;
            }
            roster.men.push(man);
        }
        errors.or(())?;
        if roster.men.is_empty() {
            return Err(Problem::new("the roster has no gladiator under its heading").at(&heading.place).into());
        }
        Ok(roster)
    }

    /// A warning for each column that holds something, and that nothing read.
    pub fn unread(&self) -> Vec<Problem> {
        let unread = self.columns.iter().filter(|column| {
            let mut cells = self.men.iter().filter_map(|man| man.cells.get(&column.text)).peekable();
            !REQUIRED.contains(&column.text.as_str()) && cells.peek().is_some() && !cells.any(|cell| cell.was_read())
        });
        let warn = |column: &RosterCell| {
            let problem =
                Problem::new(format!("the roster's column `{}` has no effect: no rule reads it", column.text));
            let near = nearest(&column.text, COUNTS).filter(|near| *near != column.text);
            let ignored = || match column.text.as_str() {
                "rank" => "rank follows from skill: see `campaign.spectatus_from` and `veteranus_from`".to_owned(),
                _ => "for notes that is as it should be; every row is played, whatever they say".to_owned(),
            };
            problem.at(&column.place).help(near.map_or_else(ignored, |near| format!("did you mean `{near}`?")))
        };
        unread.take(20).map(warn).collect()
    }

    fn man(&self, row: &RosterRow) -> Result<RosterMan> {
        if let Some(stray) = row.cells.iter().skip(self.columns.len()).find(|cell| !cell.text.is_empty()) {
            let problem = Problem::new(format!("row {} has more cells than the heading", row.line)).at(&stray.place);
            return Err(problem
                .help("give the column a heading, or put quotes around a cell that holds a comma")
                .into());
        }
        let (mut errors, mut cells) = (Error::default(), IndexMap::new());
        for (column, cell) in self.columns.iter().zip(&row.cells).filter(|(_, cell)| !cell.text.is_empty()) {
            let path = format!("row {}, column {}", row.line, column.text);
            let value = errors.keep(value(&column.text, cell, &path)).unwrap_or(Value::Whole(0));
            cells.insert(
                column.text.clone(),
                Setting::new(path, value, cell.place.clone(), column.place.clone(), Layer::File),
            );
        }
        if let Some(column) = REQUIRED.iter().find(|column| !cells.contains_key(**column)) {
            let problem = Problem::new(format!("row {}, column {column} is empty", row.line)).at(&row.place);
            errors
                .add(problem.help("every man needs a stable, a name, a type and a skill; remove a row that is no man"));
        }
        errors.or(())?;
        Ok(RosterMan { name: written(&cells["name"]).to_owned(), cells })
    }

    /// Counts a man into his stable. `berths` has each stable's plain name and its men so far.
    fn lodge(&mut self, man: &RosterMan, berths: &mut Vec<(String, usize)>) -> Result<(), Problem> {
        let cell = &man.cells["stable"];
        let (name, key) = (written(cell), plain(written(cell)));
        if let Some((_, men)) = berths.iter_mut().find(|(other, _)| *other == key) {
            *men += 1;
            if *men > MAX_BERTHS {
                return Err(Problem::new(format!("`{name}` has more men than the limit of {MAX_BERTHS} berths"))
                    .at(&cell.place));
            }
            return Ok(());
        }
        names::check(name, "stable", &cell.place)?;
        if berths.len() == MAX_STABLES {
            let problem =
                Problem::new(format!("a campaign has at most {MAX_STABLES} stables, and `{name}` is one more"));
            return Err(problem.at(&cell.place).suggest(name, self.stables.iter().map(|(name, _)| name)));
        }
        berths.push((key, 1));
        self.stables.push((name.to_owned(), cell.place.clone()));
        Ok(())
    }
}

fn written(cell: &Setting) -> &str {
    if let Value::Text(text) = &cell.value { text } else { "" }
}

/// The heading and the rows below it. The heading is the row that names most of the required columns, under
/// whichever separator gives most.
fn table(source: &Arc<Source>) -> Result<(RosterRow, Vec<RosterRow>)> {
    let mut best: Option<(usize, RosterRow, Vec<RosterRow>)> = None;
    for separator in [b',', b';', b'\t'] {
        let mut rows = rows(source, separator);
        let found = rows.iter().map(required).enumerate().min_by_key(|(_, count)| std::cmp::Reverse(*count));
        if let Some((at, count)) = found.filter(|(_, count)| *count > best.as_ref().map_or(1, |best| best.0)) {
            let below = rows.split_off(at + 1);
            best = Some((count, rows.swap_remove(at), below));
        }
    }
    let (_, heading, rows) = best.ok_or_else(|| {
        let problem = Problem::new("the roster has no row of headings").at(&Place::new(source, 0..0));
        problem.help("begin it with `stable,name,type,skill`, separated by commas, semicolons or tabs")
    })?;
    Ok((heading, rows))
}

fn rows(source: &Arc<Source>, separator: u8) -> Vec<RosterRow> {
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
            rows.push(RosterRow { line, cells: cells(&record, &place), place });
        }
        line += raw.matches('\n').count();
        start = end;
    }
    rows
}

/// A column of tick boxes fills even the unused rows with `FALSE`.
fn is_blank(cell: &str) -> bool {
    cell.trim().is_empty() || cell.trim().eq_ignore_ascii_case("false")
}

/// The reader gives no place for a cell, so each is looked for where the last one ended.
fn cells(record: &csv::StringRecord, row: &Place) -> Vec<RosterCell> {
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
        let text = composed(&text.split_whitespace().collect::<Vec<_>>().join(" "));
        RosterCell { text, place: Place::new(&row.source, start.min(row.span.end)..end.min(row.span.end)) }
    };
    record.iter().map(cell).collect()
}

/// The key of a column: `Wounds (%)` is `wounds`.
fn key(heading: &RosterCell) -> String {
    plain(&heading.text.replace(['%', '(', ')', ':'], " "))
}

/// How many of the required columns a row names.
fn required(row: &RosterRow) -> usize {
    let keys: Vec<String> = row.cells.iter().map(key).collect();
    REQUIRED.iter().filter(|column| keys.iter().any(|key| key == *column)).count()
}

fn columns(heading: &RosterRow) -> Result<Vec<RosterCell>> {
    let (mut errors, mut columns) = (Error::default(), IndexMap::new());
    for (index, cell) in heading.cells.iter().enumerate() {
        let key = Some(key(cell)).filter(|key| !key.is_empty()).unwrap_or_else(|| format!("#{}", index + 1));
        if columns.insert(key.clone(), cell.place.clone()).is_some() {
            errors.add(
                Problem::new(format!("the roster has two columns `{key}`"))
                    .at(&cell.place)
                    .help("rename or remove one"),
            );
        }
    }
    for column in REQUIRED.into_iter().filter(|column| !columns.contains_key(*column)) {
        let problem = Problem::new(format!("the roster has no column `{column}`"));
        errors.add(match nearest(column, columns.keys()) {
            Some(near) => problem.at(&columns[&near]).help(format!("did you mean `{column}` here?")),
            None => problem.at(&heading.place).help("it needs the columns stable, name, type and skill"),
        });
    }
    errors.or(columns.into_iter().map(|(text, place)| RosterCell { text, place }).collect())
}

fn value(column: &str, cell: &RosterCell, path: &str) -> Result<Value, Problem> {
    let text = || Value::Text(cell.text.clone());
    if COUNTS.contains(&column) {
        let (most, range) = if column == "wounds" { (99, "from 0 to 99") } else { (i64::MAX, "of 0 or more") };
        return whole(&cell.text).filter(|count| (0..=most).contains(count)).map(Value::Whole).ok_or_else(|| {
            let problem = Problem::new(format!("{path} must be a whole number {range}, not `{}`", cell.text));
            problem.at(&cell.place).help("write it in digits alone, such as 35, or as 35%")
        });
    }
    Ok(match cell.text.to_lowercase().as_str() {
        _ if REQUIRED.contains(&column) => text(),
        "true" | "yes" => Value::Truth(true),
        "false" | "no" => Value::Truth(false),
        other => whole(other).map_or_else(text, Value::Whole),
    })
}

/// `35`, `35%`, `35.0`, `35,00` or `3.5E+01`; but not `35.000`, which may be thousands.
fn whole(text: &str) -> Option<i64> {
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
