//! The order of play of `contest`: one phase, which is a round.

use super::metrics::{ENDING, ROUNDS};
use super::round::Round;
use super::tell::ContestTeller;
use super::track::{PLAYED, Position, Scene, Track};
use crate::bind::{Binder, SHARED, Scope, ScopeType};
use crate::error::Result;
use crate::eval::plan::{Phase, Plan, Route};
use crate::formula::graph::{Graph, NodeId};
use crate::games::duel::fight::MAX_STEPS;
use crate::games::duel::fighters;
use crate::games::skills::character::check;
use crate::play::cast::named;
use crate::play::game::Game;
use crate::play::metrics::{DRAW_RATE, WIN_RATE};
use crate::play::outcome_warning::OutcomeWarning;
use crate::play::planned::{PlanOutputs, PlannedGame};
use crate::play::rows::RowColumn;
use crate::play::slots::{Slots, sets};
use crate::rules::Rules;
use crate::rules::tree::Layer;
use crate::stats::schema::Estimator;

pub(super) fn build(rules: &Rules) -> Result<Box<dyn Game>> {
    let (mut binder, mut slots) = (Binder::new(rules), Slots::default());
    let fighters = fighters::fighters(&mut binder)?;
    let referee = binder.enter(Scope::new(rules, PLAYED, ScopeType::Fighter));
    let limit = binder.constant(referee, "max_rounds", 1..=MAX_STEPS);
    let mut track = Track::new(&mut binder, fighters);
    let before = track.start(&mut binder, &mut slots);
    let scene = track.scene(&mut binder, &before);
    let round = Round::bind(&mut binder, &track, &scene, &before, limit);
    slots.sets = sets(&binder.graph, changes(&track, &before, &round.after));
    let winner = slots.keep(&mut binder, round.is_last, round.winner);

    let (mut game, mut outputs) = (PlannedGame::default(), PlanOutputs::default());
    standings(&mut game, &mut outputs, &mut binder.graph, &track, winner);
    let is_drawn = binder.graph.not(winner);
    let drawn = game.count(&mut outputs, is_drawn);
    game.schema.add(DRAW_RATE.key(), Estimator::Share(drawn));
    game.mean_over(&mut outputs, ROUNDS.key(), None, &[track.round]);
    // A race may be meant to run its full length.
    let has_own_length = rules.setting("contest.max_rounds").is_some_and(|limit| limit.layer != Layer::RuleBook);
    if !(round.is_race && has_own_length) {
        let stopped = if round.is_race || !track.endings.is_empty() {
            let is_undecided = binder.graph.not(round.is_decided);
            let is_stopped = slots.keep(&mut binder, round.is_last, is_undecided);
            game.count(&mut outputs, is_stopped)
        } else {
            drawn
        };
        let (what, help) = match round.is_race {
            true => ("races are stopped at", "see whether `finish.when` can hold"),
            false => ("contests are drawn at", "see whether rounds are too often tied"),
        };
        game.outcome_warnings.extend(OutcomeWarning::stopped(rules, "contest.max_rounds", stopped, what, help));
    }
    let teller = ContestTeller::new(&binder, &track, &scene, before.clone(), round.clone(), winner);
    close(&mut binder, &track, &scene, &round);
    for ((&who, fighter), position) in scene.rivals.iter().zip(&track.fighters).zip(&before) {
        let name = &fighter.case.name;
        if round.scores.is_some() {
            game.column(&mut outputs, RowColumn::number(format!("rounds_won.{name}")), position.rounds_won);
        }
        for (ending, number) in track.endings.iter().zip(1..) {
            game.share(&mut outputs, ENDING.of_pair(ending, name), binder.graph.is(position.ending, number));
        }
        if !track.endings.is_empty() {
            game.column(&mut outputs, RowColumn::named(format!("ending.{name}"), track.labels()), position.ending);
        }
        for (metric, place, node) in slots.keep_metrics(&mut binder, round.is_last, who, name) {
            game.own_metric(&mut outputs, metric, &place, node);
        }
        check(&mut binder, who, fighter);
        for (name, entry) in binder[scene.referee].entries("next") {
            binder.check_counter(who, name, entry);
        }
    }
    let phases = vec![Phase { sets: slots.sets, route: round.is_decided, routes: vec![Route::Next(0), Route::End] }];
    let (slots, limit) = (slots.starts, limit as u32);
    let mut plan = Plan { slots, phases, limit, outputs: outputs.nodes.clone(), ..Plan::default() };
    plan.graph = binder.take_graph(plan.roots());
    game.add(plan, outputs, Box::new(move |stage, walker, story| teller.tell(stage, walker, story)));
    game.finish(binder)
}

/// Each slot that a round sets, once, and its new value.
fn changes(track: &Track, before: &[Position], after: &[Position]) -> Vec<(NodeId, NodeId)> {
    let mut changes = Vec::new();
    for (rival, (before, after)) in before.iter().zip(after).enumerate() {
        changes.push((before.rounds_won, after.rounds_won));
        changes.extend((!track.endings.is_empty()).then_some((before.ending, after.ending)));
        let own = (0..track.counters.len()).filter(|&index| rival == 0 || !track.counters[index].is_shared());
        changes.extend(own.map(|index| (before.counters[index], after.counters[index])));
    }
    changes
}

fn standings(game: &mut PlannedGame, outputs: &mut PlanOutputs, graph: &mut Graph, track: &Track, winner: NodeId) {
    let names = || track.fighters.iter().map(|fighter| fighter.case.name.as_str());
    for (name, number) in names().zip(1..) {
        game.share(outputs, WIN_RATE.of(name), graph.is(winner, number)).headline();
    }
    game.column(outputs, RowColumn::named("winner", ["none"].into_iter().chain(names())), winner);
}

/// Lets the metrics see the last round's rolls, and how it left everyone.
fn close(binder: &mut Binder, track: &Track, scene: &Scene, round: &Round) {
    for ((&who, position), number) in scene.rivals.iter().zip(&round.after).zip(1..) {
        let won = binder.graph.is(round.winner, number);
        let ending = named(binder, "an ending", position.ending, track.labels());
        let scope = &mut binder[who];
        scope.fact("rounds_won", position.rounds_won);
        scope.fact("won", won);
        scope.fact("ending", ending);
        track.counters.hand(scope, &position.counters);
    }
    if let Some(shared) = binder[scene.referee].link(SHARED) {
        track.counters.hand_shared(&mut binder[shared], &round.after[0].counters);
    }
}
