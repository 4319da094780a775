//! The tables of `morituri`.

use crate::rules::KindRules;

pub(super) static RULES: KindRules = KindRules { name: "morituri", template: include_str!("template.toml") };
