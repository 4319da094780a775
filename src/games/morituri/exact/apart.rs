//! A bout in which each man's fate is his own, once the Emperor has rolled.

use std::rc::Rc;

use super::lots::{BoutFacts, ScoreChances, ScoreOdds};
use super::ways::{binomial, combine};
use super::{Cohort, Solver, StateChances, reach};
use crate::error::Result;

/// A [`Cohort`] in one bout: its team, its size, and the chances of each score for any one of its men.
struct CohortOdds {
    team: usize,
    men: usize,
    lot: Rc<ScoreChances>,
}

impl Solver<'_> {
    /// `scenes` has each roll of the Emperor, with the chance that these groups meet it.
    pub(super) fn fight_apart(
        &mut self,
        groups: &[Cohort],
        scenes: impl Iterator<Item = (BoutFacts, f64)>,
    ) -> Result<()> {
        // Most of his rolls give everyone the same odds of living, and so leave the same men.
        let mut alike = StateChances::default();
        for (scene, chance) in scenes {
            let mut companies = Vec::new();
            for &Cohort { stock, men } in groups {
                let lot = self.lots.of(stock, scene, &mut self.effort)?;
                companies.push(CohortOdds { team: self.lots.team(stock), men, lot });
            }
            self.count(&companies, scene, chance)?;
            let odds = companies.iter().map(|company| {
                let fates: [fn(&ScoreOdds) -> f64; 2] = [|level| level.lives, |level| level.dies];
                fates.map(|fate| company.lot.values().map(fate).sum::<f64>().to_bits())
            });
            reach(&mut alike, &odds.collect::<Vec<_>>(), chance, &mut self.effort)?;
        }
        let mut left = Vec::new();
        for (odds, chance) in alike {
            let living = groups.iter().zip(odds).map(|(group, odds)| {
                let [lives, dies] = odds.map(f64::from_bits);
                binomial(group.men, lives, dies, &mut self.effort)
            });
            combine(&living.collect::<Result<Vec<_>>>()?, chance, &mut self.effort, |living, chance, effort| {
                left.clear();
                left.extend(groups.iter().zip(living).filter(|it| *it.1 > 0).map(|(it, &men)| Cohort { men, ..*it }));
                reach(&mut self.left, &left, chance, effort)
            })?;
        }
        Ok(())
    }

    /// Counts all that does not depend on who is left.
    fn count(&mut self, companies: &[CohortOdds], scene: BoutFacts, chance: f64) -> Result<()> {
        let mut scores: Vec<i64> = companies.iter().flat_map(|company| company.lot.keys().copied()).collect();
        self.effort.spend(scores.len() * (20 + 4 * self.record.own.len()), 0)?;
        scores.sort_unstable();
        scores.dedup();
        let teams = companies.chunk_by(|a, b| a.team == b.team).count();
        let passes = if scene.bout == 1 { 3 } else { 1 };
        self.effort.spend(passes * scores.len() * (70 * companies.len() + teams * teams * (8 + teams)), 0)?;

        for CohortOdds { team, men, lot } in companies {
            for level in lot.values() {
                self.measure(*team, &level.metrics, chance * *men as f64);
            }
        }
        let record = self.record;
        // It is the last bout if everyone dies, or if no other may follow.
        let ends = if scene.bout == self.rules.max_bouts { ScoreOdds::chance } else { |level: &ScoreOdds| level.dies };
        for (team, share) in highest(companies, &scores, ends) {
            self.credit(&record.last_standing, team, chance * share);
        }
        if scene.bout == 1 {
            for (team, share) in highest(companies, &scores, ScoreOdds::chance) {
                self.credit(&record.wins, team, chance * share);
            }
            let together: f64 = scores.iter().map(|score| dying_together(companies, *score)).sum();
            self.means[record.simultaneous] += chance * together;
        }
        Ok(())
    }
}

/// Each team's share of the highest score, over the ways in which every man fares as `fate` counts.
fn highest(companies: &[CohortOdds], scores: &[i64], fate: fn(&ScoreOdds) -> f64) -> Vec<(usize, f64)> {
    let teams: Vec<&[CohortOdds]> = companies.chunk_by(|a, b| a.team == b.team).collect();
    let mut shares: Vec<(usize, f64)> = teams.iter().map(|team| (team[0].team, 0.0)).collect();
    let mut at_most = vec![0.0; companies.len()];
    // For each team, the chances that its best score is below this one, and that it is this one.
    let (mut bests, mut ties) = (vec![(0.0, 0.0); teams.len()], Vec::new());
    for score in scores {
        let mut at_most = at_most.iter_mut();
        for (team, best) in teams.iter().zip(&mut bests) {
            let none_above = team.iter().zip(&mut at_most).map(|(company, one)| {
                *one += company.lot.get(score).map_or(0.0, fate);
                libm::pow(*one, company.men as f64)
            });
            let below = best.0 + best.1;
            *best = (below, (none_above.product::<f64>() - below).max(0.0));
        }
        for (own, share) in shares.iter_mut().enumerate().filter(|(own, _)| bests[*own].1 > 0.0) {
            // The chance that just so many other teams tie with it, and none is above.
            ties.clear();
            ties.push(1.0);
            for (_, &(below, level)) in bests.iter().enumerate().filter(|(other, _)| *other != own) {
                ties.push(0.0);
                for tied in (1..ties.len()).rev() {
                    ties[tied] = ties[tied] * below + ties[tied - 1] * level;
                }
                ties[0] *= below;
            }
            share.1 += bests[own].1 * ties.iter().zip(1..).map(|(chance, tied)| chance / f64::from(tied)).sum::<f64>();
        }
    }
    shares
}

/// How many die with this score on average, less the chance that just one does.
fn dying_together(companies: &[CohortOdds], score: i64) -> f64 {
    let (mut deaths, mut none, mut one) = (0.0, 1.0, 0.0);
    for company in companies {
        let (men, dies) = (company.men as f64, company.lot.get(&score).map_or(0.0, |level| level.dies));
        let all_but_one = libm::pow(1.0 - dies, men - 1.0);
        deaths += men * dies;
        one = (one * (1.0 - dies) + none * men * dies) * all_but_one;
        none *= (1.0 - dies) * all_but_one;
    }
    deaths - one
}
