//! The metrics that several kinds report.

use super::story::counted;
use crate::stats::metric_key::{MetricFamily, MetricLabel, Unit};

pub(crate) static WIN_RATE: MetricFamily = MetricFamily::rivalry("win_rate", |name| format!("the win rate of {name}"));
pub(crate) static DRAW_RATE: MetricFamily =
    MetricFamily::new("draw_rate", Unit::Share, MetricLabel::Whole("the share of draws"));
pub(crate) static FIRST_STRIKE_WIN_RATE: MetricFamily = MetricFamily::new(
    "first_strike_win_rate",
    Unit::Share,
    MetricLabel::Whole("the win rate of whoever strikes first"),
);
pub(crate) static SURVIVAL: MetricFamily = MetricFamily::new(
    "survival",
    Unit::Share,
    MetricLabel::Step(|bouts| format!("the chance of living through {}", counted(bouts, "bout"))),
);
