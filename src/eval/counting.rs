//! A second plan, which plays the same trial and counts how often each of its graph's probes is met.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::plan::Plan;
use crate::dice::Comparison;
use crate::formula::Arithmetic::Add;
use crate::formula::graph::{Graph, Node, NodeId, Probe};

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

/// For each rule, the node that says how many of its probes are met as `roots` are worked out.
fn probes_met(graph: &mut Graph, probes: &FxHashMap<NodeId, Vec<Probe>>, roots: &[NodeId]) -> BTreeMap<usize, NodeId> {
    let mut met = BTreeMap::new();
    for (id, needed) in graph.needs(roots, &|id| probes.contains_key(&id), false) {
        for probe in &probes[&id] {
            let happens = match probe.against {
                Some(against) => graph.compare(Comparison::Unequal, id, against),
                None => graph.number(1),
            };
            let is_met = needed.map_or(happens, |needed| graph.only_if(needed, happens));
            met.entry(probe.rule).and_modify(|sum| *sum = graph.apply(Add, *sum, is_met)).or_insert(is_met);
        }
    }
    met
}
