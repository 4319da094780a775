//! The steps around the bouts: who fights whom, and all that follows the games.

use super::OwnMetric;
use super::builder::{MAX_WOUNDS, StepBuilder};
use crate::bind::ScopeId;
use crate::bind::ValueType;
use crate::dice::Comparison;
use crate::formula::Arithmetic::{Add, Subtract};
use crate::formula::graph::Node;
use crate::games::campaign::fields::*;
use crate::games::duel::fight::MAX_STEPS;
use crate::play::population::{Level, Step};
use crate::rules::roster::MAX_BERTHS;
use std::sync::Arc;

impl StepBuilder<'_, '_> {
    fn anyone(&mut self, level: Level) -> ScopeId {
        match level {
            Level::Member | Level::Encounter => self.man(0, "campaign"),
            Level::Group => self.stable(0, false),
            Level::Trial => self.arena(false),
        }
    }

    /// The step that answers whether a rule holds, unless that is `false` for all.
    pub fn if_ever(&mut self, level: Level, key: &str) -> Option<Step> {
        let who = self.anyone(level);
        let rule = self.binder.condition(who, key);
        let never = matches!(self.binder.graph[rule], Node::Number(0));
        let holds = self.binder.graph.holds(rule);
        Some(self.step_for(level, [holds])).filter(|_| !never)
    }

    pub fn muster(&mut self) -> Step {
        let man = self.man(0, "campaign");
        let stable = self.stable(0, false);
        let answers = [self.binder.holds(man, "fights"), self.rank(stable, false).1];
        self.step_for(Level::Member, answers)
    }

    pub fn matches(&mut self) -> Option<Step> {
        let [a, b] = self.pair("campaign").map(|who| self.binder.yes_or_no(who, "match"));
        let never = self.binder.bounds(a).only() == Some(0);
        let either = self.binder.graph.or(a, b);
        Some(self.step([either])).filter(|_| !never)
    }

    pub fn grouping(&mut self, key: &str) -> (Step, Option<Arc<[String]>>) {
        let man = self.pair("campaign")[0];
        let group = self.binder.value(man, key);
        let spellings = matches!(group.value_type, ValueType::Name(_)).then(|| self.binder.names.spellings());
        (self.step([group.id]), spellings)
    }

    pub fn after_games(&mut self, level: Level) -> Option<Step> {
        let who = self.anyone(level);
        // The arena has no stable's tables, but `[stable]` is played with `[campaign]`.
        if level == Level::Trial {
            let stable = self.binder.rules.table("stable");
            self.binder[who].played.splice(0..0, stable);
        }
        self.set_counters(who, "after_games", level);
        Some(self.step_for(level, [])).filter(|step| !step.writes.is_empty())
    }

    /// A stable, which sets its limit on specialists.
    pub fn limit_specialists(&mut self) -> ScopeId {
        let stable = self.stable(0, false);
        let most = self.binder.number(stable, "max_specialists");
        self.draft.set(MAX_SPECIALISTS, 0, self.binder.graph.clamp(most, 0, MAX_BERTHS as i64));
        stable
    }

    pub fn market(&mut self) -> Step {
        self.limit_specialists();
        let bidder = self.bidder();
        let most = self.binder.within(bidder, "max_failures", 0..=MAX_STEPS);
        self.draft.set(MAX_FAILURES, 0, most);
        let bids = self.binder.graph.holds(most);
        self.step_for(Level::Group, [bids])
    }

    pub fn bid(&mut self) -> Step {
        let bidder = self.bidder();
        let bought = self.binder.holds(bidder, "bought");
        let (retry, skill) = (self.binder.condition(bidder, "retry"), self.binder.number(bidder, "bought_skill"));
        self.set_counters(bidder, "after_bid", Level::Group);
        self.set_counters(bidder, "after_bid", Level::Trial);
        self.check_names(bidder, Level::Group);

        let [purchases, failures, most] = [PURCHASES, FAILURES, MAX_FAILURES].map(|field| self.get(field, 0));
        let graph = &mut self.binder.graph;
        let failed = graph.not(bought);
        let gives_up = graph.not(retry);
        let is_spent = graph.or(bought, gives_up);
        let purchases = graph.apply(Subtract, purchases, is_spent);
        let failures = graph.apply(Add, failures, failed);
        let is_patient = graph.compare(Comparison::Less, failures, most);
        let goes_on = graph.and(purchases, is_patient);
        let skill = graph.number_if(failed, 0, skill);
        self.draft.set(PURCHASES, 0, purchases);
        self.draft.set(FAILURES, 0, failures);
        self.step_for(Level::Group, [bought, skill, goes_on])
    }

    pub fn recovery(&mut self) -> Step {
        let man = self.man(0, "campaign");
        let patient = self.binder.enter_within(man, "recovery");
        let mending = self.get(MENDING, 0);
        self.binder[patient].fact("mending", mending);
        let heals = self.binder.condition(patient, "heals");
        let left = self.binder.number(patient, "wounds_left");
        self.draft.set_told(WOUNDS, 0, self.binder.graph.clamp(left, 0, MAX_WOUNDS), "wounds");
        self.draft.set(MENDING, 0, self.binder.graph.not(heals));
        self.step_for(Level::Member, [])
    }

    pub fn recruiting(&mut self) -> Step {
        let stable = self.limit_specialists();
        let recruits = self.binder.holds(stable, "recruits");
        self.step_for(Level::Group, [recruits])
    }

    pub fn score_so_far(&mut self) -> Step {
        let stable = self.stable(0, false);
        let score = self.binder.number(stable, "score");
        self.step_for(Level::Group, [score])
    }

    pub fn scores(&mut self, metrics: &[OwnMetric]) -> Step {
        let stable = self.stable(0, false);
        let values = Vec::from_iter(metrics.iter().map(|own| self.binder.metric(stable, &own.key)));
        self.draft.set(SCORE, 0, self.binder.number(stable, "score"));
        self.step_for(Level::Group, values)
    }
}
