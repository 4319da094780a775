//! One man's attack on another, and what it changes in the field.

use super::field::{AIM, ATTACK, Combatants, GROUPS, NONE, TURN};
use super::scenes;
use crate::bind::{Binder, CrowdMember, ScopeId};
use crate::dice::Comparison;
use crate::eval::plan::Route;
use crate::formula::Arithmetic::{Add, Max, Subtract};
use crate::formula::graph::{Graph, NodeId};
use crate::games::duel::fight::choices::counted;
use crate::games::duel::fight::exchange::Exchange;
use crate::play::builder::{Changes, FighterState, PlanBuilder};
use crate::play::routes::Exits;

const ATTACKING: [bool; 2] = [true, false];

/// Adds the phase [`ATTACK`]. `at_rest` is everyone, as those who take no part are seen.
pub(super) fn add_phase<'r>(
    binder: &mut Binder<'r>,
    builder: &mut PlanBuilder,
    field: &Combatants<'r>,
    at_rest: &[ScopeId],
) {
    let seats = [field.actor, field.target];
    let [(attacker, his), (foe, foes)] = seats.map(|seat| field.man_at(binder, seat));
    let before = [his, foes];
    let pair = field.terms.enter(binder, [attacker, foe], &before, field.attacks, ATTACKING);
    gather(binder, field, pair, at_rest);
    let exchange = Exchange::bind(binder, &field.terms, pair, &before, ATTACKING);
    let graph = &mut binder.graph;
    let mut changes = men_after(graph, field, &before, &exchange.after);
    let fallen = [0, 1].map(|role| changed(graph, seats[role], before[role].ending, exchange.after[role].ending));
    for (man, index) in field.men.iter().zip(0..) {
        changes.push((man.fell_in, by_role(graph, fallen, index, [field.round; 2], man.fell_in)));
    }
    let weakened = fallen.map(|fallen| graph.lookup(fallen, field.cast.by_man(|man| man.side)));
    let mut sides_left = graph.number(0);
    for (side, &strength) in (0..).zip(&field.strengths) {
        let losses = weakened.map(|weakened| graph.is(weakened, side));
        let losses = graph.sum(losses);
        let left = graph.apply(Subtract, strength, losses);
        changes.push((strength, graph.apply_number(Max, left, 0)));
        let stands = graph.between(left, 1, i64::MAX);
        sides_left = graph.apply(Add, sides_left, stands);
    }
    changes.extend(skips(graph, field, &exchange));
    changes.extend(options_taken(graph, field, &exchange));
    let fell = graph.or(exchange.after[0].ending, exchange.after[1].ending);
    let stopped = graph.number_if(fell, 0, exchange.draw);
    // The next attack has a target of its own, and states that differ only in the last one would be solved twice.
    changes.extend([(field.stopped, stopped), (field.target, graph.number(0))]);
    let is_decided = graph.between(sides_left, 0, 1);
    let over = graph.or(is_decided, stopped);
    let again = graph.number_if(exchange.after[0].ending, 0, exchange.again);
    let exits = Exits::new(graph, &[(over, Route::End), (again, Route::Next(AIM))], Route::Next(TURN));
    builder.phase(ATTACK, changes, exits, scenes::attack(&field.terms, exchange));
}

/// Makes a crowd of the two, as they are in the attack, and of the others.
fn gather(binder: &mut Binder, field: &Combatants, pair: [ScopeId; 2], at_rest: &[ScopeId]) {
    let graph = &mut binder.graph;
    let seats = [field.actor, field.target];
    let mut members = Vec::from([0, 1].map(|role| field.member(graph, pair[role], seats[role])));
    for ((&who, man), index) in at_rest.iter().zip(&field.men).zip(0..) {
        let seat = graph.number(index);
        let present = seats.into_iter().fold(man.stands, |present, taken| {
            let is_another = graph.compare(Comparison::Unequal, taken, seat);
            graph.and(present, is_another)
        });
        members.push(CrowdMember { present, rolls: false, ..field.member(graph, who, seat) });
    }
    binder.gather(GROUPS, &members, pair.len());
}

/// Each slot of a man's standing, and its value after the attack.
fn men_after(graph: &mut Graph, field: &Combatants, before: &[FighterState; 2], after: &[FighterState; 2]) -> Changes {
    let parts = |standing: &FighterState| standing.values().collect::<Vec<_>>();
    let (before, after) = (before.each_ref().map(parts), after.each_ref().map(parts));
    let slots: Vec<_> = field.men.iter().map(|man| parts(&man.standing)).collect();
    let mut changes = Vec::new();
    for part in 0..before[0].len() {
        let values = [0, 1].map(|role| after[role][part]);
        // A shared counter is one slot for everyone.
        if slots[0][part] == slots[1][part] {
            changes.push((slots[0][part], values[0]));
            continue;
        }
        let seats = [field.actor, field.target];
        let movers = [0, 1].map(|role| changed(graph, seats[role], before[role][part], values[role]));
        let each =
            slots.iter().zip(0..).map(|(slots, man)| (slots[part], by_role(graph, movers, man, values, slots[part])));
        changes.extend(each);
    }
    changes
}

/// His seat if a value of his changes, and else nobody's. Where it never does, no man's slot need look.
fn changed(graph: &mut Graph, seat: NodeId, before: NodeId, after: NodeId) -> NodeId {
    let stays = graph.compare(Comparison::Equal, before, after);
    graph.number_if(stays, NONE, seat)
}

/// The value that goes with the one of two seats that is his, or else `otherwise`.
fn by_role(graph: &mut Graph, seats: [NodeId; 2], man: i64, values: [NodeId; 2], otherwise: NodeId) -> NodeId {
    seats.into_iter().zip(values).fold(otherwise, |otherwise, (seat, value)| {
        let is_his = graph.is(seat, man);
        graph.choose(is_his, value, otherwise)
    })
}

fn skips(graph: &mut Graph, field: &Combatants, exchange: &Exchange) -> Changes {
    let Some(blow) = &exchange.blows[0] else { return Vec::new() };
    let fighter = graph.lookup(field.actor, field.cast.by_man(|man| man.fighter));
    let mut changes = Vec::new();
    for (index, counts) in (0..).zip(&field.skipped) {
        for (reason, &so_far) in (1..).zip(counts) {
            let (is_he, is_why) = (graph.is(fighter, index), graph.is(blow.skipped, reason));
            let skips = graph.and(is_he, is_why);
            changes.push((so_far, graph.apply(Add, so_far, skips)));
        }
    }
    changes
}

fn options_taken(graph: &mut Graph, field: &Combatants, exchange: &Exchange) -> Changes {
    let fighters = [field.actor, field.target].map(|seat| graph.lookup(seat, field.cast.by_man(|man| man.fighter)));
    let mut changes = Vec::new();
    for (index, counts) in (0..).zip(&field.chosen) {
        let next = fighters.iter().zip(&exchange.chosen).fold(counts.clone(), |so_far, (&fighter, chosen)| {
            let is_he = graph.is(fighter, index);
            counted(graph, &field.terms.choices, chosen, &so_far, Some(is_he))
        });
        changes.extend(counts.iter().copied().zip(next));
    }
    changes
}
