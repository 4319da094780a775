//! One statement, worked out for all its subjects at once and then carried out.

use std::sync::Arc;

use indexmap::IndexMap;

use super::stage::{CastTerms, Stage, StageScopes};
use crate::bind::{Binder, Effect, EffectPart, ValueType, set_by_several};
use crate::dice::Comparison;
use crate::error::Problem;
use crate::formula::Arithmetic::{Add, Subtract};
use crate::formula::graph::{Graph, Node, NodeId};
use crate::formula::statement::{Action, Change, Deed, ENDING, Holder, Statement};
use crate::play::builder::FighterState;
use crate::play::counters::Mark;

/// The [`Mark::Verdict`] of a draw.
const DRAW: i64 = -1;

/// An effect as it runs for one subject: a participant by his index, or nobody.
pub(super) struct EffectRun {
    pub effect: Arc<Effect>,
    pub subject: Option<usize>,
    /// 1 if it happens.
    pub fires: NodeId,
}

/// What a statement sets of a man: the counter with an index, or his ending.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Part {
    Counter(usize),
    Ending,
}

/// What one subject's statement does to one value, where `holds` is 1.
struct Assignment<'s> {
    holds: NodeId,
    change: Change,
    value: NodeId,
    statement: &'s Statement,
}

/// Carries out the statement with an index, of each run that has so many.
pub(super) fn carry_out(
    binder: &mut Binder,
    terms: &CastTerms,
    (stage, scopes): (&Stage, &StageScopes),
    states: &mut [FighterState],
    runs: &[EffectRun],
    index: usize,
) {
    let mut assignments: IndexMap<(usize, Part), Vec<Assignment>> = IndexMap::new();
    for (run, statement) in runs.iter().filter_map(|run| Some((run, run.effect.statements.get(index)?))) {
        let (part, sort) = match (terms.counters.set_by(statement), statement.key()) {
            (Some(counter), _) => (Part::Counter(counter), terms.counters[counter].value_type),
            (None, Some(ENDING)) => (Part::Ending, terms.endings.value_type),
            (None, Some(_)) => continue,
            (None, None) => (Part::Ending, ValueType::Number),
        };
        if !binder.check_change(statement, sort) {
            continue;
        }
        let bind = |binder: &mut Binder| holders(binder, (stage, scopes), run, index, sort);
        for (man, holds, mut value) in terms.with_decks(binder, states, (statement, run.fires), bind) {
            match statement.deed {
                Deed::Act(action) => act(&mut binder.graph, terms, stage, states, (run, action), (man, holds)),
                Deed::Shuffle(_) => {}
                Deed::Set { change, .. } => {
                    if part == Part::Ending {
                        value = binder.place_among(value, terms.endings.labels(), statement);
                    }
                    assignments.entry((man, part)).or_default().push(Assignment { holds, change, value, statement });
                }
            }
        }
    }
    for ((man, part), all) in assignments {
        match part {
            Part::Ending => states[man].ending = combined(&mut binder.graph, states[man].ending, &all),
            Part::Counter(counter) => {
                let value = combined(&mut binder.graph, states[man].counters[counter], &all);
                set_counter(terms, states, man, counter, value);
            }
        }
    }
}

/// Whom a run's statement is about: each participant's index, whether it is carried out for him, and its value.
fn holders(
    binder: &mut Binder,
    (stage, scopes): (&Stage, &StageScopes),
    run: &EffectRun,
    index: usize,
    sort: ValueType,
) -> Vec<(usize, NodeId, NodeId)> {
    let (statement, who) = (&run.effect.statements[index], run.subject.map_or(scopes.nobody, |man| scopes.men[man]));
    let man = match statement.holder {
        Holder::Members(_) => {
            let members =
                binder.members_in(who, &run.effect, EffectPart::Statement(index), sort).into_iter().enumerate();
            let each = members.filter_map(|(man, member)| {
                member.map(|[belongs, value]| (man, binder.graph.and(run.fires, belongs), value))
            });
            return each.collect();
        }
        Holder::Foe => run.subject.and_then(|man| stage.men[man].foe),
        Holder::Subject => run.subject.or(Some(0)),
        _ => Some(0),
    };
    let Some(man) = man else {
        let problem = Problem::new(format!("in `{}`: he faces no one `foe` at this moment", run.effect.then.path));
        let help = "write `foes.` for all of them, or pick one, as in `top(foes, wounds).lost += 2`";
        binder.errors.add(problem.at(&statement.place).help(help));
        return Vec::new();
    };
    vec![(man, run.fires, binder.value_in(who, &run.effect, index, sort))]
}

/// What a value becomes. Additions add up, and two who set it at once are a fault, unless both give one plain value.
fn combined(graph: &mut Graph, before: NodeId, all: &[Assignment]) -> NodeId {
    let (mut value, mut is_set) = (before, None);
    for Assignment { holds, value: new, statement, .. } in all.iter().filter(|it| it.change == Change::To) {
        let own = is_set.map_or(*new, |is_set| {
            let differs =
                if statement.is_plain() { graph.compare(Comparison::Unequal, value, *new) } else { graph.number(1) };
            let (clashes, refuse) =
                (graph.and(is_set, differs), graph.add(Node::Refuse(set_by_several(statement).into())));
            graph.choose(clashes, refuse, *new)
        });
        value = graph.choose(*holds, own, value);
        is_set = Some(is_set.map_or(*holds, |is_set| graph.or(is_set, *holds)));
    }
    for Assignment { holds, change, value: more, .. } in all.iter().filter(|it| it.change != Change::To) {
        let more = graph.only_if(*holds, *more);
        value = graph.apply(if *change == Change::Up { Add } else { Subtract }, value, more);
    }
    value
}

fn set_counter(terms: &CastTerms, states: &mut [FighterState], man: usize, counter: usize, value: NodeId) {
    let holders = if terms.counters[counter].is_shared() { states } else { &mut states[man..=man] };
    for state in holders {
        state.counters[counter] = value;
    }
}

/// Notes an action of a participant's for the order of play, where `holds` is 1.
fn act(
    graph: &mut Graph,
    terms: &CastTerms,
    stage: &Stage,
    states: &mut [FighterState],
    (run, action): (&EffectRun, Action),
    (man, holds): (usize, NodeId),
) {
    let mut note = |mark: Mark, change: &mut dyn FnMut(&mut Graph, NodeId) -> NodeId| {
        let counter = terms.counters.mark(mark).expect("play keeps the marks that its effects need");
        let old = states[man].counters[counter];
        let new = change(graph, old);
        set_counter(terms, states, man, counter, graph.choose(holds, new, old));
    };
    match action {
        Action::Pass => {
            let reason = terms.skips.iter().position(|reason| *reason == run.effect.name).map_or(0, |index| index + 1);
            note(Mark::Passing, &mut |graph, _| graph.number(reason as i64));
        }
        Action::Strike => {
            note(Mark::Strikes, &mut |graph, old| graph.apply_number(Add, old, 1));
            note(Mark::Quarry, &mut |graph, _| match stage.men[man].foe {
                Some(foe) => graph.apply_number(Add, stage.men[foe].seat, 1),
                None => graph.number(0),
            });
        }
        Action::Win => note(Mark::Verdict, &mut |graph, old| {
            let own = graph.apply_number(Add, stage.men[man].side, 1);
            let is_another = graph.compare(Comparison::Unequal, old, own);
            let is_shared = graph.and(old, is_another);
            graph.number_if(is_shared, DRAW, own)
        }),
        Action::Again => note(Mark::Again, &mut |graph, _| graph.number(1)),
        Action::Draw => note(Mark::Verdict, &mut |graph, _| graph.number(DRAW)),
    }
}
