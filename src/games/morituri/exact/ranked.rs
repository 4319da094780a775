//! A bout in which a man's fate hangs on how many scored lower. Score by score, it asks how many of each group have it.

use std::collections::BTreeSet;

use super::lots::{BoutFacts, ScoreOdds};
use super::ways::{binomial, combine};
use super::{Cohort, Solver, StateChances, reach};
use crate::error::Result;

/// One cohort's state while the solver deals out scores from the lowest up: how many men await a `higher` score, and
/// how many of those already scored are `living`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
struct Placing {
    higher: usize,
    living: usize,
}

/// One score that a man may get in a bout, with each cohort's chances of it.
struct ScoreLevel {
    score: i64,
    /// For each cohort: the chance that one of its men gets exactly this score, and that he gets a higher one.
    odds: Vec<(f64, f64)>,
}

impl Solver<'_> {
    pub(super) fn fight_ranked(&mut self, groups: &[Cohort], scene: BoutFacts, chance: f64) -> Result<()> {
        let start = groups.iter().map(|group| Placing { higher: group.men, living: 0 }).collect();
        let mut placings: StateChances<_> = [(start, chance)].into_iter().collect();
        for rung in self.rungs(groups, scene)? {
            for (placing, chance) in std::mem::take(&mut placings) {
                let outlasted = scene.field - placing.iter().map(|group| group.higher).sum::<usize>();
                let ways = self.ways(groups, &placing, BoutFacts { outlasted, ..scene }, &rung, chance)?;
                self.place(groups, &placing, scene, &ways, chance, &mut placings)?;
            }
        }
        Ok(())
    }

    /// The scores that anyone may have, rising. None depends on whom he outlasted.
    fn rungs(&mut self, groups: &[Cohort], scene: BoutFacts) -> Result<Vec<ScoreLevel>> {
        let lots = groups.iter().map(|group| self.lots.of(group.stock, scene, &mut self.effort));
        let lots = lots.collect::<Result<Vec<_>>>()?;
        let scores: BTreeSet<i64> = lots.iter().flat_map(|lot| lot.keys().copied()).collect();
        self.effort.spend(scores.len() * (80 + 40 * lots.len()), scores.len() * (60 + 16 * lots.len()))?;
        let (mut rungs, mut odds) = (Vec::new(), vec![(0.0, 0.0); lots.len()]);
        for score in scores.into_iter().rev() {
            for (lot, odds) in lots.iter().zip(&mut odds) {
                *odds = (lot.get(&score).map_or(0.0, ScoreOdds::chance), odds.0 + odds.1);
            }
            rungs.push(ScoreLevel { score, odds: odds.clone() });
        }
        rungs.reverse();
        Ok(rungs)
    }

    /// For each group, how it may stand after a rung. This counts the metrics of those who land on it.
    fn ways(
        &mut self,
        groups: &[Cohort],
        placing: &[Placing],
        scene: BoutFacts,
        rung: &ScoreLevel,
        chance: f64,
    ) -> Result<Vec<Vec<(Placing, f64)>>> {
        let mut all = Vec::new();
        for ((group, &before), &(here, above)) in groups.iter().zip(placing).zip(&rung.odds) {
            let lands = before.higher > 0 && here > 0.0;
            let lot = lands.then(|| self.lots.of(group.stock, scene, &mut self.effort)).transpose()?;
            let Some(level) = lot.as_ref().and_then(|lot| lot.get(&rung.score)) else {
                all.push(vec![(before, 1.0)]);
                continue;
            };
            self.measure(self.lots.team(group.stock), &level.metrics, chance * before.higher as f64 / (here + above));
            let mut ways = Vec::new();
            for (landed, share) in binomial(before.higher, here, above, &mut self.effort)? {
                for (spared, part) in binomial(landed, level.lives, level.dies, &mut self.effort)? {
                    let after = Placing { higher: before.higher - landed, living: before.living + spared };
                    ways.push((after, share * part));
                }
            }
            all.push(ways);
        }
        Ok(all)
    }

    /// Takes every group's ways together. Where nobody is left to place, this rung is the highest and the bout is over.
    fn place(
        &mut self,
        groups: &[Cohort],
        before: &[Placing],
        scene: BoutFacts,
        ways: &[Vec<(Placing, f64)>],
        chance: f64,
        placings: &mut StateChances<Placing>,
    ) -> Result<()> {
        let undying = |placing: &[Placing]| placing.iter().map(|group| group.higher + group.living).sum::<usize>();
        let (mut together, mut over, mut last, mut left) = (0.0, 0.0, 0.0, Vec::new());
        self.effort.spend(150 + 40 * groups.len(), 0)?;
        combine(ways, chance, &mut self.effort, |after, chance, effort| {
            let deaths = undying(before) - undying(after);
            together += if deaths > 1 { chance * deaths as f64 } else { 0.0 };
            if after.iter().any(|group| group.higher > 0) {
                return reach(placings, after, chance, effort);
            }
            let living = groups.iter().zip(after).filter(|(_, placing)| placing.living > 0);
            left.clear();
            left.extend(living.map(|(group, placing)| Cohort { men: placing.living, ..*group }));
            over += chance;
            last += if left.is_empty() || scene.bout == self.rules.max_bouts { chance } else { 0.0 };
            reach(&mut self.left, &left, chance, effort)
        })?;

        let (record, highest) = (self.record, groups.iter().zip(before).filter(|(_, placing)| placing.higher > 0));
        let mut leaders: Vec<usize> = highest.map(|(group, _)| self.lots.team(group.stock)).collect();
        leaders.dedup();
        for &team in &leaders {
            self.credit(&record.last_standing, team, last / leaders.len() as f64);
            if scene.bout == 1 {
                self.credit(&record.wins, team, over / leaders.len() as f64);
            }
        }
        self.means[record.simultaneous] += if scene.bout == 1 { together } else { 0.0 };
        Ok(())
    }
}
