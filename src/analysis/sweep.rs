//! A metric over a grid of values.

use indexmap::IndexMap;

use super::effect::{self, MAX_TOLD};
use super::vary::{FLAG, Vary, combinations, too_many, values_at};
use crate::answer::chart::{Chart, Dot, Plot, Series};
use crate::answer::results::Estimate;
use crate::answer::{Answer, Column, Text, TextTable, text};
use crate::error::Result;
use crate::files::Files;
use crate::rules::{Assignment, MAX_VARIANTS};
use crate::run::measure::{Survey, VariantFigures};
use crate::run::scenario::Variant;
use crate::run::sink::Sink;
use crate::run::study::Study;
use crate::stats::metric_key::MetricKey;
use crate::words;

const MAX_COLUMNS: usize = 4;
/// A grid with more columns than this is listed instead, and a longer list is left to `--all`.
const WIDEST_GRID: usize = 6;
const LONGEST_LIST: usize = 100;
const MAX_LINES: usize = 7;
const MAX_CHARTS: usize = 12;

/// Every combination, the last `--vary` running fastest. The paths of a pattern move together.
pub(crate) fn variants(files: &dyn Files, axes: &[Vary]) -> Result<Vec<Variant>> {
    let size = Some(combinations(axes)).filter(|size| *size <= MAX_VARIANTS).ok_or_else(too_many)?;
    let variant = |cell| {
        let change = axes.iter().zip(values_at(axes, cell)).flat_map(|(axis, value)| axis.assign(value));
        Ok(Variant::setting(files, FLAG, &change.collect::<Vec<_>>())?.called(&settings(axes, cell).join(",")))
    };
    (0..size).map(variant).collect()
}

/// Each `PATH=VALUE` of one cell, with its path as it was typed.
fn settings(axes: &[Vary], cell: usize) -> Vec<String> {
    let values = axes.iter().zip(values_at(axes, cell));
    values.map(|(axis, value)| Assignment::new(&axis.path, value.clone()).to_string()).collect()
}

fn column(axis: &Vary) -> Column {
    if axis.numbers().is_some() { Column::figures(&axis.path) } else { Column::words(&axis.path) }
}

pub(crate) fn sweep(study: &mut Study, axes: &[Vary], sink: Option<&mut (dyn Sink + '_)>) -> Result<Answer> {
    let survey = study.measure(sink)?;
    let (grid, mut moved) = (SweepGrid { survey: &survey, axes }, study.focus());
    let (mut told, mut charted) = (MAX_TOLD, MAX_CHARTS);
    // Of the headlines, the one that moves most is told; the user's own choice keeps its order.
    if study.options.metrics.is_empty() {
        moved.sort_by_cached_key(|metric| std::cmp::Reverse((grid.reach(metric) * 1e6).round() as u64));
        (told, charted) = (1, 1);
    }
    let told = &moved[..moved.len().min(told)];
    let findings = told.iter().map(|metric| grid.finding(metric)).collect();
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

/// A sweep's figures: a variant for each combination of the values of its `--vary` options, which are the `axes`.
struct SweepGrid<'a> {
    survey: &'a Survey,
    axes: &'a [Vary],
}

impl SweepGrid<'_> {
    fn figures(&self, metric: &MetricKey) -> impl Iterator<Item = Option<&Estimate>> {
        self.survey.variants.iter().map(|variant| variant.measured(metric))
    }

    /// The first of the lowest figures and the first of the highest.
    fn extremes(&self, metric: &MetricKey) -> Option<(&Estimate, &Estimate)> {
        let least = self.figures(metric).flatten().reduce(|a, b| if b.value < a.value { b } else { a })?;
        Some((least, self.figures(metric).flatten().reduce(|a, b| if b.value > a.value { b } else { a })?))
    }

    /// Two figures in the order of the sweep.
    fn in_order<'a>(&self, a: &'a Estimate, b: &'a Estimate) -> [&'a Estimate; 2] {
        if self.cell_of(a) <= self.cell_of(b) { [a, b] } else { [b, a] }
    }

    fn cell_of(&self, row: &Estimate) -> usize {
        self.survey.variants.iter().position(|it| it.variant == row.variant).unwrap_or(0)
    }

    fn reach(&self, metric: &MetricKey) -> f64 {
        self.extremes(metric).and_then(|(least, most)| Some(most.value? - least.value?)).unwrap_or(0.0)
    }

    fn finding(&self, metric: &MetricKey) -> Text {
        let meaning = metric.label();
        let Some((least, most)) = self.extremes(metric) else {
            return text!["Nothing happened that could measure ", meaning, "."];
        };
        let (low, high) = (least.stated(), most.stated());
        let doubt = least.half_width().unwrap_or(0.0) + most.half_width().unwrap_or(0.0);
        if self.reach(metric) == 0.0 {
            text![words::capital(&meaning), " is ", low, " throughout."]
        } else if self.reach(metric) <= doubt {
            text![words::capital(&meaning), " is not proven to move: it lies between ", low, " and ", high, "."]
        } else {
            let [from, to] = self
                .in_order(least, most)
                .map(|end| text![end.stated(), " with ", words::listed(&settings(self.axes, self.cell_of(end)))]);
            text![words::capital(&meaning), " runs from ", from, " to ", to, "."]
        }
    }

    fn list(&self, metrics: &[MetricKey]) -> TextTable {
        let metrics = &metrics[..metrics.len().min(MAX_COLUMNS)];
        let columns = self.axes.iter().map(column).chain(metrics.iter().map(|metric| Column::figures(metric.name())));
        let row = |(cell, variant): (usize, &VariantFigures)| {
            let figures = metrics.iter().map(|metric| text![variant.metric(metric).map(Estimate::stated)]);
            values_at(self.axes, cell).map(|value| text![value.text]).chain(figures).collect::<Vec<_>>()
        };
        let table = TextTable::new("", columns, self.survey.variants.iter().enumerate().map(row));
        TextTable { detail: table.rows.len() > LONGEST_LIST, ..table }
    }

    /// The first `--vary` down the page, and the second along it.
    fn square(&self, metric: &MetricKey) -> TextTable {
        let (down, along) = (&self.axes[0], &self.axes[1]);
        let cells: Vec<Text> = self.figures(metric).map(|row| row.map(Estimate::stated).unwrap_or_default()).collect();
        let row =
            |(value, cells): (&String, &[Text])| [text![value]].into_iter().chain(cells.iter().cloned()).collect();
        TextTable {
            leads: false,
            title: text![words::capital(&metric.label()), ", with ", along.path, " along the top"],
            columns: [column(down)].into_iter().chain(along.texts().into_iter().map(Column::figures)).collect(),
            rows: down.texts().iter().zip(cells.chunks(along.values.len())).map(row).collect(),
            detail: down.values.len() > LONGEST_LIST,
        }
    }

    fn chart(&self, name: String, metric: &MetricKey, plot: Plot) -> Option<Chart> {
        let (least, most) = self.extremes(metric)?;
        let (measure, [from, to]) = (words::capital(&metric.label()), self.in_order(least, most).map(Estimate::figure));
        let title = format!("{measure} runs from {from} to {to}");
        Some(Chart { name, title, measure, share: least.share, plot })
    }

    /// A chart for each family of metrics, since two families seldom share a scale.
    fn line_charts(&self, metrics: &[MetricKey], most: usize) -> Vec<Chart> {
        let mut families: IndexMap<&str, Vec<MetricKey>> = IndexMap::new();
        for metric in metrics {
            families.entry(metric.stem()).or_default().push(metric.clone());
        }
        let mut charts = Vec::new();
        for metrics in families.values() {
            charts.extend((charts.len() < most).then(|| self.lines(charts.len(), metrics)).flatten());
        }
        charts
    }

    /// One chart, of the metrics of one family.
    fn lines(&self, place: usize, metrics: &[MetricKey]) -> Option<Chart> {
        let (axis, first) = (&self.axes[0], metrics.first()?);
        let numbers: Option<Vec<f64>> =
            axis.values.iter().map(|value| Some(value.value.as_integer()? as f64)).collect();
        let numbers = numbers.filter(|numbers| numbers.is_sorted());
        let series = |metric: &MetricKey| {
            let dots = self.figures(metric).enumerate().filter_map(|(index, row)| Dot::of(index, row?));
            let dots =
                dots.map(|dot| Dot { x: numbers.as_ref().map_or(dot.x, |numbers| numbers[dot.x as usize]), ..dot });
            Series::new(metric.to_string(), dots.collect())
        };
        let series: Vec<Series> = metrics.iter().take(MAX_LINES).map(series).collect();
        let ticks = if numbers.is_some() { Vec::new() } else { axis.texts() };
        let several = (series.len() > 1).then(|| words::capital(&words::spoken(first.stem())));
        let plot = Plot::Lines { along: axis.path.clone(), ticks, stepped: false, series };
        let chart = self.chart(effect::chart_name("sweep", place, first.stem()), first, plot)?;
        Some(Chart { measure: several.unwrap_or(chart.measure), ..chart })
    }

    /// The last `--vary` runs along a heat map, and all the others down it.
    fn heat(&self, metrics: &[MetricKey]) -> Vec<Chart> {
        let Some((along, down)) = self.axes.split_last() else { return Vec::new() };
        let label = |row| values_at(down, row).map(|value| value.text.as_str());
        let chart = |(place, metric): (usize, &MetricKey)| {
            let dots: Vec<_> = self.figures(metric).map(|row| Dot::of(0, row?)).collect();
            let cells: Vec<_> = dots.chunks(along.values.len()).map(<[_]>::to_vec).collect();
            let plot = Plot::Heat {
                span: None,
                down: down.iter().map(|axis| axis.path.as_str()).collect::<Vec<_>>().join(", "),
                along: along.path.clone(),
                rows: (0..cells.len()).map(|row| label(row).collect::<Vec<_>>().join(", ")).collect(),
                columns: along.texts(),
                cells,
                centre: None,
            };
            self.chart(effect::chart_name("sweep", place, metric.name()), metric, plot)
        };
        metrics.iter().enumerate().filter_map(chart).collect()
    }
}
