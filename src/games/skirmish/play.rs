//! The order of play of `skirmish`. One plan holds every man, and each tick is one man's turn.

use super::cast::Cast;
use super::field::Field;
use super::record::{Aftermath, Outcome};
use super::tables::PLAYED;
use super::tell::SkirmishTeller;
use super::{attack, initiative, turn};
use crate::bind::{Binder, Scope, ScopeType};
use crate::error::{Problem, Result};
use crate::eval::plan::Plan;
use crate::formula::Arithmetic::{Add, Divide, Subtract};
use crate::formula::graph::Node;
use crate::games::duel::fight::{Fight, Fitting, MAX_STEPS, Order, check_names};
use crate::play::cast::named;
use crate::play::game::Game;
use crate::play::slots::slot_of;
use crate::rules::Rules;
use crate::rules::options::mark_as_read;

/// `again` may make a round so many times as long, and a short fight so many ticks longer, before it is a draw.
const TURNS_EACH: i64 = 4;
const SPARE_TURNS: i64 = 1000;
/// Ticks up to this fit the narrowest lanes.
const USUAL_TICKS: u32 = 30_000;

pub(super) fn build(rules: &Rules) -> Result<Box<dyn Game>> {
    let (binder, cast, each_round, max_rounds) = muster(rules)?;
    if cast.men.len() > 2 {
        return of_many(binder, cast, each_round, max_rounds);
    }
    // The duel's plan knows no groups, so a mistake there may be none in a skirmish.
    of_two(binder, &cast, max_rounds)
        .map_or_else(|| muster(rules).and_then(|(binder, cast, ..)| of_many(binder, cast, each_round, max_rounds)), Ok)
}

/// The cast, whether initiative is rolled each round, and the most rounds.
fn muster(rules: &Rules) -> Result<(Binder<'_>, Cast<'_>, bool, i64)> {
    let mut binder = Binder::new(rules);
    let cast = Cast::new(&mut binder)?;
    let is_a_rule = |name: &str| {
        ["skirmish", "duel", "fighter"].iter().any(|table| rules.setting(&format!("{table}.{name}")).is_some())
    };
    rules.members("skirmish.choices").filter(|choice| is_a_rule(choice.0)).for_each(|choice| mark_as_read(choice.1));
    let referee = binder.enter(Scope::new(rules, PLAYED, ScopeType::Fighter));
    let max_rounds = binder.constant(referee, "max_rounds", 1..=MAX_STEPS);
    let order = Order::bind(&mut binder, referee);
    if !matches!(order, Order::Alternate | Order::EachRound) {
        let problem = binder.about(referee, "order", "is an order for two men, which a skirmish cannot follow");
        return Err(problem.help("write \"alternate\", to roll initiative once, or \"each_round\"").into());
    }
    Ok((binder, cast, order == Order::EachRound, max_rounds))
}

fn of_many<'r>(mut binder: Binder<'r>, cast: Cast<'r>, each_round: bool, max_rounds: i64) -> Result<Box<dyn Game>> {
    let field = Field::new(&mut binder, cast, max_rounds as u32);
    let so_far = binder.graph.apply_number(Subtract, field.attacks, 1);
    let at_rest = field.at_rest(&mut binder, so_far);
    let [(initiative, by_roll), (lots, by_lot)] = initiative::phases(&mut binder, &field, &at_rest);
    let (turn, round) = turn::next_man(&mut binder.graph, &field, each_round, max_rounds);
    let aim = turn::aim(&mut binder, &field, &at_rest, so_far);
    let (attack, exchange) = attack::phase(&mut binder, &field, &at_rest);

    let outcome = Outcome::new(&mut binder, field.strengths.clone());
    let men = field.at_rest(&mut binder, field.attacks);
    let endings = Vec::from_iter(field.men.iter().map(|man| man.standing.ending));
    for ((&who, man), &ending) in men.iter().zip(&field.cast.men).zip(&endings) {
        let ending = named(&mut binder, "an ending", ending, field.terms.labels());
        binder[who].fact("ending", ending);
        binder[who].fact("won", outcome.wins[man.side]);
    }
    let is_open = binder.graph.between(outcome.sides_left, 2, i64::MAX);
    let limit = TURNS_EACH * max_rounds * men.len() as i64 + SPARE_TURNS;
    let aftermath = Aftermath {
        cast: &field.cast,
        terms: &field.terms,
        men: &men,
        endings,
        fell_in: field.men.iter().map(|man| man.fell_in).collect(),
        outcome: &outcome,
        rounds: binder.graph.clamp(field.round, 1, max_rounds),
        attacks: binder.graph.clamp(field.attacks, 0, limit),
        capped: binder.graph.number_if(field.stopped, 0, is_open),
        skipped: &field.skipped,
        chosen: &field.chosen,
    };
    let (mut game, outputs) = aftermath.record(&mut binder);
    (0..field.cast.fighters.len()).for_each(|fighter| check_names(&mut binder, men[field.cast.copies(fighter).start]));

    let teller = SkirmishTeller::new(&field, [by_roll, by_lot], round, exchange, outcome);
    let tallies =
        field.skipped.iter().chain(&field.chosen).flatten().map(|&tally| slot_of(&binder.graph, tally)).collect();
    let mut plan = Plan {
        tallies,
        // A trait that one man lacks is a mistake only where play asks him for it.
        graph: binder.take_graph([]),
        slots: field.slots.starts,
        phases: vec![initiative, lots, turn, aim, attack],
        limit: limit as u32,
        outputs: outputs.nodes.clone(),
        usual_ticks: USUAL_TICKS,
        watch: None,
    };
    plan.drop_unread(&Vec::from_iter(field.men.iter().map(|man| slot_of(&plan.graph, man.standing.turn))));
    game.add(plan, outputs, Box::new(move |stage, walker, story| teller.tell(stage, walker, story)));
    game.finish(binder)
}

/// Two men play the duel's own plan, which the solver can take apart into a race. None if a rule needs what only a
/// skirmish has: groups, the round, rounds that `again` draws out, or a foe who is out of reach.
fn of_two<'r>(mut binder: Binder<'r>, cast: &Cast<'r>, max_rounds: i64) -> Option<Box<dyn Game>> {
    let round = binder.graph.add(Node::Refuse(Problem::new("a duel has no rounds").into()));
    let mut scopes = [0, 1].map(|man| cast.scope_of(&mut binder, man));
    for scope in &mut scopes {
        scope.fact("round", round);
    }
    let fight = Fight::bind(
        &mut binder,
        scopes,
        Fitting { limit: Some(("max_rounds", 2 * max_rounds as u32)), ..Fitting::default() },
    );
    let at_rest = fight.between_attacks(&mut binder);
    for who in at_rest {
        // Two men have no choice of foe, but a mistake in the rule is one all the same.
        binder.ranking(who, "target");
        let reaches = binder.holds(who, "reaches");
        (binder.bounds(reaches).only()? == 1).then_some(())?;
    }
    if fight.may_strike_again {
        return None;
    }
    let graph = &mut binder.graph;
    let tick = graph.add(Node::Tick);
    let begun = graph.apply_number(Add, tick, 1);
    let rounds = graph.apply_number(Divide, begun, 2);
    let endings = Vec::from_iter(fight.sides.iter().map(|side| side.ending));
    let strengths = endings.iter().map(|&ending| graph.not(ending)).collect();
    let fell_in = endings.iter().map(|&ending| graph.only_if(ending, rounds)).collect();
    let capped = fight.capped(graph);
    let outcome = Outcome::new(&mut binder, strengths);
    let aftermath = Aftermath {
        cast,
        terms: &fight.terms,
        men: &fight.ends,
        endings,
        fell_in,
        outcome: &outcome,
        rounds,
        attacks: fight.tick,
        capped,
        skipped: &fight.skipped,
        chosen: &fight.chosen,
    };
    let (mut game, outputs) = aftermath.record(&mut binder);
    let roots = [fight.roots(), outputs.nodes.clone()].concat();
    if binder.graph.reached(roots.clone(), &[]).contains(&round) {
        return None;
    }
    let graph = binder.take_graph(roots);
    let (teller, names) = (fight.teller.clone(), [0, 1].map(|man| cast.men[man].name.clone()));
    let plan = fight.plan(graph, outputs.nodes.clone());
    game.add(
        plan,
        outputs,
        Box::new(move |stage, walker, story| teller.tell([&names[0], &names[1]], 0, stage, walker, story)),
    );
    game.finish(binder).ok()
}
