//! One for whom formulas are worked out: a fighter, an army, a case, a stable or the arena.

use std::ops::Range;
use std::rc::Rc;
use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxBuildHasher;

use super::TypedNode;
use super::choice::OfferedChoice;
use crate::formula::graph::NodeId;
use crate::id::id_type;
use crate::rules::tree::{Entry, Setting, Table};

/// What leads the values that all share.
pub(crate) const SHARED: &str = "shared";

/// The side of dice that are rolled for all.
pub(crate) const NOBODY: usize = 1 << 20;

/// The table to roll on whose rows are the parts of the body.
pub(crate) const BODY_PARTS: &str = "tables.part";

pub(crate) fn body_parts(rules: &Table) -> impl Iterator<Item = &str> {
    rules.rows(BODY_PARTS)
}

/// The table of each weapon and of each piece of armour.
pub(super) fn kit_tables(rules: &Table) -> impl Iterator<Item = &Table> {
    rules.members("weapons").chain(rules.members("pieces")).map(|(_, table)| table)
}

id_type!(
    /// A scope in one step of play.
    pub(crate) ScopeId
);

/// What a `Scope` stands for, such as a fighter or a stable, which bears on what its formulas may read.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum ScopeType {
    /// A man in a fight, with a weapon, armour and the traits that they add.
    #[default]
    Fighter,
    /// An army in a battle, which has `arms` in place of a weapon.
    Army,
    /// A man of a stable outside a fight, who has the traits that he would have in one.
    Gladiator,
    Stable,
    Arena,
    /// Anything else. It has no kit, and the defaults of its keys belong in the named table.
    Plain(&'static str),
}

impl ScopeType {
    /// The table where the default of a trait belongs.
    pub fn table(self) -> &'static str {
        match self {
            Self::Fighter => "fighter",
            Self::Army => "army",
            Self::Gladiator => "gladiator",
            Self::Stable => "stable",
            Self::Arena => "arena",
            Self::Plain(table) => table,
        }
    }
}

/// Someone for whom formulas are worked out: his tables, the facts that play tells him, and whom he can name.
#[derive(Debug, Clone, Default)]
pub(crate) struct Scope<'r> {
    /// Scopes of different sides roll different dice.
    pub side: usize,
    /// His own tables, the most specific first: his, then his type's, then the defaults.
    pub tiers: Vec<ScopeTier<'r>>,
    /// The tables being played. Their keys are rules, which his own may replace; his other keys are traits.
    pub played: Vec<&'r Table>,
    pub scope_type: ScopeType,
    /// Who `foe.`, `stable.`, `arena.` and `shared.` lead to.
    pub links: Vec<(&'static str, ScopeId)>,
    /// A fallback scope for the facts and traits that he lacks, but not for rules.
    pub behind: Option<ScopeId>,
    /// An enclosing scope: a fallback for every identifier that he lacks, rules too.
    pub within: Option<ScopeId>,
    /// The counters whose starting values are being compiled: each reads as his key of that name, else 0.
    pub starting: Rc<IndexSet<String>>,
    /// The groups whose members play supplies, such as a stable's `men`.
    pub company: Option<GroupsInView>,
    /// The groups of a fixed cast, such as `foes`. Only in a campaign's bout has he both sorts.
    pub cast: Option<GroupsInView>,
    /// Sets the dice of one moment's effects apart from all others of the same tick. It is 0 outside those.
    pub moment: u64,
    /// Himself in the attack or round just played. A rule that rests on its dice or choices keeps the value it had there.
    pub earlier: Option<ScopeId>,
    /// Where his effects are written, the most specific first, if that is not just in `tiers` and `played`.
    pub effect_tiers: Vec<ScopeTier<'r>>,
    /// Facts that a formula reads only where their names mean nothing else, so that no key of the user's is hidden.
    pub(super) offers: Vec<(&'static str, TypedNode)>,
    /// If he stands for any of several men with rolled traits: the node that picks the man, and their sides.
    pub one_of: Option<(NodeId, Range<usize>)>,
    /// The names of his reasons to skip an attack: the keys of his table `skips`.
    pub skips: Rc<[String]>,
    /// The rules that are 0 for him while he has a reason to skip.
    pub forgone: &'static [&'static str],
    pub choices: Vec<OfferedChoice>,
    /// If given, the only key compiled from his own tables. All others come from the scope `within`.
    pub sole_rule: Option<&'static str>,
    pub(super) facts: IndexMap<String, Fact, FxBuildHasher>,
}

/// The groups, such as `foes`, that a scope's formulas may count or total, and where their members come from.
#[derive(Debug, Clone, Copy)]
pub(crate) struct GroupsInView {
    pub groups: &'static [&'static str],
    pub members: MemberSource,
}

/// Where a group expression such as `count(foes)` finds the members of its group.
#[derive(Debug, Clone, Copy)]
pub(crate) enum MemberSource {
    /// In a fixed cast: `crowd` indexes `Binder::crowds`, and `own` is the asker's side and seat, if he has them.
    Listed { crowd: usize, own: Option<(NodeId, NodeId)> },
    /// In a cast that changes, so play supplies the result. It holds the scope that stands for any member, if one does.
    Supplied(Option<ScopeId>),
}

/// A value that formulas read and that play supplies, such as a man's `wounds`.
#[derive(Debug, Clone, Copy)]
pub(super) struct Fact {
    pub val: TypedNode,
    /// Whether its name is reserved, so that no key of the user's may have it.
    pub is_plays: bool,
    /// Whether it is a counter, which starts from his key of that name.
    pub is_counter: bool,
    /// Whether it comes from his stable, so that a trait of his own with the same name overrides it.
    pub lent: bool,
}

/// One level of a scope's tables, such as those of his type. It lists alternatives: the node `selector` gives the index
/// of the one that applies, and without a selector the last does.
#[derive(Debug, Clone)]
pub(crate) struct ScopeTier<'r> {
    pub selector: Option<NodeId>,
    pub cases: Rc<[ScopeCase<'r>]>,
}

/// One alternative of a `ScopeTier`, such as one fighter or one type: its name, and the tables that describe it.
#[derive(Debug, Clone, Default)]
pub(crate) struct ScopeCase<'r> {
    pub name: String,
    /// The most specific first.
    pub tables: Vec<&'r Table>,
}

impl<'r> ScopeCase<'r> {
    pub fn new(name: &str, tables: impl IntoIterator<Item = Option<&'r Table>>) -> Self {
        Self { name: name.to_owned(), tables: tables.into_iter().flatten().collect() }
    }

    /// The narrowest value that it gives a key.
    pub fn setting(&self, key: &str) -> Option<&'r Arc<Setting>> {
        self.tables.iter().find_map(|table| table.setting(key))
    }
}

impl<'r> From<ScopeCase<'r>> for ScopeTier<'r> {
    fn from(case: ScopeCase<'r>) -> Self {
        Self { selector: None, cases: [case].into() }
    }
}

impl<'r> Scope<'r> {
    /// One on side 0, with no tables of his own, who plays the tables at these paths.
    pub fn new(rules: &'r Table, played: &[&str], scope_type: ScopeType) -> Self {
        let played = played.iter().filter_map(|path| rules.table(path)).collect();
        Self { played, scope_type, ..Self::default() }
    }

    /// The same, with tables more general than those he has.
    pub fn with(mut self, tier: impl Into<ScopeTier<'r>>) -> Self {
        self.tiers.push(tier.into());
        self
    }

    /// Something that play tells him, whose name no key may take.
    pub fn fact(&mut self, name: &str, val: impl Into<TypedNode>) {
        self.tell(name, val.into()).is_plays = true;
    }

    /// A fact that stands in for a key which munus knows, as `type` does.
    pub fn keyed_fact(&mut self, name: &str, val: impl Into<TypedNode>) {
        self.tell(name, val.into());
    }

    /// A fact that yields to any key of its name.
    pub fn offer(&mut self, name: &'static str, val: impl Into<TypedNode>) {
        self.offers.retain(|offer| offer.0 != name);
        self.offers.push((name, val.into()));
    }

    /// Nobody, who plays the same tables, and knows what all know of the time and the arena.
    pub fn nobody(&self) -> Self {
        let is_common = |name: &str| ["game", "round", "attacks"].contains(&name);
        Self {
            side: NOBODY,
            played: self.played.clone(),
            scope_type: ScopeType::Plain(self.scope_type.table()),
            links: self.links.iter().copied().filter(|link| link.0 == "arena").collect(),
            facts: self
                .facts
                .iter()
                .filter(|fact| is_common(fact.0))
                .map(|(name, &fact)| (name.clone(), fact))
                .collect(),
            offers: self.offers.iter().copied().filter(|offer| is_common(offer.0)).collect(),
            ..Self::default()
        }
    }

    /// How one of his counters stands.
    pub fn counter(&mut self, name: &str, val: impl Into<TypedNode>) {
        self.tell(name, val.into()).is_counter = true;
    }

    /// How a counter of his stable stands.
    pub fn lent_fact(&mut self, name: &str, val: TypedNode) {
        self.tell(name, val).lent = true;
    }

    /// A name that is told twice keeps both its marks, by which a counter that hides a fact is found.
    fn tell(&mut self, name: &str, val: TypedNode) -> &mut Fact {
        let new = Fact { val, is_plays: false, is_counter: false, lent: false };
        let fact = self.facts.entry(name.to_owned()).or_insert(new);
        (fact.val, fact.lent) = (val, false);
        fact
    }

    /// All his tables in every case, the narrowest first.
    pub fn tables(&self) -> impl DoubleEndedIterator<Item = &'r Table> {
        let cases = self.tiers.iter().flat_map(|tier| tier.cases.iter());
        cases.flat_map(|case| &case.tables).chain(&self.played).copied()
    }

    /// The narrowest value that a key has, in any case.
    pub fn setting(&self, key: &str) -> Option<&'r Arc<Setting>> {
        self.tables().find_map(|table| table.setting(key))
    }

    /// The values within his tables at `path`, such as `next`, by key. The most general come first.
    pub fn entries(&self, path: &str) -> IndexMap<&'r str, &'r Entry> {
        let mut all = IndexMap::new();
        let inner: Vec<&Table> = self.tables().filter_map(|table| table.table(path)).collect();
        for (key, entry) in inner.into_iter().rev().flat_map(|table| &table.entries) {
            if entry.setting().is_some() {
                all.entry(key.as_str()).or_insert(entry);
            }
        }
        all
    }

    pub fn is_rule(&self, key: &str) -> bool {
        self.played.iter().any(|table| table.setting(key).is_some()) || self.choice(key).is_some()
    }

    pub fn choice(&self, name: &str) -> Option<&OfferedChoice> {
        self.choices.iter().find(|offered| offered.choice.name == name)
    }

    /// The table that lists what he may fight with.
    pub(super) fn catalogue(&self) -> &'static str {
        if self.scope_type == ScopeType::Army { "arms" } else { "weapons" }
    }

    /// The keys of weapons and pieces, which are traits of every fighter.
    pub(super) fn kit_keys(&self, rules: &'r Table) -> impl Iterator<Item = &'r str> {
        let own = self.tables().flat_map(|table| ["weapon", "armour"].map(|key| table.table(key))).flatten();
        let tables = kit_tables(rules).chain(own).filter(|_| self.scope_type == ScopeType::Fighter);
        let keys = tables.flat_map(|table| table.entries.keys().map(String::as_str));
        keys.filter(|key| !matches!(*key, "damage" | "uses") && !body_parts(rules).any(|part| part == *key))
    }

    pub fn has_fact(&self, name: &str) -> bool {
        self.facts.contains_key(name)
    }

    pub fn link(&self, name: &str) -> Option<ScopeId> {
        self.links.iter().find(|link| link.0 == name).map(|link| link.1)
    }
}
