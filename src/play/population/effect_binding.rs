//! Binding an effect as the steps that a population plays. The kind says who its subjects are, and what they keep.

use std::sync::Arc;

use super::decks::DeckFields;
use super::effect::{Assignment, EffectSteps, GroupSubjects, Source};
use super::field::{Field, Level};
use super::step::{Aggregate, Step};
use crate::bind::{
    Binder, Dealing, Effect, EffectMoment, EffectPart, Effects, GroupLook, ScopeId, Subjects, ValueType, set_by_several,
};
use crate::error::Problem;
use crate::formula::graph::NodeId;
use crate::formula::statement::{Change, Deed, Holder, Statement};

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

    fn decks(&self) -> &DeckFields;

    /// A field of the trial, as the step reads it.
    fn read(&mut self, field: Field) -> NodeId;

    /// Ends the step with some answers.
    fn step(&mut self, role: Role, answers: Vec<NodeId>) -> Step;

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
        tests.push(host.step(role, vec![holds]));
    }
    let mut group = None;
    if let Subjects::Members(subjects, _) = &effect.subjects {
        let members =
            roles.iter().map(|&role| members(host, role, effect, EffectPart::For, None)).collect::<Option<_>>()?;
        roles = vec![Role { at: effect.at, level: level_of(&subjects.name), side: None }];
        let who = host.enter(roles[0]);
        let when = host.binder().fires(who, effect);
        group = Some(GroupSubjects { members, when: host.step(roles[0], vec![when]) });
    }
    let mut assignments = Vec::new();
    for (index, statement) in effect.statements.iter().enumerate() {
        match statement.deed {
            Deed::Shuffle(_) => assignments.extend(shuffle(host, &roles, statement).into_iter().map(Some)),
            _ => assignments.push(assignment(host, &roles, effect, index)),
        }
    }
    Some(EffectSteps {
        name: effect.name.clone(),
        number: effects.names.iter().position(|name| *name == effect.name)?,
        owners,
        tests,
        group,
        subjects: roles[0].level,
        assignments: assignments.into_iter().collect::<Option<_>>()?,
        shuffles: effect.shuffles_in_words().collect(),
    })
}

/// A shuffle sets each count of its deck to 0.
fn shuffle<'r>(host: &mut impl EffectHost<'r>, roles: &[Role], statement: &Statement) -> Vec<Assignment> {
    let decks = host.decks().0.iter().filter(|(deck, _)| deck.is_shuffled_by(statement));
    let fields: Vec<Field> = decks.flat_map(|(_, fields)| fields.clone()).collect();
    let mut zero = |&role: &Role| {
        let zero = host.binder().graph.number(0);
        Source::One(host.step(role, vec![zero]), 0)
    };
    let reset = |field| Assignment {
        field,
        change: Change::To,
        label: "".into(),
        sources: roles.iter().map(&mut zero).collect(),
        dealt: Vec::new(),
        is_shared: true,
        is_plain: true,
        clash: set_by_several(statement),
    };
    fields.into_iter().map(reset).collect()
}

/// Lets the statement that is bound next deal from some decks.
fn open_decks<'r>(host: &mut impl EffectHost<'r>, decks: &DeckFields) {
    let mut dealt = Vec::new();
    for (deck, fields) in &decks.0 {
        // A campaign book may have counted more cards than the deck now has.
        let counts = deck.cards.iter().zip(fields).map(|(card, &field)| {
            let count = host.read(field);
            host.binder().graph.clamp(count, 0, card.copies)
        });
        dealt.push((deck.clone(), counts.collect()));
    }
    let binder = host.binder();
    binder.dealing = (!dealt.is_empty()).then(|| Dealing { fires: binder.graph.number(1), dealt });
}

fn assignment<'r>(host: &mut impl EffectHost<'r>, roles: &[Role], effect: &Effect, index: usize) -> Option<Assignment> {
    let statement = &effect.statements[index];
    let Deed::Set { key, change, .. } = &statement.deed else { return None };
    let target =
        host.target(roles[0], statement).filter(|target| host.binder().check_change(statement, target.sort))?;
    let decks = DeckFields(host.decks().0.iter().filter(|(deck, _)| deck.is_dealt_by(statement)).cloned().collect());
    if let Some(group) = statement.group().filter(|_| !decks.0.is_empty()) {
        let problem =
            Problem::new("in a campaign or morituri, a statement about a group cannot deal").at(&statement.place);
        let help = format!("give it an effect of its own with for = \"{group}\", and begin the statement with `{key}`");
        host.binder().errors.add(problem.help(help));
        return None;
    }
    let mut sources = Vec::new();
    for &role in roles {
        if statement.group().is_some() {
            sources.push(Source::Members(
                members(host, role, effect, EffectPart::Statement(index), Some((&target, statement)))?.into(),
            ));
            continue;
        }
        let who = host.enter(role);
        open_decks(host, &decks);
        let value = host.binder().value_in(who, effect, index, target.sort);
        let value = target.stored(host.binder(), value, statement);
        let is_foes = matches!(statement.holder, Holder::Foe | Holder::FoesStable);
        let counts = host.binder().dealing.take().into_iter().flat_map(|it| it.dealt).flat_map(|(_, counts)| counts);
        let answers = [value].into_iter().chain(counts).collect();
        sources.push(Source::One(host.step(role, answers), role.side.map_or(0, |side| side ^ usize::from(is_foes))));
    }
    let is_his_own = matches!(target.field.level, Level::Member | Level::Encounter) && statement.group().is_none();
    Some(Assignment {
        field: target.field,
        change: *change,
        label: key.as_str().into(),
        sources,
        dealt: decks.0.into_iter().flat_map(|(_, fields)| fields).collect(),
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
