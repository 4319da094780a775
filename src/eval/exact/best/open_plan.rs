//! A plan in which two sides have decisions to make.

use crate::eval::plan::Plan;
use crate::formula::graph::NodeId;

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
