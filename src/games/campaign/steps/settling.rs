//! The rules after a bout: the crowd, experience, counters, and who leaves.

use super::between::OwnMetric;
use super::builder::{MAX_WOUNDS, StepBuilder};
use super::counters;
use crate::bind::{EffectMoment, ScopeId};
use crate::formula::Arithmetic::{Add, AtMost, Subtract};
use crate::formula::graph::NodeId;
use crate::games::campaign::fields::*;
use crate::play::population::{Field, Level, Step};

/// One part of settling a bout.
type Part<'a> = &'a dyn Fn(&mut StepBuilder);

/// The steps that settle a bout between the effects of its moments: before the verdict, before those of `after_bout`,
/// and after them. `metrics` are the user's own, over appeals.
pub(super) fn settling(builder: &mut StepBuilder, metrics: &[(OwnMetric, Field)]) -> [Vec<Step>; 3] {
    builder.after_bout = true;
    let parts: [Part; 6] = [
        &|builder| verdict(builder, metrics),
        &experience,
        &men_and_stables_counters,
        &|builder| arenas_counters(builder, 0),
        &|builder| arenas_counters(builder, 1),
        &leaving,
    ];
    let (early, late) = parts.split_at(parts.len() - usize::from(builder.schema.effects.has(EffectMoment::AfterBout)));
    let mut steps: [Vec<Step>; 3] =
        [carried_out_of_the_duel(builder).into_iter().collect(), together(builder, early), together(builder, late)];
    builder.after_bout = false;
    steps.iter_mut().flatten().for_each(Step::find_shifts);
    steps
}

/// One step for some parts; but a look across a group must see the stable as each part leaves it, and then each is a step.
fn together(builder: &mut StepBuilder, parts: &[Part]) -> Vec<Step> {
    let mut step_of = |parts: &[Part]| {
        for part in parts {
            part(builder);
        }
        builder.step([])
    };
    let whole = (!parts.is_empty()).then(|| step_of(parts));
    if whole.as_ref().is_some_and(Step::aggregates) {
        parts.chunks(1).map(step_of).collect()
    } else {
        whole.into_iter().collect()
    }
}

/// A counter of the campaign's that an effect sets in a duel keeps that value after it.
fn carried_out_of_the_duel(builder: &mut StepBuilder) -> Option<Step> {
    let (terms, fields) = builder.schema.duel.clone()?;
    for counter in terms.effects.statements().filter_map(|(_, statement)| terms.counters.set_by(statement)) {
        let name = terms.counters[counter].name.as_str();
        let Some((_, kept)) = builder.schema.kept(Level::Member).find(|kept| kept.0 == name) else { continue };
        for side in 0..2 {
            let value = builder.get(fields[counter], side);
            builder.draft.set(kept.field, side, value);
        }
    }
    Some(builder.step([])).filter(|step| !step.writes.is_empty())
}

pub(super) fn verdict_alone(builder: &mut StepBuilder) -> Step {
    builder.after_bout = true;
    verdict(builder, &[]);
    builder.after_bout = false;
    builder.step([])
}

/// Who dies, by his wounds or by the crowd.
fn verdict(builder: &mut StepBuilder, metrics: &[(OwnMetric, Field)]) {
    let (men, accused) = (builder.pair_after("campaign"), builder.pair_after("mercy"));
    for side in 0..2 {
        let facts = [("taken", builder.get(WOUNDS, side)), ("dealt", builder.get(DEALT, side))];
        let unconscious = builder.binder.holds(men[side], "unconscious");
        for (name, id) in facts.into_iter().chain([("unconscious", unconscious)]) {
            builder.binder[accused[side]].fact(name, id);
        }
    }
    for side in 0..2 {
        let (fell, stable) = (builder.get(ENDING, side), builder.stable(side, false));
        let rank = builder.rank(stable, false).1;
        let [mut dies, mut appeals] = ["dies", "appeals"].map(|key| builder.binder.holds(men[side], key));
        if builder.takes_verdicts {
            let verdict = builder.get(VERDICT, side);
            let was_fought = builder.binder.graph.apply_number(AtMost, verdict, UNFOUGHT - 1);
            [dies, appeals] = [dies, appeals].map(|rule| builder.binder.graph.and(was_fought, rule));
        }
        let spared = is_spared(builder, accused[side], side);
        let graph = &mut builder.binder.graph;
        let (pleads, zero) = (graph.and(fell, appeals), graph.number(0));
        let appealed = graph.number_if(dies, 0, pleads);
        let (condemned, rank) = (graph.not(spared), graph.apply_number(Add, rank, 1));
        let put_to_death = graph.and(pleads, condemned);
        let (dead, appeal) = (graph.or(dies, put_to_death), graph.choose(appealed, rank, zero));
        builder.draft.set(DEAD, side, dead);
        builder.draft.set(APPEAL, side, appeal);
        for (own, field) in metrics {
            let value = builder.binder.metric(accused[side], &own.key);
            let value = builder.binder.graph.choose(appealed, value, zero);
            builder.draft.set(*field, side, value);
        }
    }
    counters::check_names(builder, accused[0], Level::Member);
}

/// By the table's verdict, if there is one.
fn is_spared(builder: &mut StepBuilder, accused: ScopeId, side: usize) -> NodeId {
    let rolled = builder.binder.holds(accused, "spared");
    if !builder.takes_verdicts {
        return rolled;
    }
    let verdict = builder.get(VERDICT, side);
    let given = builder.binder.graph.apply_number(Subtract, verdict, 1);
    let given = builder.binder.graph.holds(given);
    builder.binder.graph.choose(verdict, given, rolled)
}

/// Both men once the crowd has spoken.
pub(super) fn judged(builder: &mut StepBuilder) -> [ScopeId; 2] {
    let men = builder.pair_after("campaign");
    for (side, who) in men.into_iter().enumerate() {
        let (dead, appeal) = (builder.get(DEAD, side), builder.get(APPEAL, side));
        let appealed = builder.binder.graph.holds(appeal);
        builder.binder[who].fact("dead", dead);
        builder.binder[who].fact("appealed", appealed);
        let spared = builder.binder.graph.number_if(dead, 0, appealed);
        builder.binder[who].offer("spared", spared);
    }
    men
}

fn experience(builder: &mut StepBuilder) {
    for (side, who) in judged(builder).into_iter().enumerate() {
        let [won, gain] = ["won", "skill_gain"].map(|key| builder.binder.number(who, key));
        let honours = builder.binder.enter_within(who, "honours");
        let accolade = builder.binder.holds(honours, "accolade");
        let streak = builder.binder.number(honours, "next_streak");
        let [skill, ending] = [SKILL, ENDING].map(|field| builder.get(field, side));
        builder.draft.set(SKILL, side, builder.binder.graph.apply(Add, skill, gain));
        builder.draft.set(STREAK, side, streak);
        builder.draft.set(ACCOLADE, side, accolade);
        let one = builder.binder.graph.number(1);
        let fell = builder.binder.graph.holds(ending);
        for (field, more) in
            [(BOUTS, one), (ACCOLADES, accolade), (HONOURS, accolade), (VICTORIES, won), (DEFEATS, fell)]
        {
            builder.count(field, side, more);
        }
    }
}

fn men_and_stables_counters(builder: &mut StepBuilder) {
    let men = judged(builder);
    for who in men {
        counters::set_counters(builder, who, "after_bout", Level::Member);
        counters::set_counters(builder, who, "after_bout", Level::Group);
    }
    counters::check_names(builder, men[0], Level::Member);
}

fn arenas_counters(builder: &mut StepBuilder, side: usize) {
    if builder.schema.kept(Level::Trial).next().is_some() {
        let who = judged(builder)[side];
        counters::set_counters(builder, who, "after_bout", Level::Trial);
    }
}

fn leaving(builder: &mut StepBuilder) {
    for (side, who) in judged(builder).into_iter().enumerate() {
        let [dead, appealed, retires] = ["dead", "appealed", "retires"].map(|key| builder.binder.condition(who, key));
        let wounds = builder.binder.number(who, "wounds");
        let honours = builder.binder.enter_within(who, "honours");
        let freed = builder.binder.holds(honours, "freed");
        let graph = &mut builder.binder.graph;
        let [stays, killed] = [Fate::Stays, Fate::Killed].map(|fate| graph.number(fate as i64));
        let death = graph.number_if(appealed, Fate::PutToDeath as i64, killed);
        let unfreed = graph.number_if(retires, Fate::Retired as i64, stays);
        let living = graph.number_if(freed, Fate::Freed as i64, unfreed);
        builder.draft.set(FATE, side, graph.choose(dead, death, living));
        builder.draft.set(WOUNDS, side, graph.clamp(wounds, 0, MAX_WOUNDS));
        let rudis = graph.number_if(dead, 0, freed);
        builder.count(RUDII, side, rudis);
    }
}
