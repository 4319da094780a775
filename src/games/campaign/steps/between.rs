//! The steps around the bouts: who fights whom, and all that follows the games.

use std::sync::Arc;

use super::builder::{MAX_WOUNDS, StepBuilder};
use super::counters;
use crate::bind::{ScopeId, ValueType};
use crate::dice::Comparison;
use crate::error::Place;
use crate::formula::Arithmetic::{Add, Subtract};
use crate::formula::graph::Node;
use crate::games::campaign::fields::*;
use crate::games::duel::fight::MAX_STEPS;
use crate::play::population::{Level, Step};
use crate::rules::roster::MAX_BERTHS;

/// A metric that the scenario defines itself: its key, and where in the file it is written.
pub(crate) struct OwnMetric {
    pub key: String,
    pub place: Place,
}

fn anyone(builder: &mut StepBuilder, level: Level) -> ScopeId {
    match level {
        Level::Member | Level::Encounter => builder.man(0, "campaign"),
        Level::Group => builder.stable(0, false),
        Level::Trial => builder.arena(false),
    }
}

/// The step that answers whether a rule holds, unless that is `false` for all.
pub(super) fn if_ever(builder: &mut StepBuilder, level: Level, key: &str) -> Option<Step> {
    let who = anyone(builder, level);
    let rule = builder.binder.condition(who, key);
    let never = matches!(builder.binder.graph[rule], Node::Number(0));
    let holds = builder.binder.graph.holds(rule);
    Some(builder.step_for(level, [holds])).filter(|_| !never)
}

pub(super) fn muster(builder: &mut StepBuilder) -> Step {
    let man = builder.man(0, "campaign");
    let stable = builder.stable(0, false);
    let answers = [builder.binder.holds(man, "fights"), builder.rank(stable, false).1];
    builder.step_for(Level::Member, answers)
}

pub(super) fn grouping(builder: &mut StepBuilder, key: &str) -> (Step, Option<Arc<[String]>>) {
    let man = builder.pair("campaign")[0];
    let group = builder.binder.value(man, key);
    let spellings = matches!(group.value_type, ValueType::Name(_)).then(|| builder.binder.names.spellings());
    (builder.step([group.id]), spellings)
}

pub(super) fn after_games(builder: &mut StepBuilder, level: Level) -> Option<Step> {
    let who = anyone(builder, level);
    // The arena has no stable's tables, but `[stable]` is played with `[campaign]`.
    if level == Level::Trial {
        let stable = builder.binder.rules.table("stable");
        builder.binder[who].played.splice(0..0, stable);
    }
    counters::set_counters(builder, who, "after_games", level);
    Some(builder.step_for(level, [])).filter(|step| !step.writes.is_empty())
}

/// A stable, which sets its limit on specialists.
pub(super) fn limit_specialists(builder: &mut StepBuilder) -> ScopeId {
    let stable = builder.stable(0, false);
    let most = builder.binder.number(stable, "max_specialists");
    builder.draft.set(MAX_SPECIALISTS, 0, builder.binder.graph.clamp(most, 0, MAX_BERTHS as i64));
    stable
}

pub(super) fn market(builder: &mut StepBuilder) -> Step {
    limit_specialists(builder);
    let bidder = builder.bidder();
    let most = builder.binder.within(bidder, "max_failures", 0..=MAX_STEPS);
    builder.draft.set(MAX_FAILURES, 0, most);
    let bids = builder.binder.graph.holds(most);
    builder.step_for(Level::Group, [bids])
}

pub(super) fn bid(builder: &mut StepBuilder) -> Step {
    let bidder = builder.bidder();
    let bought = builder.binder.holds(bidder, "bought");
    let (retry, skill) = (builder.binder.condition(bidder, "retry"), builder.binder.number(bidder, "bought_skill"));
    counters::set_counters(builder, bidder, "after_bid", Level::Group);
    counters::set_counters(builder, bidder, "after_bid", Level::Trial);
    counters::check_names(builder, bidder, Level::Group);

    let [purchases, failures, most] = [PURCHASES, FAILURES, MAX_FAILURES].map(|field| builder.get(field, 0));
    let graph = &mut builder.binder.graph;
    let failed = graph.not(bought);
    let gives_up = graph.not(retry);
    let is_spent = graph.or(bought, gives_up);
    let purchases = graph.apply(Subtract, purchases, is_spent);
    let failures = graph.apply(Add, failures, failed);
    let is_patient = graph.compare(Comparison::Less, failures, most);
    let goes_on = graph.and(purchases, is_patient);
    let skill = graph.number_if(failed, 0, skill);
    builder.draft.set(PURCHASES, 0, purchases);
    builder.draft.set(FAILURES, 0, failures);
    builder.step_for(Level::Group, [bought, skill, goes_on])
}

pub(super) fn recovery(builder: &mut StepBuilder) -> Step {
    let man = builder.man(0, "campaign");
    let patient = builder.binder.enter_within(man, "recovery");
    let mending = builder.get(MENDING, 0);
    builder.binder[patient].fact("mending", mending);
    let heals = builder.binder.condition(patient, "heals");
    let left = builder.binder.number(patient, "wounds_left");
    builder.draft.set_told(WOUNDS, 0, builder.binder.graph.clamp(left, 0, MAX_WOUNDS), "wounds");
    builder.draft.set(MENDING, 0, builder.binder.graph.not(heals));
    builder.step_for(Level::Member, [])
}

pub(super) fn recruiting(builder: &mut StepBuilder) -> Step {
    let stable = limit_specialists(builder);
    let recruits = builder.binder.holds(stable, "recruits");
    builder.step_for(Level::Group, [recruits])
}

pub(super) fn score_so_far(builder: &mut StepBuilder) -> Step {
    let stable = builder.stable(0, false);
    let score = builder.binder.ranking(stable, "score");
    builder.step_for(Level::Group, [score])
}

pub(super) fn scores(builder: &mut StepBuilder, metrics: &[OwnMetric]) -> Step {
    let stable = builder.stable(0, false);
    let values: Vec<_> = metrics.iter().map(|own| builder.binder.metric(stable, &own.key)).collect();
    builder.draft.set(SCORE, 0, builder.binder.ranking(stable, "score"));
    builder.step_for(Level::Group, values)
}
