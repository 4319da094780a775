//! One side's attack in a fight of two, as a phase of a plan.

use super::bound::Fight;
use super::choices;
use super::exchange::Exchange;
use crate::bind::Binder;
use crate::eval::plan::{Phase, Route};
use crate::formula::Arithmetic;
use crate::formula::graph::NodeId;
use crate::play::slots;

/// What an attack sets, and where play goes after it.
pub(super) struct Attack {
    sets: Vec<(usize, NodeId)>,
    route: NodeId,
    pub exchange: Exchange,
}

impl Attack {
    pub fn bind<'r>(fight: &Fight<'r>, binder: &mut Binder<'r>, attacking: [bool; 2]) -> Self {
        let pair = fight.terms.enter(binder, fight.scopes.clone(), &fight.sides, fight.tick, attacking);
        let exchange = Exchange::bind(binder, &fight.terms, pair, &fight.sides, attacking);
        let graph = &mut binder.graph;
        let mut sets = Vec::new();
        for (side, (now, next)) in fight.sides.iter().zip(&exchange.after).enumerate() {
            sets.push((now.ending, next.ending));
            let counters = fight.terms.counters.iter().zip(now.counters.iter().zip(&next.counters));
            let own = counters.filter(|(counter, _)| side == 0 || !counter.is_shared());
            sets.extend(own.map(|(_, (&now, &next))| (now, next)));
            let counts = &fight.chosen[side];
            sets.extend(counts.iter().copied().zip(choices::counted(
                graph,
                &fight.terms.choices,
                &exchange.chosen[side],
                counts,
                None,
            )));
            let Some(blow) = &exchange.blows[side] else { continue };
            sets.push((now.turn, next.turn));
            for (reason, &so_far) in (1..).zip(&fight.skipped[side]) {
                let skips = graph.is(blow.skipped, reason);
                sets.push((so_far, graph.apply(Arithmetic::Add, so_far, skips)));
            }
        }
        let fell = graph.or(exchange.after[0].ending, exchange.after[1].ending);
        let mut over = graph.or(fell, exchange.draw);
        if fight.second_waits {
            let last = graph.is(fight.tick, fight.terms.limit.into());
            over = graph.or(over, last);
        }
        let goes_on = graph.apply_number(Arithmetic::Multiply, exchange.again, 2);
        let route = graph.number_if(over, 1, goes_on);
        Self { sets: slots::sets(graph, sets), route, exchange }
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
