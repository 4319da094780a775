//! The order of play of `skirmish`. One plan holds every man, and each tick is one man's turn.

use super::cast::Cast;
use super::field::Field;
use super::record::{Aftermath, Outcome};
use super::tables::PLAYED;
use super::tell::SkirmishTeller;
use super::{attack, initiative, turn};
use crate::bind::{Binder, Scope, ScopeType};
use crate::error::Result;
use crate::eval::plan::Plan;
use crate::formula::Arithmetic::{Add, Divide, Subtract};
use crate::formula::graph::Node;
use crate::games::duel::fight::{Fight, Fitting, MAX_STEPS, Order, check_names};
use crate::play::cast::named;
use crate::play::game::Game;
use crate::play::slots::slot_of;
use crate::rules::Rules;
use crate::rules::options::mark_as_read;
use crate::rules::tree::Layer;

/// `again` may make a round so many times as long, and a short fight so many ticks longer, before it is a draw.
const TURNS_EACH: i64 = 4;
const SPARE_TURNS: i64 = 1000;
/// Ticks up to this fit the narrowest lanes.
const USUAL_TICKS: u32 = 30_000;

pub(super) fn build(rules: &Rules) -> Result<Box<dyn Game>> {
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
    if cast.men.len() == 2 && is_a_plain_duel(rules) {
        of_two(binder, &cast, max_rounds)
    } else {
        of_many(binder, cast, order == Order::EachRound, max_rounds)
    }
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

/// Whether no house rule needs what only a skirmish has: groups, rounds that `again` draws out, or a choice of foe.
fn is_a_plain_duel(rules: &Rules) -> bool {
    const WORDS: [&str; 6] = ["round", "again", "reaches", "everyone", "allies", "foes"];
    let layers =
        rules.settings().into_iter().filter_map(|setting| rules.get(&setting.path)).flat_map(|entry| entry.layers());
    let mut house_rules = layers.filter_map(|entry| entry.setting()).filter(|setting| setting.layer != Layer::RuleBook);
    !house_rules.any(|setting| setting.words().chain(setting.path.rsplit('.').next()).any(|word| WORDS.contains(&word)))
}

/// Two men play the duel's own plan, which the solver can take apart into a race.
fn of_two<'r>(mut binder: Binder<'r>, cast: &Cast<'r>, max_rounds: i64) -> Result<Box<dyn Game>> {
    let scopes = [0, 1].map(|man| cast.scope_of(&mut binder, man));
    let fight = Fight::bind(
        &mut binder,
        scopes,
        Fitting { limit: Some(("max_rounds", 2 * max_rounds as u32)), ..Fitting::default() },
    );
    // Two men have no choice of foe, but a mistake in the rule is one all the same.
    fight.ends.into_iter().for_each(|who| _ = binder.number(who, "target"));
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
    let graph = binder.take_graph(fight.roots().into_iter().chain(outputs.nodes.clone()));
    let (teller, names) = (fight.teller.clone(), [0, 1].map(|man| cast.men[man].name.clone()));
    let plan = fight.plan(graph, outputs.nodes.clone());
    game.add(
        plan,
        outputs,
        Box::new(move |stage, walker, story| teller.tell([&names[0], &names[1]], 0, stage, walker, story)),
    );
    game.finish(binder)
}
