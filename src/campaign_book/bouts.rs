//! The rows of a sheet of results, or of a history, as bouts that were fought.

use indexmap::IndexMap;

use crate::error::{Error, Problem, Result};
use crate::games::campaign::bound::Campaign;
use crate::games::campaign::fields::{ATTACKS, ENDING, ROUND, UNFOUGHT, VERDICT, WOUNDS_AFTER};
use crate::games::campaign::state::StateKey;
use crate::names::{plain, position};
use crate::play::population::{Cells, Field, Population, Step};
use crate::sheet::{Filled, Sheet, SheetCell, SheetRow, SheetSort, SheetWriter, is_blank, whole};
use crate::words::{capital, spoken};

pub(crate) const RESULTS: SheetSort =
    SheetSort { noun: "sheet", required: &["first", "second", "winner"], is_row: is_bout, is_typed: true };
pub(crate) const HISTORY: SheetSort = SheetSort { noun: "history", is_typed: false, ..RESULTS };
pub(super) const SIDES: [&str; 2] = ["first", "second"];
pub(super) const COLUMNS: [&str; 7] =
    ["first", "second", "winner", "ending", "first_wounds", "second_wounds", "spared"];
/// For a draw in which both fell.
pub(super) const OF_A_DRAW: [&str; 4] = ["first_ending", "second_ending", "first_spared", "second_spared"];
/// What stands for the second man of one who has no foe.
const BYE: &str = "bye";
const FORFEITS: [&str; 2] = ["forfeit", "walkover"];
/// The history's column that marks a bye or a forfeit.
pub(super) const NOT_FOUGHT: &str = "not_fought";
const MAX_WOUNDS: i64 = 10_000;
const MAX_ROUND: i64 = 10_000;

/// A win without a fight.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Walkover {
    Bye,
    Forfeit,
}

/// A bout that was fought at the table, as one row of a results sheet gives it.
pub(super) struct GivenBout<'s> {
    pub row: &'s SheetRow,
    pub cells: Filled<'s>,
    pub round: Option<u64>,
    pub walkover: Option<Walkover>,
    /// For each man: 0 if he did not fall, or else one more than the index of the ending that he fell by.
    pub endings: [i64; 2],
    pub wounds: [i64; 2],
    /// Whether the table's crowd spared him, if it spoke.
    pub spared: [Option<bool>; 2],
    /// Other results that later rules read, such as a duel's counters: each a field, a side and a value.
    leavings: Vec<(Field, usize, i64)>,
}

/// Each further column that a sheet may have, with its key and side.
pub(super) fn leavings(campaign: &Campaign) -> Vec<(String, &StateKey, Vec<usize>)> {
    let columns = |key: &'_ StateKey| match key.field == ATTACKS || key.name.starts_with("shared.") {
        true => vec![(key.column(), vec![0, 1])],
        false => (0..2).map(|side| (format!("{}_{}", SIDES[side], key.column()), vec![side])).collect::<Vec<_>>(),
    };
    let all = campaign.leavings.iter();
    all.flat_map(|key| columns(key).into_iter().map(move |(column, sides)| (column, key, sides))).collect()
}

/// Those of them that some steps read.
pub(super) fn leavings_read<'c>(campaign: &'c Campaign, steps: &[&Step]) -> Vec<(String, &'c StateKey, Vec<usize>)> {
    leavings(campaign).into_iter().filter(|(_, key, _)| is_read(key.field, steps)).collect()
}

fn is_read(field: Field, steps: &[&Step]) -> bool {
    steps.iter().any(|step| step.reads(field))
}

/// A sheet to fill in, with every column that the rules need.
pub(super) fn blank_sheet<'a>(campaign: &Campaign, separator: u8, pairs: impl Iterator<Item = [&'a str; 2]>) -> String {
    let steps = &campaign.steps.of_settling();
    let round = is_read(ROUND, steps).then(|| "round".to_owned());
    let needed = leavings_read(campaign, steps).into_iter().map(|(column, ..)| column);
    let mut sheet = SheetWriter::new(separator);
    for column in COLUMNS.map(str::to_owned).into_iter().chain(round).chain(needed) {
        sheet.column(&column, &capital(&spoken(&column)));
    }
    for pair in pairs {
        sheet.row(SIDES.into_iter().zip(pair.map(str::to_owned)));
    }
    sheet.text()
}

/// The bouts that were fought. Each must give all that `steps` read of it.
pub(super) fn read<'s>(campaign: &Campaign, sheet: &'s Sheet, steps: &[&Step]) -> Result<Vec<GivenBout<'s>>> {
    let (mut errors, mut bouts) = (Error::default(), Vec::new());
    let (needed, needs_round) = (leavings_read(campaign, steps), is_read(ROUND, steps));
    for row in &sheet.rows {
        if errors.is_full() {
            break;
        }
        let Some(cells) = errors.keep(sheet.filled(row)).filter(has_result) else { continue };
        let (endings, wounds, spared) = ([0; 2], [0; 2], [None; 2]);
        let mut bout =
            GivenBout { row, cells, round: None, walkover: None, endings, wounds, spared, leavings: Vec::new() };
        bout.walkover = bout.find_walkover(campaign);
        let endings = &campaign.endings;
        let read = if bout.walkover.is_some() { bout.read_walkover(endings) } else { bout.read_outcome(endings) };
        let read = read.and_then(|()| bout.read_rest(&needed, needs_round));
        bouts.extend(errors.keep(read).map(|()| bout));
    }
    errors.or(bouts)
}

pub(super) fn has_result(cells: &Filled) -> bool {
    let is_filled = |column: &&str| cells.get(column).is_some_and(|cell| !is_blank(&cell.text));
    COLUMNS[2..].iter().chain(&OF_A_DRAW).any(is_filled) || cells.get("second").is_some_and(|it| plain(&it.text) == BYE)
}

/// Whether a row has a result, and is not one that the history marks as a bye or a forfeit.
pub(super) fn is_fought(cells: &Filled) -> bool {
    has_result(cells) && !cells.contains_key(NOT_FOUGHT)
}

/// Whether a row of a sheet or of the history is a bye or a forfeit.
pub(super) fn is_walkover(cells: &Filled) -> bool {
    let says =
        |column, words: &[&str]| cells.get(column).is_some_and(|cell| words.contains(&plain(&cell.text).as_str()));
    cells.contains_key(NOT_FOUGHT) || says("second", &[BYE]) || says("ending", &FORFEITS)
}

fn is_bout(cells: &Filled) -> bool {
    let text = |column: &str| cells.get(column).map(|cell| plain(&cell.text));
    let [Some(first), Some(second)] = SIDES.map(text) else { return false };
    let has_wounds = ["first_wounds", "second_wounds"].map(text).iter().flatten().any(|text| whole(text).is_some());
    has_wounds
        || second == BYE
        || text("winner").is_some_and(|winner| winner == first || winner == second || winner == "draw")
}

impl<'s> GivenBout<'s> {
    /// A problem with one of its cells, or with the row if that cell is empty.
    pub fn problem(&self, column: &str, what: impl std::fmt::Display) -> Problem {
        let place = self.cells.get(column).map_or(&self.row.place, |cell| &cell.place);
        Problem::new(format!("row {}: {what}", self.row.number)).at(place)
    }

    /// The problem with a filled cell that holds no value of its key.
    pub fn mistake(&self, column: &str, key: &StateKey) -> Problem {
        let cell = self.cells[column];
        key.mistake(&format!("row {}, column {column}", self.row.number), &cell.text).at(&cell.place)
    }

    pub fn cell(&self, column: &str) -> Result<&'s SheetCell, Problem> {
        self.cells.get(column).copied().ok_or_else(|| {
            let problem = self.problem(column, format_args!("the column `{column}` is empty or missing"));
            problem.help("fill it in, or leave all but the names empty if the bout was not fought")
        })
    }

    /// The name in the column `first` or `second`.
    pub fn man(&self, side: usize) -> &'s str {
        &self.cells[SIDES[side]].text
    }

    /// His own column of `ending` or `spared` if it is filled, and else the loser's.
    pub fn column_of(&self, side: usize, key: &str) -> String {
        let own = format!("{}_{key}", SIDES[side]);
        if self.cells.contains_key(own.as_str()) || self.loser() != Some(side) { own } else { key.to_owned() }
    }

    /// Whether a cell is a tick box that was left as it was.
    pub fn is_unticked(&self, column: &str) -> bool {
        self.cells.get(column).is_some_and(|cell| is_blank(&cell.text))
    }

    pub fn loser(&self) -> Option<usize> {
        (0..2).find(|&side| self.endings[side] != 0 && self.endings[1 - side] == 0)
    }

    /// The sides that have a man.
    pub fn sides(&self) -> std::ops::Range<usize> {
        0..if self.walkover == Some(Walkover::Bye) { 1 } else { 2 }
    }

    /// A man named Bye, or a table's own ending named `forfeit`, is taken as such.
    fn find_walkover(&self, campaign: &Campaign) -> Option<Walkover> {
        let says = |column: &str, words: &[&str], taken: &[String]| {
            let word = self.cells.get(column).map(|cell| plain(&cell.text));
            word.is_some_and(|word| words.contains(&word.as_str()) && position(taken.iter(), &word).is_none())
        };
        match says("second", &[BYE], &campaign.names) {
            true => Some(Walkover::Bye),
            false => says("ending", &FORFEITS, &campaign.endings).then_some(Walkover::Forfeit),
        }
    }

    /// To the rules, the loser has yielded. Wounds are left at 0 unless the row gives them.
    fn read_walkover(&mut self, endings: &[String]) -> Result<(), Problem> {
        let men = [self.cell("first")?, self.cell("second")?].map(|cell| cell.text.as_str());
        let is_bye = self.walkover == Some(Walkover::Bye);
        let named = if is_bye && !self.cells.contains_key("winner") { men[0] } else { &self.cell("winner")?.text };
        let men = &men[self.sides()];
        let winner = position(men.iter(), named).ok_or_else(|| {
            let problem = self.problem("winner", format_args!("`{named}` cannot be the winner of a bye or a forfeit"));
            problem.help(format!("write {}", men.join(" or ")))
        })?;
        for column in ["ending", "spared"].into_iter().chain(OF_A_DRAW) {
            let Some(cell) = self.cells.get(column).filter(|cell| !is_blank(&cell.text)) else { continue };
            let word = plain(&cell.text);
            let is_harmless = match column {
                "ending" => word == BYE || FORFEITS.contains(&word.as_str()),
                _ => column.ends_with("spared") && self.verdict(column)? != Some(false),
            };
            if !is_harmless {
                let problem = self.problem(column, format_args!("nobody fought, so `{column}` cannot be `{word}`"));
                return Err(problem.help("leave it empty for a bye or a forfeit"));
            }
        }
        self.endings[1 - winner] = position(endings.iter(), "yielded").map_or(endings.len(), |at| at + 1) as i64;
        for side in self.sides() {
            let column = format!("{}_wounds", SIDES[side]);
            if self.cells.get(column.as_str()).is_some_and(|cell| !is_blank(&cell.text)) {
                self.wounds[side] = self.number(&column, 0, 99)?;
            }
        }
        Ok(())
    }

    fn read_outcome(&mut self, endings: &[String]) -> Result<(), Problem> {
        let men = [self.cell("first")?, self.cell("second")?].map(|cell| cell.text.as_str());
        let winner = &self.cell("winner")?.text;
        let loser = position(men.iter(), winner).map(|side| 1 - side);
        if loser.is_none() && plain(winner) != "draw" {
            let problem = self.problem("winner", format_args!("the winner `{winner}` is neither of the two men"));
            return Err(problem.help(format!("write {}, {} or draw", men[0], men[1])));
        }
        let fallen = self.ending("ending", endings)?;
        for (side, man) in men.into_iter().enumerate() {
            let column = format!("{}_ending", SIDES[side]);
            let own = self.ending(&column, endings)?;
            self.endings[side] = if loser == Some(side) && own == 0 { fallen } else { own };
            if loser == Some(1 - side) && own != 0 {
                let problem = self.problem(&column, format_args!("{man} won, and so did not fall"));
                return Err(problem.help("if both fell, it is a draw"));
            }
        }
        if let Some(loser) = loser.filter(|&loser| self.endings[loser] == 0) {
            let problem =
                self.problem("ending", format_args!("the column `ending` does not say how {} fell", men[loser]));
            return Err(problem.suggest("", endings));
        } else if loser.is_none() && (fallen != 0 || self.loser().is_some()) {
            let help =
                "name the winner, or leave `ending` empty; if both fell, fill in `first_ending` and `second_ending`";
            return Err(self.problem("ending", "a draw has no loser").help(help));
        }
        for side in 0..2 {
            let is_killed = self.endings[side] > 0 && endings[self.endings[side] as usize - 1] == "killed";
            let column = format!("{}_wounds", SIDES[side]);
            let is_empty = !self.cells.contains_key(column.as_str());
            self.wounds[side] = if is_killed && is_empty { 100 } else { self.number(&column, 0, MAX_WOUNDS)? };
            self.spared[side] = self.verdict(&self.column_of(side, "spared"))?;
        }
        if let Some(loser) = loser {
            let own = self.column_of(loser, "spared");
            let verdicts_differ = self.verdict("spared")?.is_some_and(|verdict| Some(verdict) != self.spared[loser]);
            if verdicts_differ || (fallen != 0 && fallen != self.endings[loser]) {
                let problem = self.problem(&own, format_args!("its columns disagree on what became of {}", men[loser]));
                return Err(problem.help("where there is a winner, fill in only `ending` and `spared`"));
            }
        } else if self.verdict("spared")? == Some(false) && !self.is_unticked("spared") {
            let help = "leave it empty; if both fell, fill in `first_spared` and `second_spared`";
            return Err(self.problem("spared", "a draw has no loser for the crowd to condemn").help(help));
        }
        Ok(())
    }

    fn read_rest(&mut self, needed: &[(String, &StateKey, Vec<usize>)], needs_round: bool) -> Result<(), Problem> {
        let given = |column: &str| {
            let help = format!("a rule reads it after the bout, so give the sheet a column `{column}` and fill it in");
            self.cell(column).map_err(|problem| problem.help(help))
        };
        if needs_round {
            given("round")?;
        }
        let mut leavings = Vec::new();
        for (column, key, sides) in needed {
            let value = match self.walkover {
                Some(_) => 0,
                None => key.value(&given(column)?.text, &[]).ok_or_else(|| self.mistake(column, key))?,
            };
            leavings.extend(sides.iter().map(|&side| (key.field, side, value)));
        }
        self.leavings = leavings;
        if self.cells.contains_key("round") {
            self.round = Some(self.number("round", 1, MAX_ROUND)? as u64);
        }
        Ok(())
    }

    fn ending(&self, column: &str, endings: &[String]) -> Result<i64, Problem> {
        let Some(cell) = self.cells.get(column) else { return Ok(0) };
        let word = plain(&cell.text);
        match endings.iter().position(|ending| plain(ending) == word) {
            Some(place) => Ok(place as i64 + 1),
            None if matches!(word.as_str(), "" | "none" | "draw") => Ok(0),
            None => {
                Err(self.problem(column, format_args!("there is no ending `{}`", cell.text)).suggest(&word, endings))
            }
        }
    }

    pub fn number(&self, column: &str, least: i64, most: i64) -> Result<i64, Problem> {
        let text = &self.cell(column)?.text;
        whole(text).filter(|number| (least..=most).contains(number)).ok_or_else(|| {
            let what = format!("`{column}` must be a whole number from {least} to {most}, not `{text}`");
            self.problem(column, what).help("write it in digits alone, such as 35, or as 35%")
        })
    }

    fn verdict(&self, column: &str) -> Result<Option<bool>, Problem> {
        let Some(cell) = self.cells.get(column) else { return Ok(None) };
        match plain(&cell.text).as_str() {
            "yes" | "y" | "true" | "1" | "spared" => Ok(Some(true)),
            "no" | "n" | "false" | "0" => Ok(Some(false)),
            "" => Ok(None),
            _ => {
                let problem = self.problem(column, format_args!("`{column}` cannot be `{}`", cell.text));
                Err(problem.help("write yes or no, or leave it empty for munus to roll"))
            }
        }
    }
}

/// Puts what some bouts came to in the encounters' fields, one in each lane.
pub(super) fn load(bouts: &[&GivenBout], population: &mut Population) {
    let mut columns: IndexMap<(Field, usize), Cells> = IndexMap::new();
    for (lane, bout) in bouts.iter().enumerate() {
        let outcomes = (0..2).flat_map(|side| {
            let verdict = bout.spared[side].map_or(0, |spared| 1 + i64::from(spared));
            let verdict = if bout.walkover.is_some() { UNFOUGHT } else { verdict };
            [(ENDING, side, bout.endings[side]), (WOUNDS_AFTER, side, bout.wounds[side]), (VERDICT, side, verdict)]
        });
        for (field, side, value) in outcomes.chain(bout.leavings.iter().copied()) {
            columns.entry((field, side)).or_insert_with(|| Cells::Short(vec![0; bouts.len()])).set(lane, value);
        }
    }
    for ((field, side), cells) in columns {
        *population.side_mut(field, side) = cells;
    }
}

/// Has the crowd rolled for in so many bouts.
pub(super) fn leave_to_the_dice(bouts: usize, population: &mut Population) {
    for side in 0..2 {
        *population.side_mut(VERDICT, side) = Cells::Short(vec![0; bouts]);
    }
}
