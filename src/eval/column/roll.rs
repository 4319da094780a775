//! Rolling a dice term in every lane. A plain sum is added up in the lanes' own width; all else goes to `sorting`.

use super::TILE;
use super::argument::{Argument, fill, per_lane};
use super::lane::{Lane, LaneColumn};
use super::sorting::DicePools;
use crate::dice::{DiceModifiers, Die, MAX_DICE, MAX_SIDES, PoolQuery, Throw};
use crate::eval::Engine;

/// A dice term such as `3d6`, ready to roll for a tile of trials, each with its own count, sides and dice key.
pub(super) struct LaneRoll<'a, T> {
    pub throw: Throw,
    pub modifiers: DiceModifiers,
    pub count: Argument<'a, T>,
    pub sides: Argument<'a, T>,
    pub query: PoolQuery<Argument<'a, T>>,
    pub keys: [&'a [u32; TILE]; 2],
    /// How many lanes hold trials. The rest only pad out a vector.
    pub in_use: usize,
}

/// Room for one die's random bits in each lane. Two short loops keep the multipliers busier than one long one.
pub(super) type Words = LaneColumn<u32, TILE>;

const SMALL_DIE: i64 = u16::MAX as i64;

impl<T: Lane> LaneRoll<'_, T> {
    #[inline(always)]
    pub fn roll(&self, engine: Engine, words: &mut Words, out: &mut [T]) {
        if self.modifiers != DiceModifiers::default() || !matches!(self.query, PoolQuery::Sum) {
            return self.as_pools(engine, out);
        }
        let most = match self.count {
            Argument::Column(counts) => counts[..self.in_use].iter().fold(T::default(), |most, &count| most.max(count)),
            Argument::Number(count) => count,
        };
        self.plainly(most.into().clamp(0, MAX_DICE) as u32, &mut words.lanes, out);
    }

    #[inline(always)]
    fn plainly(&self, most: u32, words: &mut [u32; TILE], out: &mut [T]) {
        if matches!(self.sides, Argument::Number(sides) if sides.into() > SMALL_DIE)
            || (size_of::<T>() > 2 && matches!(self.sides, Argument::Column(_)))
        {
            self.add_up(most, words, out, Die::face_of);
        } else {
            self.add_up(
                most,
                words,
                out,
                #[inline(always)]
                |word, sides| Die::small_face_of(word, sides as u16),
            );
        }
    }

    #[inline(always)]
    fn hash(&self, index: u32, words: &mut [u32]) {
        let (die, [low, high]) = (Die::new(self.throw.name, self.throw.moment, index, 0), self.keys);
        fill(words, |lane| die.word((low[lane], high[lane])));
    }

    #[inline(always)]
    fn add_up(&self, most: u32, words: &mut [u32; TILE], out: &mut [T], face: impl Fn(u32, u32) -> u32) {
        let lanes = out.len().min(TILE);
        per_lane!(sides = self.sides => {
            let face = |word: u32, lane: usize| T::of(face(word, sides(lane).into() as u32).into());
            let rolled = if let Argument::Number(_) = self.count && most > 0 {
                self.hash(0, &mut words[..lanes]);
                fill(out, |lane| face(words[lane], lane));
                1
            } else {
                out.fill(T::default());
                0
            };
            for index in rolled..most {
                let before = T::of(index.into());
                self.hash(index, &mut words[..lanes]);
                per_lane!(count = self.count => for lane in 0..lanes {
                    let face = face(words[lane], lane);
                    out[lane] = out[lane].plus(if before < count(lane) { face } else { T::default() });
                });
            }
        });
    }

    #[inline(always)]
    fn as_pools(&self, engine: Engine, out: &mut [T]) {
        let lanes = self.in_use;
        let pools = DicePools {
            throw: self.throw,
            modifiers: self.modifiers,
            counts: widened(self.count, lanes, 0, MAX_DICE),
            sides: widened(self.sides, lanes, 1, MAX_SIDES),
            // No die comes near either end, so a mark or a rank beyond them gives the same answer.
            query: self.query.map(|argument| widened(argument, lanes, -(1 << 30), 1 << 30)),
            keys: self.keys.map(|half| &half[..lanes]),
        };
        match pools.roll_together(engine) {
            Some(answers) => out.iter_mut().zip(answers).for_each(|(out, answer)| *out = T::of(answer.into())),
            None => out.iter_mut().zip(pools.roll_apart()).for_each(|(out, answer)| *out = T::of(answer)),
        }
    }
}

/// The first lanes in 32 bits, within some bounds: where a lane has faulted, its value may be anything.
#[inline(always)]
fn widened<T: Lane>(given: Argument<T>, lanes: usize, least: i64, most: i64) -> Vec<i32> {
    let narrow = |value: T| value.into().clamp(least, most) as i32;
    match given {
        Argument::Number(number) => vec![narrow(number); lanes],
        Argument::Column(column) => column[..lanes].iter().map(|&value| narrow(value)).collect(),
    }
}
