//! The order of play of `contest`.

use super::metrics::ROUNDS;
use crate::bind::{Binder, Scope, ScopeId, ScopeType};
use crate::dice::Comparison;
use crate::error::Result;
use crate::eval::plan::{Phase, Plan, Route};
use crate::eval::scalar::{Stage, Walker};
use crate::formula::Arithmetic;
use crate::formula::graph::{Graph, Node, NodeId};
use crate::games::duel::fight::MAX_STEPS;
use crate::games::duel::fighters::{self, Fighter};
use crate::games::skills::character::{Attempt, Slots, character, check};
use crate::play::game::Game;
use crate::play::metrics::{DRAW_RATE, WIN_RATE};
use crate::play::outcome_warning::OutcomeWarning;
use crate::play::planned::{PlanOutputs, PlannedGame};
use crate::play::rows::RowColumn;
use crate::play::story::{Story, rolls, rolls_by_side};
use crate::rules::Rules;
use crate::stats::schema::Estimator;
use crate::words::{counted, listed};

const PLAYED: &[&str] = &["contest", "test"];

/// A character in a round.
struct Rival {
    who: ScopeId,
    /// The slot of the rounds that he has won, and the node that reads it.
    slot: usize,
    rounds_won: NodeId,
    first_to: i64,
    score: NodeId,
}

pub(super) fn build(rules: &Rules) -> Result<Box<dyn Game>> {
    let (mut binder, mut slots) = (Binder::new(rules), Slots::default());
    let fighters = fighters::fighters(&mut binder)?;
    let names: Vec<String> = fighters.iter().map(|fighter| fighter.case.name.clone()).collect();
    let referee = binder.enter(Scope::new(rules, PLAYED, ScopeType::Fighter));
    let limit = binder.constant(referee, "max_rounds", 1..=MAX_STEPS);
    let round = binder.graph.add(Node::Tick);
    let rivals = enter(&mut binder, &fighters, &mut slots, round);

    let (taker, mut over) = (taker(&mut binder.graph, &rivals), binder.graph.number(0));
    for (rival, number) in rivals.iter().zip(1..) {
        let takes = binder.graph.is(taker, number);
        let rounds_won = binder.graph.apply(Arithmetic::Add, rival.rounds_won, takes);
        let won = rival.has_enough(&mut binder.graph, rounds_won);
        slots.sets.push((rival.slot, rounds_won));
        over = binder.graph.apply(Arithmetic::Max, over, won);
        // His metrics see the last round's rolls, and how it left him.
        offer(&mut binder[rival.who], "rounds_won", rounds_won);
        offer(&mut binder[rival.who], "won", won);
    }
    let spent = binder.graph.is(round, limit);
    let last = binder.graph.or(over, spent);

    let (mut game, mut outputs) = (PlannedGame::default(), PlanOutputs::default());
    let winner = standings(&mut game, &mut outputs, &mut binder.graph, &rivals, &names);
    let drawn = game.count(&mut outputs, binder.graph.not(winner));
    game.schema.add(DRAW_RATE.key(), Estimator::Share(drawn));
    game.mean(&mut outputs, ROUNDS.key(), round);
    game.column(&mut outputs, RowColumn::number("rounds"), round);
    let (what, help) = ("contests are drawn at", "see whether rounds are too often tied");
    game.outcome_warnings.extend(OutcomeWarning::stopped(rules, "contest.max_rounds", drawn, what, help));
    for (rival, fighter) in rivals.iter().zip(&fighters) {
        let name = &fighter.case.name;
        game.column(&mut outputs, RowColumn::number(format!("rounds_won.{name}")), rival.rounds_won);
        for (metric, place, node) in slots.keep_metrics(&mut binder, last, rival.who, name) {
            game.own_metric(&mut outputs, metric, &place, node);
        }
        check(&mut binder, rival.who, fighter);
    }

    let attempts = rivals.iter().map(|rival| Attempt::new(&binder, rival.who)).collect();
    let teller = ContestTeller { names, rivals, attempts, taker, winner };
    let phases = vec![Phase { sets: slots.sets, route: over, routes: vec![Route::Next(0), Route::End] }];
    let (slots, limit) = (slots.starts, limit as u32);
    let mut plan = Plan { slots, phases, limit, outputs: outputs.nodes.clone(), ..Plan::default() };
    plan.graph = binder.take_graph(plan.roots());
    game.add(plan, outputs, Box::new(move |stage, walker, story| teller.tell(stage, walker, story)));
    game.finish(binder)
}

/// Everyone as a round begins. Where there are two, each is the other's `foe`.
fn enter<'r>(binder: &mut Binder<'r>, fighters: &[Fighter<'r>], slots: &mut Slots, round: NodeId) -> Vec<Rival> {
    let (zero, mut entered) = (binder.graph.number(0), Vec::new());
    for (side, fighter) in fighters.iter().enumerate() {
        let (mut scope, (slot, rounds_won)) = (character(binder, fighter, PLAYED), slots.add(binder, zero));
        scope.side = side;
        offer(&mut scope, "round", round);
        offer(&mut scope, "rounds_won", rounds_won);
        entered.push((binder.enter(scope), slot, rounds_won));
    }
    if let [(a, ..), (b, ..)] = entered[..] {
        binder[a].links.push(("foe", b));
        binder[b].links.push(("foe", a));
    }
    let rivals = entered.into_iter().map(|(who, slot, rounds_won)| {
        let first_to = binder.constant(who, "first_to", 1..=MAX_STEPS);
        Rival { who, slot, rounds_won, first_to, score: binder.number(who, "score") }
    });
    rivals.collect()
}

/// A fact that gives way to a key of its name.
fn offer(scope: &mut Scope, name: &str, value: NodeId) {
    if scope.setting(name).is_none() {
        scope.fact(name, value);
    }
}

/// Who alone has the highest score, counting from 1, or else 0.
fn taker(graph: &mut Graph, rivals: &[Rival]) -> NodeId {
    let (mut best, mut taker) = (rivals[0].score, graph.number(1));
    for (rival, number) in rivals[1..].iter().zip(2..) {
        let (beats, ties) =
            (graph.compare(Comparison::More, rival.score, best), graph.compare(Comparison::Equal, rival.score, best));
        let unbeaten = graph.number_if(ties, 0, taker);
        taker = graph.number_if(beats, number, unbeaten);
        best = graph.apply(Arithmetic::Max, best, rival.score);
    }
    taker
}

/// Adds the win rates, and gives the winner, counting from 1, or else 0.
fn standings(
    game: &mut PlannedGame,
    outputs: &mut PlanOutputs,
    graph: &mut Graph,
    rivals: &[Rival],
    names: &[String],
) -> NodeId {
    let mut winner = graph.number(0);
    for ((rival, name), number) in rivals.iter().zip(names).zip(1..) {
        let won = rival.has_enough(graph, rival.rounds_won);
        game.share(outputs, WIN_RATE.of(name), won).headline();
        winner = graph.number_if(won, number, winner);
    }
    game.column(
        outputs,
        RowColumn::named("winner", ["none"].into_iter().chain(names.iter().map(String::as_str))),
        winner,
    );
    winner
}

impl Rival {
    fn has_enough(&self, graph: &mut Graph, rounds_won: NodeId) -> NodeId {
        graph.between(rounds_won, self.first_to, i64::MAX)
    }
}

/// Tells one contest, round by round.
struct ContestTeller {
    names: Vec<String>,
    rivals: Vec<Rival>,
    attempts: Vec<Attempt>,
    taker: NodeId,
    winner: NodeId,
}

impl ContestTeller {
    fn tell(&self, stage: Stage, walker: &mut Walker, story: &mut Story) {
        let (depth, text) = match stage {
            Stage::Start => (0, format!("A contest between {}.", listed(&self.names))),
            Stage::Step { .. } => return self.round(walker, story),
            Stage::Finish => {
                let winner = index(walker.needed(self.winner)).map_or("Nobody", |winner| &self.names[winner]);
                (0, format!("{winner} wins after {}.", counted(walker.tick().into(), "round")))
            }
            Stage::Fault => (1, "Play stops here.".to_owned()),
        };
        story.beat(depth, text, rolls(walker, &self.names));
    }

    fn round(&self, walker: &mut Walker, story: &mut Story) {
        let rolled = rolls_by_side(walker, self.rivals.len());
        let outcome = index(walker.needed(self.taker)).map_or("is tied".to_owned(), |taker| {
            let (name, rival) = (&self.names[taker], &self.rivals[taker]);
            let rounds_won = 1 + walker.ask(rival.rounds_won).unwrap_or(0);
            match rival.first_to {
                1 => format!("goes to {name}"),
                needed => format!("goes to {name}, who has {rounds_won} of the {needed} needed"),
            }
        });
        story.say(1, format!("Round {} {outcome}.", walker.tick()));
        for (side, rolled) in rolled.into_iter().enumerate() {
            let score = walker.ask(self.rivals[side].score).unwrap_or(0);
            let test = self.attempts[side].tell(walker).map_or(String::new(), |test| format!(" {test}, and"));
            story.beat(2, format!("{}{test} scores {score}.", self.names[side]), rolled);
        }
        // What only the story asked for was not rolled in play.
        walker.rolls();
    }
}

/// Of a rival who is counted from 1.
fn index(number: Option<i64>) -> Option<usize> {
    usize::try_from(number? - 1).ok()
}
