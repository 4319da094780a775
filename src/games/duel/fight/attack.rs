//! One attack: who falls, whether play goes on, and what the counters become.

use super::tell::Blow;
use super::{Fight, slot_of};
use crate::bind::{Binder, ScopeId, TypedNode};
use crate::eval::plan::{Phase, Route};
use crate::formula::graph::NodeId;

/// One side's attack as a phase of a plan.
pub(super) struct Attack {
    sets: Vec<(usize, NodeId)>,
    route: NodeId,
    pub blows: [Blow; 2],
}

impl Attack {
    pub fn bind<'r>(fight: &Fight<'r>, binder: &mut Binder<'r>, attacking: [bool; 2]) -> Self {
        let pair = fight.terms.enter(binder, fight.scopes.clone(), &fight.sides, fight.tick, attacking);
        let endings = pair.map(|who| ending(fight, binder, who));
        let mut sets = Vec::new();
        for (side, (who, standing)) in pair.into_iter().zip(&fight.sides).enumerate() {
            sets.push((standing.ending, endings[side]));
            for ((name, value_type), &id) in fight.terms.counters.iter().zip(&standing.counters) {
                sets.push((
                    id,
                    binder.value_or(who, &format!("next.{name}"), TypedNode { id, value_type: *value_type }),
                ));
            }
            sets.extend(attacking[side].then(|| (standing.turn, binder.number(who, "turn"))));
        }

        let attackers: Vec<ScopeId> =
            pair.into_iter().zip(attacking).filter(|side| side.1).map(|side| side.0).collect();
        let mut over = binder.graph.or(endings[0], endings[1]);
        for &who in &attackers {
            let draw = binder.holds(who, "draw");
            over = binder.graph.or(over, draw);
        }
        if fight.second_waits {
            let last = binder.graph.is(fight.tick, fight.terms.limit.into());
            over = binder.graph.or(over, last);
        }
        let mut goes_on = binder.graph.number(0);
        if let [alone] = attackers[..] {
            let again = binder.holds(alone, "again");
            goes_on = binder.graph.number_if(again, 2, goes_on);
        }
        let route = binder.graph.number_if(over, 1, goes_on);

        let blows = [0, 1].map(|side| Blow::new(binder, pair[side], attacking[side]));
        Self { sets: sets.into_iter().map(|(slot, next)| (slot_of(&binder.graph, slot), next)).collect(), route, blows }
    }

    /// The attack as phase number `own`, after which play goes on at `then`.
    pub fn phase(&self, own: usize, then: usize) -> Phase {
        Phase {
            sets: self.sets.clone(),
            route: self.route,
            routes: vec![Route::Next(then), Route::End, Route::Next(own)],
        }
    }
}

/// One more than the index of the first ending that holds for him, or else 0.
fn ending(fight: &Fight, binder: &mut Binder, who: ScopeId) -> NodeId {
    let none = binder.graph.number(0);
    let holds: Vec<NodeId> =
        fight.terms.endings.iter().map(|name| binder.value_or(who, &format!("endings.{name}"), none.into())).collect();
    holds
        .into_iter()
        .enumerate()
        .rfold(none, |later, (index, holds)| binder.graph.number_if(holds, index as i64 + 1, later))
}
