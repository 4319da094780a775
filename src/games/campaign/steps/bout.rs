//! The rules of a bout: a duel, or the quick one.

use super::builder::{StepBuilder, UnfinishedStep};
use crate::bind::{EffectMoment, Effects, MAX_METRIC, ScopeId};
use crate::error::Problem;
use crate::eval::plan::Plan;
use crate::formula::Arithmetic::*;
use crate::formula::graph::NodeId;
use crate::formula::statement::Action;
use crate::formula::steps::StepFunction;
use crate::games::campaign::fields::*;
use crate::games::duel::fight::{Fight, FightOptions};
use crate::names::position;
use crate::play::cast::named;
use crate::play::endings::Endings;
use crate::play::population::{Field, Level, Step};

/// The ending of one who stands when an effect makes his foe the winner.
const BEATEN: &str = "beaten";

/// The half-built step of a bout. It is finished once later steps have shown which of its results they read.
pub(super) struct UnfinishedBout<'r> {
    step: UnfinishedStep,
    pub fight: Option<Fight<'r>>,
}

pub(super) fn duel<'r>(builder: &mut StepBuilder<'_, 'r>) -> UnfinishedBout<'r> {
    let fighters = [0, 1].map(|side| builder.duellist(side));
    let fight = Fight::bind(builder.binder, fighters, FightOptions { in_step: true, ..FightOptions::default() });
    check_decks(builder, &fight.terms.effects);
    let counters: Vec<Field> =
        fight.terms.counters.iter().map(|_| builder.schema.fields.add(Level::Encounter)).collect();
    builder.schema.chosen = fight.chosen[0].iter().map(|_| builder.schema.fields.add(Level::Encounter)).collect();
    builder.schema.read.extend(&builder.schema.chosen);
    for (name, &count) in fight.terms.effects.names.iter().zip(&fight.fired) {
        let field = builder.schema.fields.add(Level::Encounter);
        builder.schema.fired.push((name.clone(), field));
        builder.schema.read.insert(field);
        builder.draft.set(field, 0, count);
    }
    for (side, standing) in fight.sides.iter().enumerate() {
        for (&field, &id) in builder.schema.chosen.iter().zip(&fight.chosen[side]) {
            builder.draft.set(field, side, id);
        }
        builder.draft.set(TURN, side, standing.count);
        for (&field, &id) in counters.iter().zip(&standing.counters) {
            builder.draft.set(field, side, id);
        }
    }
    let wounds = fight.ends.map(|who| builder.binder.within(who, "wounds", -MAX_METRIC..=MAX_METRIC));
    let (mut names, mut endings) = (fight.terms.endings.to_vec(), fight.sides.each_ref().map(|side| side.ending));
    if fight.terms.effects.does(Action::Win) {
        // The crowd must have a loser, though an effect named the winner while both stood.
        let beaten = position(names.iter(), BEATEN).unwrap_or(names.len());
        names.extend((beaten == names.len()).then(|| BEATEN.to_owned()));
        let graph = &mut builder.binder.graph;
        for (ending, foe_won) in endings.iter_mut().rev().zip(fight.wins(graph, &fight.sides)) {
            let beaten = graph.apply_number(Multiply, foe_won, beaten as i64 + 1);
            *ending = graph.choose(*ending, *ending, beaten);
        }
    }
    name_endings(builder, names);
    conclude(builder, endings, wounds);
    let capped = fight.capped(&mut builder.binder.graph);
    builder.draft.set(ATTACKS, 0, fight.attacks);
    builder.draft.set(CAPPED, 0, capped);
    builder.schema.duel = Some((fight.terms.clone(), counters));
    UnfinishedBout { step: builder.close(Vec::new(), fight.builder.roots()), fight: Some(fight) }
}

/// A round's bouts are fought at once, so each has decks of its own, which the campaign's effects cannot share.
fn check_decks(builder: &mut StepBuilder, of_bouts: &Effects) {
    for (deck, _) in
        builder.schema.decks.0.iter().filter(|(deck, _)| of_bouts.decks.iter().any(|it| it.name == deck.name))
    {
        let mut statements = of_bouts.all.iter().flat_map(|effect| &effect.statements);
        let place = statements.find(|it| deck.is_dealt_by(it) || deck.is_shuffled_by(it)).map(|it| it.place.clone());
        let cause = format!("the deck `{}` is used both within bouts and between them", deck.name);
        let help = "each bout has a fresh deck, while the campaign's lasts: write two decks, one for each";
        builder.binder.errors.add(Problem { place, ..Problem::new(cause) }.help(help));
    }
}

pub(super) fn quick_bout<'r>(builder: &mut StepBuilder<'_, 'r>) -> UnfinishedBout<'r> {
    name_endings(builder, builder.schema.endings.clone());
    let pair = builder.pair("quick_bout");
    let first_wins = builder.binder.holds(pair[0], "first_wins");
    let wins = [first_wins, builder.binder.graph.not(first_wins)];
    let outcomes = [0, 1].map(|side| {
        let outcome = builder.binder.enter_within(pair[side], "quick_outcome");
        builder.binder[outcome].fact("won", wins[side]);
        let wounds = builder.binder.within(outcome, "wounds_after", -MAX_METRIC..=MAX_METRIC);
        let ending = falls_by(builder, outcome);
        (builder.binder.graph.number_if(wins[side], 0, ending), wounds)
    });
    conclude(builder, outcomes.map(|outcome| outcome.0), outcomes.map(|outcome| outcome.1));
    builder.binder.check_keys(pair[0]);
    UnfinishedBout { step: builder.close(Vec::new(), Vec::new()), fight: None }
}

/// A bout may end by some endings, and by any that an effect gives it before the verdict.
fn name_endings(builder: &mut StepBuilder, names: Vec<String>) {
    builder.schema.endings =
        Endings::new(builder.binder, names, &builder.schema.effects, |at| at == EffectMoment::BeforeVerdict).to_vec();
}

/// A bout whose endings and wounds are in the encounter's fields already. Bind it after all that settles one.
pub(super) fn given_bout(builder: &mut StepBuilder) -> Step {
    let [endings, wounds] = [ENDING, WOUNDS_AFTER].map(|field| [0, 1].map(|side| builder.get(field, side)));
    conclude(builder, endings, wounds);
    let mut step = builder.close(Vec::new(), Vec::new());
    builder.remember(&mut step.closed);
    builder.finish(step, Plan::step, 0)
}

/// The ending that a quick bout's loser falls by, as the field [`ENDING`] has it.
fn falls_by(builder: &mut StepBuilder, outcome: ScopeId) -> NodeId {
    let names = || std::iter::once("none").chain(builder.schema.endings.iter().map(String::as_str));
    let zero = builder.binder.graph.number(0);
    let none = named(builder.binder, "an ending", zero, names());
    let name = builder.binder.value_or(outcome, "falls_by", none);
    let mut endings: Vec<(i64, i64)> = names().map(|name| builder.binder.names.number(name)).zip(0..).collect();
    endings.sort_unstable();
    builder.binder.graph.lookup(name, StepFunction::new(0, endings))
}

fn conclude(builder: &mut StepBuilder, endings: [NodeId; 2], wounds: [NodeId; 2]) {
    for side in 0..2 {
        let before = builder.get(WOUNDS, side);
        let grew = builder.binder.graph.apply(Subtract, wounds[side], before);
        builder.draft.set(DEALT, 1 - side, grew);
        builder.draft.set(ENDING, side, endings[side]);
        builder.set_wounds(side, wounds[side]);
    }
}

pub(super) fn finish_bout(builder: &mut StepBuilder, UnfinishedBout { mut step, fight }: UnfinishedBout) -> Step {
    let Some(fight) = fight else { return builder.finish(step, Plan::step, 0) };
    let is_always_kept = |field: Field| field.level != Level::Encounter || [ENDING, ATTACKS, CAPPED].contains(&field);
    step.closed.draft.retain(|field| is_always_kept(field) || builder.schema.read.contains(&field));
    builder.remember(&mut step.closed);
    builder.finish(step, |graph, outputs| fight.plan(graph, outputs), 0)
}
