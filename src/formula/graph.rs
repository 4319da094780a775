//! Rules compiled to one graph, which keeps their names, their lazy branches and their dice terms whole.

use std::sync::Arc;

use super::Arithmetic;
use super::steps::StepFunction;
use crate::dice::{DiceModifiers, MAX_DICE, MAX_SIDES, Moment, PoolQuery, Throw};
use crate::error::{Place, Problem};
use crate::id::{Id, id_type};

id_type! {
    /// The index of a node in a [`Graph`]. A node's operands always come before it.
    pub(crate) NodeId
}

/// Recurses on a stack that grows, since rules may read each other in chains of any length.
#[inline]
pub(crate) fn deep<T>(work: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(128 << 10, 4 << 20, work)
}

/// One operation in a [`Graph`] of compiled rules: a constant, a variable, arithmetic, a branch or a roll.
#[derive(Debug, Clone)]
pub(crate) enum Node {
    Number(i64),
    /// A number that the game supplies for each trial: its index, and the least and most that it can be.
    Input(usize, (i64, i64)),
    /// The state variable with this index, such as a man's wounds, as it stood before this phase of play.
    Slot(usize),
    /// The number of the current attack or round, from 1.
    Tick,
    /// How many times the current phase has been repeated on fresh dice.
    Retry,
    Arithmetic(Arithmetic, NodeId, NodeId),
    /// A condition, the value if it holds, and the value if not. Only the branch taken is worked out.
    If(NodeId, NodeId, NodeId),
    /// The case whose key equals `on`, else `otherwise`. Keys ascend, and only the case taken is worked out.
    Switch {
        on: NodeId,
        cases: Vec<(i64, NodeId)>,
        otherwise: NodeId,
    },
    Lookup(NodeId, Arc<StepFunction>),
    Dice {
        term: DiceTerm,
        count: NodeId,
        sides: NodeId,
        query: PoolQuery<NodeId>,
    },
    /// An error that is raised if play reaches this node.
    Refuse(Arc<Problem>),
}

/// A compiled dice term such as `4d6kh3`, apart from its count and sides.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct DiceTerm {
    /// A hash that seeds its dice: two terms with one name show the same faces.
    pub name: u64,
    pub modifiers: DiceModifiers,
    /// Rolled once for the whole trial, not at each step.
    pub once: bool,
}

impl DiceTerm {
    /// Its roll, if it is needed `now`.
    #[inline(always)]
    pub fn throw(self, now: Moment) -> Throw {
        Throw { name: self.name, moment: if self.once { Moment::default() } else { now } }
    }
}

/// The rule that a graph node was compiled from, and where that is written, for errors and replays.
#[derive(Debug, Clone)]
pub(crate) struct Origin {
    /// The full path of the rule's setting in the rule book.
    pub rule: Arc<str>,
    /// The short name by which other formulas refer to the rule.
    pub word: Arc<str>,
    /// The index of the fighter or side that it is worked out for.
    pub side: usize,
    pub place: Place,
}

/// A run-time error in a rule, such as a division by zero, or a count of dice or of sides that is out of range.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Fault {
    DivisionByZero,
    Overflow,
    Count,
    Sides,
    EndlessRerolls,
    /// Play reached a [`Node::Refuse`], which holds the message.
    Refused,
}

/// Rules compiled to one graph of operations, each node with the rule that it came from.
#[derive(Debug, Clone, Default)]
pub(crate) struct Graph {
    nodes: Vec<Node>,
    origins: Vec<Option<Arc<Origin>>>,
    /// For each roll on a table, by its dice's node: the node that gives the row picked, and the rows' names.
    rows: rustc_hash::FxHashMap<NodeId, (NodeId, RowNames)>,
    pub probes: Vec<Probe>,
}

/// A house rule at one place in a graph, by which it can be counted. Play itself takes no notice of it.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Probe {
    /// The binder's number for the rule.
    pub rule: usize,
    /// The probe is met whenever play needs this node, and it differs from any `against`.
    pub node: NodeId,
    pub against: Option<NodeId>,
}

/// The name of each row of a table, with the value that stands for it.
pub(crate) type RowNames = Arc<[(i64, String)]>;

impl std::ops::Index<NodeId> for Graph {
    type Output = Node;

    fn index(&self, id: NodeId) -> &Node {
        &self.nodes[id]
    }
}

impl Node {
    pub fn parts(&self) -> Vec<NodeId> {
        match *self {
            Self::Arithmetic(_, a, b) => vec![a, b],
            Self::Dice { count, sides, query, .. } => [count, sides].into_iter().chain(query.argument()).collect(),
            Self::If(condition, then, otherwise) => vec![condition, then, otherwise],
            Self::Switch { on, ref cases, otherwise } => {
                cases.iter().map(|case| case.1).chain([on, otherwise]).collect()
            }
            Self::Lookup(of, _) => vec![of],
            _ => Vec::new(),
        }
    }

    /// The same operation on other parts.
    pub(super) fn with_parts(&self, other: impl Fn(NodeId) -> NodeId + Copy) -> Self {
        match self.clone() {
            Self::Arithmetic(arithmetic, a, b) => Self::Arithmetic(arithmetic, other(a), other(b)),
            Self::If(condition, then, otherwise) => Self::If(other(condition), other(then), other(otherwise)),
            Self::Switch { on, cases, otherwise } => {
                let cases = cases.into_iter().map(|(label, case)| (label, other(case))).collect();
                Self::Switch { on: other(on), cases, otherwise: other(otherwise) }
            }
            Self::Lookup(of, steps) => Self::Lookup(other(of), steps),
            Self::Dice { term, count, sides, query } => {
                Self::Dice { term, count: other(count), sides: other(sides), query: query.map(other) }
            }
            leaf => leaf,
        }
    }

    /// The nodes that a choice is between. Any other node has none.
    pub fn branches(&self) -> Vec<NodeId> {
        match *self {
            Self::If(_, then, otherwise) => vec![then, otherwise],
            Self::Switch { ref cases, otherwise, .. } => cases.iter().map(|case| case.1).chain([otherwise]).collect(),
            _ => Vec::new(),
        }
    }
}

impl Graph {
    pub fn size(&self) -> usize {
        self.nodes.len()
    }

    /// Every node, with parts before what they are part of.
    pub fn ids(&self) -> impl Iterator<Item = NodeId> + use<> {
        NodeId::all(self.size())
    }

    /// Whether another has the same nodes, whatever their errors say. Dice and the state of a trial are like nothing.
    pub fn is_like(&self, other: &Self) -> bool {
        let is_same = |pair: (&Node, &Node)| match pair {
            (Node::Refuse(_), Node::Refuse(_)) => true,
            (Node::Number(a), Node::Number(b)) => a == b,
            (Node::Input(a, _), Node::Input(b, _)) => a == b,
            (Node::Arithmetic(a, ..), Node::Arithmetic(b, ..)) => a == b,
            (Node::If(..), Node::If(..)) => true,
            (Node::Switch { cases: a, .. }, Node::Switch { cases: b, .. }) => a == b,
            (Node::Lookup(_, a), Node::Lookup(_, b)) => a == b,
            _ => false,
        };
        self.size() == other.size()
            && self.nodes.iter().zip(&other.nodes).all(|(a, b)| is_same((a, b)) && a.parts() == b.parts())
    }

    /// The id that the next node will have.
    pub fn next_id(&self) -> NodeId {
        NodeId::new(self.size())
    }

    pub fn add(&mut self, node: Node) -> NodeId {
        self.nodes.push(node);
        self.origins.push(None);
        NodeId::new(self.nodes.len() - 1)
    }

    /// Puts a node in the place of another, for all who read that one. If it has parts, they then come after it.
    pub fn replace(&mut self, id: NodeId, leaf: Node) {
        self.nodes[id] = leaf;
    }

    /// Adds a copy of every node, and gives what finds the copy of one.
    pub fn double(&mut self) -> impl Fn(NodeId) -> NodeId + use<> {
        let size = self.size();
        let copy = move |id: NodeId| NodeId::new(id.index() + size);
        for id in self.ids() {
            let new = self.add(self[id].with_parts(copy));
            self.credit_like(new, id);
        }
        copy
    }

    /// Notes where the nodes from `first` on were written, unless that is known.
    pub fn credit(&mut self, first: NodeId, origin: &Origin) {
        let shared = std::cell::LazyCell::new(|| Arc::new(origin.clone()));
        for known in self.origins[first.index()..].iter_mut() {
            known.get_or_insert_with(|| Arc::clone(&shared));
        }
    }

    pub(super) fn credit_like(&mut self, id: NodeId, other: NodeId) {
        self.origins[id] = self.origins[other].clone();
    }

    /// Notes that the last dice from `first` on pick the `row` of a table.
    pub fn name_rows(&mut self, first: NodeId, row: NodeId, names: RowNames) {
        let dice = self.ids().skip(first.index()).filter(|&id| matches!(self[id], Node::Dice { .. })).last();
        self.rows.extend(dice.map(|dice| (dice, (row, names))));
    }

    /// Notes that some dice pick the `row` of a table.
    pub(super) fn set_rows(&mut self, dice: NodeId, row: NodeId, names: RowNames) {
        self.rows.insert(dice, (row, names));
    }

    pub fn rows_of(&self, dice: NodeId) -> Option<&(NodeId, RowNames)> {
        self.rows.get(&dice)
    }

    pub fn origin(&self, id: NodeId) -> Option<&Origin> {
        self.origins[id].as_deref()
    }

    pub fn number(&mut self, number: i64) -> NodeId {
        self.add(Node::Number(number))
    }

    /// An input within some bounds, which has yet to be given its index.
    pub fn input(&mut self, bounds: (i64, i64)) -> NodeId {
        self.add(Node::Input(usize::MAX, bounds))
    }

    /// Gives an index to each input that `roots` may need, and lists those. A story that asks for another is refused.
    pub fn index_inputs(&mut self, roots: impl IntoIterator<Item = NodeId>) -> Vec<NodeId> {
        let mut needed = self.reached(roots, &[]);
        needed.sort_unstable();
        // To see whether a counter moves, a count needs its old value, which play may not.
        let met = self.probes.iter().filter(|probe| needed.binary_search(&probe.node).is_ok());
        needed.extend(self.reached(met.filter_map(|probe| probe.against), &[]));
        needed.retain(|&id| matches!(self[id], Node::Input(..)));
        needed.sort_unstable();
        needed.dedup();
        let unread = Arc::new(Problem::new("play does not read this"));
        for (id, node) in self.ids().zip(&mut self.nodes) {
            if let Node::Input(_, bounds) = *node {
                *node = needed
                    .binary_search(&id)
                    .map_or_else(|_| Node::Refuse(unread.clone()), |at| Node::Input(at, bounds));
            }
        }
        needed
    }

    pub fn apply(&mut self, arithmetic: Arithmetic, a: NodeId, b: NodeId) -> NodeId {
        self.add(Node::Arithmetic(arithmetic, a, b))
    }

    pub fn apply_number(&mut self, arithmetic: Arithmetic, a: NodeId, b: i64) -> NodeId {
        let b = self.number(b);
        self.apply(arithmetic, a, b)
    }

    /// A node of its own with the same value, which costs nothing in play.
    pub fn alias(&mut self, of: NodeId) -> NodeId {
        self.apply_number(Arithmetic::Add, of, 0)
    }

    /// The node that this one is an alias of, or else itself.
    pub fn unaliased(&self, id: NodeId) -> NodeId {
        match self[id] {
            Node::Arithmetic(Arithmetic::Add, of, zero) if matches!(self[zero], Node::Number(0)) => of,
            _ => id,
        }
    }

    pub fn choose(&mut self, condition: NodeId, then: NodeId, otherwise: NodeId) -> NodeId {
        self.add(Node::If(condition, then, otherwise))
    }

    /// `then` if the condition holds, else the formula `otherwise`.
    pub fn number_if(&mut self, condition: NodeId, then: i64, otherwise: NodeId) -> NodeId {
        let then = self.number(then);
        self.choose(condition, then, otherwise)
    }

    pub fn lookup(&mut self, of: NodeId, steps: StepFunction) -> NodeId {
        self.add(Node::Lookup(of, steps.into()))
    }

    pub fn between(&mut self, of: NodeId, least: i64, most: i64) -> NodeId {
        self.lookup(of, StepFunction::between(least, most))
    }

    pub fn is(&mut self, of: NodeId, value: i64) -> NodeId {
        self.between(of, value, value)
    }

    pub fn not(&mut self, of: NodeId) -> NodeId {
        self.is(of, 0)
    }

    /// 1 for anything but 0.
    pub fn holds(&mut self, of: NodeId) -> NodeId {
        self.lookup(of, StepFunction::points_over([(0, 0, 0)], 1))
    }

    pub fn and(&mut self, a: NodeId, b: NodeId) -> NodeId {
        let (b, no) = (self.holds(b), self.number(0));
        self.choose(a, b, no)
    }

    pub fn or(&mut self, a: NodeId, b: NodeId) -> NodeId {
        let b = self.holds(b);
        self.number_if(a, 1, b)
    }

    /// 0 if there are none.
    pub fn sum(&mut self, terms: impl IntoIterator<Item = NodeId>) -> NodeId {
        let zero = self.number(0);
        terms.into_iter().fold(zero, |sum, term| self.apply(Arithmetic::Add, sum, term))
    }

    /// `of` where the condition holds, else 0.
    pub fn only_if(&mut self, condition: NodeId, of: NodeId) -> NodeId {
        let zero = self.number(0);
        self.choose(condition, of, zero)
    }

    /// The greatest (`Max`) or least (`Min`) of the values whose condition holds, or 0 if none does.
    pub fn extreme(&mut self, which: Arithmetic, candidates: &[(NodeId, NodeId)]) -> NodeId {
        let opposite = if which == Arithmetic::Max { Arithmetic::Min } else { Arithmetic::Max };
        // No fixed number is sure to lose to all of them, and a huge one would need wide lanes.
        let mut worst = self.number(0);
        let mut any = worst;
        for &(counts, value) in candidates {
            let value = self.only_if(counts, value);
            worst = self.apply(opposite, worst, value);
            any = self.apply(Arithmetic::Max, any, counts);
        }
        let best = candidates.iter().fold(worst, |best, &(counts, value)| {
            let value = self.choose(counts, value, worst);
            self.apply(which, best, value)
        });
        self.only_if(any, best)
    }

    /// One more than the index of the first that holds, or else 0.
    pub fn first_that_holds(&mut self, conditions: &[NodeId]) -> NodeId {
        let none = self.number(0);
        conditions
            .iter()
            .enumerate()
            .rfold(none, |later, (index, &holds)| self.number_if(holds, index as i64 + 1, later))
    }

    /// Of the candidates whose condition holds, the index of one with the highest value, and how many there are of
    /// those. The die of `lot` picks among them, and it is given back too.
    pub fn top(&mut self, candidates: &[(NodeId, NodeId)], lot: DiceTerm) -> [NodeId; 3] {
        let best = self.extreme(Arithmetic::Max, candidates);
        let (mut equals, mut counts) = (self.number(0), Vec::new());
        for &(is_open, worth) in candidates {
            let is_best = self.apply(Arithmetic::Equal, worth, best);
            let is_equal = self.and(is_open, is_best);
            equals = *counts.push_mut(self.apply(Arithmetic::Add, equals, is_equal));
        }
        let one = self.number(1);
        let sides = self.apply(Arithmetic::Max, equals, one);
        let die = self.add(Node::Dice { term: lot, count: one, sides, query: PoolQuery::Sum });
        let has_a_choice = self.between(equals, 2, i64::MAX);
        let drawn = self.choose(has_a_choice, die, one);
        // He is the first with so many equals up to him, so we count those before.
        counts.pop();
        let mut before = Vec::new();
        for count in counts {
            let is_reached = self.apply(Arithmetic::AtMost, drawn, count);
            before.push(self.not(is_reached));
        }
        [self.sum(before), equals, die]
    }

    /// 1 if any of some conditions holds.
    pub fn any(&mut self, conditions: impl IntoIterator<Item = NodeId>) -> NodeId {
        let none = self.number(0);
        conditions.into_iter().fold(none, |any, holds| self.or(any, holds))
    }

    /// Whether `roots` may need a node that passes a test.
    pub fn reaches(&self, roots: impl IntoIterator<Item = NodeId>, test: impl Fn(&Node) -> bool) -> bool {
        self.reached(roots, &[]).into_iter().any(|id| test(&self[id]))
    }

    pub fn clamp(&mut self, of: NodeId, least: i64, most: i64) -> NodeId {
        let of = self.apply_number(Arithmetic::Max, of, least);
        self.apply_number(Arithmetic::Min, of, most)
    }

    /// A single plain die.
    pub fn die(&mut self, term: DiceTerm, sides: i64) -> NodeId {
        let (count, sides) = (self.number(1), self.number(sides));
        self.add(Node::Dice { term, count, sides, query: PoolQuery::Sum })
    }

    /// One of `cases`, by its index.
    pub fn pick(&mut self, on: NodeId, cases: &[NodeId]) -> NodeId {
        let Some((&otherwise, rest)) = cases.split_last() else { return self.number(0) };
        let cases: Vec<_> = (0..).zip(rest.iter().copied()).filter(|case| case.1 != otherwise).collect();
        if cases.is_empty() { otherwise } else { self.add(Node::Switch { on, cases, otherwise }) }
    }

    /// `of`, which is refused if it lies outside the bounds.
    pub fn require(&mut self, of: NodeId, least: i64, most: i64, problem: Problem) -> NodeId {
        let (inside, refuse) = (self.between(of, least, most), self.add(Node::Refuse(problem.into())));
        self.choose(inside, of, refuse)
    }

    /// The nodes that `roots` may need, with the `fixed` ones known to have those values.
    pub fn reached(&self, roots: impl IntoIterator<Item = NodeId>, fixed: &[(NodeId, i64)]) -> Vec<NodeId> {
        let mut seen = rustc_hash::FxHashSet::default();
        let (mut waiting, mut reached) = (roots.into_iter().collect::<Vec<_>>(), Vec::new());
        while let Some(id) = waiting.pop() {
            if !seen.insert(id) {
                continue;
            }
            reached.push(id);
            if let Node::Switch { on, cases, otherwise } = &self[id]
                && let Some(&(_, value)) = fixed.iter().find(|known| known.0 == *on)
            {
                waiting.push(taken(cases, value).unwrap_or(*otherwise));
            } else {
                waiting.extend(self[id].parts());
            }
        }
        reached
    }

    /// The nodes that `roots` may need, without the parts of those at which it `stops`.
    pub fn reached_until(
        &self,
        roots: impl IntoIterator<Item = NodeId>,
        stops: impl Fn(NodeId) -> bool,
    ) -> Vec<NodeId> {
        let (mut seen, mut reached) = (rustc_hash::FxHashSet::default(), Vec::new());
        let mut waiting: Vec<NodeId> = roots.into_iter().collect();
        while let Some(id) = waiting.pop() {
            if seen.insert(id) && !stops(*reached.push_mut(id)) {
                waiting.extend(self[id].parts());
            }
        }
        reached
    }

    /// A fault at a node, in words.
    pub fn explain(&self, id: NodeId, fault: Fault) -> Problem {
        if let Node::Refuse(problem) = &self[id] {
            return Problem::clone(problem);
        }
        let (what, help) = match fault {
            Fault::DivisionByZero => ("divides by zero".into(), "guard the divisor, as in `a / max(1, b)`"),
            Fault::Count => {
                (format!("rolls fewer than no dice, or more than {MAX_DICE}"), "bound the count: `(max(0, n))d6`")
            }
            Fault::Sides => (
                format!("rolls a die without sides, or with more than {MAX_SIDES}"),
                "bound the sides: `1d(max(1, n))`",
            ),
            Fault::EndlessRerolls => (
                "rerolls every face of its die, so no face could stand".into(),
                "reroll fewer faces, or only once with `ro`",
            ),
            Fault::Overflow | Fault::Refused => {
                ("reaches a value beyond 64 bits".into(), "bound it, as in `min(1000, …)`")
            }
        };
        match self.origin(id) {
            Some(origin) => Problem::new(format!("`{}` {what}", origin.rule)).at(&origin.place).help(help),
            None => Problem::new(format!("a counter {what}")).help(help),
        }
    }
}

pub(crate) fn taken(cases: &[(i64, NodeId)], value: i64) -> Option<NodeId> {
    cases.binary_search_by_key(&value, |case| case.0).ok().map(|found| cases[found].1)
}
