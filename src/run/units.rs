//! One unit for each of the user's metrics, whoever has it and in whichever variant.

use std::collections::HashSet;

use crate::stats::sheet::Metric;

/// The user's metrics that can be more than yes or no, for someone in some variant. They are shares for nobody.
#[derive(Debug, Clone, Default)]
pub(crate) struct Units {
    numbers: HashSet<String>,
}

impl Units {
    pub fn note(&mut self, metrics: &[Metric]) {
        let numbers = metrics.iter().filter(|metric| metric.own && !metric.share);
        self.numbers.extend(numbers.map(|metric| key(&metric.name).to_owned()));
    }

    pub fn add(&mut self, other: &Self) {
        self.numbers.extend(other.numbers.iter().cloned());
    }

    pub fn is_share(&self, metric: &Metric) -> bool {
        metric.share && !(metric.own && self.is_number(&metric.name))
    }

    /// Of one of the user's metrics.
    pub(super) fn is_number(&self, name: &str) -> bool {
        self.numbers.contains(key(name))
    }
}

/// The `purse` of `purse.marcus`.
fn key(name: &str) -> &str {
    name.split_once('.').map_or(name, |(key, _)| key)
}
