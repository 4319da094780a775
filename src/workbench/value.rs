//! A setting's value as a form holds it.

use serde::{Deserialize, Serialize};

/// The keys that lead to a setting.
pub(super) type KeyPath = Vec<String>;

/// A number, a flag, a name or a formula as its bare text, or a list of those.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub(super) enum FormValue {
    One(String),
    Many(Vec<String>),
}
