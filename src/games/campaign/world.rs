//! Some hundreds of campaigns that advance in step: their men, and the time.

use rand::SeedableRng;
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::dice::Key;
use crate::play::population::{Population, Seat};

/// The purpose of a roll in a campaign. It is hashed into the dice's key, so that each purpose rolls its own dice.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum DiceStream {
    Founding,
    Choosing,
    Blackballing,
    Enrolling,
    Standing,
    Muster,
    Match,
    Pairing,
    Bout,
    MansCounters,
    StablesCounters,
    ArenasCounters,
    Perishing,
    Market,
    Bid,
    Recovery,
    Recruiting,
    Ending,
    Arriving,
    Joining,
    BeforeGames,
    BeforeVerdict,
    AfterBout,
    AfterGames,
}

/// The men, stables and arenas of a block of campaigns, and the games and round that they have reached.
pub(crate) struct World {
    pub population: Population,
    /// The number of the current games. It and `round` are 0 while the stables are founded.
    pub game: u64,
    pub round: u64,
}

/// How a man came to his stable.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum ManOrigin {
    Founding,
    Roster,
    Bought,
    Recruited,
    Arrived,
}

impl ManOrigin {
    pub const LABELS: [&str; 5] = ["founding", "roster", "bought", "recruited", "arrived"];
}

impl World {
    /// The number of an occasion in this round. Its low 31 bits are left for whoever rolls.
    #[inline]
    pub fn occasion(&self, stream: DiceStream) -> u64 {
        (stream as u64) << 59 | self.game << 45 | self.round << 31
    }

    /// The dice of one occasion in a campaign, for the stable, man or bout with this number.
    #[inline]
    pub fn key(&self, campaign: usize, stream: DiceStream, number: u64) -> Key {
        self.population.keys()[campaign].within(self.occasion(stream) | number)
    }

    #[inline]
    pub fn campaign(&self, seat: Seat) -> usize {
        self.population.per_trial.place(seat)
    }

    /// What draws a stable's types for the `nth` time on an occasion.
    #[inline]
    pub fn lots(&self, stable: Seat, stream: DiceStream, nth: u64) -> Xoshiro256PlusPlus {
        let number = nth << 3 | self.population.per_trial.row(stable) as u64;
        Xoshiro256PlusPlus::seed_from_u64(self.key(self.campaign(stable), stream, number).0)
    }
}
