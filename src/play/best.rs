//! A plan in which someone plays his best. It is solved when it is first played.

use std::sync::{Arc, OnceLock};

use crate::bind::Choice;
use crate::error::{Place, Result};
use crate::eval::Evaluator;
use crate::eval::exact::Budget;
use crate::eval::exact::best::{Ban, BestPlay, OpenPlan, PhaseDecisions, Visit, solve};

/// So many steps of best play are sampled, to see where it goes.
const STEPS: usize = 60_000;
pub(crate) const REMEDY: &str = "\"best\" needs fewer states: lower `health` or the goal, drop a counter, or write a policy. \
                                 With \"random\" in its place, `munus strategy` can search for one";

/// A plan with decisions left open for the policy `best`. The best moves are solved when it is first played.
pub(crate) struct BestPlayPlan {
    open: OpenPlan,
    pub choices: Vec<Arc<Choice>>,
    /// What a policy of each side can read of a state.
    pub sights: Vec<Vec<VisibleWord>>,
    /// Where in the scenario `best` was first asked for.
    place: Place,
    solved: OnceLock<Result<Evaluator>>,
}

/// A word that a player's policy may read, such as `foe.lost`, and where a state of the solver has its value.
pub(crate) struct VisibleWord {
    pub word: String,
    pub seen: WordSource,
}

/// Where the solver finds a variable that a policy may read, such as `foe.lost`: in a slot, or fixed by the phase.
pub(crate) enum WordSource {
    /// The slot's index and, if its values stand for names, those names.
    Slot(usize, Option<Arc<[String]>>),
    /// Whether the word is true (1) or false (0) in each phase.
    Truth(Vec<i64>),
    /// The number of the round.
    Tick,
}

/// What solving for best play reveals: what each option is worth, and a sample of the states that play visits.
pub(crate) struct BestPlayFindings {
    /// For each option: how much of his win rate a side loses by doing without it.
    pub costs: Vec<(Ban, f64)>,
    pub visits: Vec<Visit>,
}

impl VisibleWord {
    /// None if it has no bearing on play.
    pub fn at(&self, visit: &Visit) -> Option<i64> {
        match &self.seen {
            WordSource::Slot(slot, _) => visit.slots.iter().find(|held| held.0 == *slot).map(|held| held.1),
            WordSource::Truth(by_phase) => Some(by_phase[visit.phase]),
            WordSource::Tick => visit.tick,
        }
    }
}

impl BestPlayPlan {
    pub fn new(open: OpenPlan, choices: Vec<Arc<Choice>>, sights: Vec<Vec<VisibleWord>>, place: Place) -> Self {
        Self { open, choices, sights, place, solved: OnceLock::new() }
    }

    /// Whether another variant of the same scenario has the same best play, and the same outcomes of it.
    pub fn is_like(&self, other: &Self) -> bool {
        self.open.is_like(&other.open)
    }

    pub fn evaluator(&self) -> Result<&Evaluator> {
        let solved = self.solved.get_or_init(|| self.solve(&[], 0).map(|best| Evaluator::new(best.plan)));
        solved.as_ref().map_err(Clone::clone)
    }

    /// Solves it for that too.
    pub fn lessons(&self) -> Result<BestPlayFindings> {
        let mut bans = Vec::new();
        for decision in self.open.turns.iter().flat_map(PhaseDecisions::decisions) {
            let each =
                (0..decision.options).map(|option| Ban { side: decision.side, subject: decision.subject, option });
            bans.extend(each.filter(|ban| !bans.contains(ban)).collect::<Vec<_>>());
        }
        let BestPlay { plan, values, visits } =
            self.solve(&bans.iter().map(|&ban| vec![ban]).collect::<Vec<_>>(), STEPS)?;
        self.solved.get_or_init(|| Ok(Evaluator::new(plan)));
        let cost = |(ban, value): (Ban, &f64)| (ban, self.cost(ban.side, values[0] - value));
        Ok(BestPlayFindings { costs: bans.into_iter().zip(&values[1..]).map(cost).collect(), visits })
    }

    /// The win rate that a side loses by doing without all of some options at once.
    pub fn cost_without(&self, side: usize, bans: Vec<Ban>) -> Result<f64> {
        let values = self.solve(&[bans], 0)?.values;
        Ok(self.cost(side, values[0] - values[1]))
    }

    /// What a `fall` in the first side's winnings is to a side's win rate.
    fn cost(&self, side: usize, fall: f64) -> f64 {
        // A win and a loss lie 2 apart, but one who plays alone only wins or does not.
        let span = self.sights.len() as f64;
        fall / if side == 0 { span } else { -span }
    }

    fn solve(&self, bans: &[Vec<Ban>], steps: usize) -> Result<BestPlay> {
        solve(&self.open, bans, steps, &mut Budget::patient().advising(REMEDY)).map_err(|mut error| {
            for problem in error.problems.iter_mut() {
                problem.place.get_or_insert_with(|| self.place.clone());
            }
            error
        })
    }
}
