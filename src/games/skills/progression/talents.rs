//! Talents: those that a profession grants, and those that a skill unlocks.

use crate::bind::{Binder, ScopeCase, ScopeId};
use crate::dice::Comparison;
use crate::error::{Problem, Result};
use crate::formula::graph::NodeId;
use crate::games::duel::fighters::Fighter;
use crate::rules::tree::{Setting, Table};

/// The key that a setting names as a skill. Any trait of one of the fighters will do.
pub(super) fn skill_named<'r>(setting: &Setting, fighters: &[Fighter<'r>]) -> Result<&'r str> {
    let tables = fighters.iter().flat_map(|fighter| &fighter.case.tables);
    let keys = tables.flat_map(|table| table.entries.keys().map(String::as_str));
    let skills: indexmap::IndexSet<&str> = keys.filter(|key| !matches!(*key, "uses" | "profession" | "type")).collect();
    let skills: Vec<_> = skills.into_iter().collect();
    Ok(skills[setting.choice("skill", &skills)?])
}

/// A talent that a character may gain, as a table `[talents.NAME]` defines it.
pub(super) struct Talent<'r> {
    pub name: &'r str,
    table: &'r Table,
    /// The skill through which it is gained. None if only a profession grants it.
    skill: Option<&'r str>,
}

/// Every talent of the rules in force.
pub(super) fn all<'r>(binder: &mut Binder<'r>, fighters: &[Fighter<'r>]) -> Vec<Talent<'r>> {
    let talents = binder.rules.members("talents").map(|(name, table)| {
        let (skill, at) = (table.setting("skill"), table.setting("at"));
        if skill.is_some() != at.is_some() {
            let missing = if at.is_none() { "at" } else { "skill" };
            let problem = Problem::new(format!("the talent `{name}` has no `{missing}`")).at(&table.key);
            binder.errors.add(problem.help("give the skill and the level that unlock it: skill = \"melee\", at = 50"));
        }
        let skill = at.and(skill).and_then(|skill| binder.errors.keep(skill_named(skill, fighters)));
        Talent { name, table, skill }
    });
    talents.collect()
}

/// For each talent, 1 if he has it.
pub(super) fn held<'r>(binder: &mut Binder<'r>, who: ScopeId, talents: &[Talent<'r>]) -> Vec<NodeId> {
    let granted = granted(binder, who, talents);
    let granted = binder.errors.keep(granted).unwrap_or_default();
    let held = talents.iter().enumerate().map(|(index, talent)| {
        let unlocked = talent.unlocked(binder, who);
        if granted.contains(&index) { binder.graph.number(1) } else { unlocked }
    });
    held.collect()
}

/// The indices of the talents that his profession grants.
fn granted(binder: &Binder, who: ScopeId, talents: &[Talent]) -> Result<Vec<usize>> {
    let Some(profession) = binder[who].setting("profession") else { return Ok(Vec::new()) };
    let professions: Vec<(&str, &Table)> = binder.rules.members("professions").collect();
    let names: Vec<&str> = professions.iter().map(|profession| profession.0).chain(["none"]).collect();
    let chosen = professions.get(profession.choice("profession", &names)?);
    let Some(list) = chosen.and_then(|(_, table)| table.setting("talents")) else { return Ok(Vec::new()) };
    let names: Vec<&str> = talents.iter().map(|talent| talent.name).collect();
    list.list()?.iter().map(|talent| talent.choice("talent", &names)).collect()
}

impl<'r> Talent<'r> {
    fn unlocked(&self, binder: &mut Binder<'r>, who: ScopeId) -> NodeId {
        let Some(skill) = self.skill.filter(|skill| binder[who].setting(skill).is_some()) else {
            return binder.graph.number(0);
        };
        let mut scope = binder[who].clone();
        scope.tiers.insert(0, ScopeCase::new(self.name, [Some(self.table)]).into());
        let seeker = binder.enter(scope);
        let (level, at) = (binder.number(who, skill), binder.number(seeker, "at"));
        binder.graph.compare(Comparison::AtLeast, level, at)
    }
}
