//! A change of one rule, as a command tries it.

use std::fmt;

use serde::Serialize;
use toml::Value;

use super::sets::read_value;

/// A value for a rule, and its spelling on a command line.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(transparent)]
pub(crate) struct Literal {
    pub value: Value,
    /// As the user typed it, such as `1d6` without quotes, or else as TOML.
    #[serde(skip)]
    pub text: String,
}

/// A new value for the rule at a path. It prints as `PATH=VALUE`.
#[derive(Debug, Clone)]
pub(crate) struct Assignment {
    pub path: String,
    pub value: Literal,
}

impl Literal {
    /// As `--set` reads it: TOML, or else a string.
    pub fn parse(text: &str) -> Self {
        Self { value: read_value(text), text: text.to_owned() }
    }
}

impl From<Value> for Literal {
    fn from(value: Value) -> Self {
        Self { text: value.to_string(), value }
    }
}

impl From<i64> for Literal {
    fn from(whole: i64) -> Self {
        Value::from(whole).into()
    }
}

impl Assignment {
    pub fn new(path: &str, value: impl Into<Literal>) -> Self {
        Self { path: path.to_owned(), value: value.into() }
    }
}

/// Only a name that holds `=` needs quotes.
impl fmt::Display for Assignment {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let key = |key: &str| if key.contains('=') { format!("\"{key}\"") } else { key.to_owned() };
        write!(f, "{}={}", self.path.split('.').map(key).collect::<Vec<_>>().join("."), self.value.text)
    }
}
