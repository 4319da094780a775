//! Settings that are sound and would take effect, but that a kind knows are seldom what was meant.

use super::in_force::Rules;
use super::patch::Patch;
use super::tree::{Layer, Setting, Table};
use crate::error::Problem;

/// Finds what to refuse in the base and in the patches of its variants, once their games are built.
pub(crate) type FindSlips = fn(&Rules, &[&Patch]) -> Vec<Problem>;

/// The user's settings that some game read.
pub(crate) fn house_rules_read<'a>(base: &'a Rules, patches: &'a [&Patch]) -> impl Iterator<Item = &'a Setting> {
    let all = base.and_layers(patches).flat_map(Table::settings).map(|setting| &**setting);
    all.filter(|setting| setting.layer != Layer::RuleBook && setting.was_read())
}
