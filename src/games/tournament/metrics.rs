//! The metrics of `tournament`.

use crate::games::duel::fight::choices::CHOSEN;
use crate::play::metrics::{FIRED, WIN_RATE};
use crate::stats::metric_key::MetricLabel::{Pair, Whole};
use crate::stats::metric_key::{MetricFamily, Unit};

pub(crate) static SPREAD: MetricFamily =
    MetricFamily::new("spread", Unit::Share, Whole("gap from best win rate to worst"));
pub(crate) static MATCHUP: MetricFamily =
    MetricFamily::new("matchup", Unit::Share, Pair(|one, other| format!("chance that {one} beats {other}")));

pub(super) static ALL: &[&MetricFamily] = &[&WIN_RATE, &SPREAD, &MATCHUP, &CHOSEN, &FIRED];
