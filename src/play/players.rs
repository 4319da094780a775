//! Those who choose how to play, and what each may try.

use toml::Value;

use crate::error::Result;
use crate::rules::Rules;

/// What a kind of scenario tells `munus strategy` about its players.
#[derive(Debug)]
pub(crate) struct Players {
    pub list: fn(&Rules) -> Result<Vec<Player>>,
    /// What one player is called, such as "fighter".
    pub noun: &'static str,
    /// Whether the kind can solve for the best play of one or two, so that a policy may be `best`.
    pub is_solved: bool,
}

/// A fighter, an army, a side or a stable: one who has a win rate.
#[derive(Debug, Clone)]
pub(crate) struct Player {
    pub name: String,
    /// What he may decide. Every player's list is the same, but for the paths.
    pub choices: Vec<PlayerChoice>,
}

/// Something that the rules leave to a player, such as when to yield.
#[derive(Debug, Clone)]
pub(crate) struct PlayerChoice {
    pub name: String,
    /// The paths of the settings that hold his policy.
    pub paths: Vec<String>,
    pub stances: Vec<Stance>,
    pub exceptions: Vec<Exception>,
}

/// A special case that a search may put before a policy: when a `test` holds, the player takes this `stance`.
#[derive(Debug, Clone)]
pub(crate) struct Exception {
    pub test: PolicyTest,
    pub stance: Stance,
}

/// Something that a player may go by: a condition, and its words as they follow a verb, such as "from round 5 on".
#[derive(Debug, Clone)]
pub(crate) struct PolicyTest {
    pub formula: String,
    pub words: String,
}

impl PolicyTest {
    pub fn coin() -> Self {
        Self { formula: "1d2 == 1".to_owned(), words: "on the toss of a coin".to_owned() }
    }
}

/// A candidate policy for a [`PlayerChoice`]: a value for its rule, and a description such as "never yielding".
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Stance {
    pub value: Value,
    pub words: String,
    /// If it is an exception to another stance: its index among the choice's exceptions, and that stance.
    pub excepts: Option<(usize, Box<Stance>)>,
}

impl Stance {
    pub fn formula(formula: &str, words: String) -> Self {
        Self { value: formula.into(), words, excepts: None }
    }

    /// `words` is given the value without quotes or brackets.
    pub fn new(value: Value, words: impl Fn(&str) -> String) -> Self {
        Self { words: words(&unquoted(&value)), value, excepts: None }
    }
}

fn unquoted(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Array(items) => items.iter().map(unquoted).collect::<Vec<_>>().join(", "),
        other => other.to_string(),
    }
}
