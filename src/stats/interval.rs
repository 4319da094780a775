//! A figure with its bounds.

use super::schema::Metric;

/// A metric's value with its confidence interval, or the solver's error bounds. An unknown bound is infinite.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Interval {
    pub value: f64,
    pub low: f64,
    pub high: f64,
    /// How many trials, bouts or bids it rests on.
    pub n: Option<u64>,
    /// The standard deviation per trial: the standard error times the square root of the number of trials.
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
