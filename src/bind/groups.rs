//! Looking across a group: `count`, `total`, `highest` and `lowest`.

use super::frame::FormulaFrame;
use super::look::{CrowdMember, GroupLook, MemberShare};
use super::{Binder, GroupsInView, MemberSource, SHARED, ScopeId, TypedNode};
use crate::dice::{Comparison, fold};
use crate::error::{Place, Problem};
use crate::formula::graph::{Node, NodeId};
use crate::formula::{Arithmetic, Expr, Form, Function, GroupExpr};
use crate::words::listed;

/// What `total(F)` looks across.
const OWN_MEN: &str = "men";

/// Looks within looks multiply. Past this many nodes, they are refused.
const MAX_NODES: usize = 2_000_000;

impl Binder<'_> {
    /// Makes a crowd of some members, and lets the first `askers` of them look across its groups.
    pub fn gather(&mut self, groups: &'static [&'static str], members: &[CrowdMember], askers: usize) -> usize {
        let crowd = self.crowds.len();
        self.crowds.push(members.into());
        for member in &members[..askers] {
            let members = MemberSource::Listed { crowd, own: Some((member.side, member.seat)) };
            let company = Some(GroupsInView { groups, members });
            self[member.who].company = company;
            // The shared values are worked out for him, if they are within him.
            let shared = self[member.who].link(SHARED);
            if let Some(shared) = shared.filter(|&shared| self[shared].within == Some(member.who)) {
                self[shared].company = company;
            }
        }
        crowd
    }

    pub(super) fn look_across(&mut self, frame: &mut FormulaFrame, look: &GroupExpr, place: &Place) -> TypedNode {
        let (company, group) = match self.group(frame.who, look) {
            Ok(found) => found,
            Err(problem) => return self.mistake(problem.at(place).in_rule(&frame.rule)),
        };
        let mut mine = Vec::new();
        for (word, place) in look.each.iter().flat_map(words_of_the_asker) {
            let own = Expr::new(Form::Word(word["my.".len()..].to_owned()), place.clone());
            mine.push((word.to_owned(), self.expr(frame, &own)));
        }
        let within = FormulaFrame { usual: None, mine: mine.into(), ..frame.clone() };
        let dice = look.each.iter().flat_map(Expr::walk).filter(|part| matches!(part.form, Form::Dice(_)));
        frame.terms += dice.count() as u64;
        match company.members {
            MemberSource::Listed { crowd, own } => self.across_crowd(&within, look, group, crowd, own, place).into(),
            MemberSource::Supplied(member) => self.ask_play(within, look, group, member, place).into(),
        }
    }

    fn group(&self, who: ScopeId, look: &GroupExpr) -> Result<(GroupsInView, &'static str), Problem> {
        let name = look.group.as_deref().unwrap_or(OWN_MEN);
        let company = self[who].company;
        let groups = company.map_or(&[][..], |company| company.groups);
        if let Some(found) = company.zip(groups.iter().copied().find(|group| *group == name)) {
            return Ok(found);
        }
        let function = look.function.name();
        let quoted: Vec<_> = groups.iter().map(|group| format!("`{group}`")).collect();
        let problem = Problem::new(match look.group {
            Some(_) => format!("there is no group `{name}` here for `{function}` to look across"),
            None => "`total` sums over a stable's men, and no stable is at hand".to_owned(),
        });
        Err(problem.help(match groups {
            [] if matches!(look.function, Function::Highest | Function::Lowest) => {
                "groups are for a skirmish, a contest, a campaign and morituri; for two numbers, use `max` or `min`"
                    .to_owned()
            }
            [] => "groups are for a skirmish, a contest, a campaign and morituri".to_owned(),
            [only] => format!("the only group at this point is `{only}`, as in `{function}({only}, …)`"),
            _ => format!("the groups at this point are {}", listed(&quoted)),
        }))
    }

    /// The look, worked out member by member in the graph.
    fn across_crowd(
        &mut self,
        frame: &FormulaFrame,
        look: &GroupExpr,
        group: &str,
        crowd: usize,
        own: Option<(NodeId, NodeId)>,
        place: &Place,
    ) -> NodeId {
        let mut shares = Vec::new();
        for (number, member) in (1..).zip(self.crowds[crowd].clone().iter()) {
            if self.graph.size() > MAX_NODES {
                let cause = format!("in `{}`: looks within looks are too much work for so many", frame.rule);
                return self.refuse(cause, place, "keep the inner one in a counter, or have fewer men").id;
            }
            let mistakes = self.errors.problems.len();
            let mut frame = FormulaFrame { who: member.who, general: fold(frame.general, number), ..frame.clone() };
            let value = self.share(&mut frame, look.function, look.each.as_ref());
            if !member.rolls {
                self.refuse_rolls(&frame, value, place);
            }
            if self.errors.problems.len() > mistakes {
                break;
            }
            let belongs = match own {
                Some((side, seat)) => self.graph.belongs(group, [member.side, side], [member.seat, seat]),
                None => self.graph.number(1),
            };
            shares.push((self.graph.and(member.present, belongs), value));
        }
        match look.function {
            Function::Highest => self.graph.extreme(Arithmetic::Max, &shares),
            Function::Lowest => self.graph.extreme(Arithmetic::Min, &shares),
            _ => {
                let terms: Vec<_> =
                    shares.into_iter().map(|(counts, value)| self.graph.only_if(counts, value)).collect();
                self.graph.sum(terms)
            }
        }
    }

    fn share(&mut self, frame: &mut FormulaFrame, function: Function, each: Option<&Expr>) -> NodeId {
        let Some(each) = each else { return self.graph.number(1) };
        let value = self.operand(frame, each);
        if function == Function::Count { self.graph.holds(value) } else { value }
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

    fn ask_play(
        &mut self,
        frame: FormulaFrame,
        look: &GroupExpr,
        group: &'static str,
        member: Option<ScopeId>,
        place: &Place,
    ) -> NodeId {
        let least = if look.function == Function::Count { 0 } else { i64::MIN };
        let mut supplied = GroupLook {
            node: self.graph.input((least, i64::MAX)),
            function: look.function,
            group,
            asker: frame.who,
            table: self[frame.who].played.first().map(|table| table.path.clone()).unwrap_or_default(),
            place: place.clone(),
            mine: frame.mine.iter().map(|(_, val)| val.id).collect(),
            share: None,
            each: look.each.clone(),
            frame,
        };
        supplied.share = member.map(|member| self.share_of(&supplied, member));
        self.looks.push_mut(supplied).node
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
        let mut value = self.share(&mut frame, look.function, look.each.as_ref());
        if look.function == Function::Total {
            let problem = Problem::new("this `total` is too large").at(&look.place);
            value = self.graph.require(value, -MOST, MOST, problem.help("bound what each adds, as in `min(1000, …)`"));
        }
        MemberShare { value, asked: frame.mine.iter().map(|(_, val)| val.id).collect() }
    }
}

impl crate::formula::graph::Graph {
    /// Whether a member is in a group, by his and the asker's sides and seats.
    pub fn belongs(&mut self, group: &str, sides: [NodeId; 2], seats: [NodeId; 2]) -> NodeId {
        match group {
            "foes" => self.compare(Comparison::Unequal, sides[0], sides[1]),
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
fn words_of_the_asker(each: &Expr) -> Vec<(&str, &Place)> {
    let mut words: Vec<(&str, &Place)> = Vec::new();
    let mut waiting = vec![each];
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
