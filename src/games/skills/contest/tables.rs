//! The tables of `contest`.

use crate::rules::KindRules;

pub(super) static RULES: KindRules = KindRules { name: "contest", template: include_str!("template.toml") };
