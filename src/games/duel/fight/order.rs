//! Who attacks when.

use crate::bind::{Binder, ScopeId};
use crate::play::routes::PhaseName;

/// The phases of a fight of two. Each side has an attack that opens a round, and one that answers.
pub(super) const INITIATIVE: PhaseName = PhaseName::new("initiative");
pub(super) const COIN: PhaseName = PhaseName::new("coin");
pub(super) const ATTACK: PhaseName = PhaseName::new("attack");
const ANSWER: PhaseName = PhaseName::new("answer");

/// How two fighters take turns to attack, as the rule `order` sets it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Order {
    Alternate,
    EachRound,
    Contested,
    Together,
}

/// A phase of a fight in which one side attacks, or both at once.
pub(super) struct AttackTurn {
    pub name: PhaseName,
    pub attacking: [bool; 2],
    /// The phase that follows, unless the fight is over or he attacks again.
    pub then: PhaseName,
}

impl Order {
    pub fn bind(binder: &mut Binder, referee: ScopeId) -> Self {
        let names = ["alternate", "each_round", "contested", "together"];
        [Self::Alternate, Self::EachRound, Self::Contested, Self::Together]
            [binder.choice(referee, "order", "order", &names)]
    }

    pub(super) fn turns(self) -> Vec<AttackTurn> {
        let of_each = |name: PhaseName, then: fn(usize) -> PhaseName| {
            [0, 1].map(|side| AttackTurn {
                name: name.of_side(side),
                attacking: [side == 0, side == 1],
                then: then(1 - side),
            })
        };
        match self {
            Self::Alternate => of_each(ATTACK, |foe| ATTACK.of_side(foe)).into(),
            Self::EachRound => {
                of_each(ATTACK, |foe| ANSWER.of_side(foe)).into_iter().chain(of_each(ANSWER, |_| INITIATIVE)).collect()
            }
            Self::Contested => of_each(ATTACK, |_| INITIATIVE).into(),
            Self::Together => vec![AttackTurn { name: ATTACK, attacking: [true; 2], then: ATTACK }],
        }
    }
}
