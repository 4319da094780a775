//! The order of play of `test`. All share the dice, so that they differ by their skill alone.

use super::metrics::{ATTEMPTS, CRITICAL_FAILURE, CRITICAL_SUCCESS, SUCCESS};
use crate::bind::Binder;
use crate::error::Result;
use crate::eval::plan::{Phase, Plan, Route};
use crate::eval::scalar::Stage;
use crate::formula::graph::{Node, NodeId};
use crate::games::duel::fight::MAX_STEPS;
use crate::games::duel::fighters::{self, Fighter};
use crate::games::skills::character::{Attempt, character, check};
use crate::play::game::Game;
use crate::play::planned::{Narrator, PlanOutputs, PlannedGame};
use crate::play::rows::RowColumn;
use crate::play::slots::Slots;
use crate::play::story::rolls;
use crate::rules::Rules;
use crate::words::counted;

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

    let (mut slots, mut outputs) = (Slots::default(), PlanOutputs::default());
    let kept = grades.map(|(grade, holds)| {
        let key = grade.of(name);
        let kept = slots.keep(binder, last, holds);
        game.column(&mut outputs, RowColumn::number(key.name()), kept);
        let metric = game.share(&mut outputs, key, kept);
        metric.headline = metric.key.is_in(&SUCCESS);
        kept
    });
    game.column(&mut outputs, RowColumn::number(format!("attempts.{name}")), attempt);
    game.mean(&mut outputs, ATTEMPTS.of(name), attempt);
    for (metric, place, node) in slots.keep_metrics(binder, last, who, name) {
        game.own_metric(&mut outputs, metric, &place, node);
    }
    check(binder, who, fighter);

    let narrator = narrator(name.clone(), Attempt::new(binder, who), kept[0]);
    let phases = vec![Phase { sets: slots.sets, route: last, routes: vec![Route::Next(0), Route::End] }];
    let (slots, limit) = (slots.starts, attempts as u32);
    let mut plan = Plan { slots, phases, limit, outputs: outputs.nodes.clone(), ..Plan::default() };
    plan.graph = binder.take_graph(plan.roots());
    game.add(plan, outputs, narrator);
}

fn narrator(name: String, attempt: Attempt, success: NodeId) -> Narrator {
    Box::new(move |stage, walker, story| {
        let (rolled, tick) = (rolls(walker, &[""; 0]), walker.tick());
        match stage {
            Stage::Start => story.beat(0, format!("{name} makes a test."), rolled),
            Stage::Step { .. } => {
                let told = attempt.tell(walker).unwrap_or_else(|| "tries".to_owned());
                // What only the story asked for was not rolled in play.
                walker.rolls();
                story.beat(1, format!("Attempt {tick}: {name} {told}."), rolled);
            }
            Stage::Finish => {
                let verb = if walker.needed(success) == Some(1) { "succeeds" } else { "fails" };
                story.beat(0, format!("{name} {verb} after {}.", counted(tick.into(), "attempt")), rolled);
            }
            Stage::Fault => story.beat(1, "Play stops here.", rolled),
        }
    })
}
