//! The formula being bound.

use std::rc::Rc;
use std::sync::Arc;

use super::TypedNode;
use super::scope::{Scope, ScopeId};
use crate::dice::{fold, fold_text};

/// The context of the formula being compiled: whose it is, what its dice are named after, and its `usual`.
#[derive(Debug, Clone, Default)]
pub(super) struct FormulaFrame {
    pub who: ScopeId,
    /// The path of its setting, and the word that it gives.
    pub rule: Arc<str>,
    pub word: Arc<str>,
    /// The hash of its rule's general path. With `side`, and the counts of `usual`s beneath it and of dice expressions
    /// so far, this names its next dice.
    pub general: u64,
    pub side: usize,
    pub usuals: u64,
    pub terms: u64,
    /// Whether its dice are rolled only once, as a trait's are.
    pub once: bool,
    pub usual: Option<TypedNode>,
    /// How many weapons have been rolled within it.
    pub weapons: usize,
    /// How many charts it lies within.
    pub charts: usize,
    /// Within a look across a group: each word led by `my.`, and its value.
    pub mine: Rc<[(String, TypedNode)]>,
}

impl FormulaFrame {
    /// Dice are named after the key's general path, so that whoever replaces a rule rolls its dice.
    pub fn new(scopes: &[Scope], who: ScopeId, key: &str, path: &str) -> Self {
        let scope = &scopes[who];
        let home = scope.played.iter().rfind(|table| table.setting(key).is_some());
        let once = !scope.is_rule(key) && !key.contains('.') && !matches!(key, "weapon" | "arms");
        let general = fold_text(fold_text(0, home.map_or(scope.scope_type.table(), |table| &table.path)), key);
        let word = key.strip_prefix("tables.").unwrap_or(key).into();
        Self { who, rule: path.into(), word, general, side: scope.side, once, ..Self::default() }
    }

    /// The name of its next dice term, as one side rolls it.
    pub fn next_dice(&self, side: usize) -> u64 {
        fold(fold(fold(self.general, side as u64), self.usuals), self.terms)
    }
}
