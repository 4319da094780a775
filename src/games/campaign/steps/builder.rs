//! A step while it is being bound: the bounds of each field, and the inputs that it reads.

use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use crate::bind::{Binder, GroupLook, MAX_METRIC, NOBODY, ScopeId, ScopeType};
use crate::eval::Bounds;
use crate::eval::plan::Plan;
use crate::formula::Arithmetic;
use crate::formula::graph::{Graph, NodeId};
use crate::games::campaign::fields::*;
use crate::games::campaign::schema::CampaignSchema;
use crate::games::campaign::world::ManOrigin;
use crate::play::population::{ClosedDraft, Field, GROUP, Input, Level, Step, StepDraft};
use crate::rules::roster::MAX_BERTHS;

pub(super) const MAX_WOUNDS: i64 = 99;

/// The builder that compiles a campaign's rules into [`Step`]s, one after another.
pub(super) struct StepBuilder<'a, 'r> {
    pub binder: &'a mut Binder<'r>,
    pub schema: &'a mut CampaignSchema<'r>,
    pub draft: StepDraft,
    /// Whether the step runs between a bout and the men's leaving, when wounds may be outside their usual bounds.
    pub after_bout: bool,
    /// Whether fields are read as they stood when the bout began.
    pub as_fought: bool,
    /// Whether the table may have given the crowd's verdict.
    pub takes_verdicts: bool,
    /// Whom the step is run for, each on his own dice, such as men or stables. None for a step of two men.
    pub played_for: Option<ScopeType>,
    /// For each field read `as_fought`: the bout's field that keeps a copy of its value.
    remembered: IndexMap<Field, Field>,
}

/// A step whose graph is complete, but whose aggregates, such as a `total` over `men`, are not yet compiled.
#[derive(Clone)]
pub(super) struct UnfinishedStep {
    pub closed: ClosedDraft,
    pub looks: FxHashMap<NodeId, PendingLook>,
    /// If it computes one member's value for an aggregate: the inputs that come from the one whose rule holds that.
    pub asked: Vec<NodeId>,
    pub is_duel: bool,
}

/// An aggregate, such as a `total` over `men`, that is yet to be compiled, with the side whose rule contains it.
#[derive(Clone)]
pub(super) struct PendingLook {
    pub look: GroupLook,
    pub side: usize,
    /// Whether the step is played for everyone in the group, each on his own dice.
    pub take_part: bool,
}

impl UnfinishedStep {
    /// The same graph, with other answers and nothing to write.
    pub fn answering(&self, answers: Vec<NodeId>) -> Self {
        let mut other = self.clone();
        other.closed.draft.retain(|_| false);
        other.closed.answers = answers;
        other
    }
}

impl<'a, 'r> StepBuilder<'a, 'r> {
    pub fn new(binder: &'a mut Binder<'r>, schema: &'a mut CampaignSchema<'r>) -> Self {
        Self {
            binder,
            schema,
            draft: StepDraft::default(),
            after_bout: false,
            as_fought: false,
            takes_verdicts: false,
            played_for: None,
            remembered: IndexMap::new(),
        }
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
            APPEAL => below(self.schema.ranks.len() + 1),
            VERDICT => below(UNFOUGHT as usize + 1),
            ORIGIN => below(ManOrigin::LABELS.len()),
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
        // Few who fight are mending, so to add the change writes to few places.
        let graph = &mut self.binder.graph;
        let still = graph.and(mending, no_worse);
        let change = graph.apply(Arithmetic::Subtract, still, mending);
        self.draft.add(graph, MENDING, side, mending, change);
        self.draft.set(WOUNDS, side, wounds);
    }

    /// Ends this step's graph, and begins afresh. `duel` are the nodes that a duel works out beside its outputs.
    pub fn close(&mut self, answers: Vec<NodeId>, duel: Vec<NodeId>) -> UnfinishedStep {
        let draft = std::mem::take(&mut self.draft);
        let played_for = self.played_for.take();
        let looks = std::mem::take(&mut self.binder.looks);
        let mine: Vec<_> = looks.iter().flat_map(|look| look.mine.clone()).collect();
        let pending = |look: GroupLook| {
            let members = if look.group == "stables" { ScopeType::Stable } else { ScopeType::Gladiator };
            let (side, take_part) = (side_of(self.binder, look.asker), played_for == Some(members));
            (look.node, PendingLook { look, side, take_part })
        };
        let looks = looks.into_iter().map(pending).collect();
        let is_duel = !duel.is_empty();
        let graph = self.binder.take_graph([duel, mine, answers.clone()].into_iter().flatten().chain(draft.written()));
        UnfinishedStep { closed: ClosedDraft { graph, draft, answers }, looks, asked: Vec::new(), is_duel }
    }

    /// Has a bout write down the fields that later steps read as they stood.
    pub fn remember(&self, bout: &mut ClosedDraft) {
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

    /// The same, for a step that is played for every man, stable or arena at once.
    pub fn step_for(&mut self, level: Level, answers: impl Into<Vec<NodeId>>) -> Step {
        self.played_for = Some(match level {
            Level::Member | Level::Encounter => ScopeType::Gladiator,
            Level::Group => ScopeType::Stable,
            Level::Trial => ScopeType::Arena,
        });
        self.step(answers)
    }

    /// `depth` is how many looks it lies within.
    pub fn finish(
        &mut self,
        step: UnfinishedStep,
        plan: impl FnOnce(Graph, Vec<NodeId>) -> Plan,
        depth: usize,
    ) -> Step {
        let other = |id| match step.looks.get(&id) {
            Some(_) if depth > 0 && !self.binder.errors.problems.is_empty() => (Input::Field(SIZE), 0),
            Some(look) => (Input::Aggregate(self.aggregate(look, &step, depth, None).into()), look.side),
            None => (Input::Asked(step.asked.iter().position(|&asked| asked == id).expect("no input is left over")), 0),
        };
        let step = step.closed.clone().finish(plan, other);
        for (input, _) in &step.inputs {
            if let Input::Field(field) = *input {
                self.schema.read.insert(field);
            }
        }
        step
    }
}

/// A shared value is worked out for the attacker.
fn side_of(binder: &Binder, who: ScopeId) -> usize {
    match (binder[who].side, binder[who].within) {
        (NOBODY, Some(outer)) => side_of(binder, outer),
        (side, _) => side,
    }
}
