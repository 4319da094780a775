//! The metrics of a fight between two who have names: a duel or a battle.

use super::pair::Fight;
use super::{best, choices};
use crate::bind::{Binder, MAX_METRIC};
use crate::dice::Comparison;
use crate::error::Result;
use crate::formula::Arithmetic;
use crate::formula::graph::{Graph, NodeId};
use crate::play::game::Game;
use crate::play::metrics::{DRAW_RATE, FIRST_STRIKE_WIN_RATE, WIN_RATE};
use crate::play::planned::{OutputUse, PlanOutputs, PlannedGame};
use crate::play::rows::RowColumn;
use crate::stats::metric_key::{MetricFamily, MetricLabel, Unit};
use crate::stats::schema::{CurveSource, Estimator};
use crate::words::spoken;

pub(crate) static SKIPPED: MetricFamily = MetricFamily::new(
    "skipped",
    Unit::Count,
    MetricLabel::Pair(|reason, name| format!("number of attacks that {name} skips: {}", spoken(reason))),
);

/// The families whose labels speak of men in a duel, and of armies in a battle.
pub(crate) struct FightMetrics {
    pub attacks: &'static MetricFamily,
    pub ending: &'static MetricFamily,
    pub wounds: &'static MetricFamily,
}

/// The game of one fight. `more` gives each side's further metrics, which come after its wounds.
pub(crate) fn game<'r>(
    mut binder: Binder<'r>,
    fight: &Fight<'r>,
    names: [&str; 2],
    metrics: &FightMetrics,
    mut more: impl FnMut(&mut PlannedGame, &mut PlanOutputs, &mut Binder<'r>, usize),
) -> Result<Box<dyn Game>> {
    let (mut game, mut outputs) = (PlannedGame::default(), PlanOutputs::default());
    let wins = fight.ends.map(|who| binder.number(who, "won"));
    outcome(&mut game, &mut outputs, &mut binder.graph, fight, names, metrics, wins);
    for (side, name) in names.into_iter().enumerate() {
        let wounds = binder.within(fight.ends[side], "wounds", -MAX_METRIC..=MAX_METRIC);
        game.mean(&mut outputs, metrics.wounds.of(name), wounds);
        game.column(&mut outputs, RowColumn::number(format!("wounds.{name}")), wounds);
        game.column(
            &mut outputs,
            RowColumn::named(format!("ending.{name}"), fight.terms.labels()),
            fight.sides[side].ending,
        );
        for (reason, &count) in fight.terms.skips.iter().zip(&fight.skipped[side]) {
            game.mean(&mut outputs, SKIPPED.of_pair(reason, name), count);
        }
        for (counters, &count) in
            choices::add_metrics(&mut game.schema, &fight.terms.choices, name).into_iter().zip(&fight.chosen[side])
        {
            PlannedGame::count_in(&mut outputs, counters, count);
        }
        more(&mut game, &mut outputs, &mut binder, side);
        game.own_metrics(&mut outputs, &mut binder, fight.ends[side], name);

        let (histogram, never) = (game.schema.histogram(), binder.graph.number(0));
        outputs.add(binder.graph.choose(fight.sides[side].ending, fight.tick, never), OutputUse::Histogram(histogram));
        game.schema.curves.push(CurveSource::Standing { name: name.to_owned(), histogram });
    }
    let graph = binder.take_graph([fight.builder.roots(), outputs.nodes.clone()].concat());
    let mut plan = fight.plan(graph, outputs.nodes.clone());
    game.unsolved = best::unsolved(fight, &mut plan, &binder);
    game.add(plan, outputs, fight.script(), names.map(str::to_owned).into());
    game.finish(binder)
}

/// Who won, and how.
fn outcome(
    game: &mut PlannedGame,
    outputs: &mut PlanOutputs,
    graph: &mut Graph,
    fight: &Fight,
    names: [&str; 2],
    metrics: &FightMetrics,
    wins: [NodeId; 2],
) {
    let second = graph.apply_number(Arithmetic::Multiply, wins[1], 2);
    let winner = graph.number_if(wins[0], 1, second);
    for (name, won) in names.into_iter().zip(wins) {
        game.share(outputs, WIN_RATE.of(name), won).headline();
    }
    game.share(outputs, DRAW_RATE.key(), graph.not(winner));
    game.mean(outputs, metrics.attacks.key(), fight.tick);
    let leader_won = graph.compare(Comparison::Equal, fight.first, winner);
    game.share(outputs, FIRST_STRIKE_WIN_RATE.key(), graph.and(winner, leader_won));

    let mut endings = Vec::new();
    for (index, name) in fight.terms.endings.iter().enumerate() {
        let seen = *endings.push_mut(game.count(outputs, fight.ended_by(graph, index)));
        game.schema.add(metrics.ending.of(name), Estimator::Share(seen));
    }
    let capped = game.count(outputs, fight.capped(graph));
    game.outcome_warnings = fight.terms.outcome_warnings(capped, None, &endings);

    let sides = || ["none"].into_iter().chain(names);
    let ending = graph.choose(fight.sides[0].ending, fight.sides[0].ending, fight.sides[1].ending);
    game.column(outputs, RowColumn::named("winner", sides()), winner);
    game.column(outputs, RowColumn::named("ending", fight.terms.labels()), ending);
    game.column(outputs, RowColumn::number("attacks"), fight.tick);
    game.column(outputs, RowColumn::named("first_strike", sides()), fight.first);
}
