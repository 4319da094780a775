//! The rules after a bout: the crowd, experience, counters, and who leaves.

use super::draft::{MAX_WOUNDS, StepBuilder};
use crate::bind::ScopeId;
use crate::dice::Comparison;
use crate::formula::Arithmetic::Add;
use crate::formula::graph::NodeId;
use crate::games::campaign::fields::*;
use crate::games::campaign::step::{Input, Step};

impl StepBuilder<'_, '_> {
    /// One step for it all; but a `total` must see the stable as each part leaves it, and then each is a step.
    /// `metrics` are the user's own, over appeals.
    pub fn settling(&mut self, metrics: &[(&str, Field)]) -> Vec<Step> {
        let whole = self.parts(metrics, false);
        let has_totals = whole[0].inputs.iter().any(|(input, _)| matches!(input, Input::Total(_)));
        if has_totals { self.parts(metrics, true) } else { whole }
    }

    fn parts(&mut self, metrics: &[(&str, Field)], apart: bool) -> Vec<Step> {
        self.after_bout = true;
        let parts: [&dyn Fn(&mut Self); 6] = [
            &|draft| draft.verdict(metrics),
            &Self::experience,
            &Self::counters,
            &|draft| draft.arenas_counters(0),
            &|draft| draft.arenas_counters(1),
            &Self::leaving,
        ];
        let mut steps = Vec::new();
        for (index, part) in parts.iter().enumerate() {
            part(self);
            steps.extend((apart || index + 1 == parts.len()).then(|| self.step()));
        }
        self.after_bout = false;
        steps
    }

    /// Who dies, by his wounds or by the crowd.
    pub fn verdict(&mut self, metrics: &[(&str, Field)]) {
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
            let rank = self.rank(stable);
            let [dies, appeals] = ["dies", "appeals"].map(|key| self.binder.holds(men[side], key));
            let (spared, graph) = (self.binder.holds(accused[side], "spared"), &mut self.binder.graph);
            let (pleads, zero) = (graph.and(fell, appeals), graph.number(0));
            let appealed = graph.number_if(dies, 0, pleads);
            let (condemned, rank) = (graph.not(spared), graph.apply_number(Add, rank, 1));
            let put_to_death = graph.and(pleads, condemned);
            let (dead, appeal) = (graph.or(dies, put_to_death), graph.choose(appealed, rank, zero));
            self.set(DEAD, side, dead);
            self.set(APPEAL, side, appeal);
            for &(key, field) in metrics {
                let value = self.binder.metric(accused[side], key);
                let value = self.binder.graph.choose(appealed, value, zero);
                self.set(field, side, value);
            }
        }
        self.check_names(accused[0], FieldOwner::Man);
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
            let [won, gain, needed, afterwards] = ["won", "skill_gain", "accolade_streak", "streak_after_accolade"]
                .map(|key| self.binder.number(who, key));
            let [skill, streak, ending] = [SKILL, STREAK, ENDING].map(|field| self.get(field, side));
            let graph = &mut self.binder.graph;
            let (skill, longer, zero, one) =
                (graph.apply(Add, skill, gain), graph.apply_number(Add, streak, 1), graph.number(0), graph.number(1));
            let streak = graph.choose(won, longer, zero);
            let accolade = graph.compare(Comparison::AtLeast, streak, needed);
            let (streak, fell) = (graph.choose(accolade, afterwards, streak), graph.holds(ending));
            for (field, id) in [(SKILL, skill), (STREAK, streak), (ACCOLADE, accolade)] {
                self.set(field, side, id);
            }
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
            self.set_counters(who, "after_bout", FieldOwner::Man);
            self.set_counters(who, "after_bout", FieldOwner::Stable);
        }
        self.check_names(men[0], FieldOwner::Man);
    }

    fn arenas_counters(&mut self, side: usize) {
        if self.company.kept(FieldOwner::Arena).next().is_some() {
            let who = self.judged()[side];
            self.set_counters(who, "after_bout", FieldOwner::Arena);
        }
    }

    fn leaving(&mut self) {
        for (side, who) in self.judged().into_iter().enumerate() {
            let words = ["dead", "appealed", "accolades", "rudis_accolades", "takes_rudis", "retires", "wounds"];
            let [dead, appealed, accolades, needed, takes, retires, wounds] =
                words.map(|key| self.binder.number(who, key));
            let graph = &mut self.binder.graph;
            let earned = graph.compare(Comparison::AtLeast, accolades, needed);
            let (freed, stays, killed) =
                (graph.and(earned, takes), graph.number(Fate::Stays as i64), graph.number(Fate::Killed as i64));
            let death = graph.number_if(appealed, Fate::PutToDeath as i64, killed);
            let unfreed = graph.number_if(retires, Fate::Retired as i64, stays);
            let living = graph.number_if(freed, Fate::Freed as i64, unfreed);
            let (fate, rudis): (NodeId, NodeId) = (graph.choose(dead, death, living), graph.number_if(dead, 0, freed));
            let wounds = graph.clamp(wounds, 0, MAX_WOUNDS);
            self.set(FATE, side, fate);
            self.set(WOUNDS, side, wounds);
            self.count(RUDII, side, rudis);
        }
    }
}
