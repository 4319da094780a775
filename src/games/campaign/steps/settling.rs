//! The rules after a bout: the crowd, experience, counters, and who leaves.

use super::between::OwnMetric;
use super::builder::{MAX_WOUNDS, StepBuilder};
use super::counters;
use crate::bind::ScopeId;
use crate::formula::Arithmetic::{Add, Subtract};
use crate::formula::graph::NodeId;
use crate::games::campaign::fields::*;
use crate::play::population::{Field, Level, Step};

/// One step for it all; but a look across a group must see the stable as each part leaves it, and then each is a step.
/// `metrics` are the user's own, over appeals.
pub(super) fn settling(builder: &mut StepBuilder, metrics: &[(OwnMetric, Field)]) -> Vec<Step> {
    let whole = in_parts(builder, metrics, false);
    if whole[0].aggregates() { in_parts(builder, metrics, true) } else { whole }
}

fn in_parts(builder: &mut StepBuilder, metrics: &[(OwnMetric, Field)], apart: bool) -> Vec<Step> {
    builder.after_bout = true;
    let parts: [&dyn Fn(&mut StepBuilder); 6] = [
        &|builder| verdict(builder, metrics),
        &experience,
        &men_and_stables_counters,
        &|builder| arenas_counters(builder, 0),
        &|builder| arenas_counters(builder, 1),
        &leaving,
    ];
    let mut steps = Vec::new();
    for (index, part) in parts.iter().enumerate() {
        part(builder);
        steps.extend((apart || index + 1 == parts.len()).then(|| builder.step([])));
    }
    builder.after_bout = false;
    steps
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
        let [dies, appeals] = ["dies", "appeals"].map(|key| builder.binder.holds(men[side], key));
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
    builder.binder.graph.choose(verdict, given, rolled)
}

/// Both men once the crowd has spoken.
fn judged(builder: &mut StepBuilder) -> [ScopeId; 2] {
    let men = builder.pair_after("campaign");
    for (side, who) in men.into_iter().enumerate() {
        let (dead, appeal) = (builder.get(DEAD, side), builder.get(APPEAL, side));
        let appealed = builder.binder.graph.holds(appeal);
        builder.binder[who].fact("dead", dead);
        builder.binder[who].fact("appealed", appealed);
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
