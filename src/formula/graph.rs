//! Rules compiled to one graph, which keeps their names, their lazy branches and their dice terms whole.

use std::sync::Arc;

use super::Arithmetic;
use super::steps::Steps;
use crate::dice::{MOST_DICE, MOST_SIDES, Manner, Moment, PoolQuery, Throw};
use crate::error::{Place, Problem};

/// A node. Its parts always come before it.
pub(crate) type Id = usize;

/// Recurses on a stack that grows, since rules may read each other in chains of any length.
#[inline]
pub(crate) fn deep<T>(work: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(128 << 10, 4 << 20, work)
}

#[derive(Debug, Clone)]
pub(crate) enum Node {
    Number(i64),
    /// A number that the game hands in for each lane, and the least and most it can be.
    Input(usize, (i64, i64)),
    /// A counter, as it stood before this step.
    Slot(usize),
    Tick,
    Retry,
    Arithmetic(Arithmetic, Id, Id),
    /// Works out only the branch that it takes.
    If(Id, Id, Id),
    /// The case with the value of `on`, else `otherwise`. Cases rise, and only the one taken is worked out.
    Switch {
        on: Id,
        cases: Vec<(i64, Id)>,
        otherwise: Id,
    },
    Lookup(Id, Arc<Steps>),
    Dice {
        term: Term,
        count: Id,
        sides: Id,
        query: PoolQuery<Id>,
    },
    /// A mistake in the rules, if play reaches it.
    Refuse(Arc<Problem>),
}

/// A dice term's identity. Two with one name show the same faces.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Term {
    pub name: u64,
    pub manner: Manner,
    /// Rolled once for the whole trial, not at each step.
    pub once: bool,
}

impl Term {
    /// Its roll, if it is needed `now`.
    #[inline(always)]
    pub fn throw(self, now: Moment) -> Throw {
        Throw { name: self.name, moment: if self.once { Moment::default() } else { now } }
    }
}

/// The rule that a node is part of.
#[derive(Debug, Clone)]
pub(crate) struct Origin {
    /// The path of its setting, and the word that formulas know it by.
    pub rule: Arc<str>,
    pub word: Arc<str>,
    /// Whom it is worked out for, as the game numbers them.
    pub side: usize,
    pub place: Place,
}

/// Why play cannot go on.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Fault {
    DivisionByZero,
    Overflow,
    Count,
    Sides,
    EndlessRerolls,
    Refused,
}

#[derive(Debug, Clone, Default)]
pub(crate) struct Graph {
    nodes: Vec<Node>,
    origins: Vec<Option<Origin>>,
}

impl std::ops::Index<Id> for Graph {
    type Output = Node;

    fn index(&self, id: Id) -> &Node {
        &self.nodes[id]
    }
}

impl Node {
    pub fn parts(&self) -> Vec<Id> {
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

    /// The nodes that a choice is between. Any other node has none.
    pub fn branches(&self) -> Vec<Id> {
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

    pub fn add(&mut self, node: Node) -> Id {
        self.nodes.push(node);
        self.origins.push(None);
        self.nodes.len() - 1
    }

    /// Puts a node without parts in the place of another, for all who read that one.
    pub fn replace(&mut self, id: Id, leaf: Node) {
        self.nodes[id] = leaf;
    }

    /// Notes where the nodes from `first` on were written, unless that is known.
    pub fn credit(&mut self, first: Id, origin: &Origin) {
        self.origins[first..].iter_mut().for_each(|known| _ = known.get_or_insert_with(|| origin.clone()));
    }

    pub(super) fn credit_like(&mut self, id: Id, other: Id) {
        self.origins[id] = self.origins[other].clone();
    }

    pub fn origin(&self, id: Id) -> Option<&Origin> {
        self.origins[id].as_ref()
    }

    pub fn number(&mut self, number: i64) -> Id {
        self.add(Node::Number(number))
    }

    /// An input within some bounds, which has yet to be given its index.
    pub fn input(&mut self, bounds: (i64, i64)) -> Id {
        self.add(Node::Input(usize::MAX, bounds))
    }

    /// Gives an index to each input that `roots` may need, and lists those. A story that asks for another is refused.
    pub fn index_inputs(&mut self, roots: impl IntoIterator<Item = Id>) -> Vec<Id> {
        let mut needed = self.reached(roots, &[]);
        needed.retain(|&id| matches!(self[id], Node::Input(..)));
        needed.sort_unstable();
        let unread = Arc::new(Problem::new("play does not read this"));
        for (id, node) in self.nodes.iter_mut().enumerate() {
            if let Node::Input(_, bounds) = *node {
                *node = needed
                    .binary_search(&id)
                    .map_or_else(|_| Node::Refuse(unread.clone()), |at| Node::Input(at, bounds));
            }
        }
        needed
    }

    pub fn apply(&mut self, arithmetic: Arithmetic, a: Id, b: Id) -> Id {
        self.add(Node::Arithmetic(arithmetic, a, b))
    }

    pub fn apply_number(&mut self, arithmetic: Arithmetic, a: Id, b: i64) -> Id {
        let b = self.number(b);
        self.apply(arithmetic, a, b)
    }

    pub fn choose(&mut self, condition: Id, then: Id, otherwise: Id) -> Id {
        self.add(Node::If(condition, then, otherwise))
    }

    /// `then` if the condition holds, else the formula `otherwise`.
    pub fn number_if(&mut self, condition: Id, then: i64, otherwise: Id) -> Id {
        let then = self.number(then);
        self.choose(condition, then, otherwise)
    }

    pub fn lookup(&mut self, of: Id, steps: Steps) -> Id {
        self.add(Node::Lookup(of, steps.into()))
    }

    pub fn between(&mut self, of: Id, least: i64, most: i64) -> Id {
        self.lookup(of, Steps::between(least, most))
    }

    pub fn is(&mut self, of: Id, value: i64) -> Id {
        self.between(of, value, value)
    }

    pub fn not(&mut self, of: Id) -> Id {
        self.is(of, 0)
    }

    /// 1 for anything but 0.
    pub fn holds(&mut self, of: Id) -> Id {
        self.lookup(of, Steps::points_over([(0, 0, 0)], 1))
    }

    pub fn and(&mut self, a: Id, b: Id) -> Id {
        let (b, no) = (self.holds(b), self.number(0));
        self.choose(a, b, no)
    }

    pub fn or(&mut self, a: Id, b: Id) -> Id {
        let b = self.holds(b);
        self.number_if(a, 1, b)
    }

    pub fn clamp(&mut self, of: Id, least: i64, most: i64) -> Id {
        let of = self.apply_number(Arithmetic::Max, of, least);
        self.apply_number(Arithmetic::Min, of, most)
    }

    /// A single plain die.
    pub fn die(&mut self, term: Term, sides: i64) -> Id {
        let (count, sides) = (self.number(1), self.number(sides));
        self.add(Node::Dice { term, count, sides, query: PoolQuery::Sum })
    }

    /// One of `cases`, by its index.
    pub fn pick(&mut self, on: Id, cases: &[Id]) -> Id {
        let Some((&otherwise, rest)) = cases.split_last() else { return self.number(0) };
        let cases: Vec<_> = (0..).zip(rest.iter().copied()).filter(|case| case.1 != otherwise).collect();
        if cases.is_empty() { otherwise } else { self.add(Node::Switch { on, cases, otherwise }) }
    }

    /// `of`, which is refused if it lies outside the bounds.
    pub fn require(&mut self, of: Id, least: i64, most: i64, problem: Problem) -> Id {
        let (inside, refuse) = (self.between(of, least, most), self.add(Node::Refuse(problem.into())));
        self.choose(inside, of, refuse)
    }

    /// The nodes that `roots` may need, with the `fixed` ones known to have those values.
    pub fn reached(&self, roots: impl IntoIterator<Item = Id>, fixed: &[(Id, i64)]) -> Vec<Id> {
        let mut seen = rustc_hash::FxHashSet::default();
        let (mut waiting, mut reached) = (Vec::from_iter(roots), Vec::new());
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

    /// A fault at a node, in words.
    pub fn explain(&self, id: Id, fault: Fault) -> Problem {
        if let Node::Refuse(problem) = &self[id] {
            return Problem::clone(problem);
        }
        let (what, help) = match fault {
            Fault::DivisionByZero => ("divides by zero".into(), "guard the divisor, as in `a / max(1, b)`"),
            Fault::Count => {
                (format!("rolls fewer than no dice, or more than {MOST_DICE}"), "bound the count: `(max(0, n))d6`")
            }
            Fault::Sides => (
                format!("rolls a die without sides, or with more than {MOST_SIDES}"),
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

pub(crate) fn taken(cases: &[(i64, Id)], value: i64) -> Option<Id> {
    cases.binary_search_by_key(&value, |case| case.0).ok().map(|found| cases[found].1)
}
