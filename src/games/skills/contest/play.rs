//! The order of play of `contest`: a phase for the round, after those of the effects that come before it.

use super::metrics::{ENDING, ROUNDS};
use super::moments::{self, BEFORE_ANY_ROUND, PhaseOutcome, ROUND, Slots};
use super::round::Round;
use super::scenes;
use super::track::{Contestants, PLAYED, RivalScopes};
use crate::bind::{Binder, SHARED, Scope, ScopeType};
use crate::error::Result;
use crate::eval::plan::{Plan, Route};
use crate::formula::Arithmetic::Subtract;
use crate::formula::graph::NodeId;
use crate::formula::statement::Action;
use crate::games::duel::fight::{MAX_STEPS, choices};
use crate::games::duel::fighters;
use crate::games::skills::character::check;
use crate::play::best::{BestPlayPlan, VisibleWord, WordSource};
use crate::play::builder::{FighterState, PlanBuilder, changes};
use crate::play::effects::MOST_TURNS;
use crate::play::game::Game;
use crate::play::metrics::{DRAW_RATE, WIN_RATE};
use crate::play::open_cast::OpenCast;
use crate::play::outcome_warning::OutcomeWarning;
use crate::play::planned::PlannedGame;
use crate::play::routes::Exits;
use crate::play::rows::RowColumn;
use crate::rules::Rules;
use crate::rules::tree::Layer;
use crate::stats::schema::Estimator;

pub(super) fn build(rules: &Rules) -> Result<Box<dyn Game>> {
    let (mut binder, mut builder) = (Binder::new(rules), PlanBuilder::default());
    let fighters = fighters::fighters(&mut binder)?;
    let referee = binder.enter(Scope::new(rules, PLAYED, ScopeType::Fighter));
    let limit = binder.constant(referee, "max_rounds", 1..=MAX_STEPS);
    let mut track = Contestants::new(&mut binder, fighters);
    let before = track.start(&mut binder, &mut builder);
    let fired = track.terms.tallies(&mut binder.graph, &mut builder, before.len());
    let [winner, cut_short] = [(); 2].map(|()| builder.slot_from(&mut binder.graph, 0));
    let options = choices::option_count(&track.terms.choices);
    let chosen = before.iter().map(|_| builder.tallies(&mut binder.graph, options, options.min(1))).collect();
    let slots = Slots { standings: before.clone(), fired: fired.clone(), chosen, winner, cut_short };
    let (mut outcomes, opening) = moments::add_phases(&mut binder, &mut builder, &track, &slots);
    let rivals = track.rivals(&mut binder, &before);
    let round = Round::bind(&mut binder, &track, &rivals, limit, &fired);
    outcomes.push((round.choosings.clone(), round.winner));
    let chosen = choices::counted_for_each(&mut binder.graph, &track.terms.choices, &round.choosings, &slots.chosen);
    let mut changes = [changes(&before, &round.after), round.fired.clone(), chosen].concat();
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
    let told = scenes::round(&binder, &track, &rivals, &round, opening == ROUND);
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
        choices::record(&mut game, &track.terms.choices, name, &slots.chosen[rival]);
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
    let exits = Exits::new(&mut binder.graph, &[(round.ends_play, Route::End)], Route::Next(opening));
    builder.phase(ROUND, changes, exits, told);
    let graph = binder.take_graph([builder.roots(), game.outputs()].concat());
    let retries = if track.terms.effects.does(Action::Again) { MOST_TURNS } else { 0 };
    let mut plan = Plan { retries, ..builder.plan(graph, limit as u32, game.outputs()) };
    let cast = OpenCast::new(&binder, &track.terms, &builder, &before);
    game.unsolved =
        cast.map(|cast| unsolved(cast, &mut plan, &outcomes, |rival| builder.index_of(before[rival].count)));
    let names = names.into_iter().map(str::to_owned).collect();
    game.add(plan, builder.script(scenes::opening(), scenes::outcome(winner, rounds)), names);
    game.finish(binder)
}

/// The contest as the solver of best play is asked it. `rounds_won` gives the slot of that count for a rival.
fn unsolved(
    cast: OpenCast,
    plan: &mut Plan,
    outcomes: &[PhaseOutcome],
    rounds_won: impl Fn(usize) -> usize,
) -> BestPlayPlan {
    let mut turns = Vec::new();
    for (choosings, winner) in outcomes {
        let [first, second] = [1, 2].map(|number| plan.graph.is(*winner, number));
        let stake = plan.graph.apply(Subtract, first, second);
        turns.push(cast.decisions(&mut plan.graph, choosings, Some(stake)));
    }
    let seen = |word: &str, seen| VisibleWord { word: word.to_owned(), seen };
    let more =
        |rival| vec![seen("round", WordSource::Tick), seen("rounds_won", WordSource::Slot(rounds_won(rival), None))];
    cast.unsolved(plan, turns, Vec::new(), more)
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
