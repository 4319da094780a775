//! Which looks across a large fixed cast are rankings that one sort can answer.

use rustc_hash::FxHashSet;

use super::frame::FormulaFrame;
use super::groups::{Asking, FALLEN};
use super::standings::{RankedLook, Standing, standings};
use super::{Binder, CrowdMember, MemberSource, TypedNode, ValueType};
use crate::formula::Ranking;
use crate::formula::graph::{Node, NodeId};

/// So many askers try every member, since a sort does not pay for a rule that only a few have.
const FEW_ASKERS: usize = 8;

impl Binder<'_> {
    /// The look from the sort that its askers share, if it can have one. Its group must be all, or all but the asker.
    pub(super) fn ranked_look(&mut self, asking: Asking, near: &[bool]) -> Option<TypedNode> {
        let Asking { frame, look, view, group, .. } = asking;
        let MemberSource::Listed { crowd, .. } = view.members else { return None };
        let members = self.crowds[crowd].clone();
        let own = members.iter().position(|member| member.who == frame.who)?;
        let are_his = self.values_of(&members[own], frame)?.into_iter().eq(frame.mine.iter().map(|mine| mine.1.id));
        if !are_his
            || near.iter().enumerate().any(|(member, &is_near)| !is_near && member != own)
            || group.name == FALLEN
        {
            return None;
        }
        let key = (crowd, frame.rule.clone());
        let known = self.ranked_looks.entry(key.clone()).or_default();
        let at = known.iter().position(|known| known.look == *look).unwrap_or_else(|| {
            known.push(RankedLook { look: look.clone(), askers: 0, standings: None });
            known.len() - 1
        });
        known[at].askers += 1;
        if known[at].askers == FEW_ASKERS + 1 {
            let sorted = self.sort(asking.of_all(crowd), &members);
            self.ranked_looks.get_mut(&key)?.get_mut(at)?.standings = sorted;
        }
        let (standings, value_type) = self.ranked_looks[&key][at].standings.as_ref()?;
        let Standing { among_all, among_others } = standings[own];
        let (id, value_type) = (if near[own] { among_all } else { among_others? }, *value_type);
        Some(TypedNode { id: self.graph.alias(id), value_type })
    }

    /// What the words that `my.` leads would be if a member asked, where those are bound already.
    fn values_of(&self, member: &CrowdMember, frame: &FormulaFrame) -> Option<Vec<NodeId>> {
        let is_his = |word: &str| self[member.who].earlier.is_none() || self[member.who].has_fact(word);
        let value = |word: &str| self.peek(member.who, word).filter(|_| is_his(word));
        frame.mine.iter().map(|(word, _)| value(&word["my.".len()..])).collect()
    }

    /// None if the look is no ranking, or one that must be left to each asker.
    fn sort(&mut self, asking: Asking, members: &[CrowdMember]) -> Option<(Vec<Standing>, ValueType)> {
        // Nodes of their own tell the asker's values from the same ones read as a member's.
        let first = self.graph.next_id();
        let stand_in =
            |(word, val): &(String, TypedNode)| (word.clone(), TypedNode { id: self.graph.alias(val.id), ..*val });
        let frame = FormulaFrame { mine: asking.frame.mine.iter().map(stand_in).collect(), ..asking.frame.clone() };
        let asked: Vec<NodeId> = frame.mine.iter().map(|mine| mine.1.id).collect();
        let (shares, value_type) = self.shares(Asking { frame: &frame, ..asking })?;
        let mut rankings = Vec::new();
        for (member, &(counts, value)) in members.iter().zip(&shares) {
            let mut ranking = self.graph.ranking(&[value, counts], first, &asked)?;
            let values = asked.iter().copied().zip(self.values_of(member, &frame)?).collect();
            ranking.mark = self.graph.mark_with(&ranking, values);
            rankings.push(ranking);
        }
        let as_written = shares.iter().flat_map(|&(counts, value)| [counts, value]);
        let parted = rankings.iter().flat_map(|Ranking { key, mark, .. }| [*key, *mark]);
        if !self.are_silent(as_written.chain(parted), members) {
            return None;
        }
        Some((standings(&mut self.graph, asking.look.function, &rankings)?, value_type))
    }

    /// Whether nobody could tell that some formulas are worked out for every member, even where no asker needs them:
    /// beyond the facts of play, they meet no fault, no roll that a story tells, and no house rule that is counted.
    fn are_silent(&self, roots: impl Iterator<Item = NodeId>, members: &[CrowdMember]) -> bool {
        let facts_of =
            |member: &CrowdMember| self[member.who].facts.values().map(|fact| fact.val.id).chain([member.present]);
        let facts: FxHashSet<NodeId> = members.iter().flat_map(facts_of).collect();
        let probed: FxHashSet<NodeId> = self.graph.probes.iter().map(|probe| probe.node).collect();
        let is_silent = |id: NodeId| match self.graph[id] {
            Node::Refuse(_) | Node::Dice { .. } => false,
            Node::Arithmetic(sign, _, by) if sign.divides() && !matches!(self.graph[by], Node::Number(1..)) => false,
            _ => !probed.contains(&id),
        };
        self.graph
            .reached_until(roots, |id| facts.contains(&id))
            .into_iter()
            .all(|id| facts.contains(&id) || is_silent(id))
    }
}
