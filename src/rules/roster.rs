//! Reading a roster, as a spreadsheet saves it.

use std::collections::HashMap;
use std::path::Path;

use indexmap::IndexMap;

use super::tree::{Layer, Roster, RosterMan, Setting, Value};
use crate::error::{Error, MAX_WARNINGS, Place, Problem, Result};
use crate::files::Files;
use crate::names::{self, plain};
use crate::sheet::{self, Filled, Sheet, SheetCell, SheetRow, SheetSort, whole};

pub(crate) const REQUIRED: [&str; 4] = ["stable", "name", "type", "skill"];
pub(crate) const COUNTS: [&str; 5] = ["skill", "wounds", "accolades", "streak", "bouts"];
pub(crate) const FATE: &str = "fate";
/// The fates of those who have left.
pub(crate) const FATES: [&str; 6] = ["killed", "put_to_death", "perished", "dead", "freed", "retired"];
/// Other words for them.
const ALSO: [(&str, &str); 4] =
    [("died", "dead"), ("deceased", "dead"), ("slain", "killed"), ("executed", "put_to_death")];
/// What `fate` may say of a man who has not left.
pub(crate) const LIVING: [&str; 11] =
    ["alive", "living", "active", "none", "ok", "fit", "healthy", "wounded", "injured", "resting", "spared"];
/// What stands for the stable of the row above, as an empty cell does.
const DITTO: [&str; 5] = ["\"", "''", "”", "〃", "ditto"];
const OF_THE_CLUB: [&str; 14] = [
    "player",
    "played",
    "owner",
    "trainer",
    "lanista",
    "email",
    "phone",
    "painter",
    "painted",
    "miniature",
    "model",
    "figure",
    "nickname",
    "comment",
];
const ROSTER: SheetSort = SheetSort { noun: "roster", required: &REQUIRED, is_row: is_man, is_typed: true };
pub(crate) const MAX_STABLES: usize = 6;
pub(crate) const MAX_BERTHS: usize = 256;

impl Roster {
    /// Reads the file that `named` names.
    pub fn read(files: &dyn Files, path: &Path, named: &Place) -> Result<Self> {
        let sheet = Sheet::read(files, path, &ROSTER).map_err(|mut error| {
            for problem in &mut error.problems {
                problem.place.get_or_insert_with(|| named.clone());
            }
            error
        })?;
        let (file, columns, separator) = (sheet.heading.source.name.clone(), sheet.columns.clone(), sheet.separator);
        let mut roster = Self { men: Vec::new(), departed: Vec::new(), file, separator, stables: Vec::new(), columns };
        let (mut errors, mut lines, mut berths) = (Error::default(), HashMap::new(), Vec::new());
        let mut stable = None;
        for row in &sheet.rows {
            if errors.is_full() {
                break;
            }
            let Some(mut cells) = errors.keep(sheet.filled(row)) else { continue };
            stable =
                cells.get("stable").copied().filter(|cell| !DITTO.contains(&plain(&cell.text).as_str())).or(stable);
            cells.extend(stable.map(|cell| ("stable", cell)));
            let Some(man) = errors.keep(RosterMan::new(row, &cells)) else { continue };
            if let Some(first) = lines.insert(man.name.clone(), row.number) {
                let problem =
                    Problem::new(format!("rows {first} and {} both have a man named `{}`", row.number, man.name));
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
        let mut read = HashMap::new();
        for (key, cell) in self.men.iter().flat_map(|man| &man.cells) {
            *read.entry(key).or_insert(false) |= cell.was_read();
        }
        let unread = self.columns.iter().filter(|(key, _)| {
            let is_known = REQUIRED.contains(&key.as_str()) || *key == FATE || sheet::is_notes(key) || is_carried(key);
            !is_known && read.get(key) == Some(&false)
        });
        let warn = |(key, heading): (&String, &SheetCell)| {
            let problem = Problem::new(format!("the roster's column `{key}` has no effect: no rule reads it"));
            problem.at(&heading.place).help(match key.as_str() {
                "rank" => "rank follows from skill: see `campaign.spectatus_from` and `veteranus_from`",
                _ => "begin the heading of notes with `Notes`; every row is played, unless it has a `fate`",
            })
        };
        unread.take(MAX_WARNINGS).map(warn).collect()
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
    pub fn new(row: &SheetRow, filled: &Filled) -> Result<Self> {
        let (mut errors, mut cells) = (Error::default(), IndexMap::new());
        let has_left = filled.get(FATE).is_some_and(|fate| fate_named(&fate.text).is_some());
        for (&column, cell) in filled {
            let path = format!("row {}, column {column}", row.number);
            if !has_left && (REQUIRED.contains(&column) || COUNTS.contains(&column)) {
                cell.check(row.number, column)?;
            }
            // The dead may have any wounds.
            let value = value(column, cell, &path).or_else(|problem| match column {
                "wounds" if has_left => Ok(Value::Whole(0)),
                _ => Err(problem),
            });
            let value = errors.keep(value).unwrap_or(Value::Whole(0));
            let setting = Setting::new(path, value, cell.place.clone(), cell.place.clone(), Layer::File);
            cells.insert(column.to_owned(), setting);
        }
        if let Some(column) = REQUIRED.iter().find(|column| !cells.contains_key(**column)) {
            let problem = Problem::new(format!("row {}, column {column} is empty", row.number)).at(&row.place);
            errors
                .add(problem.help("every man needs a stable, a name, a type and a skill; remove a row that is no man"));
        }
        errors.or(())?;
        let typed = filled.iter().map(|(&column, &cell)| (column.to_owned(), cell.clone())).collect();
        Ok(Self { name: written(&cells["name"]).to_owned(), row: row.number, cells, typed })
    }

    /// How he left, if he has.
    pub fn fate(&self) -> Option<&'static str> {
        fate_named(&self.typed.get(FATE)?.text)
    }

    /// His cells as the user would want them back.
    pub fn written(&self) -> IndexMap<String, String> {
        self.typed.iter().map(|(column, cell)| (column.clone(), cell.written.clone())).collect()
    }
}

/// The one of [`FATES`] that a word stands for.
pub(crate) fn fate_named(word: &str) -> Option<&'static str> {
    let word = plain(word);
    let mut words = FATES.into_iter().map(|fate| (fate, fate)).chain(ALSO);
    words.find(|(known, _)| *known == word).map(|(_, fate)| fate)
}

/// Whether a column tells of the people at the table or of their figures, so that nobody expects a rule to read it.
pub(crate) fn is_carried(key: &str) -> bool {
    key.split('_').any(|word| OF_THE_CLUB.contains(&word.trim_end_matches('s')))
}

fn is_man(cells: &Filled) -> bool {
    let has_skill = cells.get("skill").is_some_and(|cell| whole(&cell.text).is_some());
    has_skill && cells.contains_key("name") && cells.contains_key("type")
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
