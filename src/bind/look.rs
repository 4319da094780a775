//! A look across a group, and those whom it looks at.

use super::frame::FormulaFrame;
use super::names::{TypedNode, ValueType};
use super::scope::ScopeId;
use crate::error::Place;
use crate::formula::graph::{Graph, NodeId};
use crate::formula::{Expr, Filter, Function};

/// One man of a fixed cast, with the nodes that a group expression such as `count(foes)` needs of him.
#[derive(Debug, Clone, Copy)]
pub(crate) struct CrowdMember {
    pub who: ScopeId,
    /// A node that is 1 while he is to be counted in groups, else 0.
    pub present: NodeId,
    /// A node that is 1 once he has fallen, else 0.
    pub fallen: NodeId,
    pub side: NodeId,
    pub seat: NodeId,
    /// Whether he takes part in this step, and so has rolls to read.
    pub rolls: bool,
}

/// A group expression, such as `count(foes, wounds > 50)`, whose value play must supply as the input `node`.
#[derive(Debug, Clone)]
pub(crate) struct GroupLook {
    pub node: NodeId,
    pub function: Function,
    pub group: &'static str,
    pub asker: ScopeId,
    /// The path of the table of rules that the asker plays by.
    pub table: String,
    pub place: Place,
    /// The asker's value of each `my.` identifier in it, such as `my.skill`.
    pub mine: Vec<NodeId>,
    pub share: Option<MemberShare>,
    /// The formula worked out for each member, such as `wounds > 50`.
    pub(super) each: Option<Expr>,
    pub(super) filters: Vec<Filter>,
    /// The sort of value that `each` must give, where that need not be a number.
    pub(super) wanted: ValueType,
    pub(super) frame: FormulaFrame,
}

impl GroupLook {
    /// The path of the rule that it stands in.
    pub fn rule(&self) -> &str {
        &self.frame.rule
    }

    /// What it works out for the asker and, if one scope stands for them all, for a member.
    pub fn parts(&self) -> impl Iterator<Item = NodeId> {
        let of_member = self.share.iter().flat_map(|share| share.tests.iter().chain([&share.value.id]));
        self.mine.iter().chain(of_member).copied()
    }
}

/// The node for one member's contribution to a `GroupLook`, such as his `wounds` in `total(foes, wounds)`.
#[derive(Debug, Clone)]
pub(crate) struct MemberShare {
    pub value: TypedNode,
    /// What says whether he is of the group, if `where` or `top` narrows it. See [`Self::answers`].
    pub tests: Vec<NodeId>,
    /// The input nodes through which `value` receives the asker's `my.` values, [`GroupLook::mine`].
    pub asked: Vec<NodeId>,
}

impl MemberShare {
    /// His value. Then, in a narrowed group, whether he counts. Then, under `top`, his rank, his lot, and whether he
    /// still counts once he is picked.
    pub fn answers(&self, graph: &mut Graph) -> Vec<NodeId> {
        let value = self.tests.first().map_or(self.value.id, |&counts| graph.only_if(counts, self.value.id));
        [value].into_iter().chain(self.tests.iter().copied()).collect()
    }
}
