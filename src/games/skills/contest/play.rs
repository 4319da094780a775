//! The order of play of `contest`: one phase, which is a round.

use super::metrics::{ENDING, ROUNDS};
use super::round::Round;
use super::scenes;
use super::track::{Contestants, PLAYED, RivalScopes};
use crate::bind::{Binder, SHARED, Scope, ScopeType};
use crate::error::Result;
use crate::eval::plan::Route;
use crate::games::duel::fight::MAX_STEPS;
use crate::games::duel::fighters;
use crate::games::skills::character::check;
use crate::play::builder::{PlanBuilder, changes};
use crate::play::cast::named;
use crate::play::game::Game;
use crate::play::metrics::{DRAW_RATE, WIN_RATE};
use crate::play::outcome_warning::OutcomeWarning;
use crate::play::planned::PlannedGame;
use crate::play::routes::{Exits, PhaseName};
use crate::play::rows::RowColumn;
use crate::rules::Rules;
use crate::rules::tree::Layer;
use crate::stats::schema::Estimator;

const ROUND: PhaseName = PhaseName::new("round");

pub(super) fn build(rules: &Rules) -> Result<Box<dyn Game>> {
    let (mut binder, mut builder) = (Binder::new(rules), PlanBuilder::default());
    let fighters = fighters::fighters(&mut binder)?;
    let referee = binder.enter(Scope::new(rules, PLAYED, ScopeType::Fighter));
    let limit = binder.constant(referee, "max_rounds", 1..=MAX_STEPS);
    let mut track = Contestants::new(&mut binder, fighters);
    let before = track.start(&mut binder, &mut builder);
    let rivals = track.rivals(&mut binder, &before);
    let round = Round::bind(&mut binder, &track, &rivals, limit);
    let mut changes = changes(&before, &round.after);
    let winner = builder.keep(&mut binder.graph, &mut changes, round.is_last, round.winner);

    let mut game = PlannedGame::default();
    let names: Vec<&str> = track.fighters.iter().map(|fighter| fighter.case.name.as_str()).collect();
    for (name, number) in names.iter().zip(1..) {
        game.share(WIN_RATE.of(name), binder.graph.is(winner, number)).headline();
    }
    game.column(RowColumn::named("winner", [&["none"], &names[..]].concat()), &[winner]);
    let drawn = game.count(binder.graph.not(winner));
    game.schema.add(DRAW_RATE.key(), Estimator::Share(drawn));
    game.mean_with_column(ROUNDS.key(), &[track.round]);
    // A race may be meant to run its full length.
    let has_own_length = rules.setting("contest.max_rounds").is_some_and(|limit| limit.layer != Layer::RuleBook);
    if !(round.is_race && has_own_length) {
        let stopped = if round.is_race || !track.endings.is_empty() {
            let is_undecided = binder.graph.not(round.is_decided);
            game.count(builder.keep(&mut binder.graph, &mut changes, round.is_last, is_undecided))
        } else {
            drawn
        };
        let (what, help) = match round.is_race {
            true => ("races are stopped at", "see whether `finish.when` can hold"),
            false => ("contests are drawn at", "see whether rounds are too often tied"),
        };
        game.outcome_warnings.extend(OutcomeWarning::stopped(rules, "contest.max_rounds", stopped, what, help));
    }
    let told = scenes::round(&binder, &track, &rivals, &round);
    close(&mut binder, &track, &rivals, &round);
    for ((&who, fighter), standing) in rivals.each.iter().zip(&track.fighters).zip(&before) {
        let name = &fighter.case.name;
        if round.scores.is_some() {
            game.column(RowColumn::number(format!("rounds_won.{name}")), &[standing.count]);
        }
        for (ending, number) in track.endings.iter().zip(1..) {
            game.share(ENDING.of_pair(ending, name), binder.graph.is(standing.ending, number));
        }
        if !track.endings.is_empty() {
            game.column(RowColumn::named(format!("ending.{name}"), track.labels()), &[standing.ending]);
        }
        builder.keep_metrics(&mut game, &mut binder, &mut changes, round.is_last, (who, name));
        check(&mut binder, who, fighter);
        for (name, entry) in binder[rivals.referee].entries("next") {
            binder.check_counter(who, name, entry);
        }
    }
    let exits = Exits::new(&mut binder.graph, &[(round.is_decided, Route::End)], Route::Next(ROUND));
    builder.phase(ROUND, changes, exits, told);
    let graph = binder.take_graph([builder.roots(), game.outputs()].concat());
    let plan = builder.plan(graph, limit as u32, game.outputs());
    let names = names.into_iter().map(str::to_owned).collect();
    game.add(plan, builder.script(scenes::opening(), scenes::outcome(winner)), names);
    game.finish(binder)
}

/// Lets the metrics see the last round's rolls, and how it left everyone.
fn close(binder: &mut Binder, track: &Contestants, rivals: &RivalScopes, round: &Round) {
    for ((&who, standing), number) in rivals.each.iter().zip(&round.after).zip(1..) {
        let won = binder.graph.is(round.winner, number);
        let ending = named(binder, "an ending", standing.ending, track.labels());
        let scope = &mut binder[who];
        scope.fact("rounds_won", standing.count);
        scope.fact("won", won);
        scope.fact("ending", ending);
        track.counters.hand(scope, &standing.counters);
    }
    if let Some(shared) = binder[rivals.referee].link(SHARED) {
        track.counters.hand_shared(&mut binder[shared], &round.after[0].counters);
    }
}
