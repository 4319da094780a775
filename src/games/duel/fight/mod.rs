//! A fight between two sides, attack by attack: the order of play that duels, battles and a campaign's bouts share.

mod attack;
mod bound;
mod order;
mod tell;
mod terms;
pub(crate) mod verdict;

use std::rc::Rc;

pub(crate) use bound::Fight;
use bound::slot_of;
use indexmap::IndexSet;
pub(crate) use tell::Teller;
pub(crate) use terms::{FightTerms, MAX_STEPS, Standing, bind_outcome};
use terms::{LOST, bind_facts};

use crate::bind::{Binder, Scope, ScopeId, ScopeType};
use crate::eval::plan::Plan;
use crate::formula::Arithmetic;
use crate::formula::graph::{Graph, Node, NodeId};

impl<'r> Fight<'r> {
    /// Binds the rules of the table that both holders play.
    pub fn bind(binder: &mut Binder<'r>, scopes: [Scope<'r>; 2]) -> Self {
        Self::bind_with(binder, scopes, false)
    }

    /// The same fight on other dice. Where the sides alternate, the second waits a tick before he strikes first. Then
    /// the same side attacks in every lane, and a small batch takes half as many steps.
    pub fn bind_in_step(binder: &mut Binder<'r>, scopes: [Scope<'r>; 2]) -> Self {
        Self::bind_with(binder, scopes, true)
    }

    fn bind_with(binder: &mut Binder<'r>, mut scopes: [Scope<'r>; 2], may_wait: bool) -> Self {
        scopes[1].side = 1;
        let referee = binder.enter(scopes[0].clone());
        binder[referee].tiers.clear();
        let mut terms = FightTerms::new(binder, &scopes, referee);
        let (starts, mut slots) = (start(binder, &scopes, &terms), Vec::new());
        let (zero, mut firsts) = (binder.graph.number(0), Vec::new());
        for (name, value_type) in &mut terms.counters {
            let first = binder.value(starts[0], name);
            *value_type = binder.names.of_counter(first.value_type);
            let second = binder.value(starts[1], name);
            firsts.push([first.id, binder.check_type(starts[1], name, second, *value_type)]);
        }
        let mut slot = |start: NodeId| {
            slots.push(start);
            binder.graph.add(Node::Slot(slots.len() - 1))
        };
        let sides = [0, 1].map(|side| Standing {
            counters: firsts.iter().map(|first| slot(first[side])).collect(),
            turn: slot(zero),
            ending: slot(zero),
        });
        let first = slot(zero);
        let order = order::Order::bind(binder, referee);
        let second_waits = may_wait && order == order::Order::Alternate;
        let mut tick = binder.graph.add(Node::Tick);
        if second_waits {
            let waited = binder.graph.is(first, 2);
            tick = binder.graph.apply(Arithmetic::Subtract, tick, waited);
        }
        let ends = terms.aftermath(binder, scopes.clone(), &sides, tick);
        let teller = Teller::new(&terms, &sides, tick);
        let mut fight =
            Self { terms, scopes, sides, first, tick, second_waits, slots, phases: Vec::new(), starts, ends, teller };
        fight.phases = order::phases(&mut fight, binder, order);
        ends.into_iter().for_each(|who| fight.check_names(binder, who));
        fight
    }

    fn check_names(&self, binder: &mut Binder, who: ScopeId) {
        binder.check_keys(who);
        for (name, entry) in binder[who].entries("next") {
            binder.check_counter(who, name, entry);
        }
    }

    /// Every node that play works out.
    pub fn roots(&self) -> Vec<NodeId> {
        Plan { slots: self.slots.clone(), phases: self.phases.clone(), ..Plan::default() }.roots().collect()
    }

    pub fn plan(&self, graph: Graph, outputs: Vec<NodeId>) -> Plan {
        let mut plan = Plan {
            graph,
            slots: self.slots.clone(),
            phases: self.phases.clone(),
            limit: self.terms.limit + u32::from(self.second_waits),
            outputs,
            watch: None,
        };
        // These two keep themselves up, whether or not anything reads them.
        for kept in [self.sides[0].turn, self.sides[1].turn, self.first] {
            let (slot, phases) = (slot_of(&plan.graph, kept), plan.phases.clone());
            plan.phases.iter_mut().for_each(|phase| phase.sets.retain(|set| set.0 != slot));
            if plan.graph.reached(plan.roots(), &[]).contains(&kept) {
                plan.phases = phases;
            }
        }
        plan
    }

    /// 1 if nobody had fallen when the limit on attacks was reached.
    pub fn capped(&self, graph: &mut Graph) -> NodeId {
        let fell = graph.or(self.sides[0].ending, self.sides[1].ending);
        let last = graph.is(self.tick, self.terms.limit.into());
        graph.number_if(fell, 0, last)
    }
}

/// Both sides before the first attack, where each counter is what it starts at.
fn start<'r>(binder: &mut Binder<'r>, scopes: &[Scope<'r>; 2], terms: &FightTerms) -> [ScopeId; 2] {
    let starting: Rc<IndexSet<String>> = Rc::new(terms.counters.iter().map(|counter| counter.0.clone()).collect());
    let (zero, mut scopes) = (binder.graph.number(0), scopes.clone());
    for scope in &mut scopes {
        scope.starting = starting.clone();
        scope.keyed_fact(LOST, zero);
        bind_facts(&mut binder.graph, scope, zero, zero, false);
    }
    let unhurt = binder.enter_pair(scopes.clone());
    for (scope, who) in scopes.iter_mut().zip(unhurt) {
        let lost = if scope.scope_type == ScopeType::Army {
            let points = binder.within(who, "unit_points", 1..=i64::MAX);
            binder.graph.choose(points, zero, zero)
        } else {
            let start = binder.enter_within(who, "duel_start");
            for (key, range) in [("health", 1..=i64::MAX), ("starting_wounds", 0..=99)] {
                let checked = binder.within(who, key, range);
                binder[start].fact(key, checked);
            }
            binder.number(start, "lost")
        };
        scope.keyed_fact(LOST, lost);
    }
    binder.enter_pair(scopes)
}
