//! Counting the ways in which some men can fare, within the limits of exact solving.

use crate::error::Result;
use crate::eval::exact::Budget;

/// What is less likely than this is followed no further.
const UNLIKELY: f64 = 1e-20;

/// Counts the solver's work against its budget.
pub(super) struct WorkMeter {
    pub budget: Budget,
    /// The total probability of the outcomes that the solver dropped without following them.
    pub unresolved: f64,
}

impl WorkMeter {
    /// Pays for some nanoseconds of work, on tables of so many bytes.
    pub fn spend(&mut self, work: usize, bytes: usize) -> Result<()> {
        Ok(self.budget.afford(work, bytes)?)
    }

    /// Pays for one more of so many states, each with about so many groups. Three such tables may be in use at once.
    pub fn hold(&mut self, states: usize, groups: usize) -> Result<()> {
        self.spend(250 + 10 * groups, 3 * states * (100 + 16 * groups))
    }

    pub fn is_worth(&mut self, chance: f64) -> bool {
        if chance < UNLIKELY {
            self.unresolved += chance;
        }
        chance >= UNLIKELY
    }
}

/// How many of some men it may befall, at odds of `yes` to `no` for each, and the chance of each number.
pub(super) fn binomial(men: usize, yes: f64, no: f64, effort: &mut WorkMeter) -> Result<Vec<(usize, f64)>> {
    if men == 0 || yes == 0.0 || no == 0.0 {
        effort.spend(40, 0)?;
        return Ok(vec![(if yes == 0.0 { 0 } else { men }, 1.0)]);
    }
    effort.spend(60 + 12 * men, 0)?;
    // Weights fall away from the likeliest number, so none can overflow.
    let likeliest = (((men + 1) as f64 * yes / (yes + no)) as usize).min(men);
    let mut weights = vec![1.0; men + 1];
    for some in likeliest..men {
        weights[some + 1] = weights[some] * (men - some) as f64 * yes / ((some + 1) as f64 * no);
    }
    for some in (0..likeliest).rev() {
        weights[some] = weights[some + 1] * (some + 1) as f64 * no / ((men - some) as f64 * yes);
    }
    let total: f64 = weights.iter().sum();
    Ok(weights.into_iter().map(|weight| weight / total).enumerate().collect())
}

/// Hands `each` every way to take one option from each list, with its share of `chance`.
pub(super) fn combine<T: Copy>(
    lists: &[Vec<(T, f64)>],
    chance: f64,
    effort: &mut WorkMeter,
    mut each: impl FnMut(&[T], f64, &mut WorkMeter) -> Result<()>,
) -> Result<()> {
    // For each list so far, the next option to take from it, and the chance of those taken before it.
    let (mut path, mut taken) = (vec![(0, chance)], Vec::with_capacity(lists.len()));
    while let Some(depth) = path.len().checked_sub(1) {
        let (next, before) = path[depth];
        let Some(&(option, share)) = lists[depth].get(next) else {
            effort.spend(4 * next, 0)?;
            path.pop();
            continue;
        };
        path[depth].0 += 1;
        if effort.is_worth(before * share) {
            taken.truncate(depth);
            taken.push(option);
            if taken.len() == lists.len() {
                each(&taken, before * share, effort)?;
            } else {
                path.push((0, before * share));
            }
        }
    }
    Ok(())
}
