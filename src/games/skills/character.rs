//! What the kinds that rest on the skill test know of a character.

use crate::bind::{Binder, Scope, ScopeId};
use crate::error::Problem;
use crate::eval::scalar::Walker;
use crate::formula::graph::NodeId;
use crate::games::duel::fighters::{self, Fighter};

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

/// The nodes of one skill test that a story tells: its roll, its target and its grades.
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
