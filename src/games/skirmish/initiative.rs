//! The order in which the men attack. Each roll parts those who have tied so far.

use super::course::{BEFORE_ROUND, INITIATIVE, LOTS, TURN};
use super::field::Combatants;
use super::scenes;
use crate::bind::{Binder, ScopeId};
use crate::dice::{Comparison, DiceModifiers, fold, fold_text};
use crate::eval::plan::{LAST_RETRY, Route};
use crate::formula::Arithmetic::{Add, Max};
use crate::formula::graph::{DiceTerm, Graph, Node, NodeId};
use crate::games::duel::fight::Order;
use crate::play::builder::PlanBuilder;
use crate::play::cast::pairs;
use crate::play::routes::Exits;

/// Few faces keep a round of lots cheap to solve.
const LOT_SIDES: i64 = 4;

/// The graph nodes of one roll for initiative, which breaks ties among the men who are level so far.
#[derive(Debug, Clone)]
struct InitiativeRoll {
    /// For each man, 1 if he is tied with another and so rolls.
    tied: Vec<NodeId>,
    rolls: Vec<NodeId>,
    /// Each man's place in the order of initiative after this roll.
    places: Vec<NodeId>,
    /// 1 if some are still tied.
    unsettled: NodeId,
}

/// Adds the phases [`INITIATIVE`] and [`LOTS`].
pub(super) fn add_phases(binder: &mut Binder, builder: &mut PlanBuilder, field: &Combatants, men: &[ScopeId]) {
    let rolls: Vec<_> = men.iter().map(|&who| binder.ranking(who, "initiative")).collect();
    let graph = &mut binder.graph;
    let retry = graph.add(Node::Retry);
    let last = graph.is(retry, LAST_RETRY);
    // Without dice, a hundred more tries would part nobody.
    let may_change = graph.reaches(rolls.clone(), |node| matches!(node, Node::Dice { term, .. } if !term.once));
    let gives_up = if may_change { last } else { graph.number(1) };
    let lots = (0..men.len() as u64).map(|man| {
        let term = DiceTerm { name: fold(fold_text(0, "lot"), man), modifiers: DiceModifiers::default(), once: false };
        let lot = graph.die(term, LOT_SIDES);
        // No run will see a hundred ties of lots, but the loop must have its bound.
        graph.number_if(last, man as i64, lot)
    });
    let lots = lots.collect();
    let [by_roll, by_lot] = [rolls, lots].map(|rolls| InitiativeRoll::new(graph, field, rolls));
    let changes =
        |sorting: &InitiativeRoll| field.men.iter().map(|man| man.place).zip(sorting.places.clone()).collect();

    let onward =
        Route::Now(if field.course.order == Order::EachRound { TURN } else { field.course.or(BEFORE_ROUND, TURN) });
    let tries_again = graph.number_if(gives_up, 0, by_roll.unsettled);
    let exits = Exits::new(graph, &[(tries_again, Route::Stay), (by_roll.unsettled, Route::Now(LOTS))], onward);
    let scene = scenes::initiative(field, [&by_roll.tied, &by_roll.rolls, &by_roll.places]);
    builder.phase(INITIATIVE, changes(&by_roll), exits, scene);

    let exits = Exits::new(graph, &[(by_lot.unsettled, Route::Stay)], onward);
    builder.phase(LOTS, changes(&by_lot), exits, scenes::lots(field, &by_lot.places));
}

impl InitiativeRoll {
    fn new(graph: &mut Graph, field: &Combatants, rolls: Vec<NodeId>) -> Self {
        let count = field.men.len();
        let zero = graph.number(0);
        let mut places: Vec<_> = field.men.iter().map(|man| man.place).collect();
        let (mut tied, mut level) = (vec![zero; count], Vec::new());
        for [a, b] in pairs(count) {
            let is_level = graph.compare(Comparison::Equal, places[a], places[b]);
            for man in [a, b] {
                tied[man] = graph.apply(Max, tied[man], is_level);
            }
            level.push(([a, b], is_level));
        }
        let rolls: Vec<_> = rolls.into_iter().zip(&tied).map(|(roll, &tied)| graph.only_if(tied, roll)).collect();
        let mut unsettled = zero;
        for ([a, b], is_level) in level {
            let mut holds = |comparison| {
                let compared = graph.compare(comparison, rolls[a], rolls[b]);
                graph.and(is_level, compared)
            };
            let [behind, ahead, alike] = [Comparison::Less, Comparison::More, Comparison::Equal].map(&mut holds);
            places[a] = graph.apply(Add, places[a], behind);
            places[b] = graph.apply(Add, places[b], ahead);
            unsettled = graph.apply(Max, unsettled, alike);
        }
        Self { tied, rolls, places, unsettled }
    }
}
