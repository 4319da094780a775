//! The metrics of `battle`.

use crate::games::duel::fight::choices::CHOSEN;
use crate::games::duel::fight::verdict::{FightMetrics, SKIPPED};
use crate::play::metrics::{DRAW_RATE, FIRED, FIRST_STRIKE_WIN_RATE, WIN_RATE};
use crate::stats::metric_key::MetricLabel::{One, Whole};
use crate::stats::metric_key::{MetricFamily, Unit};
use crate::words::spoken;

pub(super) static ATTACKS: MetricFamily =
    MetricFamily::new("attacks", Unit::Count, Whole("number of attacks in a battle"));
pub(super) static ENDING: MetricFamily =
    MetricFamily::new("ending", Unit::Share, One(|name| format!("share of battles that end {}", how_it_ends(name))));
pub(super) static WOUNDS: MetricFamily =
    MetricFamily::new("wounds", Unit::Percent, One(|name| format!("percentage of strength lost by {name}")));
pub(super) static UNIT_POINTS: MetricFamily =
    MetricFamily::new("unit_points", Unit::Amount, One(|name| format!("strength of {name} in unit points")));

pub(super) static FIGHT: FightMetrics = FightMetrics { attacks: &ATTACKS, ending: &ENDING, wounds: &WOUNDS };

pub(super) static ALL: &[&MetricFamily] = &[
    &WIN_RATE,
    &DRAW_RATE,
    &FIRST_STRIKE_WIN_RATE,
    &ATTACKS,
    &ENDING,
    &WOUNDS,
    &UNIT_POINTS,
    &SKIPPED,
    &CHOSEN,
    &FIRED,
];

/// To follow "it ends".
pub(super) fn how_it_ends(ending: &str) -> String {
    match ending {
        "routed" => "in a rout".into(),
        "surrendered" => "in surrender".into(),
        "withdrew" => "in withdrawal".into(),
        _ => format!("with an army {}", spoken(ending)),
    }
}
