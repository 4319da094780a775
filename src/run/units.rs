//! One unit for each of the user's metrics, whoever has it and in whichever variant.

use std::collections::HashSet;

use crate::stats::metric_key::MetricKey;
use crate::stats::schema::Metric;

/// The user's metrics that can be more than yes or no, for someone in some variant. They are shares for nobody.
#[derive(Debug, Clone, Default)]
pub(crate) struct Units {
    numbers: HashSet<String>,
}

impl Units {
    pub fn note(&mut self, metrics: &[Metric]) {
        let numbers = metrics.iter().filter(|metric| metric.key.is_own() && !metric.is_share());
        self.numbers.extend(numbers.map(|metric| metric.key.stem().to_owned()));
    }

    pub fn add(&mut self, other: &Self) {
        self.numbers.extend(other.numbers.iter().cloned());
    }

    pub fn is_share(&self, metric: &Metric) -> bool {
        metric.is_share() && !(metric.key.is_own() && self.is_number(&metric.key))
    }

    /// Of one of the user's metrics.
    pub(super) fn is_number(&self, key: &MetricKey) -> bool {
        self.numbers.contains(key.stem())
    }
}
