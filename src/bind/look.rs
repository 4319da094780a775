//! A look across a group, and those whom it looks at.

use super::frame::FormulaFrame;
use super::scope::ScopeId;
use crate::error::Place;
use crate::formula::graph::NodeId;
use crate::formula::{Expr, Function};

/// One of a fixed cast, as a look across a group sees him.
#[derive(Debug, Clone, Copy)]
pub(crate) struct CrowdMember {
    pub who: ScopeId,
    /// 1 while he counts.
    pub present: NodeId,
    pub side: NodeId,
    pub seat: NodeId,
    /// Whether he takes part in this step, and so has rolls to read.
    pub rolls: bool,
}

/// A look whose node is an input that play must supply.
#[derive(Debug, Clone)]
pub(crate) struct GroupLook {
    pub node: NodeId,
    pub function: Function,
    pub group: &'static str,
    pub asker: ScopeId,
    /// The path of the table that he plays.
    pub table: String,
    pub place: Place,
    /// The value of each word that `my.` leads.
    pub mine: Vec<NodeId>,
    pub share: Option<MemberShare>,
    pub(super) each: Option<Expr>,
    pub(super) frame: FormulaFrame,
}

impl GroupLook {
    /// The path of the rule that it stands in.
    pub fn rule(&self) -> &str {
        &self.frame.rule
    }
}

/// What one member gives to a look.
#[derive(Debug, Clone)]
pub(crate) struct MemberShare {
    pub value: NodeId,
    /// The inputs that stand for [`GroupLook::mine`].
    pub asked: Vec<NodeId>,
}
