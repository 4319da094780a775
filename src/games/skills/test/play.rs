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
use crate::play::planned::PlannedGame;
use crate::play::routes::{Exits, PhaseName};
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

    let (mut builder, mut changes) = (PlanBuilder::default(), Vec::new());
    let kept = grades.map(|(grade, holds)| {
        let kept = builder.keep(&mut binder.graph, &mut changes, last, holds);
        let metric = game.share_with_column(grade.of(name), kept);
        metric.headline = metric.key.is_in(&SUCCESS);
        kept
    });
    game.mean_with_column(ATTEMPTS.of(name), &[attempt]);
    for (key, entry) in binder[who].entries("metrics") {
        let metric = binder.metric(who, key);
        game.own_metric(entry, key, name, builder.keep(&mut binder.graph, &mut changes, last, metric));
    }
    check(binder, who, fighter);

    let test = Attempt::new(binder, who);
    let told = scene(move |telling| {
        let told = test.tell(telling.walker).unwrap_or_else(|| "tries".to_owned());
        telling.say(1, format!("Attempt {}: {} {told}.", telling.walker.tick(), telling.names[0]));
    });
    let exits = Exits::new(&mut binder.graph, &[(last, Route::End)], Route::Next(ATTEMPT));
    builder.phase(ATTEMPT, changes, exits, told);
    let opening = scene(|telling| telling.say(0, format!("{} makes a test.", telling.names[0])));
    let closing = scene(move |telling| {
        let verb = if telling.value(kept[0]) == 1 { "succeeds" } else { "fails" };
        let after = counted(telling.walker.tick().into(), "attempt");
        telling.say(0, format!("{} {verb} after {after}.", telling.names[0]));
    });
    let graph = binder.take_graph([builder.roots(), game.outputs()].concat());
    let plan = builder.plan(graph, attempts as u32, game.outputs());
    game.add(plan, builder.script(opening, closing), vec![name.clone()]);
}
