//! The order of play of `skirmish`. One plan holds every man, and each tick is one man's turn.

use super::cast::SkirmishCast;
use super::course::*;
use super::field::Combatants;
use super::record::{EndState, SideResults};
use super::tables::PLAYED;
use super::{attack, initiative, moments, scenes, turn};
use crate::bind::{Binder, EffectMoment, Scope, ScopeType};
use crate::error::{Problem, Result};
use crate::eval::plan::Plan;
use crate::formula::Arithmetic::{Add, Divide, Subtract};
use crate::formula::graph::Node;
use crate::games::duel::fight::{Fight, FightOptions, MAX_STEPS, Order, check_names};
use crate::play::builder::PlanBuilder;
use crate::play::counters::Mark;
use crate::play::game::Game;
use crate::rules::Rules;
use crate::rules::options::mark_as_read;

/// `again` may make a round so many times as long, and attacks out of turn so many times again, before it is a draw.
/// A short fight may be so many ticks longer.
const TURNS_EACH: i64 = 4;
const SPARE_TURNS: i64 = 1000;
/// Ticks up to this fit the narrowest lanes.
const USUAL_TICKS: u32 = 30_000;

pub(super) fn build(rules: &Rules) -> Result<Box<dyn Game>> {
    let (binder, cast, order, max_rounds) = muster(rules)?;
    if cast.men.len() > 2 || cast.is_rolled() || order == Order::Together {
        return of_many(binder, cast, order, max_rounds);
    }
    // The duel's plan knows no groups, so a mistake there may be none in a skirmish.
    of_two(binder, &cast, max_rounds)
        .map_or_else(|| muster(rules).and_then(|(binder, cast, ..)| of_many(binder, cast, order, max_rounds)), Ok)
}

/// The cast, the order of their attacks, and the most rounds.
fn muster(rules: &Rules) -> Result<(Binder<'_>, SkirmishCast<'_>, Order, i64)> {
    let mut binder = Binder::new(rules);
    let cast = SkirmishCast::new(&mut binder)?;
    let is_a_rule = |name: &str| {
        ["skirmish", "duel", "fighter"].iter().any(|table| rules.setting(&format!("{table}.{name}")).is_some())
    };
    for choice in rules.members("skirmish.choices").filter(|choice| is_a_rule(choice.0)) {
        mark_as_read(choice.1);
    }
    let referee = binder.enter(Scope::new(rules, PLAYED, ScopeType::Fighter));
    let max_rounds = binder.constant(referee, "max_rounds", 1..=MAX_STEPS);
    let order = Order::bind(&mut binder, referee);
    if order == Order::Contested {
        let problem = binder.about(referee, "order", "is an order for two men, which a skirmish cannot follow");
        return Err(problem
            .help("write \"alternate\", to roll initiative once, \"each_round\" or \"together\"")
            .into());
    }
    Ok((binder, cast, order, max_rounds))
}

fn of_many<'r>(mut binder: Binder<'r>, cast: SkirmishCast<'r>, order: Order, max_rounds: i64) -> Result<Box<dyn Game>> {
    let mut builder = PlanBuilder::default();
    let field = Combatants::new(&mut binder, &mut builder, cast, order, max_rounds as u32);
    let so_far = binder.graph.apply_number(Subtract, field.attacks, 1);
    let at_rest = field.at_rest(&mut binder, so_far);
    for &phase in &field.course.phases {
        let (binder, builder) = (&mut binder, &mut builder);
        let mut moment = |at| moments::add_moment(binder, builder, &field, (phase, at), so_far);
        match phase {
            FALLS => moment(EffectMoment::AfterFall),
            START => moment(EffectMoment::Start),
            BEFORE_ROUND => moment(EffectMoment::BeforeRound),
            AFTER_ROUND => moment(EffectMoment::AfterRound),
            BEFORE_TURN => moment(EffectMoment::BeforeTurn),
            RESUME => moments::add_resume(&mut binder.graph, builder, &field),
            INITIATIVE => initiative::add_phases(binder, builder, &field, &at_rest),
            TURN | FIRST_TURN => turn::add_turn(&mut binder.graph, builder, &field, phase, max_rounds),
            ROUND_END => moments::add_round_end(&mut binder.graph, builder, &field),
            NEW_ROUND => turn::add_new_round(&mut binder.graph, builder, &field, max_rounds),
            AIM => turn::add_aim(binder, builder, &field, &at_rest, so_far),
            ATTACK => attack::add_phase(binder, builder, &field, &at_rest),
            // The lots came with the initiative.
            _ => {}
        }
    }

    let verdict = field.terms.mark(&mut binder.graph, &field.men[0].standing, Mark::Verdict);
    let outcome = SideResults::new(&mut binder.graph, field.strengths.clone(), verdict);
    let men = field.at_rest(&mut binder, field.attacks);
    let endings: Vec<_> = field.men.iter().map(|man| man.standing.ending).collect();
    for ((&who, man), &ending) in men.iter().zip(&field.cast.men).zip(&endings) {
        let ending = field.terms.endings.named(&mut binder.graph, ending);
        binder[who].fact("ending", ending);
        binder[who].fact("won", outcome.wins[man.side]);
    }
    let is_open = binder.graph.between(outcome.sides_left, 2, i64::MAX);
    let is_open = binder.graph.number_if(verdict, 0, is_open);
    let limit =
        if field.course.has(RESUME) { TURNS_EACH * TURNS_EACH } else { TURNS_EACH } * max_rounds * men.len() as i64
            + SPARE_TURNS;
    let aftermath = EndState {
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
        fired: &field.fired,
    };
    let mut game = aftermath.record(&mut binder);
    for fighter in 0..field.cast.fighters.len() {
        check_names(&mut binder, men[field.cast.copies(fighter).start]);
    }

    // A trait that one man lacks is a mistake only where play asks him for it.
    let plan = builder.plan(binder.take_graph([]), limit as u32, game.outputs());
    let mut script = builder.script(scenes::opening(&field), scenes::outcome(&field, outcome.winner));
    script.seats = vec![field.actor, field.target];
    game.add(Plan { usual_ticks: USUAL_TICKS, ..plan }, script, field.cast.names());
    game.finish(binder)
}

/// Two men play the duel's own plan, which the solver can take apart into a race. None if a rule needs what only a
/// skirmish has: groups, the round, effects, rounds that `again` draws out, or a foe who is out of reach.
fn of_two<'r>(mut binder: Binder<'r>, cast: &SkirmishCast<'r>, max_rounds: i64) -> Option<Box<dyn Game>> {
    let round = binder.graph.add(Node::Refuse(Problem::new("a duel has no rounds").into()));
    let mut scopes = [0, 1].map(|man| cast.scope_of(&mut binder, man));
    for scope in &mut scopes {
        scope.fact("round", round);
    }
    let options = FightOptions { limit: Some(("max_rounds", 2 * max_rounds as u32)), ..FightOptions::default() };
    let fight = Fight::bind(&mut binder, scopes, options);
    fight.terms.effects.names.is_empty().then_some(())?;
    let at_rest = fight.between_attacks(&mut binder, fight.tick);
    for who in at_rest {
        // Two men have no choice of foe, but a mistake in the rule is one all the same.
        binder.ranking(who, "target");
        let reaches = binder.holds(who, "reaches");
        (binder.bounds(reaches).only()? == 1).then_some(())?;
    }
    if fight.exchanges.values().any(|exchange| binder.bounds(exchange.again).most > 0) {
        return None;
    }
    let graph = &mut binder.graph;
    let tick = graph.add(Node::Tick);
    let begun = graph.apply_number(Add, tick, 1);
    let rounds = graph.apply_number(Divide, begun, 2);
    let endings: Vec<_> = fight.sides.iter().map(|side| side.ending).collect();
    let strengths = endings.iter().map(|&ending| graph.not(ending)).collect();
    let fell_in = endings.iter().map(|&ending| graph.only_if(ending, rounds)).collect();
    let capped = fight.capped(graph);
    let verdict = graph.number(0);
    let outcome = SideResults::new(graph, strengths, verdict);
    let aftermath = EndState {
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
        fired: &[],
    };
    let mut game = aftermath.record(&mut binder);
    let roots = [fight.builder.roots(), game.outputs()].concat();
    if binder.graph.reached(roots.clone(), &[]).contains(&round) {
        return None;
    }
    let graph = binder.take_graph(roots);
    game.add(fight.plan(graph, game.outputs()), fight.script(), cast.names());
    game.finish(binder).ok()
}
