//! The formulas of an effect, bound for one subject: whether it fires, whom it reaches, and what it sets.

use super::effect::{Effect, Subjects};
use super::frame::FormulaFrame;
use super::groups::find_group;
use super::lint::effects::check_settable;
use super::lint::{conditions, twice};
use super::names::places;
use super::{Binder, GroupLook, MemberSource, Scope, ScopeId, ValueType};
use crate::dice::{fold, fold_text};
use crate::error::{Place, Problem};
use crate::formula::graph::NodeId;
use crate::formula::statement::{Change, Deed, Statement};
use crate::formula::{Expr, Function, Group, GroupExpr};

/// The part of an effect that a formula stands in, which sets its dice apart.
#[derive(Debug, Clone, Copy)]
pub(crate) enum EffectPart {
    For,
    When,
    Statement(usize),
}

impl Effect {
    /// The group that a part is about, if it is about one, and where that is written.
    fn group(&self, part: EffectPart) -> Option<(&Group, &Place)> {
        match (part, &self.subjects) {
            (EffectPart::For, Subjects::Members(group, place)) => Some((group, place)),
            (EffectPart::Statement(index), _) => Some((self.statements[index].group()?, &self.statements[index].place)),
            _ => None,
        }
    }

    fn value(&self, part: EffectPart) -> Option<&Expr> {
        if let EffectPart::Statement(index) = part { self.statements[index].value() } else { None }
    }
}

impl Binder<'_> {
    /// Begins the effects of a moment, in which each named rule is one roll.
    pub fn begin_moment(&mut self) {
        self.rolled.clear();
    }

    /// Whether a statement may set a key of a scope. If not, that is noted.
    pub fn may_set(&mut self, scope: &Scope, key: &str, place: &Place, is_played: bool) -> bool {
        let errors = check_settable(self.rules, scope, key, place);
        let may = errors.problems.is_empty();
        if is_played {
            self.errors.add(errors);
        }
        may
    }

    /// 1 if the `when` of an effect holds for him.
    pub fn fires(&mut self, who: ScopeId, effect: &Effect) -> NodeId {
        let mut holds = self.graph.number(1).into();
        for ((setting, formula), usuals) in effect.when.iter().zip(0..) {
            let frame = self.frame_in(who, effect, EffectPart::When);
            let mut frame = FormulaFrame { rule: setting.path.as_str().into(), usual: Some(holds), usuals, ..frame };
            holds = self.in_effect(&mut frame, formula, ValueType::Number).into();
            if conditions::is_in_doubt(self.rules, &self[who], &setting.path, formula)
                && let Some(problem) = conditions::check(setting, formula, self.bounds(holds.id))
            {
                self.errors.add(problem);
            }
        }
        self.graph.holds(holds.id)
    }

    /// The value of a statement that is about no group.
    pub fn value_in(&mut self, who: ScopeId, effect: &Effect, index: usize, wanted: ValueType) -> NodeId {
        let mut frame = self.frame_in(who, effect, EffectPart::Statement(index));
        frame.reached = self.dealing.as_ref().map(|dealing| dealing.fires);
        match effect.statements[index].value() {
            Some(value) => self.in_effect(&mut frame, value, wanted),
            None => self.graph.number(1),
        }
    }

    /// For each of a fixed cast: 1 if a part of an effect is about him, and its value for him. None if it never is.
    pub fn members_in(
        &mut self,
        who: ScopeId,
        effect: &Effect,
        part: EffectPart,
        wanted: ValueType,
    ) -> Vec<Option<[NodeId; 2]>> {
        let Some((group, place)) = effect.group(part) else { return Vec::new() };
        let mut frame = self.frame_in(who, effect, part);
        let found = find_group([self[who].cast, None], &group.name, None).map_err(|problem| problem.at(place));
        let Some((view, _)) = self.errors.keep(found) else { return Vec::new() };
        let lacks = self.lacks.len();
        let within = self.frame_for_members(&mut frame, group.formulas().chain(effect.value(part)));
        let mut all = Vec::new();
        for mut member in self.members(&within, view, group, place).unwrap_or_default() {
            let may_belong = self.bounds(member.belongs).most > 0 && self.check_size(&frame.rule, place).is_some();
            member.frame.reached = self.dealing.as_ref().map(|dealing| self.graph.and(dealing.fires, member.belongs));
            all.push(may_belong.then(|| match effect.value(part) {
                Some(value) => [member.belongs, self.in_effect(&mut member.frame, value, wanted)],
                None => [member.belongs; 2],
            }));
        }
        self.lacks.truncate(lacks);
        all
    }

    /// The same where play supplies the members, as a look whose shares are those values.
    pub fn look_in(&mut self, who: ScopeId, effect: &Effect, part: EffectPart, wanted: ValueType) -> Option<GroupLook> {
        let (group, place) = effect.group(part)?;
        let mut frame = self.frame_in(who, effect, part);
        let found = find_group([self[who].company, None], &group.name, None).map_err(|problem| problem.at(place));
        let (view, name) = self.errors.keep(found)?;
        let look = GroupExpr { function: Function::Top, group: Some(group.clone()), each: effect.value(part).cloned() };
        let within = self.frame_for_members(&mut frame, look.formulas());
        let mut look = self.supplied(within, &look, name, wanted, place);
        if let MemberSource::Supplied(Some(member)) = view.members {
            look.share = Some(self.share_of(&look, member));
        }
        Some(look)
    }

    /// Whether a statement's sign suits what it sets. If not, that is noted.
    pub fn check_change(&mut self, statement: &Statement, sort: ValueType) -> bool {
        let Deed::Set { key, change, .. } = &statement.deed else { return true };
        let suits = *change == Change::To || !matches!(sort, ValueType::Name(_));
        if !suits {
            let problem = Problem::new(format!("`{key}` is {}, which nothing can be added to", self.names.noun(sort)));
            self.errors.add(problem.at(&statement.place).help(format!("set it with `=`: {key} = 'NAME'")));
        }
        suits
    }

    /// The place of a name in a list. Play refuses any other name, as one that a statement cannot set.
    pub fn place_among<'a>(
        &mut self,
        name: NodeId,
        list: impl Iterator<Item = &'a str> + Clone,
        statement: &Statement,
    ) -> NodeId {
        let place = self.graph.lookup(name, places(list.clone().map(|name| self.names.number(name))));
        let problem = not_among(list, statement);
        self.graph.require(place, 0, i64::MAX, problem)
    }

    fn frame_in(&self, who: ScopeId, effect: &Effect, part: EffectPart) -> FormulaFrame {
        let (key, number) = match part {
            EffectPart::For => ("for", 0),
            EffectPart::When => ("when", 0),
            EffectPart::Statement(index) => ("then", index as u64),
        };
        let general = fold(fold(fold_text(fold_text(0, &effect.name), key), number), self[who].moment);
        let rule = if key == "then" { effect.then.path.clone() } else { format!("{}.{key}", effect.path) };
        FormulaFrame {
            who,
            rule: rule.into(),
            word: effect.name.as_str().into(),
            general,
            side: self[who].side,
            ..Default::default()
        }
    }

    /// A trait that only some have is a mistake only if play asks another for it, since the effect may be theirs alone.
    fn in_effect(&mut self, frame: &mut FormulaFrame, formula: &Expr, wanted: ValueType) -> NodeId {
        let lacks = self.lacks.len();
        let id = self.of_sort(frame, formula, wanted).id;
        self.lacks.truncate(lacks);
        let node = |word: &str| {
            let (who, last) = self.follow(frame.who, word);
            self.peek(who, last).filter(|_| !self[who].has_fact(last))
        };
        let named_twice = twice::check(&self.graph, &frame.rule, formula, node);
        self.errors.add(named_twice);
        id
    }
}

/// The refusal of a name that a statement cannot set, with those that it can.
fn not_among<'a>(list: impl Iterator<Item = &'a str>, statement: &Statement) -> Problem {
    let problem =
        Problem::new(format!("this gives a name that `{}` cannot take here", statement.key().unwrap_or_default()));
    problem.at(&statement.place).suggest("", list)
}

/// The fault of an `=` that several carry out at once on one value.
pub(crate) fn set_by_several(statement: &Statement) -> Problem {
    let key = statement.key().unwrap_or_default();
    Problem::new(format!("several set this `{key}` at once, and it can keep only one value"))
        .at(&statement.place)
        .help("to set it once, give the effect for = \"all\"; to let each have his share in it, write `+=` or `-=`")
}
