//! What a sheet of results or its book may seem to say, and would not be booked.

use std::collections::{HashMap, HashSet};

use super::bouts::{self, COLUMNS, GivenBout, SIDES};
use super::history::{self, GAMES};
use crate::error::{Error, MAX_WARNINGS, Problem, Result};
use crate::games::campaign::bound::Campaign;
use crate::games::campaign::past::lost;
use crate::games::campaign::roster;
use crate::games::campaign::steps::Purpose;
use crate::names::plain;
use crate::play::population::{Field, Level};
use crate::rules::Rules;
use crate::rules::roster::is_carried;
use crate::rules::tree::Layer;
use crate::sheet::{self, Filled, Sheet};

/// Other words for `spared`.
const VERDICTS: [&str; 7] = ["verdict", "mercy", "missio", "crowd", "pardoned", "condemned", "executed"];
/// The columns that hold points or counts, and no percentages.
const POINTS: [&str; 6] = ["round", "attacks", "first_turn", "second_turn", "first_lost", "second_lost"];

/// Refuses a book that lacks a counter which the last games had, by its history. One that a new rule brings may start.
pub(super) fn book(rules: &Rules, history: &Sheet) -> Result<()> {
    let campaign = &Campaign::new(rules, Purpose::SingleBouts(&[]))?;
    let (Some(book), Some(roster)) = (rules.table("book"), roster::roster(rules)) else { return Ok(()) };
    let is_last = |cells: &Filled| cells.get(GAMES).is_some_and(|it| it.text == campaign.past.games.to_string());
    let last: Vec<_> = history.rows.iter().rev().map(|row| history.under_headings(row)).take_while(is_last).collect();
    let had = |column: &str| last.iter().any(|cells| cells.contains_key(column));
    let refuse = |what: String| Err(lost(&what).at(&book.key).into());
    for key in campaign.state.iter().filter(|key| key.is_of(Level::Member)) {
        if had(&(history::before(0) + &key.column())) && !roster.columns.contains_key(&key.column()) {
            return refuse(format!("the column `{}` of its roster", key.column()));
        }
    }
    for (column, side, key) in history::surroundings(campaign) {
        let is_kept = campaign.state.iter().any(|kept| kept.field == key.field);
        let lacks = |lines: &[(Field, i64)]| is_kept && lines.iter().all(|line| line.0 != key.field);
        if key.is_of(Level::Trial) && had(&column) && lacks(&campaign.past.arena) {
            return refuse(format!("the arena's `{}`", key.name));
        }
        let stable = history::before(side) + "stable";
        for (trainer, lines) in campaign.trainers.iter().zip(&campaign.past.stables) {
            let is_his = |cells: &Filled| cells.get(stable.as_str()).is_some_and(|it| it.text == trainer.name);
            let had = || last.iter().any(|cells| is_his(cells) && cells.contains_key(column.as_str()));
            if key.is_of(Level::Group) && lacks(lines) && had() {
                return refuse(format!("the `{}` of {}", key.name, trainer.name));
            }
        }
    }
    Ok(())
}

/// Refuses a filled column that seems meant as an empty one. Gives a warning for each other that nothing reads.
pub(super) fn columns(campaign: &Campaign, sheet: &Sheet) -> Result<Vec<Problem>> {
    let further = bouts::leavings(campaign);
    let own = || COLUMNS.into_iter().chain(bouts::OF_A_DRAW).chain(["round"]);
    let is_known = |key: &str| own().any(|it| it == key) || further.iter().any(|(column, ..)| column == key);
    let filled: HashSet<&str> = sheet.rows.iter().flat_map(|row| sheet.under_headings(row).into_keys()).collect();
    let is_filled = |key: &str| filled.contains(key);
    let empty: Vec<&str> = own().filter(|key| !is_filled(key)).collect();
    let (mut errors, mut warnings) = (Error::default(), Vec::new());
    for (key, heading) in sheet.columns.iter().filter(|(key, _)| !is_known(key) && !sheet::is_notes(key)) {
        let seems_to_be = |known: &&&str| {
            let is_synonym = **known == "spared" && VERDICTS.iter().any(|word| sheet::has_words_of(key, word));
            is_synonym || sheet::is_slip_for(key, known) || sheet::has_words_of(key, known)
        };
        match empty.iter().find(seems_to_be) {
            _ if key == bouts::NOT_FOUGHT && is_filled(key) => {
                let problem = Problem::new(format!("only the history has a column `{key}`")).at(&heading.place);
                errors.add(problem.help("remove it, and write `bye` for the second man, or the ending `forfeit`"));
            }
            Some(known) if is_filled(key) => errors.add(sheet::near_miss("sheet", heading, known)),
            None if warnings.len() < MAX_WARNINGS && is_filled(key) && !is_carried(key) => {
                let cause = format!("the sheet's column `{key}` has no effect, and is only kept in the history");
                warnings.push(Problem::new(cause).at(&heading.place).help("begin the heading of notes with `Notes`"));
            }
            _ => {}
        }
    }
    errors.or(warnings)
}

/// Refuses the rows that cannot be what happened. `given` are those that have a result.
pub(super) fn rows(rules: &Rules, campaign: &Campaign, sheet: &Sheet, given: &[GivenBout]) -> Result<()> {
    let mut errors = Error::default();
    for row in &sheet.rows {
        let cells = sheet.filled(row)?;
        let is_run_together = |text: &str| [',', ';', '\t'].iter().any(|&sign| text.matches(sign).count() > 3);
        let run_together = cells.iter().find(|(key, cell)| !sheet::is_notes(key) && is_run_together(&cell.written));
        if let Some((_, cell)) = run_together.filter(|_| !SIDES.iter().all(|side| cells.contains_key(side))) {
            let problem = Problem::new(format!("row {} seems to have a whole bout in one cell", row.number));
            errors.add(problem.at(&cell.place).help("separate its cells as those of the heading are, or remove it"));
        }
    }
    if given.is_empty() && !sheet.rows.is_empty() {
        let help = "save the sheet after filling it in; for games that passed without a bout, leave only the heading";
        errors.add(Problem::new("no row of the sheet has a result").at(&sheet.heading).help(help));
    }
    let is_printed = |path| rules.setting(path).is_some_and(|rule| rule.layer == Layer::RuleBook);
    let full_wounds_kill = is_printed("duel.endings.killed") && is_printed("quick_outcome.falls_by");
    let mut seen = HashMap::new();
    for bout in given {
        errors.keep(check_cells(bout).and_then(|()| check_wounds(bout, &campaign.endings, full_wounds_kill)));
        let mut men = [0, 1].map(|side| (plain(bout.man(side)), bout.endings[side], bout.wounds[side]));
        men.sort();
        if let Some(earlier) = seen.insert((men, bout.round), bout.row.number) {
            let problem = bout.problem("", format_args!("it is the same bout as row {earlier}"));
            errors.add(problem.help("remove one; if it was fought twice, tell them apart with a column `round`"));
        }
    }
    errors.or(())
}

fn check_cells(bout: &GivenBout) -> Result<(), Problem> {
    for (&column, cell) in &bout.cells {
        if COLUMNS.contains(&column) || POINTS.contains(&column) {
            cell.check(bout.row.number, column)?;
        }
        if POINTS.contains(&column) && cell.text.ends_with('%') {
            let problem =
                bout.problem(column, format_args!("`{column}` is given in percent, but holds a plain number"));
            return Err(problem.help("write the number with no `%`"));
        } else if COLUMNS.contains(&column) && column.ends_with("_wounds") && cell.text.starts_with('+') {
            let problem = bout.problem(column, format_args!("`{}` may be his new wounds, or all of them", cell.text));
            return Err(problem.help("write all the wounds that he has after the bout, with no `+`"));
        }
    }
    Ok(())
}

fn check_wounds(bout: &GivenBout, endings: &[String], full_wounds_kill: bool) -> Result<(), Problem> {
    for side in (0..2).filter(|&side| bout.wounds[side] >= 100) {
        let (man, wounds) = (bout.man(side), bout.wounds[side]);
        let what = match usize::try_from(bout.endings[side] - 1) {
            Err(_) => format!("{man} did not fall, and yet has {wounds}% wounds"),
            Ok(ending) if full_wounds_kill && endings[ending] != "killed" => {
                format!("{man} has {wounds}% wounds, and yet was not killed")
            }
            Ok(_) => continue,
        };
        let help = "see that the winner and the ending are right, and the wounds in the right columns; \
                    a man who lives has at most 99%";
        return Err(bout.problem(&format!("{}_wounds", SIDES[side]), what).help(help));
    }
    Ok(())
}
