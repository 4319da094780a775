//! What happened beside what the rules expect, and how rare so large a gap is.

use crate::campaign_book::replays::{ActualBout, ReplayCounts};
use crate::stats::confidence::RISK;

/// A comparison of how often something happened at the table, such as a stable's wins, with what the rules expect.
pub(super) struct CountCheck {
    /// Such as `wins`.
    pub what: &'static str,
    /// None for the whole table.
    pub stable: Option<String>,
    pub happened: usize,
    /// The number of occasions on which it could have happened.
    pub of: usize,
    pub expected: f64,
    /// The counts between which it falls 19 times in 20.
    pub usual: (usize, usize),
    /// The p-value: the chance of a count so far from what is expected, corrected for the number of counts compared.
    pub rarity: f64,
}

/// One occasion on which something may happen: its chance, and whether it did.
type Occasion = (f64, bool);

impl CountCheck {
    pub fn is_foul(&self) -> bool {
        self.rarity < RISK
    }

    /// With the `rarity` of this count alone.
    fn new(what: &'static str, stable: Option<&str>, occasions: impl Iterator<Item = Occasion>) -> Self {
        let occasions: Vec<_> = occasions.collect();
        // Each bout is played from its real start, so their luck adds up as that of separate dice does.
        let mut chances = vec![1.0];
        for &(chance, _) in &occasions {
            chances.push(0.0);
            for count in (0..chances.len()).rev() {
                chances[count] =
                    chances[count] * (1.0 - chance) + count.checked_sub(1).map_or(0.0, |fewer| chances[fewer] * chance);
            }
        }
        let happened = occasions.iter().filter(|occasion| occasion.1).count();
        let tails: [f64; 2] = [chances[..=happened].iter().sum(), chances[happened..].iter().sum()];
        let running_sums = chances.iter().scan(0.0, |sum, chance| {
            *sum += chance;
            Some(*sum)
        });
        let quantile = |share: f64| running_sums.clone().take_while(|&sum| sum < share).count();
        Self {
            what,
            stable: stable.map(str::to_owned),
            happened,
            of: occasions.len(),
            expected: occasions.iter().map(|occasion| occasion.0).sum(),
            usual: (quantile(RISK / 2.0), quantile(1.0 - RISK / 2.0)),
            rarity: 2.0 * tails[0].min(tails[1]),
        }
    }
}

pub(super) fn gaps(stables: &[&str], happened: &[ActualBout], expected: &[ReplayCounts]) -> Vec<CountCheck> {
    // What was never seen in the replays is still not impossible.
    let chance = |count: u32, bout: &ReplayCounts| (f64::from(count) + 0.5) / (f64::from(bout.plays) + 1.0);
    let bouts = || happened.iter().zip(expected);
    let favourites = bouts().map(|(real, bout)| {
        let side = usize::from(bout.wins[1] > bout.wins[0]);
        (chance(bout.wins[side], bout), real.winner == Some(side))
    });
    let draws =
        bouts().map(|(real, bout)| (chance(bout.plays - bout.wins[0] - bout.wins[1], bout), real.winner.is_none()));
    let mut all = vec![CountCheck::new("favourites_wins", None, favourites), CountCheck::new("draws", None, draws)];
    all.retain(|gap| gap.what != "draws" || gap.happened > 0 || gap.expected >= 1.0);
    for stable in [None].into_iter().chain((0..stables.len()).map(Some)) {
        let name = stable.map(|stable| stables[stable]);
        let men = || {
            let sides = bouts().flat_map(|(real, bout)| [0, 1].map(|side| (real, bout, side)));
            sides.filter(|(real, _, side)| stable.is_none_or(|stable| real.stables[*side] == stable))
        };
        if stable.is_some() {
            let wins = men().map(|(real, bout, side)| (chance(bout.wins[side], bout), real.winner == Some(side)));
            let deaths = men().map(|(real, bout, side)| (chance(bout.deaths[side], bout), real.dead[side]));
            all.extend([CountCheck::new("wins", name, wins), CountCheck::new("deaths", name, deaths)]);
        } else {
            // The deaths of one bout's men are not separate dice, so the table counts the bouts with one.
            let deaths = bouts().map(|(real, bout)| (chance(bout.fatal, bout), real.dead.contains(&true)));
            all.push(CountCheck::new("fatal_bouts", None, deaths));
            let bloody = bouts().map(|(real, bout)| (chance(bout.bloody, bout), real.is_bloody));
            all.push(CountCheck::new("bloody_bouts", None, bloody));
        }
        let spared = men().filter_map(|(real, bout, side)| Some((chance(bout.spared[side], bout), real.spared[side]?)));
        all.push(CountCheck::new("spared", name, spared));
    }
    all.retain(|gap| gap.of > 0);
    let looked_at = all.len() as f64;
    all.into_iter().map(|gap| CountCheck { rarity: (gap.rarity * looked_at).min(1.0), ..gap }).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn equal_chances_give_the_binomials_tails() {
        let gap = CountCheck::new("wins", None, (0..10).map(|toss| (0.5, toss < 9)));
        assert_eq!((gap.rarity, gap.usual, gap.expected), (22.0 / 1024.0, (2, 8), 5.0));
    }
}
