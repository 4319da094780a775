//! One man's attack on another, and what it changes in the field.

use super::course::{AIM, ATTACK, RESUME, TURN};
use super::field::{Combatants, GROUPS};
use super::moments::{self, PhaseEnd};
use super::scenes;
use super::seats::{Seated, by_role, changed};
use crate::bind::{Binder, CrowdMember, ScopeId};
use crate::formula::Arithmetic::{Add, Max, Subtract};
use crate::formula::graph::{Graph, NodeId};
use crate::games::duel::fight::exchange::Exchange;
use crate::games::duel::fight::{OUT_OF_TURN, Order};
use crate::play::builder::{Changes, FighterState, PlanBuilder};
use crate::play::effects::Choosing;

const ATTACKING: [bool; 2] = [true, false];

/// Adds the phase [`ATTACK`]. `at_rest` is everyone, as those who take no part are seen.
pub(super) fn add_phase<'r>(
    binder: &mut Binder<'r>,
    builder: &mut PlanBuilder,
    field: &Combatants<'r>,
    at_rest: &[ScopeId],
) {
    let (terms, falls_wait) = (&field.terms, field.course.order == Order::Together);
    let seated = Seated::new(binder, field, &[field.actor, field.target]);
    let before = [0, 1].map(|role| seated.men[role].1.clone());
    let pair = terms.enter(binder, [0, 1].map(|role| seated.men[role].0.clone()), &before, field.attacks, ATTACKING);
    gather(binder, field, &seated, pair, at_rest);
    let out_of_turn = binder.graph.holds(field.resume);
    let exchange = Exchange::bind(binder, terms, pair, &before, ATTACKING, out_of_turn);
    let (mut stage, mut states) = seated.stage(binder, field, field.attacks, ATTACKING[0]);
    for role in 0..2 {
        states[role] = exchange.after[role].clone();
        if falls_wait {
            states[role].ending = before[role].ending;
            let meets = binder.graph.number_if(before[role].ending, 0, exchange.after[role].ending);
            terms.meet_ending(&mut binder.graph, &mut states[role], meets, true);
        }
        stage.men[role].scope.earlier = Some(pair[role]);
    }
    for man in &mut stage.men {
        man.scope.offer(OUT_OF_TURN, out_of_turn);
    }
    let struck = states.clone();
    let mut moment = terms.moment(binder, stage, states, "attack");
    moment.falls_wait = falls_wait;
    exchange.play_effects(binder, &mut moment);

    let graph = &mut binder.graph;
    let mut end = PhaseEnd::new(seated.everyone_after(graph, field, &moment.states), moment.count(graph, &field.fired));
    if moment.states.iter().zip(&struck).all(|(now, struck)| now.ending == struck.ending) {
        end.strengths = Some(losses(graph, field, &before, &moment.states, &mut end.changes));
    }
    end.changes.extend(skips(graph, field, &exchange));
    let choosings = [vec![Choosing::of_all(&exchange.chosen)], moment.choosings].concat();
    end.changes.extend(moments::options_taken(graph, field, &seated, &choosings));
    let fell = graph.or(exchange.after[0].ending, exchange.after[1].ending);
    let stopped = *end.draw.insert(graph.number_if(fell, 0, exchange.draw));
    // The next attack has a target of its own, and states that differ only in the last one would be solved twice.
    end.changes.extend([(field.stopped, stopped), (field.target, graph.number(0))]);
    let again = graph.number_if(moment.states[0].ending, 0, exchange.again);
    let resumes = field.course.has(RESUME).then_some((out_of_turn, RESUME));
    let goals: Vec<_> = resumes.into_iter().chain([(again, AIM)]).collect();
    let scene = scenes::attack(field, exchange, moment.lines);
    moments::finish(graph, builder, field, (ATTACK, scene), end, (&goals, TURN));
}

/// Makes a crowd of the two, as they are in the attack, and of the others.
fn gather(binder: &mut Binder, field: &Combatants, seated: &Seated, pair: [ScopeId; 2], at_rest: &[ScopeId]) {
    let graph = &mut binder.graph;
    let mut members = Vec::from([0, 1].map(|role| field.member(graph, pair[role], seated.seats[role])));
    for ((&who, man), index) in at_rest.iter().zip(&field.men).zip(0..) {
        let seat = graph.number(index as i64);
        let is_another = seated.is_another(graph, seat);
        let (present, fallen) = (graph.and(man.stands, is_another), field.has_fallen(graph, index));
        members.push(CrowdMember { present, fallen, rolls: false, ..field.member(graph, who, seat) });
    }
    binder.gather(GROUPS, &members, pair.len());
}

/// What each side's strength becomes where only the two can have fallen, which takes no look at any other man.
fn losses(
    graph: &mut Graph,
    field: &Combatants,
    before: &[FighterState],
    after: &[FighterState],
    changes: &mut Changes,
) -> Vec<NodeId> {
    let seats = [field.actor, field.target];
    let fallen = [0, 1].map(|role| changed(graph, seats[role], before[role].ending, after[role].ending));
    for (man, index) in field.men.iter().zip(0..) {
        changes.push((man.fell_in, by_role(graph, fallen.map(|seat| (seat, field.round)), index, man.fell_in)));
    }
    let weakened = fallen.map(|fallen| graph.lookup(fallen, field.cast.by_man(|man| man.side)));
    let left = |(side, &strength): (i64, &NodeId)| {
        let losses = weakened.map(|weakened| graph.is(weakened, side));
        let losses = graph.sum(losses);
        let left = graph.apply(Subtract, strength, losses);
        graph.apply_number(Max, left, 0)
    };
    (0..).zip(&field.strengths).map(left).collect()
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
