//! The steps that start the arena, a stable and a man.

use super::builder::StepBuilder;
use crate::bind::MAX_METRIC;
use crate::error::Problem;
use crate::formula::Arithmetic::{Max, Min};
use crate::formula::graph::NodeId;
use crate::formula::steps::StepFunction;
use crate::games::campaign::fields::*;
use crate::games::campaign::roster::Honours;
use crate::games::campaign::roster::Veteran;
use crate::play::population::{GROUP, Level, Step};
use crate::rules::roster::MAX_BERTHS;

impl StepBuilder<'_, '_> {
    pub fn skill(&mut self, key: &str) -> Step {
        let stable = self.stable(0, false);
        self.draft.set(SKILL, 0, self.binder.number(stable, key));
        self.step([])
    }

    pub fn plan_berths(&mut self) -> Step {
        let stable = self.limit_specialists();
        let prefers = self.get(PREFERS, 0);
        let keys = ["preferred_berths", "max_preferred", "max_preferred_specialists"];
        let [wanted, most, most_specialists] = keys.map(|key| self.binder.number(stable, key));
        let specialist = self.is_specialist(prefers);
        let graph = &mut self.binder.graph;
        let most = graph.choose(specialist, most_specialists, most);
        let berths = graph.apply(Min, wanted, most);
        let berths = graph.clamp(berths, 0, MAX_BERTHS as i64);
        self.step([berths])
    }

    pub fn man_start(&mut self) -> Option<Step> {
        let man = self.newcomer(Level::Member);
        self.start(man, Level::Member);
        Some(self.step([])).filter(|step| !step.writes.is_empty())
    }

    pub fn stable_start(&mut self, (veterans, honours): (&[Veteran], &[Honours])) -> Step {
        let (stable, which) = (self.newcomer(Level::Group), self.get(GROUP, 0));
        let mut of_each = |count: &dyn Fn(usize) -> i64| {
            let counts = (0..honours.len()).map(|stable| (stable as i64, count(stable)));
            self.binder.graph.lookup(which, StepFunction::new(0, counts))
        };
        let men = of_each(&|stable| veterans.iter().filter(|man| man.stable == stable).count() as i64);
        let accolades = of_each(&|stable| honours[stable].accolades);
        let rudii = of_each(&|stable| honours[stable].rudii);
        for (key, field, otherwise) in [("accolades", HONOURS, accolades), ("rudii", RUDII, rudii)] {
            let earned = self.binder.within_or(stable, key, otherwise, -MAX_METRIC..=MAX_METRIC);
            self.binder[stable].keyed_fact(key, earned);
            self.draft.set(field, 0, earned);
        }
        let berths = self.binder.within(stable, "berths", 0..=MAX_BERTHS as i64);
        let berths = self.binder.graph.apply(Max, berths, men);
        let blackball_at = self.binder.number(stable, "blackball_at");
        self.binder[stable].keyed_fact("berths", berths);
        self.draft.set(BERTHS, 0, berths);
        self.start(stable, Level::Group);
        self.without_men([blackball_at], "a stable's berths, counters and rolled traits")
    }

    /// A step that is played before there are men to look across or count.
    fn without_men(&mut self, answers: impl Into<Vec<NodeId>>, what: &str) -> Step {
        let look = self.binder.looks.first().map(|look| look.place.clone());
        let step = self.step(answers);
        if step.aggregates() || step.reads(SIZE) {
            let cause = format!("{what} start before it has men, so they cannot read a group, `total` or `size`");
            let help =
                "start it at a number, and set it in `[campaign.after_games]`, where `game == 1` is the first time";
            self.binder.errors.add(Problem { place: look, ..Problem::new(cause) }.help(help));
        }
        step
    }

    pub fn arena_start(&mut self) -> Step {
        let arena = self.newcomer(Level::Trial);
        self.start(arena, Level::Trial);
        self.without_men([], "the arena's counters and rolled traits")
    }
}
