//! A metric over a grid of values.

use indexmap::IndexMap;

use super::answer::{Answer, Table};
use super::chart::{Chart, Dot, Plot, Series};
use super::effect::{self, MAX_TOLD};
use super::summary::words;
use super::vary::{FLAG, Vary, items, too_many};
use crate::error::Result;
use crate::rules::MAX_VARIANTS;
use crate::run::measure::{Measured, Survey};
use crate::run::results::Estimate;
use crate::run::scenario::Variant;
use crate::run::sink::Sink;
use crate::run::study::Study;

const MAX_COLUMNS: usize = 4;
/// A grid with more columns than this is listed instead, and a longer list is left to `--all`.
const WIDEST_GRID: usize = 6;
const LONGEST_LIST: usize = 100;
const MAX_LINES: usize = 7;
const MAX_CHARTS: usize = 12;

/// Every combination, the last `--vary` running fastest. The paths of a pattern move together.
pub(crate) fn variants(axes: &[Vary]) -> Result<Vec<Variant>> {
    let size = axes.iter().try_fold(1_usize, |size, axis| size.checked_mul(axis.values.len()));
    let size = size.filter(|size| *size <= MAX_VARIANTS).ok_or_else(too_many)?;
    let variant = |cell| {
        let values: Vec<_> = axes.iter().zip(values_at(axes, cell)).collect();
        let sets = values.iter().flat_map(|(axis, value)| axis.paths.iter().map(move |path| format!("{path}={value}")));
        let name: Vec<_> = values.iter().map(|(axis, value)| format!("{}={value}", axis.path)).collect();
        Ok(Variant::setting(FLAG, &sets.collect::<Vec<_>>())?.called(&name.join(",")))
    };
    (0..size).map(variant).collect()
}

fn values_at(axes: &[Vary], mut cell: usize) -> Vec<&str> {
    let mut values = vec![""; axes.len()];
    for (value, axis) in values.iter_mut().zip(axes).rev() {
        *value = &axis.values[cell % axis.values.len()];
        cell /= axis.values.len();
    }
    values
}

pub(crate) fn sweep(study: &mut Study, axes: &[Vary], sink: Option<&mut (dyn Sink + '_)>) -> Result<Answer> {
    let survey = study.measure(sink)?;
    let (grid, focus) = (Grid { survey: &survey, axes }, study.focus());
    let mut moved = focus.clone();
    // Of the headlines, those that move most are told; the user's own choice keeps its order.
    if study.options.metrics.is_empty() {
        moved.sort_by_cached_key(|metric| std::cmp::Reverse((grid.reach(metric) * 1e6).round() as u64));
    }
    let told = &moved[..moved.len().min(if study.options.metrics.is_empty() { 1 } else { MAX_TOLD })];
    let findings = told.iter().map(|metric| grid.finding(metric)).collect();
    let charted = if study.options.metrics.is_empty() { 1 } else { MAX_CHARTS };
    let drawn = &moved[..moved.len().min(charted)];
    let (tables, charts) = match axes {
        [_] => (vec![grid.list(&moved)], grid.line_charts(&moved, charted)),
        [_, along] if along.values.len() <= WIDEST_GRID => {
            (told.iter().map(|metric| grid.square(metric)).collect(), grid.heat(drawn))
        }
        _ => (vec![grid.list(&moved)], grid.heat(drawn)),
    };
    Ok(Answer { findings, tables, charts, rules: study.rules(), ..effect::answer(survey, "A sweep") })
}

struct Grid<'a> {
    survey: &'a Survey,
    axes: &'a [Vary],
}

impl Grid<'_> {
    fn meaning(&self, metric: &str) -> String {
        words::meaning(&self.survey.kind, metric)
    }

    fn figures(&self, metric: &str) -> impl Iterator<Item = Option<&Estimate>> {
        self.survey.variants.iter().map(|variant| variant.metric(metric).filter(|row| row.value.is_some()))
    }

    /// The first of the lowest figures and the first of the highest.
    fn extremes(&self, metric: &str) -> Option<(&Estimate, &Estimate)> {
        let least = self.figures(metric).flatten().reduce(|a, b| if b.value < a.value { b } else { a })?;
        Some((least, self.figures(metric).flatten().reduce(|a, b| if b.value > a.value { b } else { a })?))
    }

    /// Two figures in the order of the sweep.
    fn in_order<'a>(&self, a: &'a Estimate, b: &'a Estimate) -> [&'a Estimate; 2] {
        let place = |row: &Estimate| self.survey.variants.iter().position(|it| it.variant == row.variant);
        if place(a) <= place(b) { [a, b] } else { [b, a] }
    }

    fn reach(&self, metric: &str) -> f64 {
        self.extremes(metric).and_then(|(least, most)| Some(most.value? - least.value?)).unwrap_or(0.0)
    }

    fn finding(&self, metric: &str) -> String {
        let meaning = self.meaning(metric);
        let Some((least, most)) = self.extremes(metric) else {
            return format!("Nothing happened that could measure {meaning}.");
        };
        let (low, high) = (words::stated(least), words::stated(most));
        let doubt = least.half_width().unwrap_or(0.0) + most.half_width().unwrap_or(0.0);
        if self.reach(metric) == 0.0 {
            format!("{} is {low} throughout.", words::capital(&meaning))
        } else if self.reach(metric) <= doubt {
            format!("{} hardly moves: it stays between {low} and {high}.", words::capital(&meaning))
        } else {
            let [from, to] = self
                .in_order(least, most)
                .map(|end| format!("{} at {}", words::stated(end), items(&end.variant).collect::<Vec<_>>().join(", ")));
            format!("{} runs from {from} to {to}.", words::capital(&meaning))
        }
    }

    fn list(&self, metrics: &[String]) -> Table {
        let metrics = &metrics[..metrics.len().min(MAX_COLUMNS)];
        let headers = self.axes.iter().map(|axis| &axis.path).chain(metrics).cloned().collect();
        let row = |(cell, variant): (usize, &Measured)| {
            let figures = metrics.iter().map(|metric| variant.metric(metric).map(words::stated).unwrap_or_default());
            values_at(self.axes, cell).into_iter().map(String::from).chain(figures).collect()
        };
        let rows: Vec<_> = self.survey.variants.iter().enumerate().map(row).collect();
        Table { title: String::new(), headers, detail: rows.len() > LONGEST_LIST, rows }
    }

    /// The first `--vary` down the page, and the second along it.
    fn square(&self, metric: &str) -> Table {
        let (down, along) = (&self.axes[0], &self.axes[1]);
        let cells: Vec<String> = self.figures(metric).map(|row| row.map(words::stated).unwrap_or_default()).collect();
        let row = |(value, cells): (&String, &[String])| std::iter::once(value).chain(cells).cloned().collect();
        Table {
            title: format!("{}, with {} along the top", words::capital(&self.meaning(metric)), along.path),
            headers: std::iter::once(&down.path).chain(&along.values).cloned().collect(),
            rows: down.values.iter().zip(cells.chunks(along.values.len())).map(row).collect(),
            detail: down.values.len() > LONGEST_LIST,
        }
    }

    fn chart(&self, metric: &str, plot: Plot) -> Option<Chart> {
        let (least, most) = self.extremes(metric)?;
        let (measure, [from, to]) =
            (words::capital(&self.meaning(metric)), self.in_order(least, most).map(words::figure));
        let title = format!("{measure} runs from {from} to {to}");
        Some(Chart { name: "sweep".into(), title, measure, share: least.share, plot })
    }

    /// A chart for each family of metrics, since two families seldom share a scale.
    fn line_charts(&self, metrics: &[String], most: usize) -> Vec<Chart> {
        let mut families: IndexMap<&str, Vec<String>> = IndexMap::new();
        for metric in metrics {
            families.entry(metric.split('.').next().unwrap_or(metric)).or_default().push(metric.clone());
        }
        let charts = families.iter().filter_map(|(family, metrics)| Some((family, self.lines(metrics)?)));
        let named = |(place, (family, chart)): (usize, (&&str, Chart))| Chart {
            name: effect::chart_name("sweep", place, family),
            ..chart
        };
        charts.take(most).enumerate().map(named).collect()
    }

    /// One chart, of the metrics of one family.
    fn lines(&self, metrics: &[String]) -> Option<Chart> {
        let (axis, first) = (&self.axes[0], metrics.first()?);
        let numbers: Option<Vec<f64>> =
            axis.values.iter().map(|value| Some(value.parse::<i64>().ok()? as f64)).collect();
        let numbers = numbers.filter(|numbers| numbers.is_sorted());
        let series = |metric: &String| {
            let dots = self.figures(metric).enumerate().filter_map(|(index, row)| {
                Some(Dot {
                    x: numbers.as_ref().map_or(index as f64, |numbers| numbers[index]),
                    ..Dot::of(index, row?)?
                })
            });
            Series { name: metric.clone(), dots: dots.collect() }
        };
        let series: Vec<Series> = metrics.iter().take(MAX_LINES).map(series).collect();
        let ticks = if numbers.is_some() { Vec::new() } else { axis.values.clone() };
        let several =
            (series.len() > 1).then(|| words::capital(&first.split('.').next().unwrap_or(first).replace('_', " ")));
        let chart = self.chart(first, Plot::Lines { along: axis.path.clone(), ticks, stepped: false, series })?;
        Some(Chart { measure: several.unwrap_or(chart.measure), ..chart })
    }

    /// The last `--vary` runs along a heat map, and all the others down it.
    fn heat(&self, metrics: &[String]) -> Vec<Chart> {
        let Some((along, down)) = self.axes.split_last() else { return Vec::new() };
        let chart = |(place, metric): (usize, &String)| {
            let dots: Vec<_> = self.figures(metric).map(|row| Dot::of(0, row?)).collect();
            let cells: Vec<_> = dots.chunks(along.values.len()).map(<[_]>::to_vec).collect();
            let plot = Plot::Heat {
                down: down.iter().map(|axis| axis.path.as_str()).collect::<Vec<_>>().join(", "),
                along: along.path.clone(),
                rows: (0..cells.len()).map(|row| values_at(down, row).join(", ")).collect(),
                columns: along.values.clone(),
                cells,
                centre: None,
            };
            Some(Chart { name: effect::chart_name("sweep", place, metric), ..self.chart(metric, plot)? })
        };
        metrics.iter().enumerate().filter_map(chart).collect()
    }
}
