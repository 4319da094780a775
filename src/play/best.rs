//! A plan in which someone plays his best. It is solved when it is first played.

use std::sync::{Arc, OnceLock};

use super::builder::{FighterState, PlanBuilder, changes};
use super::effects::{CastTerms, Choosing};
use crate::bind::{Binder, Choice, ValueType};
use crate::error::{Place, Result};
use crate::eval::Evaluator;
use crate::eval::exact::Budget;
use crate::eval::exact::best::{Ban, BestPlay, Decision, DecisionPoint, OpenPlan, PhaseDecisions, Visit, solve};
use crate::eval::plan::Plan;
use crate::formula::graph::{Graph, Node, NodeId};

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

/// The one or two of a cast in which someone plays his best.
pub(crate) struct OpenCast<'a> {
    terms: &'a CastTerms,
    builder: &'a PlanBuilder,
    /// Each one's slots.
    sides: &'a [FighterState],
    spellings: Arc<[String]>,
    place: Place,
}

impl<'a> OpenCast<'a> {
    /// None if no policy is `best`.
    pub fn new(
        binder: &Binder,
        terms: &'a CastTerms,
        builder: &'a PlanBuilder,
        sides: &'a [FighterState],
    ) -> Option<Self> {
        Some(Self { terms, builder, sides, place: binder.best_at.clone()?, spellings: binder.names.spellings() })
    }

    /// The decisions of a phase in which all of the cast are on the stage, and what is won if play ends there.
    pub fn decisions(&self, graph: &mut Graph, choosings: &[Choosing], stake: Option<NodeId>) -> PhaseDecisions {
        let mut points = Vec::new();
        for Choosing { states, settled, made, dice } in choosings {
            let known =
                changes(self.sides, states).into_iter().filter(|change| matches!(graph[change.0], Node::Slot(_)));
            let known = known.map(|(slot, value)| (self.builder.index_of(slot), value)).collect();
            let mut point = DecisionPoint { known, settled: settled.clone(), dice: *dice, ..DecisionPoint::default() };
            for &(side, subject, ref made) in made {
                let (options, sign, is_limited) =
                    (self.terms.choices[subject].options.len(), point.signs.len(), !made.allowed.is_empty());
                point.signs.push(made.is_open);
                let Some(node) = made.best else { continue };
                point.decisions.push(Decision { side, subject, options, node, sign, is_limited });
                point.signs.extend(made.allowed.iter().map(|&may| graph.and(made.is_open, may)));
            }
            points.extend((!point.decisions.is_empty()).then_some(point));
        }
        PhaseDecisions { points, stake }
    }

    /// `plan` gains an index for each input that stands for a decision. `more` gives what a side sees beside counters.
    pub fn unsolved(
        self,
        plan: &mut Plan,
        turns: Vec<PhaseDecisions>,
        clocks: Vec<usize>,
        more: impl Fn(usize) -> Vec<VisibleWord>,
    ) -> BestPlayPlan {
        for (index, decision) in turns.iter().flat_map(PhaseDecisions::decisions).enumerate() {
            plan.graph.replace(decision.node, Node::Input(index, (0, decision.options as i64 - 1)));
        }
        let sights =
            (0..self.sides.len()).map(|side| more(side).into_iter().chain(self.counters_seen_by(side)).collect());
        let (open, sights) = (OpenPlan { plan: plan.clone(), turns, clocks }, sights.collect());
        BestPlayPlan { open, choices: self.terms.choices.clone(), sights, place: self.place, solved: OnceLock::new() }
    }

    fn counters_seen_by(&self, side: usize) -> Vec<VisibleWord> {
        let mut sights = Vec::new();
        for (lead, standing) in
            [("", side), ("foe.", 1 - side)].into_iter().filter_map(|(lead, man)| Some((lead, self.sides.get(man)?)))
        {
            let counters = self.terms.counters.iter().zip(&standing.counters).filter(|it| it.0.mark.is_none());
            for (counter, &slot) in counters.filter(|(counter, _)| lead.is_empty() || !counter.is_shared()) {
                let names = matches!(counter.value_type, ValueType::Name(_)).then(|| self.spellings.clone());
                let seen = WordSource::Slot(self.builder.index_of(slot), names);
                sights.push(VisibleWord { word: format!("{lead}{}", counter.name), seen });
            }
        }
        sights
    }
}

impl BestPlayPlan {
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
        let BestPlay { plan, values, visits } = self.solve(&bans, STEPS)?;
        self.solved.get_or_init(|| Ok(Evaluator::new(plan)));
        // A win and a loss lie 2 apart, but one who plays alone only wins or does not.
        let span = self.sights.len() as f64;
        let cost = |(ban, value): (Ban, &f64)| (ban, (values[0] - value) / if ban.side == 0 { span } else { -span });
        Ok(BestPlayFindings { costs: bans.into_iter().zip(&values[1..]).map(cost).collect(), visits })
    }

    fn solve(&self, bans: &[Ban], steps: usize) -> Result<BestPlay> {
        solve(&self.open, bans, steps, &mut Budget::patient().advising(REMEDY)).map_err(|mut error| {
            for problem in error.problems.iter_mut() {
                problem.place.get_or_insert_with(|| self.place.clone());
            }
            error
        })
    }
}
