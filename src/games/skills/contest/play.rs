//! The order of play of `contest`: a phase for the round, after those of the effects that come before it.

use super::metrics::{ENDING, ROUNDS};
use super::round::{Round, outcome};
use super::scenes;
use super::track::{Contestants, PLAYED, RivalScopes};
use crate::bind::{Binder, EffectMoment, SHARED, Scope, ScopeType};
use crate::error::Result;
use crate::eval::plan::Route;
use crate::formula::Arithmetic::Subtract;
use crate::formula::graph::NodeId;
use crate::formula::statement::Action;
use crate::games::duel::fight::MAX_STEPS;
use crate::games::duel::fighters;
use crate::games::skills::character::check;
use crate::play::builder::{FighterState, PlanBuilder, changes};
use crate::play::game::Game;
use crate::play::metrics::{DRAW_RATE, WIN_RATE};
use crate::play::outcome_warning::OutcomeWarning;
use crate::play::planned::PlannedGame;
use crate::play::routes::{Exits, PhaseName};
use crate::play::rows::RowColumn;
use crate::rules::Rules;
use crate::rules::tree::Layer;
use crate::stats::schema::Estimator;

const START: PhaseName = PhaseName::new("start");
const BEFORE_ROUND: PhaseName = PhaseName::new("before the round");
const ROUND: PhaseName = PhaseName::new("round");

/// Where effects ended a contest, if they did before its tests.
const WITHIN_A_ROUND: i64 = 1;
const BEFORE_ANY_ROUND: i64 = 2;

pub(super) fn build(rules: &Rules) -> Result<Box<dyn Game>> {
    let (mut binder, mut builder) = (Binder::new(rules), PlanBuilder::default());
    let fighters = fighters::fighters(&mut binder)?;
    let referee = binder.enter(Scope::new(rules, PLAYED, ScopeType::Fighter));
    let limit = binder.constant(referee, "max_rounds", 1..=MAX_STEPS);
    let mut track = Contestants::new(&mut binder, fighters);
    let before = track.start(&mut binder, &mut builder);
    let fired = track.terms.tallies(&mut binder.graph, &mut builder, before.len());
    let [winner, cut_short] = [(); 2].map(|()| builder.slot_from(&mut binder.graph, 0));
    let opening = if track.terms.effects.has(EffectMoment::BeforeRound) { BEFORE_ROUND } else { ROUND };
    for (at, name, then) in [(EffectMoment::Start, START, opening), (EffectMoment::BeforeRound, BEFORE_ROUND, ROUND)] {
        if track.terms.effects.has(at) {
            let mut moment = track.moment(&mut binder, at.name(), track.round, &before, None);
            moment.play_for_all(&mut binder, at);
            let graph = &mut binder.graph;
            let (is_over, won) = outcome(graph, &track, &moment.states);
            let how = graph.number(if name == START { BEFORE_ANY_ROUND } else { WITHIN_A_ROUND });
            let ends = [(winner, graph.only_if(is_over, won)), (cut_short, graph.only_if(is_over, how))];
            let changes = [changes(&before, &moment.states), moment.count(graph, &fired), ends.into()].concat();
            let exits = Exits::new(graph, &[(is_over, Route::End)], Route::Now(then));
            builder.phase(name, changes, exits, scenes::moment(moment.lines, name != START));
        }
    }
    let rivals = track.rivals(&mut binder, &before);
    let round = Round::bind(&mut binder, &track, &rivals, limit, &fired);
    let mut changes = [changes(&before, &round.after), round.fired.clone()].concat();
    changes.push((winner, binder.graph.only_if(round.is_last, round.winner)));
    let unplayed = binder.graph.is(cut_short, BEFORE_ANY_ROUND);
    let rounds = binder.graph.apply(Subtract, track.round, unplayed);

    let mut game = PlannedGame::default();
    let names: Vec<&str> = track.fighters.iter().map(|fighter| fighter.case.name.as_str()).collect();
    for (name, number) in names.iter().zip(1..) {
        game.share(WIN_RATE.of(name), binder.graph.is(winner, number)).headline();
    }
    game.column(RowColumn::named("winner", [&["none"], &names[..]].concat()), &[winner]);
    let drawn = game.count(binder.graph.not(winner));
    game.schema.add(DRAW_RATE.key(), Estimator::Share(drawn));
    game.mean_with_column(ROUNDS.key(), &[rounds]);
    // A race may be meant to run its full length.
    let has_own_length = rules.setting("contest.max_rounds").is_some_and(|limit| limit.layer != Layer::RuleBook);
    if !(round.is_race && has_own_length) {
        let stopped = if round.is_race || !track.terms.endings.is_empty() || track.terms.effects.does(Action::Draw) {
            let is_undecided = binder.graph.not(round.is_decided);
            game.count(builder.keep(&mut binder.graph, &mut changes, round.is_last, is_undecided))
        } else {
            drawn
        };
        let (what, help) = match round.is_race {
            true => ("races are stopped at", "see whether `finish.when`, or the effect that wins, can hold"),
            false => ("contests are drawn at", "see whether rounds are too often tied"),
        };
        game.outcome_warnings.extend(OutcomeWarning::stopped(rules, "contest.max_rounds", stopped, what, help));
    }
    let told = scenes::round(&binder, &track, &rivals, &round);
    close(&mut binder, &track, &rivals, &round.after, round.winner);
    let early = (builder.phase_names().count() > 0).then(|| track.rivals(&mut binder, &before));
    if let Some(early) = &early {
        close(&mut binder, &track, early, &before, winner);
    }
    for (rival, (fighter, standing)) in track.fighters.iter().zip(&before).enumerate() {
        let who = rivals.each[rival];
        let name = &fighter.case.name;
        if round.scores.is_some() {
            game.column(RowColumn::number(format!("rounds_won.{name}")), &[standing.count]);
        }
        for (ending, number) in track.terms.endings.iter().zip(1..) {
            game.share(ENDING.of_pair(ending, name), binder.graph.is(standing.ending, number));
        }
        if !track.terms.endings.is_empty() {
            game.column(RowColumn::named(format!("ending.{name}"), track.terms.endings.labels()), &[standing.ending]);
        }
        for (key, entry) in binder[who].entries("metrics") {
            let metric = binder.metric(who, key);
            let mut kept = builder.keep(&mut binder.graph, &mut changes, round.is_last, metric);
            if let Some(untested) = early.as_ref().map(|early| binder.metric(early.each[rival], key)) {
                kept = binder.graph.choose(cut_short, untested, kept);
            }
            game.own_metric(entry, key, name, kept);
        }
        check(&mut binder, who, fighter);
        for (name, entry) in binder[rivals.referee].entries("next") {
            binder.check_counter(who, name, entry);
        }
    }
    track.terms.record(&mut game, &fired);
    let exits = Exits::new(&mut binder.graph, &[(round.is_decided, Route::End)], Route::Next(opening));
    builder.phase(ROUND, changes, exits, told);
    let graph = binder.take_graph([builder.roots(), game.outputs()].concat());
    let plan = builder.plan(graph, limit as u32, game.outputs());
    let names = names.into_iter().map(str::to_owned).collect();
    game.add(plan, builder.script(scenes::opening(), scenes::outcome(winner, rounds)), names);
    game.finish(binder)
}

/// Lets the metrics see the last round's rolls, and how it left everyone.
fn close(binder: &mut Binder, track: &Contestants, rivals: &RivalScopes, after: &[FighterState], winner: NodeId) {
    for ((&who, standing), number) in rivals.each.iter().zip(after).zip(1..) {
        let won = binder.graph.is(winner, number);
        let ending = track.terms.endings.named(&mut binder.graph, standing.ending);
        let scope = &mut binder[who];
        scope.fact("rounds_won", standing.count);
        scope.fact("won", won);
        scope.fact("ending", ending);
        track.terms.counters.hand(scope, &standing.counters);
    }
    if let Some(shared) = binder[rivals.referee].link(SHARED) {
        track.terms.counters.hand_shared(&mut binder[shared], &after[0].counters);
    }
}
