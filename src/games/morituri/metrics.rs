//! The metrics of `morituri`.

use crate::play::metrics::{FIRED, LEFT, SURVIVAL};
use crate::stats::metric_key::MetricLabel::{One, Whole};
use crate::stats::metric_key::{MetricFamily, Unit};

pub(super) static BOUTS: MetricFamily = MetricFamily::new("bouts", Unit::Count, Whole("number of bouts fought"));
pub(super) static SURVIVORS: MetricFamily =
    MetricFamily::new("survivors", Unit::Count, Whole("number who survive the first bout"));
pub(super) static SIMULTANEOUS_RATE: MetricFamily =
    MetricFamily::new("simultaneous_rate", Unit::Share, Whole("share of deaths that come together"));
pub(super) static WIN_RATE: MetricFamily =
    MetricFamily::rivalry("win_rate", |name| format!("chance that the first bout goes to {name}"));
pub(super) static LAST_STANDING: MetricFamily =
    MetricFamily::new("last_standing", Unit::Share, One(|name| format!("chance that the last bout goes to {name}")));

pub(super) static ALL: &[&MetricFamily] =
    &[&SURVIVAL, &BOUTS, &SURVIVORS, &SIMULTANEOUS_RATE, &WIN_RATE, &LAST_STANDING, &FIRED, &LEFT];
