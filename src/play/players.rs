//! Those who choose how to play, and what each may try.

use crate::error::Result;
use crate::play::summary::View;
use crate::rules::Rules;
use crate::rules::tree::Value;

/// How a kind's players are found.
#[derive(Debug)]
pub(crate) struct Players {
    pub list: fn(&Rules) -> Result<Vec<Player>>,
    /// What one of them is called.
    pub noun: &'static str,
    /// About how many nanoseconds a trial takes, by the figures of a run. A search spends by this, and not by the clock.
    pub work: fn(&View) -> f64,
    /// Whether a policy may be `best`.
    pub is_solved: bool,
}

/// A fighter, an army, a side or a stable: one who has a win rate.
#[derive(Debug, Clone)]
pub(crate) struct Player {
    pub name: String,
    /// All players have the same, in the same order, but for their paths.
    pub knobs: Vec<Knob>,
}

/// Something that is left to a player.
#[derive(Debug, Clone)]
pub(crate) struct Knob {
    pub name: String,
    /// Where his policy is set.
    pub paths: Vec<String>,
    pub stances: Vec<Stance>,
    /// Each is a test and a value, which an `if` can put before his policy.
    pub exceptions: Vec<String>,
}

/// One value for a knob.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Stance {
    /// As TOML.
    pub value: String,
    /// `never yielding`
    pub words: String,
}

impl Stance {
    pub fn formula(formula: &str, words: String) -> Self {
        Self { value: Value::Text(formula.to_owned()).to_string(), words }
    }
}
