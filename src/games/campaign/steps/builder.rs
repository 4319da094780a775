//! A step while it is being bound: the bounds of each field, and the totals that it reads.

use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use crate::bind::{Binder, MAX_METRIC, RANKS, Total};
use crate::error::Problem;
use crate::eval::Bounds;
use crate::eval::plan::Plan;
use crate::formula::Arithmetic;
use crate::formula::graph::{Graph, NodeId};
use crate::games::campaign::fields::*;
use crate::games::campaign::schema::CampaignSchema;
use crate::play::population::{Aggregate, Closed, Draft, Field, GROUP, Input, Level, Step};
use crate::rules::roster::MAX_BERTHS;

pub(super) const MAX_WOUNDS: i64 = 99;
/// How deep one `total` may lie within another.
const MAX_NESTING: usize = 3;

/// Binds one step after another.
pub(super) struct StepBuilder<'a, 'r> {
    pub binder: &'a mut Binder<'r>,
    pub schema: &'a mut CampaignSchema<'r>,
    pub draft: Draft,
    /// Between a bout and his leaving, a man's wounds may be anything.
    pub after_bout: bool,
    /// Whether fields are read as they stood when the bout began.
    pub as_fought: bool,
    /// The encounter's field in which a bout leaves each field that is read so.
    remembered: IndexMap<Field, Field>,
}

/// A step whose graph is complete, and the totals in it, each with the side that asks.
pub(super) struct Unfinished {
    pub closed: Closed,
    totals: FxHashMap<NodeId, (Total, usize)>,
}

impl<'a, 'r> StepBuilder<'a, 'r> {
    pub fn new(binder: &'a mut Binder<'r>, schema: &'a mut CampaignSchema<'r>) -> Self {
        let remembered = IndexMap::new();
        Self { binder, schema, draft: Draft::default(), after_bout: false, as_fought: false, remembered }
    }

    /// A field of one side, as it stands by now.
    pub fn get(&mut self, mut field: Field, side: usize) -> NodeId {
        if self.as_fought && ![TYPE, ID, GROUP, PREFERS, GAME, ROUND].contains(&field) {
            field = *self.remembered.entry(field).or_insert_with(|| self.schema.fields.add(Level::Encounter));
        }
        let bounds = self.bounds(field);
        self.draft.get(&mut self.binder.graph, field, side, bounds)
    }

    fn bounds(&self, field: Field) -> Bounds {
        let below = |count: usize| Bounds::new(0, count as i64 - 1);
        match field {
            TYPE | PREFERS => below(self.schema.types.len()),
            GROUP => below(self.schema.stables.len()),
            ENDING => below(self.schema.endings.len() + 1),
            APPEAL => below(RANKS.len() + 1),
            PURCHASES => below(MAX_BERTHS + 1),
            MENDING | BUYING_PREFERRED | DEAD | ACCOLADE => Bounds::TRUTH,
            WOUNDS if !self.after_bout => Bounds::new(0, MAX_WOUNDS),
            ID | ACCOLADES | BOUTS | BERTHS | SIZE | PLACE | FOUGHT | VICTORIES | DEFEATS | PREFERRED | FAILURES
            | MAX_FAILURES | GAME | ROUND | ATTACKS | TURN => Bounds::new(0, 2 * MAX_METRIC),
            _ => Bounds::around_zero(i64::MAX),
        }
    }

    /// Adds 0 or 1 to a count, which the step then need not read.
    pub fn count(&mut self, field: Field, side: usize, more: NodeId) {
        let before = self.get(field, side);
        self.draft.add(&mut self.binder.graph, field, side, before, more);
    }

    /// New wounds undo the rest that he has had.
    pub fn set_wounds(&mut self, side: usize, wounds: NodeId) {
        let [before, mending] = [WOUNDS, MENDING].map(|field| self.get(field, side));
        let no_worse = self.binder.graph.apply(Arithmetic::AtMost, wounds, before);
        self.draft.set(MENDING, side, self.binder.graph.and(mending, no_worse));
        self.draft.set(WOUNDS, side, wounds);
    }

    /// Ends this step's graph, and begins afresh. `more` are nodes that it works out beside its outputs.
    pub fn close(&mut self, answers: Vec<NodeId>, more: Vec<NodeId>) -> Unfinished {
        let draft = std::mem::take(&mut self.draft);
        let totals = std::mem::take(&mut self.binder.totals).into_iter();
        let totals = totals.map(|total| (total.node, (total.clone(), self.binder[total.who].side))).collect();
        let graph = self.binder.take_graph(more.into_iter().chain(draft.written()).chain(answers.iter().copied()));
        Unfinished { closed: Closed { graph, draft, answers }, totals }
    }

    /// Has a bout write down the fields that later steps read as they stood.
    pub fn remember(&self, bout: &mut Closed) {
        for (&field, &copy) in self.remembered.iter().filter(|(_, copy)| self.schema.read.contains(copy)) {
            for side in 0..2 {
                let id = bout.draft.as_it_began(&mut bout.graph, field, side, self.bounds(field));
                bout.draft.set(copy, side, id);
            }
        }
    }

    /// The step so far, with these answers. The builder then begins afresh.
    pub fn step(&mut self, answers: impl Into<Vec<NodeId>>) -> Step {
        let unfinished = self.close(answers.into(), Vec::new());
        self.finish(unfinished, Plan::step, 0)
    }

    /// `depth` is how many totals it lies within.
    pub fn finish(&mut self, step: Unfinished, plan: impl FnOnce(Graph, Vec<NodeId>) -> Plan, depth: usize) -> Step {
        let Unfinished { closed, totals } = step;
        let step = closed.finish(plan, |id| (self.total(&totals[&id].0, depth), totals[&id].1));
        for (input, _) in &step.inputs {
            if let Input::Field(field) = *input {
                self.schema.read.insert(field);
            }
        }
        step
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
        self.after_bout = outer;
        let unfinished = self.close(vec![share], Vec::new());
        Input::Aggregate(Aggregate { each: self.finish(unfinished, Plan::step, depth + 1) }.into())
    }
}
