//! What is measured of each group.

use crate::stats::metric_key::{MetricFamily, MetricLabel, Unit};
use crate::words::spoken;

pub(super) static WIN_RATE: MetricFamily =
    MetricFamily::new("win_rate", Unit::Share, MetricLabel::One(|group| format!("win rate of {}", spoken(group))));
pub(super) static DEATH_RATE: MetricFamily = MetricFamily::new(
    "death_rate",
    Unit::Share,
    MetricLabel::One(|group| format!("chance of dying in a bout for {}", spoken(group))),
);
pub(super) static SHARE: MetricFamily =
    MetricFamily::new("share", Unit::Share, MetricLabel::One(|group| format!("share of {}", spoken(group))));
pub(super) static SURVIVAL: MetricFamily = MetricFamily::new(
    "survival",
    Unit::Share,
    MetricLabel::Pair(|bouts, group| format!("chance of living through bout {bouts} for {}", spoken(group))),
);
