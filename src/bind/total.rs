//! A sum over a group of men, which play must supply.

use super::frame::Frame;
use super::scope::ScopeId;
use crate::formula::Expr;
use crate::formula::graph::NodeId;

/// A `total(…)`, whose node is an input that the game must supply.
#[derive(Debug, Clone)]
pub(crate) struct Total {
    pub node: NodeId,
    /// Whose stable is meant, and the table being played.
    pub who: ScopeId,
    pub table: String,
    pub of: Expr,
    pub(super) frame: Frame,
}
