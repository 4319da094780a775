//! A plan in which two sides have decisions to make.

use rustc_hash::FxHashSet;

use crate::eval::plan::Plan;
use crate::formula::graph::{Graph, Node, NodeId};

/// A plan whose two sides' decisions are left as inputs, for the best-play solver to fill in. It may read `Retry` only
/// to leave a phase at the last retry, or to refuse that retry.
#[derive(Debug, Clone)]
pub(crate) struct OpenPlan {
    pub plan: Plan,
    /// The decisions made in each of the plan's phases.
    pub turns: Vec<PhaseDecisions>,
    /// Slots (state variables) that count ticks, so that values past the plan's last tick need no states.
    pub clocks: Vec<usize>,
}

impl OpenPlan {
    /// Whether another variant of the same scenario asks the very same of the solvers, however its rules are worded.
    pub fn is_like(&self, other: &Self) -> bool {
        let ((ours, our_frame), (theirs, their_frame)) = (self.outline(), other.outline());
        let routes = |open: &Self| open.plan.phases.iter().map(|phase| phase.routes.clone()).collect::<Vec<_>>();
        let watch = |open: &Self| open.plan.watch.as_ref().map(|watch| (watch.slot, watch.ticks.clone()));
        (our_frame, ours.len(), routes(self), watch(self)) == (their_frame, theirs.len(), routes(other), watch(other))
            && are_alike([&self.plan.graph, &other.plan.graph], ours.into_iter().zip(theirs).collect())
    }

    /// Every node that the solvers start from, and lists of the numbers that say what each is for.
    fn outline(&self) -> (Vec<NodeId>, Vec<Vec<usize>>) {
        let Plan { slots, phases, limit, tallies, guards, .. } = &self.plan;
        let mut nodes: Vec<NodeId> = self.plan.roots().collect();
        let mut frame = vec![vec![slots.len(), *limit as usize], tallies.clone(), guards.clone(), self.clocks.clone()];
        for (phase, turn) in phases.iter().zip(&self.turns) {
            frame.extend([phase.sets.iter().map(|set| set.0).collect(), vec![turn.points.len()]]);
            nodes.extend(turn.stake);
            for point in &turn.points {
                nodes.extend(point.given().chain(point.signs.iter().copied()));
                nodes.extend(point.decisions.iter().map(|it| it.node));
                frame.push(point.known.iter().map(|known| known.0).chain([point.settled.len()]).collect());
                frame.push(point.decisions.iter().flat_map(|it| [it.side, it.subject, it.sign]).collect());
            }
        }
        (nodes, frame)
    }
}

/// Whether each pair of nodes, one of each graph, is worked out in the same way.
fn are_alike([ours, theirs]: [&Graph; 2], mut pairs: Vec<(NodeId, NodeId)>) -> bool {
    let mut seen = FxHashSet::default();
    while let Some((a, b)) = pairs.pop() {
        let plain = (ours.unaliased(a), theirs.unaliased(b));
        if plain != (a, b) {
            pairs.push(plain);
        } else if seen.insert(plain) {
            let is_same = match (&ours[a], &theirs[b]) {
                (Node::Number(a), Node::Number(b)) => a == b,
                (Node::Input(a, _), Node::Input(b, _)) | (Node::Slot(a), Node::Slot(b)) => a == b,
                (Node::Arithmetic(a, ..), Node::Arithmetic(b, ..)) => a == b,
                (Node::Lookup(_, a), Node::Lookup(_, b)) => a == b,
                (Node::Switch { cases: a, .. }, Node::Switch { cases: b, .. }) => {
                    a.iter().map(|case| case.0).eq(b.iter().map(|case| case.0))
                }
                (Node::Dice { term: a, query: of_a, .. }, Node::Dice { term: b, query: of_b, .. }) => {
                    (a, of_a.map(|_| 0)) == (b, of_b.map(|_| 0))
                }
                (Node::Tick, Node::Tick) | (Node::Retry, Node::Retry) => true,
                (Node::If(..), Node::If(..)) | (Node::Refuse(_), Node::Refuse(_)) => true,
                _ => false,
            };
            if !is_same {
                return false;
            }
            pairs.extend(ours[a].parts().into_iter().zip(theirs[b].parts()));
        }
    }
    true
}

/// The decisions that the two sides make in one phase, and what is won if play ends there.
#[derive(Debug, Clone, Default)]
pub(crate) struct PhaseDecisions {
    pub points: Vec<DecisionPoint>,
    /// What the first side wins if play ends here: from -1 to 1. Play without end wins nothing.
    pub stake: Option<NodeId>,
}

/// Decisions that are made at once, at some point of a phase, and what both sides know by then.
#[derive(Debug, Clone, Default)]
pub(crate) struct DecisionPoint {
    /// The slots that have changed since the phase began, each with its value.
    pub known: Vec<(usize, NodeId)>,
    /// Other values that are worked out by then.
    pub settled: Vec<NodeId>,
    /// Values of 0 or 1 that both sides learn before they decide. None reads a decision of this point.
    pub signs: Vec<NodeId>,
    pub decisions: Vec<Decision>,
    /// Sets the dice by which a side mixes his options apart from those of other points.
    pub dice: u64,
    /// The solver fills this in.
    pub rolls: Vec<MaybeRolled>,
}

/// A die that only some branches have rolled by a [`DecisionPoint`], and that is read after it.
#[derive(Debug, Clone, Copy)]
pub(crate) struct MaybeRolled {
    pub die: NodeId,
    pub is_rolled: NodeId,
    /// What it shows, or 0 if it is not rolled yet.
    pub face: NodeId,
}

impl MaybeRolled {
    pub(super) fn nodes(&self) -> [NodeId; 2] {
        [self.is_rolled, self.face]
    }
}

impl DecisionPoint {
    pub(super) fn given(&self) -> impl Iterator<Item = NodeId> {
        self.known.iter().map(|known| known.1).chain(self.settled.iter().copied())
    }

    /// All that play has worked out by the last of some points.
    pub(super) fn past(points: &[Self]) -> Vec<NodeId> {
        let earlier = points.iter().rev().skip(1);
        let decided = earlier.flat_map(|point| point.decisions.iter().map(|it| it.node).chain(point.signs.clone()));
        points.iter().flat_map(Self::given).chain(decided).collect()
    }
}

impl PhaseDecisions {
    pub fn decisions(&self) -> impl Iterator<Item = &Decision> {
        self.points.iter().flat_map(|point| &point.decisions)
    }
}

/// A choice that one side makes in a phase, among `options` numbered alternatives.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Decision {
    pub side: usize,
    /// A number for what is being decided, by which a [`Ban`] names it. Decisions of several phases may share one.
    pub subject: usize,
    pub options: usize,
    /// The input that stands for the index of his option.
    pub node: NodeId,
    /// The index in [`DecisionPoint::signs`] of the flag for whether he gets to choose. If not, he takes option 0.
    pub sign: usize,
    /// Whether that sign is followed by one for each option, which says whether he may take it.
    pub is_limited: bool,
}

/// One option that a side is forbidden in every [`Decision`] with this `subject`, to measure what it is worth.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Ban {
    pub side: usize,
    pub subject: usize,
    pub option: usize,
}
