//! Best play in a plan where two sides decide, and what one wins the other loses.
//!
//! 1. [`split`] cuts each phase where someone decides, and [`explicit`] rewrites the plan so that a state holds all that both sides know.
//! 2. [`moves`] gives, for one state, where each pair of decisions leads.
//! 3. [`values`] values the states from the last to the first. Those that lead back to each other are iterated together,
//!    by [`leaps`] where all their cycles pass through one state.
//! 4. [`policy`] writes what each side should do into the plan, which any evaluator can then play.
//! 5. [`visits`] samples the states that best play passes through.

mod explicit;
mod leaps;
mod moves;
mod open_plan;
mod policy;
mod rolled;
mod split;
mod values;
mod visits;

pub(crate) use open_plan::{Ban, Decision, DecisionPoint, OpenPlan, PhaseDecisions};
pub(crate) use visits::Visit;

use super::budget::Budget;
use super::with_model;
use crate::error::Result;
use crate::eval::plan::Plan;

/// The solution of a two-sided game: a plan that plays both sides optimally, its value, and a sample of its decisions.
pub(crate) struct BestPlay {
    pub plan: Plan,
    /// What the first side wins on average: with every option allowed, and then under each set of [`Ban`]s.
    pub values: Vec<f64>,
    pub visits: Vec<Visit>,
}

/// Solves the plan, and again under each set of bans. It samples about so many `steps` of best play.
pub(crate) fn solve(open: &OpenPlan, bans: &[Vec<Ban>], steps: usize, budget: &mut Budget) -> Result<BestPlay> {
    let open = &mut open.clone();
    open.note_rolls();
    let split = split::SplitPlan::new(open);
    let explicit = explicit::ExplicitPlan::new(&split, &open.clocks);
    with_model(&explicit.plan, None, budget, |model, budget| {
        budget.release_all();
        let mut moves = moves::StateGraph::new(&split, &explicit, model)?;
        let starts = moves.starts(budget)?;
        let mut valued = values::StateValues::new(bans);
        for &(start, _) in &starts {
            valued.value_from(start, &mut moves, budget)?;
        }
        let mean = |game| starts.iter().map(|&(start, chance)| chance * valued.of(start, game)).sum();
        let values = (0..=bans.len()).map(mean).collect();
        let mut visits = visits::sample(&starts, steps, &valued, &mut moves, budget)?;
        for visit in &mut visits {
            visit.phase = split.parts[visit.phase].origin;
            visit.tick = visit.slots.iter().find(|held| held.0 == explicit.tick).map(|held| held.1);
        }
        Ok(BestPlay { plan: policy::write(open, &split, &explicit, &moves, &valued.picks)?, values, visits })
    })
}
