//! What one variant came to, sampled or solved, ready to be read at any confidence level.

use super::exact::Exact;
use super::level::Level;
use super::sampled::Sampled;
use super::schema::{CurveSource, Metric, MetricSchema, Solved};
use super::tally::Tally;

/// A curve of more steps than this is thinned.
const MAX_POINTS: usize = 1000;

/// A figure and its bounds, which are infinite where nothing is known.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Interval {
    pub value: f64,
    pub low: f64,
    pub high: f64,
    /// How many trials, bouts or bids it rests on.
    pub n: Option<u64>,
    /// Its standard error times the root of the trials.
    pub deviation: f64,
}

impl Interval {
    pub fn new(value: f64, low: f64, high: f64) -> Self {
        Self { value, low: low.min(value), high: high.max(value), n: None, deviation: 0.0 }
    }

    pub fn point(value: f64) -> Self {
        Self::new(value, value, value)
    }

    pub fn half_width(&self) -> f64 {
        (self.high - self.low) / 2.0
    }

    /// The same, but open on each side where the metric has no bound.
    pub fn opened(self, metric: &Metric) -> Self {
        let [least, most] = metric.extremes(self.value);
        let low = least.map_or(f64::NEG_INFINITY, |_| self.low);
        Self { low, high: most.map_or(f64::INFINITY, |_| self.high), ..self }
    }

    pub(super) fn less(&self, other: &Self) -> Self {
        Self::new(self.value - other.value, self.low - other.high, self.high - other.low)
    }

    /// The greatest less the least, if all the intervals hold.
    pub(super) fn spread(among: impl Iterator<Item = Self> + Clone) -> Option<Self> {
        let extreme = |pick: fn(f64, f64) -> f64| {
            among.clone().reduce(|a, b| Self::new(pick(a.value, b.value), pick(a.low, b.low), pick(a.high, b.high)))
        };
        let spread = extreme(f64::max)?.less(&extreme(f64::min)?);
        Some(Self { low: spread.low.max(0.0), ..spread })
    }
}

#[derive(Debug)]
pub(crate) struct Outcome {
    pub schema: MetricSchema,
    source: Source,
}

#[derive(Debug)]
enum Source {
    Sampled(Sampled),
    Exact(Exact),
}

impl Outcome {
    /// From a tally of the first `trials` trials.
    pub fn sampled(schema: &MetricSchema, tally: Tally, trials: u64) -> Self {
        Self { schema: schema.clone(), source: Source::Sampled(Sampled::new(schema, tally, trials)) }
    }

    pub fn exact(schema: &MetricSchema, solved: Solved) -> Self {
        Self { schema: schema.clone(), source: Source::Exact(Exact::new(schema, solved)) }
    }

    /// The metric with this index, unless there was nothing to measure.
    pub fn interval(&self, metric: usize, level: &Level) -> Option<Interval> {
        match &self.source {
            Source::Sampled(sampled) => sampled.interval(&self.schema, metric, level),
            Source::Exact(exact) => exact.figures[metric],
        }
    }

    /// Our metric less the base's, paired on the same dice.
    pub fn difference(&self, ours: usize, base: &Self, theirs: usize, level: &Level) -> Option<Interval> {
        match (&self.source, &base.source) {
            (Source::Sampled(here), Source::Sampled(there)) => here.difference(
                (ours, &self.schema.metrics[ours]),
                there,
                (theirs, &base.schema.metrics[theirs]),
                level,
            ),
            _ => Some(self.interval(ours, level)?.less(&base.interval(theirs, level)?)),
        }
    }

    /// Each curve's name, and its figure step by step.
    pub fn curves(&self, level: &Level) -> impl Iterator<Item = (&str, Vec<(u64, Interval)>)> {
        self.schema.curves.iter().map(|trace| {
            let (CurveSource::Standing { name, .. } | CurveSource::Means { name, .. }) = trace;
            match &self.source {
                Source::Sampled(sampled) => (name.as_str(), sampled.curve(trace, level)),
                Source::Exact(exact) => (name.as_str(), exact.curve(trace)),
            }
        })
    }

    /// Each counter's mean per trial.
    pub fn means(&self) -> Vec<f64> {
        match &self.source {
            Source::Sampled(sampled) => sampled.tally.means(sampled.trials),
            Source::Exact(exact) => exact.solved.counters.iter().map(|counter| counter.value).collect(),
        }
    }

    /// Whether nothing that is counted came out differently.
    pub fn same_as(&self, other: &Self) -> bool {
        match (&self.source, &other.source) {
            (Source::Sampled(ours), Source::Sampled(theirs)) => ours.tally == theirs.tally,
            _ => {
                let (ours, theirs) = (self.means(), other.means());
                let close = |(a, b): (&f64, &f64)| (a - b).abs() <= 1e-11 * a.abs().max(1.0);
                ours.len() == theirs.len() && ours.iter().zip(&theirs).all(close)
            }
        }
    }
}

/// How much has fallen by each step, as far as the longest of the histograms goes.
pub(super) fn standing<T>(
    histograms: &[Vec<T>],
    which: usize,
    weight: fn(&T) -> f64,
) -> impl Iterator<Item = (u64, f64)> {
    let last = histograms.iter().map(Vec::len).max().unwrap_or(0).max(2) - 1;
    let stride = last.div_ceil(MAX_POINTS);
    let mut fallen = 0.0;
    (0..=last).filter_map(move |step| {
        fallen += histograms[which].get(step).map_or(0.0, weight);
        (step % stride == 0 || step == last).then_some((step as u64, fallen))
    })
}
