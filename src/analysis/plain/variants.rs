//! How the variants differ from the base, without taking luck for a finding.

use std::cmp::Reverse;
use std::collections::HashMap;

use indexmap::IndexMap;

use super::tables;
use crate::analysis::effect::{Effect, tornado};
use crate::answer::chart::{Chart, Series, VARIANTS_CHART};
use crate::answer::results::Estimate;
use crate::answer::{Column, Text, TextTable, text};
use crate::play::summary::{NamedFigure, Summary, View};
use crate::stats::metric_key::MetricKey;
use crate::words;

const MAX_TOLD: usize = 4;
const MAX_LISTED: usize = 8;
const MAX_DRAWN: usize = 24;

/// A variant's effect on one metric, with the keys that decide how early a run's summary mentions it.
#[derive(Clone, Copy)]
struct RankedEffect<'a> {
    effect: Effect<'a>,
    /// How much a reader would care: 2 for a leading metric, 1 for a notable one, else 0.
    standing: u8,
    /// Its size on a scale that all metrics share: the difference for a share, else the relative change.
    size: f64,
}

impl RankedEffect<'_> {
    fn called(&self, base: &View) -> String {
        base.results.called.in_sentence(&self.effect.after.variant)
    }

    /// Real ones first, then those that a table would notice soonest, then those that a reader cares for, then the largest.
    fn rank(&self) -> Reverse<(bool, Reverse<u64>, u8, u64)> {
        // Rounded, so that of two win rates that mirror each other the first is told.
        let size = if self.effect.real { (self.size * 1e6).round() as u64 } else { 0 };
        Reverse((self.effect.real, Reverse(self.effect.to_notice().unwrap_or(u64::MAX)), self.standing, size))
    }

    fn is_chief(&self) -> bool {
        self.effect.real && self.standing == 2
    }

    /// Whether it only says again that what one rival gains the other loses.
    fn mirrors(&self, other: &Self) -> bool {
        [self, other].iter().all(|shift| shift.effect.after.key.is_rivalry())
            && (self.effect.value + other.effect.value).abs() < 1e-6
    }
}

/// Tells of the variants after the base's first finding, since they are what was asked about.
/// Gives a table of their chief changes and one of all, if there are variants.
pub(super) fn compare(base: &View, summary: &mut Summary) -> Option<(TextTable, TextTable)> {
    let all = shifts(base, summary);
    let mut by_variant: IndexMap<&str, Vec<RankedEffect>> = IndexMap::new();
    for shift in all.iter() {
        by_variant.entry(&shift.effect.after.variant).or_default().push(*shift);
    }
    let mut variants: Vec<Vec<RankedEffect>> = by_variant.into_values().collect();
    for shifts in &mut variants {
        shifts.sort_by_cached_key(RankedEffect::rank);
        shifts.dedup_by(|next, shift| next.mirrors(shift));
        // Whatever leads, the kind's own question is answered next.
        if let Some(chief @ 1..) = shifts.iter().position(RankedEffect::is_chief) {
            shifts[1..=chief].rotate_right(1);
        }
    }
    variants.sort_by_cached_key(|shifts| shifts[0].rank());
    let greatest = variants.first()?[0];

    summary.findings =
        summary.findings.iter().take(1).map(|finding| text!["As it stands, ", finding.clone().continued()]).collect();
    summary.findings.extend(findings(base, &variants));
    // The titles so far tell of the base alone.
    let changed = if variants.len() == 1 { greatest.called(base) } else { "each change".to_owned() };
    for chart in &mut summary.charts {
        let is_variants = |series: &Series| series.variant.as_ref().is_some_and(|variant| variant != base.variant);
        chart.title = match chart.plot.series().iter().any(is_variants) {
            true => format!("{}: as it stands, and with {changed}", chart.measure),
            false => format!("{} (as it stands)", chart.title),
        };
    }
    summary.charts.splice(0..0, chart(base, &all, greatest));
    let each = (MAX_LISTED / variants.len()).clamp(1, 4);
    // Real effects come first, so only a variant's first may be unproven.
    let shown = |shifts: &[RankedEffect]| shifts.iter().filter(|shift| shift.effect.real).count().clamp(1, each);
    let chief = variants.iter().flat_map(|shifts| &shifts[..shown(shifts)]).copied();
    let first_screen = table(base, "What each change does most", &chief.take(MAX_LISTED).collect::<Vec<_>>());
    let mut whole = table(base, "Every figure with each change", &all[..all.len().min(tables::MAX_ROWS)]);
    if all.len() > tables::MAX_ROWS {
        whole.title = text!["The first ", words::count(tables::MAX_ROWS as u64), " figures with the changes"];
    }
    Some((first_screen, whole.in_detail()))
}

fn shifts<'a>(base: &View<'a>, summary: &Summary) -> Vec<RankedEffect<'a>> {
    let results = base.results;
    let notable = summary.notable.iter().map(|metric| (*metric, 1));
    let standings: HashMap<&MetricKey, u8> = notable.chain(summary.leading.iter().map(|metric| (*metric, 2))).collect();
    let key = |row: &'a Estimate| (row.variant.as_str(), row.metric.as_str());
    let figures: HashMap<_, _> = results.metrics.iter().map(|row| (key(row), row)).collect();
    let shift = |row: &'a Estimate| {
        let (value, after) = (NamedFigure::new(&row.variant, row)?.value, *figures.get(&key(row))?);
        let scale = if row.share { 1.0 } else { after.value?.abs().max((after.value? - value).abs()) };
        let effect = Effect::new(base.rows.get(&row.key)?, after, row, results.trials, results.differences.len())?;
        let standing = standings.get(&row.key).copied().unwrap_or(0);
        Some(RankedEffect { effect, standing, size: value.abs() / scale })
    };
    results.differences.iter().filter_map(shift).collect()
}

fn findings(base: &View, variants: &[Vec<RankedEffect>]) -> Vec<Text> {
    let (real, idle): (Vec<RankedEffect>, Vec<RankedEffect>) =
        variants.iter().map(|shifts| shifts[0]).partition(|shift| shift.effect.real);
    let told = variants.iter().filter(|shifts| shifts[0].effect.real).take(MAX_TOLD);
    let mut findings: Vec<Text> = told.map(|shifts| sentences(base, shifts)).collect();
    let named = |shifts: &[RankedEffect], many: &str| match shifts {
        [one] => one.called(base),
        [_, _] | [_, _, _] => {
            let names: Vec<_> = shifts.iter().map(|shift| shift.called(base)).collect();
            format!("each of {}", words::listed(&names))
        }
        _ => format!("{} {many}", words::count(shifts.len() as u64)),
    };
    if real.len() > MAX_TOLD {
        findings.push(text!["There are real differences also with ", named(&real[MAX_TOLD..], "more changes"), "."]);
    }
    if !idle.is_empty() {
        let how = if base.is_exact() { "" } else { " by more than luck could explain" };
        findings.push(text!["With ", named(&idle, "of the changes"), ", nothing changes", how, "."]);
    }
    findings
}

/// A variant's first shift, and then that of a leading metric.
fn sentences(base: &View, shifts: &[RankedEffect]) -> Text {
    let lead = text!["With ", shifts[0].called(base), ", ", shifts[0].effect.clause(), "."];
    match shifts.get(1).filter(|next| next.is_chief() && !shifts[0].is_chief()) {
        Some(next) => text![lead, " ", next.effect.clause().capital(), "."],
        None => lead,
    }
}

fn table(base: &View, title: &str, shifts: &[RankedEffect]) -> TextTable {
    let has_intervals = tables::needs_intervals(base, shifts.iter().map(|shift| shift.effect.difference));
    let is_sampled = !base.is_exact();
    let cells = |shift: &RankedEffect| {
        let row = shift.effect.difference;
        let mut cells =
            vec![text![row.variant], text![row.key.heading()], text![shift.effect.after.figure()], text![row.change()]];
        cells.extend(has_intervals.then(|| text![row.change_range()]));
        cells.extend(is_sampled.then(|| text![if shift.effect.real { "yes" } else { "unproven" }]));
        cells
    };
    let mut columns =
        vec![Column::words("Variant"), Column::words("What"), Column::figures("Figure"), Column::figures("Change")];
    columns.extend(has_intervals.then(|| tables::interval_column(base)));
    columns.extend(is_sampled.then(|| Column::words("Real?")));
    TextTable::new(title, columns, shifts.iter().map(cells))
}

/// Every variant's effect on the metric that moves most.
fn chart(base: &View, all: &[RankedEffect], greatest: RankedEffect) -> Option<Chart> {
    let row = greatest.effect.difference;
    let mut effects: Vec<_> = all.iter().map(|shift| shift.effect).filter(|it| it.difference.key == row.key).collect();
    effects.sort_by(|one, other| other.value.abs().total_cmp(&one.value.abs()));
    effects.truncate(MAX_DRAWN);
    let meaning = row.key.label();
    let title = match greatest.effect.real {
        true => {
            let moves = if greatest.effect.value > 0.0 { "rises" } else { "falls" };
            format!("With {}, {meaning} {moves} by {}", greatest.called(base), row.size())
        }
        false => format!("No change clearly moves {meaning}"),
    };
    let rows: Vec<_> = effects.into_iter().map(|effect| (effect.after.variant.clone(), [Some(effect)])).collect();
    tornado(VARIANTS_CHART.into(), title, ["change"], &rows)
}
