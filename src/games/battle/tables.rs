//! The tables of `battle`.

use crate::rules::KindRules;

pub(super) static RULES: KindRules = KindRules { name: "battle", template: include_str!("template.toml") };
