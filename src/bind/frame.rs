//! The formula being bound.

use std::rc::Rc;
use std::sync::Arc;

use super::TypedNode;
use super::scope::{Scope, ScopeId};
use crate::dice::{fold, fold_text};
use crate::formula::graph::NodeId;

/// The state carried while one formula is compiled: whose rule it is, how its dice are named, and how deep it has gone.
#[derive(Debug, Clone, Default)]
pub(super) struct FormulaFrame {
    pub who: ScopeId,
    /// The full path of its setting, such as `fighters.marcus.skill`.
    pub rule: Arc<str>,
    /// The key by which other formulas refer to it.
    pub word: Arc<str>,
    /// A hash of the rule's path without its owner (`fighter.skill`). It starts the name that fixes each die's roll.
    pub general: u64,
    /// The side that rolls its dice; part of their names.
    pub side: usize,
    /// How many overridden rules lie beneath this one; part of its dice's names.
    pub usuals: u64,
    /// Dice terms compiled so far; part of the next one's name.
    pub terms: u64,
    /// Whether its dice are rolled only once, as a trait's are.
    pub once: bool,
    /// The value of the rule that this one overrides, which a formula reads as `usual`.
    pub usual: Option<TypedNode>,
    /// Weapons' damage formulas inlined so far, limited by `MAX_WEAPONS`.
    pub weapons: usize,
    /// How many look-up charts it is nested in.
    pub charts: usize,
    /// In the value of a statement that deals: 1 if play reaches the part being bound.
    pub reached: Option<NodeId>,
    /// Inside a group expression such as `count(foes, skill > my.skill)`: each `my.` identifier and its value.
    pub mine: Rc<[(String, TypedNode)]>,
}

impl FormulaFrame {
    /// Dice are named after the key's general path, so that whoever replaces a rule rolls its dice.
    pub fn new(scopes: &[Scope], who: ScopeId, key: &str, path: &str) -> Self {
        let scope = &scopes[who];
        let home = scope.played.iter().rfind(|table| table.setting(key).is_some());
        let once = !scope.is_rule(key) && !key.contains('.') && !matches!(key, "weapon" | "arms");
        let general = fold_text(fold_text(0, home.map_or(scope.scope_type.table(), |table| &table.path)), key);
        let general = if once || scope.moment == 0 { general } else { fold(general, scope.moment) };
        let word = key.strip_prefix("tables.").unwrap_or(key).into();
        Self { who, rule: path.into(), word, general, side: scope.side, once, ..Self::default() }
    }

    /// The name of its next dice term, as one side rolls it.
    pub fn next_dice(&self, side: usize) -> u64 {
        fold(fold(fold(self.general, side as u64), self.usuals), self.terms)
    }
}
