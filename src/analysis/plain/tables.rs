//! Tables of metrics: the few that fit a screen, and all the rest.

use indexmap::IndexSet;

use crate::answer::results::Estimate;
use crate::answer::{Column, TextTable, text};
use crate::play::summary::{Summary, View};
use crate::stats::metric_key::MetricKey;

/// The rows that one table may take of a screen.
const SCREEN: usize = 24;
/// With this few metrics there is no call to choose among them.
const FEW: usize = 8;
/// Nobody reads a longer table; CSV and JSON hold every row.
pub(super) const MAX_ROWS: usize = 2000;

pub(super) fn first_screen<'a>(base: &View<'a>, summary: &mut Summary<'a>) -> Vec<TextTable> {
    let grid = summary.grid.take();
    if grid.is_none() && (base.rows.len() <= FEW || summary.leading.is_empty() && summary.notable.is_empty()) {
        summary.notable.extend(base.rows.keys());
    }
    let leading = summary.leading.iter().filter(|_| grid.is_none());
    let chosen: IndexSet<&MetricKey> = leading.chain(&summary.notable).copied().collect();
    let list = (!chosen.is_empty()).then(|| list(base, "", chosen.iter().map(|metric| base.rows[metric])));
    grid.into_iter().chain(list).map(|table| table.shortened(SCREEN)).collect()
}

/// Every figure, unless the first screen has them all.
pub(super) fn details(base: &View, summary: &Summary) -> Option<TextTable> {
    let shown: IndexSet<&&MetricKey> = summary.leading.iter().chain(&summary.notable).collect();
    let is_all_shown = base.rows.len() <= SCREEN && shown.len() == base.rows.len();
    let title = if base.results.variants.len() > 1 { "Every figure as it stands" } else { "Every figure" };
    let table = list(base, title, base.rows.values().copied()).shortened(MAX_ROWS);
    (!is_all_shown).then_some(table.in_detail())
}

pub(super) fn interval_column(base: &View) -> Column {
    Column::figures(if base.is_exact() { "Bounds" } else { "95% interval" })
}

/// Exact figures need no column of intervals, unless the solver left some of them open.
pub(super) fn needs_intervals<'a>(base: &View, mut rows: impl Iterator<Item = &'a Estimate>) -> bool {
    !base.is_exact() || rows.any(|row| !row.is_settled())
}

fn list<'a>(base: &View, title: &str, rows: impl Iterator<Item = &'a Estimate> + Clone) -> TextTable {
    let has_intervals = needs_intervals(base, rows.clone());
    let cells = |row: &Estimate| {
        let interval = has_intervals.then(|| text![(!row.is_settled()).then(|| row.range())]);
        [row.key.heading().into(), text![row.figure()]].into_iter().chain(interval).chain([text![row.metric]])
    };
    let interval = has_intervals.then(|| interval_column(base));
    let columns =
        [Column::words("What"), Column::figures("Figure")].into_iter().chain(interval).chain([Column::keys("Metric")]);
    TextTable::new(title, columns, rows.map(cells))
}
