//! Whose turn it is, and whom he attacks.

use super::cast::FIRST_MAN;
use super::course::{AIM, ATTACK, BEFORE_ROUND, BEFORE_TURN, INITIATIVE, NEW_ROUND, RESUME, TURN};
use super::field::{Combatants, NONE, join_company};
use super::scenes;
use crate::bind::{Binder, NOBODY, ScopeId};
use crate::dice::{Comparison, DiceModifiers, fold_text};
use crate::formula::Arithmetic::{Add, Min, Subtract};
use crate::formula::graph::{DiceTerm, Graph, NodeId, Origin};
use crate::games::duel::fight::Order;
use crate::play::builder::{Changes, PlanBuilder};
use crate::play::routes::PhaseName;
use crate::play::script::scene;

/// Adds a phase that finds the next man to act. It begins the next round too, unless [`NEW_ROUND`] does.
pub(super) fn add_turn(
    graph: &mut Graph,
    builder: &mut PlanBuilder,
    field: &Combatants,
    name: PhaseName,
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
    let mut changes = vec![(field.actor, actor), (field.turn_of, actor)];
    let mut round = field.round;
    let goals = if field.course.has(NEW_ROUND) {
        changes.push((field.cursor, graph.number_if(round_is_over, NONE, first)));
        vec![(round_is_over, Some(field.course.after(TURN)))]
    } else {
        let is_last = graph.is(field.round, max_rounds);
        let (ends, begins) = (graph.and(round_is_over, is_last), graph.number_if(is_last, 0, round_is_over));
        round = changes.push_mut((field.round, graph.apply(Add, field.round, begins))).1;
        if field.course.order == Order::EachRound {
            changes.push((field.cursor, graph.number_if(round_is_over, NONE, first)));
            changes.extend(new_places(graph, field, round_is_over));
            vec![(ends, None), (begins, Some(INITIATIVE))]
        } else {
            let next_round = graph.apply_number(Subtract, first, count);
            changes.push((field.cursor, graph.choose(round_is_over, next_round, first)));
            vec![(ends, None)]
        }
    };
    let exits = field.exits(graph, name, &mut changes, &goals, field.course.or(BEFORE_TURN, AIM));
    builder.phase(name, changes, exits, scenes::turn(field, round));
}

/// Adds the phase [`NEW_ROUND`].
pub(super) fn add_new_round(graph: &mut Graph, builder: &mut PlanBuilder, field: &Combatants, max_rounds: i64) {
    let is_last = graph.is(field.round, max_rounds);
    let begins = graph.not(is_last);
    let mut changes = vec![(field.round, graph.apply(Add, field.round, begins))];
    let mut next = field.course.after(NEW_ROUND);
    if field.course.order == Order::EachRound {
        changes.extend(new_places(graph, field, begins));
        next = field.course.or(BEFORE_ROUND, INITIATIVE);
    }
    let exits = field.exits(graph, NEW_ROUND, &mut changes, &[(is_last, None)], next);
    builder.phase(NEW_ROUND, changes, exits, scene(|_| ()));
}

/// Where a round `is_over`, those who stand are level again, to roll initiative.
fn new_places(graph: &mut Graph, field: &Combatants, is_over: NodeId) -> Changes {
    let (zero, mut changes) = (graph.number(0), Vec::new());
    for (man, own) in field.men.iter().zip(field.men.len() as i64..) {
        let afresh = graph.number_if(man.standing.ending, own, zero);
        changes.push((man.place, graph.choose(is_over, afresh, man.place)));
    }
    changes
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
    let lot = DiceTerm { name: fold_text(0, "target"), modifiers: DiceModifiers::default(), once: false };
    let [target, equals, die] = graph.top(&candidates, lot);
    if let Some(place) = place {
        let origin = Origin { rule: "skirmish.target".into(), word: "lot for the target".into(), side: NOBODY, place };
        graph.credit(die, &origin);
    }
    let passes = graph.not(equals);
    let mut changes = vec![(field.target, graph.only_if(equals, target))];
    let resumes = field.course.has(RESUME).then(|| (graph.and(passes, field.resume), Some(RESUME)));
    let goals: Vec<_> = resumes.into_iter().chain([(passes, Some(TURN))]).collect();
    let exits = field.exits(graph, AIM, &mut changes, &goals, ATTACK);
    builder.phase(AIM, changes, exits, scenes::aim());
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
