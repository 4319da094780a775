//! The work that a search and its figures may take, and what is left of it.

use crate::eval::Work;

/// In nanoseconds of counted work.
const WHOLE: f64 = 5e10;
/// No figure is cut to fewer trials than this.
pub(super) const FEWEST_TRIALS: u64 = 20;

/// The stages of a search, in order. What one leaves unspent goes to the next.
#[derive(Debug, Clone, Copy)]
pub(super) enum Stage {
    Improving,
    Pruning,
    /// Looking for a reply to the policy when all copy it.
    Countering,
    /// The figures of the game as written, of the policy, and of all copying it.
    Measuring,
    /// The figures of what each line is worth.
    Weighing,
}

impl Stage {
    /// How much of the whole may be spent by its end.
    fn share(self) -> f64 {
        match self {
            Self::Improving => 0.5,
            Self::Pruning => 0.6,
            Self::Countering => 0.75,
            Self::Measuring => 0.93,
            Self::Weighing => 1.0,
        }
    }
}

#[derive(Debug, Default)]
pub(super) struct Allowance {
    spent: f64,
    /// Whether the search left out a policy or a look for want of work.
    pub ran_out: bool,
}

impl Allowance {
    pub fn left(&self, stage: Stage) -> f64 {
        (WHOLE * stage.share() - self.spent).max(0.0)
    }

    /// Whether a search of a game can be of any use. The share of the figures must pay for the fewest trials of their
    /// three games, and then the first pass can try a few policies.
    pub fn suffices_for(work: &Work) -> bool {
        3.0 * (work.building + work.of(FEWEST_TRIALS)) <= WHOLE * (Stage::Measuring.share() - Stage::Countering.share())
    }

    pub fn spend(&mut self, work: f64) {
        self.spent += work;
    }

    /// Spends `work` if so much is left.
    pub fn affords(&mut self, stage: Stage, work: f64) -> bool {
        let affords = work <= self.left(stage);
        self.spent += if affords { work } else { 0.0 };
        self.ran_out |= !affords;
        affords
    }
}
