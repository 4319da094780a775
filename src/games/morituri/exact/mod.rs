//! The exact solution. Men of one team and the same traits are alike, so a state only says how many of each are left.
//!
//! The solver gives one man's [`lots`]. Once the Emperor has rolled, men live or die [`apart`], unless a rule reads
//! `outlasted`; then they are [`ranked`], score by score.

mod apart;
mod lots;
mod ranked;
mod ways;

use indexmap::IndexMap;
use lots::{BoutFacts, ScoreTables};
use rustc_hash::FxBuildHasher;
use ways::{WorkMeter, binomial};

use super::record::{MetricLayout, WIN};
use super::rules::MorituriRules;
use crate::error::{Problem, Result};
use crate::eval::exact::Budget;
use crate::stats::schema::{CounterId, Solved, SolvedMean};

/// A number of interchangeable men: of one team, with the same traits. `stock` is the index of their `TraitGroup`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
struct Cohort {
    stock: usize,
    men: usize,
}

/// States and their chances, in an order that no hash decides.
type StateChances<T> = IndexMap<Vec<T>, f64, FxBuildHasher>;

/// The exact solver of Nos Morituri, which carries the chances of who is alive from one bout to the next.
struct Solver<'a> {
    rules: &'a MorituriRules,
    record: &'a MetricLayout,
    lots: ScoreTables<'a>,
    effort: WorkMeter,
    /// Each counter's mean per trial so far.
    means: Vec<f64>,
    /// Who may be left after the bout being solved.
    left: StateChances<Cohort>,
}

pub(super) fn solve(rules: &MorituriRules, record: &MetricLayout, budget: Budget) -> Result<Solved> {
    if rules.sets_men_apart() || rules.next.steps().next().is_some() {
        let cause = "counters, effects, groups and shared dice set men apart, and `morituri` is solved only for men who are alike";
        let help = "leave out `--exact` to sample it, and sharpen a figure with `--precision`";
        return Err(Problem::new(cause).help(help).into());
    }
    let (mut effort, means) = (WorkMeter { budget, unresolved: 0.0 }, vec![0.0; record.schema.counters]);
    let lots = ScoreTables::new(rules, &mut effort)?;
    let mut solver = Solver { rules, record, lots, effort, means, left: StateChances::default() };
    solver.enter()?;
    (1..=rules.max_bouts).try_for_each(|bout| solver.fight(bout))?;
    solver.means[record.stopped] = solver.left.iter().filter(|left| !left.0.is_empty()).map(|left| left.1).sum();

    let unresolved = solver.effort.unresolved;
    let counters = solver.means.iter().zip(&record.bounds).map(|(&value, bounds)| SolvedMean {
        value,
        low: value + unresolved * bounds.least.min(0) as f64,
        high: value + unresolved * bounds.most.max(0) as f64,
    });
    Ok(Solved { counters: counters.collect(), histograms: Vec::new() })
}

impl Solver<'_> {
    /// The ways in which each team's men can fall into its stocks.
    fn enter(&mut self) -> Result<()> {
        let mut ways: Vec<(Vec<Cohort>, f64)> = vec![(Vec::new(), 1.0)];
        for (team, stocks) in self.rules.teams.iter().zip(self.lots.stocks_by_team()) {
            let mut open: Vec<_> = ways.drain(..).map(|(groups, chance)| (groups, team.size, chance)).collect();
            for (at, &(stock, share)) in stocks.iter().enumerate() {
                let later = stocks[at + 1..].iter().map(|later| later.1).sum();
                self.effort.spend(stocks.len(), 0)?;
                for (groups, unplaced, chance) in std::mem::take(&mut open) {
                    for (men, share) in binomial(unplaced, share, later, &mut self.effort)? {
                        self.effort.hold(ways.len() + open.len(), groups.len())?;
                        let groups = groups.iter().copied().chain((men > 0).then_some(Cohort { stock, men })).collect();
                        match unplaced - men {
                            0 => ways.push((groups, chance * share)),
                            unplaced => open.push((groups, unplaced, chance * share)),
                        }
                    }
                }
            }
            self.means[self.record.gladiators] += if team.is_of_gladiators() { team.size as f64 } else { 0.0 };
        }
        self.left = ways.into_iter().collect();
        Ok(())
    }

    fn fight(&mut self, bout: usize) -> Result<()> {
        for (groups, chance) in std::mem::take(&mut self.left) {
            if groups.is_empty() || !self.effort.is_worth(chance) {
                continue;
            }
            self.means[self.record.bouts] += chance;
            let scene = BoutFacts { bout, field: groups.iter().map(|group| group.men).sum(), emperor: 0, outlasted: 0 };
            let rolls = self.lots.emperor(scene, &mut self.effort)?;
            let scenes = rolls.iter().map(|&(emperor, share)| (BoutFacts { emperor, ..scene }, chance * share));
            if self.rules.score.is_some() {
                scenes.into_iter().try_for_each(|(scene, chance)| self.fight_ranked(&groups, scene, chance))?;
            } else {
                self.fight_apart(&groups, scenes)?;
            }
        }
        self.count_the_living(bout);
        Ok(())
    }

    fn count_the_living(&mut self, bout: usize) {
        let (record, teams, men) = (self.record, &self.rules.teams, self.rules.men());
        for (groups, chance) in &self.left {
            let gladiators = groups.iter().filter(|group| teams[self.lots.team(group.stock)].is_of_gladiators());
            self.means[record.survival[bout - 1]] += chance * gladiators.map(|group| group.men as f64).sum::<f64>();
            if bout == 1 {
                let living: usize = groups.iter().map(|group| group.men).sum();
                self.means[record.survivors] += chance * living as f64;
                self.means[record.deaths] += chance * (men - living) as f64;
            }
        }
    }

    /// Adds to a team's counter of wins, or of standing last.
    fn credit(&mut self, counters: &[CounterId], team: usize, chance: f64) {
        self.means[counters[team]] += chance * WIN as f64;
    }

    /// Adds to a team's counters what some men's share of each of the user's metrics comes to.
    fn measure(&mut self, team: usize, metrics: &[f64], men: f64) {
        for (counters, metric) in self.record.own.iter().zip(metrics) {
            self.means[counters[team]] += men * metric;
        }
    }
}

/// Adds to the chance of a state.
fn reach<T: Clone + Eq + std::hash::Hash>(
    states: &mut StateChances<T>,
    state: &[T],
    chance: f64,
    effort: &mut WorkMeter,
) -> Result<()> {
    if let Some(known) = states.get_mut(state) {
        *known += chance;
        return effort.spend(30 + 4 * state.len() + (states.len() >> 9).min(200), 0);
    }
    states.insert(state.to_vec(), chance);
    effort.hold(states.len(), state.len())
}
