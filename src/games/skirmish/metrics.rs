//! The metrics of `skirmish`.

use crate::games::duel::fight::choices::CHOSEN;
use crate::games::duel::fight::verdict::SKIPPED;
use crate::games::duel::metrics::{KILLED, WOUNDS};
use crate::play::metrics::{DRAW_RATE, FIRED, WIN_RATE};
use crate::play::story::falling;
use crate::stats::metric_key::MetricLabel::{One, Pair, Whole};
use crate::stats::metric_key::{MetricFamily, Unit};

pub(super) static LOSSES: MetricFamily =
    MetricFamily::new("losses", Unit::Count, One(|side| format!("number of men lost by {side}")));
pub(super) static ROUNDS: MetricFamily =
    MetricFamily::new("rounds", Unit::Count, Whole("number of rounds in a skirmish"));
pub(super) static ATTACKS: MetricFamily =
    MetricFamily::new("attacks", Unit::Count, Whole("number of attacks in a skirmish"));
pub(super) static STANDING: MetricFamily =
    MetricFamily::new("standing", Unit::Share, One(|name| format!("chance that {name} stands at the end")));

pub(super) static ENDING: MetricFamily =
    MetricFamily::new("ending", Unit::Share, Pair(|ending, name| format!("chance that {name} {}", falling(ending))));

pub(super) static ALL: &[&MetricFamily] = &[
    &WIN_RATE, &LOSSES, &DRAW_RATE, &ROUNDS, &ATTACKS, &STANDING, &KILLED, &WOUNDS, &SKIPPED, &ENDING, &CHOSEN, &FIRED,
];
