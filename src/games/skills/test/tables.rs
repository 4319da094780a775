//! The tables of `test`.

use crate::rules::KindRules;

pub(super) static RULES: KindRules = KindRules { name: "test", template: include_str!("template.toml") };
