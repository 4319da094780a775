//! A step while it is being bound: which fields it reads, and what it has made of them so far.

use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use crate::bind::{Binder, MAX_METRIC, RANKS, Total};
use crate::error::Problem;
use crate::eval::Evaluator;
use crate::eval::plan::Plan;
use crate::formula::Arithmetic;
use crate::formula::graph::{Graph, NodeId};
use crate::games::campaign::company::CampaignSchema;
use crate::games::campaign::fields::{Write, *};
use crate::games::campaign::step::{Input, Step};

pub(super) const MAX_WOUNDS: i64 = 99;
/// How deep one `total` may lie within another.
const MAX_NESTING: usize = 3;

pub(super) struct StepBuilder<'a, 'r> {
    pub binder: &'a mut Binder<'r>,
    pub company: &'a mut CampaignSchema<'r>,
    /// Between a bout and his leaving, a man's wounds may be anything.
    pub after_bout: bool,
    /// Whether fields are read as they stood when the bout began.
    pub as_fought: bool,
    /// The lane field in which a bout leaves each field that is read so.
    remembered: IndexMap<Field, Field>,
    now: FxHashMap<(Field, usize), NodeId>,
    inputs: FxHashMap<NodeId, (Field, usize)>,
    writes: IndexMap<(Field, usize), (Write, NodeId)>,
}

/// A draft whose graph is complete.
pub(super) struct Closed {
    graph: Graph,
    inputs: FxHashMap<NodeId, (Field, usize)>,
    totals: FxHashMap<NodeId, (Total, usize)>,
    pub writes: Vec<(Write, NodeId)>,
}

impl<'a, 'r> StepBuilder<'a, 'r> {
    pub fn new(binder: &'a mut Binder<'r>, company: &'a mut CampaignSchema<'r>) -> Self {
        let (remembered, now, inputs, writes) = Default::default();
        Self { binder, company, after_bout: false, as_fought: false, remembered, now, inputs, writes }
    }

    /// A field of one side, as it stands by now.
    pub fn get(&mut self, mut field: Field, side: usize) -> NodeId {
        if self.as_fought && ![TYPE, ID, WHICH, PREFERS, GAME, ROUND].contains(&field) {
            field = *self.remembered.entry(field).or_insert_with(|| self.company.field(FieldOwner::Lane));
        }
        let key = place(field, side);
        if let Some(&id) = self.now.get(&key) {
            return id;
        }
        let id = self.binder.graph.input(self.bounds(field));
        self.inputs.insert(id, key);
        self.now.insert(key, id);
        id
    }

    fn bounds(&self, field: Field) -> (i64, i64) {
        let below = |count: usize| (0, count as i64 - 1);
        match field {
            TYPE | PREFERS => below(self.company.types.len()),
            WHICH => below(self.company.stables.len()),
            ENDING => below(self.company.endings.len() + 1),
            APPEAL => below(RANKS.len() + 1),
            MENDING | BUYING_PREFERRED | DEAD | ACCOLADE => (0, 1),
            WOUNDS if !self.after_bout => (0, MAX_WOUNDS),
            ID | ACCOLADES | BOUTS | BERTHS | SIZE | PLACE | FOUGHT | VICTORIES | DEFEATS | PREFERRED | FAILURES
            | GAME | ROUND | ATTACKS | TURN => (0, 2 * MAX_METRIC),
            _ => (i64::MIN, i64::MAX),
        }
    }

    pub fn set(&mut self, field: Field, side: usize, id: NodeId) {
        let (key, label) =
            (place(field, side), self.writes.get(&place(field, side)).and_then(|write| write.0.label.clone()));
        self.now.insert(key, id);
        self.writes.insert(key, (Write { field, side: key.1, adds: false, label }, id));
    }

    /// The same, of a field whose changes a story tells.
    pub fn set_told(&mut self, field: Field, side: usize, id: NodeId, label: &str) {
        self.set(field, side, id);
        self.writes[&place(field, side)].0.label = Some(label.to_owned());
    }

    /// Adds 0 or 1 to a count, which the step then need not read. A draft may do so once to a field.
    pub fn count(&mut self, field: Field, side: usize, more: NodeId) {
        let before = self.get(field, side);
        self.now.insert((field, side), self.binder.graph.apply(Arithmetic::Add, before, more));
        self.writes.insert((field, side), (Write { field, side, adds: true, label: None }, more));
    }

    /// New wounds undo the rest that he has had.
    pub fn set_wounds(&mut self, side: usize, wounds: NodeId) {
        let (before, mending) = (self.get(WOUNDS, side), self.get(MENDING, side));
        let no_worse = self.binder.graph.apply(Arithmetic::AtMost, wounds, before);
        let mending = self.binder.graph.and(mending, no_worse);
        self.set(MENDING, side, mending);
        self.set(WOUNDS, side, wounds);
    }

    /// Ends this step's graph, and begins afresh. `more` are nodes that it works out beside those it writes.
    pub fn close(&mut self, more: Vec<NodeId>) -> Closed {
        let writes: Vec<(Write, NodeId)> = std::mem::take(&mut self.writes).into_values().collect();
        let totals = std::mem::take(&mut self.binder.totals).into_iter();
        let totals = totals.map(|total| (total.node, (total.clone(), self.binder[total.who].side))).collect();
        let graph = self.binder.take_graph(more.into_iter().chain(writes.iter().map(|write| write.1)));
        self.now.clear();
        Closed { graph, inputs: std::mem::take(&mut self.inputs), totals, writes }
    }

    /// Has a bout write down the fields that later steps read as they stood.
    pub fn remember(&self, bout: &mut Closed) {
        for (&field, &copy) in self.remembered.iter().filter(|(_, copy)| self.company.read.contains(copy)) {
            for side in 0..2 {
                let id = bout.graph.input(self.bounds(field));
                bout.inputs.insert(id, place(field, side));
                bout.writes.push((Write { field: copy, side, adds: false, label: None }, id));
            }
        }
    }

    /// The step so far. The draft then begins afresh.
    pub fn step(&mut self) -> Step {
        let closed = self.close(Vec::new());
        self.finish(closed, Plan::step, 0)
    }

    /// `depth` is how many totals it lies within.
    pub fn finish(&mut self, mut closed: Closed, plan: impl FnOnce(Graph, Vec<NodeId>) -> Plan, depth: usize) -> Step {
        let (writes, outputs) = closed.writes.into_iter().unzip();
        let mut plan = plan(closed.graph, outputs);
        let needed = plan.graph.index_inputs(plan.roots().collect::<Vec<_>>());
        let inputs = needed.into_iter().map(|id| match closed.totals.remove(&id) {
            Some((total, side)) => (self.total(&total, depth), side),
            None => {
                let (field, side) = closed.inputs[&id];
                self.company.read.insert(field);
                (Input::Field(field), side)
            }
        });
        Step { inputs: inputs.collect(), evaluator: Evaluator::new(plan), writes, teller: None }
    }

    fn total(&mut self, total: &Total, depth: usize) -> Input {
        if depth == MAX_NESTING {
            let problem = Problem::new("this `total` reads itself, or lies within three others").at(&total.of.place);
            self.binder.errors.add(problem.help("keep the inner sum in a counter of the stable"));
        }
        if depth > 0 && !self.binder.errors.problems.is_empty() {
            return Input::Field(SIZE);
        }
        // Others of his stable may be fresh from their bouts.
        let outer = std::mem::replace(&mut self.after_bout, true);
        let table =
            ["mercy", "quick_bout", "auction"].into_iter().find(|table| *table == total.table).unwrap_or("campaign");
        let man = self.man(0, table);
        let share = self.binder.share_of(total, man);
        let problem =
            Problem::new("this `total` is too large").at(&total.of.place).help("bound it, as in `total(min(1000, …))`");
        let share = self.binder.graph.require(share, -1 << 54, 1 << 54, problem);
        self.set(SHARE, 0, share);
        self.after_bout = outer;
        let closed = self.close(Vec::new());
        Input::Total(self.finish(closed, Plan::step, depth + 1).into())
    }
}

/// Both sides share one arena.
fn place(field: Field, side: usize) -> (Field, usize) {
    (field, if field.level == FieldOwner::Arena { 0 } else { side })
}
