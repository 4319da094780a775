//! Who attacks when: initiative, and the four orders as phases.

use super::Fight;
use super::attack::Attack;
use super::tell::Scene;
use crate::bind::{Binder, ScopeId};
use crate::dice::{Comparison, DiceModifiers, fold_text};
use crate::eval::plan::{LAST_RETRY, Phase, Route};
use crate::formula::Arithmetic;
use crate::formula::graph::{Node, NodeId, Term};
use crate::play::slots::slot_of;

/// The rule `order`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Order {
    Alternate,
    EachRound,
    Contested,
    Together,
}

impl Order {
    pub fn bind(binder: &mut Binder, referee: ScopeId) -> Self {
        let names = ["alternate", "each_round", "contested", "together"];
        [Self::Alternate, Self::EachRound, Self::Contested, Self::Together]
            [binder.choice(referee, "order", "order", &names)]
    }
}

/// The phases, where initiative is rolled. Each side's attack follows, and then each one's answer.
const INITIATIVE: usize = 0;
const COIN: usize = 1;
const ATTACKS: [usize; 2] = [2, 3];
const ANSWERS: [usize; 2] = [4, 5];
/// Who attacks in each of those pairs.
const SIDES: [[bool; 2]; 2] = [[true, false], [false, true]];

pub(super) fn phases<'r>(fight: &mut Fight<'r>, binder: &mut Binder<'r>, order: Order) -> Vec<Phase> {
    if order == Order::Together {
        let attack = Attack::bind(fight, binder, [true; 2]);
        let phase = attack.phase(0, 0);
        fight.teller.scenes.push(Scene::Attack(attack.exchange.into()));
        return vec![phase];
    }
    let mut phases = initiative(fight, binder, order != Order::Alternate);
    let mut attacks = Vec::from(SIDES.map(|attacking| Attack::bind(fight, binder, attacking)));
    fight.may_strike_again = attacks.iter().any(|attack| binder.bounds(attack.exchange.again).most > 0);
    // What is best in an answer may not be so in the attack that opens a round.
    if order == Order::EachRound && binder.best_at.is_some() {
        attacks.extend(SIDES.map(|attacking| Attack::bind(fight, binder, attacking)));
    }
    let thens: &[usize] = match order {
        Order::Alternate => &[ATTACKS[1], ATTACKS[0]],
        Order::EachRound => &[ANSWERS[1], ANSWERS[0], INITIATIVE, INITIATIVE],
        _ => &[INITIATIVE, INITIATIVE],
    };
    for (attack, &then) in attacks.iter().cycle().zip(thens) {
        let phase = attack.phase(phases.len(), then);
        fight.teller.scenes.push(Scene::Attack(attack.exchange.clone().into()));
        phases.push(phase);
    }
    phases
}

/// The roll for initiative, and the coin that ends a long run of ties.
fn initiative<'r>(fight: &mut Fight<'r>, binder: &mut Binder<'r>, recurs: bool) -> Vec<Phase> {
    let so_far =
        if recurs { binder.graph.apply_number(Arithmetic::Subtract, fight.tick, 1) } else { binder.graph.number(0) };
    let pair = fight.terms.enter(binder, fight.scopes.clone(), &fight.sides, so_far, [false; 2]);
    let [a, b] = pair.map(|who| binder.ranking(who, "initiative"));
    let graph = &mut binder.graph;
    let retry = graph.add(Node::Retry);
    let last = graph.is(retry, LAST_RETRY);
    let (tie, second, tied) = (
        graph.compare(Comparison::Equal, a, b),
        graph.compare(Comparison::Less, a, b),
        graph.apply_number(Arithmetic::Add, last, 2),
    );
    let route = graph.choose(tie, tied, second);
    let toss = graph.die(Term { name: fold_text(0, "coin"), modifiers: DiceModifiers::default(), once: false }, 2);
    let coin = graph.is(toss, 2);
    let leader = graph.apply_number(Arithmetic::Add, second, 1);
    let winners = [graph.number_if(tie, 0, leader), toss];

    let second_strikes = if fight.second_waits { Route::Next(ATTACKS[1]) } else { Route::Now(ATTACKS[1]) };
    let mut phase = |route: NodeId, winner: NodeId| Phase {
        sets: vec![(
            slot_of(graph, fight.first),
            if recurs { graph.choose(fight.first, fight.first, winner) } else { winner },
        )],
        route,
        routes: vec![Route::Now(ATTACKS[0]), second_strikes, Route::Stay, Route::Now(COIN)],
    };
    let phases = vec![phase(route, winners[0]), phase(coin, winners[1])];
    fight.teller.scenes.extend([Scene::Initiative([a, b]), Scene::Coin(coin)]);
    phases
}
