//! The rules that say who may meet whom, and whom each would rather meet.

use super::builder::StepBuilder;
use crate::bind::{Binder, ScopeId};
use crate::formula::graph::NodeId;
use crate::games::campaign::pairing_keys::{AFFINITY, MEETS};
use crate::play::population::Step;
use crate::rules::tree::Entry;

/// The steps that pairing asks of two men. Each is None if its bounds show that it changes no pairing.
pub(crate) struct PairingSteps {
    /// Answers whether `meets` holds both ways round.
    pub meets: Option<Step>,
    /// Answers whether `match` holds either way round.
    pub matches: Option<Step>,
    /// Answers the first man's `affinity` for the second.
    pub affinity: Option<Step>,
}

impl PairingSteps {
    pub(super) fn bind(builder: &mut StepBuilder) -> Self {
        // A key of the scenario's own has no rule of the book beneath it.
        let rules = builder.binder.rules;
        let is_rule = |key| rules.get(&format!("campaign.{key}")).is_some_and(Entry::is_printed);
        let meets = is_rule(MEETS).then(|| {
            of_two(builder, Some(1), |binder, pair| {
                let [a, b] = pair.map(|who| binder.yes_or_no(who, MEETS));
                binder.graph.and(a, b)
            })
        });
        let matches = of_two(builder, Some(0), |binder, pair| {
            let [a, b] = pair.map(|who| binder.yes_or_no(who, "match"));
            binder.graph.or(a, b)
        });
        let affinity =
            is_rule(AFFINITY).then(|| of_two(builder, None, |binder, [man, _]| binder.ranking(man, AFFINITY)));
        Self { meets: meets.flatten(), matches, affinity: affinity.flatten() }
    }

    /// Whether any has dice, so that each two men need their own.
    pub fn roll(&self) -> bool {
        [&self.meets, &self.matches, &self.affinity].into_iter().flatten().any(|step| step.evaluator.rolls())
    }
}

/// The step with one answer about two men, unless that is always `idle`; or, without an `idle`, always the same.
fn of_two(
    builder: &mut StepBuilder,
    idle: Option<i64>,
    answer: impl FnOnce(&mut Binder, [ScopeId; 2]) -> NodeId,
) -> Option<Step> {
    let pair = builder.pair("campaign");
    let answer = answer(builder.binder, pair);
    let is_idle = builder.binder.bounds(answer).only().is_some_and(|only| idle.is_none_or(|idle| idle == only));
    Some(builder.step([answer])).filter(|_| !is_idle)
}
