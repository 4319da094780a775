//! The steps that start the arena, a stable and a man.

use super::builder::StepBuilder;
use super::{between, counters};
use crate::bind::MAX_METRIC;
use crate::error::Problem;
use crate::formula::Arithmetic::{Max, Min};
use crate::formula::graph::NodeId;
use crate::formula::steps::StepFunction;
use crate::games::campaign::fields::*;
use crate::games::campaign::roster::{RosterGladiator, StableHonours};
use crate::play::population::{GROUP, Level, Step};
use crate::rules::roster::MAX_BERTHS;

pub(super) fn skill(builder: &mut StepBuilder, key: &str) -> Step {
    let stable = builder.stable(0, false);
    builder.draft.set(SKILL, 0, builder.binder.number(stable, key));
    builder.step([])
}

pub(super) fn plan_berths(builder: &mut StepBuilder) -> Step {
    let stable = between::limit_specialists(builder);
    let prefers = builder.get(PREFERS, 0);
    let keys = ["preferred_berths", "max_preferred", "max_preferred_specialists"];
    let [wanted, most, most_specialists] = keys.map(|key| builder.binder.number(stable, key));
    let specialist = builder.is_specialist(prefers);
    let graph = &mut builder.binder.graph;
    let most = graph.choose(specialist, most_specialists, most);
    let berths = graph.apply(Min, wanted, most);
    let berths = graph.clamp(berths, 0, MAX_BERTHS as i64);
    builder.step([berths])
}

pub(super) fn man_start(builder: &mut StepBuilder) -> Option<Step> {
    let man = counters::newcomer(builder, Level::Member);
    counters::start(builder, man, Level::Member);
    Some(builder.step([])).filter(|step| !step.writes.is_empty())
}

pub(super) fn stable_start(
    builder: &mut StepBuilder,
    (veterans, honours): (&[RosterGladiator], &[StableHonours]),
) -> Step {
    let (stable, which) = (counters::newcomer(builder, Level::Group), builder.get(GROUP, 0));
    let mut of_each = |count: &dyn Fn(usize) -> i64| {
        let counts = (0..honours.len()).map(|stable| (stable as i64, count(stable)));
        builder.binder.graph.lookup(which, StepFunction::new(0, counts))
    };
    let men = of_each(&|stable| veterans.iter().filter(|man| man.stable == stable).count() as i64);
    let accolades = of_each(&|stable| honours[stable].accolades);
    let rudii = of_each(&|stable| honours[stable].rudii);
    for (key, field, otherwise) in [("accolades", HONOURS, accolades), ("rudii", RUDII, rudii)] {
        let earned = builder.binder.within_or(stable, key, otherwise, -MAX_METRIC..=MAX_METRIC);
        builder.binder[stable].keyed_fact(key, earned);
        builder.draft.set(field, 0, earned);
    }
    let berths = builder.binder.within(stable, "berths", 0..=MAX_BERTHS as i64);
    let berths = builder.binder.graph.apply(Max, berths, men);
    let blackball_at = builder.binder.number(stable, "blackball_at");
    builder.binder[stable].keyed_fact("berths", berths);
    builder.draft.set(BERTHS, 0, berths);
    counters::start(builder, stable, Level::Group);
    without_men(builder, [blackball_at], "a stable's berths, counters and rolled traits")
}

/// A step that is played before there are men to look across or count.
fn without_men(builder: &mut StepBuilder, answers: impl Into<Vec<NodeId>>, what: &str) -> Step {
    let look = builder.binder.looks.first().map(|look| look.place.clone());
    let step = builder.step(answers);
    if step.aggregates() || step.reads(SIZE) {
        let cause = format!("{what} start before it has men, so they cannot read a group, `total` or `size`");
        let help = "start it at a number, and set it in `[campaign.after_games]`, where `game == 1` is the first time";
        builder.binder.errors.add(Problem { place: look, ..Problem::new(cause) }.help(help));
    }
    step
}

pub(super) fn arena_start(builder: &mut StepBuilder) -> Step {
    let arena = counters::newcomer(builder, Level::Trial);
    counters::start(builder, arena, Level::Trial);
    without_men(builder, [], "the arena's counters and rolled traits")
}
