//! The rules after a bout: the crowd, experience, counters, and who leaves.

use super::builder::{MAX_WOUNDS, StepBuilder};
use crate::bind::ScopeId;
use crate::formula::Arithmetic::Add;
use crate::formula::Arithmetic::Subtract;
use crate::formula::graph::NodeId;
use crate::games::campaign::fields::*;
use crate::play::population::{Field, Level, Step};

impl StepBuilder<'_, '_> {
    /// One step for it all; but a look across a group must see the stable as each part leaves it, and then each is a step.
    /// `metrics` are the user's own, over appeals.
    pub fn settling(&mut self, metrics: &[(&str, Field)]) -> Vec<Step> {
        let whole = self.parts(metrics, false);
        if whole[0].aggregates() { self.parts(metrics, true) } else { whole }
    }

    fn parts(&mut self, metrics: &[(&str, Field)], apart: bool) -> Vec<Step> {
        self.after_bout = true;
        let parts: [&dyn Fn(&mut Self); 6] = [
            &|builder| builder.verdict(metrics),
            &Self::experience,
            &Self::counters,
            &|builder| builder.arenas_counters(0),
            &|builder| builder.arenas_counters(1),
            &Self::leaving,
        ];
        let mut steps = Vec::new();
        for (index, part) in parts.iter().enumerate() {
            part(self);
            steps.extend((apart || index + 1 == parts.len()).then(|| self.step([])));
        }
        self.after_bout = false;
        steps
    }

    pub fn verdict_alone(&mut self) -> Step {
        self.after_bout = true;
        self.verdict(&[]);
        self.after_bout = false;
        self.step([])
    }

    /// Who dies, by his wounds or by the crowd.
    fn verdict(&mut self, metrics: &[(&str, Field)]) {
        let (men, accused) = (self.pair_after("campaign"), self.pair_after("mercy"));
        for side in 0..2 {
            let facts = [("taken", self.get(WOUNDS, side)), ("dealt", self.get(DEALT, side))];
            let unconscious = self.binder.holds(men[side], "unconscious");
            facts
                .into_iter()
                .chain([("unconscious", unconscious)])
                .for_each(|(name, id)| self.binder[accused[side]].fact(name, id));
        }
        for side in 0..2 {
            let (fell, stable) = (self.get(ENDING, side), self.stable(side, false));
            let rank = self.rank(stable, false).1;
            let [dies, appeals] = ["dies", "appeals"].map(|key| self.binder.holds(men[side], key));
            let spared = self.spared(accused[side], side);
            let graph = &mut self.binder.graph;
            let (pleads, zero) = (graph.and(fell, appeals), graph.number(0));
            let appealed = graph.number_if(dies, 0, pleads);
            let (condemned, rank) = (graph.not(spared), graph.apply_number(Add, rank, 1));
            let put_to_death = graph.and(pleads, condemned);
            let (dead, appeal) = (graph.or(dies, put_to_death), graph.choose(appealed, rank, zero));
            self.draft.set(DEAD, side, dead);
            self.draft.set(APPEAL, side, appeal);
            for &(key, field) in metrics {
                let value = self.binder.metric(accused[side], key);
                let value = self.binder.graph.choose(appealed, value, zero);
                self.draft.set(field, side, value);
            }
        }
        self.check_names(accused[0], Level::Member);
    }

    /// By the table's verdict, if there is one.
    fn spared(&mut self, accused: ScopeId, side: usize) -> NodeId {
        let rolled = self.binder.holds(accused, "spared");
        if !self.takes_verdicts {
            return rolled;
        }
        let verdict = self.get(VERDICT, side);
        let given = self.binder.graph.apply_number(Subtract, verdict, 1);
        self.binder.graph.choose(verdict, given, rolled)
    }

    /// Both men once the crowd has spoken.
    fn judged(&mut self) -> [ScopeId; 2] {
        let men = self.pair_after("campaign");
        for (side, who) in men.into_iter().enumerate() {
            let (dead, appeal) = (self.get(DEAD, side), self.get(APPEAL, side));
            let appealed = self.binder.graph.holds(appeal);
            self.binder[who].fact("dead", dead);
            self.binder[who].fact("appealed", appealed);
        }
        men
    }

    fn experience(&mut self) {
        for (side, who) in self.judged().into_iter().enumerate() {
            let [won, gain] = ["won", "skill_gain"].map(|key| self.binder.number(who, key));
            let honours = self.binder.enter_within(who, "honours");
            let accolade = self.binder.holds(honours, "accolade");
            let streak = self.binder.number(honours, "next_streak");
            let [skill, ending] = [SKILL, ENDING].map(|field| self.get(field, side));
            self.draft.set(SKILL, side, self.binder.graph.apply(Add, skill, gain));
            self.draft.set(STREAK, side, streak);
            self.draft.set(ACCOLADE, side, accolade);
            let one = self.binder.graph.number(1);
            let fell = self.binder.graph.holds(ending);
            for (field, more) in
                [(BOUTS, one), (ACCOLADES, accolade), (HONOURS, accolade), (VICTORIES, won), (DEFEATS, fell)]
            {
                self.count(field, side, more);
            }
        }
    }

    fn counters(&mut self) {
        let men = self.judged();
        for who in men {
            self.set_counters(who, "after_bout", Level::Member);
            self.set_counters(who, "after_bout", Level::Group);
        }
        self.check_names(men[0], Level::Member);
    }

    fn arenas_counters(&mut self, side: usize) {
        if self.schema.kept(Level::Trial).next().is_some() {
            let who = self.judged()[side];
            self.set_counters(who, "after_bout", Level::Trial);
        }
    }

    fn leaving(&mut self) {
        for (side, who) in self.judged().into_iter().enumerate() {
            let [dead, appealed, retires] = ["dead", "appealed", "retires"].map(|key| self.binder.condition(who, key));
            let wounds = self.binder.number(who, "wounds");
            let honours = self.binder.enter_within(who, "honours");
            let freed = self.binder.holds(honours, "freed");
            let graph = &mut self.binder.graph;
            let [stays, killed] = [Fate::Stays, Fate::Killed].map(|fate| graph.number(fate as i64));
            let death = graph.number_if(appealed, Fate::PutToDeath as i64, killed);
            let unfreed = graph.number_if(retires, Fate::Retired as i64, stays);
            let living = graph.number_if(freed, Fate::Freed as i64, unfreed);
            self.draft.set(FATE, side, graph.choose(dead, death, living));
            self.draft.set(WOUNDS, side, graph.clamp(wounds, 0, MAX_WOUNDS));
            let rudis = graph.number_if(dead, 0, freed);
            self.count(RUDII, side, rudis);
        }
    }
}
