//! The metrics of `progression`.

use crate::stats::metric_key::MetricLabel::{One, Pair};
use crate::stats::metric_key::{MetricFamily, Unit};

pub(super) static SKILL: MetricFamily =
    MetricFamily::new("skill", Unit::Count, One(|name| format!("final skill of {name}")));
pub(super) static TALENT: MetricFamily = MetricFamily::new(
    "talent",
    Unit::Share,
    Pair(|talent, name| format!("chance that {name} has the talent {talent}")),
);

pub(super) static ALL: &[&MetricFamily] = &[&SKILL, &TALENT];
