//! An open plan, cut so that each decision is made as a phase begins, with all that is known by then in slots.

use indexmap::IndexSet;
use rustc_hash::{FxHashMap, FxHashSet};

use super::open_plan::{DecisionPoint, MaybeRolled, OpenPlan, PhaseDecisions};
use crate::eval::plan::{Phase, Plan, Route};
use crate::formula::Arithmetic::{Divide, Remainder};
use crate::formula::graph::{Graph, Node, NodeId, deep};

/// A plan whose first phases are those of an [`OpenPlan`], or their first parts. The other parts follow.
/// Its routes within a tick may lead to any phase.
pub(super) struct SplitPlan {
    pub plan: Plan,
    /// One for each phase.
    pub parts: Vec<PhasePart>,
    /// The first of the slots that carry values from one part to the next. They are 0 between phases.
    pub first_spare: usize,
}

/// A stretch of a phase, from one point of decision to the next.
#[derive(Default)]
pub(super) struct PhasePart {
    /// The index of the open plan's phase.
    pub origin: usize,
    /// What is decided as it begins, in the open plan's nodes.
    pub point: DecisionPoint,
    /// The slots that hold something else than when the phase began, each with that node of the open plan.
    pub held: Vec<(usize, NodeId)>,
    /// The signs of its point, and the stake, in its own nodes.
    pub signs: Vec<NodeId>,
    pub stake: Option<NodeId>,
}

impl SplitPlan {
    pub fn new(open: &OpenPlan) -> Self {
        let mut plan = Plan { watch: None, tallies: Vec::new(), ..open.plan.clone() };
        plan.read_as_zero(&open.plan.guards);
        // What bears on no stake, such as a count for a metric, would only multiply the states.
        let points = open.turns.iter().flat_map(|turn| &turn.points);
        let signs = points.flat_map(|point| point.signs.iter().chain(point.rolls.iter().map(|roll| &roll.is_rolled)));
        plan.outputs = open.turns.iter().filter_map(|turn| turn.stake).chain(signs.copied()).collect();
        plan.drop_unread(&(0..plan.slots.len()).collect::<Vec<_>>());
        plan.outputs.clear();
        let live: FxHashSet<usize> = plan.phases.iter().flat_map(|phase| &phase.sets).map(|set| set.0).collect();
        let parts = (0..plan.phases.len()).map(|origin| PhasePart {
            origin,
            stake: open.turns[origin].stake,
            ..PhasePart::default()
        });
        let mut split = Self { parts: parts.collect(), first_spare: plan.slots.len(), plan };
        for (origin, turn) in open.turns.iter().enumerate().filter(|(_, turn)| !turn.points.is_empty()) {
            let mut turn = turn.clone();
            for point in &mut turn.points {
                let unkept = point.known.extract_if(.., |known| !live.contains(&known.0));
                point.settled.extend(unkept.map(|known| known.1).filter(|&value| is_rolled(&open.plan.graph, value)));
            }
            split.cut(origin, turn);
        }
        split
    }

    fn cut(&mut self, origin: usize, PhaseDecisions { mut points, stake }: PhaseDecisions) {
        let mut whole = self.plan.phases[origin].clone();
        for route in whole.routes.iter_mut().filter(|route| **route == Route::Stay) {
            *route = Route::Now(origin);
        }
        for &(slot, _) in points.iter().flat_map(|point| &point.known) {
            if whole.sets.iter().all(|set| set.0 != slot) {
                whole.sets.push((slot, self.plan.graph.add(Node::Slot(slot))));
            }
        }
        if !points[0].known.is_empty() || !points[0].settled.is_empty() {
            points.insert(0, DecisionPoint::default());
        }
        let ends: Vec<NodeId> = whole.sets.iter().map(|set| set.1).chain([whole.route]).chain(stake).collect();
        let (zero, mut at, mut held) = (self.plan.graph.number(0), origin, Vec::new());
        for (index, point) in points.iter().enumerate() {
            let mut part =
                PhasePart { origin, point: point.clone(), held: held.clone(), signs: point.signs.clone(), stake: None };
            let is_last = index + 1 == points.len();
            let mut phase = if is_last {
                part.stake = stake;
                whole.clone()
            } else {
                held = self.held_at(&points, index + 1, &ends, &held);
                Phase { sets: held.clone(), route: zero, routes: vec![Route::Now(self.plan.phases.len())] }
            };
            for &(slot, _) in &part.held {
                if phase.sets.iter().all(|set| set.0 != slot) {
                    phase.sets.push((
                        slot,
                        if slot < self.first_spare { self.plan.graph.add(Node::Slot(slot)) } else { zero },
                    ));
                }
            }
            self.read_from_slots(&mut phase, &mut part);
            (self.plan.phases[at], self.parts[at]) = (phase, part);
            if !is_last {
                at = self.plan.phases.len();
                self.plan.phases.push(whole.clone());
                self.parts.push(PhasePart::default());
            }
        }
    }

    /// What the slots must hold at the point with an index: what is known, and in spare slots whatever else has been
    /// worked out and is still needed. `before` is what they held at the point before.
    fn held_at(
        &mut self,
        points: &[DecisionPoint],
        index: usize,
        ends: &[NodeId],
        before: &[(usize, NodeId)],
    ) -> Vec<(usize, NodeId)> {
        let graph = &self.plan.graph;
        let (roots, rolls) = (DecisionPoint::past(&points[..=index]), &points[index].rolls);
        let past: FxHashSet<NodeId> = graph.reached(roots, &[]).into_iter().collect();
        let term = |&id: &NodeId| if let Node::Dice { term, .. } = graph[id] { Some(term.name) } else { None };
        let rolled: FxHashSet<u64> = past.iter().filter_map(term).collect();
        let mut held = points[index].known.clone();
        let mut natures = Natures { graph, known: &points[index].known, before, rolls, found: FxHashMap::default() };

        let later = points[index + 1..]
            .iter()
            .flat_map(|point| point.given().chain(point.rolls.iter().flat_map(MaybeRolled::nodes)))
            .chain(points[index..].iter().flat_map(|point| point.signs.clone()));
        let (mut waiting, mut seen, mut carried) =
            (later.chain(ends.iter().copied()).collect::<Vec<_>>(), FxHashSet::default(), IndexSet::new());
        while let Some(id) = waiting.pop() {
            if !seen.insert(id) || held.iter().any(|held| held.1 == id) {
                continue;
            }
            if let Some(roll) = rolls.iter().find(|roll| roll.die == id) {
                carried.extend(roll.nodes());
                waiting.extend(graph[id].parts());
                continue;
            }
            let Nature { is_fleeting, must_wait } = natures.of(id);
            let is_roll = term(&id).is_some_and(|name| rolled.contains(&name));
            let is_settled = is_roll || points[index].settled.contains(&id) || before.iter().any(|held| held.1 == id);
            if is_fleeting && (is_settled || (!must_wait && (past.contains(&id) || matches!(graph[id], Node::Slot(_)))))
            {
                carried.insert(id);
            } else if is_fleeting {
                waiting.extend(graph[id].parts());
            }
        }
        held.extend((self.first_spare..).zip(carried));
        let zero = self.plan.graph.number(0);
        let slots = held.iter().map(|held| held.0 + 1).fold(self.plan.slots.len(), usize::max);
        self.plan.slots.resize(slots, zero);
        held
    }

    /// Has a part read whatever its slots hold from those.
    fn read_from_slots(&mut self, phase: &mut Phase, part: &mut PhasePart) {
        let graph = &mut self.plan.graph;
        let mut stand_ins = Vec::new();
        for &(slot, node) in &part.held {
            let slot = graph.add(Node::Slot(slot));
            stand_ins.extend((!matches!(graph[node], Node::Number(_))).then_some((node, slot)));
        }
        // Where a die was not rolled before, this part rolls it.
        for roll in &part.point.rolls {
            let slot_of = |node| part.held.iter().find(|held| held.1 == node).map(|held| Node::Slot(held.0));
            let [Some(is_rolled), Some(face)] = roll.nodes().map(slot_of) else { continue };
            let (is_rolled, face, mut die) = (graph.add(is_rolled), graph.add(face), roll.die);
            graph.substituted(&mut [&mut die], stand_ins.clone());
            stand_ins.push((roll.die, graph.choose(is_rolled, face, die)));
        }
        let sets = phase.sets.iter_mut().map(|set| &mut set.1);
        let mut values: Vec<_> = sets.chain([&mut phase.route]).chain(&mut part.signs).chain(&mut part.stake).collect();
        graph.substituted(&mut values, stand_ins);
    }
}

fn is_rolled(graph: &Graph, value: NodeId) -> bool {
    graph.reached([value], &[]).into_iter().any(|id| matches!(graph[id], Node::Dice { .. }))
}

/// What a node rests on.
#[derive(Clone, Copy)]
struct Nature {
    /// Whether a later part could not work it out again: it rests on a roll, a decision, or a slot that has changed.
    is_fleeting: bool,
    /// Whether it may not be worked out before play needs it: it may be a fault, or betray a die that is not rolled.
    must_wait: bool,
}

/// The [`Nature`] of each node at one point of a phase.
struct Natures<'a> {
    graph: &'a Graph,
    known: &'a [(usize, NodeId)],
    before: &'a [(usize, NodeId)],
    rolls: &'a [MaybeRolled],
    found: FxHashMap<NodeId, Nature>,
}

impl Natures<'_> {
    fn of(&mut self, id: NodeId) -> Nature {
        if let Some(&found) = self.found.get(&id) {
            return found;
        }
        let varies = |id: NodeId| !matches!(self.graph[id], Node::Number(1..));
        let (is_fleeting, must_wait) = match self.graph[id] {
            Node::Slot(slot) => (self.known.iter().chain(self.before).any(|held| held.0 == slot), false),
            Node::Input(..) => (true, false),
            Node::Dice { term, count, sides, .. } => {
                (!term.once, varies(count) || varies(sides) || self.rolls.iter().any(|roll| roll.die == id))
            }
            Node::Arithmetic(Divide | Remainder, _, by) => (false, varies(by)),
            Node::Refuse(_) => (false, true),
            _ => (false, false),
        };
        let mut nature = Nature { is_fleeting, must_wait };
        for part in self.graph[id].parts() {
            let of_part = deep(|| self.of(part));
            nature = Nature {
                is_fleeting: nature.is_fleeting | of_part.is_fleeting,
                must_wait: nature.must_wait | of_part.must_wait,
            };
        }
        self.found.insert(id, nature);
        nature
    }
}
