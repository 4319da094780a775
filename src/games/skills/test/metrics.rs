//! The metrics of `test`.

use crate::stats::metric_key::MetricLabel::One;
use crate::stats::metric_key::{MetricFamily, Unit};

pub(super) static SUCCESS: MetricFamily =
    MetricFamily::new("success", Unit::Share, One(|name| format!("chance that {name} succeeds")));
pub(super) static CRITICAL_SUCCESS: MetricFamily =
    MetricFamily::new("critical_success", Unit::Share, One(|name| format!("chance of a critical success for {name}")));
pub(super) static CRITICAL_FAILURE: MetricFamily =
    MetricFamily::new("critical_failure", Unit::Share, One(|name| format!("chance of a critical failure for {name}")));
pub(super) static ATTEMPTS: MetricFamily =
    MetricFamily::new("attempts", Unit::Count, One(|name| format!("number of attempts by {name}")));

pub(super) static ALL: &[&MetricFamily] = &[&SUCCESS, &CRITICAL_SUCCESS, &CRITICAL_FAILURE, &ATTEMPTS];
