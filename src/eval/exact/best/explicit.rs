//! An open plan, rewritten so that slots hold all that play depends on: the tick, the dice that are rolled once, and
//! the decisions too.

use super::split::SplitPlan;
use crate::eval::plan::{Plan, Route};
use crate::formula::Arithmetic;
use crate::formula::graph::{Graph, Node, NodeId};
use crate::formula::steps::StepFunction;

/// The tallies of an explicit plan: each phase's signs as bits, and its stake.
pub(super) const SIGNS: usize = 0;
pub(super) const STAKE: usize = 1;

/// A [`SplitPlan`] rewritten so that the tick, the dice rolled once and the decisions are all slots (state variables).
pub(super) struct ExplicitPlan {
    pub plan: Plan,
    /// For each slot, the node that gives the same value in the original plan.
    pub sights: Vec<Node>,
    /// For each phase, the slot of each decision.
    pub decisions: Vec<Vec<usize>>,
    /// The slot of the tick.
    pub tick: usize,
}

/// Some values of 0 or 1 as the bits of one.
pub(super) fn bits(graph: &mut Graph, signs: &[NodeId]) -> NodeId {
    let terms: Vec<_> =
        signs.iter().enumerate().map(|(bit, &sign)| graph.apply_number(Arithmetic::Multiply, sign, 1 << bit)).collect();
    graph.sum(terms)
}

impl ExplicitPlan {
    pub fn new(split: &SplitPlan, clocks: &[usize]) -> Self {
        let mut plan = split.plan.clone();
        let in_play = plan.graph.ids();
        // The slots start from a copy, in which the dice are still dice.
        let copy = plan.graph.double();
        for start in plan.slots.iter_mut() {
            *start = copy(*start);
        }
        let sights = (0..plan.slots.len())
            .map(|slot| if slot < split.first_spare { Node::Slot(slot) } else { Node::Number(0) })
            .collect();
        let mut explicit = Self { tick: plan.slots.len(), plan, sights, decisions: Vec::new() };
        let [zero, one] = [0, 1].map(|number| explicit.plan.graph.number(number));
        let tick = explicit.add_slot(one, Node::Tick);
        for id in in_play {
            match explicit.plan.graph[id].clone() {
                Node::Tick => explicit.plan.graph.replace(id, Node::Slot(tick)),
                dice @ Node::Dice { term, .. } if term.once => {
                    let slot = explicit.add_slot(copy(id), dice);
                    explicit.plan.graph.replace(id, Node::Slot(slot));
                }
                _ => {}
            }
        }
        explicit.keep_time(tick, clocks);
        explicit.keep_every_slot();
        let tallies = [SIGNS, STAKE].map(|_| explicit.add_slot(zero, Node::Number(0)));
        explicit.plan.tallies = tallies.into();
        for (phase, turn) in split.parts.iter().enumerate() {
            let signs = bits(&mut explicit.plan.graph, &turn.signs);
            let mut sets = vec![(tallies[SIGNS], signs), (tallies[STAKE], turn.stake.unwrap_or(zero))];
            let mut slots = Vec::new();
            for decision in &turn.point.decisions {
                let slot = *slots.push_mut(explicit.add_slot(zero, Node::Number(0)));
                explicit.plan.graph.replace(decision.node, Node::Slot(slot));
                // This only tells range analysis how far the slot goes.
                sets.push((slot, explicit.plan.graph.number(decision.options as i64 - 1)));
            }
            explicit.plan.phases[phase].sets.extend(sets);
            explicit.decisions.push(slots);
        }
        explicit
    }

    fn add_slot(&mut self, start: NodeId, sight: Node) -> usize {
        self.plan.slots.push(start);
        self.sights.push(sight);
        self.sights.len() - 1
    }

    /// Moves the tick on, and stops it and the other clocks at the limit.
    fn keep_time(&mut self, tick: usize, clocks: &[usize]) {
        let Plan { graph, phases, limit, .. } = &mut self.plan;
        for (index, phase) in phases.iter_mut().enumerate() {
            let is_later = phase.routes.iter().map(|route| i64::from(matches!(route, Route::Next(_))));
            let step = graph.lookup(phase.route, StepFunction::new(0, (0..).zip(is_later)));
            let now = graph.add(Node::Slot(tick));
            phase.sets.push((tick, graph.apply(Arithmetic::Add, now, step)));
            for (_, next) in phase.sets.iter_mut().filter(|set| set.0 == tick || clocks.contains(&set.0)) {
                *next = graph.apply_number(Arithmetic::Min, *next, (*limit).into());
            }
            // The tick is a slot now, so a route back need not wait for the next.
            for route in &mut phase.routes {
                if let Route::Now(earlier) = *route
                    && earlier <= index
                {
                    *route = Route::Next(earlier);
                }
            }
        }
    }

    /// Lowering puts its start in place of a slot that no phase sets, and a state would then hold something else.
    fn keep_every_slot(&mut self) {
        let Plan { graph, phases, slots, .. } = &mut self.plan;
        for slot in 0..slots.len() {
            if phases.iter().flat_map(|phase| &phase.sets).all(|set| set.0 != slot) {
                phases[0].sets.push((slot, graph.add(Node::Slot(slot))));
            }
        }
    }
}
