//! The arena, a stable and a gladiator as formulas see them: with their fields as facts.

use super::draft::Draft;
use crate::dice::Comparison;
use crate::formula::Arithmetic;
use crate::formula::graph::Id;
use crate::formula::steps::Steps;
use crate::games::bind::{Case, Holder, RANKS, Tier, Val, Who};
use crate::games::campaign::fields::*;
use crate::games::cast::named;
use crate::games::fight::{self, Standing};

pub(in crate::games::campaign) const SPECIALIST: &str = "specialist";

impl<'r> Draft<'_, 'r> {
    /// One who plays a table, with each stable's own part of it, and knows the games and the round.
    fn holder(&mut self, side: usize, table: &str, general: &'static str) -> Holder<'r> {
        let mut holder = Holder::new(self.binder.rules, &[table], general);
        holder.side = side;
        self.facts(&mut holder, side, &[("game", GAME), ("round", ROUND)]);
        holder
    }

    fn stable_tier(&mut self, side: usize, table: &str) -> Tier<'r> {
        Tier { selector: Some(self.get(WHICH, side)), cases: self.company.stable_cases(self.binder.rules, table) }
    }

    fn facts(&mut self, holder: &mut Holder, side: usize, facts: &[(&str, Field)]) {
        facts.iter().for_each(|&(name, field)| holder.fact(name, self.get(field, side)));
    }

    /// His counters as they stand; or, if he is `new`, as they start.
    fn keep(&mut self, holder: &mut Holder, level: Level, side: usize, new: bool) {
        if new {
            holder.starting = self.company.counters(level);
            return;
        }
        self.kept(level, side).into_iter().for_each(|(name, val)| holder.keyed_fact(name, val));
    }

    fn kept(&mut self, level: Level, side: usize) -> Vec<(&'r str, Val)> {
        let all: Vec<_> = self.company.kept(level).collect();
        all.into_iter().map(|(name, kept)| (name, Val { id: self.get(kept.field, side), sort: kept.sort })).collect()
    }

    pub fn arena(&mut self, new: bool) -> Who {
        let mut holder =
            self.holder(0, "campaign", "arena").with(Case::new("the arena", [self.binder.rules.table("arena")]));
        self.keep(&mut holder, Level::Arena, 0, new);
        let who = self.binder.enter(holder);
        self.binder[who].links.push(("arena", who));
        who
    }

    /// A stable, playing `[campaign]` and `[stable]`.
    pub fn stable(&mut self, side: usize, new: bool) -> Who {
        let mut holder = self.holder(side, "campaign", "stable").with(self.stable_tier(side, "campaign"));
        let record =
            [("size", SIZE), ("place", PLACE), ("fought", FOUGHT), ("victories", VICTORIES), ("defeats", DEFEATS)];
        self.facts(&mut holder, side, &record);
        for (name, field) in [("accolades", HONOURS), ("rudii", RUDII), ("berths", BERTHS)].into_iter().filter(|_| !new)
        {
            holder.keyed_fact(name, self.get(field, side));
        }
        holder.keyed_fact("prefers", self.type_name(PREFERS, side));
        self.keep(&mut holder, Level::Stable, side, new);
        holder.links.push(("arena", self.arena(false)));
        let who = self.binder.enter(holder);
        self.binder[who].links.push(("stable", who));
        who
    }

    /// A stable, playing `[auction]`.
    pub fn bidder(&mut self) -> Who {
        let (stable, prefers) = (self.stable(0, false), self.get(PREFERS, 0));
        let mut holder = self.holder(0, "auction", "stable").with(self.stable_tier(0, "auction"));
        self.facts(
            &mut holder,
            0,
            &[("preferred", PREFERRED), ("buying_preferred", BUYING_PREFERRED), ("failures", FAILURES)],
        );
        holder.fact("prefers_specialist", self.is_specialist(prefers));
        (holder.links, holder.behind) = (self.binder[stable].links.clone(), Some(stable));
        self.binder.enter(holder)
    }

    pub fn is_specialist(&mut self, kind: Id) -> Id {
        let each = self.company.classes.iter().map(|class| i64::from(class == SPECIALIST));
        self.binder.graph.lookup(kind, Steps::new(0, (0..).zip(each)))
    }

    fn type_name(&mut self, field: Field, side: usize) -> Val {
        let index = self.get(field, side);
        named(self.binder, "a type", index, self.company.types.iter().map(|kind| kind.0))
    }

    /// An index into the ranks, by his skill as it is now.
    pub fn rank(&mut self, stable: Who) -> Id {
        let skill = self.get(SKILL, self.binder[stable].side);
        let [spectatus, veteranus] = ["spectatus_from", "veteranus_from"].map(|key| {
            let from = self.binder.number(stable, key);
            self.binder.graph.compare(Comparison::AtLeast, skill, from)
        });
        self.binder.graph.number_if(veteranus, 2, spectatus)
    }

    /// The facts that a man has under every table.
    fn gladiator(&mut self, holder: &mut Holder<'r>, stable: Who, new: bool) {
        let side = holder.side;
        self.facts(holder, side, &[("streak", STREAK), ("bouts", BOUTS), ("id", ID)]);
        for (name, field) in [("skill", SKILL), ("accolades", ACCOLADES)] {
            holder.keyed_fact(name, self.get(field, side));
        }
        let (rank, kind) = (self.rank(stable), self.get(TYPE, side));
        holder.fact("rank", named(self.binder, "a rank", rank, RANKS));
        holder.keyed_fact("type", self.type_name(TYPE, side));
        holder
            .keyed_fact("class", named(self.binder, "a class", kind, self.company.classes.iter().map(String::as_str)));
        self.keep(holder, Level::Man, side, new);
        holder.links = self.binder[stable].links.clone();
    }

    /// A man as `[duel]` sees him.
    pub fn fighter(&mut self, stable: Who, new: bool) -> Holder<'r> {
        let (side, rules) = (self.binder[stable].side, self.binder.rules);
        let mut holder = self.holder(side, "duel", "fighter");
        if !self.company.roster_cases.is_empty() {
            let (id, last) = (self.get(ID, side), self.company.roster_cases.len() as i64 - 1);
            let selector = Some(self.binder.graph.apply_number(Arithmetic::Min, id, last));
            holder = holder.with(Tier { selector, cases: self.company.roster_cases.clone() });
        }
        let types = Tier { selector: Some(self.get(TYPE, side)), cases: self.company.type_cases.clone() };
        let general = Case::new("a gladiator", [rules.table("gladiator"), rules.table("fighter")]);
        holder = holder.with(self.stable_tier(side, "gladiator")).with(types).with(general);
        self.gladiator(&mut holder, stable, new);
        holder
    }

    /// The same, as he enters a duel.
    pub fn duellist(&mut self, side: usize) -> Holder<'r> {
        let stable = self.stable(side, false);
        let mut fighter = self.fighter(stable, false);
        fighter.keyed_fact("starting_wounds", self.get(WOUNDS, side));
        let kitted = self.binder.enter(fighter.clone());
        if let Some(more) = self.binder.kit_adds(kitted, "skill") {
            let skill = self.get(SKILL, side);
            fighter.keyed_fact("skill", self.binder.graph.apply(Arithmetic::Add, skill, more));
        }
        fighter
    }

    /// The same, outside a duel: only his traits are of use.
    pub fn idle_fighter(&mut self, stable: Who, new: bool) -> Who {
        let mut holder = self.fighter(stable, new);
        holder.keyed_fact("wounds", self.get(WOUNDS, holder.side));
        self.binder.enter(holder)
    }

    /// A man playing a table, whose traits are those of `fighter`.
    fn man_holder(&mut self, table: &str, stable: Who, fighter: Who) -> Holder<'r> {
        let side = self.binder[stable].side;
        let mut holder = self.holder(side, table, "gladiator").with(self.stable_tier(side, table));
        if table == "campaign" {
            // His stable's keys are rules of this table, and must not be read as they started.
            self.kept(Level::Stable, side).into_iter().for_each(|(name, val)| holder.lent_fact(name, val));
            holder.keyed_fact("prefers", self.type_name(PREFERS, side));
            for (name, field) in [("rudii", RUDII), ("berths", BERTHS)] {
                holder.keyed_fact(name, self.get(field, side));
            }
        }
        self.gladiator(&mut holder, stable, false);
        holder.keyed_fact("wounds", self.get(WOUNDS, side));
        holder.behind = Some(fighter);
        holder
    }

    pub fn man(&mut self, side: usize, table: &str) -> Who {
        let stable = self.stable(side, false);
        let fighter = self.idle_fighter(stable, false);
        let holder = self.man_holder(table, stable, fighter);
        self.binder.enter(holder)
    }

    /// Two men, each the other's foe, before they fight.
    pub fn pair(&mut self, table: &str) -> [Who; 2] {
        let [a, b] = [0, 1].map(|side| self.man(side, table));
        for (who, foe) in [(a, b), (b, a)] {
            self.binder[who].links.push(("foe", foe));
            if let (Some(fighter), Some(foe)) = (self.binder[who].behind, self.binder[foe].behind) {
                self.binder[fighter].links.push(("foe", foe));
            }
        }
        [a, b]
    }

    /// The same after their bout.
    pub fn pair_after(&mut self, table: &str) -> [Who; 2] {
        let (pair, endings) = (self.pair(table), [0, 1].map(|side| self.get(ENDING, side)));
        if let Some((terms, counters)) = self.company.duel.clone() {
            self.as_fought = true;
            let fighters = [0, 1].map(|side| self.duellist(side));
            self.as_fought = false;
            let sides = [0, 1].map(|side| Standing {
                counters: counters.iter().map(|&field| self.get(field, side)).collect(),
                turn: self.get(TURN, side),
                ending: endings[side],
            });
            let attacks = self.get(ATTACKS, 0);
            for (who, fighter) in pair.into_iter().zip(terms.aftermath(self.binder, fighters, &sides, attacks)) {
                self.binder[who].behind = Some(fighter);
            }
        }
        for (side, who) in pair.into_iter().enumerate() {
            fight::tell_outcome(self.binder, who, &self.company.endings, endings[side], endings[1 - side]);
        }
        pair
    }
}
