//! The metrics of a fight between two who have names: a duel or a battle.

use super::pair::Fight;
use super::{best, choices};
use crate::bind::{Binder, MAX_METRIC};
use crate::dice::Comparison;
use crate::error::Result;
use crate::formula::Arithmetic;
use crate::play::game::Game;
use crate::play::metrics::{DRAW_RATE, FIRST_STRIKE_WIN_RATE, WIN_RATE};
use crate::play::planned::{OutputUse, PlannedGame};
use crate::play::rows::RowColumn;
use crate::stats::metric_key::MetricLabel::Pair;
use crate::stats::metric_key::{MetricFamily, Unit};
use crate::stats::schema::{CurveSource, Estimator};
use crate::words::spoken;

pub(crate) static SKIPPED: MetricFamily = MetricFamily::new(
    "skipped",
    Unit::Count,
    Pair(|reason, name| format!("number of attacks that {name} skips: {}", spoken(reason))),
);

/// The metrics that a duel and a battle each label in their own words: a fight's length, its ending and the wounds.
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
    mut more: impl FnMut(&mut PlannedGame, &mut Binder<'r>, usize),
) -> Result<Box<dyn Game>> {
    let mut game = PlannedGame::default();
    outcome(&mut game, &mut binder, fight, names, metrics);
    for (side, name) in names.into_iter().enumerate() {
        let (who, ending) = (fight.ends[side], fight.sides[side].ending);
        game.mean_with_column(metrics.wounds.of(name), &[binder.within(who, "wounds", -MAX_METRIC..=MAX_METRIC)]);
        game.column(RowColumn::named(format!("ending.{name}"), fight.terms.endings.labels()), &[ending]);
        for (reason, &count) in fight.terms.skips.iter().zip(&fight.skipped[side]) {
            game.mean(SKIPPED.of_pair(reason, name), &[count]);
        }
        choices::record(&mut game, &fight.terms.choices, name, &fight.chosen[side]);
        more(&mut game, &mut binder, side);
        game.own_metrics(&mut binder, who, name);

        let histogram = game.schema.histogram();
        // One who falls before any attack is down after the first.
        let step = binder.graph.apply_number(Arithmetic::Max, fight.attacks, 1);
        game.output(binder.graph.only_if(ending, step), OutputUse::Histogram(histogram));
        game.schema.curves.push(CurveSource::Standing { name: name.to_owned(), histogram });
    }
    fight.terms.record(&mut game, &fight.fired);
    let graph = binder.take_graph([fight.builder.roots(), game.outputs()].concat());
    let mut plan = fight.plan(graph, game.outputs());
    game.unsolved = best::unsolved(fight, &mut plan, &binder);
    game.add(plan, fight.script(), names.map(str::to_owned).into());
    game.finish(binder)
}

/// Who won, and how.
fn outcome(game: &mut PlannedGame, binder: &mut Binder, fight: &Fight, names: [&str; 2], metrics: &FightMetrics) {
    let wins = fight.ends.map(|who| binder.number(who, "won"));
    let graph = &mut binder.graph;
    let second = graph.apply_number(Arithmetic::Multiply, wins[1], 2);
    let winner = graph.number_if(wins[0], 1, second);
    for (name, won) in names.into_iter().zip(wins) {
        game.share(WIN_RATE.of(name), won).headline();
    }
    game.share(DRAW_RATE.key(), graph.not(winner));
    game.mean(metrics.attacks.key(), &[fight.attacks]);
    let leader_won = graph.compare(Comparison::Equal, fight.first, winner);
    game.share(FIRST_STRIKE_WIN_RATE.key(), graph.and(winner, leader_won));

    let mut endings = Vec::new();
    for (index, name) in fight.terms.endings.iter().enumerate() {
        let seen = *endings.push_mut(game.count(fight.ended_by(graph, index)));
        game.schema.add(metrics.ending.of(name), Estimator::Share(seen));
    }
    let capped = game.count(fight.capped(graph));
    game.outcome_warnings = fight.terms.outcome_warnings(capped, None, &endings);

    let ending = graph.choose(fight.sides[0].ending, fight.sides[0].ending, fight.sides[1].ending);
    let sides = ["none", names[0], names[1]];
    game.column(RowColumn::named("winner", sides), &[winner]);
    game.column(RowColumn::named("ending", fight.terms.endings.labels()), &[ending]);
    game.column(RowColumn::number("attacks"), &[fight.attacks]);
    game.column(RowColumn::named("first_strike", sides), &[fight.first]);
}
