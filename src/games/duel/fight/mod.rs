//! A fight between two sides, attack by attack: the order of play that duels, battles and a campaign's bouts share.

mod attack;
mod best;
mod bound;
pub(crate) mod choices;
pub(crate) mod exchange;
mod idle_rolls;
mod order;
pub(crate) mod players;
mod tell;
mod terms;
#[cfg(test)]
mod tests;
pub(crate) mod verdict;

pub(crate) use bound::Fight;

pub(crate) use order::Order;
pub(crate) use tell::Teller;
pub(crate) use terms::{FightTerms, MAX_STEPS, Standing, bind_outcome, check_names};

use crate::bind::{Binder, Scope, ScopeId};
use crate::eval::plan::Plan;
use crate::formula::Arithmetic;
use crate::formula::graph::{Graph, Node, NodeId};
use crate::play::slots::slot_of;

/// How a fight is fitted to the game that it is part of.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Fitting {
    /// Where the sides alternate, the second waits a tick before he strikes first. Then the same side attacks in
    /// every lane, and a small batch takes half as many steps. Only the dice differ.
    pub in_step: bool,
    /// In place of `max_attacks`: a key, and the attacks that it allows.
    pub limit: Option<(&'static str, u32)>,
    /// Whether a policy may be `best`.
    pub is_solved: bool,
}

impl<'r> Fight<'r> {
    /// Binds the rules of the table that both holders play.
    pub fn bind(binder: &mut Binder<'r>, mut scopes: [Scope<'r>; 2], fitting: Fitting) -> Self {
        scopes[1].side = 1;
        let referee = binder.enter(scopes[0].clone());
        binder[referee].tiers.clear();
        let limit = fitting
            .limit
            .unwrap_or_else(|| ("max_attacks", binder.constant(referee, "max_attacks", 1..=MAX_STEPS) as u32));
        let mut terms = FightTerms::new(binder, &scopes, limit);
        terms.is_solved = fitting.is_solved;
        let starts = terms.start(binder, scopes.to_vec(), |binder, scopes| {
            binder.enter_pair(scopes.try_into().expect("two were given")).into()
        });
        let firsts = terms.counters.first_values(binder, &starts);
        let zero = binder.graph.number(0);
        let mut slots = Vec::new();
        let mut slot = |start: NodeId| {
            slots.push(start);
            binder.graph.add(Node::Slot(slots.len() - 1))
        };
        let mut standing = |firsts: &[NodeId], other: Option<&Standing>| {
            let counters = terms.counters.iter().zip(firsts).enumerate().map(|(index, (counter, &first))| {
                other.filter(|_| counter.is_shared()).map_or_else(|| slot(first), |other| other.counters[index])
            });
            Standing { counters: counters.collect(), turn: slot(zero), ending: slot(zero) }
        };
        let leader = standing(&firsts[0], None);
        let follower = standing(&firsts[1], Some(&leader));
        let sides = [leader, follower];
        let first = slot(zero);
        let skipped = [(); 2].map(|()| terms.skips.iter().map(|_| slot(zero)).collect());
        let chosen = [(); 2].map(|()| (0..choices::option_count(&terms.choices)).map(|_| slot(zero)).collect());
        let order = Order::bind(binder, referee);
        let second_waits = fitting.in_step && order == Order::Alternate;
        let mut tick = binder.graph.add(Node::Tick);
        if second_waits {
            let waited = binder.graph.is(first, 2);
            tick = binder.graph.apply(Arithmetic::Subtract, tick, waited);
        }
        let ends = terms.aftermath(binder, scopes.clone(), &sides, tick);
        let teller = Teller::new(&terms, &sides, tick);
        let starts = [starts[0], starts[1]];
        let phases = Vec::new();
        let mut fight = Self {
            terms,
            scopes,
            sides,
            first,
            tick,
            second_waits,
            may_strike_again: false,
            skipped,
            chosen,
            slots,
            phases,
            starts,
            ends,
            teller,
        };
        fight.phases = order::phases(&mut fight, binder, order);
        ends.into_iter().for_each(|who| check_names(binder, who));
        fight
    }

    /// Both sides while nobody attacks.
    pub fn between_attacks(&self, binder: &mut Binder<'r>) -> [ScopeId; 2] {
        self.terms.enter(binder, self.scopes.clone(), &self.sides, self.tick, [false; 2])
    }

    /// Every node that play works out.
    pub fn roots(&self) -> Vec<NodeId> {
        Plan { slots: self.slots.clone(), phases: self.phases.clone(), ..Plan::default() }.roots().collect()
    }

    pub fn plan(&self, graph: Graph, outputs: Vec<NodeId>) -> Plan {
        let limit = self.terms.limit + u32::from(self.second_waits);
        let mut plan =
            Plan { graph, slots: self.slots.clone(), phases: self.phases.clone(), limit, outputs, ..Plan::default() };
        let tallies = self.skipped.iter().chain(&self.chosen).flatten();
        plan.tallies = tallies.map(|&tally| slot_of(&plan.graph, tally)).collect();
        let counts = [self.sides[0].turn, self.sides[1].turn, self.first].map(|count| slot_of(&plan.graph, count));
        plan.drop_unread(&[&counts[..], &plan.tallies].concat());
        plan
    }

    /// 1 if nobody had fallen when the limit on attacks was reached.
    pub fn capped(&self, graph: &mut Graph) -> NodeId {
        let fell = graph.or(self.sides[0].ending, self.sides[1].ending);
        let last = graph.is(self.tick, self.terms.limit.into());
        graph.number_if(fell, 0, last)
    }
}
