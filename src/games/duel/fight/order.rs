//! Who attacks when, and where the moments of effects lie between the attacks.

use crate::bind::{Binder, EffectMoment, Effects, ScopeId};
use crate::eval::plan::Route;
use crate::formula::statement::Action;
use crate::play::routes::PhaseName;

/// The phases of a fight of two. Each side has an attack that opens a round, and one that answers.
pub(super) const INITIATIVE: PhaseName = PhaseName::new("initiative");
pub(super) const COIN: PhaseName = PhaseName::new("coin");
pub(super) const OUT_OF_TURN: PhaseName = PhaseName::new("out of turn");
const ATTACK: [PhaseName; 2] = [PhaseName::new("before the attack"), PhaseName::new("attack")];
const ANSWER: [PhaseName; 2] = [PhaseName::new("before the answer"), PhaseName::new("answer")];
const START: PhaseName = PhaseName::new("start");
const BEFORE_ROUND: PhaseName = PhaseName::new("before the round");
const AFTER_ROUND: PhaseName = PhaseName::new("after the round");

/// How two fighters take turns to attack, as the rule `order` sets it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Order {
    Alternate,
    EachRound,
    Contested,
    Together,
}

/// The phases of a fight in their order, each with where play goes from it if nothing intervenes.
#[derive(Debug, Clone)]
pub(super) struct Course {
    pub legs: Vec<Leg>,
    /// Where play goes once each side has won the initiative.
    pub openings: [PhaseName; 2],
}

/// One phase of a [`Course`].
#[derive(Debug, Clone, Copy)]
pub(super) struct Leg {
    pub name: PhaseName,
    pub part: Part,
    pub then: Goal,
}

/// What happens in a phase. The flags say which sides act.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Part {
    Effects(EffectMoment, [bool; 2]),
    Initiative,
    Attack([bool; 2]),
    /// An attack that an effect has handed to a side.
    OutOfTurn(usize),
}

/// A phase that play is to go on with.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Goal {
    pub phase: PhaseName,
    pub begins_round: bool,
}

/// Where a phase lies in its tick. Each tick has one attack, unless the fight ends before it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Timing {
    BeforeTheAttack,
    Attack,
    AfterTheAttack,
}

impl Order {
    pub fn bind(binder: &mut Binder, referee: ScopeId) -> Self {
        let names = ["alternate", "each_round", "contested", "together"];
        [Self::Alternate, Self::EachRound, Self::Contested, Self::Together]
            [binder.choice(referee, "order", "order", &names)]
    }
}

impl Part {
    pub fn timing(self) -> Timing {
        match self {
            Self::Effects(EffectMoment::AfterRound, _) => Timing::AfterTheAttack,
            Self::Effects(..) | Self::Initiative => Timing::BeforeTheAttack,
            Self::Attack(_) | Self::OutOfTurn(_) => Timing::Attack,
        }
    }
}

impl From<PhaseName> for Goal {
    fn from(phase: PhaseName) -> Self {
        Self { phase, begins_round: false }
    }
}

impl Course {
    /// Sides that alternate need a phase for the answer only if something `counts_rounds`.
    pub fn new(order: Order, effects: &Effects, counts_rounds: bool) -> Self {
        use EffectMoment::{AfterRound, BeforeRound, BeforeTurn, Start};
        let or_else = |at, phase: PhaseName, next: PhaseName| if effects.has(at) { phase } else { next };
        let turn = |[before, attack]: [PhaseName; 2], side| or_else(BeforeTurn, before, attack).of_side(side);
        // Sides that alternate keep to the one who opened, so each opener has rounds of his own.
        let openers = if order == Order::Alternate { 0..2 } else { 0..1 };
        let in_round = |opener| {
            if matches!(order, Order::Alternate | Order::Together) { turn(ATTACK, opener) } else { INITIATIVE }
        };
        let round = |opener| or_else(BeforeRound, BEFORE_ROUND.of_side(opener), in_round(opener));
        let next_round = |opener| Goal { phase: round(opener % openers.end), begins_round: true };
        let round_is_over = |opener: usize| match effects.has(AfterRound) {
            true => AFTER_ROUND.of_side(opener % openers.end).into(),
            false => next_round(opener),
        };
        let has_answers = order == Order::EachRound
            || (order == Order::Alternate && (counts_rounds || effects.has(BeforeRound) || effects.has(AfterRound)));
        let mut turns: Vec<([PhaseName; 2], usize, Goal)> = Vec::new();
        for side in 0..if order == Order::Together { 1 } else { 2 } {
            turns.push(match order {
                _ if has_answers => (ATTACK, side, turn(ANSWER, 1 - side).into()),
                Order::Alternate => (ATTACK, side, turn(ATTACK, 1 - side).into()),
                _ => (ATTACK, side, round_is_over(side)),
            });
        }
        turns.extend((0..2).filter(|_| has_answers).map(|side| (ANSWER, side, round_is_over(1 - side))));
        let acting = |side: usize| [0, 1].map(|it| it == side || order == Order::Together);

        let of_all = |at, name, then| Leg { name, part: Part::Effects(at, [true; 2]), then };
        let mut legs = vec![of_all(Start, START, if order == Order::Alternate { INITIATIVE } else { round(0) }.into())];
        legs.extend(openers.clone().map(|side| of_all(BeforeRound, BEFORE_ROUND.of_side(side), in_round(side).into())));
        if order != Order::Together {
            let initiative = Leg { name: INITIATIVE, part: Part::Initiative, then: INITIATIVE.into() };
            legs.insert(if order == Order::Alternate { 1 } else { 2 }, initiative);
        }
        for &([before, attack], side, _) in &turns {
            let part = Part::Effects(BeforeTurn, acting(side));
            legs.push(Leg { name: before.of_side(side), part, then: attack.of_side(side).into() });
        }
        for &([_, attack], side, then) in &turns {
            legs.push(Leg { name: attack.of_side(side), part: Part::Attack(acting(side)), then });
        }
        for side in (0..2).filter(|_| effects.does(Action::Strike)) {
            legs.push(Leg { name: OUT_OF_TURN.of_side(side), part: Part::OutOfTurn(side), then: turns[0].2 });
        }
        legs.extend(openers.clone().map(|side| of_all(AfterRound, AFTER_ROUND.of_side(side), next_round(side))));
        legs.retain(|leg| !matches!(leg.part, Part::Effects(at, _) if !effects.has(at)));
        Self {
            legs,
            openings: [0, 1].map(|side| if order == Order::Alternate { round(side) } else { turn(ATTACK, side) }),
        }
    }

    /// Every goal that play may be on its way to when something intervenes.
    pub fn goals(&self) -> Vec<Goal> {
        let mut goals = Vec::new();
        for leg in self.legs.iter().filter(|leg| leg.part != Part::Initiative) {
            let again = matches!(leg.part, Part::Attack(_)).then(|| leg.name.into());
            goals.extend([leg.then].into_iter().chain(again).filter(|goal| !goals.contains(goal)).collect::<Vec<_>>());
        }
        goals
    }

    /// The way from a phase of some timing to another phase.
    pub fn route(&self, from: Timing, to: PhaseName) -> Route<PhaseName> {
        let timing = self.legs.iter().find(|leg| leg.name == to).map(|leg| leg.part.timing());
        if from == Timing::BeforeTheAttack || Some(from) < timing { Route::Now(to) } else { Route::Next(to) }
    }
}
