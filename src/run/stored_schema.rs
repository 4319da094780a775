//! A schema of metrics as a shard stores it, with each metric known by its name alone.

use serde::{Deserialize, Serialize};

use crate::play::kind::Kind;
use crate::stats::metric_key::{MetricKey, Unit};
use crate::stats::schema::{CurveSource, Estimator, Metric, MetricSchema};

/// A `MetricSchema` as a shard's file stores it. The file's checksum depends on these fields' names and order.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct StoredSchema {
    counters: usize,
    histograms: usize,
    metrics: Vec<StoredMetric>,
    curves: Vec<CurveSource>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    notes: Vec<String>,
}

/// A `Metric` as a shard's file stores it, with its name in place of its key.
#[derive(Debug, Serialize, Deserialize)]
struct StoredMetric {
    name: String,
    figure: Estimator,
    least: Option<f64>,
    most: Option<f64>,
    share: bool,
    headline: bool,
    /// Whether the user defined it, rather than the kind.
    own: bool,
}

impl StoredSchema {
    pub fn of(schema: &MetricSchema) -> Self {
        let stored = |metric: &Metric| StoredMetric {
            name: metric.name().to_owned(),
            figure: metric.estimator.clone(),
            least: metric.least,
            most: metric.most,
            share: metric.is_share(),
            headline: metric.headline,
            own: metric.key.is_own(),
        };
        let MetricSchema { counters, histograms, metrics, curves, notes } = schema.clone();
        Self { counters, histograms, metrics: metrics.iter().map(stored).collect(), curves, notes }
    }

    pub fn keys(&self, kind: &Kind) -> impl Iterator<Item = MetricKey> {
        self.metrics.iter().map(|metric| metric.key(kind))
    }

    pub fn restore(self, kind: &Kind) -> MetricSchema {
        let Self { counters, histograms, metrics, curves, notes } = self;
        let metrics = metrics.into_iter().map(|metric| metric.restore(kind)).collect();
        MetricSchema { counters, histograms, metrics, curves, notes }
    }
}

impl StoredMetric {
    fn key(&self, kind: &Kind) -> MetricKey {
        let declared = kind.metrics.iter().filter(|_| !self.own).find_map(|family| family.parse(&self.name));
        declared.unwrap_or_else(|| match self.name.split_once('.') {
            Some((key, owner)) => MetricKey::own(key, Some(owner)),
            None => MetricKey::own(&self.name, None),
        })
    }

    fn restore(self, kind: &Kind) -> Metric {
        let key = self.key(kind);
        let unit = if self.share { Unit::Share } else { key.unit() };
        Metric { key, unit, estimator: self.figure, least: self.least, most: self.most, headline: self.headline }
    }
}
