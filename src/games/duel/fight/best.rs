//! A fight in which someone plays his best, as the solver is asked it.

use super::pair::Fight;
use crate::bind::Binder;
use crate::eval::plan::Plan;
use crate::formula::Arithmetic;
use crate::play::best::{BestPlayPlan, VisibleWord, WordSource};
use crate::play::open_cast::OpenCast;

/// None if no policy is `best`. `plan` is the fight's.
pub(super) fn unsolved(fight: &Fight, plan: &mut Plan, binder: &Binder) -> Option<BestPlayPlan> {
    let cast = OpenCast::new(binder, &fight.terms, &fight.builder, &fight.sides)?;
    let mut turns = Vec::new();
    for name in fight.builder.phase_names() {
        let wins = fight.outcomes.get(&name).map(|after| fight.wins(&mut plan.graph, after));
        let stake = wins.map(|[first, second]| plan.graph.apply(Arithmetic::Subtract, first, second));
        turns.push(cast.decisions(&mut plan.graph, fight.choosings.get(&name).map_or(&[], Vec::as_slice), stake));
    }
    let attacking = |side: usize| {
        let attacks = fight
            .builder
            .phase_names()
            .map(|name| fight.exchanges.get(&name).is_some_and(|it| it.blows[side].is_some()));
        vec![VisibleWord { word: "attacking".to_owned(), seen: WordSource::Truth(attacks.map(i64::from).collect()) }]
    };
    let clocks = fight.sides.iter().map(|side| fight.builder.index_of(side.count)).collect();
    Some(cast.unsolved(plan, turns, clocks, attacking))
}
