//! A fight in which someone plays his best, as the solver is asked it.

use super::{Fight, exchange::Exchange};
use crate::eval::exact::best::{Decision, OpenPlan, PhaseDecisions};
use crate::eval::plan::Plan;
use crate::formula::Arithmetic;
use crate::formula::graph::{Graph, Node};
use crate::play::best::{Seen, Sight, Unsolved};
use crate::play::slots::slot_of;

impl Fight<'_> {
    /// None if no policy is `best`. `plan` is the fight's, and gains an index for each input that stands for a decision.
    pub(super) fn unsolved(
        &self,
        plan: &mut Plan,
        place: Option<crate::error::Place>,
        spellings: std::sync::Arc<[String]>,
    ) -> Option<Unsolved> {
        let place = place?;
        let exchanges = Vec::from_iter(self.teller.exchanges());
        let turns = Vec::from_iter(
            exchanges.iter().map(|exchange| exchange.map(|it| self.turn(&mut plan.graph, it)).unwrap_or_default()),
        );
        for (index, decision) in turns.iter().flat_map(|turn| &turn.decisions).enumerate() {
            plan.graph.replace(decision.node, Node::Input(index, (0, decision.options as i64 - 1)));
        }
        let sights = [0, 1].map(|side| {
            let attacks = exchanges.iter().map(|exchange| exchange.is_some_and(|it| it.blows[side].is_some()).into());
            let mut sights = vec![Sight { word: "attacking".to_owned(), seen: Seen::Truth(attacks.collect()) }];
            for (lead, standing) in [("", &self.sides[side]), ("foe.", &self.sides[1 - side])] {
                let counters = self.terms.counters.iter().zip(&standing.counters);
                sights.extend(counters.filter(|(counter, _)| lead.is_empty() || !counter.is_shared()).map(
                    |(counter, &id)| {
                        let names =
                            matches!(counter.value_type, crate::bind::ValueType::Name(_)).then(|| spellings.clone());
                        Sight {
                            word: format!("{lead}{}", counter.name),
                            seen: Seen::Slot(slot_of(&plan.graph, id), names),
                        }
                    },
                ));
            }
            sights
        });
        let clocks = self.sides.iter().map(|side| slot_of(&plan.graph, side.turn)).collect();
        Some(Unsolved::new(OpenPlan { plan: plan.clone(), turns, clocks }, self.terms.choices.clone(), sights, place))
    }

    fn turn(&self, graph: &mut Graph, exchange: &Exchange) -> PhaseDecisions {
        let mut turn = PhaseDecisions::default();
        for (side, chosen) in exchange.chosen.iter().enumerate() {
            for (subject, (choice, chosen)) in self.terms.choices.iter().zip(chosen).enumerate() {
                let (options, sign) = (choice.options.len(), turn.signs.len());
                turn.decisions.extend(chosen.best.map(|node| Decision { side, subject, options, node, sign }));
                turn.signs.push(chosen.is_open);
            }
        }
        let [first_falls, second_falls] = exchange.after.each_ref().map(|side| graph.holds(side.ending));
        PhaseDecisions { stake: Some(graph.apply(Arithmetic::Subtract, second_falls, first_falls)), ..turn }
    }
}
