//! What a chart shows, apart from how it is drawn.

use super::figure::{Digits, Figure, Notation, is_whole};
use super::results::Estimate;

/// The name of the chart of what each variant changes.
pub(crate) const VARIANTS_CHART: &str = "variants";

/// A description of one chart (its title, labels and values), which `report::charts` draws.
#[derive(Debug, Clone)]
pub(crate) struct Chart {
    /// The file's name without its ending, such as `survival`. It may hold a user's words.
    pub name: String,
    /// The finding, in a sentence.
    pub title: String,
    /// What the values measure: the label of their axis or colour scale.
    pub measure: String,
    /// Whether the values are shares, to be shown in percent.
    pub share: bool,
    pub plot: Plot,
}

/// The form of a chart, and its values.
#[derive(Debug, Clone)]
pub(crate) enum Plot {
    /// Lines with their intervals, over an axis labelled `along`. If `ticks` is not empty, x is an index into it.
    Lines { along: String, ticks: Vec<String>, stepped: bool, series: Vec<Series> },
    /// A row for each of `rows`, with each series' value and interval side by side; x is the index of the row.
    Bars { rows: Vec<String>, series: Vec<Series>, guide: Guide },
    /// Like `Bars`, but of differences, which grow both ways from 0: a tornado.
    Effects { rows: Vec<String>, series: Vec<Series> },
    /// Advice on each of `rows`, with its reason. `series` has the trials that a table takes to miss a row, of which
    /// `never` or more are too many to count.
    Verdicts { rows: Vec<String>, verdicts: Vec<(Advice, String)>, series: Series, never: f64 },
    /// Upright bars over whole numbers.
    Histogram { along: String, series: Series },
    /// A heat map, `cells[row][column]`, with axes labelled `down` and `along`. Two colours diverge from any `centre`.
    /// Its colours cover the `span`, if several maps must share a scale.
    Heat {
        span: Option<(f64, f64)>,
        down: String,
        along: String,
        rows: Vec<String>,
        columns: Vec<String>,
        cells: HeatCells,
        centre: Option<f64>,
    },
}

/// What to do with a house rule.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Advice {
    Keep,
    InDoubt,
    Drop,
}

/// The reference marks on a bar chart, against which its bars are judged.
#[derive(Debug, Clone)]
pub(crate) enum Guide {
    None,
    /// The value that all would have if they were even.
    Even(f64),
    /// For each row, the least and the most that it may be. Either may be infinite.
    Allowed(Vec<(f64, f64)>),
}

/// The values of a heat map, by row and column.
pub(crate) type HeatCells = Vec<Vec<Option<Dot>>>;

/// The values that a chart draws in one colour.
#[derive(Debug, Clone)]
pub(crate) struct Series {
    pub name: String,
    /// The variant that it shows, where a chart sets several side by side.
    pub variant: Option<String>,
    /// Whose values they are, such as a fighter's, where each variant has several series.
    pub owner: Option<String>,
    pub dots: Vec<Dot>,
    /// The x at which the chart's title reads this line.
    pub mark: Option<f64>,
}

/// One data point of a chart: a value and its interval, at `x`. An open end of the interval is infinite.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Dot {
    pub x: f64,
    pub value: f64,
    pub low: f64,
    pub high: f64,
}

impl Chart {
    /// With its lines labelled at `x`, the point that its title speaks of.
    pub fn marked_at(mut self, x: f64) -> Self {
        if let Plot::Lines { series, .. } = &mut self.plot {
            for line in series {
                line.mark = Some(x);
            }
        }
        self
    }
}

impl Plot {
    pub fn series(&self) -> &[Series] {
        match self {
            Self::Lines { series, .. } | Self::Bars { series, .. } | Self::Effects { series, .. } => series,
            Self::Verdicts { .. } | Self::Histogram { .. } | Self::Heat { .. } => &[],
        }
    }

    /// The name of each row, column, tick and series.
    pub fn names_mut(&mut self) -> Vec<&mut String> {
        match self {
            Self::Lines { ticks: rows, series, .. }
            | Self::Bars { rows, series, .. }
            | Self::Effects { rows, series } => {
                rows.iter_mut().chain(series.iter_mut().map(|series| &mut series.name)).collect()
            }
            Self::Verdicts { rows, .. } => rows.iter_mut().collect(),
            Self::Histogram { series, .. } => vec![&mut series.name],
            Self::Heat { rows, columns, .. } => rows.iter_mut().chain(columns).collect(),
        }
    }
}

impl Series {
    pub fn new(name: impl Into<String>, dots: Vec<Dot>) -> Self {
        Self { name: name.into(), variant: None, owner: None, dots, mark: None }
    }

    pub fn of_variant(variant: &str, owner: Option<&str>, dots: Vec<Dot>) -> Self {
        let plain = Self::new(Self::label(variant, owner), dots);
        Self { variant: Some(variant.into()), owner: owner.map(Into::into), ..plain }
    }

    /// Such as `sharp`, or `marcus (sharp)`.
    pub fn label(variant: &str, owner: Option<&str>) -> String {
        owner.map_or_else(|| variant.to_owned(), |owner| format!("{owner} ({variant})"))
    }
}

impl Dot {
    /// None if there was nothing to measure.
    pub fn of(x: usize, estimate: &Estimate) -> Option<Self> {
        let (low, high) = (estimate.low.unwrap_or(f64::NEG_INFINITY), estimate.high.unwrap_or(f64::INFINITY));
        Some(Self { x: x as f64, value: estimate.value?, low, high })
    }

    pub fn figure(&self, share: bool) -> Figure {
        let digits = Digits::new(share, self.value, (self.high - self.low) / 2.0);
        Figure { value: Some(self.value), digits, notation: Notation::Plain }
    }
}

/// The number of digits to which all the values of one chart are written.
#[derive(Clone, Copy)]
pub(crate) struct ChartDigits(Digits);

impl ChartDigits {
    /// That of the vaguest value, but with one decimal if any of them warrants it.
    pub fn of<'a>(dots: impl Iterator<Item = &'a Dot> + Clone, share: bool) -> Self {
        let open = dots.clone().filter(|dot| dot.value != 0.0 && !(share && dot.value == 1.0));
        let each = open.map(|dot| dot.figure(share).digits);
        let least = each.clone().map(|digits| digits.decimals).min().unwrap_or(0);
        let decimals = if each.clone().any(|digits| digits.decimals > 0) { least.max(1) } else { 0 };
        let is_whole = |dot: &Dot| is_whole(Digits::scaled(share, dot.value));
        let settled = each.clone().all(|digits| digits.settled) && dots.clone().all(is_whole);
        Self(Digits { share, decimals, settled })
    }

    /// Shares to so many decimals, for where room is fixed.
    pub fn percent(decimals: usize) -> Self {
        Self(Digits { share: true, decimals, settled: false })
    }

    pub fn figure(self, value: f64) -> String {
        self.0.plain(value)
    }

    /// A difference, with its sign and without its unit.
    pub fn change(self, value: f64) -> String {
        self.0.signed(value)
    }
}
