//! The order of play of `test`. All share the dice, so that they differ by their skill alone.

use super::metrics::{ATTEMPTS, CRITICAL_FAILURE, CRITICAL_SUCCESS, SUCCESS};
use crate::bind::Binder;
use crate::error::Result;
use crate::eval::plan::Route;
use crate::formula::graph::Node;
use crate::games::duel::fight::MAX_STEPS;
use crate::games::duel::fighters::{self, Fighter};
use crate::games::skills::character::{Attempt, character, check};
use crate::play::builder::PlanBuilder;
use crate::play::game::Game;
use crate::play::planned::{PlanOutputs, PlannedGame};
use crate::play::routes::{PhaseName, Routes};
use crate::play::rows::RowColumn;
use crate::play::script::scene;
use crate::rules::Rules;
use crate::words::counted;

const ATTEMPT: PhaseName = PhaseName::new("attempt");

pub(super) fn build(rules: &Rules) -> Result<Box<dyn Game>> {
    let (mut binder, mut game) = (Binder::new(rules), PlannedGame::default());
    for fighter in fighters::fighters(&mut binder)? {
        add(&mut game, &mut binder, &fighter);
    }
    game.finish(binder)
}

fn add<'r>(game: &mut PlannedGame, binder: &mut Binder<'r>, fighter: &Fighter<'r>) {
    let (name, mut scope) = (&fighter.case.name, character(binder, fighter, &["test"]));
    let attempt = binder.graph.add(Node::Tick);
    scope.fact("attempt", attempt);
    let who = binder.enter(scope);
    let attempts = 1 + binder.constant(who, "retries", 0..=MAX_STEPS);
    let grades = [&SUCCESS, &CRITICAL_SUCCESS, &CRITICAL_FAILURE].map(|grade| (grade, binder.holds(who, grade.name)));
    let [(_, success), _, (_, disaster)] = grades;
    let (spent, settled) = (binder.graph.is(attempt, attempts), binder.graph.or(success, disaster));
    let last = binder.graph.or(spent, settled);

    let (mut builder, mut changes, mut outputs) = (PlanBuilder::default(), Vec::new(), PlanOutputs::default());
    let kept = grades.map(|(grade, holds)| {
        let key = grade.of(name);
        let kept = builder.keep(&mut binder.graph, &mut changes, last, holds);
        game.column(&mut outputs, RowColumn::number(key.name()), kept);
        let metric = game.share(&mut outputs, key, kept);
        metric.headline = metric.key.is_in(&SUCCESS);
        kept
    });
    game.column(&mut outputs, RowColumn::number(format!("attempts.{name}")), attempt);
    game.mean(&mut outputs, ATTEMPTS.of(name), attempt);
    for (metric, place, node) in builder.keep_metrics(binder, &mut changes, last, (who, name)) {
        game.own_metric(&mut outputs, metric, &place, node);
    }
    check(binder, who, fighter);

    let test = Attempt::new(binder, who);
    let told = scene(move |telling| {
        let told = test.tell(telling.walker).unwrap_or_else(|| "tries".to_owned());
        telling.say(1, format!("Attempt {}: {} {told}.", telling.walker.tick(), telling.names[0]));
    });
    let exits = Routes::default().when(last, Route::End).otherwise(Route::Next(ATTEMPT), &mut binder.graph);
    builder.phase(ATTEMPT, changes, exits, told);
    let opening = scene(|telling| telling.say(0, format!("{} makes a test.", telling.names[0])));
    let closing = scene(move |telling| {
        let verb = if telling.value(kept[0]) == 1 { "succeeds" } else { "fails" };
        let after = counted(telling.walker.tick().into(), "attempt");
        telling.say(0, format!("{} {verb} after {after}.", telling.names[0]));
    });
    let graph = binder.take_graph([builder.roots(), outputs.nodes.clone()].concat());
    let plan = builder.plan(graph, attempts as u32, outputs.nodes.clone());
    game.add(plan, outputs, builder.script(opening, closing), vec![name.clone()]);
}
