//! Best play in a plan where two sides decide, and what one wins the other loses.
//!
//! 1. [`board`] rewrites the plan so that a state holds all that both sides know.
//! 2. [`moves`] gives, for one state, where each pair of decisions leads.
//! 3. [`values`] values the states from the last to the first. Those that lead back to each other are iterated together.
//! 4. [`policy`] writes what each side should do into the plan, which any evaluator can then play.
//! 5. [`visits`] samples the states that best play passes through.

mod board;
mod moves;
mod policy;
mod values;
mod visits;

pub(crate) use visits::Visit;

use super::budget::{Budget, Stop};
use super::model::StateModel;
use super::{caps, with_lowered};
use crate::error::Result;
use crate::eval::plan::Plan;
use crate::formula::graph::NodeId;

/// A plan with decisions left open. It may read `Retry` only to leave a phase at the last, and changes nothing until then.
#[derive(Debug, Clone)]
pub(crate) struct OpenPlan {
    pub plan: Plan,
    /// For each phase.
    pub turns: Vec<Turn>,
    /// Slots that count ticks, and so need not be followed past the plan's limit.
    pub clocks: Vec<usize>,
}

/// What is decided in one phase.
#[derive(Debug, Clone, Default)]
pub(crate) struct Turn {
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

/// What the solver found.
pub(crate) struct BestPlay {
    /// With every decision made as is best.
    pub plan: Plan,
    /// What the first side wins on average: with no ban, and then under each.
    pub values: Vec<f64>,
    pub visits: Vec<Visit>,
}

/// Solves the plan, and again under each ban. It samples about so many `steps` of best play.
pub(crate) fn solve(open: &OpenPlan, bans: &[Ban], steps: usize, budget: &mut Budget) -> Result<BestPlay> {
    let board = board::Board::new(open);
    with_lowered(&board.plan, None, budget, |lowered, reach, budget| -> Result<BestPlay, Stop> {
        budget.release_all();
        let mut model = StateModel::new(&board.plan, lowered, reach, budget)?;
        caps::apply(&mut model, budget)?;
        let mut moves = moves::Moves::new(open, &board, &model)?;
        let starts = moves.starts(budget)?;
        let mut valued = values::Valued::new(bans);
        for &(start, _) in &starts {
            valued.value_from(start, &mut moves, budget)?;
        }
        let mean = |game| starts.iter().map(|&(start, chance)| chance * valued.of(start, game)).sum();
        let values = (0..=bans.len()).map(mean).collect();
        let visits = visits::sample(&starts, steps, &valued, &mut moves, budget)?;
        Ok(BestPlay { plan: policy::write(open, &board, &moves, &valued.picks)?, values, visits })
    })
}
