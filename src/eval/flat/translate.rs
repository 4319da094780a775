//! From the graph's nodes, which branch and fail, to flat operations, which do neither.

use indexmap::IndexSet;
use rustc_hash::FxHashMap;

use super::{Bounds, DiceOp, Flat, Op, ValueId};
use crate::dice::{MAX_DICE, MAX_SIDES, PoolQuery};
use crate::eval::plan::Plan;
use crate::formula::Arithmetic;
use crate::formula::graph::{DiceTerm, Fault, Node, NodeId, deep, taken};
use crate::formula::steps::StepFunction;

/// What may be taken for granted when a plan is compiled to flat operations, such as how large its numbers grow.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Assumptions<'a> {
    /// The greatest magnitude assumed of state variables, inputs and ticks. The evaluator must check it in play.
    pub reach: i64,
    /// The value of each input, if that is known.
    pub inputs: Option<&'a [i64]>,
    /// Whether each query of a roll must list the earlier queries of that roll, as the exact solver needs.
    pub links_answers: bool,
}

impl Assumptions<'_> {
    pub fn within(reach: i64) -> Self {
        Self { reach, inputs: None, links_answers: false }
    }
}

/// A graph node as flat operations: one for its value, and one for its fault code (0 for none, else 1 + its index).
#[derive(Clone, Copy)]
pub(super) struct Translated {
    pub value: ValueId,
    pub fault: ValueId,
}

/// Queries, and their answers.
type PoolAnswers = Vec<(PoolQuery<ValueId>, ValueId)>;

/// The working state for turning a graph's nodes into operations without branches, each node once.
pub(super) struct Translator<'a> {
    plan: &'a Plan,
    assume: Assumptions<'a>,
    /// The bounds of each slot that some phase sets.
    slots: &'a [Option<Bounds>],
    done: Vec<Option<Translated>>,
    /// The queries already made of each roll, with their results, by its term, count and sides.
    asked: FxHashMap<(DiceTerm, ValueId, ValueId), PoolAnswers>,
    pub flat: Flat,
    pub faults: IndexSet<(NodeId, Fault)>,
}

impl<'a> Translator<'a> {
    pub fn new(plan: &'a Plan, assume: Assumptions<'a>, slots: &'a [Option<Bounds>]) -> Self {
        let done = vec![None; plan.graph.size()];
        Self {
            plan,
            assume,
            slots,
            done,
            asked: FxHashMap::default(),
            flat: Flat { links_answers: assume.links_answers, ..Flat::default() },
            faults: IndexSet::new(),
        }
    }

    /// The values of some nodes, and the first fault among them.
    pub fn all(&mut self, ids: impl IntoIterator<Item = NodeId>) -> (Vec<ValueId>, ValueId) {
        let (mut values, mut fault) = (Vec::new(), self.flat.number(0));
        for id in ids {
            let outcome = self.node(id);
            values.push(outcome.value);
            fault = self.flat.either(fault, outcome.fault);
        }
        (values, fault)
    }

    fn node(&mut self, id: NodeId) -> Translated {
        let outcome = self.done[id].unwrap_or_else(|| deep(|| self.translate(id)));
        self.done[id] = Some(outcome);
        outcome
    }

    fn translate(&mut self, id: NodeId) -> Translated {
        let (plan, guess) = (self.plan, Bounds::around_zero(self.assume.reach));
        match plan.graph[id] {
            Node::Number(number) => self.leaf(Op::Number(number), Bounds::exactly(number)),
            Node::Input(input, (least, most)) => {
                let given = self.assume.inputs.map(|inputs| Bounds::exactly(inputs[input]));
                let (whole, cut) = (Bounds::new(least, most), Bounds::new(least, most).cut_to(guess));
                // A guess of one value would leave no input to check it by.
                self.leaf(Op::Input(input), given.unwrap_or(if cut.only().is_some() { whole } else { cut }))
            }
            Node::Slot(slot) => match self.slots[slot] {
                Some(bounds) => self.leaf(Op::Slot(slot), bounds),
                None => Translated { fault: self.flat.number(0), ..self.node(plan.slots[slot]) },
            },
            Node::Tick => {
                let guess = Bounds::around_zero(self.assume.reach.max(plan.usual_ticks.into()));
                self.leaf(Op::Tick, Bounds::new(0, plan.limit.into()).cut_to(guess))
            }
            Node::Retry => self.leaf(Op::Retry, Bounds::new(0, plan.last_retry())),
            Node::Arithmetic(arithmetic, a, b) => self.arithmetic(id, arithmetic, a, b),
            Node::If(condition, then, otherwise) => self.branch(condition, then, otherwise),
            Node::Switch { on, ref cases, otherwise } => self.switch(on, cases, otherwise),
            Node::Lookup(of, ref steps) => {
                let of = self.node(of);
                Translated { value: self.flat.lookup(of.value, steps), ..of }
            }
            Node::Dice { term, count, sides, query } => self.dice(id, term, [count, sides], query),
            Node::Refuse(_) => {
                let (zero, always) = (self.flat.number(0), self.flat.number(1));
                Translated { value: zero, fault: self.check(zero, always, id, Fault::Refused) }
            }
        }
    }

    fn leaf(&mut self, op: Op, bounds: Bounds) -> Translated {
        Translated { value: self.flat.add(op, bounds), fault: self.flat.number(0) }
    }

    /// The fault so far, or else this one where `wrong` holds.
    fn check(&mut self, so_far: ValueId, wrong: ValueId, id: NodeId, fault: Fault) -> ValueId {
        if self.flat.known(wrong) == Some(0) {
            return so_far;
        }
        let code = self.faults.insert_full((id, fault)).0 as i64 + 1;
        let own = self.flat.lookup(wrong, &StepFunction::points_over([(0, 0, 0)], code));
        self.flat.either(so_far, own)
    }

    fn arithmetic(&mut self, id: NodeId, arithmetic: Arithmetic, a: NodeId, b: NodeId) -> Translated {
        let (a, b) = (self.node(a), self.node(b));
        let (mut fault, a, b) = (self.flat.either(a.fault, b.fault), a.value, b.value);
        if arithmetic.divides() {
            let zero = self.flat.between(b, 0, 0);
            fault = self.check(fault, zero, id, Fault::DivisionByZero);
        }
        if Bounds::apply(arithmetic, self.flat.bounds(a), self.flat.bounds(b)).1 {
            let joined = self.flat.join([a, b], |[a, b]| arithmetic.apply(a, b).is_none().into());
            let fails = joined.unwrap_or_else(|| self.flat.add(Op::Fails(arithmetic, a, b), Bounds::TRUTH));
            fault = self.check(fault, fails, id, Fault::Overflow);
        }
        Translated { value: self.flat.apply(arithmetic, a, b), fault }
    }

    fn branch(&mut self, condition: NodeId, then: NodeId, otherwise: NodeId) -> Translated {
        let condition = self.node(condition);
        let holds = self.flat.holds(condition.value);
        let [a, b] = match self.flat.known(holds) {
            Some(known) => [self.node(if known != 0 { then } else { otherwise }); 2],
            None => [self.node(then), self.node(otherwise)],
        };
        let fault = self.flat.select(holds, a.fault, b.fault);
        Translated { value: self.flat.select(holds, a.value, b.value), fault: self.flat.either(condition.fault, fault) }
    }

    fn switch(&mut self, on: NodeId, cases: &[(i64, NodeId)], otherwise: NodeId) -> Translated {
        let on = self.node(on);
        let bounds = self.flat.bounds(on.value);
        let (cases, otherwise) = match bounds.only() {
            Some(known) => (&[][..], taken(cases, known).unwrap_or(otherwise)),
            None => (cases, otherwise),
        };
        let cases = cases.iter().filter(|case| bounds.holds(case.0));
        let cases: Vec<(i64, Translated)> = cases.map(|&(label, id)| (label, self.node(id))).collect();
        let otherwise = self.node(otherwise);
        let [value, fault] = [|outcome: Translated| outcome.value, |outcome: Translated| outcome.fault].map(|part| {
            let parts: Vec<_> = cases.iter().map(|&(label, outcome)| (label, part(outcome))).collect();
            self.flat.switch(on.value, &parts, part(otherwise))
        });
        Translated { value, fault: self.flat.either(on.fault, fault) }
    }

    fn dice(
        &mut self,
        id: NodeId,
        term: DiceTerm,
        [count, sides]: [NodeId; 2],
        query: PoolQuery<NodeId>,
    ) -> Translated {
        let count = self.node(count);
        let sides = self.node(sides);
        let query = query.map(|argument| self.node(argument));
        let mut fault = self.flat.either(count.fault, sides.fault);
        if let Some(argument) = query.argument() {
            fault = self.flat.either(fault, argument.fault);
        }
        let mut within = |value: ValueId, least: i64, most: i64, outside: Fault| {
            let wrong = self.flat.lookup(value, &StepFunction::points_over([(least, most, 0)], 1));
            fault = self.check(fault, wrong, id, outside);
            let value = self.flat.apply_number(Arithmetic::Max, value, least);
            self.flat.apply_number(Arithmetic::Min, value, most)
        };
        let count = within(count.value, 0, MAX_DICE, Fault::Count);
        let sides = within(sides.value, 1, MAX_SIDES, Fault::Sides);
        let fewest = term.modifiers.fewest_sides().expect("the parser refuses rerolls that no face of any die stands");
        let sides = within(sides, fewest, MAX_SIDES, Fault::EndlessRerolls);
        let query = query.map(|argument| argument.value);
        let asked = self.asked.entry((term, count, sides)).or_default();
        if let Some(&(_, value)) = asked.iter().find(|(earlier, _)| *earlier == query) {
            return Translated { value, fault };
        }
        let earlier = if self.flat.links_answers { asked.clone() } else { Vec::new() };
        let value = self.flat.dice(DiceOp { term, count, sides, query, earlier });
        asked.push((query, value));
        Translated { value, fault }
    }
}
