//! A house rule, read back.

use serde::Serialize;

use super::results::BASE;
use crate::rules::listing::Listed;

/// One house rule in plain words, with how often it happened.
#[derive(Debug, Clone, Serialize)]
pub(crate) struct ToldRule {
    pub path: String,
    /// The variant that sets it, or `base`.
    pub variant: String,
    pub words: String,
    /// A mean per trial, if there is anything to count.
    pub happened: Option<f64>,
    /// Whether it never happened, even in a variant.
    #[serde(skip)]
    pub is_idle: bool,
    /// As much of `words` as a terminal has room for.
    #[serde(skip)]
    pub brief: String,
    /// The rule alone, without the names of other rules that bear on it, which may be secret.
    #[serde(skip)]
    pub alone: String,
}

impl ToldRule {
    /// Whether a setting is this rule, or a part of it, as a row is of a table.
    pub fn tells_of(&self, setting: &Listed) -> bool {
        let rest = setting.path.strip_prefix(&self.path);
        rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
            && setting.variant.as_deref().unwrap_or(BASE) == self.variant
    }
}
