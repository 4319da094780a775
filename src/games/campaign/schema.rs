//! Who there is in a campaign, as its rules are bound: the stables, the types, and the counters that they keep.

use std::rc::Rc;
use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxHashSet;

use super::fields::{self, FIXED, Fate};
use super::players::known_key;
use super::world::ManOrigin;
use crate::bind::{
    A_MANS_NAME, A_STABLE, Binder, Choice, Effect, EffectMoment, Effects, Scope, ScopeCase, ScopeTier, ScopeType,
    Subjects, ValueType, fact_as_counter, rule_as_counter,
};
use crate::error::{Problem, Result};
use crate::formula::graph::NodeId;
use crate::formula::statement::{ENDING, Holder, Statement};
use crate::games::campaign::lifelong_ids::LifelongIds;
use crate::games::duel::fight::FightTerms;
use crate::games::duel::fighters;
use crate::games::mercy::rank::RANK;
use crate::play::cast;
use crate::play::endings::Endings;
use crate::play::population::{DeckFields, Field, FieldList, GROUP, Level, level_of};
use crate::rules::declaration::CastRules;
use crate::rules::options::{mark_as_read, options_of};
use crate::rules::tree::{Entry, Table};

/// What an `after_` table may set beside counters.
pub(crate) const SETTABLE: [&str; 2] = ["skill", "wounds"];
/// Facts that a key may give a start to, but that only play changes.
const KEPT_BY_PLAY: [&str; 7] = ["accolades", "rudii", "prefers", "type", "class", "starting_wounds", "lost"];

/// The other facts of a man, a stable or a bout, which no effect may set.
const FACTS: [&str; 18] = [
    "game",
    "round",
    "id",
    "bouts",
    "size",
    "place",
    "fought",
    "victories",
    "defeats",
    "dead",
    "appealed",
    "spared",
    "origin",
    "accolades",
    "berths",
    "streak",
    "stable",
    ENDING,
];
pub(crate) const AN_ORIGIN: &str = "an origin";

/// Pairing keeps a rank in four bits.
const MAX_RANKS: usize = 16;

/// The names and fields that a campaign's rules can refer to while they are compiled: stables, types, ranks, counters.
pub(crate) struct CampaignSchema<'r> {
    pub stables: Vec<(&'r str, &'r Table)>,
    pub types: Vec<&'r str>,
    pub classes: Vec<String>,
    pub ranks: Vec<&'r str>,
    pub roster_names: Vec<&'r str>,
    pub ids: Arc<LifelongIds>,
    pub type_cases: Rc<[ScopeCase<'r>]>,
    /// The settings that the roster gives each man, by `id`. Empty if it gives none.
    pub roster_cases: Rc<[ScopeCase<'r>]>,
    pub kept: IndexMap<(Level, &'r str), KeptValue<'r>>,
    /// The choices that a scenario gives its stables, each with the field that holds the draw for the policy `random`.
    pub choices: Vec<(Arc<Choice>, Field)>,
    /// For each option of a duel, the field of how often a man took it.
    pub chosen: Vec<Field>,
    /// For each effect of a duel, the field of how often it fired in a bout.
    pub fired: Vec<(String, Field)>,
    pub endings: Vec<String>,
    /// The effects of the campaign's own moments.
    pub effects: Effects,
    pub decks: DeckFields,
    /// The names by which an effect may have a man leave between bouts.
    pub leavings: Vec<String>,
    /// The field of a man who is to leave so: one more than the index of that name. Only if there are any.
    pub leaving: Option<Field>,
    /// The field of a man who is to change stable: the index of the new one. Only if an effect moves men.
    pub moving: Option<Field>,
    /// If bouts are duels: their terms, and the field of each counter as the duel ended.
    pub duel: Option<(FightTerms, Vec<Field>)>,
    pub fields: FieldList,
    /// The fields that some step reads.
    pub read: FxHashSet<Field>,
}

/// A named value that a campaign stores in a field: a counter, or a stable's or the arena's trait that is rolled once.
#[derive(Debug, Clone, Copy)]
pub(crate) struct KeptValue<'r> {
    pub field: Field,
    pub value_type: ValueType,
    /// For a counter, the setting that first names it. None for a rolled trait.
    pub counter: Option<&'r Entry>,
}

impl<'r> CampaignSchema<'r> {
    /// `roster` holds the further keys of each of its men, and `in_play` the names of the stables that are in.
    pub fn new(binder: &mut Binder<'r>, roster: &'r [Table], ids: Arc<LifelongIds>, in_play: &[&str]) -> Result<Self> {
        let rules = binder.rules;
        let mut stables = cast::members(rules)?;
        stables.retain(|stable| in_play.contains(&stable.0));
        let types = cast::members_of(rules, &CastRules::new("types", 1..=usize::MAX))?;
        let type_cases: Rc<[ScopeCase]> =
            types.iter().map(|&(name, table)| ScopeCase::new(name, [Some(table)])).collect();
        let classes = types
            .iter()
            .map(|&(name, table)| fighters::class(&ScopeCase::new(name, [Some(table), rules.table("gladiator")])));
        let men = roster.iter().map(|man| ScopeCase::new(&man.path, [Some(man)]));
        let other = || [ScopeCase::new("a recruit", [])];
        let has_keys = roster.iter().any(|man| !man.entries.is_empty());
        let mut schema = Self {
            roster_cases: other().into_iter().chain(men).chain(other()).filter(|_| has_keys).collect(),
            classes: classes.collect(),
            ranks: ranks(rules)?,
            roster_names: roster.iter().map(|man| man.path.as_str()).collect(),
            ids,
            stables,
            types: types.iter().map(|kind| kind.0).collect(),
            type_cases,
            kept: IndexMap::new(),
            endings: rules.keys("duel.endings").map(str::to_owned).collect(),
            effects: Effects::default(),
            decks: DeckFields::default(),
            leavings: Vec::new(),
            leaving: None,
            moving: None,
            duel: None,
            choices: Vec::new(),
            chosen: Vec::new(),
            fired: Vec::new(),
            fields: FieldList::new(FIXED),
            read: FxHashSet::default(),
        };
        binder.names.declare("an ending", schema.endings.iter().map(String::as_str));
        binder.names.declare(A_MANS_NAME, schema.roster_names.iter().copied());
        binder.names.declare(A_STABLE, schema.stables.iter().map(|stable| stable.0));
        binder.names.declare(AN_ORIGIN, ManOrigin::LABELS);
        schema.find_choices(binder);
        schema.find_counters(binder);
        schema.find_effects(binder);
        schema.find_rolled_traits(binder);
        Ok(schema)
    }

    /// Each stable's own part of a table, then `[stable]`'s.
    pub fn stable_cases(&self, rules: &'r Table, table: &str) -> Rc<[ScopeCase<'r>]> {
        let part = |whole: &'r Table| if table == "campaign" { Some(whole) } else { whole.table(table) };
        let case =
            |&(name, own): &(&str, &'r Table)| ScopeCase::new(name, [part(own), rules.table("stable").and_then(part)]);
        self.stables.iter().map(case).collect()
    }

    /// Any stable, playing a table: for finding which keys there are.
    pub fn any_stable(&self, rules: &'r Table, table: &str) -> Scope<'r> {
        Scope::new(rules, &[table], ScopeType::Stable)
            .with(ScopeTier { selector: None, cases: self.stable_cases(rules, table) })
    }

    pub fn kept(&self, level: Level) -> impl Iterator<Item = (&'r str, KeptValue<'r>)> {
        self.kept.iter().filter(move |(key, _)| key.0 == level).map(|(key, kept)| (key.1, *kept))
    }

    pub fn counters(&self, level: Level) -> Rc<IndexSet<String>> {
        Rc::new(self.kept(level).filter(|(_, kept)| kept.counter.is_some()).map(|(name, _)| name.to_owned()).collect())
    }

    /// The tables in which the effects of a man, a stable or the arena may stand, the most specific first. The
    /// selectors pick his stable and his type.
    pub fn effect_tiers(&self, rules: &'r Table, level: Level, [stable, kind]: [NodeId; 2]) -> Vec<ScopeTier<'r>> {
        let of_stable = |table| ScopeTier { selector: Some(stable), cases: self.stable_cases(rules, table) };
        let general = |tables: &[&str]| ScopeCase::new("anyone", tables.iter().map(|table| rules.table(table))).into();
        let types = ScopeTier { selector: Some(kind), cases: self.type_cases.clone() };
        match level {
            Level::Trial => vec![general(&["campaign", "duel"])],
            Level::Group => vec![of_stable("campaign"), general(&["campaign", "duel"])],
            _ => vec![
                of_stable("gladiator"),
                of_stable("campaign"),
                types,
                general(&["gladiator", "fighter", "campaign", "duel"]),
            ],
        }
    }

    /// Finds the effects, the counters that they set, and the names by which they have men leave.
    fn find_effects(&mut self, binder: &mut Binder<'r>) {
        let (rules, any) = (binder.rules, binder.graph.number(0));
        let mut anyone = Scope::default();
        anyone.effect_tiers = self.effect_tiers(rules, Level::Member, [any; 2]);
        let effects = binder.find_effects(&[anyone], "campaign");
        for (effect, statement) in effects.statements() {
            let (Some(key), level) = (statement.key(), level_set_by(subjects_of(effect), statement)) else { continue };
            let layers = rules.get(effect.then.path.trim_end_matches(".then")).into_iter().flat_map(Entry::layers);
            let thens = layers.filter_map(|it| it.table()?.get("then")).flat_map(Entry::layers);
            let mut named = thens.filter_map(|then| Some((then.setting()?.words().find(|word| *word == key)?, then)));
            let Some((name, entry)) = named.next().filter(|_| kept_by_play(level, key).is_none()) else { continue };
            let mut holder = Scope::new(rules, &["campaign"], ScopeType::Plain("campaign"));
            for fact in FACTS {
                holder.fact(fact, any);
            }
            let is_played = effects.plays(effect);
            let is_kept = self.kept.contains_key(&(level, name));
            if is_kept || binder.may_set(&holder, name, &statement.place, is_played) {
                let added = self
                    .check_holder(rules, level, name)
                    .and_then(|()| self.add_counter(rules, (level, name), entry, false));
                binder.errors.keep(
                    added
                        .map_err(|problem| problem.at(&statement.place))
                        .or_else(|it| if is_played { Err(it) } else { Ok(()) }),
                );
            }
        }
        let fates = Fate::LABELS[1..].iter().map(|&fate| fate.to_owned()).collect();
        let between_bouts = |at| at != EffectMoment::BeforeVerdict;
        if effects.statements().any(|(effect, it)| between_bouts(effect.at) && it.key() == Some(ENDING)) {
            self.leavings = Endings::new(binder, fates, &effects, between_bouts).to_vec();
            self.leaving = Some(self.fields.add(Level::Member));
        }
        self.moving =
            effects.statements().any(|(_, it)| it.key() == Some("stable")).then(|| self.fields.add(Level::Member));
        self.decks = DeckFields::new(&effects.decks, &mut self.fields);
        self.effects = effects;
    }

    /// Refuses a man's counter that has the name of a key that only stables or the arena start with.
    fn check_holder(&self, rules: &Table, level: Level, name: &str) -> Result<(), Problem> {
        let has =
            |tables: &[&Table]| tables.iter().any(|table| table.get(name).is_some_and(|entry| !entry.is_printed()));
        let tables = |general: &[&str], group| -> Vec<&Table> {
            general.iter().filter_map(|it| rules.table(it)).chain(rules.members(group).map(|it| it.1)).collect()
        };
        let holders = [
            (Level::Member, "men", has(&tables(&["fighter", "gladiator"], "types"))),
            (Level::Group, "stable", has(&tables(&["stable"], "stables"))),
            (Level::Trial, "arena", has(&tables(&["arena"], ""))),
        ];
        let is_his =
            holders.iter().any(|holder| holder.0 == level && holder.2) || self.kept.contains_key(&(level, name));
        let Some((_, lead, _)) = holders.into_iter().find(|holder| holder.2).filter(|_| !is_his) else { return Ok(()) };
        let problem =
            Problem::new(format!("this would make a new counter `{name}`, and leave `{lead}.{name}` as it was"));
        Err(problem.help(format!("did you mean `{lead}.{name}`? For a counter of its own, choose another name")))
    }

    /// One that is a key of the rules already only lists what a search may try for it.
    fn find_choices(&mut self, binder: &mut Binder<'r>) {
        let rules = binder.rules;
        let formulas = || rules.settings().into_iter().filter(|setting| !setting.path.contains(".choices."));
        for (name, table) in rules.members("stable.choices") {
            if known_key(rules, name).is_some() {
                mark_as_read(table);
            } else if formulas().any(|setting| setting.words().any(|word| word == name)) {
                mark_as_read(table);
                let is_key = |word: &str| self.any_stable(rules, "campaign").setting(word).is_some();
                let is_name = |option: &str| {
                    option.starts_with(char::is_alphabetic)
                        && option.chars().all(|it| it.is_alphanumeric() || it == '_')
                        && !matches!(option, "true" | "false")
                        && !is_key(option)
                };
                let choice = binder.declare_choice(name, table, options_of(table), is_name);
                self.choices.extend(choice.map(|choice| (choice, self.fields.add(Level::Group))));
            }
        }
    }

    fn find_counters(&mut self, binder: &mut Binder<'r>) {
        for (table, after) in [("campaign", "after_bout"), ("campaign", "after_games"), ("auction", "after_bid")] {
            let scope = self.any_stable(binder.rules, table);
            for (level, prefix) in [(Level::Member, ""), (Level::Group, ".stable"), (Level::Trial, ".arena")] {
                for (name, entry) in scope.entries(&format!("{after}{prefix}")) {
                    if let Err(problem) = self.add_counter(binder.rules, (level, name), entry, table == "auction") {
                        binder.errors.add(problem.at(entry.key()));
                    }
                }
            }
        }
    }

    fn add_counter(
        &mut self,
        rules: &Table,
        (level, name): (Level, &'r str),
        entry: &'r Entry,
        at_auction: bool,
    ) -> Result<(), Problem> {
        if level == Level::Member && at_auction {
            let problem =
                Problem::new(format!("`{}` would be a gladiator's, but a stable makes the bid", entry.path()));
            return Err(problem.help(format!("write `stable.{name}` or `arena.{name}`")));
        }
        if self.kept.contains_key(&(level, name)) || (level == Level::Member && SETTABLE.contains(&name)) {
            return Ok(());
        }
        if SETTABLE.contains(&name) || KEPT_BY_PLAY.contains(&name) {
            return Err(fact_as_counter(name));
        }
        let rule = ["campaign", "stable"].into_iter().find_map(|table| rules.get(&format!("{table}.{name}")));
        if rule.is_some_and(Entry::is_printed) {
            return Err(rule_as_counter(name, rule));
        }
        let others = [Level::Member, Level::Group, Level::Trial].map(|level| self.kept.get(&(level, name)));
        if let Some(other) = others.into_iter().flatten().find_map(|kept| kept.counter) {
            let problem =
                Problem::new(format!("`{}` and `{}` are two counters of one name", other.path(), entry.path()));
            return Err(problem.help("if they are one, lead both with the same `stable.` or `arena.`; else rename one"));
        }
        let kept = KeptValue { field: self.fields.add(level), value_type: ValueType::Number, counter: Some(entry) };
        self.kept.insert((level, name), kept);
        Ok(())
    }

    fn find_rolled_traits(&mut self, binder: &mut Binder<'r>) {
        let rules = binder.rules;
        let stables = self.stables.iter().map(|stable| stable.1).chain(rules.table("stable"));
        let tables: Vec<_> = stables
            .map(|table| (Level::Group, table))
            .chain(rules.table("arena").map(|table| (Level::Trial, table)))
            .collect();
        for (level, table) in tables {
            for (name, entry) in &table.entries {
                let printed = rules.table("stable").and_then(|stable| stable.get(name)).is_some_and(Entry::is_printed);
                let is_trait = !printed
                    && rules.get(&format!("campaign.{name}")).is_none()
                    && !matches!(name.as_str(), "accolades" | "rudii");
                let rolled = entry.layers().filter_map(Entry::setting).find_map(|setting| binder.rolled_sort(setting));
                if let Some(value_type) =
                    rolled.filter(|_| is_trait && !self.kept.contains_key(&(level, name.as_str())))
                {
                    let kept = KeptValue { field: self.fields.add(level), value_type, counter: None };
                    self.kept.insert((level, name), kept);
                }
            }
        }
    }
}

fn ranks(rules: &Table) -> Result<Vec<&str>> {
    let ranks = rules.names(RANK);
    let Some(list) = rules.setting("names.rank").filter(|_| !(1..=MAX_RANKS).contains(&ranks.len())) else {
        return Ok(ranks);
    };
    let problem = Problem::new(format!("a campaign has 1 to {MAX_RANKS} ranks, and `names.rank` has {}", ranks.len()));
    Err(problem.at(&list.place).help("list them in quotes, lowest first; for finer steps, read `skill`").into())
}

/// The level of those whom an effect runs for.
pub(crate) fn subjects_of(effect: &Effect) -> Level {
    match &effect.subjects {
        Subjects::Man => Level::Member,
        Subjects::Stable => Level::Group,
        Subjects::All => Level::Trial,
        Subjects::Members(group, _) => level_of(&group.name),
    }
}

/// The level of the one whose key a statement sets. A man's `berths` are his stable's.
pub(crate) fn level_set_by(subjects: Level, statement: &Statement) -> Level {
    let level = match &statement.holder {
        Holder::Subject => subjects,
        Holder::Foe => Level::Member,
        Holder::Stable | Holder::FoesStable => Level::Group,
        Holder::Arena | Holder::Shared => Level::Trial,
        Holder::Members(group) => level_of(&group.name),
    };
    if (level, statement.key()) == (Level::Member, Some("berths")) { Level::Group } else { level }
}

/// The field of a key that play keeps and an effect may set. A man's `ending` has that of his bout.
pub(crate) fn kept_by_play(level: Level, key: &str) -> Option<Field> {
    Some(match (level, key) {
        (Level::Member, "skill") => fields::SKILL,
        (Level::Member, "wounds") => fields::WOUNDS,
        (Level::Member, "streak") => fields::STREAK,
        (Level::Member, "accolades") => fields::ACCOLADES,
        (Level::Member, "type") => fields::TYPE,
        (Level::Member, "stable") => GROUP,
        (Level::Member, ENDING) => fields::ENDING,
        (Level::Group, "accolades") => fields::HONOURS,
        (Level::Group, "berths") => fields::BERTHS,
        _ => return None,
    })
}
