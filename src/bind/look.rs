//! A look across a group, and those whom it looks at.

use super::frame::Frame;
use super::scope::ScopeId;
use crate::error::Place;
use crate::formula::graph::NodeId;
use crate::formula::{Expr, Function};

/// One of a crowd.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Member {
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
    pub share: Option<Share>,
    pub(super) each: Option<Expr>,
    pub(super) frame: Frame,
}

impl GroupLook {
    /// The path of the rule that it stands in.
    pub fn rule(&self) -> &str {
        &self.frame.rule
    }
}

/// What one member gives to a look.
#[derive(Debug, Clone)]
pub(crate) struct Share {
    pub value: NodeId,
    /// The inputs that stand for [`GroupLook::mine`].
    pub asked: Vec<NodeId>,
}
