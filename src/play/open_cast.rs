//! A cast in which someone plays his best, as the solver is asked it.

use std::sync::Arc;

use super::best::{BestPlayPlan, VisibleWord, WordSource};
use super::builder::{FighterState, PlanBuilder, changes};
use super::effects::{CastTerms, Choosing};
use crate::bind::{Binder, ValueType};
use crate::error::Place;
use crate::eval::exact::best::{Decision, DecisionPoint, OpenPlan, PhaseDecisions};
use crate::eval::plan::Plan;
use crate::formula::graph::{Graph, Node, NodeId};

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
        BestPlayPlan::new(open, self.terms.choices.clone(), sights, self.place)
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
