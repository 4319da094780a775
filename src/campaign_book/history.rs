//! `history.csv`: every bout so far, with how its men, their stables and the arena stood going into it.

use std::path::Path;

use indexmap::IndexMap;

use super::bouts::{self, HISTORY, SIDES};
use crate::error::{Problem, Result};
use crate::files::Files;
use crate::games::campaign::bound::Campaign;
use crate::games::campaign::fields::{FIXED, STABLES_RECORD};
use crate::games::campaign::roster::{self, COUNTS};
use crate::games::campaign::state::{MENDING_COLUMN, StateKey};
use crate::play::population::Level;
use crate::rules::tree::{RosterMan, Table};
use crate::sheet::{Sheet, SheetCell, SheetWriter};

pub(super) const GAMES: &str = "games";
/// Who gave a verdict that was rolled for. Any other is the table's.
pub(super) const ROLLED: &str = "munus";

/// Every bout that a book has recorded: the rows of `history.csv`.
pub(crate) struct History {
    pub(super) sheet: Sheet,
}

/// The men whom a history names, as they entered their bouts. One whose traits have changed is there once for each set.
pub(super) struct HistoryMen {
    pub men: Vec<RosterMan>,
    /// For each bout that was fought, the indices in `men` of its two men.
    pub pairs: Vec<[usize; 2]>,
}

/// What leads the columns of how one man stood.
pub(super) fn before(side: usize) -> String {
    format!("before_{}_", SIDES[side])
}

pub(super) fn verdict_by(side: usize) -> String {
    format!("{}_verdict_by", SIDES[side])
}

pub(super) fn fate(side: usize) -> String {
    format!("after_{}_fate", SIDES[side])
}

/// The column of each value of the stables and the arena that a bout may rest on, with its side.
pub(super) fn surroundings(campaign: &Campaign) -> Vec<(String, usize, StateKey)> {
    let steps = [vec![&campaign.steps.bout], campaign.steps.of_a_verdict()].concat();
    let keys = campaign.state.iter().cloned().chain(STABLES_RECORD.map(|(name, field)| StateKey::number(name, field)));
    let matters = |key: &StateKey| !FIXED.contains(&key.field) || steps.iter().any(|step| step.reads(key.field));
    let columns = |key: StateKey| match key.field.level {
        Level::Group => (0..2)
            .map(|side| (format!("before_stable_of_{}_{}", SIDES[side], key.column()), side, key.clone()))
            .collect::<Vec<_>>(),
        Level::Trial => vec![(format!("before_arena_{}", key.column()), 0, key)],
        Level::Member | Level::Encounter => Vec::new(),
    };
    keys.filter(matters).flat_map(columns).collect()
}

impl History {
    pub fn read(files: &dyn Files, path: &Path) -> Result<Self> {
        let sheet = Sheet::read(files, path, &HISTORY)?;
        if sheet.rows.is_empty() || sheet.columns.contains_key(&format!("{}skill", before(0))) {
            return Ok(Self { sheet });
        }
        let problem = Problem::new("this is no history: it does not say how the men stood before each bout");
        Err(problem.at(&sheet.heading).help("give the `history.csv` that `munus record` wrote").into())
    }

    /// A new history, with all that an earlier one holds.
    pub(super) fn continued(earlier: Option<&Self>, separator: u8) -> Result<SheetWriter> {
        let mut next = SheetWriter::new(separator);
        let verdicts = [0, 1].map(verdict_by);
        for key in [GAMES, "round"].into_iter().chain(bouts::COLUMNS).chain(verdicts.iter().map(String::as_str)) {
            next.column(key, key);
        }
        let Some(Self { sheet }) = earlier else { return Ok(next) };
        for (key, heading) in sheet.columns.iter() {
            next.column(key, &heading.written);
        }
        for row in &sheet.rows {
            next.row(sheet.filled(row)?.into_iter().map(|(key, cell)| (key, cell.written.clone())));
        }
        Ok(next)
    }

    /// Everyone whom it names as fighting.
    pub(super) fn names(&self) -> impl Iterator<Item = &str> {
        SIDES.into_iter().flat_map(|side| self.sheet.column(side)).map(|cell| cell.text.as_str())
    }

    pub(super) fn guests(&self, rules: &Table) -> Result<HistoryMen> {
        let counters = roster::counters(rules);
        let is_lasting = |key: &str| !(COUNTS.contains(&key) || counters.contains(key) || key == MENDING_COLUMN);
        let (mut men, mut pairs) = (IndexMap::new(), Vec::new());
        for row in &self.sheet.rows {
            let filled = self.sheet.filled(row)?;
            if !bouts::is_fought(&filled) {
                continue;
            }
            let mut pair = [0; 2];
            for (side, place) in pair.iter_mut().enumerate() {
                let lead = before(side);
                let own = filled.iter().filter_map(|(key, &cell)| Some((key.strip_prefix(&lead)?, cell)));
                let mut cells: IndexMap<&str, &SheetCell> =
                    own.filter(|(key, _)| *key == "skill" || is_lasting(key)).collect();
                cells.extend(filled.get(SIDES[side]).map(|&name| ("name", name)));
                let identity: Vec<_> =
                    cells.iter().filter(|(key, _)| is_lasting(key)).map(|(&key, cell)| (key, &cell.text)).collect();
                *place = match men.get_index_of(&identity) {
                    Some(known) => known,
                    None => men.insert_full(identity, RosterMan::new(row, &cells)?).0,
                };
            }
            pairs.push(pair);
        }
        Ok(HistoryMen { men: men.into_values().collect(), pairs })
    }
}
