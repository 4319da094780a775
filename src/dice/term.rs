//! What a dice term does with its dice: it rerolls, then explodes, then keeps, and then something is asked of them.

use std::fmt;
use std::ops::Range;

use super::{Comparison, DigitDie, FaceTest};

pub(crate) const MAX_DICE: i64 = 1_000;
pub(crate) const MAX_SIDES: i64 = 1_000_000;
pub(crate) const MAX_EXPLOSIONS: u32 = 20;
pub(crate) const FATE_SIDES: i64 = 3;

/// The keep or drop rule of a roll, such as the `kh3` (keep the highest 3) of `4d6kh3`.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) enum Keep {
    #[default]
    All,
    Highest(u32),
    Lowest(u32),
    DropHighest(u32),
    DropLowest(u32),
}

impl Keep {
    /// Which of `count` dice count, once sorted from high to low.
    #[inline(always)]
    pub fn of(self, count: u32) -> Range<u32> {
        match self {
            Self::All => 0..count,
            Self::Highest(n) => 0..n.min(count),
            Self::Lowest(n) => count.saturating_sub(n)..count,
            Self::DropHighest(n) => n.min(count)..count,
            Self::DropLowest(n) => 0..count.saturating_sub(n),
        }
    }
}

/// Which faces are rolled again, and how often.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Reroll {
    Once(FaceTest),
    /// Until the die no longer meets the test.
    Repeatedly(FaceTest),
}

/// The faces on which a die explodes, that is, is rolled again and added: the top one (`1d6!`) or others (`1d6x>=5`).
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Explode {
    OnTopFace,
    On(FaceTest),
}

/// All that a dice term such as `4d6ro<2kh3` says besides its count and sides: kind of die, reroll, explode, keep.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) struct DiceModifiers {
    /// Fate dice (`dF`), whose three faces are -1, 0 and 1. They never explode.
    pub fate: bool,
    /// Set for dice such as `d66`, which are never rerolled and never explode.
    pub digits: Option<DigitDie>,
    pub reroll: Option<Reroll>,
    pub explode: Option<Explode>,
    /// Whether it has `!!`: a die and its explosions add up to one die, even when successes are counted.
    pub compounds: bool,
    pub keep: Keep,
}

/// The number to read from a roll's kept dice: their sum, a count of successes, or one die. `T` is the argument's type.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum PoolQuery<T> {
    Sum,
    /// How many dice meet a comparison with this target, as in `successes(6d10 >= 7)`.
    Successes(Comparison, T),
    /// The die of this rank, from 1 for the highest; 0 if there is none.
    Nth(T),
}

impl<T> PoolQuery<T> {
    pub fn map<U>(self, change: impl FnOnce(T) -> U) -> PoolQuery<U> {
        match self {
            Self::Sum => PoolQuery::Sum,
            Self::Successes(comparison, mark) => PoolQuery::Successes(comparison, change(mark)),
            Self::Nth(rank) => PoolQuery::Nth(change(rank)),
        }
    }

    pub fn argument(self) -> Option<T> {
        match self {
            Self::Sum => None,
            Self::Successes(_, argument) | Self::Nth(argument) => Some(argument),
        }
    }
}

impl PoolQuery<i64> {
    /// The answer for some dice, which it may sort.
    pub fn answer(self, keep: Keep, dice: &mut [i64]) -> i64 {
        if keep != Keep::All || matches!(self, Self::Nth(_)) {
            dice.sort_unstable_by(|a, b| b.cmp(a));
        }
        let kept = keep.of(dice.len() as u32);
        let kept = &dice[kept.start as usize..kept.end as usize];
        match self {
            Self::Sum => kept.iter().sum(),
            Self::Successes(comparison, mark) => kept.iter().filter(|&&die| comparison.holds(die, mark)).count() as i64,
            Self::Nth(rank) => {
                let place = usize::try_from(rank.saturating_sub(1)).ok();
                place.and_then(|place| kept.get(place)).copied().unwrap_or(0)
            }
        }
    }
}

impl DiceModifiers {
    /// About how many nanoseconds it takes to roll so many dice, in one lane of many.
    pub fn weight<T>(self, count: i64, query: PoolQuery<T>) -> f64 {
        let count = count as f64;
        let each = if self == Self::default() && matches!(query, PoolQuery::Sum) { 0.6 } else { 4.0 };
        let sorting = if self.keep == Keep::All { 0.0 } else { (count / 4.0).min(50.0) };
        count * (each + sorting)
    }

    /// The least and the most that one die can come to, if it has at most so many sides.
    pub fn range(self, sides: i64) -> (i64, i64) {
        match self.digits {
            Some(digits) => digits.range(),
            None if self.fate => (-1, 1),
            None => (1, sides * self.most_rolls()),
        }
    }

    /// How often one die can be rolled and added.
    pub fn most_rolls(self) -> i64 {
        if self.explode.is_some() { i64::from(MAX_EXPLOSIONS) + 1 } else { 1 }
    }

    /// Whether a query sees each roll that an explosion adds as a die of its own. Such dice are all kept.
    #[inline(always)]
    pub fn counts_each_roll<T>(self, query: &PoolQuery<T>) -> bool {
        self.explode.is_some() && !self.compounds && matches!(query, PoolQuery::Successes(..))
    }

    /// The same dice, with nothing done to them.
    pub fn bare(self) -> Self {
        Self { fate: self.fate, digits: self.digits, ..Self::default() }
    }

    /// What is done with the dice once they are rolled, in words.
    pub fn describe(self, query: PoolQuery<impl fmt::Display>) -> String {
        let fate = self.fate.then(|| "read each die as -1, 0 or +1".to_owned());
        let digits = self.digits.map(|_| "use a d6 for each digit".to_owned());
        let reroll = self.reroll.map(|reroll| match reroll {
            Reroll::Once(test) => format!("reroll once each die that shows {}", test.describe()),
            Reroll::Repeatedly(test) => format!("reroll each die while it shows {}", test.describe()),
        });
        let more = if self.counts_each_roll(&query) { "roll another die" } else { "roll again and add" };
        let explode = self.explode.map(|explode| match explode {
            Explode::OnTopFace => format!("{more} on the top face"),
            Explode::On(test) => format!("{more} on {}", test.describe()),
        });
        let keep = match self.keep {
            Keep::All => None,
            Keep::Highest(n) => Some(format!("keep the highest {n}")),
            Keep::Lowest(n) => Some(format!("keep the lowest {n}")),
            Keep::DropHighest(n) => Some(format!("drop the highest {n}")),
            Keep::DropLowest(n) => Some(format!("drop the lowest {n}")),
        };
        let answer = match query {
            PoolQuery::Sum => "add up".to_owned(),
            PoolQuery::Successes(comparison, mark) => format!("count the dice that show {}", comparison.describe(mark)),
            PoolQuery::Nth(rank) => format!("take number {rank} from the top"),
        };
        [fate, digits, reroll, explode, keep, Some(answer)].into_iter().flatten().collect::<Vec<_>>().join(", ")
    }

    /// The whole term as a formula, given its count and its sides.
    pub fn term(self, count: impl fmt::Display, sides: impl fmt::Display) -> String {
        let sides = match (self.digits, sides.to_string()) {
            (Some(digits), _) => digits.range().1.to_string(),
            _ if self.fate => "F".to_owned(),
            (_, sides) if DigitDie::could_be(&sides) => format!("({sides})"),
            (_, sides) => sides,
        };
        let signs = 1 + usize::from(self.compounds);
        let reroll = match self.reroll {
            None => String::new(),
            Some(Reroll::Once(test)) => format!("ro{test}"),
            Some(Reroll::Repeatedly(test)) => format!("rr{test}"),
        };
        let explode = match self.explode {
            None => String::new(),
            Some(Explode::OnTopFace) => "!".repeat(signs),
            Some(Explode::On(test)) => format!("{}{test}", "x".repeat(signs)),
        };
        let keep = match self.keep {
            Keep::All => String::new(),
            Keep::Highest(n) => format!("kh{n}"),
            Keep::Lowest(n) => format!("kl{n}"),
            Keep::DropHighest(n) => format!("dh{n}"),
            Keep::DropLowest(n) => format!("dl{n}"),
        };
        format!("{count}d{sides}{reroll}{explode}{keep}")
    }
}
