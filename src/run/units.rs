//! One unit for each of the user's metrics, whoever has it and in whichever variant.

use std::collections::HashSet;

use crate::stats::metric_key::MetricKey;
use crate::stats::schema::Metric;

/// The names of the user's own metrics that are reported as plain numbers rather than as percentages, because they can
/// be more than yes or no for someone in some variant.
#[derive(Debug, Clone, Default)]
pub(crate) struct NumericMetrics {
    numbers: HashSet<String>,
}

impl NumericMetrics {
    pub fn of(metrics: &[Metric]) -> Self {
        let numbers = metrics.iter().filter(|metric| metric.key.is_own() && !metric.is_share());
        Self { numbers: numbers.map(|metric| metric.key.stem().to_owned()).collect() }
    }

    pub fn add(&mut self, other: &Self) {
        self.numbers.extend(other.numbers.iter().cloned());
    }

    pub fn is_share(&self, metric: &Metric) -> bool {
        metric.is_share() && !self.is_number(&metric.key)
    }

    pub(super) fn is_number(&self, key: &MetricKey) -> bool {
        key.is_own() && self.numbers.contains(key.stem())
    }
}
