//! The phases of a skirmish in their order, and the way from one to another.

use crate::bind::{EffectMoment, Effects};
use crate::eval::plan::Route;
use crate::formula::statement::Action;
use crate::games::duel::fight::Order;
use crate::play::routes::PhaseName;

/// The effects of falls, and then attacks out of turn, come between any two phases. Play comes back to these first two.
pub(super) const FALLS: PhaseName = PhaseName::new("falls");
pub(super) const RESUME: PhaseName = PhaseName::new("resume");
pub(super) const START: PhaseName = PhaseName::new("start");
pub(super) const BEFORE_ROUND: PhaseName = PhaseName::new("before the round");
pub(super) const INITIATIVE: PhaseName = PhaseName::new("initiative");
pub(super) const LOTS: PhaseName = PhaseName::new("lots");
pub(super) const TURN: PhaseName = PhaseName::new("turn");
/// Those who are doomed fall.
pub(super) const ROUND_END: PhaseName = PhaseName::new("end of the round");
pub(super) const AFTER_ROUND: PhaseName = PhaseName::new("after the round");
pub(super) const NEW_ROUND: PhaseName = PhaseName::new("new round");
/// As [`TURN`], for the first man of a round that begins within a tick.
pub(super) const FIRST_TURN: PhaseName = PhaseName::new("first turn");
pub(super) const BEFORE_TURN: PhaseName = PhaseName::new("before the turn");
pub(super) const AIM: PhaseName = PhaseName::new("aim");
pub(super) const ATTACK: PhaseName = PhaseName::new("attack");

/// The phases that a skirmish's rules need, in the order in which a tick may pass through them.
#[derive(Debug, Clone)]
pub(super) struct Course {
    pub phases: Vec<PhaseName>,
    pub order: Order,
}

impl Course {
    pub fn new(order: Order, effects: &Effects, has_rolled_copies: bool) -> Self {
        let (each_round, together) = (order == Order::EachRound, order == Order::Together);
        let [before, after] = [EffectMoment::BeforeRound, EffectMoment::AfterRound].map(|at| effects.has(at));
        let (falls, rounds) = (effects.has(EffectMoment::AfterFall), before || after || together);
        let all = [
            (FALLS, falls),
            (RESUME, falls || effects.does(Action::Strike)),
            (START, has_rolled_copies || effects.has(EffectMoment::Start)),
            (BEFORE_ROUND, before && each_round),
            (INITIATIVE, true),
            (LOTS, true),
            (TURN, true),
            (ROUND_END, together),
            (AFTER_ROUND, after),
            (NEW_ROUND, rounds),
            (BEFORE_ROUND, before && !each_round),
            (FIRST_TURN, rounds && !each_round),
            (BEFORE_TURN, effects.has(EffectMoment::BeforeTurn)),
            (AIM, true),
            (ATTACK, true),
        ];
        Self { phases: all.into_iter().filter_map(|(phase, is_needed)| is_needed.then_some(phase)).collect(), order }
    }

    pub fn has(&self, phase: PhaseName) -> bool {
        self.phases.contains(&phase)
    }

    pub fn index(&self, phase: PhaseName) -> usize {
        self.phases.iter().position(|&other| other == phase).expect("play goes only to the phases that it has")
    }

    /// The phase that comes next in the order.
    pub fn after(&self, phase: PhaseName) -> PhaseName {
        self.phases[self.index(phase) + 1]
    }

    /// `wanted`, if the rules need that phase.
    pub fn or(&self, wanted: PhaseName, otherwise: PhaseName) -> PhaseName {
        if self.has(wanted) { wanted } else { otherwise }
    }

    /// None is the end. To go back takes a tick.
    pub fn route(&self, from: PhaseName, to: Option<PhaseName>) -> Route<PhaseName> {
        match to {
            Some(FALLS) if from == FALLS => Route::Stay,
            Some(to) if self.index(to) > self.index(from) => Route::Now(to),
            Some(to) => Route::Next(to),
            None => Route::End,
        }
    }
}
