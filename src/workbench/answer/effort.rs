//! How many trials a page can wait for.

use crate::run::options::{Effort, RunOptions};
use crate::run::scenario::Scenario;

/// A rough answer plays one in so many of the kind's usual trials, under each of two rules.
const ROUGH: u64 = 40;
/// A sweep takes no longer than so many usual runs, unless the scenario says how long to play.
const SWEEP_RUNS: u64 = 10;

/// How one answer is played.
pub(super) struct Pace {
    pub options: RunOptions,
    /// Whether a longer wait would give no more.
    pub is_final: bool,
}

impl Pace {
    pub fn whole(options: RunOptions) -> Self {
        Self { options, is_final: true }
    }

    pub fn of_run(scenario: &Scenario, rough: bool) -> Self {
        Self::whole(scenario.options()).cut(rough.then_some(scenario.kind.trials / ROUGH))
    }

    /// The base is one of the `runs`.
    pub fn of_sweep(scenario: &Scenario, runs: u64, rough: bool) -> Self {
        let (usual, header, mut options) = (scenario.kind.trials, &scenario.loaded.header, scenario.options());
        if header.trials.is_none() && header.precision.is_none() {
            options.effort = Effort::Trials(round(usual * SWEEP_RUNS / runs).clamp(usual / ROUGH, usual));
        }
        Self::whole(options).cut(rough.then(|| round(2 * usual / ROUGH / runs)))
    }

    fn cut(self, most: Option<u64>) -> Self {
        match (self.options.effort, most) {
            (Effort::Exact, _) | (_, None) => self,
            (Effort::Trials(trials), Some(most)) if trials <= most => self,
            (_, Some(most)) => {
                Self { options: RunOptions { effort: Effort::Trials(most), ..self.options }, is_final: false }
            }
        }
    }
}

/// Down to one figure and its noughts.
fn round(trials: u64) -> u64 {
    let unit = 10_u64.pow(trials.max(1).ilog10());
    trials.max(1) / unit * unit
}
