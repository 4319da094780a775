//! Some hundreds of campaigns that advance in step: their men, and the time.

use rand::SeedableRng;
use rand_xoshiro::Xoshiro256PlusPlus;

use super::fields::ID;
use crate::dice::{Key, fold_text};
use crate::names::plain;
use crate::play::population::{Level, NamedDice, Population, Seat};

/// The lowest of the bits by which an effect's occasion says whether men, stables or arenas roll.
pub(super) const LEVEL_SHIFT: u32 = 28;
const STREAM_SHIFT: u32 = 59;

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

/// Who rolls alone on an occasion.
fn level_of(occasion: u64) -> Level {
    use DiceStream::*;
    let is_of = |streams: &[DiceStream]| streams.iter().any(|&stream| stream as u64 == occasion >> STREAM_SHIFT);
    if is_of(&[Joining, BeforeGames, BeforeVerdict, AfterBout, AfterGames]) {
        [Level::Member, Level::Group, Level::Trial, Level::Encounter][(occasion >> LEVEL_SHIFT & 3) as usize]
    } else if is_of(&[Enrolling, Muster, MansCounters, Perishing, Recovery]) {
        Level::Member
    } else {
        Level::Group
    }
}

impl World {
    /// From now on each roll follows the name of its man or stable, as at a real table. `men` has each `id` from 1 on.
    pub fn roll_by_name<'a>(&mut self, men: &[String], stables: impl Iterator<Item = &'a str>) {
        let men = men.iter().map(|name| fold_text(0, &plain(name))).collect();
        let stables = stables.map(|name| fold_text(1, &plain(name))).collect();
        self.population.named_dice = Some(Box::new(NamedDice::new(ID, men, stables, level_of)));
    }

    /// The dice of a man's `nth` bout at these games, in whichever round it is fought.
    pub fn key_of_bout(&self, man: &str, nth: u64) -> Key {
        self.population.keys()[0].within(self.occasion_of_games(DiceStream::Bout)).within(fold_text(nth, &plain(man)))
    }

    /// The number of an occasion in this round. Its low 31 bits are left for whoever rolls.
    #[inline]
    pub fn occasion(&self, stream: DiceStream) -> u64 {
        self.occasion_of_games(stream) | self.round << 31
    }

    #[inline]
    pub fn occasion_of_games(&self, stream: DiceStream) -> u64 {
        (stream as u64) << STREAM_SHIFT | self.game << 45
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
        if let Some(dice) = &self.population.named_dice {
            let key = dice.key(&self.population, self.occasion(stream) | nth << 3, Level::Group, stable);
            return Xoshiro256PlusPlus::seed_from_u64(key.0);
        }
        let number = nth << 3 | self.population.per_trial.row(stable) as u64;
        Xoshiro256PlusPlus::seed_from_u64(self.key(self.campaign(stable), stream, number).0)
    }
}
