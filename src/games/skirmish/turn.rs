//! Whose turn it is, and whom he attacks.

use super::field::{AIM, ATTACK, Combatants, FIRST_MAN, INITIATIVE, NONE, TURN, join_company};
use super::scenes;
use crate::bind::{Binder, NOBODY, ScopeId};
use crate::dice::{Comparison, DiceModifiers, PoolQuery, fold_text};
use crate::eval::plan::Route;
use crate::formula::Arithmetic::{Add, Max, Min, Subtract};
use crate::formula::graph::{DiceTerm, Graph, Node, NodeId, Origin};
use crate::play::builder::PlanBuilder;
use crate::play::routes::Exits;

/// Adds the phase [`TURN`], which finds the next man to act.
pub(super) fn add_turn(
    graph: &mut Graph,
    builder: &mut PlanBuilder,
    field: &Combatants,
    each_round: bool,
    max_rounds: i64,
) {
    let count = field.men.len() as i64;
    // Those who have had their turn come a whole round later, and the fallen later still.
    let mut dues = Vec::new();
    for man in &field.men {
        let is_to_come = graph.compare(Comparison::More, man.place, field.cursor);
        let later = graph.apply_number(Add, man.place, count);
        let due = graph.choose(is_to_come, man.place, later);
        dues.push(graph.number_if(man.standing.ending, 2 * count, due));
    }
    let first = dues[1..].iter().fold(dues[0], |first, &due| graph.apply(Min, first, due));
    let zero = graph.number(0);
    let actor = (0..).zip(&dues).skip(1).fold(zero, |actor, (man, &due)| {
        let is_first = graph.compare(Comparison::Equal, due, first);
        graph.number_if(is_first, man, actor)
    });
    let round_is_over = graph.between(first, count, i64::MAX);
    let is_last = graph.is(field.round, max_rounds);
    let ends = graph.and(round_is_over, is_last);
    let begins = graph.number_if(is_last, 0, round_is_over);
    let round = graph.apply(Add, field.round, begins);
    let mut changes = vec![(field.round, round)];
    let mut routes = vec![(ends, Route::End)];
    let lull = if each_round {
        changes.push((field.cursor, graph.number_if(round_is_over, NONE, first)));
        for (man, own) in field.men.iter().zip(count..) {
            let afresh = graph.number_if(man.standing.ending, own, zero);
            changes.push((man.place, graph.choose(round_is_over, afresh, man.place)));
        }
        routes.push((begins, Route::Next(INITIATIVE)));
        round_is_over
    } else {
        let next_round = graph.apply_number(Subtract, first, count);
        changes.push((field.cursor, graph.choose(round_is_over, next_round, first)));
        ends
    };
    changes.extend([(field.actor, actor), (field.lulls, graph.apply(Add, field.lulls, lull))]);
    builder.phase(TURN, changes, Exits::new(graph, &routes, Route::Now(AIM)), scenes::turn(field, round));
}

/// Adds the phase [`AIM`]. `at_rest` is everyone, and `so_far` the attacks before this one.
pub(super) fn add_aim<'r>(
    binder: &mut Binder<'r>,
    builder: &mut PlanBuilder,
    field: &Combatants<'r>,
    at_rest: &[ScopeId],
    so_far: NodeId,
) {
    let candidates = candidates(binder, field, at_rest, so_far);
    let place = binder.rules.setting("skirmish.target").map(|target| target.place.clone());
    let graph = &mut binder.graph;
    let best = graph.extreme(Max, &candidates);
    let (mut equals, mut counts) = (graph.number(0), Vec::new());
    for (is_open, worth) in candidates {
        let is_best = graph.compare(Comparison::Equal, worth, best);
        let is_equal = graph.and(is_open, is_best);
        equals = graph.apply(Add, equals, is_equal);
        counts.push(equals);
    }
    let one = graph.number(1);
    let sides = graph.apply(Max, equals, one);
    let term = DiceTerm { name: fold_text(0, "target"), modifiers: DiceModifiers::default(), once: false };
    let die = graph.add(Node::Dice { term, count: one, sides, query: PoolQuery::Sum });
    if let Some(place) = place {
        let origin = Origin { rule: "skirmish.target".into(), word: "lot for the target".into(), side: NOBODY, place };
        graph.credit(die, &origin);
    }
    let has_a_choice = graph.between(equals, 2, i64::MAX);
    let lot = graph.choose(has_a_choice, die, one);
    // He is the first with so many equals up to him, so we count those before.
    let before: Vec<_> =
        counts[..counts.len() - 1].iter().map(|&count| graph.compare(Comparison::Less, count, lot)).collect();
    let target = graph.sum(before);
    let passes = graph.not(equals);
    let changes = [(field.target, graph.only_if(equals, target)), (field.lulls, graph.apply(Add, field.lulls, passes))];
    let exits = Exits::new(graph, &[(passes, Route::Next(TURN))], Route::Now(ATTACK));
    builder.phase(AIM, changes.into(), exits, scenes::aim());
}

/// For each man: whether the actor may attack him, and what he is worth as a target.
fn candidates<'r>(
    binder: &mut Binder<'r>,
    field: &Combatants<'r>,
    at_rest: &[ScopeId],
    so_far: NodeId,
) -> Vec<(NodeId, NodeId)> {
    let (mut actor, standing) = field.man_at(binder, field.actor);
    field.terms.stand(&mut binder.graph, &mut actor, &standing, so_far, false);
    let each = field.men.iter().enumerate().map(|(index, man)| {
        // Dice in `target` are rolled for each foe.
        actor.side = FIRST_MAN + field.men.len() + index;
        let foe = field.bystander(binder, index, so_far);
        let pair = binder.enter_pair([actor.clone(), foe]);
        let seats = [field.actor, binder.graph.number(index as i64)];
        for (who, seat) in pair.into_iter().zip(seats) {
            let member = field.member(&mut binder.graph, who, seat);
            join_company(binder, member, at_rest[0]);
        }
        field.terms.counters.share(binder, pair[0], &standing.counters, &pair);
        let reaches = binder.holds(pair[0], "reaches");
        let worth = binder.ranking(pair[0], "target");
        let graph = &mut binder.graph;
        let is_another = graph.compare(Comparison::Unequal, seats[0], seats[1]);
        let is_there = graph.and(man.stands, is_another);
        (graph.and(is_there, reaches), worth)
    });
    each.collect()
}
