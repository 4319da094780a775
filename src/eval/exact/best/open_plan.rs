//! A plan in which two sides have decisions to make.

use crate::eval::plan::Plan;
use crate::formula::graph::NodeId;

/// A plan with decisions left open. It may read `Retry` only to leave a phase at the last, and changes nothing until then.
#[derive(Debug, Clone)]
pub(crate) struct OpenPlan {
    pub plan: Plan,
    /// For each phase.
    pub turns: Vec<PhaseDecisions>,
    /// Slots that count ticks, and so need not be followed past the plan's limit.
    pub clocks: Vec<usize>,
}

/// What is decided in one phase.
#[derive(Debug, Clone, Default)]
pub(crate) struct PhaseDecisions {
    /// Values of 0 or 1 that both sides learn before they decide. None reads a decision.
    pub signs: Vec<NodeId>,
    pub decisions: Vec<Decision>,
    /// What the first side wins if play ends here: from -1 to 1. Play without end wins nothing.
    pub stake: Option<NodeId>,
}

/// One side's pick among some options.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Decision {
    pub side: usize,
    /// What it is a decision about. Those of several phases may be about the same.
    pub subject: usize,
    pub options: usize,
    /// The input that stands for the index of his option.
    pub node: NodeId,
    /// The sign that says whether he has it to make. If not, the index is 0.
    pub sign: usize,
}

/// An option that one side does without.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Ban {
    pub side: usize,
    pub subject: usize,
    pub option: usize,
}
