//! Reading a roster, as a spreadsheet saves it.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use indexmap::IndexMap;

use super::names::{self, plain};
use super::sheet::{self, Sheet, SheetCell, SheetRow, SheetSort, whole};
use super::tree::{Layer, Roster, RosterMan, Setting, Value};
use crate::error::{Error, Place, Problem, Result, Source, nearest};

const REQUIRED: [&str; 4] = ["stable", "name", "type", "skill"];
pub(crate) const COUNTS: [&str; 5] = ["skill", "wounds", "accolades", "streak", "bouts"];
/// Columns for people alone.
const NOTES: [&str; 2] = ["notes", "note"];
pub(crate) const FATE: &str = "fate";
/// The fates of those who have left, and of those who have not.
const FATES: [&str; 7] = ["killed", "put_to_death", "perished", "dead", "died", "freed", "retired"];
const LIVING: [&str; 2] = ["alive", "living"];
pub(crate) const MAX_STABLES: usize = 6;
pub(crate) const MAX_BERTHS: usize = 256;

impl Roster {
    /// Reads the file that `named` names.
    pub(super) fn read(path: &Path, named: &Place) -> Result<Self> {
        Self::parse(&sheet::source(path).map_err(|problem| problem.at(named))?)
    }

    pub(super) fn parse(source: &Arc<Source>) -> Result<Self> {
        let sheet = Sheet::parse(source, &SheetSort { noun: "roster", required: &REQUIRED })?;
        let (file, columns) = (source.name.clone(), sheet.columns.clone());
        let mut roster = Self { men: Vec::new(), departed: Vec::new(), file, stables: Vec::new(), columns };
        let (mut errors, mut lines, mut berths) = (Error::default(), HashMap::new(), Vec::new());
        for row in &sheet.rows {
            if errors.is_full() {
                break;
            }
            let Some(cells) = errors.keep(sheet.filled(row)) else { continue };
            let Some(man) = errors.keep(RosterMan::new(row, &cells)) else { continue };
            if let Some(first) = lines.insert(man.name.clone(), row.line) {
                let problem =
                    Problem::new(format!("rows {first} and {} both have a man named `{}`", row.line, man.name));
                errors.add(problem.at(&man.cells["name"].place).help("give each a name of his own"));
            }
            if let Err(problem) = roster.lodge(&man, &mut berths) {
                errors.add(problem);
                break;
            }
            if man.fate().is_some() { &mut roster.departed } else { &mut roster.men }.push(man);
        }
        errors.or(())?;
        if roster.stables.is_empty() {
            return Err(Problem::new("the roster has no gladiator under its heading").at(&sheet.heading).into());
        }
        Ok(roster)
    }

    /// A warning for each column that holds something, and that nothing read.
    pub fn unread(&self) -> Vec<Problem> {
        let unread = self.columns.iter().filter(|(key, _)| {
            let cells = self.men.iter().filter_map(|man| man.cells.get(*key));
            let mut cells =
                cells.filter(|cell| *key != FATE || !LIVING.contains(&plain(written(cell)).as_str())).peekable();
            let is_for_people = REQUIRED.contains(&key.as_str()) || NOTES.contains(&key.as_str());
            !is_for_people && cells.peek().is_some() && !cells.any(|cell| cell.was_read())
        });
        let warn = |(key, heading): (&String, &SheetCell)| {
            let problem = Problem::new(format!("the roster's column `{key}` has no effect: no rule reads it"));
            let near = nearest(key, COUNTS).filter(|near| near != key);
            let ignored = || match key.as_str() {
                "rank" => "rank follows from skill: see `campaign.spectatus_from` and `veteranus_from`".to_owned(),
                FATE => format!("a man is out of play only if his fate is one of {}", FATES.join(", ")),
                _ => "call a column of notes `notes`; every row is played, unless it has a `fate`".to_owned(),
            };
            problem.at(&heading.place).help(near.map_or_else(ignored, |near| format!("did you mean `{near}`?")))
        };
        unread.take(20).map(warn).collect()
    }

    /// Counts a man into his stable. `berths` has each stable's plain name and its men so far.
    fn lodge(&mut self, man: &RosterMan, berths: &mut Vec<(String, usize)>) -> Result<(), Problem> {
        let (cell, living) = (&man.cells["stable"], usize::from(man.fate().is_none()));
        let (name, key) = (written(cell), plain(written(cell)));
        if let Some((_, men)) = berths.iter_mut().find(|(other, _)| *other == key) {
            *men += living;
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
        berths.push((key, living));
        self.stables.push((name.to_owned(), cell.place.clone()));
        Ok(())
    }
}

impl RosterMan {
    /// From the cells of a row that hold something.
    pub fn new(row: &SheetRow, filled: &IndexMap<&str, &SheetCell>) -> Result<Self> {
        let (mut errors, mut cells) = (Error::default(), IndexMap::new());
        let has_left = filled.get(FATE).is_some_and(|fate| FATES.contains(&plain(&fate.text).as_str()));
        for (&column, cell) in filled {
            let path = format!("row {}, column {column}", row.line);
            // The dead may have any wounds.
            let value = value(column, cell, &path).or_else(|problem| match column {
                "wounds" if has_left => Ok(Value::Whole(0)),
                _ => Err(problem),
            });
            let value = errors.keep(value).unwrap_or(Value::Whole(0));
            cells.insert(
                column.to_owned(),
                Setting::new(path, value, cell.place.clone(), cell.place.clone(), Layer::File),
            );
        }
        if let Some(column) = REQUIRED.iter().find(|column| !cells.contains_key(**column)) {
            let problem = Problem::new(format!("row {}, column {column} is empty", row.line)).at(&row.place);
            errors
                .add(problem.help("every man needs a stable, a name, a type and a skill; remove a row that is no man"));
        }
        errors.or(())?;
        let as_written = filled.iter().map(|(&column, cell)| (column.to_owned(), cell.written.clone())).collect();
        Ok(Self { name: written(&cells["name"]).to_owned(), cells, written: as_written })
    }

    /// How he left, if he has.
    pub fn fate(&self) -> Option<&'static str> {
        let fate = plain(written(self.cells.get(FATE)?));
        FATES.into_iter().find(|known| *known == fate)
    }
}

fn written(cell: &Setting) -> &str {
    if let Value::Text(text) = &cell.value { text } else { "" }
}

fn value(column: &str, cell: &SheetCell, path: &str) -> Result<Value, Problem> {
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
