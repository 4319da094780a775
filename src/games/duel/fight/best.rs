//! A fight in which someone plays his best, as the solver is asked it.

use super::exchange::Exchange;
use super::pair::Fight;
use crate::bind::{Binder, ValueType};
use crate::eval::exact::best::{Decision, OpenPlan, PhaseDecisions};
use crate::eval::plan::Plan;
use crate::formula::Arithmetic;
use crate::formula::graph::Node;
use crate::play::best::{BestPlayPlan, VisibleWord, WordSource};

/// None if no policy is `best`. `plan` is the fight's, and gains an index for each input that stands for a decision.
pub(super) fn unsolved(fight: &Fight, plan: &mut Plan, binder: &Binder) -> Option<BestPlayPlan> {
    let (place, spellings) = (binder.best_at.clone()?, binder.names.spellings());
    let exchanges: Vec<Option<&Exchange>> =
        fight.builder.phase_names().map(|name| fight.exchanges.get(&name)).collect();
    let mut turns = Vec::new();
    for (name, exchange) in fight.builder.phase_names().zip(&exchanges) {
        let wins = fight.outcomes.get(&name).map(|after| fight.wins(&mut plan.graph, after));
        let stake = wins.map(|[first, second]| plan.graph.apply(Arithmetic::Subtract, first, second));
        turns.push(PhaseDecisions { stake, ..exchange.map(|it| turn(fight, it)).unwrap_or_default() });
    }
    for (index, decision) in turns.iter().flat_map(|turn| &turn.decisions).enumerate() {
        plan.graph.replace(decision.node, Node::Input(index, (0, decision.options as i64 - 1)));
    }
    let sights = [0, 1].map(|side| {
        let attacks = exchanges.iter().map(|exchange| exchange.is_some_and(|it| it.blows[side].is_some()).into());
        let mut sights = vec![VisibleWord { word: "attacking".to_owned(), seen: WordSource::Truth(attacks.collect()) }];
        for (lead, standing) in [("", &fight.sides[side]), ("foe.", &fight.sides[1 - side])] {
            let counters = fight.terms.counters.iter().zip(&standing.counters).filter(|it| it.0.mark.is_none());
            for (counter, &slot) in counters.filter(|(counter, _)| lead.is_empty() || !counter.is_shared()) {
                let names = matches!(counter.value_type, ValueType::Name(_)).then(|| spellings.clone());
                let seen = WordSource::Slot(fight.builder.index_of(slot), names);
                sights.push(VisibleWord { word: format!("{lead}{}", counter.name), seen });
            }
        }
        sights
    });
    let clocks = fight.sides.iter().map(|side| fight.builder.index_of(side.count)).collect();
    Some(BestPlayPlan::new(OpenPlan { plan: plan.clone(), turns, clocks }, fight.terms.choices.clone(), sights, place))
}

fn turn(fight: &Fight, exchange: &Exchange) -> PhaseDecisions {
    let mut turn = PhaseDecisions::default();
    for (side, chosen) in exchange.chosen.iter().enumerate() {
        for (subject, (choice, chosen)) in fight.terms.choices.iter().zip(chosen).enumerate() {
            let (options, sign) = (choice.options.len(), turn.signs.len());
            turn.decisions.extend(chosen.best.map(|node| Decision { side, subject, options, node, sign }));
            turn.signs.push(chosen.is_open);
        }
    }
    turn
}
