//! The metrics of `campaign`.

use crate::games::duel::fight::choices::CHOSEN;
use crate::games::duel::metrics::how_it_ends;
use crate::play::metrics::{FIRED, LEFT, SURVIVAL, WIN_RATE};
use crate::stats::metric_key::{MetricFamily, MetricLabel, Unit};
use crate::words::spoken;

pub(crate) static GAMES: MetricFamily =
    MetricFamily::new("games", Unit::Count, MetricLabel::Whole("number of games in a campaign"));
pub(crate) static BOUTS: MetricFamily =
    MetricFamily::new("bouts", Unit::Count, MetricLabel::Whole("number of bouts in a campaign"));
pub(crate) static DEATHS: MetricFamily =
    MetricFamily::new("deaths", Unit::Count, MetricLabel::Whole("number of deaths in a campaign"));
pub(crate) static ACCOLADES: MetricFamily =
    MetricFamily::new("accolades", Unit::Count, MetricLabel::Whole("number of accolades in a campaign"));
pub(crate) static RUDII: MetricFamily =
    MetricFamily::new("rudii", Unit::Count, MetricLabel::Whole("number of men freed in a campaign"));
pub(crate) static RECRUITS: MetricFamily =
    MetricFamily::new("recruits", Unit::Count, MetricLabel::Whole("number of raw recruits in a campaign"));
pub(crate) static BERTHS: MetricFamily =
    MetricFamily::new("berths", Unit::Count, MetricLabel::Whole("number of berths in a stable"));
pub(crate) static BLACKBALL_RATE: MetricFamily =
    MetricFamily::new("blackball_rate", Unit::Share, MetricLabel::Whole("share of stables blackballed"));
pub(crate) static TIE_RATE: MetricFamily = MetricFamily {
    is_addition: true,
    ..MetricFamily::new("tie_rate", Unit::Share, MetricLabel::Whole("share of campaigns that end in a tie"))
};
pub(crate) static DEATH_RATE: MetricFamily =
    MetricFamily::new("death_rate", Unit::Share, MetricLabel::Whole("chance of dying in any one bout"));
pub(crate) static LOSER_DEATH_RATE: MetricFamily =
    MetricFamily::new("loser_death_rate", Unit::Share, MetricLabel::Whole("share of losers who die"));
pub(crate) static ENDING: MetricFamily =
    MetricFamily::new("ending", Unit::Share, MetricLabel::One(|name| format!("share of bouts {}", how_it_ends(name))));
pub(crate) static MERCY_RATE: MetricFamily =
    MetricFamily::new("mercy_rate", Unit::Share, MetricLabel::Whole("share of appeals that are granted"));
pub(crate) static MERCY_RATE_BY_RANK: MetricFamily =
    MetricFamily::new("mercy_rate", Unit::Share, MetricLabel::One(|name| format!("chance of mercy for a {name}")));
pub(crate) static AUCTION_SUCCESS_RATE: MetricFamily =
    MetricFamily::new("auction_success_rate", Unit::Share, MetricLabel::Whole("share of bids that buy a man"));
pub(crate) static TYPE_WIN_RATE: MetricFamily = MetricFamily::new(
    "type_win_rate",
    Unit::Share,
    MetricLabel::One(|name| format!("win rate of a {} in bouts", spoken(name))),
);
pub(crate) static ALIVE: MetricFamily =
    MetricFamily::new("alive", Unit::Share, MetricLabel::One(|name| format!("chance that {name} stays alive")));

pub(crate) static FREED: MetricFamily =
    MetricFamily::new("freed", Unit::Share, MetricLabel::One(|name| format!("chance that {name} is freed")));
pub(crate) static ATTACKS: MetricFamily =
    MetricFamily::new("attacks", Unit::Count, MetricLabel::Whole("number of attacks in a bout"));
pub(crate) static ARRIVALS: MetricFamily = MetricFamily::new(
    "arrivals",
    Unit::Count,
    MetricLabel::One(|name| format!("number of men who arrive as {} in a campaign", spoken(name))),
);
pub(crate) static LEADER_WINS: MetricFamily = MetricFamily::new(
    "leader_wins",
    Unit::Share,
    MetricLabel::Step(|games| format!("chance that the leader after evening {games} wins")),
);

pub(crate) static ALL: &[&MetricFamily] = &[
    &WIN_RATE,
    &SURVIVAL,
    &GAMES,
    &BOUTS,
    &DEATHS,
    &ACCOLADES,
    &RUDII,
    &RECRUITS,
    &BERTHS,
    &BLACKBALL_RATE,
    &DEATH_RATE,
    &LOSER_DEATH_RATE,
    &ENDING,
    &MERCY_RATE,
    &MERCY_RATE_BY_RANK,
    &AUCTION_SUCCESS_RATE,
    &TYPE_WIN_RATE,
    &ALIVE,
    &FREED,
    &ATTACKS,
    &ARRIVALS,
    &LEADER_WINS,
    &TIE_RATE,
    &CHOSEN,
    &FIRED,
    &LEFT,
];
