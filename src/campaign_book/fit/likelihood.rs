//! How likely a history is under each set of values, and which of them it cannot rule out.

use crate::campaign_book::history::History;
use crate::campaign_book::replays::{ActualBout, HistoryReplayer, ReplayCounts};
use crate::error::Result;
use crate::run::scenario::Variant;
use crate::run::study::Study;
use crate::stats::confidence::{RISK, normal};

pub(super) const MAX_CANDIDATES: usize = 400;
/// Each of the two passes plays about so many bouts in all.
const BUDGET: u64 = 16_000_000;
const PLAYS: (u64, u64) = (512, 16_384);
/// The replays come in lots, whose scatter shows how much their own luck matters.
const LOTS: usize = 4;
/// A candidate that is so much less likely than the best, in logarithms, is left out of the second pass.
const HOPELESS: f64 = 10.0;
/// The chance of a detail that the rules never give, so that one odd row cannot rule them out.
const STRAY: f64 = 0.002;

/// A history's log-likelihood: from the `whole` of its replays, and `without` each batch in turn, to gauge its error.
#[derive(Clone)]
struct LogLikelihood {
    whole: f64,
    without: Vec<f64>,
}

/// The result of fitting candidate rules to a history of real bouts: the likeliest and the plausible, by index.
pub(super) struct Fitted {
    pub best: usize,
    /// The candidates that the history cannot rule out, by a test meant for one key at a time.
    pub plausible: Vec<usize>,
    /// The logarithm of the likelihood of each, all on the same dice.
    pub scores: Vec<f64>,
}

pub(super) fn fit(study: &Study, history: &History, candidates: &[Variant], bouts: usize) -> Result<Fitted> {
    let pass = |open: &[usize]| -> Result<Vec<(usize, LogLikelihood)>> {
        let plays = (BUDGET / (bouts * open.len()) as u64).clamp(PLAYS.0, PLAYS.1);
        study.runner.observer.begin("fitting", open.len() as u64);
        study.runner.all(open, |&at| Ok((at, score(study, history, &candidates[at], plays)?)))
    };
    let best_of = |scores: &[(usize, LogLikelihood)]| {
        let best = scores.iter().rev().max_by(|a, b| a.1.whole.total_cmp(&b.1.whole));
        best.cloned().expect("there is a candidate")
    };
    let within = |scores: &[(usize, LogLikelihood)], reach: f64, errors: f64| {
        let best = best_of(scores).1;
        let near =
            scores.iter().filter(|(_, score)| best.whole - score.whole <= reach + errors * best.error_from(score));
        near.map(|(at, _)| *at).collect::<Vec<_>>()
    };
    let first = pass(&(0..candidates.len()).collect::<Vec<_>>())?;
    let all = first.iter().map(|(_, score)| score.whole).collect();
    let open = within(&first, HOPELESS, 3.0);
    let scores = if open.len() < first.len() && open.len() > 1 { pass(&open)? } else { first };
    // Wilks: twice the gap from the best to the true value falls as the square of a normal.
    let plausible = within(&scores, normal(RISK).powi(2) / 2.0, 2.0);
    Ok(Fitted { best: best_of(&scores).0, plausible, scores: all })
}

fn score(study: &Study, history: &History, candidate: &Variant, plays: u64) -> Result<LogLikelihood> {
    let played = || -> Result<LogLikelihood> {
        let replays = HistoryReplayer::new(&study.scenario.loaded.base.with(&candidate.patch)?, history)?;
        let lots = replays.play(study.options.seed, study.runner.engine, LOTS, plays / LOTS as u64)?;
        let without = |left_out: usize| {
            let kept = |bout: usize| (0..LOTS).filter(|&lot| lot != left_out).map(|lot| lots[lot][bout]).collect();
            replays.happened.iter().enumerate().map(|(bout, real)| log_chance(real, kept(bout))).sum()
        };
        Ok(LogLikelihood { whole: without(LOTS), without: (0..LOTS).map(without).collect() })
    };
    study.runner.observer.advance(1);
    played().map_err(|mut error| {
        for problem in error.problems.iter_mut() {
            problem.cause += &format!(" (with {})", candidate.name);
        }
        error
    })
}

/// Who won, then each further detail given those before it, and then the verdicts of the table's own crowd.
fn log_chance(real: &ActualBout, lots: Vec<ReplayCounts>) -> f64 {
    let total = |count: &dyn Fn(&ReplayCounts) -> u32| lots.iter().map(count).sum::<u32>();
    let share = |count: u32, of: u32| (STRAY + f64::from(count) / f64::from(of.max(1))) / (1.0 + 2.0 * STRAY);
    let (plays, alike) = (total(&|lot| lot.plays), [0, 1, 2, 3].map(|detail| total(&|lot| lot.alike[detail])));
    let details = alike.into_iter().zip([plays].into_iter().chain(alike)).map(|(count, of)| share(count, of));
    let verdicts = (0..2).filter_map(|side| {
        let spared = total(&|lot| lot.spared[side]);
        Some(share(if real.spared[side]? { spared } else { plays - spared }, plays))
    });
    libm::log(details.chain(verdicts).product())
}

impl LogLikelihood {
    /// The jackknife's standard error of the gap between two.
    fn error_from(&self, other: &Self) -> f64 {
        let gaps: Vec<_> = self.without.iter().zip(&other.without).map(|(own, others)| own - others).collect();
        let lots = LOTS as f64;
        let mean = gaps.iter().sum::<f64>() / lots;
        ((lots - 1.0) / lots * gaps.iter().map(|gap| (gap - mean).powi(2)).sum::<f64>()).sqrt()
    }
}
