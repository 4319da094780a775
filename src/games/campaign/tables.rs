//! The tables of `campaign`.

use crate::rules::KindRules;

pub(super) static RULES: KindRules = KindRules { name: "campaign", template: include_str!("template.toml") };
