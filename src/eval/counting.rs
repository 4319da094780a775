//! A second plan, which plays the same trial and counts how often each of its graph's probes is met.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::plan::Plan;
use crate::dice::Comparison;
use crate::formula::Arithmetic::{Add, Max};
use crate::formula::graph::{Graph, Node, NodeId, Probe, deep};
use crate::formula::steps::StepFunction;

/// How often each house rule happened, by [`Probe::rule`]. It lacks a rule that no plan which was played could need.
#[derive(Debug, Clone, Default)]
pub(crate) struct RuleCounts(BTreeMap<usize, RuleCount>);

/// How often one house rule happened in some trials.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct RuleCount {
    times: u64,
    /// The times in steps that may only work it out once more, on the same dice.
    repeats: u64,
    /// How many plans of one trial have it, such as the pairings of a tournament.
    pub parts: u64,
}

impl RuleCount {
    pub fn times(self) -> u64 {
        if self.times > 0 { self.times } else { self.repeats }
    }
}

impl RuleCounts {
    pub fn get(&self, rule: usize) -> Option<RuleCount> {
        self.0.get(&rule).copied()
    }

    /// Adds what a step of play came to.
    pub fn add_step(&mut self, counts: Vec<(usize, u64)>, may_repeat: bool) {
        for (rule, times) in counts {
            let count = self.0.entry(rule).or_default();
            *(if may_repeat { &mut count.repeats } else { &mut count.times }) += times;
            count.parts = 1;
        }
    }

    /// Adds what another plan of the same trials came to.
    pub fn add_part(&mut self, counts: Vec<(usize, u64)>) {
        for (rule, times) in counts {
            let count = self.0.entry(rule).or_default();
            count.times += times;
            count.parts += 1;
        }
    }

    /// Adds the counts of other trials.
    pub fn merge(&mut self, other: Self) {
        for (rule, more) in other.0 {
            let count = self.0.entry(rule).or_default();
            count.times += more.times;
            count.repeats += more.repeats;
            count.parts = count.parts.max(more.parts);
        }
    }
}

/// The plan, and the rule that each of its outputs counts. None if play can meet no probe.
pub(super) fn counting_plan(plan: &Plan) -> Option<(Plan, Vec<usize>)> {
    if plan.graph.probes.is_empty() {
        return None;
    }
    let mut plan = Plan { watch: None, ..plan.clone() };
    let mut probes: FxHashMap<NodeId, Vec<Probe>> = FxHashMap::default();
    for probe in std::mem::take(&mut plan.graph.probes) {
        probes.entry(probe.node).or_default().push(probe);
    }
    let Plan { graph, slots, phases, outputs, .. } = &mut plan;
    let mut met = |roots: &[NodeId]| probes_met(graph, &probes, roots);
    let (first, last) = (met(slots), met(&std::mem::take(outputs)));
    let in_phases: Vec<_> = phases
        .iter()
        .map(|phase| met(&phase.sets.iter().map(|set| set.1).chain([phase.route]).collect::<Vec<_>>()))
        .collect();
    let mut rules: Vec<usize> = in_phases.iter().chain([&first, &last]).flat_map(BTreeMap::keys).copied().collect();
    rules.sort_unstable();
    rules.dedup();
    for rule in &rules {
        let mut total = first.get(rule).copied().unwrap_or_else(|| graph.number(0));
        if !phases.is_empty() {
            let slot = slots.len();
            slots.push(total);
            total = graph.add(Node::Slot(slot));
            for (phase, met) in phases.iter_mut().zip(&in_phases) {
                phase.sets.extend(met.get(rule).map(|&more| (slot, graph.apply(Add, total, more))));
            }
        }
        outputs.push(last.get(rule).map_or(total, |&more| graph.apply(Add, total, more)));
    }
    (!rules.is_empty()).then_some((plan, rules))
}

/// One way in which a node comes to be needed: its reader is needed, and takes a branch. None is "always".
type Need = (Option<NodeId>, Option<Branch>);

/// What must be so for a reader to work one of its parts out.
enum Branch {
    Holds(NodeId),
    Among(NodeId, StepFunction),
}

/// For each rule, the node that says how many of its probes are met as `roots` are worked out.
///
/// Like the plain evaluator, these nodes look at a condition only where play needs it.
fn probes_met(graph: &mut Graph, probes: &FxHashMap<NodeId, Vec<Probe>>, roots: &[NodeId]) -> BTreeMap<usize, NodeId> {
    let mut search =
        ProbeSearch { graph, probes, seen: FxHashSet::default(), needs: FxHashMap::default(), order: vec![] };
    for &root in roots {
        search.visit(root);
    }
    let ProbeSearch { mut needs, order, .. } = search;
    for root in roots {
        needs.entry(*root).and_modify(|ways| ways.push((None, None)));
    }
    let mut met = BTreeMap::new();
    for id in order.into_iter().rev() {
        let needed = any_of(graph, needs.remove(&id).unwrap_or_default());
        for probe in probes.get(&id).into_iter().flatten() {
            let happens = match probe.against {
                Some(against) => graph.compare(Comparison::Unequal, id, against),
                None => graph.number(1),
            };
            let is_met = needed.map_or(happens, |needed| graph.only_if(needed, happens));
            met.entry(probe.rule).and_modify(|sum| *sum = graph.apply(Add, *sum, is_met)).or_insert(is_met);
        }
        for (part, branch) in branches(&graph[id]) {
            needs.entry(part).and_modify(|ways| ways.push((needed, branch)));
        }
    }
    met
}

/// A search for the nodes that have a probe at or beneath them.
struct ProbeSearch<'a> {
    graph: &'a Graph,
    probes: &'a FxHashMap<NodeId, Vec<Probe>>,
    seen: FxHashSet<NodeId>,
    /// An empty list for each that is found.
    needs: FxHashMap<NodeId, Vec<Need>>,
    /// Each after its parts. Their ids do not say so once best play has replaced a node.
    order: Vec<NodeId>,
}

impl ProbeSearch<'_> {
    fn visit(&mut self, id: NodeId) -> bool {
        if self.seen.insert(id) {
            let mut leads_to_one = self.probes.contains_key(&id);
            for part in self.graph[id].parts() {
                leads_to_one |= deep(|| self.visit(part));
            }
            if leads_to_one {
                self.needs.insert(id, Vec::new());
                self.order.push(id);
            }
        }
        self.needs.contains_key(&id)
    }
}

/// Each part of a node, with the branch that leads to it.
fn branches(node: &Node) -> Vec<(NodeId, Option<Branch>)> {
    let is = |on, label| Some(Branch::Among(on, StepFunction::between(label, label)));
    match *node {
        Node::If(on, then, otherwise) => vec![(on, None), (then, Some(Branch::Holds(on))), (otherwise, is(on, 0))],
        Node::Switch { on, ref cases, otherwise } => {
            let rest = StepFunction::points_over(cases.iter().map(|&(label, _)| (label, label, 0)), 1);
            let cases = cases.iter().map(|&(label, case)| (case, is(on, label)));
            cases.chain([(on, None), (otherwise, Some(Branch::Among(on, rest)))]).collect()
        }
        _ => node.parts().into_iter().map(|part| (part, None)).collect(),
    }
}

/// The node that is 1 if a node is needed in any of these ways. None if it always is.
fn any_of(graph: &mut Graph, ways: Vec<Need>) -> Option<NodeId> {
    if ways.iter().any(|way| matches!(way, (None, None))) {
        return None;
    }
    let mut each = Vec::new();
    for (reader, branch) in ways {
        let taken = branch.map(|branch| match branch {
            Branch::Holds(on) => graph.holds(on),
            Branch::Among(on, labels) => graph.lookup(on, labels),
        });
        each.extend(reader.zip(taken).map(|(reader, taken)| graph.only_if(reader, taken)).or(reader).or(taken));
    }
    each.sort_unstable();
    each.dedup();
    each.into_iter().reduce(|any, way| graph.apply(Max, any, way))
}
