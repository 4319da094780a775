//! How the variants differ from the base, without taking luck for a finding.

use std::cmp::Reverse;
use std::collections::HashMap;

use indexmap::IndexMap;

use super::view::{Measured, View};
use super::{Draft, tables, words};
use crate::analysis::answer::Table;
use crate::analysis::chart::{Chart, Plot, Series};
use crate::run::results::Estimate;

/// The name of the chart of their effects.
pub(crate) const CHART: &str = "variants";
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
    /// The variant's name, in quotes if it would otherwise run into its sentence.
    fn called(&self) -> String {
        let name = self.difference.name;
        if name.contains(' ') { format!("\"{name}\"") } else { name.into() }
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
        [self, other].iter().all(|shift| shift.after.metric.starts_with("win_rate."))
            && (self.difference.value + other.difference.value).abs() < 1e-6
    }
}

/// Tells of the variants after the base's first finding, since they are what was asked about, and gives their tables.
pub(super) fn compare(base: &View, draft: &mut Draft) -> Vec<Table> {
    let all = shifts(base, draft);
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
    let Some(greatest) = variants.first().map(|shifts| shifts[0]) else { return Vec::new() };

    draft.findings.truncate(1);
    draft.findings.extend(findings(base, &variants));
    // The titles so far tell of the base alone.
    draft.charts.iter_mut().for_each(|chart| chart.title += " (base)");
    draft.charts.insert(0, chart(base, &all, greatest));
    let each = (MAX_LISTED / variants.len()).clamp(1, 4);
    let chief = variants.iter().flat_map(|shifts| {
        shifts.iter().take(each).enumerate().filter(|(place, shift)| *place == 0 || shift.real).map(|(_, shift)| *shift)
    });
    let first_screen = table(base, "What the variants change most", &chief.take(MAX_LISTED).collect::<Vec<_>>());
    let mut whole = table(base, "Every figure of the variants", &all[..all.len().min(tables::MAX_ROWS)]);
    if all.len() > tables::MAX_ROWS {
        whole.title = format!("The first {} figures of the variants", words::count(tables::MAX_ROWS as u64));
    }
    draft.details.push(Table { detail: true, ..whole });
    vec![first_screen]
}

fn shifts<'a>(base: &View<'a>, draft: &Draft) -> Vec<Shift<'a>> {
    let results = base.results;
    let notable = draft.notable.iter().map(|metric| (*metric, 1));
    let standings: HashMap<&str, u8> = notable.chain(draft.leading.iter().map(|metric| (*metric, 2))).collect();
    let key = |row: &'a Estimate| (row.variant.as_str(), row.metric.as_str());
    let figures: HashMap<_, _> = results.metrics.iter().map(|row| (key(row), row)).collect();
    let shift = |row: &'a Estimate| {
        let (difference, after) = (Measured::new(&row.variant, row)?, *figures.get(&key(row))?);
        let scale = if row.share { 1.0 } else { after.value?.abs().max((after.value? - difference.value).abs()) };
        let real = row.is_real(results.method, results.differences.len());
        let before = base.get(&row.metric).filter(|_| real);
        Some(Shift {
            after,
            difference,
            real,
            to_notice: before.and_then(|before| row.trials_to_notice(before.row, after)),
            standing: standings.get(row.metric.as_str()).copied().unwrap_or(0),
            size: difference.value.abs() / scale,
        })
    };
    results.differences.iter().filter_map(shift).collect()
}

fn findings(base: &View, variants: &[Vec<Shift>]) -> Vec<String> {
    let (real, idle): (Vec<Shift>, Vec<Shift>) = variants.iter().map(|shifts| shifts[0]).partition(|shift| shift.real);
    let told = variants.iter().filter(|shifts| shifts[0].real).take(MAX_TOLD);
    let mut findings: Vec<String> = told.map(|shifts| sentences(base, shifts)).collect();
    let named = |shifts: &[Shift], many: &str| match shifts {
        [one] => format!("the variant {}", one.called()),
        [_, _] | [_, _, _] => {
            format!("the variants {}", words::listed(&shifts.iter().map(Shift::called).collect::<Vec<_>>()))
        }
        _ => format!("{} {many}", words::count(shifts.len() as u64)),
    };
    if real.len() > MAX_TOLD {
        findings.push(format!("There are real changes also with {}.", named(&real[MAX_TOLD..], "more variants")));
    }
    if !idle.is_empty() {
        let how = if base.is_exact() { "" } else { " by more than luck could explain" };
        findings.push(format!("With {}, nothing changes{how}.", named(&idle, "of the variants")));
    }
    findings
}

/// A variant's first shift, and then that of a leading metric.
fn sentences(base: &View, shifts: &[Shift]) -> String {
    let lead = format!("With the variant {}, {}.", shifts[0].called(), clause(base, &shifts[0]));
    match shifts.get(1).filter(|next| next.is_chief() && !shifts[0].is_chief()) {
        Some(next) => format!("{lead} {}.", words::capital(&clause(base, next))),
        None => lead,
    }
}

fn clause(base: &View, shift: &Shift) -> String {
    let Measured { row, value, .. } = shift.difference;
    let moves = if value > 0.0 { "rises" } else { "falls" };
    let from =
        base.get(&row.metric).map_or(String::new(), |before| format!(" from {}", words::end_of(before.row, row)));
    let doubt = if words::is_settled(row) { String::new() } else { format!(" ({})", words::change_interval(row)) };
    let (meaning, to) = (words::meaning(base.kind(), &row.metric), words::end_of(shift.after, row));
    format!("{meaning} {moves}{from} to {to}: {}{doubt}", words::change(row))
}

fn table(base: &View, title: &str, shifts: &[Shift]) -> Table {
    let intervals = tables::needs_intervals(base, shifts.iter().map(|shift| shift.difference.row));
    let sampled = !base.is_exact();
    let line = |[variant, what, figure, change, interval, real]: [String; 6]| {
        [variant, what, figure, change]
            .into_iter()
            .chain(intervals.then_some(interval))
            .chain(sampled.then_some(real))
            .collect()
    };
    let cells = |shift: &Shift| {
        let row = shift.difference.row;
        let real = if shift.real { "yes" } else { "unproven" };
        let (what, figure) = (tables::label(base, &row.metric), words::figure(shift.after));
        [row.variant.clone(), what, figure, words::change(row), words::change_interval(row), real.into()]
    };
    let headers =
        line(["Variant", "What", "Figure", "Change", tables::interval_heading(base), "Real?"].map(String::from));
    Table { title: title.into(), headers, rows: shifts.iter().map(cells).map(line).collect(), detail: false }
}

/// Every variant's effect on the metric that moves most.
fn chart(base: &View, all: &[Shift], greatest: Shift) -> Chart {
    let row = greatest.difference.row;
    let mut effects: Vec<_> =
        all.iter().map(|shift| shift.difference).filter(|it| it.row.metric == row.metric).collect();
    effects.sort_by(|one, other| other.value.abs().total_cmp(&one.value.abs()));
    effects.truncate(MAX_DRAWN);
    let meaning = words::meaning(base.kind(), &row.metric);
    let title = match greatest.real {
        true => {
            let moves = if greatest.difference.value > 0.0 { "raises" } else { "lowers" };
            format!(
                "The variant \"{}\" {moves} {meaning} by {}",
                row.variant,
                words::change(row).trim_start_matches(['+', '-'])
            )
        }
        false => format!("No variant clearly moves {meaning}"),
    };
    let dots = effects.iter().enumerate().map(|(row, effect)| effect.dot(row)).collect();
    let rows = effects.iter().map(|effect| effect.name.into()).collect();
    let plot = Plot::Effects { rows, series: vec![Series { name: "change".into(), dots }] };
    Chart { name: CHART.into(), title, measure: format!("Change in {meaning}"), share: row.share, plot }
}
