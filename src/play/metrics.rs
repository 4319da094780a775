//! The metrics that several kinds report.

use crate::stats::metric_key::MetricLabel::{One, Step, Whole};
use crate::stats::metric_key::{MetricFamily, Unit};
use crate::words::{counted, spoken};

pub(crate) static WIN_RATE: MetricFamily = MetricFamily::rivalry("win_rate", |name| format!("win rate of {name}"));
pub(crate) static DRAW_RATE: MetricFamily = MetricFamily::new("draw_rate", Unit::Share, Whole("share of draws"));
pub(crate) static FIRST_STRIKE_WIN_RATE: MetricFamily =
    MetricFamily::new("first_strike_win_rate", Unit::Share, Whole("win rate of whoever strikes first"));
pub(crate) static SURVIVAL: MetricFamily = MetricFamily::new(
    "survival",
    Unit::Share,
    Step(|bouts| format!("chance of living through {}", counted(bouts, "bout"))),
);
pub(crate) static FIRED: MetricFamily =
    MetricFamily::new("fired", Unit::Count, One(|effect| format!("number of times that {} happens", spoken(effect))));
pub(crate) static LEFT: MetricFamily =
    MetricFamily::new("left", Unit::Count, One(|ending| format!("number of men who leave as {}", spoken(ending))));
