//! Charts that several kinds share.

use super::view::{NamedFigure, View};
use crate::answer::chart::{Chart, Dot, Guide, Plot, Series};
use crate::answer::results::{Curve, Point};
use crate::play::metrics::SURVIVAL;

/// As many bars as are worth setting side by side.
const MAX_BARS: usize = 72;
/// As many lines as have colours of their own.
const MAX_LINES: usize = 7;
/// Fewer men than this say too little of a bout for a curve to go on.
const FEWEST_AT_RISK: u64 = 30;

/// A bar for each of `members`, with the variants' beside it where there is room.
pub(crate) fn bars(
    base: &View,
    name: &str,
    title: String,
    measure: &str,
    members: &[NamedFigure],
    even: Option<f64>,
) -> Chart {
    let series = |view: &View| {
        let dots = members.iter().enumerate().filter_map(|(row, member)| Some(view.get(&member.row.key)?.dot(row)));
        Series::of_variant(view.variant, None, dots.collect())
    };
    let plot = Plot::Bars {
        rows: members.iter().map(|member| member.name.into()).collect(),
        series: base.drawn(members.len(), MAX_BARS).iter().map(series).collect(),
        guide: even.map_or(Guide::None, Guide::Even),
    };
    let share = members.iter().all(|member| member.row.share);
    Chart { name: name.into(), title, measure: measure.into(), share, plot }
}

pub(crate) fn survival(title: String, measure: &str, along: &str, series: Vec<Series>) -> Chart {
    let plot = Plot::Lines { along: along.into(), ticks: Vec::new(), stepped: true, series: without_flat_tail(series) };
    Chart { name: "survival".into(), title, measure: measure.into(), share: true, plot }
}

/// The metrics `survival.N`, for as long as enough men fought so many bouts.
pub(crate) fn well_trodden<'a>(view: &View<'a>) -> Vec<NamedFigure<'a>> {
    let mut steps = view.family(&SURVIVAL);
    let enough = steps.iter().take_while(|step| step.row.n.is_none_or(|men| men >= FEWEST_AT_RISK)).count();
    steps.truncate(enough.max(1));
    steps
}

/// The metrics `survival.N` as a curve for each variant.
pub(crate) fn survival_by_bouts(base: &View, title: String) -> Chart {
    let series = |view: &View| {
        let steps = well_trodden(view).into_iter().filter_map(|step| Some(step.dot(step.step()? as usize)));
        let all_alive = Dot { x: 0.0, value: 1.0, low: 1.0, high: 1.0 };
        Series::of_variant(view.variant, None, [all_alive].into_iter().chain(steps).collect())
    };
    let series = base.drawn(1, MAX_LINES).iter().map(series).collect();
    survival(title, "Still alive", "Bouts fought", series)
}

/// The curves that are `wanted`: the base's, and the variants' where there is room.
pub(crate) fn curves(base: &View, wanted: fn(&Curve) -> bool) -> Vec<Series> {
    let views = base.drawn(base.curves().filter(|curve| wanted(curve)).count(), MAX_LINES);
    let series = |curve: &Curve| {
        let dots = curve.points.iter().map(dot).collect();
        match views.len() {
            1 => Series::new(&curve.name, dots),
            _ => Series::of_variant(&curve.variant, Some(&curve.name), dots),
        }
    };
    views.iter().flat_map(View::curves).filter(|curve| wanted(curve)).map(series).collect()
}

pub(crate) fn dot(point: &Point) -> Dot {
    Dot { x: point.at as f64, value: point.value, low: point.low, high: point.high }
}

/// Where a curve stands after so many steps.
pub(crate) fn dot_after(curve: &Curve, steps: u64) -> Option<Dot> {
    curve.points.iter().take_while(|point| point.at <= steps).last().map(dot)
}

/// The curves that are `wanted`, of who still stands in a fight.
pub(crate) fn standing(base: &View, wanted: fn(&Curve) -> bool, title: String, measure: &str, along: &str) -> Chart {
    let mut series = curves(base, wanted);
    // Each goes on, level, to the end of the longest: once all its fights are over, nobody else falls.
    let end = series.iter().filter_map(|line| line.dots.last()).map(|dot| dot.x).fold(0.0, f64::max);
    for line in &mut series {
        line.dots.extend(line.dots.last().filter(|last| last.x < end).map(|last| Dot { x: end, ..*last }));
    }
    survival(title, measure, along, series)
}

/// Ends curves of shares soon after the last of them has all but stopped falling.
fn without_flat_tail(mut series: Vec<Series>) -> Vec<Series> {
    let settles = |line: &Series| {
        let last = line.dots.last()?;
        line.dots.iter().find(|dot| (dot.value - last.value).abs() < 0.001).map(|dot| dot.x)
    };
    let end = (series.iter().filter_map(settles).fold(0.0, f64::max) * 1.1).ceil().max(5.0);
    for line in &mut series {
        let kept = line.dots.partition_point(|dot| dot.x <= end);
        if kept > 0 && kept < line.dots.len() {
            line.dots[kept] = Dot { x: end, ..line.dots[kept - 1] };
            line.dots.truncate(kept + 1);
        }
    }
    series
}
