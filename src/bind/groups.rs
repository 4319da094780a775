//! Groups: who is in one, as `where` and `top` narrow it, and looking across it with `count`, `total` and the like.

use super::frame::FormulaFrame;
use super::look::{CrowdMember, GroupLook, MemberShare};
use super::{Binder, GroupsInView, MemberSource, SHARED, ScopeId, TypedNode, ValueType};
use crate::dice::{Comparison, DiceModifiers, MAX_SIDES, fold, fold_text};
use crate::error::{Place, Problem};
use crate::formula::graph::{DiceTerm, Node, NodeId, Origin};
use crate::formula::{Arithmetic, Expr, Filter, Form, Function, Group, GroupExpr};
use crate::words::listed;

/// What `total(F)` looks across.
const OWN_MEN: &str = "men";
const FALLEN: &str = "fallen";

/// Looks within looks multiply. Past this many nodes, they are refused.
const MAX_NODES: usize = 2_000_000;

/// One of a fixed cast as a member of some group.
pub(super) struct GroupMember {
    /// The frame in which formulas are worked out for him.
    pub frame: FormulaFrame,
    /// 1 if he is of the group.
    pub belongs: NodeId,
    rolls: bool,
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
            MemberSource::Listed { .. } => self.across_crowd(&within, look, view, group, wanted, place),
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
        let rolls = |part: &&Expr| matches!(part.form, Form::Dice(_)) || part.rolled_again().is_some();
        frame.terms += formulas.into_iter().flat_map(Expr::walk).filter(rolls).count() as u64;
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
        for (number, member) in (1..).zip(self.crowds[crowd].clone().iter()) {
            let is_near = match own {
                Some((side, seat)) => self.graph.belongs(&group.name, [member.side, side], [member.seat, seat]),
                None => self.graph.number(1),
            };
            let belongs = self.graph.and(if group.name == FALLEN { member.fallen } else { member.present }, is_near);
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
    fn across_crowd(
        &mut self,
        frame: &FormulaFrame,
        look: &GroupExpr,
        view: GroupsInView,
        group: &Group,
        mut value_type: ValueType,
        place: &Place,
    ) -> TypedNode {
        let Some(members) = self.members(frame, view, group, place) else { return self.noted() };
        let (wanted, mut shares) = (value_type, Vec::new());
        for mut member in members {
            let val = look.each.as_ref().map(|each| self.of_member(&mut member, each, wanted, place));
            let Some(val) = val.unwrap_or_else(|| Some(self.graph.number(1).into())) else { return self.noted() };
            value_type = self.names.join(value_type, val.value_type).unwrap_or(value_type);
            shares.push((
                member.belongs,
                if look.function == Function::Count { self.graph.holds(val.id) } else { val.id },
            ));
        }
        let id = match look.function {
            Function::Highest => self.graph.extreme(Arithmetic::Max, &shares),
            Function::Lowest => self.graph.extreme(Arithmetic::Min, &shares),
            _ => {
                let terms: Vec<_> =
                    shares.into_iter().map(|(counts, value)| self.graph.only_if(counts, value)).collect();
                self.graph.sum(terms)
            }
        };
        TypedNode { id, value_type }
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
