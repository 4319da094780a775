//! Binding an effect as the steps that a population plays. The kind says who its subjects are, and what they keep.

use std::sync::Arc;

use super::effect::{Assignment, EffectSteps, GroupSubjects, Source};
use super::field::{Field, Level};
use super::step::{Aggregate, Step};
use crate::bind::{
    Binder, Effect, EffectMoment, EffectPart, Effects, GroupLook, ScopeId, Subjects, ValueType, set_by_several,
};
use crate::formula::graph::NodeId;
use crate::formula::statement::{Deed, Holder, Statement};

/// Whom a step of an effect is bound for.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Role {
    pub at: EffectMoment,
    pub level: Level,
    /// His side, if he is one of an encounter.
    pub side: Option<usize>,
}

/// What a statement sets.
pub(crate) struct Target {
    pub field: Field,
    pub sort: ValueType,
    /// For a field that holds an index: the names that the indices stand for.
    pub names: Option<Vec<String>>,
}

/// A kind of scenario with a population, as its effects need it.
pub(crate) trait EffectHost<'r> {
    fn binder(&mut self) -> &mut Binder<'r>;

    /// Whose moment an effect's is, and whether they meet it in twos.
    fn owners(&mut self, effect: &Effect) -> (Level, bool);

    /// Begins a step, and gives the scope of a role in it.
    fn enter(&mut self, role: Role) -> ScopeId;

    /// 1 if the one in a role has an effect in this form.
    fn has(&mut self, role: Role, effects: &Effects, effect: &Arc<Effect>) -> NodeId;

    /// None after a mistake.
    fn target(&mut self, role: Role, statement: &Statement) -> Option<Target>;

    /// Ends the step with one answer.
    fn step(&mut self, role: Role, answer: NodeId) -> Step;

    /// Ends the step as the members of a look. `convert` is applied to each one's value.
    fn members(&mut self, role: Role, look: GroupLook, convert: &dyn Fn(&mut Binder, NodeId) -> NodeId) -> Aggregate;
}

/// The level of a group's members.
pub(crate) fn level_of(group: &str) -> Level {
    if group == "stables" { Level::Group } else { Level::Member }
}

/// The effects of a moment, in their order.
pub(crate) fn bind_effects<'r>(
    host: &mut impl EffectHost<'r>,
    effects: &Effects,
    at: EffectMoment,
) -> Vec<EffectSteps> {
    effects.all.iter().filter(|effect| effect.at == at).filter_map(|effect| bind(host, effects, effect)).collect()
}

fn bind<'r>(host: &mut impl EffectHost<'r>, effects: &Effects, effect: &Arc<Effect>) -> Option<EffectSteps> {
    let (owners, in_twos) = host.owners(effect);
    let sides = match (in_twos, owners) {
        (false, _) => vec![None],
        (true, Level::Trial) => vec![Some(0)],
        (true, _) => vec![Some(0), Some(1)],
    };
    let mut roles: Vec<Role> = sides.into_iter().map(|side| Role { at: effect.at, level: owners, side }).collect();
    let is_for_a_group = matches!(effect.subjects, Subjects::Members(..));
    let mut tests = Vec::new();
    for &role in &roles {
        let (who, has) = (host.enter(role), host.has(role, effects, effect));
        let when = if is_for_a_group { has } else { host.binder().fires(who, effect) };
        let holds = host.binder().graph.and(has, when);
        tests.push(host.step(role, holds));
    }
    let mut group = None;
    if let Subjects::Members(subjects, _) = &effect.subjects {
        let members =
            roles.iter().map(|&role| members(host, role, effect, EffectPart::For, None)).collect::<Option<_>>()?;
        roles = vec![Role { at: effect.at, level: level_of(&subjects.name), side: None }];
        let who = host.enter(roles[0]);
        let when = host.binder().fires(who, effect);
        group = Some(GroupSubjects { members, when: host.step(roles[0], when) });
    }
    let assignments: Vec<_> =
        (0..effect.statements.len()).map(|index| assignment(host, &roles, effect, index)).collect();
    Some(EffectSteps {
        name: effect.name.clone(),
        number: effects.names.iter().position(|name| *name == effect.name)?,
        owners,
        tests,
        group,
        subjects: roles[0].level,
        assignments: assignments.into_iter().collect::<Option<_>>()?,
    })
}

fn assignment<'r>(host: &mut impl EffectHost<'r>, roles: &[Role], effect: &Effect, index: usize) -> Option<Assignment> {
    let statement = &effect.statements[index];
    let Deed::Set { key, change, .. } = &statement.deed else { return None };
    let target =
        host.target(roles[0], statement).filter(|target| host.binder().check_change(statement, target.sort))?;
    let mut sources = Vec::new();
    for &role in roles {
        if statement.group().is_some() {
            sources.push(Source::Members(
                members(host, role, effect, EffectPart::Statement(index), Some((&target, statement)))?.into(),
            ));
            continue;
        }
        let who = host.enter(role);
        let value = host.binder().value_in(who, effect, index, target.sort);
        let value = target.stored(host.binder(), value, statement);
        let is_foes = matches!(statement.holder, Holder::Foe | Holder::FoesStable);
        sources.push(Source::One(host.step(role, value), role.side.map_or(0, |side| side ^ usize::from(is_foes))));
    }
    let is_his_own = matches!(target.field.level, Level::Member | Level::Encounter) && statement.group().is_none();
    Some(Assignment {
        field: target.field,
        change: *change,
        label: key.as_str().into(),
        sources,
        is_shared: !is_his_own,
        is_plain: statement.is_plain(),
        clash: set_by_several(statement),
    })
}

fn members<'r>(
    host: &mut impl EffectHost<'r>,
    role: Role,
    effect: &Effect,
    part: EffectPart,
    sets: Option<(&Target, &Statement)>,
) -> Option<Aggregate> {
    let who = host.enter(role);
    let look = host.binder().look_in(who, effect, part, sets.map_or(ValueType::Number, |sets| sets.0.sort))?;
    let convert =
        |binder: &mut Binder, value| sets.map_or(value, |(target, statement)| target.stored(binder, value, statement));
    Some(host.members(role, look, &convert))
}

impl Target {
    /// A value as its field holds it.
    fn stored(&self, binder: &mut Binder, value: NodeId, statement: &Statement) -> NodeId {
        self.names
            .as_ref()
            .map_or(value, |names| binder.place_among(value, names.iter().map(String::as_str), statement))
    }
}
