//! From what a variant came to, to the figures that are reported.

use std::collections::HashMap;

use indexmap::IndexSet;

use super::depth::Depth;
use super::pattern::admits;
use super::units::NumericMetrics;
use crate::answer::results::{BASE, Curve, Estimate, Method, Point, Results, VariantLabels};
use crate::play::kind::Kind;
use crate::stats::confidence::{Confidence, RISK};
use crate::stats::metric_key::MetricKey;
use crate::stats::schema::Metric;
use crate::stats::variant_stats::{Interval, VariantStats};

/// Past this many variants nobody reads their curves, which would be most of the memory.
const MAX_WITH_CURVES: usize = 32;

/// One variant's estimate of each metric, and of its difference from the base.
#[derive(Debug, Clone)]
pub(crate) struct VariantFigures {
    pub variant: String,
    pub metrics: Vec<Estimate>,
    pub differences: Vec<Estimate>,
    /// Whether every count came out just as in the base.
    pub unchanged: bool,
    curves: Vec<Curve>,
    notes: Vec<String>,
    /// Which of the user's metrics are written as plain numbers rather than percentages.
    units: NumericMetrics,
}

/// The results of a run, grouped by variant: the figures of the base and of each other, and how they were found.
#[derive(Debug, Clone)]
pub(crate) struct Survey {
    pub kind: &'static Kind,
    pub title: Option<String>,
    pub seed: u64,
    pub depth: Depth,
    pub base: VariantFigures,
    pub variants: Vec<VariantFigures>,
    pub called: VariantLabels,
}

/// A maker of `VariantFigures`, which holds the base's statistics to compare each variant's with.
pub(crate) struct Comparer<'a> {
    base: &'a VariantStats,
    index: HashMap<&'a str, usize>,
    level: Confidence,
    patterns: &'a [String],
    with_curves: bool,
}

impl<'a> Comparer<'a> {
    /// It keeps the metrics that `patterns` admit, and is to measure this many `variants`.
    pub fn new(base: &'a VariantStats, depth: Depth, patterns: &'a [String], variants: usize) -> Self {
        let index = base.schema.metrics.iter().map(|metric| metric.name()).zip(0..).collect();
        let level = Confidence::new(RISK, depth.trials());
        Self { base, index, level, patterns, with_curves: variants <= MAX_WITH_CURVES }
    }

    pub fn measure(&self, variant: &str, outcome: &VariantStats) -> VariantFigures {
        let kept = || outcome.schema.metrics.iter().enumerate().filter(|(_, it)| admits(self.patterns, it.name()));
        let metric = |(index, metric)| estimate(variant, metric, outcome.interval(index, &self.level));
        let difference = |(ours, metric): (usize, &Metric)| {
            let theirs = *self.index.get(metric.name()).filter(|_| variant != BASE)?;
            Some(estimate(variant, metric, outcome.difference(ours, self.base, theirs, &self.level)))
        };
        VariantFigures {
            units: NumericMetrics::of(&outcome.schema.metrics),
            notes: outcome.schema.notes.clone(),
            variant: variant.to_owned(),
            metrics: kept().map(metric).collect(),
            differences: kept().filter_map(difference).collect(),
            unchanged: outcome.same_as(self.base)
                && outcome.schema.metrics.iter().all(|it| self.index.contains_key(it.name())),
            curves: if self.with_curves || variant == BASE { self.curves(variant, outcome) } else { Vec::new() },
        }
    }

    fn curves(&self, variant: &str, outcome: &VariantStats) -> Vec<Curve> {
        let point = |(at, it): (u64, Interval)| Point { at, value: it.value, low: it.low, high: it.high };
        let curve = |(name, points): (&str, Vec<_>)| Curve {
            variant: variant.to_owned(),
            name: name.to_owned(),
            points: points.into_iter().map(point).collect(),
        };
        outcome.curves(&self.level).map(curve).collect()
    }
}

pub(crate) fn estimate(variant: &str, metric: &Metric, interval: Option<Interval>) -> Estimate {
    // Adding 0 turns -0 into 0.
    let finite = |end: fn(Interval) -> f64| interval.map(end).filter(|end| end.is_finite()).map(|end| end + 0.0);
    Estimate {
        variant: variant.to_owned(),
        metric: metric.name().to_owned(),
        key: metric.key.clone(),
        value: finite(|it| it.value),
        low: finite(|it| it.low),
        high: finite(|it| it.high),
        n: interval.and_then(|it| it.n),
        share: metric.is_share(),
        deviation: interval.map_or(0.0, |it| it.deviation),
        unbounded: metric.is_unbounded() && interval.is_some_and(|it| it.n.is_some()),
    }
}

impl VariantFigures {
    pub fn rename(&mut self, name: &str) {
        let rows = self.metrics.iter_mut().chain(&mut self.differences).map(|row| &mut row.variant);
        let names = rows.chain(self.curves.iter_mut().map(|curve| &mut curve.variant)).chain([&mut self.variant]);
        for old in names {
            name.clone_into(old);
        }
    }

    pub fn metric(&self, key: &MetricKey) -> Option<&Estimate> {
        self.metrics.iter().find(|estimate| estimate.key == *key)
    }

    /// The same, unless there was nothing to measure.
    pub fn measured(&self, key: &MetricKey) -> Option<&Estimate> {
        self.metric(key).filter(|estimate| estimate.value.is_some())
    }

    pub fn difference(&self, key: &MetricKey) -> Option<&Estimate> {
        self.differences.iter().find(|estimate| estimate.key == *key)
    }
}

impl Survey {
    /// The same, with each of the user's metrics in one unit. `units` knows of variants that were not played.
    pub fn in_units(mut self, mut units: NumericMetrics) -> Self {
        for measured in self.all() {
            units.add(&measured.units);
        }
        for measured in std::iter::once(&mut self.base).chain(&mut self.variants) {
            let rows = measured.metrics.iter_mut().chain(&mut measured.differences);
            for row in rows.filter(|row| units.is_number(&row.key)) {
                row.share = false;
            }
        }
        self
    }

    /// Leaves out the figures that `patterns` do not name.
    pub fn keep(&mut self, patterns: &[String]) {
        for measured in std::iter::once(&mut self.base).chain(&mut self.variants) {
            measured.metrics.retain(|row| admits(patterns, &row.metric));
            measured.differences.retain(|row| admits(patterns, &row.metric));
        }
    }

    pub fn method(&self) -> Method {
        if self.depth == Depth::Exact { Method::Exact } else { Method::Sampled }
    }

    /// The base, then each variant.
    pub fn all(&self) -> impl Iterator<Item = &VariantFigures> {
        std::iter::once(&self.base).chain(&self.variants)
    }
}

impl From<Survey> for Results {
    fn from(survey: Survey) -> Self {
        let notes: IndexSet<_> = survey.all().flat_map(|figures| figures.notes.clone()).collect();
        let mut results = Self {
            method: survey.method(),
            title: survey.title,
            trials: survey.depth.trials(),
            notes: notes.into_iter().collect(),
            variants: Vec::new(),
            called: survey.called,
            ..Self::without_figures(survey.kind.name(), survey.kind.wording, survey.seed)
        };
        for measured in std::iter::once(survey.base).chain(survey.variants) {
            results.metrics.extend(measured.metrics);
            results.differences.extend(measured.differences);
            results.curves.extend(measured.curves);
            results.variants.push(measured.variant);
        }
        results
    }
}
