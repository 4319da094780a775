//! What the members of each group or trial give to a look, kept in order of their keys from one step to the next.

use std::cmp::Ordering;
use std::sync::Arc;

use super::cells::Cells;
use super::field::Seat;
use crate::eval::{Chore, Evaluator};
use crate::formula::Function;

/// The sum, the highest or the lowest of some members' values. That of nobody is 0.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Tally {
    pub value: i64,
    /// How many have the highest or lowest value. A sum leaves it 0.
    leaders: u32,
}

impl Tally {
    #[inline(always)]
    pub fn with(self, function: Function, other: Self) -> Self {
        let order = match function {
            Function::Highest => self.value.cmp(&other.value),
            Function::Lowest => other.value.cmp(&self.value),
            _ => return Self { value: self.value.wrapping_add(other.value), leaders: 0 },
        };
        match order {
            _ if other.leaders == 0 => self,
            _ if self.leaders == 0 => other,
            Ordering::Greater => self,
            Ordering::Less => other,
            Ordering::Equal => Self { leaders: self.leaders + other.leaders, ..self },
        }
    }

    /// That of the rest, unless `part` has all the leaders. Then only the members can say who is next.
    #[inline(always)]
    pub fn without(self, function: Function, part: Self) -> Option<Self> {
        match function {
            Function::Highest | Function::Lowest if part.leaders == 0 || part.value != self.value => Some(self),
            Function::Highest | Function::Lowest => {
                (part.leaders < self.leaders).then(|| Self { leaders: self.leaders - part.leaders, ..self })
            }
            _ => Some(Self { value: self.value.wrapping_sub(part.value), leaders: 0 }),
        }
    }
}

/// What a member gives, or all who have one key: to an asker whose mark is above the key, at it, and below it.
/// Outside a ranking every key and every mark is 0.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Share {
    key: i64,
    cases: [Tally; 3],
}

impl Share {
    /// From the columns of a value and whether it counts. A ranking has those for each case, and then the key.
    #[inline(always)]
    pub fn at(answers: &[Cells], place: usize) -> Self {
        let case =
            |first: usize| Tally { value: answers[first].at(place), leaders: answers[first + 1].at(place) as u32 };
        match answers.get(6) {
            Some(keys) => Self { key: keys.at(place), cases: [case(0), case(2), case(4)] },
            None => Self { key: 0, cases: [Tally::default(), case(0), Tally::default()] },
        }
    }

    pub fn given_to(&self, mark: i64) -> Tally {
        self.cases[usize::from(self.key >= mark) + usize::from(self.key > mark)]
    }

    #[inline(always)]
    fn add(&mut self, function: Function, other: &Self) {
        for case in 0..3 {
            self.cases[case] = self.cases[case].with(function, other.cases[case]);
        }
    }

    #[inline(always)]
    fn is_nothing(&self) -> bool {
        self.cases.iter().all(|case| case.value == 0 && case.leaders == 0)
    }
}

/// The shares of one group or trial.
#[derive(Debug, Clone, Default)]
pub(super) struct Ladder {
    /// One for each key, rising. If there are none, it has yet to be filled.
    rungs: Vec<Share>,
    /// For each gap between rungs, and both ends: what all below it give, and all above it. Emptied by any change.
    gaps: Vec<[Tally; 2]>,
}

impl Ladder {
    pub fn clear(&mut self) {
        self.rungs.clear();
        self.gaps.clear();
    }

    pub fn is_filled(&self) -> bool {
        !self.rungs.is_empty()
    }

    /// Takes the shares at some places. `order` is room to work in.
    pub fn fill(
        &mut self,
        function: Function,
        answers: &[Cells],
        places: impl Iterator<Item = usize>,
        order: &mut Vec<(i64, Seat)>,
    ) {
        order.clear();
        order.extend(places.map(|place| (answers.get(6).map_or(0, |keys| keys.at(place)), place as Seat)));
        Chore::File.count(order.len());
        order.sort_unstable_by_key(|&(key, _)| key);
        for equals in order.chunk_by(|a, b| a.0 == b.0) {
            let mut rung = Share { key: equals[0].0, ..Share::default() };
            for &(_, place) in equals {
                rung.add(function, &Share::at(answers, place as usize));
            }
            self.rungs.push(rung);
        }
    }

    /// Puts a member's `new` share in the place of his `old` one. If he alone led, it must be filled again.
    pub fn change(&mut self, function: Function, old: &Share, new: &Share) {
        if !self.is_filled() {
            return;
        }
        self.gaps.clear();
        let at = self.rung(new.key);
        self.rungs[at].add(function, new);
        let at = self.rung(old.key);
        for case in 0..3 {
            let tally = &mut self.rungs[at].cases[case];
            let Some(rest) = tally.without(function, old.cases[case]) else { return self.clear() };
            *tally = rest;
        }
        if self.rungs.len() > 1 && self.rungs[at].is_nothing() {
            self.rungs.remove(at);
        }
    }

    /// The index of the rung for a key, which is added if there is none.
    fn rung(&mut self, key: i64) -> usize {
        self.rungs.binary_search_by_key(&key, |rung| rung.key).unwrap_or_else(|at| {
            self.rungs.insert(at, Share { key, ..Share::default() });
            at
        })
    }

    /// What they all give to an asker.
    #[inline]
    pub fn given_to(&mut self, function: Function, mark: i64) -> Tally {
        if let [only] = &self.rungs[..] {
            return only.given_to(mark);
        }
        if self.gaps.is_empty() {
            Chore::Visit.count(4 * self.rungs.len());
            self.gaps.resize(self.rungs.len() + 1, Default::default());
            let (mut below, mut above) = (Tally::default(), Tally::default());
            for (rung, gap) in self.rungs.iter().zip(&mut self.gaps[1..]) {
                below = below.with(function, rung.cases[0]);
                gap[0] = below;
            }
            for (rung, gap) in self.rungs.iter().zip(&mut self.gaps).rev() {
                above = above.with(function, rung.cases[2]);
                gap[1] = above;
            }
        }
        match self.rungs.binary_search_by_key(&mark, |rung| rung.key) {
            Ok(at) => self.gaps[at][0].with(function, self.rungs[at].cases[1]).with(function, self.gaps[at + 1][1]),
            Err(at) => self.gaps[at][0].with(function, self.gaps[at][1]),
        }
    }
}

/// What a population keeps of one look.
pub(super) struct Standings {
    /// What works out a member's share, by which the look is known.
    pub evaluator: Arc<Evaluator>,
    /// What that last read, and then who was present.
    pub inputs: Vec<Cells>,
    /// What it answered, as [`Share::at`] reads it. All are 0 in a vacant place.
    pub answers: Vec<Cells>,
    /// A ladder for each group or trial looked across. Then, if the asker's group is left out, one for each group.
    pub ladders: Vec<Vec<Ladder>>,
}
