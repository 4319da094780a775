//! The tables of `tournament`.

use crate::rules::KindRules;

pub(super) static RULES: KindRules = KindRules { name: "tournament", template: include_str!("template.toml") };
