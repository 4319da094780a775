//! The tables of `mercy`.

use crate::rules::KindRules;

pub(super) static RULES: KindRules = KindRules { name: "mercy", template: include_str!("template.toml") };
