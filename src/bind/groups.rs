//! Groups: who is in one, as `where` and `top` narrow it, and looking across it with `count`, `total` and the like.

use super::frame::FormulaFrame;
use super::look::{CrowdMember, GroupLook, MemberShare};
use super::shared_look::SharedLook;
use super::{Binder, GroupsInView, MemberSource, SHARED, ScopeId, TypedNode, ValueType};
use crate::dice::{Comparison, DiceModifiers, MAX_SIDES, fold, fold_text};
use crate::error::{Place, Problem};
use crate::formula::graph::{DiceTerm, Node, NodeId, Origin};
use crate::formula::{Arithmetic, Expr, Filter, Form, Function, Group, GroupExpr};
use crate::words::listed;

/// What `total(F)` looks across.
const OWN_MEN: &str = "men";
pub(super) const FALLEN: &str = "fallen";

/// Looks within looks multiply. Past this many nodes, they are refused.
const MAX_NODES: usize = 2_000_000;

/// In a smaller crowd, each asker may as well have a look of his own.
const LARGE_CROWD: usize = 16;

/// One of a fixed cast as a member of some group.
pub(super) struct GroupMember {
    /// The frame in which formulas are worked out for him.
    pub frame: FormulaFrame,
    /// 1 if he is of the group.
    pub belongs: NodeId,
    rolls: bool,
}

/// A look across a fixed cast, as one asker puts it.
#[derive(Clone, Copy)]
pub(super) struct Asking<'a> {
    /// The frame of its formulas, with the asker's values.
    pub frame: &'a FormulaFrame,
    pub look: &'a GroupExpr,
    pub view: GroupsInView,
    pub group: &'a Group,
    pub wanted: ValueType,
    pub place: &'a Place,
}

impl Asking<'_> {
    /// The same look across a whole crowd, as nobody in it would put it.
    pub fn of_all(self, crowd: usize) -> Self {
        Self { view: GroupsInView { members: MemberSource::Listed { crowd, own: None }, ..self.view }, ..self }
    }
}

impl Binder<'_> {
    /// Makes a crowd of some members, and lets the first `askers` of them look across its groups.
    pub fn gather(&mut self, groups: &'static [&'static str], members: &[CrowdMember], askers: usize) -> usize {
        let crowd = self.crowds.len();
        self.crowds.push(members.into());
        for member in &members[..askers] {
            let members = MemberSource::Listed { crowd, own: Some((member.side, member.seat)) };
            let cast = Some(GroupsInView { groups, members });
            self[member.who].cast = cast;
            // The shared values are worked out for him, if they are within him.
            let shared = self[member.who].link(SHARED);
            if let Some(shared) = shared.filter(|&shared| self[shared].within == Some(member.who)) {
                self[shared].cast = cast;
            }
        }
        crowd
    }

    pub(super) fn look_across(&mut self, frame: &mut FormulaFrame, look: &GroupExpr, place: &Place) -> TypedNode {
        let own_men = Group { name: OWN_MEN.to_owned(), filters: Vec::new() };
        let group = look.group.as_ref().unwrap_or(&own_men);
        let views = [self[frame.who].company, self[frame.who].cast];
        let (view, name) = match find_group(views, &group.name, Some(look)) {
            Ok(found) => found,
            Err(problem) => return self.mistake(problem.at(place).in_rule(&frame.rule)),
        };
        let within = self.frame_for_members(frame, look.formulas());
        let wanted = if look.function == Function::Top { ValueType::Any } else { ValueType::Number };
        match view.members {
            MemberSource::Listed { .. } => {
                self.across_crowd(Asking { frame: &within, look, view, group, wanted, place })
            }
            MemberSource::Supplied(member) => {
                let mut supplied = self.supplied(within, look, name, wanted, place);
                supplied.share = member.map(|member| self.share_of(&supplied, member));
                let value_type = match (&supplied.share, look.each.as_ref().and_then(Expr::word)) {
                    (Some(share), _) => share.value.value_type,
                    (None, Some(key)) if wanted == ValueType::Any => self.sort_of_key(name, key),
                    _ => ValueType::Number,
                };
                TypedNode { id: self.looks.push_mut(GroupLook { wanted: value_type, ..supplied }).node, value_type }
            }
        }
    }

    /// The frame of some formulas that are worked out for each member, with the asker's values that they read.
    pub(super) fn frame_for_members<'e>(
        &mut self,
        frame: &mut FormulaFrame,
        formulas: impl Iterator<Item = &'e Expr>,
    ) -> FormulaFrame {
        let formulas: Vec<&Expr> = formulas.collect();
        let mut mine = Vec::new();
        for (word, place) in words_of_the_asker(formulas.clone()) {
            let own = Expr::new(Form::Word(word["my.".len()..].to_owned()), place.clone());
            mine.push((word.to_owned(), self.expr(frame, &own)));
        }
        let within = FormulaFrame { usual: None, reached: None, mine: mine.into(), ..frame.clone() };
        frame.terms += formulas.into_iter().flat_map(Expr::walk).filter(|part| is_roll(part)).count() as u64;
        within
    }

    /// Everyone of a crowd, with whether he is of a group. None after a mistake.
    pub(super) fn members(
        &mut self,
        frame: &FormulaFrame,
        view: GroupsInView,
        group: &Group,
        place: &Place,
    ) -> Option<Vec<GroupMember>> {
        let MemberSource::Listed { crowd, own } = view.members else { return None };
        let (mistakes, mut members) = (self.errors.problems.len(), Vec::new());
        let (near, nobody) = (self.near(view, &group.name), self.graph.number(0));
        for (number, member) in (1..).zip(self.crowds[crowd].clone().iter()) {
            let is_there = if group.name == FALLEN { member.fallen } else { member.present };
            let belongs = match (&near, own) {
                (Some(near), _) if near[members.len()] => is_there,
                (Some(_), _) => nobody,
                (None, Some((side, seat))) => {
                    let is_near = self.graph.belongs(&group.name, [member.side, side], [member.seat, seat]);
                    self.graph.and(is_there, is_near)
                }
                (None, None) => self.graph.holds(is_there),
            };
            let frame = FormulaFrame { who: member.who, general: fold(frame.general, number), ..frame.clone() };
            members.push(GroupMember { frame, belongs, rolls: member.rolls });
        }
        for Filter { is_top, formula } in &group.filters {
            let mut candidates = Vec::new();
            for member in &mut members {
                let value = self.of_member(member, formula, ValueType::Number, place)?.id;
                candidates.push((member.belongs, value));
            }
            let picked = is_top.then(|| {
                let [index, equals, die] = self.graph.top(&candidates, lot(frame, formula));
                let (rule, side) = (frame.rule.clone(), self[frame.who].side);
                self.graph.credit(die, &Origin { rule, word: "lot among equals".into(), side, place: place.clone() });
                (index, equals)
            });
            for ((member, (belongs, value)), number) in members.iter_mut().zip(candidates).zip(0..) {
                member.belongs = match picked {
                    Some((index, equals)) => {
                        let is_he = self.graph.is(index, number);
                        let is_picked = self.graph.and(equals, is_he);
                        self.graph.and(belongs, is_picked)
                    }
                    None => self.graph.and(belongs, value),
                };
            }
        }
        (self.errors.problems.len() == mistakes).then_some(members)
    }

    /// Which members of a large crowd are of a group while they are there, unless that changes in play.
    fn near(&self, view: GroupsInView, group: &str) -> Option<Vec<bool>> {
        let MemberSource::Listed { crowd, own } = view.members else { return None };
        let known = |id| if let Node::Number(number) = self.graph[id] { Some(number) } else { None };
        let is_near = |member: &CrowdMember| {
            let Some((side, seat)) = own else { return Some(true) };
            Some(match group {
                "foes" => known(member.side)? != known(side)?,
                FALLEN => known(member.side)? == known(side)?,
                "allies" => known(member.side)? == known(side)? && known(member.seat)? != known(seat)?,
                _ => true,
            })
        };
        Some(&self.crowds[crowd]).filter(|crowd| crowd.len() >= LARGE_CROWD)?.iter().map(is_near).collect()
    }

    /// The look from the nodes that all its askers share, if it can have such.
    fn shared_look(&mut self, asking: Asking) -> Option<TypedNode> {
        let Asking { frame, look, view, group, .. } = asking;
        let MemberSource::Listed { crowd, .. } = view.members else { return None };
        let rolls =
            group.filters.iter().any(|filter| filter.is_top) || look.formulas().flat_map(Expr::walk).any(is_roll);
        if rolls {
            return None;
        }
        let (near, key) = (self.near(view, &group.name)?, (crowd, frame.rule.clone()));
        if !frame.mine.is_empty() {
            return self.ranked_look(asking, &near);
        }
        if self.shared_looks.get(&key).is_none_or(|known| known.iter().all(|known| known.look != *look)) {
            let (first, probes) = (self.graph.size(), self.graph.probes.len());
            let Some((shares, value_type)) = self.shares(asking.of_all(crowd)) else {
                return Some(self.noted());
            };
            let mut shared = SharedLook::new(&mut self.graph, look, value_type, &shares);
            let is_dice = |node: &Node| matches!(node, Node::Dice { .. });
            let is_rolled_anew = |node: &Node| matches!(node, Node::Dice { term, .. } if !term.once);
            // New dice or counted rules may be this asker's own. If they were the members', the next asker adds none.
            let is_his = self.graph.probes.len() > probes
                || self.graph.ids().skip(first).any(|id| is_dice(&self.graph[id]))
                || self.crowds[crowd].iter().any(|member| !member.rolls)
                    && self.graph.reaches(shares.iter().flat_map(|&(counts, value)| [counts, value]), is_rolled_anew);
            if is_his {
                return Some(TypedNode { id: shared.over(&mut self.graph, &near), value_type });
            }
            self.shared_looks.entry(key.clone()).or_default().push(shared);
        }
        let shared = self.shared_looks.get_mut(&key)?.iter_mut().find(|known| known.look == *look)?;
        Some(TypedNode { id: shared.over(&mut self.graph, &near), value_type: shared.value_type })
    }

    /// A formula as it is for one member. None after a mistake.
    fn of_member(
        &mut self,
        member: &mut GroupMember,
        formula: &Expr,
        wanted: ValueType,
        place: &Place,
    ) -> Option<TypedNode> {
        self.check_size(&member.frame.rule, place)?;
        let mistakes = self.errors.problems.len();
        let val = self.of_sort(&mut member.frame, formula, wanted);
        if !member.rolls {
            self.refuse_rolls(&member.frame, val.id, place);
        }
        (self.errors.problems.len() == mistakes).then_some(val)
    }

    /// None if the graph has grown too large, which is noted.
    pub(super) fn check_size(&mut self, rule: &str, place: &Place) -> Option<()> {
        if self.graph.size() > MAX_NODES {
            let cause = format!("in `{rule}`: looks within looks are too much work for so many");
            self.refuse(cause, place, "keep the inner one in a counter, or have fewer men");
        }
        (self.graph.size() <= MAX_NODES).then_some(())
    }

    /// The look, worked out member by member in the graph.
    fn across_crowd(&mut self, asking: Asking) -> TypedNode {
        if let Some(shared) = self.shared_look(asking) {
            return shared;
        }
        let Some((shares, value_type)) = self.shares(asking) else {
            return self.noted();
        };
        let id = match asking.look.function {
            Function::Highest => self.graph.extreme(Arithmetic::Max, &shares),
            Function::Lowest => self.graph.extreme(Arithmetic::Min, &shares),
            _ => {
                let zero = self.graph.number(0);
                let terms: Vec<_> =
                    shares.into_iter().map(|(counts, value)| self.graph.choose(counts, value, zero)).collect();
                self.graph.sum(terms)
            }
        };
        TypedNode { id, value_type }
    }

    /// Whether each member counts and what he gives, with the sort of those values. None after a mistake.
    pub(super) fn shares(&mut self, asking: Asking) -> Option<(Vec<(NodeId, NodeId)>, ValueType)> {
        let Asking { frame, look, view, group, wanted, place } = asking;
        let (mut value_type, mut shares) = (wanted, Vec::new());
        let is_truth = look.each.as_ref().is_none_or(Expr::is_question);
        for mut member in self.members(frame, view, group, place)? {
            let val = match &look.each {
                Some(each) => self.of_member(&mut member, each, wanted, place)?,
                None => self.graph.number(1).into(),
            };
            value_type = self.names.join(value_type, val.value_type).unwrap_or(value_type);
            let value = if look.function == Function::Count && !is_truth { self.graph.holds(val.id) } else { val.id };
            shares.push((member.belongs, value));
        }
        Some((shares, value_type))
    }

    /// Notes a mistake if a value needs the dice of a rule, which one who takes no part has not rolled.
    fn refuse_rolls(&mut self, frame: &FormulaFrame, value: NodeId, place: &Place) {
        let mut waiting = vec![value];
        let mut seen = rustc_hash::FxHashSet::default();
        let askers: Vec<_> = frame.mine.iter().map(|(_, val)| val.id).collect();
        while let Some(id) = waiting.pop() {
            if askers.contains(&id) || !seen.insert(id) {
                continue;
            }
            if matches!(self.graph[id], Node::Dice { term, .. } if !term.once)
                && let Some(origin) = self.graph.origin(id)
                && origin.rule != frame.rule
                && origin.side == self[frame.who].side
            {
                let cause = format!("this needs everyone's `{}`, which only those in the attack roll", origin.word);
                let help = "of the others, read only what needs no die; a counter can keep a roll for later";
                return self.errors.add(Problem::new(cause).at(place).help(help).in_rule(&frame.rule));
            }
            waiting.extend(self.graph[id].parts());
        }
    }

    /// A look whose members play supplies.
    pub(super) fn supplied(
        &mut self,
        frame: FormulaFrame,
        look: &GroupExpr,
        group: &'static str,
        wanted: ValueType,
        place: &Place,
    ) -> GroupLook {
        let least = if look.function == Function::Count { 0 } else { i64::MIN };
        GroupLook {
            node: self.graph.input((least, i64::MAX)),
            function: look.function,
            group,
            asker: frame.who,
            table: self[frame.who].played.first().map(|table| table.path.clone()).unwrap_or_default(),
            place: place.clone(),
            mine: frame.mine.iter().map(|(_, val)| val.id).collect(),
            share: None,
            each: look.each.clone(),
            filters: look.group.iter().flat_map(|group| group.filters.clone()).collect(),
            wanted,
            frame,
        }
    }

    /// What one member gives to a look that play supplies.
    pub fn share_of(&mut self, look: &GroupLook, member: ScopeId) -> MemberShare {
        /// So much from each cannot overflow a sum.
        const MOST: i64 = 1 << 50;
        let mut input = |(word, val): &(String, TypedNode)| {
            (word.clone(), TypedNode { id: self.graph.input((i64::MIN, i64::MAX)), ..*val })
        };
        let mut frame =
            FormulaFrame { who: member, mine: look.frame.mine.iter().map(&mut input).collect(), ..look.frame.clone() };
        let tests = self.tests(&mut frame, &look.filters);
        let mut value = match &look.each {
            Some(each) => self.of_sort(&mut frame, each, look.wanted),
            None => self.graph.number(1).into(),
        };
        if look.function == Function::Count {
            value.id = self.graph.holds(value.id);
        } else if look.function == Function::Total {
            let problem = Problem::new("this `total` is too large").at(&look.place);
            value.id =
                self.graph.require(value.id, -MOST, MOST, problem.help("bound what each adds, as in `min(1000, …)`"));
        }
        MemberShare { value, tests, asked: frame.mine.iter().map(|(_, val)| val.id).collect() }
    }

    /// The further answers of a [`MemberShare`]. After a `top` one man is left, so a second `top` changes nothing.
    fn tests(&mut self, frame: &mut FormulaFrame, filters: &[Filter]) -> Vec<NodeId> {
        let mut tests: Vec<NodeId> = filters.first().map(|_| self.graph.number(1)).into_iter().collect();
        for Filter { is_top, formula } in filters {
            let (value, last) = (self.operand(frame, formula), tests.len() - 1);
            if !is_top {
                let so_far = self.graph.and(tests[0], tests[last]);
                tests[last] = self.graph.and(so_far, value);
            } else if last == 0 {
                let rank = self.graph.only_if(tests[0], value);
                tests.extend([rank, self.graph.die(lot(frame, formula), MAX_SIDES), self.graph.number(1)]);
            }
        }
        tests
    }
}

fn is_roll(part: &Expr) -> bool {
    matches!(part.form, Form::Dice(_)) || part.rolled_again().is_some()
}

/// The die that picks among those who tie in a `top`.
fn lot(frame: &FormulaFrame, rank: &Expr) -> DiceTerm {
    let name = fold_text(frame.next_dice(frame.side), &format!("top {rank}"));
    DiceTerm { name, modifiers: DiceModifiers::default(), once: frame.once }
}

/// The first of some views that has a group. `look` is what asks for it, unless an effect does.
pub(super) fn find_group(
    views: [Option<GroupsInView>; 2],
    name: &str,
    look: Option<&GroupExpr>,
) -> Result<(GroupsInView, &'static str), Problem> {
    let all = || views.into_iter().flatten().flat_map(|view| view.groups.iter().map(move |&group| (view, group)));
    if let Some(found) = all().find(|(_, group)| *group == name) {
        return Ok(found);
    }
    let groups: indexmap::IndexSet<String> = all().map(|(_, group)| format!("`{group}`")).collect();
    let groups: Vec<String> = groups.into_iter().collect();
    let problem = Problem::new(match look {
        Some(GroupExpr { group: None, .. }) => "`total` sums over a stable's men, and no stable is at hand".to_owned(),
        Some(look) => format!("there is no group `{name}` here for `{}` to look across", look.function.name()),
        None => format!("there is no group `{name}` at this moment"),
    });
    const WHERE: &str = "groups are for effects, and for the rules of a skirmish, a contest, a campaign and morituri";
    Err(problem.help(match &groups[..] {
        [] if look.is_some_and(|look| matches!(look.function, Function::Highest | Function::Lowest)) => {
            format!("{WHERE}; for two numbers, use `max` or `min`")
        }
        [] => WHERE.to_owned(),
        [only] => format!("the only group at this point is {only}"),
        _ => format!("the groups at this point are {}", listed(&groups)),
    }))
}

impl crate::formula::graph::Graph {
    /// Whether a member is in a group, by his and the asker's sides and seats.
    fn belongs(&mut self, group: &str, sides: [NodeId; 2], seats: [NodeId; 2]) -> NodeId {
        match group {
            "foes" => self.compare(Comparison::Unequal, sides[0], sides[1]),
            FALLEN => self.compare(Comparison::Equal, sides[0], sides[1]),
            "allies" => {
                let is_alike = self.compare(Comparison::Equal, sides[0], sides[1]);
                let is_another = self.compare(Comparison::Unequal, seats[0], seats[1]);
                self.and(is_alike, is_another)
            }
            _ => self.number(1),
        }
    }
}

/// The words that `my.` leads, but for those of a further look, which has an asker of its own.
fn words_of_the_asker(mut waiting: Vec<&Expr>) -> Vec<(&str, &Place)> {
    let mut words: Vec<(&str, &Place)> = Vec::new();
    while let Some(part) = waiting.pop() {
        match &part.form {
            Form::Word(word) if word.starts_with("my.") && words.iter().all(|known| known.0 != word) => {
                words.push((word, &part.place));
            }
            Form::Group(_) => {}
            _ => waiting.extend(part.parts()),
        }
    }
    words
}
