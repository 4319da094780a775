//! Parting a ranking, such as `skill > my.skill`, into what the member gives and what the asker gives.

use std::cmp::Ordering::{self, Equal, Greater, Less};

use rustc_hash::FxHashMap;

use super::Arithmetic;
use super::graph::{Graph, Node, NodeId};

/// Some formulas that read their asker only to compare one number of the member's with one of his.
pub(crate) struct Ranking {
    /// The member's number. It reads nothing of the asker's.
    pub key: NodeId,
    /// The asker's number. It reads nothing of the member's.
    pub mark: NodeId,
    /// The formulas of a member whose key is below the mark, at it, and above it.
    pub cases: [Vec<NodeId>; 3],
    /// What stands for the comparisons in those.
    settled: Vec<NodeId>,
}

/// A comparison of a key with a mark.
struct Test {
    key: NodeId,
    mark: NodeId,
    /// Where the key must lie for it to hold.
    holds: &'static [Ordering],
}

/// What a node rests on, as bits. What a [`Test`] reads of the asker counts as `TEST`, not as `ASKER`.
const MEMBER: u8 = 1;
const ASKER: u8 = 2;
const TEST: u8 = 4;

/// How deep two formulas are searched for being the same.
const LIKENESS: usize = 8;

impl Graph {
    /// None if `roots` are no ranking. `asked` are the asker's values.
    /// All other nodes before `first` are taken for the member's.
    pub fn ranking(&mut self, roots: &[NodeId], first: NodeId, asked: &[NodeId]) -> Option<Ranking> {
        let mut reached = self.reached_until(roots.iter().copied(), |id| id < first || asked.contains(&id));
        reached.sort_unstable();
        let (mut reads, mut tests) = (FxHashMap::<NodeId, u8>::default(), FxHashMap::default());
        for &id in &reached {
            if id < first || asked.contains(&id) {
                reads.insert(id, if asked.contains(&id) { ASKER } else { MEMBER });
                continue;
            }
            let parts: Vec<u8> = self[id].parts().iter().map(|part| reads.get(part).copied()).collect::<Option<_>>()?;
            let own = match (&self[id], &parts[..]) {
                (Node::Input(..) | Node::Dice { .. }, _) => MEMBER,
                (
                    &Node::Arithmetic(sign @ (Arithmetic::AtMost | Arithmetic::Equal), a, b),
                    [MEMBER, ASKER] | [ASKER, MEMBER],
                ) => {
                    let (key, mark, at_most): (_, _, &[_]) =
                        if parts[0] == MEMBER { (a, b, &[Less, Equal]) } else { (b, a, &[Equal, Greater]) };
                    tests.insert(
                        id,
                        Test { key, mark, holds: if sign == Arithmetic::Equal { &[Equal] } else { at_most } },
                    );
                    reads.insert(id, MEMBER | TEST);
                    continue;
                }
                _ => 0,
            };
            reads.insert(id, parts.iter().fold(own, |all, part| all | part));
        }
        let &Test { key, mark, .. } = reached.iter().find_map(|id| tests.get(id))?;
        let is_alike = |test: &Test| self.are_alike(test.key, key) && self.are_alike(test.mark, mark);
        if roots.iter().any(|root| reads[root] & ASKER != 0) || !tests.values().all(is_alike) {
            return None;
        }
        reached.retain(|id| reads[id] & TEST != 0);
        let mut settled = Vec::new();
        let cases = [Less, Equal, Greater].map(|lies| {
            let mut copies = FxHashMap::default();
            for &id in &reached {
                let copy = match tests.get(&id) {
                    Some(test) => *settled.push_mut(self.number(test.holds.contains(&lies).into())),
                    None => self.add(self[id].with_parts(|part| copies.get(&part).copied().unwrap_or(part))),
                };
                copies.insert(id, copy);
            }
            roots.iter().map(|root| *copies.get(root).unwrap_or(root)).collect::<Vec<_>>()
        });
        Some(Ranking { key, mark, cases, settled })
    }

    /// A ranking's key, or 0 where it is never compared. One such as `wins / bouts` may be guarded by `bouts > 0`.
    pub fn guarded_key(&mut self, ranking: &Ranking) -> NodeId {
        let needs = self.needs(&ranking.cases[0], &|id| ranking.settled.contains(&id), false);
        let guards: Option<Vec<NodeId>> = needs.into_iter().map(|(_, needed)| needed).collect();
        guards.map_or(ranking.key, |guards| {
            let is_needed = self.any(guards);
            self.only_if(is_needed, ranking.key)
        })
    }

    /// A ranking's mark for another asker. `values` has each of the `asked` nodes, with what takes its place.
    pub fn mark_with(&mut self, ranking: &Ranking, mut values: FxHashMap<NodeId, NodeId>) -> NodeId {
        let mut reached = self.reached_until([ranking.mark], |id| values.contains_key(&id));
        reached.retain(|id| !values.contains_key(id));
        reached.sort_unstable();
        for id in reached {
            let copy = self.add(self[id].with_parts(|part| values[&part]));
            values.insert(id, copy);
        }
        values[&ranking.mark]
    }

    /// Whether two nodes are plainly the same formula.
    pub fn are_alike(&self, a: NodeId, b: NodeId) -> bool {
        self.are_alike_within(a, b, LIKENESS)
    }

    fn are_alike_within(&self, a: NodeId, b: NodeId, depth: usize) -> bool {
        if [a, b] != [a, b].map(|id| self.unaliased(id)) {
            return self.are_alike_within(self.unaliased(a), self.unaliased(b), depth);
        }
        match (&self[a], &self[b]) {
            _ if a == b => true,
            (Node::Number(a), Node::Number(b)) => a == b,
            (&Node::Arithmetic(sign, a, b), &Node::Arithmetic(other, c, d)) if sign == other && depth > 0 => {
                self.are_alike_within(a, c, depth - 1) && self.are_alike_within(b, d, depth - 1)
            }
            _ => false,
        }
    }
}
