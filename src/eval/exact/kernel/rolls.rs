//! The distribution of a dice term's sum, without going through every way that its dice can fall.

use crate::dice::{DiceModifiers, MAX_EXPLOSIONS};
use crate::eval::exact::budget::{Budget, SolveResult};
use crate::eval::exact::solution::Distribution;

/// Tails below this are cut from long sums. All of them together are far below the rounding of any result.
pub(super) const NEGLIGIBLE: f64 = 1e-60;

/// A probability distribution over whole numbers, as an array: `chances[i]` is the chance of `least + i`.
#[derive(Clone, Default)]
pub(super) struct DenseDistribution {
    pub least: i64,
    pub chances: Vec<f64>,
}

/// The count and the sides must be ones that can be rolled. A value that is too unlikely for a float has chance 0.
pub(in crate::eval::exact) fn distribution(
    modifiers: DiceModifiers,
    count: u32,
    sides: u32,
    budget: &mut Budget,
) -> SolveResult<Distribution> {
    let kept = modifiers.keep.of(count);
    let keeps = kept.len();
    if keeps == 0 {
        return Ok(vec![(0, 1.0)]);
    }
    budget.has_room(keeps * sides as usize * 32)?;
    let is_uniform = modifiers.reroll.is_none() && modifiers.explode.is_none() && modifiers.digits.is_none();
    let mut sum = if keeps < count as usize {
        let mut faces = die(modifiers, sides, budget)?.possible();
        if kept.start == 0 {
            faces.reverse();
        }
        kept_sum(&faces, count as usize, keeps, budget)?
    } else if is_uniform {
        let mut sum = plain_sum(keeps, sides as usize, budget)?;
        sum.least += keeps as i64 * i64::from(modifiers.shift());
        sum
    } else {
        die(modifiers, sides, budget)?.repeated(count, budget)?
    };
    if !is_uniform {
        return Ok(sum.possible());
    }
    sum.cover(keeps as i64 * modifiers.range(sides.into()).0, keeps * (sides as usize - 1) + 1);
    Ok((sum.least..).zip(sum.chances).collect())
}

/// One die, with its rerolls and explosions.
pub(super) fn die(modifiers: DiceModifiers, sides: u32, budget: &mut Budget) -> SolveResult<DenseDistribution> {
    let (_, most) = modifiers.range(sides.into());
    budget.has_room(32 * most as usize)?;
    budget.spend(4 * most as usize)?;
    if let Some(digits) = modifiers.digits {
        return Ok(DenseDistribution::of(digits.faces().map(|face| (face, 1.0 / f64::from(sides)))));
    }
    let roll =
        DenseDistribution { least: 1 + i64::from(modifiers.shift()), chances: one_roll(modifiers, sides as i32) };
    let mut stops = roll.clone();
    let mut explosions = Vec::new();
    for (face, chance) in (1..).zip(&mut stops.chances) {
        if *chance > 0.0 && modifiers.explodes_on(face, sides as i32) {
            explosions.push((i64::from(face), std::mem::take(chance)));
        }
    }
    let mut done = DenseDistribution::default();
    // The totals so far of a die that is still exploding.
    let mut open = DenseDistribution { least: 0, chances: vec![1.0] };
    for exploded in 0..=MAX_EXPLOSIONS {
        budget.spend(open.chances.len().saturating_mul(sides as usize + explosions.len()) / 2)?;
        let last = if exploded == MAX_EXPLOSIONS { &roll } else { &stops };
        for (total, &chance) in (open.least..).zip(&open.chances) {
            done.add(last, total, chance);
        }
        let mut next = DenseDistribution::default();
        for &(face, chance) in explosions.iter() {
            next.add(&open, face, chance);
        }
        open = next;
    }
    Ok(done)
}

/// The chance of each face from 1, after any reroll.
pub(super) fn one_roll(modifiers: DiceModifiers, sides: i32) -> Vec<f64> {
    let each = 1.0 / f64::from(sides);
    let Some(rerolls) = modifiers.rerolls() else { return vec![each; sides as usize] };
    let mut chances: Vec<f64> = (1..=sides).map(|face| if rerolls.applies_to(face) { 0.0 } else { each }).collect();
    let rerolled = each * (1..=sides).filter(|&face| rerolls.applies_to(face)).count() as f64;
    let choices = rerolls.choices(sides);
    for choice in 1..=choices {
        chances[rerolls.face(choice, sides) as usize - 1] += rerolled / f64::from(choices);
    }
    chances
}

/// Adds a die at a time with a sliding window. That is accurate only while chances rise, so the rest is mirrored.
fn plain_sum(count: usize, sides: usize, budget: &mut Budget) -> SolveResult<DenseDistribution> {
    budget.spend(count * (count + 2) * sides / 2)?;
    let (mut chances, mut next) = (vec![1.0], Vec::new());
    for _ in 0..count {
        let (length, mut window) = (chances.len() + sides - 1, 0.0);
        next.clear();
        next.resize(length, 0.0);
        for at in 0..length.div_ceil(2) {
            window += chances.get(at).unwrap_or(&0.0) - at.checked_sub(sides).map_or(0.0, |left| chances[left]);
            let chance = window / sides as f64;
            (next[at], next[length - 1 - at]) = (chance, chance);
        }
        std::mem::swap(&mut chances, &mut next);
    }
    Ok(DenseDistribution { least: count as i64, chances })
}

/// The sum of the first `keeps` of `count` dice, once they are sorted in the order of `faces`.
///
/// Face by face, it asks how many of the dice that are left show it.
fn kept_sum(faces: &[(i64, f64)], count: usize, keeps: usize, budget: &mut Budget) -> SolveResult<DenseDistribution> {
    let mut later = vec![0.0; faces.len()];
    for at in (1..faces.len()).rev() {
        later[at - 1] = later[at] + faces[at].1;
    }
    let (least, most) = (faces[0].0.min(faces[faces.len() - 1].0), faces[0].0.max(faces[faces.len() - 1].0));
    let mut done = DenseDistribution::default();
    let length = keeps * (most - least) as usize + 1;
    budget.has_room(32 * length)?;
    done.cover(keeps as i64 * least, length);
    // By how many dice have been placed, the chances of their sum.
    let mut open = vec![DenseDistribution::default(); keeps];
    open[0] = DenseDistribution { least: 0, chances: vec![1.0] };
    for (&(face, chance), later) in faces.iter().zip(later) {
        let mut next = vec![DenseDistribution::default(); keeps];
        budget.spend(40 + 4 * keeps)?;
        for (placed, sums) in open.iter().enumerate().filter(|(_, sums)| !sums.chances.is_empty()) {
            let (wanted, showing) = (keeps - placed, binomial(count - placed, chance, later));
            let (peak, mut enough) = (sums.chances.iter().copied().fold(0.0, f64::max), 0.0);
            budget.spend(100 + 8 * showing.chances.len() + 2 * sums.chances.len())?;
            for (dice, &chance) in (showing.least as usize..).zip(&showing.chances) {
                if dice >= wanted {
                    enough += chance;
                } else if chance * peak > NEGLIGIBLE {
                    budget.spend(20 + sums.chances.len() / 2)?;
                    next[placed + dice].add(sums, dice as i64 * face, chance);
                }
            }
            done.add(sums, wanted as i64 * face, enough);
        }
        next.iter_mut().for_each(DenseDistribution::trim);
        budget.has_room(next.iter().map(|sums| 32 * sums.chances.len()).sum())?;
        open = next;
    }
    Ok(done)
}

/// How many of so many dice show a face, at odds of `yes` to `no`. It works outwards from the likeliest number.
pub(super) fn binomial(dice: usize, yes: f64, no: f64) -> DenseDistribution {
    let likeliest = (((dice + 1) as f64 * yes / (yes + no)) as usize).min(dice);
    let outwards = |ratios: &mut dyn Iterator<Item = f64>| -> Vec<f64> {
        let weights = ratios.scan(1.0, |weight, ratio| {
            *weight *= ratio;
            Some(*weight)
        });
        weights.take_while(|&weight| weight > NEGLIGIBLE).collect()
    };
    let fewer = outwards(&mut (0..likeliest).rev().map(|n| (n + 1) as f64 * no / ((dice - n) as f64 * yes)));
    let more = outwards(&mut (likeliest..dice).map(|n| (dice - n) as f64 * yes / ((n + 1) as f64 * no)));
    let weights = fewer.iter().rev().chain(&[1.0]).chain(&more);
    let total: f64 = weights.clone().sum();
    DenseDistribution {
        least: (likeliest - fewer.len()) as i64,
        chances: weights.map(|weight| weight / total).collect(),
    }
}

impl DenseDistribution {
    pub fn of(values: impl Iterator<Item = (i64, f64)>) -> Self {
        let mut sums = Self::default();
        for (value, chance) in values {
            sums.cover(value, 1);
            sums.chances[(value - sums.least) as usize] += chance;
        }
        sums
    }

    pub fn possible(self) -> Distribution {
        (self.least..).zip(self.chances).filter(|&(_, chance)| chance > 0.0).collect()
    }

    /// Makes room for `length` values from `least` on.
    fn cover(&mut self, least: i64, length: usize) {
        if self.chances.is_empty() {
            self.least = least;
        } else if least < self.least {
            self.chances.splice(..0, std::iter::repeat_n(0.0, (self.least - least) as usize));
            self.least = least;
        }
        let end = (least - self.least) as usize + length;
        self.chances.resize(end.max(self.chances.len()), 0.0);
    }

    /// Adds a share of another, with its values moved up by `shift`.
    fn add(&mut self, other: &Self, shift: i64, share: f64) {
        self.cover(other.least + shift, other.chances.len());
        let from = (other.least + shift - self.least) as usize;
        for (sum, chance) in self.chances[from..].iter_mut().zip(&other.chances) {
            *sum += share * chance;
        }
    }

    fn trim(&mut self) {
        let matters = |chance: &f64| *chance > NEGLIGIBLE;
        self.chances.truncate(self.chances.iter().rposition(matters).map_or(0, |last| last + 1));
        let first = self.chances.iter().position(matters).unwrap_or(0);
        self.chances.drain(..first);
        self.least += first as i64;
    }

    /// The sum of two independent values.
    fn plus(&self, other: &Self, budget: &mut Budget) -> SolveResult<Self> {
        budget.spend(self.chances.len().saturating_mul(other.chances.len()) / 3)?;
        let mut sum = Self::default();
        for (value, &chance) in (other.least..).zip(&other.chances) {
            sum.add(self, value, chance);
        }
        sum.trim();
        Ok(sum)
    }

    /// The sum of one or more independent values like this one.
    pub fn repeated(&self, times: u32, budget: &mut Budget) -> SolveResult<Self> {
        if times == 1 {
            return Ok(self.clone());
        }
        let half = self.repeated(times / 2, budget)?;
        let even = half.plus(&half, budget)?;
        if times.is_multiple_of(2) { Ok(even) } else { even.plus(self, budget) }
    }
}
