//! `history.csv`: every bout so far, with how its men, their stables and the arena stood going into it.

use std::io::Read;
use std::path::Path;

use indexmap::IndexMap;

use super::bouts::{self, HISTORY, SIDES};
use crate::error::{Problem, Result, Source};
use crate::files::{FileType, Files};
use crate::games::campaign::bound::Campaign;
use crate::games::campaign::fields::{FIXED, STABLES_RECORD};
use crate::games::campaign::roster::{self, COUNTS};
use crate::games::campaign::state::{MENDING_COLUMN, StateKey};
use crate::input::MAX_BYTES;
use crate::names::plain;
use crate::play::population::Level;
use crate::rules::tree::{RosterMan, Table};
use crate::sheet::{Sheet, SheetCell, SheetWriter, whole};

/// Its name within a book's folder.
pub(super) const HISTORY_FILE: &str = "history.csv";
pub(super) const GAMES: &str = "games";
/// Who gave a verdict that was rolled for. Any other is the table's.
pub(super) const ROLLED: &str = "munus";

/// Some two million bouts.
const MAX_HISTORY_BYTES: u64 = 500_000_000;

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

/// The side that won a row's bout, whose cells `cell` gives by their keys. None for a draw.
pub(super) fn winner<'a>(cell: impl Fn(&str) -> &'a str) -> Option<usize> {
    SIDES.iter().position(|side| plain(cell(side)) == plain(cell("winner")))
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
        // A history outgrows the limit on other files.
        let mut text = String::new();
        let is_long = files.is(path, FileType::File)
            && (files.open_text(path).and_then(|file| file.take(MAX_HISTORY_BYTES).read_to_string(&mut text)))
                .is_ok_and(|size| size > MAX_BYTES && (size as u64) < MAX_HISTORY_BYTES);
        let sheet = match is_long {
            true => Sheet::parse(&Source::new(path.display().to_string(), text), &HISTORY)?,
            false => Sheet::read(files, path, &HISTORY)?,
        };
        if sheet.rows.is_empty() || sheet.columns.contains_key(&format!("{}skill", before(0))) {
            return Ok(Self { sheet });
        }
        let problem = Problem::new("this is no history: it does not say how the men stood before each bout");
        Err(problem.at(&sheet.heading).help("give the `history.csv` that `munus record` wrote").into())
    }

    /// From a text that munus wrote.
    pub(super) fn parse(text: &str) -> Result<Self> {
        Ok(Self { sheet: Sheet::parse(&Source::new(HISTORY_FILE, text.trim_start_matches('\u{feff}')), &HISTORY)? })
    }

    /// A history with no bout yet.
    pub(super) fn begun(separator: u8) -> SheetWriter {
        let mut next = SheetWriter::new(separator);
        let verdicts = [0, 1].map(verdict_by);
        for key in [GAMES, "round"].into_iter().chain(bouts::COLUMNS).chain(verdicts.iter().map(String::as_str)) {
            next.column(key, key);
        }
        next
    }

    /// How many rows and columns it has.
    pub(super) fn size(&self) -> [usize; 2] {
        [self.sheet.rows.len(), self.sheet.columns.len()]
    }

    /// The history as it was when it had this size.
    pub(super) fn first(&self, size: [usize; 2]) -> GrowingHistory {
        let mut first = GrowingHistory::new(self.sheet.separator);
        first.take(self, size);
        first
    }

    /// All of one that may have been saved by hand.
    pub(super) fn in_order(&self) -> Result<GrowingHistory> {
        self.sheet.rows.iter().try_for_each(|row| self.sheet.filled(row).map(drop))?;
        Ok(self.first(self.size()))
    }

    /// If another holds other cells: the games of the first row that differs, where this one has the row.
    pub(super) fn first_difference(&self, other: &Self) -> Option<Option<String>> {
        let cells = |history: &Self, at: usize| {
            let cells = history.sheet.under_headings(history.sheet.rows.get(at)?).into_iter();
            Some(cells.map(|(key, cell)| (key.to_owned(), cell.text.clone())).collect::<IndexMap<_, _>>())
        };
        let at =
            (0..self.sheet.rows.len().max(other.sheet.rows.len())).find(|&at| cells(self, at) != cells(other, at))?;
        Some(cells(self, at).and_then(|mut cells| cells.swap_remove(GAMES)))
    }

    /// The games, other than `except`, that had just the bouts of a sheet: the same men, winners and wounds.
    pub(super) fn evening_with(&self, sheet: &Sheet, except: u64) -> Option<i64> {
        let evenings = |sheet: &Sheet| {
            let mut evenings = IndexMap::<_, Vec<_>>::new();
            for cells in sheet.rows.iter().map(|row| sheet.under_headings(row)).filter(bouts::has_result) {
                let text = |key: &str| cells.get(key).map_or("", |cell| cell.text.as_str());
                let is_killed = |side| plain(text("ending")) == "killed" && plain(text(side)) != plain(text("winner"));
                let wounds = |side| whole(text(&format!("{side}_wounds"))).filter(|_| !is_killed(side));
                // The history fills in the wounds and the winner that a walkover's row may leave out.
                let is_fought = !bouts::is_walkover(&cells);
                let mut men = SIDES.map(|side| (plain(text(side)), wounds(side).filter(|_| is_fought)));
                men.sort();
                evenings.entry(whole(text(GAMES))).or_default().push((men, is_fought.then(|| plain(text("winner")))));
            }
            evenings
        };
        let mut tonight: Vec<_> = evenings(sheet).into_values().flatten().collect();
        tonight.sort();
        evenings(&self.sheet).into_iter().find_map(|(games, mut bouts)| {
            bouts.sort();
            games.filter(|games| games.unsigned_abs() != except && bouts == tonight)
        })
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

/// A history to which evenings are being added. Rows and columns are only ever added at its end.
pub(super) struct GrowingHistory(SheetWriter);

impl GrowingHistory {
    pub fn new(separator: u8) -> Self {
        Self(History::begun(separator))
    }

    pub fn append(&mut self, more: &History) {
        self.take(more, more.size());
    }

    fn take(&mut self, History { sheet }: &History, [rows, columns]: [usize; 2]) {
        for (key, heading) in sheet.columns.iter().take(columns) {
            self.0.column(key, &heading.written);
        }
        for row in sheet.rows.iter().take(rows) {
            self.0.row(sheet.under_headings(row).into_iter().map(|(key, cell)| (key, cell.written.clone())));
        }
    }

    pub fn size(&self) -> [usize; 2] {
        self.0.size()
    }

    pub fn text(&self) -> String {
        self.0.text()
    }
}
