//! The order of play, as data that every evaluator follows.

use std::collections::HashSet;

use crate::formula::graph::{Graph, Node, NodeId};

/// The program for one trial. Its slots (state variables) take their first values, it steps through phases until a
/// route ends it, and its outputs are worked out. With no phases it is a single step: inputs in, outputs out.
#[derive(Debug, Clone, Default)]
pub(crate) struct Plan {
    pub graph: Graph,
    /// The starting value of each slot. None of these reads a slot.
    pub slots: Vec<NodeId>,
    pub phases: Vec<Phase>,
    /// The last tick (attack or round) that may be played. Ticks count from 1; outputs see the one where play ended.
    pub limit: u32,
    /// How often a phase may be repeated, if that is more than [`LAST_RETRY`].
    pub retries: i64,
    pub outputs: Vec<NodeId>,
    pub watch: Option<Watch>,
    /// How many ticks a trial commonly lasts, so that the guess at integer width allows for them.
    pub usual_ticks: u32,
    /// Slots that only count events: each starts at 0, and is read only as a whole output.
    /// The exact solver keeps them out of its states, and finds only their means.
    pub tallies: Vec<usize>,
    /// The most that a tally can gain in a tick.
    pub most_tallied: i64,
    /// Slots that only count how long a loop has run, so that play can refuse one without end. The solvers read them
    /// as 0, since they would multiply the states.
    pub guards: Vec<usize>,
}

/// A step of play, such as one side's attack.
#[derive(Debug, Clone)]
pub(crate) struct Phase {
    /// Each slot (state variable) that it changes, with its next value. All change at once.
    pub sets: Vec<(usize, NodeId)>,
    /// The node whose value picks one of `routes`, by index. Play is fastest if the first is the likeliest.
    pub route: NodeId,
    pub routes: Vec<Route>,
}

/// Where a trial goes after a phase. A plan knows phases by their indices, and its builder by their names.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Route<P = usize> {
    /// Repeats this phase in the same tick (attack or round) on fresh dice, at most [`Plan::last_retry`] times.
    Stay,
    /// A later phase, in the same tick.
    Now(P),
    /// A phase in the next tick, or the trial's end if the plan's limit is reached.
    Next(P),
    End,
}

impl<P> Route<P> {
    pub fn map<Q>(self, find: impl FnOnce(P) -> Q) -> Route<Q> {
        match self {
            Self::Stay => Route::Stay,
            Self::Now(phase) => Route::Now(find(phase)),
            Self::Next(phase) => Route::Next(find(phase)),
            Self::End => Route::End,
        }
    }
}

/// Retries count from 0.
pub(crate) const LAST_RETRY: i64 = 99;

/// A request to record one slot (state variable) after each of some ascending ticks, as extra outputs of a plan.
#[derive(Debug, Clone)]
pub(crate) struct Watch {
    pub slot: usize,
    pub ticks: Vec<u32>,
}

impl Plan {
    pub fn step(graph: Graph, outputs: Vec<NodeId>) -> Self {
        Self { graph, outputs, ..Self::default() }
    }

    pub fn last_retry(&self) -> i64 {
        self.retries.max(LAST_RETRY)
    }

    /// Where a route leads at a tick.
    pub fn follow(&self, route: Route, tick: u32) -> Route {
        if matches!(route, Route::Next(_)) && tick >= self.limit { Route::End } else { route }
    }

    /// Whether each phase may be played in any tick but the first.
    pub fn phases_after_the_first_tick(&self) -> Vec<bool> {
        let mut late = vec![false; self.phases.len()];
        for route in self.phases.iter().flat_map(|phase| &phase.routes) {
            if let Route::Next(next) = *route {
                late[next] = true;
            }
        }
        for (index, phase) in self.phases.iter().enumerate() {
            for route in &phase.routes {
                if let Route::Now(later) = *route {
                    late[later] |= late[index];
                }
            }
        }
        late
    }

    /// Every node that is worked out for its own sake.
    pub fn roots(&self) -> impl Iterator<Item = NodeId> {
        let steps = self.phases.iter().flat_map(|phase| phase.sets.iter().map(|set| set.1).chain([phase.route]));
        self.slots.iter().copied().chain(steps).chain(self.outputs.iter().copied())
    }

    /// Stops setting those of some slots that only keep themselves up.
    pub fn drop_unread(&mut self, slots: &[usize]) {
        let mut unread = slots.to_vec();
        loop {
            let sets = self.phases.iter().flat_map(|phase| &phase.sets).filter(|set| !unread.contains(&set.0));
            let routes = self.phases.iter().map(|phase| phase.route);
            let reached = self.graph.reached(sets.map(|set| set.1).chain(routes).chain(self.outputs.clone()), &[]);
            let read = |id: NodeId| if let Node::Slot(slot) = self.graph[id] { Some(slot) } else { None };
            let read: HashSet<usize> = reached.into_iter().filter_map(read).collect();
            if !unread.iter().any(|slot| read.contains(slot)) {
                break;
            }
            unread.retain(|slot| !read.contains(slot));
        }
        for phase in self.phases.iter_mut() {
            phase.sets.retain(|set| !unread.contains(&set.0));
        }
    }

    /// Has every rule read some slots as 0.
    pub fn read_as_zero(&mut self, slots: &[usize]) {
        for id in self.graph.ids() {
            if matches!(self.graph[id], Node::Slot(slot) if slots.contains(&slot)) {
                self.graph.replace(id, Node::Number(0));
            }
        }
    }

    /// Which of the tallies a node is, if any.
    pub fn tally_read_by(&self, id: NodeId) -> Option<usize> {
        self.tallies.iter().position(|&tally| matches!(self.graph[id], Node::Slot(slot) if slot == tally))
    }

    pub fn watched_ticks(&self) -> &[u32] {
        self.watch.as_ref().map_or(&[], |watch| &watch.ticks)
    }
}
