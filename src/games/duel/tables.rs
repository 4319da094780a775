//! The tables of `duel`.

use crate::rules::KindRules;

pub(super) static RULES: KindRules = KindRules { name: "duel", template: include_str!("template.toml") };
