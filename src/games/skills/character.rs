//! What the kinds that rest on the skill test know of a character.

use crate::bind::{Binder, Scope, ScopeId};
use crate::error::{Place, Problem};
use crate::eval::scalar::Walker;
use crate::formula::graph::{Node, NodeId};
use crate::games::duel::fighters::{self, Fighter};
use crate::stats::metric_key::MetricKey;

/// A character who plays some tables, at his first attempt.
pub(super) fn character<'r>(binder: &mut Binder<'r>, fighter: &Fighter<'r>, played: &[&str]) -> Scope<'r> {
    let mut scope = fighters::scope(binder, std::slice::from_ref(fighter), None, played);
    scope.fact("attempt", binder.graph.number(1));
    scope
}

/// Checks a character whose rules are all bound. Only in a fight does a weapon say which skill is meant.
pub(super) fn check(binder: &mut Binder, who: ScopeId, fighter: &Fighter) {
    binder.check_keys(who);
    let has_skill = ["skill", "uses"].iter().any(|key| binder[who].setting(key).is_some());
    if !has_skill && binder.peek(who, "skill").is_some() {
        let problem = Problem::new(format!("`{}` gives neither `skill` nor `uses`", fighter.case.name));
        let help = "give his skill as a number, skill = 50, or name the one that he uses: uses = \"athletics\"";
        binder.errors.add(problem.at(&fighter.case.tables[0].key).help(help));
    }
}

/// The slots of a plan that is being made.
#[derive(Default)]
pub(super) struct Slots {
    pub starts: Vec<NodeId>,
    pub sets: Vec<(usize, NodeId)>,
}

impl Slots {
    /// A new slot's index, and the node that reads it.
    pub fn add(&mut self, binder: &mut Binder, start: NodeId) -> (usize, NodeId) {
        self.starts.push(start);
        (self.starts.len() - 1, binder.graph.add(Node::Slot(self.starts.len() - 1)))
    }

    /// What `value` was in the step that is the `last`, since its dice are gone when play is over.
    pub fn keep(&mut self, binder: &mut Binder, last: NodeId, value: NodeId) -> NodeId {
        let zero = binder.graph.number(0);
        let (slot, kept) = self.add(binder, zero);
        self.sets.push((slot, binder.graph.choose(last, value, zero)));
        kept
    }

    /// The user's own metrics for one man in the last step: each one's key, where it was named, and its node.
    pub fn keep_metrics(
        &mut self,
        binder: &mut Binder,
        last: NodeId,
        who: ScopeId,
        name: &str,
    ) -> Vec<(MetricKey, Place, NodeId)> {
        let kept = binder[who].entries("metrics").into_iter().map(|(key, entry)| {
            let metric = binder.metric(who, key);
            (MetricKey::own(key, Some(name)), entry.key().clone(), self.keep(binder, last, metric))
        });
        kept.collect()
    }
}

/// The rules of one test, where play has read them.
#[derive(Debug, Clone)]
pub(super) struct Attempt([Option<NodeId>; 5]);

impl Attempt {
    pub fn new(binder: &Binder, who: ScopeId) -> Self {
        Self(["roll", "target", "success", "critical_success", "critical_failure"].map(|word| binder.peek(who, word)))
    }

    /// `rolls 37 against 60, a success`
    pub fn tell(&self, walker: &mut Walker) -> Option<String> {
        let [roll, target, success, triumph, disaster] = self.0;
        let roll = roll.and_then(|roll| walker.needed(roll));
        // A critical settles a test before its target is looked at.
        let target = roll.and(target).and_then(|target| walker.ask(target));
        let holds = |rule: Option<NodeId>| Some(walker.needed(rule?)? != 0);
        let grade = match (holds(success), holds(triumph), holds(disaster)) {
            (Some(true) | None, Some(true), _) => Some("a critical success"),
            (Some(true), ..) => Some("a success"),
            (_, _, Some(true)) => Some("a critical failure"),
            (Some(false), ..) => Some("a failure"),
            _ => None,
        };
        let against = target.map_or(String::new(), |target| format!(" against {target}"));
        match (roll, grade) {
            (Some(roll), Some(grade)) => Some(format!("rolls {roll}{against}, {grade}")),
            (Some(roll), None) => Some(format!("rolls {roll}{against}")),
            (None, grade) => grade.map(|grade| format!("has {grade}")),
        }
    }
}
