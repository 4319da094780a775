//! What a roster may seem to say, and play would not take from it.

use std::collections::HashSet;

use indexmap::IndexMap;

use super::roster::{self, COUNTS};
use super::state::MENDING_COLUMN;
use crate::error::{Error, Problem, Result};
use crate::names::plain;
use crate::rules::roster::{FATE, FATES, LIVING, REQUIRED, fate_named};
use crate::rules::tree::{Roster, RosterMan, Setting, Table, Value};
use crate::rules::twins::misspelt;
use crate::sheet::{self, SheetCell};

/// The columns that hold points or counts, and no percentages.
const POINTS: [&str; 6] = ["health", "armour", "weapon", "accolades", "streak", "bouts"];
/// Other words for a known column.
const SYNONYMS: [(&str, &str); 4] =
    [("injury", "wounds"), ("injuries", "wounds"), ("hp", "health"), ("hit_points", "health")];
/// Words in their own right, though a letter from a known column.
const NO_SLIPS: [&str; 3] = ["wealth", "rounds", "boots"];
/// Words that say that a man has left, but not how.
const GONE: [&str; 9] = ["sold", "gone", "left", "out", "fallen", "rip", "kia", "†", "✝"];

/// Refuses two stables that are a letter apart, unless the scenario or the book names both.
pub(crate) fn check_stables(rules: &Table) -> Result<(), Problem> {
    let Some(roster) = roster::roster(rules) else { return Ok(()) };
    let is_booked = |name: &str| rules.table("book.stables").is_some_and(|book| book.find(name).is_some());
    let is_only_in_roster = |name: &str, stable: &Table| {
        stable.key.source.name == roster.file && stable.entries.is_empty() && !is_booked(name)
    };
    for (name, stable) in rules.members("stables").filter(|(name, stable)| is_only_in_roster(name, stable)) {
        if let Some(near) = misspelt(name, rules.keys("stables")) {
            let problem = Problem::new(format!("`{name}` and `{near}` would be played as two stables"));
            return Err(problem.at(&stable.key).help(format!(
                "if they are one, spell it the same way in the scenario and in every row of the roster; if they are \
                 two, give the scenario both `[stables.\"{name}\"]` and `[stables.\"{near}\"]`"
            )));
        }
    }
    Ok(())
}

/// Refuses the cells that the bound rules read, and would misread.
pub(crate) fn check_cells(rules: &Table) -> Result<()> {
    let Some(roster) = roster::roster(rules) else { return Ok(()) };
    let mut errors = Error::default();
    for man in &roster.men {
        for (column, cell) in man.cells.iter().filter(|(_, cell)| cell.was_read()) {
            errors.keep(check_cell(rules, roster, man, column, cell));
        }
    }
    errors.or(())
}

fn check_cell(rules: &Table, roster: &Roster, man: &RosterMan, column: &str, cell: &Setting) -> Result<(), Problem> {
    let typed = &man.typed[column];
    typed.check(man.row, column)?;
    let (text, path) = (typed.text.as_str(), &cell.path);
    let refuse = |cause: String, help: &str| Err(Problem::new(cause).at(&cell.place).help(help));
    let is_percent = text.ends_with('%') || roster.columns[column].text.contains('%');
    if POINTS.contains(&column) && is_percent {
        let help = if column == "health" {
            "write the points that he has when whole, such as 30; for a man who is hurt, give his `wounds` in percent"
        } else {
            "write the number with no `%`, in the cell and in the heading"
        };
        return refuse(format!("{path} is given in percent, but holds a plain number"), help);
    }
    if REQUIRED.contains(&column) || COUNTS.contains(&column) {
        return Ok(());
    }
    let usual = || ["gladiator", "fighter"].iter().find_map(|table| rules.setting(&format!("{table}.{column}")));
    let is_bonus = text.starts_with('+') && usual().is_some_and(|usual| !matches!(usual.value, Value::Whole(0)));
    let is_figures = text.starts_with(|sign: char| sign.is_ascii_digit())
        && text.chars().all(|sign| sign.is_ascii_digit() || "/-.: ".contains(sign));
    if is_bonus {
        let cause = format!("{path} has `{text}`, which may add to the usual value or replace it");
        refuse(cause, "write the value that he has in all, with no `+`")
    } else if is_figures && matches!(cell.value, Value::Text(_)) {
        refuse(format!("{path} must be a whole number, not `{text}`"), "write one number, in digits alone")
    } else {
        Ok(())
    }
}

/// Refuses the columns that the bound rules do not read, but that seem meant for them.
pub(crate) fn check_columns(rules: &Table) -> Result<()> {
    let Some(roster) = roster::roster(rules) else { return Ok(()) };
    let filled = || roster.men.iter().flat_map(|man| &man.cells);
    let read: HashSet<&str> = filled().filter(|(_, cell)| cell.was_read()).map(|(key, _)| key.as_str()).collect();
    let mut counters: Vec<String> = roster::counters(rules).into_iter().collect();
    counters.sort();
    let traits = ["gladiator", "fighter"].into_iter().flat_map(|table| rules.keys(table));
    let known = COUNTS.into_iter().chain([MENDING_COLUMN]).chain(counters.iter().map(String::as_str));
    let known: Vec<&str> = known.chain(traits).collect();
    let mut unread: IndexMap<&str, Vec<&SheetCell>> = IndexMap::new();
    for (key, cell) in roster.men.iter().flat_map(|man| &man.typed) {
        if !read.contains(key.as_str()) && !REQUIRED.contains(&key.as_str()) {
            unread.entry(key).or_default().push(cell);
        }
    }
    let mut errors = Error::default();
    for (key, cells) in unread {
        let heading = &roster.columns[key];
        for cell in &cells {
            errors.keep(check_fate(key, cell, heading));
        }
        if !sheet::is_notes(key) && !known.contains(&key) {
            let meant = known.iter().find(|known| !read.contains(*known) && seems_to_be(key, &cells, known));
            errors.keep(meant.map_or(Ok(()), |meant| Err(sheet::near_miss("roster", heading, meant))));
        }
    }
    errors.or(())
}

fn seems_to_be(key: &str, cells: &[&SheetCell], known: &str) -> bool {
    // `Old wounds` may as well tell of scars.
    let is_value =
        |cell: &&SheetCell| sheet::whole(&cell.text).is_some() || matches!(plain(&cell.text).as_str(), "yes" | "true");
    (sheet::is_slip_for(key, known) && !NO_SLIPS.contains(&key))
        || ((sheet::has_words_of(key, known) || SYNONYMS.contains(&(key, known))) && cells.iter().any(is_value))
}

/// Refuses a cell that says, or may say, that a man who is in play has left.
fn check_fate(key: &str, cell: &SheetCell, heading: &SheetCell) -> Result<(), Problem> {
    let (word, fates) = (plain(&cell.text), || FATES.join(", ").replace('_', " "));
    let is_no = matches!(word.as_str(), "no" | "n" | "false" | "0");
    if key == FATE {
        let problem = Problem::new(format!("there is no fate `{}`", cell.text)).at(&cell.place);
        let problem = problem.help(format!("leave it empty for a man in play, or write one of {}", fates()));
        return if is_no || LIVING.contains(&word.as_str()) { Ok(()) } else { Err(problem) };
    }
    let is_fate = fate_named(&word).is_some();
    let has_left = if sheet::is_notes(key) {
        is_fate && word != "freed"
    } else if fate_named(key).is_some() || key == "rudis" {
        // `Killed` may count his victims.
        !is_no && (key != "killed" || sheet::whole(&word).is_none())
    } else if matches!(key, "alive" | "living" | "active") {
        is_no
    } else {
        let first = word.split(|sign: char| !sign.is_alphabetic()).next().unwrap_or_default();
        is_fate || fate_named(first).is_some() || (key == "status" && GONE.contains(&word.as_str()))
    };
    if !has_left {
        return Ok(());
    }
    let cause =
        format!("`{}` under `{}` seems to say that this man has left, but he would fight", cell.text, heading.text);
    Err(Problem::new(cause).at(&cell.place).help(format!(
        "if he has, give him one of these in a column `fate`: {}; if he fights on, empty the cell or reword it",
        fates()
    )))
}
