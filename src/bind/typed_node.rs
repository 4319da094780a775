//! A value of a formula, with its type.

use super::names::ValueType;
use crate::formula::graph::NodeId;

/// A node, and what sort of value it has.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct TypedNode {
    pub id: NodeId,
    pub value_type: ValueType,
}

impl From<NodeId> for TypedNode {
    fn from(id: NodeId) -> Self {
        Self { id, value_type: ValueType::Number }
    }
}
