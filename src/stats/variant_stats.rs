//! What one variant came to, sampled or solved, ready to be read at any confidence level.

use super::confidence::Confidence;
use super::exact::Exact;
pub(crate) use super::interval::Interval;
use super::metric_key::MetricKey;
use super::sampled::Sampled;
use super::schema::{CurveSource, MetricSchema, Solved};
use super::tally::Tally;

/// The results of one variant of a scenario, sampled or solved, from which each metric's interval can be read.
#[derive(Debug)]
pub(crate) struct VariantStats {
    pub schema: MetricSchema,
    source: Source,
}

/// A variant's results, by the method that gave them: simulation or the exact solver.
#[derive(Debug)]
enum Source {
    Sampled(Sampled),
    Exact(Exact),
}

impl VariantStats {
    /// From a tally of the first `trials` trials.
    pub fn sampled(schema: &MetricSchema, tally: Tally, trials: u64) -> Self {
        Self { schema: schema.clone(), source: Source::Sampled(Sampled::new(schema, tally, trials)) }
    }

    pub fn exact(schema: &MetricSchema, solved: Solved) -> Self {
        Self { schema: schema.clone(), source: Source::Exact(Exact::new(schema, solved)) }
    }

    /// The index of a metric.
    pub fn place(&self, metric: &MetricKey) -> Option<usize> {
        self.schema.metrics.iter().position(|it| it.key == *metric)
    }

    /// The metric with this index, unless there was nothing to measure.
    pub fn interval(&self, metric: usize, level: &Confidence) -> Option<Interval> {
        match &self.source {
            Source::Sampled(sampled) => sampled.interval(&self.schema, metric, level),
            Source::Exact(exact) => exact.figures[metric],
        }
    }

    /// Our metric less the base's, paired on the same dice.
    pub fn difference(&self, ours: usize, base: &Self, theirs: usize, level: &Confidence) -> Option<Interval> {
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

    /// How much more two changes do to a metric together than apart, from the outcomes with both, with each, and with
    /// neither.
    pub fn interaction(outcomes: [&Self; 4], metric: &MetricKey, level: &Confidence) -> Option<Interval> {
        let places: Vec<usize> = outcomes.into_iter().map(|outcome| outcome.place(metric)).collect::<Option<_>>()?;
        let term = |at: usize| match &outcomes[at].source {
            Source::Sampled(sampled) => Some(([1.0, -1.0, -1.0, 1.0][at], sampled, places[at])),
            Source::Exact(_) => None,
        };
        if let Some(terms) = (0..4).map(term).collect::<Option<Vec<_>>>() {
            return Sampled::contrast(&terms, level);
        }
        let less = |at: usize| outcomes[at].difference(places[at], outcomes[at + 1], places[at + 1], level);
        Some(less(0)?.less(&less(2)?))
    }

    /// Each curve's name, and its figure step by step.
    pub fn curves(&self, level: &Confidence) -> impl Iterator<Item = (&str, Vec<(u64, Interval)>)> {
        self.schema.curves.iter().map(|trace| {
            let (CurveSource::Standing { name, .. }
            | CurveSource::Men { name, .. }
            | CurveSource::Counts { name, .. }
            | CurveSource::Means { name, .. }) = trace;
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
