//! The numbers that every campaign keeps. A member is a man, a group his stable, and a trial the arena.

use crate::play::population::{Field, fields};

fields! {
    Member: TYPE, ID, SKILL, WOUNDS, ACCOLADES, STREAK, BOUTS,
        /// He rolled `healing` last time, and has not been wounded since.
        MENDING,
        /// His bouts and wins in this campaign, which no rule reads.
        ENTERED, WINS,
        /// Whether he has fought at these games, and in this round: 0, or else 1 and 2 for a win.
        HAS_FOUGHT, RESULT;
    Group: PREFERS, BERTHS, HONOURS, RUDII, SIZE, PLACE, FOUGHT, VICTORIES, DEFEATS, SCORE,
        /// How many of its men are of its preferred type, and how many are specialists.
        PREFERRED, SPECIALISTS, MAX_SPECIALISTS,
        /// How many men it may still buy: one for each that left at these games.
        PURCHASES,
        BUYING_PREFERRED, FAILURES, MAX_FAILURES;
    Trial: GAME, ROUND, LAST_ID,
        /// How the men who are joining came.
        ORIGIN;
    Encounter:
        /// 0, or else one more than the index of the ending that he fell by.
        ENDING,
        ATTACKS, TURN, DEALT, CAPPED,
        /// 0, or else one more than the rank at which he appealed.
        APPEAL,
        DEAD, ACCOLADE,
        /// A [`Fate`].
        FATE,
        /// Of a bout that was fought at the table: his wounds after it, and 0 if the crowd is still to be rolled
        /// for, or else 1 if he was put to death and 2 if he was spared, or [`UNFOUGHT`].
        WOUNDS_AFTER, VERDICT;
}

/// The [`VERDICT`] of both men of a bye or a forfeit, of which nobody dies and for which nobody appeals.
pub(crate) const UNFOUGHT: i64 = 3;

/// What play counts for a stable at each games, by the word that reads it.
pub(crate) const STABLES_RECORD: [(&str, Field); 5] =
    [("size", SIZE), ("place", PLACE), ("fought", FOUGHT), ("victories", VICTORIES), ("defeats", DEFEATS)];

/// Whether a man stays, or else how he leaves.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Fate {
    Stays,
    Killed,
    PutToDeath,
    Freed,
    Retired,
    Perished,
}

impl Fate {
    pub const ALL: [Self; 6] =
        [Self::Stays, Self::Killed, Self::PutToDeath, Self::Freed, Self::Retired, Self::Perished];
    pub const LABELS: [&str; 6] = ["alive", "killed", "put_to_death", "freed", "retired", "perished"];

    pub fn is_death_in_a_bout(self) -> bool {
        matches!(self, Self::Killed | Self::PutToDeath)
    }

    pub fn is_death(self) -> bool {
        self.is_death_in_a_bout() || self == Self::Perished
    }
}
