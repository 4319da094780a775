//! Copies of a rule's nodes: one that rolls other dice, for `another`, and one that reads other nodes.

use rustc_hash::FxHashMap;

use super::graph::{DiceTerm, Graph, Node, NodeId, deep};

/// Each node met so far, and its copy. One that rests on no fresh die is its own copy.
type Copies = FxHashMap<NodeId, NodeId>;

impl Graph {
    /// `value` with each dice term that `afresh` replaces rolled anew. Nothing beneath the `settled` nodes is.
    pub fn rolled_again(
        &mut self,
        value: NodeId,
        settled: impl IntoIterator<Item = NodeId>,
        afresh: &dyn Fn(DiceTerm) -> Option<DiceTerm>,
    ) -> NodeId {
        let mut copies: Copies = settled.into_iter().map(|id| (id, id)).collect();
        let again = self.copy(value, &mut copies, afresh);
        let rerolled = copies.iter().filter(|(id, copy)| id != copy);
        let mut tables: Vec<_> =
            rerolled.filter_map(|(&dice, &copy)| Some((copy, self.rows_of(dice)?.clone()))).collect();
        tables.sort_by_key(|table| table.0);
        for (dice, (row, names)) in tables {
            let row = self.copy(row, &mut copies, afresh);
            self.set_rows(dice, row, names);
        }
        again
    }

    /// Some values, with each first node of `stand_ins` replaced by the second.
    pub fn substituted(&mut self, values: &mut [&mut NodeId], stand_ins: impl IntoIterator<Item = (NodeId, NodeId)>) {
        let mut copies: Copies = stand_ins.into_iter().collect();
        for value in values {
            **value = self.copy(**value, &mut copies, &|_| None);
        }
    }

    fn copy(&mut self, id: NodeId, copies: &mut Copies, afresh: &dyn Fn(DiceTerm) -> Option<DiceTerm>) -> NodeId {
        if let Some(&copy) = copies.get(&id) {
            return copy;
        }
        let mut differs = false;
        for part in self[id].parts() {
            differs |= deep(|| self.copy(part, copies, afresh)) != part;
        }
        let mut node = self[id].with_parts(|part| copies[&part]);
        if let Node::Dice { term, .. } = &mut node
            && let Some(other) = afresh(*term)
        {
            (*term, differs) = (other, true);
        }
        let copy = if differs { self.add(node) } else { id };
        self.credit_like(copy, id);
        copies.insert(id, copy);
        copy
    }
}
