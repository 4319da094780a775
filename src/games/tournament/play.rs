//! The order of play of `tournament`. One plan serves all pairs, with the two fighters as its inputs.

use std::sync::Arc;

use super::metrics::{MATCHUP, SPREAD};
use crate::bind::Binder;
use crate::dice::fold_text;
use crate::error::Result;
use crate::eval::Evaluator;
use crate::formula::Arithmetic;
use crate::formula::graph::{Node, NodeId};
use crate::games::duel::fight::{Fight, FightOptions, choices};
use crate::games::duel::fighters;
use crate::play::cast::pairs;
use crate::play::game::Game;
use crate::play::metrics::{FIRED, WIN_RATE};
use crate::play::planned::{OutputUse, PlannedGame, TrialPart, confine};
use crate::play::rows::RowColumn;
use crate::rules::Rules;
use crate::stats::metric_key::MetricKey;
use crate::stats::schema::{CounterId, Estimator};

/// A win is worth two points, and a draw one.
const WIN: i64 = 2;

pub(super) fn build(rules: &Rules) -> Result<Box<dyn Game>> {
    let mut binder = Binder::new(rules);
    let fighters = fighters::fighters(&mut binder)?;
    let names: Arc<[String]> = fighters.iter().map(|fighter| fighter.case.name.clone()).collect();
    let selectors = [0, 1].map(|side| binder.graph.add(Node::Input(side, (0, names.len() as i64 - 1))));
    let scopes = selectors.map(|selector| fighters::scope(&mut binder, &fighters, Some(selector), &["duel"]));
    let fight = Fight::bind(&mut binder, scopes, FightOptions::default());

    // Each side's outputs are his points, his own metrics and his counts of options. After both come those that raise doubts,
    // and the counts of effects.
    let own = binder[fight.ends[0]].entries("metrics");
    let (wins, mut outputs) = (fight.ends.map(|who| binder.number(who, "won")), Vec::new());
    for (side, who) in fight.ends.into_iter().enumerate() {
        let lead = binder.graph.apply(Arithmetic::Subtract, wins[side], wins[1 - side]);
        outputs.push(binder.graph.apply_number(Arithmetic::Add, lead, WIN / 2));
        outputs.extend(own.keys().map(|key| binder.metric(who, key)));
        outputs.extend(&fight.chosen[side]);
    }
    let added: Vec<usize> = (0..fight.terms.endings.len()).filter(|&ending| fight.terms.is_added(ending)).collect();
    outputs.extend([fight.capped(&mut binder.graph), binder.graph.number(1)]);
    outputs.extend(added.iter().map(|&ending| fight.ended_by(&mut binder.graph, ending)));
    outputs.extend(&fight.fired);

    let roots: Vec<NodeId> = fight.builder.roots().into_iter().chain(outputs.iter().copied()).collect();
    for [a, b] in pairs(names.len()) {
        if !binder.errors.is_full() {
            binder.check_lacks(roots.iter().copied(), &[(selectors[0], a as i64), (selectors[1], b as i64)]);
        }
    }
    let evaluator = Arc::new(Evaluator::new(fight.plan(binder.take_graph([]), outputs)));

    let mut game = PlannedGame::default();
    let mut each_fighter = standings(&mut game, &names);
    for (index, (key, entry)) in own.iter().enumerate() {
        let bounds =
            evaluator.bounds()[1 + index].or(evaluator.bounds()[own.len() + fight.chosen[0].len() + 2 + index]);
        for (name, uses) in names.iter().zip(&mut each_fighter) {
            let sum = game.schema.counter();
            uses.push(vec![OutputUse::Counter(sum)]);
            game.next_is_own(entry.key());
            let mean = Estimator::Mean { sum, scale: names.len() as i64 - 1 };
            confine(game.schema.add(MetricKey::own(key, Some(name)), mean), bounds);
        }
    }
    for (name, uses) in names.iter().zip(&mut each_fighter) {
        let counters = choices::add_metrics(&mut game.schema, &fight.terms.choices, name);
        uses.extend(counters.into_iter().map(|counters| counters.map(OutputUse::Counter).into()));
    }
    let [capped, fights] = [(); 2].map(|()| game.schema.counter());
    let endings: Vec<CounterId> = fight.terms.endings.iter().map(|_| game.schema.counter()).collect();
    game.outcome_warnings = fight.terms.outcome_warnings(capped, Some(fights), &endings);
    let doubted = [capped, fights].into_iter().chain(added.iter().map(|&ending| endings[ending]));
    let mut fired = Vec::new();
    for name in &fight.terms.effects.names {
        let sum = *fired.push_mut(game.schema.counter());
        game.schema.add(FIRED.of(name), Estimator::Mean { sum, scale: 1 }).within(0, i64::MAX);
    }
    let doubted: Vec<Vec<OutputUse>> = doubted.chain(fired).map(|counter| vec![OutputUse::Counter(counter)]).collect();

    let script = Arc::new(fight.script());
    for [a, b] in pairs(names.len()) {
        let mut uses = [&each_fighter[a][..], &each_fighter[b], &doubted].concat();
        uses[0].push(OutputUse::Counter(matchup(&mut game, &names[a], &names[b])));
        game.parts.push(TrialPart {
            evaluator: evaluator.clone(),
            inputs: vec![a as i64, b as i64],
            salt: Some(fold_text(fold_text(0, &names[a]), &names[b])),
            uses,
            script: script.clone(),
            names: vec![names[a].clone(), names[b].clone()],
        });
    }
    game.finish(binder)
}

/// Adds the win rates and their spread, and says what each fighter's points add to.
fn standings(game: &mut PlannedGame, names: &[String]) -> Vec<Vec<Vec<OutputUse>>> {
    let scale = WIN * (names.len() as i64 - 1);
    let uses = names.iter().map(|name| {
        let sum = game.schema.counter();
        game.schema.add(WIN_RATE.of(name), Estimator::Mean { sum, scale }).headline();
        vec![vec![OutputUse::Counter(sum), game.column(RowColumn::number(format!("points.{name}")), &[])]]
    });
    let uses = uses.collect();
    game.schema.add(SPREAD.key(), Estimator::Spread((0..names.len()).collect()));
    uses
}

/// Adds a pair's metric both ways round, and gives the counter of the first one's points.
fn matchup(game: &mut PlannedGame, a: &str, b: &str) -> CounterId {
    let (sum, metric) = (game.schema.counter(), game.schema.metrics.len());
    game.schema.add(MATCHUP.of_pair(a, b), Estimator::Mean { sum, scale: WIN });
    game.schema.add(MATCHUP.of_pair(b, a), Estimator::Rest(metric));
    sum
}
