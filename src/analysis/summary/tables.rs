//! Tables of metrics: the few that fit a screen, and all the rest.

use indexmap::IndexSet;

use super::view::{Measured, View};
use super::{Draft, words};
use crate::analysis::answer::{METRIC, Table};
use crate::run::results::Estimate;

/// The rows that one table may take of a screen.
const SCREEN: usize = 24;
/// With this few metrics there is no call to choose among them.
const FEW: usize = 8;
/// Nobody reads a longer table; CSV and JSON hold every row.
pub(super) const MAX_ROWS: usize = 2000;

pub(super) fn first_screen<'a>(base: &View<'a>, draft: &mut Draft<'a>) -> Vec<Table> {
    let grid = draft.grid.take();
    if grid.is_none() && (base.rows.len() <= FEW || draft.leading.is_empty() && draft.notable.is_empty()) {
        draft.notable.extend(base.rows.keys());
    }
    let leading = draft.leading.iter().filter(|_| grid.is_none());
    let chosen: IndexSet<&str> = leading.chain(&draft.notable).copied().collect();
    let list = (!chosen.is_empty()).then(|| list(base, "", chosen.iter().map(|metric| base.rows[metric])));
    grid.into_iter().chain(list).map(|table| shortened(table, SCREEN)).collect()
}

/// Every figure, unless the first screen has them all.
pub(super) fn details(base: &View, draft: &Draft) -> Option<Table> {
    let shown: IndexSet<&&str> = draft.leading.iter().chain(&draft.notable).collect();
    let is_all_shown = base.rows.len() <= SCREEN && shown.len() == base.rows.len();
    let title = if base.results.variants.len() > 1 { "Every figure of the base" } else { "Every figure" };
    let table = shortened(list(base, title, base.rows.values().copied()), MAX_ROWS);
    (!is_all_shown).then_some(Table { detail: true, ..table })
}

/// A row for each of `members`, and a column for each `(heading, family)` that has figures.
pub(super) fn grid(base: &View, who: &str, members: &[Measured], columns: &[(&str, &str)]) -> Option<Table> {
    let columns: Vec<_> = columns.iter().filter(|(_, family)| !base.family(family).is_empty()).collect();
    let row = |member: &Measured| {
        let cell =
            |(_, family): &&(&str, &str)| base.member(family, member.name).map_or(String::new(), |it| it.stated());
        [member.name.into()].into_iter().chain(columns.iter().map(cell)).collect()
    };
    let headers = [who].into_iter().chain(columns.iter().map(|(heading, _)| *heading)).map(String::from).collect();
    (!members.is_empty()).then(|| Table { headers, rows: members.iter().map(row).collect(), ..Table::default() })
}

/// The meaning of a metric, to begin a row.
pub(super) fn label(base: &View, metric: &str) -> String {
    words::capital(words::meaning(base.kind(), metric).trim_start_matches("the "))
}

pub(super) fn interval_heading(base: &View) -> &'static str {
    if base.is_exact() { "Bounds" } else { "95% interval" }
}

/// Exact figures need no column of intervals, unless the solver left some of them open.
pub(super) fn needs_intervals<'a>(base: &View, mut rows: impl Iterator<Item = &'a Estimate>) -> bool {
    !base.is_exact() || rows.any(|row| !words::is_settled(row))
}

/// Keeps the first rows and the last, and says how many lie between.
pub(super) fn shortened(mut table: Table, most: usize) -> Table {
    if table.rows.len() > most {
        let between = most * 2 / 3..table.rows.len() - most / 3;
        let mut gap = vec![String::new(); table.headers.len()];
        gap[0] = format!("… {} more", words::count(between.len() as u64));
        table.rows.splice(between, [gap]);
    }
    table
}

fn list<'a>(base: &View, title: &str, rows: impl Iterator<Item = &'a Estimate> + Clone) -> Table {
    let intervals = needs_intervals(base, rows.clone());
    let line = |[what, figure, interval, metric]: [String; 4]| {
        [what, figure].into_iter().chain(intervals.then_some(interval)).chain([metric]).collect()
    };
    let interval = |row: &Estimate| if words::is_settled(row) { String::new() } else { words::interval(row) };
    let cells = |row: &Estimate| [label(base, &row.metric), words::figure(row), interval(row), row.metric.clone()];
    let headers = line(["What", "Figure", interval_heading(base), METRIC].map(String::from));
    Table { title: title.into(), headers, rows: rows.map(cells).map(line).collect(), detail: false }
}
