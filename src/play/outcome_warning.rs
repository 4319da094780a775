//! Outcomes which suggest that the rules are not what their author meant.

use serde::{Deserialize, Serialize};

use crate::error::{Place, Problem};
use crate::rules::tree::{Layer, Table};
use crate::stats::schema::CounterId;

/// More fights than this share may not run into their limit unremarked.
const MAX_CAPPED: f64 = 0.01;

/// A check on a run's counts that warns of a likely slip in the rules, such as many fights reaching their limit.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) enum OutcomeWarning {
    /// Too many fights ran into the limit `key`. Without `fights`, there is one fight in each trial.
    Capped { capped: CounterId, fights: Option<CounterId>, key: String, place: Option<Place> },
    /// Too many trials ran into the setting `limit`. `what` is the warning's middle, as `contests are drawn at`.
    Stopped { stopped: CounterId, limit: String, what: String, help: String },
    /// An ending that the user added never occurred.
    Unseen { seen: CounterId, ending: String, place: Place },
}

impl OutcomeWarning {
    /// None if the user set the limit: five laps are a rule of the race, and no mishap.
    pub fn stopped(rules: &Table, limit: &str, stopped: CounterId, what: &str, help: &str) -> Option<Self> {
        let outcome_warning = || Self::Stopped { stopped, limit: limit.into(), what: what.into(), help: help.into() };
        (rules.setting(limit)?.layer == Layer::RuleBook).then(outcome_warning)
    }

    pub fn check(&self, means: &[f64]) -> Option<Problem> {
        match self {
            Self::Capped { capped, fights, key, place } => {
                let share = means[*capped] / fights.map_or(1.0, |fights| means[fights]);
                let cause = format!("{:.1}% of fights reach `{key}` and are called a draw", percent(share));
                let problem = Problem { place: place.clone(), ..Problem::new(cause) };
                (share > MAX_CAPPED)
                    .then(|| problem.help(format!("raise `{key}`, or see whether both sides can be beaten")))
            }
            Self::Stopped { stopped, limit, what, help } => (means[*stopped] > MAX_CAPPED).then(|| {
                let problem =
                    Problem::new(format!("{:.1}% of {what} the rule book's `{limit}`", percent(means[*stopped])));
                problem.help(format!("{help}, or set a limit of your own"))
            }),
            Self::Unseen { seen, ending, place } => (means[*seen] == 0.0).then(|| {
                let problem = Problem::new(format!("the ending `{ending}` never occurs")).at(place);
                problem.help("its condition may never hold, or an ending before it always holds first")
            }),
        }
    }
}

/// A share in percent, which one decimal cannot round up to all.
fn percent(share: f64) -> f64 {
    if share < 1.0 - 1e-12 { (100.0 * share).min(99.9) } else { 100.0 }
}
