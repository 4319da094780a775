//! How a game's metrics follow from its counters.

use serde::{Deserialize, Serialize};

use super::metric_key::{MetricKey, Unit};
use crate::id::{Id, id_type};

id_type! {
    /// The index of a counter in a tally: a running total, such as of wins, that each trial adds to.
    #[derive(Serialize, Deserialize)]
    pub(crate) CounterId
}

/// What a game counts in each trial, and the metrics and curves that it makes of those counts.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct MetricSchema {
    pub counters: usize,
    pub histograms: usize,
    pub metrics: Vec<Metric>,
    pub curves: Vec<CurveSource>,
    /// Caveats that are printed with the results.
    pub notes: Vec<String>,
}

/// One figure that a game reports, and how it is worked out.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Metric {
    pub key: MetricKey,
    pub unit: Unit,
    pub estimator: Estimator,
    /// The least and the most that it can be, where known.
    pub least: Option<f64>,
    pub most: Option<f64>,
    /// Whether it is a main figure of its game: by default, `--precision` runs trials until these are precise enough.
    pub headline: bool,
}

/// How a metric follows from the counters of a tally.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) enum Estimator {
    /// The share of trials that add 1 to a counter; the others add 0.
    Share(CounterId),
    /// A counter's mean per trial, divided by `scale`, which lets it count fractions such as a shared win.
    Mean { sum: CounterId, scale: i64 },
    /// One counter's total over another's; null if that is 0.
    Ratio { of: CounterId, per: CounterId },
    /// Kaplan–Meier through `steps` steps: step k has its deaths in `first + 2k`, and those at risk in the next.
    /// Null if nobody was at risk at the last.
    Survival { first: CounterId, steps: usize },
    /// The complement, `1 - x`, of the earlier metric with this index.
    Rest(usize),
    /// The greatest less the least of the earlier metrics with these indices.
    Spread(Vec<usize>),
}

/// A chart's curve, defined by the histogram or the counters of a tally that its points are read from.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) enum CurveSource {
    /// The share of trials in which one fighter still stands at each step. `histogram` counts his falls by step.
    Standing { name: String, histogram: usize },
    /// The share of a group of `men` men who still stand at each step. `histogram` counts their falls by step.
    Men { name: String, histogram: usize, men: u64 },
    /// The chance of each count from 0 to `most`. A trial adds to `histogram` at one more than its count.
    Counts { name: String, histogram: usize, most: u64 },
    /// A counter's mean per trial at each of some steps.
    Means { name: String, points: Vec<(u64, CounterId)> },
}

/// A counter's mean per trial as the exact solver found it, with bounds that allow for the unlikely states it pruned.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(crate) struct SolvedMean {
    pub value: f64,
    pub low: f64,
    pub high: f64,
}

/// The exact solver's counterpart of a tally: each counter's mean per trial, and each histogram as probabilities.
#[derive(Debug, Clone, Default)]
pub(crate) struct Solved {
    pub counters: Vec<SolvedMean>,
    /// The chance that a trial adds to each histogram at each step.
    pub histograms: Vec<Vec<f64>>,
}

impl MetricSchema {
    pub fn counter(&mut self) -> CounterId {
        self.counter_run(1)
    }

    /// The first of `count` new counters.
    pub fn counter_run(&mut self, count: usize) -> CounterId {
        self.counters += count;
        CounterId::new(self.counters - count)
    }

    pub fn histogram(&mut self) -> usize {
        self.histograms += 1;
        self.histograms - 1
    }

    pub fn add(&mut self, key: MetricKey, estimator: Estimator) -> &mut Metric {
        let unit = key.unit();
        let metric = self.metrics.push_mut(Metric { key, unit, estimator, least: None, most: None, headline: false });
        if metric.is_share() { metric.within(0, 1) } else { metric }
    }
}

impl Metric {
    pub fn name(&self) -> &str {
        self.key.name()
    }

    pub fn is_share(&self) -> bool {
        self.unit == Unit::Share
    }

    /// `i64::MIN` and `i64::MAX` stand for no bound.
    pub fn within(&mut self, least: i64, most: i64) -> &mut Self {
        self.least = (least != i64::MIN).then_some(least as f64);
        self.most = (most != i64::MAX).then_some(most as f64);
        self
    }

    /// The least and the most that a trial of a sort not yet seen may add, where the mean is `value`.
    /// None on a side that has no bound.
    pub(super) fn extremes(&self, value: f64) -> [Option<f64>; 2] {
        match self.unit {
            Unit::Amount => [self.least, self.most],
            Unit::Percent => [Some(value - 100.0), Some(value + 100.0)],
            Unit::Share | Unit::Count => [Some(value - 1.0), Some(value + 1.0)],
        }
    }

    /// Whether it is the mean of a formula that is more than yes or no.
    pub(super) fn leaps(&self) -> bool {
        self.unit == Unit::Amount
    }

    /// Whether a rare trial may be so extreme that no interval can leave room for it.
    pub fn is_unbounded(&self) -> bool {
        self.extremes(0.0).contains(&None)
    }

    pub fn headline(&mut self) -> &mut Self {
        self.headline = true;
        self
    }
}
