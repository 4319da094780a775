//! The one builder of plans: the slots of a cast, its phases, and the scene that tells each phase.

use indexmap::IndexMap;

use super::counters::Counters;
use super::routes::{Exits, PhaseName};
use super::script::{Scene, Script, scene};
use crate::bind::{Binder, ScopeId};
use crate::eval::plan::{Phase, Plan};
use crate::formula::graph::{Graph, Node, NodeId};

/// Slots, each by the node that reads it, with the values that they take at the end of a phase.
pub(crate) type Changes = Vec<(NodeId, NodeId)>;

/// A builder of a plan: it collects slots, which hold the state of play, and phases. Play begins with the first phase.
#[derive(Clone, Default)]
pub(crate) struct PlanBuilder {
    /// Each slot's node, and what it starts at.
    slots: IndexMap<NodeId, NodeId>,
    tallies: Vec<NodeId>,
    most_tallied: i64,
    guards: Vec<NodeId>,
    /// Slots that are kept up to date only if something else reads them.
    spare: Vec<NodeId>,
    phases: IndexMap<PhaseName, (Changes, Exits, Scene)>,
}

/// One fighter's or contestant's state between two phases, as graph nodes: his counters, his count and his ending.
#[derive(Debug, Clone)]
pub(crate) struct FighterState {
    /// The value of each counter. A shared counter is the same node for everyone.
    pub counters: Vec<NodeId>,
    /// What play itself counts for him: his attacks in a fight, or the rounds that he has won of a contest.
    pub count: NodeId,
    /// 0, or else one more than the index of the ending that he fell by. It is -1 for one who never came.
    pub ending: NodeId,
}

impl FighterState {
    pub fn values(&self) -> impl Iterator<Item = NodeId> {
        [self.count, self.ending].into_iter().chain(self.counters.iter().copied())
    }

    pub fn values_mut(&mut self) -> impl Iterator<Item = &mut NodeId> {
        [&mut self.count, &mut self.ending].into_iter().chain(&mut self.counters)
    }
}

/// What must be set for a cast to stand as `after`. A shared counter takes the value that the first gives it.
pub(crate) fn changes(before: &[FighterState], after: &[FighterState]) -> Changes {
    let mut changes = IndexMap::new();
    for (before, after) in before.iter().zip(after) {
        for (slot, value) in before.values().zip(after.values()) {
            changes.entry(slot).or_insert(value);
        }
    }
    changes.into_iter().filter(|(slot, value)| slot != value).collect()
}

impl PlanBuilder {
    /// A new slot, as the node that reads it.
    pub fn slot(&mut self, graph: &mut Graph, start: NodeId) -> NodeId {
        let slot = graph.add(Node::Slot(self.slots.len()));
        self.slots.insert(slot, start);
        slot
    }

    pub fn slot_from(&mut self, graph: &mut Graph, start: i64) -> NodeId {
        let start = graph.number(start);
        self.slot(graph, start)
    }

    /// Gives a slot another value to start at.
    pub fn restart(&mut self, slot: NodeId, start: NodeId) {
        self.slots[&slot] = start;
    }

    /// Slots that count from 0 and that only metrics read. Each gains at `most` so much in a tick.
    pub fn tallies(&mut self, graph: &mut Graph, count: usize, most: usize) -> Vec<NodeId> {
        self.most_tallied = self.most_tallied.max(most as i64);
        let tallies: Vec<NodeId> = (0..count).map(|_| self.slot_from(graph, 0)).collect();
        self.tallies.extend(&tallies);
        self.spare.extend(&tallies);
        tallies
    }

    /// A slot that counts from 0 how long a loop has run. See [`Plan::guards`].
    pub fn guard(&mut self, graph: &mut Graph) -> NodeId {
        let guard = self.slot_from(graph, 0);
        *self.guards.push_mut(guard)
    }

    /// Lets play leave a slot alone unless something else reads it.
    pub fn spare(&mut self, slot: NodeId) {
        self.spare.push(slot);
    }

    /// Gives each of a cast his slots. `starts` are their scopes before play, where each counter has its first value.
    pub fn seat(
        &mut self,
        binder: &mut Binder,
        counters: &mut Counters,
        starts: &[ScopeId],
        can_fall: bool,
    ) -> Vec<FighterState> {
        let mut cast: Vec<FighterState> = Vec::new();
        for firsts in counters.first_values(binder, starts) {
            let graph = &mut binder.graph;
            let mut own = Vec::new();
            for (counter, first) in counters.iter().zip(firsts) {
                let shared = cast.first().filter(|_| counter.is_shared()).map(|other| other.counters[own.len()]);
                own.push(shared.unwrap_or_else(|| self.slot(graph, first)));
            }
            let count = self.slot_from(graph, 0);
            let ending = if can_fall { self.slot_from(graph, 0) } else { graph.number(0) };
            self.spare(count);
            cast.push(FighterState { counters: own, count, ending });
        }
        cast
    }

    /// What `value` was in the step that is the `last`, since its dice are gone when play is over.
    pub fn keep(&mut self, graph: &mut Graph, changes: &mut Changes, last: NodeId, value: NodeId) -> NodeId {
        let kept = self.slot_from(graph, 0);
        changes.push((kept, graph.only_if(last, value)));
        kept
    }

    /// Adds a phase. A route within one tick may lead only to a phase that is added later.
    pub fn phase(&mut self, name: PhaseName, changes: Changes, exits: Exits, scene: Scene) {
        self.phases.insert(name, (changes, exits, scene));
    }

    pub fn phase_names(&self) -> impl Iterator<Item = PhaseName> {
        self.phases.keys().copied()
    }

    /// The index that a slot has in the plan.
    pub fn index_of(&self, slot: NodeId) -> usize {
        self.slots.get_index_of(&slot).expect("only a slot has an index")
    }

    /// Every node that play works out.
    pub fn roots(&self) -> Vec<NodeId> {
        let mut roots: Vec<NodeId> = self.slots.values().copied().collect();
        for (changes, exits, _) in self.phases.values() {
            roots.extend(changes.iter().map(|change| change.1).chain([exits.taken]));
        }
        roots
    }

    /// `limit` is the last tick.
    pub fn plan(&self, graph: Graph, limit: u32, outputs: Vec<NodeId>) -> Plan {
        let index = |name| self.phases.get_index_of(&name).expect("every route leads to a phase");
        let phase = |(changes, exits, _): &(Changes, Exits, Scene)| Phase {
            sets: changes.iter().map(|&(slot, value)| (self.index_of(slot), value)).collect(),
            route: exits.taken,
            routes: exits.routes.iter().map(|route| route.map(index)).collect(),
        };
        let indices = |slots: &[NodeId]| slots.iter().map(|&slot| self.index_of(slot)).collect::<Vec<_>>();
        let mut plan = Plan {
            graph,
            slots: self.slots.values().copied().collect(),
            phases: self.phases.values().map(phase).collect(),
            limit,
            outputs,
            tallies: indices(&self.tallies),
            most_tallied: self.most_tallied,
            guards: indices(&self.guards),
            ..Plan::default()
        };
        plan.drop_unread(&indices(&self.spare));
        plan
    }

    /// What tells the plan, with the scenes that open and close its story.
    pub fn script(&self, opening: Scene, closing: Scene) -> Script {
        let phases = self.phases.iter().map(|(&name, phase)| (name, phase.2.clone())).collect();
        let fault = scene(|telling| telling.say(1, "Play stops here."));
        Script { opening, phases, closing, fault, seats: Vec::new() }
    }
}
