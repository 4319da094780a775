//! The metrics of `mercy`.

use crate::stats::metric_key::{MetricFamily, MetricLabel, Unit};

pub(crate) static SPARED: MetricFamily =
    MetricFamily::new("spared", Unit::Share, MetricLabel::One(|name| format!("chance of mercy for {name}")));

pub(super) static ALL: &[&MetricFamily] = &[&SPARED];
