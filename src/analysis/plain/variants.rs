//! How the variants differ from the base, without taking luck for a finding.

use std::cmp::Reverse;
use std::collections::HashMap;

use indexmap::IndexMap;

use super::tables;
use crate::answer::chart::{Chart, Plot, Series, VARIANTS_CHART};
use crate::answer::results::Estimate;
use crate::answer::{Column, Text, TextTable, text};
use crate::play::summary::{Measured, Summary, View};
use crate::stats::metric_key::MetricKey;
use crate::words;

const MAX_TOLD: usize = 4;
const MAX_LISTED: usize = 8;
const MAX_DRAWN: usize = 24;

/// One metric of one variant, beside the base's.
#[derive(Clone, Copy)]
struct Shift<'a> {
    after: &'a Estimate,
    difference: Measured<'a>,
    real: bool,
    /// How many trials a table must play to notice it, if it is real and that is known.
    to_notice: Option<u64>,
    /// How much a reader would care: 2 for a leading metric, 1 for a notable one.
    standing: u8,
    /// Its size beside other metrics' shifts: in points for a share, else in proportion.
    size: f64,
}

impl Shift<'_> {
    /// The variant's own words, or its name, in quotes if it would otherwise run into its sentence.
    fn called(&self, base: &View) -> String {
        let name = self.difference.name;
        let named = || if name.contains(' ') { format!("\"{name}\"") } else { name.into() };
        base.results.called.get(name).map_or_else(named, str::to_owned)
    }

    /// Real ones first, then those that a table would notice soonest, then those that a reader cares for, then the largest.
    fn before(&self, other: &Self) -> std::cmp::Ordering {
        // Rounded, so that of two win rates that mirror each other the first is told.
        let size = |shift: &Self| if shift.real { (shift.size * 1e6).round() as u64 } else { 0 };
        let weight =
            |shift: &Self| (shift.real, Reverse(shift.to_notice.unwrap_or(u64::MAX)), shift.standing, size(shift));
        weight(other).cmp(&weight(self))
    }

    fn is_chief(&self) -> bool {
        self.real && self.standing == 2
    }

    /// Whether it only says again that what one rival gains the other loses.
    fn mirrors(&self, other: &Self) -> bool {
        [self, other].iter().all(|shift| shift.after.key.is_rivalry())
            && (self.difference.value + other.difference.value).abs() < 1e-6
    }
}

/// Tells of the variants after the base's first finding, since they are what was asked about.
/// Gives a table of their chief changes and one of all, if there are variants.
pub(super) fn compare(base: &View, summary: &mut Summary) -> Option<(TextTable, TextTable)> {
    let all = shifts(base, summary);
    let mut by_variant: IndexMap<&str, Vec<Shift>> = IndexMap::new();
    all.iter().for_each(|shift| by_variant.entry(shift.difference.name).or_default().push(*shift));
    let mut variants: Vec<Vec<Shift>> = by_variant.into_values().collect();
    for shifts in &mut variants {
        shifts.sort_by(Shift::before);
        shifts.dedup_by(|next, shift| next.mirrors(shift));
        // Whatever leads, the kind's own question is answered next.
        if let Some(chief @ 1..) = shifts.iter().position(Shift::is_chief) {
            shifts[1..=chief].rotate_right(1);
        }
    }
    variants.sort_by(|one, other| one[0].before(&other[0]));
    let greatest = variants.first()?[0];

    let whose = if variants.len() == 1 { "Without the variant: " } else { "Without any variant: " };
    summary.findings = summary.findings.iter().take(1).map(|finding| text![whose, finding]).collect();
    summary.findings.extend(findings(base, &variants));
    // The titles so far tell of the base alone.
    let changed = if variants.len() == 1 { greatest.called(base) } else { "each variant".to_owned() };
    for chart in &mut summary.charts {
        let is_variants = |series: &Series| series.variant.as_ref().is_some_and(|variant| variant != base.variant);
        chart.title = match chart.plot.series().iter().any(is_variants) {
            true => format!("{}: with and without {changed}", chart.measure),
            false => format!("{} (base)", chart.title),
        };
    }
    summary.charts.insert(0, chart(base, &all, greatest));
    let each = (MAX_LISTED / variants.len()).clamp(1, 4);
    let chief = variants.iter().flat_map(|shifts| {
        shifts.iter().take(each).enumerate().filter(|(place, shift)| *place == 0 || shift.real).map(|(_, shift)| *shift)
    });
    let first_screen = table(base, "What the variants change most", &chief.take(MAX_LISTED).collect::<Vec<_>>());
    let mut whole = table(base, "Every figure of the variants", &all[..all.len().min(tables::MAX_ROWS)]);
    if all.len() > tables::MAX_ROWS {
        whole.title = text!["The first ", words::count(tables::MAX_ROWS as u64), " figures of the variants"];
    }
    Some((first_screen, whole.in_detail()))
}

fn shifts<'a>(base: &View<'a>, summary: &Summary) -> Vec<Shift<'a>> {
    let results = base.results;
    let notable = summary.notable.iter().map(|metric| (*metric, 1));
    let standings: HashMap<&MetricKey, u8> = notable.chain(summary.leading.iter().map(|metric| (*metric, 2))).collect();
    let key = |row: &'a Estimate| (row.variant.as_str(), row.metric.as_str());
    let figures: HashMap<_, _> = results.metrics.iter().map(|row| (key(row), row)).collect();
    let shift = |row: &'a Estimate| {
        let (difference, after) = (Measured::new(&row.variant, row)?, *figures.get(&key(row))?);
        let scale = if row.share { 1.0 } else { after.value?.abs().max((after.value? - difference.value).abs()) };
        let real = row.is_real(results.method, results.differences.len());
        let before = base.get(&row.key).filter(|_| real);
        Some(Shift {
            after,
            difference,
            real,
            to_notice: before.and_then(|before| row.trials_to_notice(before.row, after)),
            standing: standings.get(&row.key).copied().unwrap_or(0),
            size: difference.value.abs() / scale,
        })
    };
    results.differences.iter().filter_map(shift).collect()
}

fn findings(base: &View, variants: &[Vec<Shift>]) -> Vec<Text> {
    let (real, idle): (Vec<Shift>, Vec<Shift>) = variants.iter().map(|shifts| shifts[0]).partition(|shift| shift.real);
    let told = variants.iter().filter(|shifts| shifts[0].real).take(MAX_TOLD);
    let mut findings: Vec<Text> = told.map(|shifts| sentences(base, shifts)).collect();
    let named = |shifts: &[Shift], many: &str| match shifts {
        [one] => format!("the variant {}", one.called(base)),
        [_, _] | [_, _, _] => {
            format!(
                "the variants {}",
                words::listed(&shifts.iter().map(|shift| shift.called(base)).collect::<Vec<_>>())
            )
        }
        _ => format!("{} {many}", words::count(shifts.len() as u64)),
    };
    if real.len() > MAX_TOLD {
        findings.push(text!["There are real changes also with ", named(&real[MAX_TOLD..], "more variants"), "."]);
    }
    if !idle.is_empty() {
        let how = if base.is_exact() { "" } else { " by more than luck could explain" };
        findings.push(text!["With ", named(&idle, "of the variants"), ", nothing changes", how, "."]);
    }
    findings
}

/// A variant's first shift, and then that of a leading metric.
fn sentences(base: &View, shifts: &[Shift]) -> Text {
    let lead = text!["With the variant ", shifts[0].called(base), ", ", clause(base, &shifts[0]), "."];
    match shifts.get(1).filter(|next| next.is_chief() && !shifts[0].is_chief()) {
        Some(next) => text![lead, " ", clause(base, next).capital(), "."],
        None => lead,
    }
}

fn clause(base: &View, shift: &Shift) -> Text {
    let Measured { row, value, .. } = shift.difference;
    let moves = if value > 0.0 { "rises" } else { "falls" };
    let from = base.get(&row.key).map(|before| text![" from ", before.row.end_of(row)]);
    text![row.key.label(), " ", moves, from, " to ", shift.after.end_of(row), ": ", row.change_stated()]
}

fn table(base: &View, title: &str, shifts: &[Shift]) -> TextTable {
    let has_intervals = tables::needs_intervals(base, shifts.iter().map(|shift| shift.difference.row));
    let is_sampled = !base.is_exact();
    let cells = |shift: &Shift| {
        let row = shift.difference.row;
        let mut cells =
            vec![text![row.variant], text![row.key.heading()], text![shift.after.figure()], text![row.change()]];
        cells.extend(has_intervals.then(|| text![row.change_range()]));
        cells.extend(is_sampled.then(|| text![if shift.real { "yes" } else { "unproven" }]));
        cells
    };
    let mut columns =
        vec![Column::words("Variant"), Column::words("What"), Column::figures("Figure"), Column::figures("Change")];
    columns.extend(has_intervals.then(|| tables::interval_column(base)));
    columns.extend(is_sampled.then(|| Column::words("Real?")));
    TextTable::new(title, columns, shifts.iter().map(cells))
}

/// Every variant's effect on the metric that moves most.
fn chart(base: &View, all: &[Shift], greatest: Shift) -> Chart {
    let row = greatest.difference.row;
    let mut effects: Vec<_> = all.iter().map(|shift| shift.difference).filter(|it| it.row.key == row.key).collect();
    effects.sort_by(|one, other| other.value.abs().total_cmp(&one.value.abs()));
    effects.truncate(MAX_DRAWN);
    let meaning = row.key.label();
    let title = match greatest.real {
        true => {
            let moves = if greatest.difference.value > 0.0 { "raises" } else { "lowers" };
            format!("The variant {} {moves} {meaning} by {}", greatest.called(base), row.size())
        }
        false => format!("No variant clearly moves {meaning}"),
    };
    let dots = effects.iter().enumerate().map(|(row, effect)| effect.dot(row)).collect();
    let rows = effects.iter().map(|effect| effect.name.into()).collect();
    let plot = Plot::Effects { rows, series: vec![Series::new("change", dots)] };
    Chart { name: VARIANTS_CHART.into(), title, measure: format!("Change in {meaning}"), share: row.share, plot }
}
