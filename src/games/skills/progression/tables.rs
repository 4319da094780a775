//! The tables of `progression`.

use crate::rules::KindRules;

pub(super) static RULES: KindRules = KindRules { name: "progression", template: include_str!("template.toml") };
