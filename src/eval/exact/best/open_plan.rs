//! A plan in which two sides have decisions to make.

use crate::eval::plan::Plan;
use crate::formula::graph::NodeId;

/// A plan whose two sides' decisions are left as inputs, for the best-play solver to fill in. It may read `Retry` only
/// to leave a phase at the last retry, and in such a phase must change nothing until then.
#[derive(Debug, Clone)]
pub(crate) struct OpenPlan {
    pub plan: Plan,
    /// The decisions made in each of the plan's phases.
    pub turns: Vec<PhaseDecisions>,
    /// Slots (state variables) that count ticks, so that values past the plan's last tick need no states.
    pub clocks: Vec<usize>,
}

/// The decisions that the two sides make in one phase, what they know beforehand, and what is won if play ends there.
#[derive(Debug, Clone, Default)]
pub(crate) struct PhaseDecisions {
    /// Values of 0 or 1 that both sides learn before they decide. None reads a decision.
    pub signs: Vec<NodeId>,
    pub decisions: Vec<Decision>,
    /// What the first side wins if play ends here: from -1 to 1. Play without end wins nothing.
    pub stake: Option<NodeId>,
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
    /// The index in [`PhaseDecisions::signs`] of the flag for whether he gets to choose. If not, he takes option 0.
    pub sign: usize,
}

/// One option that a side is forbidden in every [`Decision`] with this `subject`, to measure what it is worth.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Ban {
    pub side: usize,
    pub subject: usize,
    pub option: usize,
}
