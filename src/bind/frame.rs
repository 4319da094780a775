//! The formula being bound.

use std::sync::Arc;

use super::{ScopeId, TypedNode};
use crate::dice::fold;
use std::rc::Rc;

/// The formula being bound.
#[derive(Debug, Clone)]
pub(super) struct Frame {
    pub who: ScopeId,
    /// The path of its setting, and the word that it gives.
    pub rule: Arc<str>,
    pub word: Arc<str>,
    /// What its dice are named after, and how many terms have been met.
    pub general: u64,
    pub side: usize,
    pub usuals: u64,
    pub terms: u64,
    pub once: bool,
    pub usual: Option<TypedNode>,
    /// How many weapons have been rolled within it.
    pub weapons: usize,
    /// How many charts it lies within.
    pub charts: usize,
    /// Within a look across a group: each word led by `my.`, and its value.
    pub mine: Rc<[(String, TypedNode)]>,
}

impl Frame {
    /// The name of its next dice term, as one side rolls it.
    pub fn next_dice(&self, side: usize) -> u64 {
        fold(fold(fold(self.general, side as u64), self.usuals), self.terms)
    }
}
