//! The figures of the charts as data frames, for whoever wants to draw them his own way.

use std::io;

use polars::prelude::*;

use crate::answer::chart::{Chart, Dot, Plot, Series};
use crate::sheet::guarded;

/// A figure, the series that it belongs to, and where it stands along the chart.
type PlottedPoint<'a> = (&'a str, String, &'a Dot);

/// One table for all the `charts`, each under the name of its files.
pub(in crate::report) fn figures_csv<'a>(charts: impl Iterator<Item = (&'a str, &'a Chart)>) -> io::Result<Vec<u8>> {
    let (mut names, mut points) = (Vec::new(), Vec::new());
    for (name, chart) in charts {
        points.extend(figures(&chart.plot));
        names.resize(points.len(), name);
    }
    let numbers = |part: fn(&Dot) -> f64| points.iter().map(|(.., dot)| part(dot)).collect::<Vec<_>>();
    let mut frame = df! {
        "chart" => names,
        "series" => points.iter().map(|(series, ..)| guarded(series)).collect::<Vec<_>>(),
        "at" => points.iter().map(|(_, at, _)| at.as_str()).collect::<Vec<_>>(),
        "value" => numbers(|dot| dot.value),
        "low" => numbers(|dot| dot.low),
        "high" => numbers(|dot| dot.high),
    }?;
    let mut csv = Vec::new();
    CsvWriter::new(&mut csv).finish(&mut frame)?;
    Ok(csv)
}

fn figures(plot: &Plot) -> Vec<PlottedPoint<'_>> {
    match plot {
        Plot::Lines { ticks: names, series, .. }
        | Plot::Bars { rows: names, series, .. }
        | Plot::Effects { rows: names, series } => series.iter().flat_map(|series| along(series, names)).collect(),
        Plot::Verdicts { rows, series, .. } => along(series, rows).collect(),
        Plot::Histogram { series, .. } => along(series, &[]).collect(),
        Plot::Heat { rows, columns, cells, .. } => {
            let cells =
                rows.iter().zip(cells).flat_map(|(row, cells)| columns.iter().zip(cells).map(move |cell| (row, cell)));
            cells.filter_map(|(row, (column, dot))| Some((row.as_str(), guarded(column), dot.as_ref()?))).collect()
        }
    }
}

fn along<'a>(series: &'a Series, names: &'a [String]) -> impl Iterator<Item = PlottedPoint<'a>> {
    let at = |dot: &Dot| names.get(dot.x as usize).map_or_else(|| dot.x.to_string(), |name| guarded(name));
    series.dots.iter().map(move |dot| (series.name.as_str(), at(dot), dot))
}
