//! The metrics of `contest`.

use crate::games::duel::fight::choices::CHOSEN;
use crate::play::metrics::{DRAW_RATE, FIRED, WIN_RATE};
use crate::stats::metric_key::MetricLabel::{Pair, Whole};
use crate::stats::metric_key::{MetricFamily, Unit};
use crate::words::spoken;

pub(super) static ROUNDS: MetricFamily =
    MetricFamily::new("rounds", Unit::Count, Whole("number of rounds in a contest"));

pub(super) static ENDING: MetricFamily = MetricFamily::new(
    "ending",
    Unit::Share,
    Pair(|ending, name| format!("chance that {name} drops out: {}", spoken(ending))),
);

pub(super) static ALL: &[&MetricFamily] = &[&WIN_RATE, &DRAW_RATE, &ROUNDS, &ENDING, &CHOSEN, &FIRED];
