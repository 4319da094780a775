//! The arena, a stable and a gladiator as formulas see them: with their fields as facts.

use super::builder::StepBuilder;
use crate::bind::{
    A_MANS_NAME, A_STABLE, ChoiceOccasion, GroupsInView, MemberSource, OfferedChoice, Scope, ScopeCase, ScopeId,
    ScopeTier, ScopeType, TypedNode,
};
use crate::formula::Arithmetic;
use crate::formula::graph::NodeId;
use crate::formula::steps::StepFunction;
use crate::games::campaign::fields::*;
use crate::games::duel::fight;
use crate::games::mercy::rank::{RANK, rank_of, unranked};
use crate::play::builder::FighterState;
use crate::play::cast::named;
use crate::play::population::{Field, GROUP, Level};

pub(crate) const SPECIALIST: &str = "specialist";
/// The arena has no men of its own.
const GROUPS: &[&str] = &["men", "everyone", "stables"];

impl<'r> StepBuilder<'_, 'r> {
    /// One who plays a table, with each stable's own part of it, and knows the games and the round.
    fn scope(&mut self, side: usize, table: &str, scope_type: ScopeType) -> Scope<'r> {
        let mut scope = Scope::new(self.binder.rules, &[table], scope_type);
        scope.side = side;
        let groups = if scope_type == ScopeType::Arena { &GROUPS[1..] } else { GROUPS };
        scope.company = Some(GroupsInView { groups, members: MemberSource::Supplied(None) });
        self.facts(&mut scope, side, &[("game", GAME), ("round", ROUND)]);
        scope
    }

    fn stable_tier(&mut self, side: usize, table: &str) -> ScopeTier<'r> {
        ScopeTier { selector: Some(self.get(GROUP, side)), cases: self.schema.stable_cases(self.binder.rules, table) }
    }

    fn facts(&mut self, scope: &mut Scope, side: usize, facts: &[(&str, Field)]) {
        for &(name, field) in facts.iter() {
            scope.fact(name, self.get(field, side));
        }
    }

    /// His counters as they stand; or, if he is `new`, as they start.
    fn keep(&mut self, scope: &mut Scope, level: Level, side: usize, new: bool) {
        if new {
            scope.starting = self.schema.counters(level);
            return;
        }
        for (name, val) in self.kept(level, side) {
            scope.counter(name, val);
        }
    }

    fn kept(&mut self, level: Level, side: usize) -> Vec<(&'r str, TypedNode)> {
        let all: Vec<_> = self.schema.kept(level).collect();
        all.into_iter()
            .map(|(name, kept)| (name, TypedNode { id: self.get(kept.field, side), value_type: kept.value_type }))
            .collect()
    }

    pub fn arena(&mut self, new: bool) -> ScopeId {
        let mut scope = self
            .scope(0, "campaign", ScopeType::Arena)
            .with(ScopeCase::new("the arena", [self.binder.rules.table("arena")]));
        self.keep(&mut scope, Level::Trial, 0, new);
        let who = self.binder.enter(scope);
        self.binder[who].links.push(("arena", who));
        who
    }

    /// A stable, playing `[campaign]` and `[stable]`.
    pub fn stable(&mut self, side: usize, new: bool) -> ScopeId {
        let mut scope = self.scope(side, "campaign", ScopeType::Stable).with(self.stable_tier(side, "campaign"));
        self.facts(&mut scope, side, &STABLES_RECORD);
        for (name, field) in [("accolades", HONOURS), ("rudii", RUDII), ("berths", BERTHS)].into_iter().filter(|_| !new)
        {
            scope.keyed_fact(name, self.get(field, side));
        }
        scope.keyed_fact("prefers", self.type_name(PREFERS, side));
        self.keep(&mut scope, Level::Group, side, new);
        self.offer_choices(&mut scope, new);
        let name = self.stable_name(side);
        scope.offer("name", name);
        scope.offer("stable", name);
        scope.links.push(("arena", self.arena(false)));
        let who = self.binder.enter(scope);
        self.binder[who].links.push(("stable", who));
        who
    }

    /// A stable that is `new` draws the lots of its choices.
    fn offer_choices(&mut self, scope: &mut Scope, new: bool) {
        for (choice, field) in self.schema.choices.clone() {
            if new {
                self.draft.set(field, 0, self.binder.lot_for(&choice, 0));
            }
            let lot = self.get(field, scope.side);
            scope.choices.push(OfferedChoice { choice, occasion: ChoiceOccasion::Founding(lot) });
        }
    }

    /// A stable, playing `[auction]`.
    pub fn bidder(&mut self) -> ScopeId {
        let (stable, prefers) = (self.stable(0, false), self.get(PREFERS, 0));
        let mut scope = self.scope(0, "auction", ScopeType::Stable).with(self.stable_tier(0, "auction"));
        let facts = [("preferred", PREFERRED), ("buying_preferred", BUYING_PREFERRED), ("failures", FAILURES)];
        self.facts(&mut scope, 0, &facts);
        scope.fact("prefers_specialist", self.is_specialist(prefers));
        (scope.links, scope.behind) = (self.binder[stable].links.clone(), Some(stable));
        self.binder.enter(scope)
    }

    pub fn is_specialist(&mut self, kind: NodeId) -> NodeId {
        let each = self.schema.classes.iter().map(|class| i64::from(class == SPECIALIST));
        self.binder.graph.lookup(kind, StepFunction::new(0, (0..).zip(each)))
    }

    fn stable_name(&mut self, side: usize) -> TypedNode {
        let index = self.get(GROUP, side);
        named(self.binder, A_STABLE, index, self.schema.stables.iter().map(|stable| stable.0))
    }

    fn type_name(&mut self, field: Field, side: usize) -> TypedNode {
        let index = self.get(field, side);
        named(self.binder, "a type", index, self.schema.types.iter().copied())
    }

    /// His rank as he is now, and its index. The counters of one who is `new` are not yet started, and count as 0.
    pub fn rank(&mut self, stable: ScopeId, new: bool) -> (TypedNode, NodeId) {
        let mut scope = unranked(self.binder, stable);
        self.career(&mut scope);
        scope.fact("wounds", self.get(WOUNDS, scope.side));
        for (name, val) in self.kept(Level::Member, scope.side) {
            scope.fact(name, if new { TypedNode { id: self.binder.graph.number(0), ..val } } else { val });
        }
        rank_of(self.binder, scope)
    }

    /// Who he is, and what he has done.
    fn career(&mut self, scope: &mut Scope<'r>) {
        let side = scope.side;
        self.facts(scope, side, &[("streak", STREAK), ("bouts", BOUTS)]);
        for (name, field) in [("skill", SKILL), ("accolades", ACCOLADES)] {
            scope.keyed_fact(name, self.get(field, side));
        }
        let [id, kind] = [ID, TYPE].map(|field| self.get(field, side));
        let shift = self.schema.ids.shifts().map(|shifts| self.binder.graph.lookup(id, shifts));
        scope.fact("id", shift.map_or(id, |shift| self.binder.graph.apply(Arithmetic::Add, id, shift)));
        scope.keyed_fact("type", self.type_name(TYPE, side));
        scope.keyed_fact("class", named(self.binder, "a class", kind, self.schema.classes.iter().map(String::as_str)));
        let names = ["none"].into_iter().chain(self.schema.roster_names.iter().copied()).chain(["none"]);
        scope.fact("name", named(self.binder, A_MANS_NAME, id, names));
    }

    /// The facts that a man has under every table.
    fn gladiator(&mut self, scope: &mut Scope<'r>, stable: ScopeId, new: bool) {
        self.career(scope);
        scope.fact(RANK, self.rank(stable, new).0);
        self.keep(scope, Level::Member, scope.side, new);
        scope.links = self.binder[stable].links.clone();
        scope.offer("stable", self.stable_name(scope.side));
    }

    /// A man as `[duel]` sees him.
    pub fn fighter(&mut self, stable: ScopeId, new: bool) -> Scope<'r> {
        let (side, rules) = (self.binder[stable].side, self.binder.rules);
        let mut scope = self.scope(side, "duel", ScopeType::Fighter);
        if !self.schema.roster_cases.is_empty() {
            let (id, last) = (self.get(ID, side), self.schema.roster_cases.len() as i64 - 1);
            let selector = Some(self.binder.graph.apply_number(Arithmetic::Min, id, last));
            scope = scope.with(ScopeTier { selector, cases: self.schema.roster_cases.clone() });
        }
        let types = ScopeTier { selector: Some(self.get(TYPE, side)), cases: self.schema.type_cases.clone() };
        let general = ScopeCase::new("a gladiator", [rules.table("gladiator"), rules.table("fighter")]);
        scope = scope.with(self.stable_tier(side, "gladiator")).with(types).with(general);
        self.gladiator(&mut scope, stable, new);
        scope
    }

    /// The same, as he enters a duel.
    pub fn duellist(&mut self, side: usize) -> Scope<'r> {
        let stable = self.stable(side, false);
        let mut fighter = self.fighter(stable, false);
        fighter.keyed_fact("starting_wounds", self.get(WOUNDS, side));
        let selectors = [GROUP, TYPE].map(|field| self.get(field, side));
        fighter.effect_tiers = self.schema.effect_tiers(self.binder.rules, Level::Member, selectors);
        let kitted = self.binder.enter(fighter.clone());
        if let Some(more) = self.binder.kit_adds(kitted, "skill") {
            let skill = self.get(SKILL, side);
            fighter.keyed_fact("skill", self.binder.graph.apply(Arithmetic::Add, skill, more));
        }
        fighter
    }

    /// The same, outside a duel: only his traits are of use.
    pub fn idle_fighter(&mut self, stable: ScopeId, new: bool) -> ScopeId {
        let mut scope = self.fighter(stable, new);
        scope.keyed_fact("wounds", self.get(WOUNDS, scope.side));
        self.binder.enter(scope)
    }

    /// A man playing a table, whose traits are those of `fighter`.
    fn man_holder(&mut self, table: &str, stable: ScopeId, fighter: ScopeId) -> Scope<'r> {
        let side = self.binder[stable].side;
        let mut scope = self.scope(side, table, ScopeType::Gladiator).with(self.stable_tier(side, table));
        if table == "campaign" {
            // His stable's keys are rules of this table, and must not be read as they started.
            for (name, val) in self.kept(Level::Group, side) {
                scope.lent_fact(name, val);
            }
            self.offer_choices(&mut scope, false);
            scope.keyed_fact("prefers", self.type_name(PREFERS, side));
            for (name, field) in [("rudii", RUDII), ("berths", BERTHS)] {
                scope.keyed_fact(name, self.get(field, side));
            }
        }
        self.gladiator(&mut scope, stable, false);
        scope.keyed_fact("wounds", self.get(WOUNDS, side));
        let stands = self.binder.graph.number(0);
        scope.offer("ending", named(self.binder, "an ending", stands, ["none"]));
        scope.behind = Some(fighter);
        scope
    }

    pub fn man(&mut self, side: usize, table: &str) -> ScopeId {
        let stable = self.stable(side, false);
        let fighter = self.idle_fighter(stable, false);
        let scope = self.man_holder(table, stable, fighter);
        self.binder.enter(scope)
    }

    /// Two men, each the other's foe, before they fight.
    pub fn pair(&mut self, table: &str) -> [ScopeId; 2] {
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
    pub fn pair_after(&mut self, table: &str) -> [ScopeId; 2] {
        let (pair, endings) = (self.pair(table), [0, 1].map(|side| self.get(ENDING, side)));
        if let Some((terms, counters)) = self.schema.duel.clone() {
            self.as_fought = true;
            let fighters = [0, 1].map(|side| self.duellist(side));
            self.as_fought = false;
            let sides = [0, 1].map(|side| FighterState {
                counters: counters.iter().map(|&field| self.get(field, side)).collect(),
                count: self.get(TURN, side),
                ending: endings[side],
            });
            let attacks = self.get(ATTACKS, 0);
            for (who, fighter) in pair.into_iter().zip(terms.aftermath(self.binder, fighters, &sides, attacks)) {
                self.binder[who].behind = Some(fighter);
            }
        }
        for (side, who) in pair.into_iter().enumerate() {
            fight::bind_outcome(self.binder, who, &self.schema.endings, endings[side], endings[1 - side]);
        }
        pair
    }
}
