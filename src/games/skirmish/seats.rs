//! The men who act in a phase, picked by their seats, and how what befalls them comes back to their own slots.

use super::field::{Combatants, GROUPS, NONE};
use crate::bind::{Binder, Scope};
use crate::dice::Comparison;
use crate::formula::graph::{Graph, NodeId};
use crate::play::builder::FighterState;
use crate::play::effects::{Participant, Stage};

/// The man whose turn it is, and his foe if he has one yet; or nobody, at a moment for everyone.
pub(super) struct Seated<'r> {
    pub seats: Vec<NodeId>,
    pub men: Vec<(Scope<'r>, FighterState)>,
}

impl<'r> Seated<'r> {
    pub fn new(binder: &mut Binder<'r>, field: &Combatants<'r>, seats: &[NodeId]) -> Self {
        Self { seats: seats.into(), men: seats.iter().map(|&seat| field.man_at(binder, seat)).collect() }
    }

    /// 1 if the man in a seat is none of these.
    pub fn is_another(&self, graph: &mut Graph, seat: NodeId) -> NodeId {
        let mut is_another = graph.number(1);
        for &taken in &self.seats {
            let differs = graph.compare(Comparison::Unequal, taken, seat);
            is_another = graph.and(is_another, differs);
        }
        is_another
    }

    /// These men and then everyone, with how each stands. The others are left out where no effect can reach them.
    pub fn stage(
        &self,
        binder: &mut Binder<'r>,
        field: &Combatants<'r>,
        attacks: NodeId,
        is_attack: bool,
    ) -> (Stage<'r>, Vec<FighterState>) {
        let (mut men, mut states) = (Vec::new(), Vec::new());
        for (role, ((scope, state), &seat)) in self.men.iter().zip(&self.seats).enumerate() {
            let (mut scope, graph) = (scope.clone(), &mut binder.graph);
            scope.side = role;
            field.terms.stand(graph, &mut scope, state, attacks, is_attack && role == 0);
            if !is_attack {
                scope.keyed_fact("hurt", graph.number(0));
            }
            let side = graph.lookup(seat, field.cast.by_man(|man| man.side));
            men.push(Participant { scope, side, seat, is_there: graph.number(1), foe: is_attack.then(|| 1 - role) });
            states.push(state.clone());
        }
        let needs_all = self.seats.is_empty() || (!field.terms.effects.all.is_empty() && binder.rules.mentions(GROUPS));
        for (index, man) in field.men.iter().enumerate().filter(|_| needs_all) {
            let scope = field.bystander(binder, index, attacks);
            let [side, seat] = [field.cast.men[index].side, index].map(|number| binder.graph.number(number as i64));
            men.push(Participant { scope, side, seat, is_there: self.is_another(&mut binder.graph, seat), foe: None });
            states.push(man.standing.clone());
        }
        (Stage { men, leader: Some(0) }, states)
    }

    /// How every man stands, where those of [`Self::stage`] stand as `after`.
    pub fn everyone_after(&self, graph: &mut Graph, field: &Combatants, after: &[FighterState]) -> Vec<FighterState> {
        let (seated, others) = after.split_at(self.seats.len());
        let mut everyone = if others.is_empty() { field.states() } else { others.to_vec() };
        let Some(first) = seated.first() else { return everyone };
        let slots = field.states();
        for (part, value) in first.values().enumerate() {
            let of = |state: &FighterState| state.values().nth(part).expect("all men have the same parts");
            let movers = self.seats.iter().zip(&self.men).zip(seated);
            let movers =
                movers.map(|((&seat, (_, before)), after)| (changed(graph, seat, of(before), of(after)), of(after)));
            let movers: Vec<_> = movers.collect();
            // A shared counter is one slot for everyone.
            let is_shared = of(&slots[0]) == of(&slots[1]);
            for (own, man) in everyone.iter_mut().filter_map(|state| state.values_mut().nth(part)).zip(0..) {
                *own = if is_shared { value } else { by_role(graph, movers.iter().copied(), man, *own) };
            }
        }
        everyone
    }
}

/// His seat if a value of his changes, and else nobody's. Where it never does, no man's slot need look.
pub(super) fn changed(graph: &mut Graph, seat: NodeId, before: NodeId, after: NodeId) -> NodeId {
    let stays = graph.compare(Comparison::Equal, before, after);
    graph.number_if(stays, NONE, seat)
}

/// The value that goes with the one of some seats that is his, or else `otherwise`.
pub(super) fn by_role(
    graph: &mut Graph,
    movers: impl IntoIterator<Item = (NodeId, NodeId)>,
    man: i64,
    otherwise: NodeId,
) -> NodeId {
    movers.into_iter().fold(otherwise, |otherwise, (seat, value)| {
        let is_his = graph.is(seat, man);
        graph.choose(is_his, value, otherwise)
    })
}
