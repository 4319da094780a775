//! The metrics of `duel`.

use super::fight::choices::CHOSEN;
use super::fight::verdict::{FightMetrics, SKIPPED};
use crate::play::metrics::{DRAW_RATE, FIRED, FIRST_STRIKE_WIN_RATE, WIN_RATE};
use crate::stats::metric_key::MetricLabel::{One, Whole};
use crate::stats::metric_key::{MetricFamily, Unit};
use crate::words::spoken;

pub(super) static ATTACKS: MetricFamily =
    MetricFamily::new("attacks", Unit::Count, Whole("number of attacks in a duel"));
pub(super) static ENDING: MetricFamily =
    MetricFamily::new("ending", Unit::Share, One(|name| format!("share of duels {}", how_it_ends(name))));
pub(crate) static KILLED: MetricFamily =
    MetricFamily::new("killed", Unit::Share, One(|name| format!("chance that {name} is killed")));
pub(crate) static WOUNDS: MetricFamily =
    MetricFamily::new("wounds", Unit::Percent, One(|name| format!("percentage of health that {name} loses")));

pub(super) static FIGHT: FightMetrics = FightMetrics { attacks: &ATTACKS, ending: &ENDING, wounds: &WOUNDS };

pub(super) static ALL: &[&MetricFamily] =
    &[&WIN_RATE, &DRAW_RATE, &FIRST_STRIKE_WIN_RATE, &ATTACKS, &ENDING, &KILLED, &WOUNDS, &SKIPPED, &CHOSEN, &FIRED];

/// To follow "it ends".
pub(crate) fn how_it_ends(ending: &str) -> String {
    match ending {
        "yielded" => "with a man yielding".into(),
        "escaped" => "with a man escaping".into(),
        _ => format!("with a man {}", spoken(ending)),
    }
}
