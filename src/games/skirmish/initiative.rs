//! The order in which the men attack. Each roll parts those who have tied so far.

use super::field::{Field, LOTS, TURN};
use crate::bind::{Binder, ScopeId};
use crate::dice::{Comparison, DiceModifiers, fold, fold_text};
use crate::eval::plan::{LAST_RETRY, Phase, Route};
use crate::formula::Arithmetic::{Add, Max};
use crate::formula::graph::{Graph, Node, NodeId, Term};
use crate::play::slots::sets;

/// Few faces keep a round of lots cheap to solve.
const LOT_SIDES: i64 = 4;

/// One roll for the order.
#[derive(Debug, Clone)]
pub(super) struct Sorting {
    /// For each man: 1 if he is tied with another, what he rolls if so, and his place after it.
    pub tied: Vec<NodeId>,
    pub rolls: Vec<NodeId>,
    pub places: Vec<NodeId>,
    /// 1 if some are still tied.
    unsettled: NodeId,
}

/// The phases [`super::field::INITIATIVE`] and [`LOTS`], and what a story needs of each.
pub(super) fn phases(binder: &mut Binder, field: &Field, men: &[ScopeId]) -> [(Phase, Sorting); 2] {
    let rolls = Vec::from_iter(men.iter().map(|&who| binder.ranking(who, "initiative")));
    let graph = &mut binder.graph;
    let retry = graph.add(Node::Retry);
    let last = graph.is(retry, LAST_RETRY);
    // Without dice, a hundred more tries would part nobody.
    let may_change = graph.reaches(rolls.clone(), |node| matches!(node, Node::Dice { term, .. } if !term.once));
    let gives_up = if may_change { last } else { graph.number(1) };
    let lots = (0..men.len() as u64).map(|man| {
        let term = Term { name: fold(fold_text(0, "lot"), man), modifiers: DiceModifiers::default(), once: false };
        let lot = graph.die(term, LOT_SIDES);
        // No run will see a hundred ties of lots, but the loop must have its bound.
        graph.number_if(last, man as i64, lot)
    });
    let lots = lots.collect();
    let never = graph.number(0);
    [(rolls, gives_up), (lots, never)].map(|(rolls, gives_up)| {
        let sorting = Sorting::new(graph, field, rolls);
        let retries = graph.apply_number(Add, gives_up, 1);
        let route = graph.only_if(sorting.unsettled, retries);
        let sets = sets(graph, field.men.iter().map(|man| man.place).zip(sorting.places.clone()));
        let mut routes = vec![Route::Now(TURN), Route::Stay];
        routes.extend((gives_up != never).then_some(Route::Now(LOTS)));
        (Phase { sets, route, routes }, sorting)
    })
}

impl Sorting {
    fn new(graph: &mut Graph, field: &Field, rolls: Vec<NodeId>) -> Self {
        let count = field.men.len();
        let zero = graph.number(0);
        let pairs = (0..count).flat_map(|a| (a + 1..count).map(move |b| [a, b]));
        let mut tied = vec![zero; count];
        let level = Vec::from_iter(pairs.map(|pair| {
            let [a, b] = pair.map(|man| field.men[man].place);
            let is_level = graph.compare(Comparison::Equal, a, b);
            pair.into_iter().for_each(|man| tied[man] = graph.apply(Max, tied[man], is_level));
            (pair, is_level)
        }));
        let rolls = Vec::from_iter(rolls.into_iter().zip(&tied).map(|(roll, &tied)| graph.only_if(tied, roll)));
        let mut places = Vec::from_iter(field.men.iter().map(|man| man.place));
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
