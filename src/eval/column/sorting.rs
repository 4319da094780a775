//! Dice that are rerolled, exploded, kept, counted or ranked, in every lane at once.
//!
//! Each die is a column. Where order matters, it sinks through the columns of the best dice so far, by `min` and `max`.

use crate::dice::{DiceModifiers, Die, Keep, PoolQuery, Throw, meets};
use crate::eval::Engine;

/// Sorting deeper than this is quicker lane by lane.
const DEEPEST: u32 = 48;
/// With no more sides than this, the total of a term fits 32 bits.
const SMALL_DIE: i32 = u16::MAX as i32;
/// Stands for a die that a lane does not have, and sorts below all others.
const ABSENT: i32 = i32::MIN;

/// A roll that is more than a plain sum, such as `4d6kh3`, for many trials at once. Each list has an entry per trial.
pub(super) struct DicePools<'a> {
    pub throw: Throw,
    pub modifiers: DiceModifiers,
    pub counts: Vec<i32>,
    pub sides: Vec<i32>,
    pub query: PoolQuery<Vec<i32>>,
    pub keys: [&'a [u32]; 2],
}

impl DicePools<'_> {
    /// The answer in each lane, unless the dice are too large or too many to sort in columns.
    #[inline(never)]
    pub fn roll_together(&self, engine: Engine) -> Option<Vec<i32>> {
        engine.run(
            #[inline(always)]
            || {
                let most = greatest(&self.counts) as u32;
                let depth = self.depth(most);
                if greatest(&self.sides) > SMALL_DIE || depth.is_some_and(|depth| depth > DEEPEST) {
                    return None;
                }
                let mut answers = vec![0; self.counts.len()];
                let mut die = vec![0; self.counts.len()];
                let mut best: Vec<Vec<i32>> = Vec::new();
                for index in 0..most {
                    self.roll_die(index, &mut die, &mut answers);
                    match depth {
                        Some(depth) => sink(&mut die, &mut best, depth),
                        None => self.score(&die, &mut answers),
                    }
                }
                for (rank, column) in (0..).zip(&mut best) {
                    self.drop_unwanted(rank, column);
                    self.score(column, &mut answers);
                }
                Some(answers)
            },
        )
    }

    /// The answer in each lane, the plain way.
    #[inline(never)]
    pub fn roll_apart(&self) -> Vec<i64> {
        let mut dice = Vec::new();
        let answer = |lane: usize| {
            let key = self.keys.map(|half| half[lane]).into();
            let query = match &self.query {
                PoolQuery::Sum => PoolQuery::Sum,
                PoolQuery::Successes(comparison, marks) => PoolQuery::Successes(*comparison, marks[lane].into()),
                PoolQuery::Nth(ranks) => PoolQuery::Nth(ranks[lane].into()),
            };
            self.modifiers.roll(self.throw, key, self.counts[lane] as u32, self.sides[lane], query, &mut dice);
            query.answer(self.modifiers.keep, &mut dice)
        };
        (0..self.counts.len()).map(answer).collect()
    }

    /// How many of the highest dice must be known in order, if any.
    #[inline(always)]
    fn depth(&self, most: u32) -> Option<u32> {
        let kept = self.modifiers.keep.of(most);
        match &self.query {
            PoolQuery::Nth(ranks) => Some(kept.end.min(kept.start + greatest(ranks) as u32)),
            _ => (self.modifiers.keep != Keep::All).then_some(kept.end),
        }
    }

    /// Rolls one die into `out`. An added roll that counts as a die of its own goes straight to the `answers`.
    #[inline(always)]
    fn roll_die(&self, index: u32, out: &mut [i32], answers: &mut [i32]) {
        let lanes = out.len();
        let [low, high] = [&self.keys[0][..lanes], &self.keys[1][..lanes]];
        let sides = &self.sides[..lanes];
        let [die, reroll] = self.throw.dice(index, 0);
        for lane in 0..lanes {
            out[lane] = Die::small_face_of(die.word((low[lane], high[lane])), sides[lane] as u16) as i32;
        }
        if let Some(rerolls) = self.modifiers.rerolls() {
            for lane in 0..lanes {
                let choice =
                    Die::small_face_of(reroll.word((low[lane], high[lane])), rerolls.choices(sides[lane]) as u16);
                let second = rerolls.face(choice as i32, sides[lane]);
                out[lane] = if rerolls.applies_to(out[lane]) { second } else { out[lane] };
            }
        }
        if self.modifiers.explode.is_some() {
            for lane in 0..lanes {
                if self.modifiers.explodes_on(out[lane], sides[lane]) && (index as i32) < self.counts[lane] {
                    let added = self.modifiers.rolls_from(1, self.throw, (low[lane], high[lane]), index, sides[lane]);
                    match &self.query {
                        PoolQuery::Successes(comparison, marks) if self.modifiers.counts_each_roll(&self.query) => {
                            answers[lane] += added.filter(|&face| comparison.holds(face, marks[lane])).count() as i32;
                        }
                        _ => out[lane] += added.sum::<i32>(),
                    }
                }
            }
        }
        if let Some(digits) = self.modifiers.digits {
            for face in out.iter_mut() {
                *face = digits.shown(*face);
            }
        }
        let shift = self.modifiers.shift();
        for (face, &count) in out.iter_mut().zip(&self.counts) {
            *face = if (index as i32) < count { *face + shift } else { ABSENT };
        }
    }

    /// Takes out of the column of one rank, from 0, the dice that are not kept or not asked for.
    #[inline(always)]
    fn drop_unwanted(&self, rank: i32, column: &mut [i32]) {
        // Every way to keep leaves the ranks from `skip` or from the last `tail`, up to `head` or the last `cut`.
        let size = |dice: u32| dice.min(u16::MAX.into()) as i32;
        let all = size(u32::MAX);
        let [skip, tail, head, cut] = match self.modifiers.keep {
            Keep::All => [0, all, all, 0],
            Keep::Highest(dice) => [0, all, size(dice), 0],
            Keep::Lowest(dice) => [0, size(dice), all, 0],
            Keep::DropHighest(dice) => [size(dice), all, all, 0],
            Keep::DropLowest(dice) => [0, all, all, size(dice)],
        };
        for (die, &count) in column.iter_mut().zip(&self.counts) {
            let is_kept = (rank >= skip.max(count - tail)) & (rank < head.min(count - cut));
            *die = if is_kept { *die } else { ABSENT };
        }
        if let PoolQuery::Nth(wanted) = &self.query {
            for ((die, &count), &wanted) in column.iter_mut().zip(&self.counts).zip(wanted) {
                *die = if rank + 1 == skip.max(count - tail) + wanted { *die } else { ABSENT };
            }
        }
    }

    #[inline(always)]
    fn score(&self, dice: &[i32], answers: &mut [i32]) {
        if let PoolQuery::Successes(comparison, marks) = &self.query {
            let accepts = comparison.accepts();
            for ((answer, &die), &mark) in answers.iter_mut().zip(dice).zip(marks) {
                *answer += i32::from((die != ABSENT) & meets(accepts, die, mark));
            }
        } else {
            for (answer, &die) in answers.iter_mut().zip(dice) {
                *answer += if die == ABSENT { 0 } else { die };
            }
        }
    }
}

#[inline(always)]
fn greatest(column: &[i32]) -> i32 {
    column.iter().fold(0, |most, &value| most.max(value))
}

/// Puts a die among the `best`, which keep their order and grow to `depth` columns.
#[inline(always)]
fn sink(die: &mut [i32], best: &mut Vec<Vec<i32>>, depth: u32) {
    for column in best.iter_mut() {
        for (kept, sinking) in column.iter_mut().zip(die.iter_mut()) {
            let lower = (*kept).min(*sinking);
            *kept = (*kept).max(*sinking);
            *sinking = lower;
        }
    }
    if best.len() < depth as usize {
        best.push(die.to_vec());
    }
}
