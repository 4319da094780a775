//! Leaves out of a chart what would only repeat something else, or show no change.

use super::font::Font;
use crate::answer::chart::{Dot, Plot, Series};
use crate::words;

/// Figures that are nearer than this differ only by the rounding of floats.
const SAME: f64 = 1e-9;
const MAX_NAMED: usize = 3;
/// The width to which a name in the small print is cut.
const NAME: f64 = 400.0;

/// Keeps what differs, and gives the small print that says what is gone.
pub(super) fn keep(plot: &mut Plot) -> Vec<String> {
    match plot {
        Plot::Lines { series, .. } | Plot::Bars { series, .. } => distinct_series(series),
        Plot::Effects { rows, series } => changed_rows(rows, series).into_iter().collect(),
        Plot::Verdicts { .. } | Plot::Histogram { .. } | Plot::Heat { .. } => Vec::new(),
    }
}

fn distinct_series(series: &mut Vec<Series>) -> Vec<String> {
    let is_same = |(one, other): (&Dot, &Dot)| one.x == other.x && (one.value - other.value).abs() < SAME;
    let mut kept: Vec<(Series, Vec<String>)> = Vec::new();
    for next in series.drain(..) {
        let lies_on = |first: &Series| {
            !next.dots.is_empty()
                && first.dots.len() == next.dots.len()
                && first.dots.iter().zip(&next.dots).all(is_same)
        };
        match kept.iter_mut().find(|(first, _)| lies_on(first)) {
            Some((_, twins)) => twins.push(next.name),
            None => kept.push((next, Vec::new())),
        }
    }
    let note = |(first, twins): &(Series, Vec<String>)| {
        format!("The figures for {} are the same as for {}, and are drawn once.", named(twins), quoted(&first.name))
    };
    let notes = kept.iter().filter(|(_, twins)| !twins.is_empty()).map(note).collect();
    series.extend(kept.into_iter().map(|(first, _)| first));
    notes
}

/// If no row changes, all stay, since that is then what the chart has to show.
fn changed_rows(rows: &mut Vec<String>, series: &mut [Series]) -> Option<String> {
    let mut is_level = vec![None; rows.len()];
    for dot in series.iter().flat_map(|bars| &bars.dots) {
        *is_level[dot.x as usize].get_or_insert(true) &= dot.value.abs() < SAME;
    }
    let (gone, kept): (Vec<_>, Vec<_>) = (0..rows.len()).partition(|&row| is_level[row] == Some(true));
    if gone.is_empty() || !is_level.contains(&Some(false)) {
        return None;
    }
    for bars in series {
        let moved = |dot: &Dot| Some(Dot { x: kept.binary_search(&(dot.x as usize)).ok()? as f64, ..*dot });
        bars.dots = bars.dots.iter().filter_map(moved).collect();
    }
    let [gone, kept] = [gone, kept].map(|some| some.iter().map(|&row| rows[row].clone()).collect::<Vec<_>>());
    *rows = kept;
    Some(format!("Left out, since this figure does not change: {}.", named(&gone)))
}

fn named(names: &[String]) -> String {
    words::some_of(&names.iter().map(|name| quoted(name)).collect::<Vec<_>>(), MAX_NAMED)
}

/// In quotes, unless it has some of its own.
fn quoted(name: &str) -> String {
    let name = Font::SMALL.shortened(name, NAME);
    if name.contains('"') { name } else { format!("\"{name}\"") }
}
