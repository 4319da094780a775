//! The formula being bound.

use std::sync::Arc;

use super::{ScopeId, TypedNode};

/// The formula being bound.
#[derive(Debug, Clone)]
pub(super) struct Frame {
    pub who: ScopeId,
    /// The path of its setting, and the word that it gives.
    pub rule: Arc<str>,
    pub word: Arc<str>,
    /// What its dice are named after, and how many terms have been met.
    pub dice: u64,
    pub terms: u64,
    pub once: bool,
    pub usual: Option<TypedNode>,
    /// How many weapons have been rolled within it.
    pub weapons: usize,
}
