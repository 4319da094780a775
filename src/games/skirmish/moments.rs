//! The moments of effects between attacks, and where play goes after any phase in which men may fall.

use super::course::{AIM, ATTACK, BEFORE_ROUND, BEFORE_TURN, FALLS, RESUME, ROUND_END, TURN};
use super::field::Combatants;
use super::scenes;
use super::seats::Seated;
use crate::bind::{Binder, EffectMoment};
use crate::formula::Arithmetic::Subtract;
use crate::formula::graph::{Graph, NodeId};
use crate::games::duel::fight::Order;
use crate::games::duel::fight::choices::counted;
use crate::play::builder::{Changes, FighterState, PlanBuilder, changes};
use crate::play::counters::Mark;
use crate::play::effects::Choosing;
use crate::play::routes::PhaseName;
use crate::play::script::{Scene, scene};

/// How a phase leaves the field, before it is known where play goes.
pub(super) struct PhaseEnd {
    after: Vec<FighterState>,
    /// What it sets beside the men's state.
    pub changes: Changes,
    /// How many of each side then stand, if the phase has worked that out, with the rounds in which men fell.
    pub strengths: Option<Vec<NodeId>>,
    /// 1 if the rule `draw` stops the fight.
    pub draw: Option<NodeId>,
}

impl PhaseEnd {
    pub fn new(after: Vec<FighterState>, changes: Changes) -> Self {
        Self { after, changes, strengths: None, draw: None }
    }
}

/// Adds the phase of a moment. `so_far` are the attacks before it.
pub(super) fn add_moment<'r>(
    binder: &mut Binder<'r>,
    builder: &mut PlanBuilder,
    field: &Combatants<'r>,
    (name, at): (PhaseName, EffectMoment),
    so_far: NodeId,
) {
    let seated = Seated::new(binder, field, if name == BEFORE_TURN { std::slice::from_ref(&field.actor) } else { &[] });
    let (mut stage, mut states) = seated.stage(binder, field, so_far, false);
    let always = binder.graph.number(1);
    if name == BEFORE_TURN {
        field.terms.begin_turn(&mut binder.graph, &mut stage.men[0].scope, &mut states[0]);
    }
    let mut moment = field.terms.moment(binder, stage, states, at.name());
    moment.falls_wait = name == BEFORE_TURN && field.course.order == Order::Together;
    let mut goals = Vec::new();
    match name {
        FALLS => moment.play_falls(binder, field.men.len()),
        BEFORE_TURN => {
            moment.play(binder, at, &[(0, always)]);
            goals.push((moment.states[0].ending, TURN));
        }
        _ => moment.play_for_all(binder, at),
    }
    let graph = &mut binder.graph;
    let counts = [moment.count(graph, &field.fired), options_taken(graph, field, &seated, &moment.choosings)];
    let end = PhaseEnd::new(seated.everyone_after(graph, field, &moment.states), counts.concat());
    let told = scenes::moment((name == BEFORE_ROUND).then_some(field.round), moment.lines);
    finish(graph, builder, field, (name, told), end, (&goals, field.course.after(name)));
}

/// What each fighter's counts of options become. The participants are those who are seated, and then every man.
pub(super) fn options_taken(graph: &mut Graph, field: &Combatants, seated: &Seated, choosings: &[Choosing]) -> Changes {
    let fighters: Vec<NodeId> =
        seated.seats.iter().map(|&seat| graph.lookup(seat, field.cast.by_man(|man| man.fighter))).collect();
    let mut changes = Vec::new();
    for (index, counts) in field.chosen.iter().enumerate() {
        let is_he = |graph: &mut Graph, man: usize| match fighters.get(man) {
            Some(&fighter) => Some(graph.is(fighter, index as i64)),
            None => (field.cast.men[man - fighters.len()].fighter == index).then(|| graph.number(1)),
        };
        changes.extend(counted(graph, &field.terms.choices, choosings, counts, is_he));
    }
    changes
}

/// Adds the phase [`ROUND_END`].
pub(super) fn add_round_end(graph: &mut Graph, builder: &mut PlanBuilder, field: &Combatants) {
    let (terms, mut after, zero) = (&field.terms, field.states(), graph.number(0));
    let mut dooms = Vec::new();
    for state in &mut after {
        let doom = terms.mark(graph, state, Mark::Doom);
        let doom = *dooms.push_mut(graph.number_if(state.ending, 0, doom));
        terms.meet_ending(graph, state, doom, false);
        terms.set_mark(state, Mark::Fall, graph.holds(doom));
        terms.set_mark(state, Mark::Doom, zero);
    }
    let told = scenes::round_end(field, dooms);
    finish(
        graph,
        builder,
        field,
        (ROUND_END, told),
        PhaseEnd::new(after, Vec::new()),
        (&[], field.course.after(ROUND_END)),
    );
}

/// Adds a phase. Unless it has ended the fight, or left falls or attacks out of turn to be played, play goes on to the
/// first of some goals whose node holds.
pub(super) fn finish(
    graph: &mut Graph,
    builder: &mut PlanBuilder,
    field: &Combatants,
    (name, told): (PhaseName, Scene),
    PhaseEnd { mut after, changes: mut more, strengths, draw }: PhaseEnd,
    (goals, otherwise): (&[(NodeId, PhaseName)], PhaseName),
) {
    let (terms, course) = (&field.terms, &field.course);
    let falls = terms.close_moment(graph, &mut after);
    let strengths = strengths.unwrap_or_else(|| recount(graph, field, &after, &mut more));
    more.extend(field.strengths.iter().copied().zip(strengths.iter().copied()));
    let verdict = terms.mark(graph, &after[0], Mark::Verdict);
    let (stops, is_decided) = (graph.any([verdict].into_iter().chain(draw)), is_decided(graph, &strengths));
    let mut exits = Vec::new();
    if course.has(RESUME) {
        let strikes: Vec<NodeId> = after.iter().map(|state| terms.mark(graph, state, Mark::Strikes)).collect();
        let strikes = graph.any(strikes);
        exits.push((stops, None));
        exits.extend(course.has(FALLS).then_some((falls, Some(FALLS))));
        exits.extend([(strikes, Some(RESUME)), (is_decided, None)]);
        let last = graph.number(course.index(otherwise) as i64);
        let goal =
            goals.iter().rfold(last, |later, &(holds, goal)| graph.number_if(holds, course.index(goal) as i64, later));
        let is_diverted = graph.or(falls, strikes);
        let goal = graph.only_if(is_diverted, goal);
        more.extend((name != FALLS).then(|| (field.resume, graph.choose(field.resume, field.resume, goal))));
    } else {
        exits.push((graph.or(is_decided, stops), None));
    }
    exits.extend(goals.iter().map(|&(holds, goal)| (holds, Some(goal))));
    let exits = field.exits(graph, name, &mut more, &exits, otherwise);
    builder.phase(name, [changes(&field.states(), &after), more].concat(), exits, told);
}

/// 1 if no more than one side has anyone standing.
fn is_decided(graph: &mut Graph, strengths: &[NodeId]) -> NodeId {
    let stand: Vec<NodeId> = strengths.iter().map(|&strength| graph.between(strength, 1, i64::MAX)).collect();
    let sides_left = graph.sum(stand);
    graph.between(sides_left, 0, 1)
}

/// How many of each side stand, where any man may have fallen or been raised.
fn recount(graph: &mut Graph, field: &Combatants, after: &[FighterState], changes: &mut Changes) -> Vec<NodeId> {
    for (man, after) in field.men.iter().zip(after).filter(|(man, after)| man.standing.ending != after.ending) {
        let round = graph.choose(man.standing.ending, man.fell_in, field.round);
        changes.push((man.fell_in, graph.only_if(after.ending, round)));
    }
    let strength = |side: usize| {
        let stand: Vec<NodeId> = field.cast.men_of(side).map(|man| graph.not(after[man].ending)).collect();
        graph.sum(stand)
    };
    (0..field.strengths.len()).map(strength).collect()
}

/// Adds the phase [`RESUME`]. The first man who is owed an attack makes it; if none is, the order goes on.
pub(super) fn add_resume(graph: &mut Graph, builder: &mut PlanBuilder, field: &Combatants) {
    let (terms, course, mut after) = (&field.terms, &field.course, field.states());
    let each = |graph: &mut Graph, mark| {
        field.men.iter().map(|man| terms.mark(graph, &man.standing, mark)).collect::<Vec<_>>()
    };
    let (strikes, quarries) = (each(graph, Mark::Strikes), each(graph, Mark::Quarry));
    let first = graph.first_that_holds(&strikes);
    for (index, state) in after.iter_mut().enumerate() {
        let is_he = graph.is(first, index as i64 + 1);
        let left = graph.apply(Subtract, strikes[index], is_he);
        terms.set_mark(state, Mark::Strikes, left);
        terms.set_mark(state, Mark::Quarry, graph.only_if(left, quarries[index]));
    }
    let striker = graph.apply_number(Subtract, first, 1);
    let quarry = graph.pick(striker, &quarries);
    let quarry = graph.only_if(first, quarry);
    let target = graph.apply_number(Subtract, quarry, 1);
    let endings: Vec<NodeId> = field.men.iter().map(|man| man.standing.ending).collect();
    let [target_lies, actor_lies] = [target, field.turn_of].map(|man| graph.pick(man, &endings));
    let run = terms.one_more_strike(graph, field.run);
    let mut more = vec![
        (field.actor, graph.choose(first, striker, field.turn_of)),
        (field.target, graph.only_if(quarry, target)),
        (field.resume, graph.only_if(first, field.resume)),
        (field.run, graph.only_if(first, run)),
    ];
    // One whose foe has fallen picks another.
    let mut goals = vec![(graph.number_if(target_lies, 0, quarry), Some(ATTACK)), (first, Some(AIM))];
    goals.push((is_decided(graph, &field.strengths), None));
    let goes_on = graph.is(field.resume, course.index(AIM) as i64);
    goals.push((graph.and(goes_on, actor_lies), Some(TURN)));
    for (index, &phase) in course.phases.iter().enumerate().skip(course.index(RESUME) + 2) {
        goals.push((graph.is(field.resume, index as i64), Some(phase)));
    }
    let exits = field.exits(graph, RESUME, &mut more, &goals, course.after(RESUME));
    builder.phase(RESUME, [changes(&field.states(), &after), more].concat(), exits, scene(|_| ()));
}
