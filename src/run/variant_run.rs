//! One variant in play. It keeps what it has played, so that asking for more trials plays only the new ones.

use std::collections::BTreeMap;
use std::ops::{ControlFlow, Range};
use std::sync::{Arc, Mutex, PoisonError};

use super::blocks::{BlockFault, TrialRange};
use super::depth::Depth;
use super::runner::Runner;
use super::scenario::{Scenario, Variant};
use super::sink::Sink;
use crate::error::{Error, Problem, Result};
use crate::eval::exact::Budget;
use crate::eval::{Engine, Work, metered};
use crate::play::game::{Batch, Game};
use crate::play::rows::Rows;
use crate::stats::tally::Tally;
use crate::stats::variant_stats::VariantStats;

/// A trial of less work than this may be unlike most, so `SHORT_TRIALS` of them are counted.
const LONG_TRIAL: f64 = 1e4;
const SHORT_TRIALS: u64 = 8;

/// One variant being played. It keeps its compiled game and its tally, so that more trials can be added later.
pub(crate) struct VariantRun<'a> {
    runner: &'a Runner,
    scenario: &'a Scenario,
    pub variant: Variant,
    seed: u64,
    game: Option<Arc<dyn Game>>,
    /// Whether `game` was handed in through `playing`, rather than built from the variant.
    plays_another: bool,
    /// How many trials are played, and their tally.
    played: Option<(u64, Tally)>,
}

impl<'a> VariantRun<'a> {
    pub fn new(runner: &'a Runner, scenario: &'a Scenario, variant: Variant, seed: u64) -> Self {
        Self { runner, scenario, variant, seed, game: None, plays_another: false, played: None }
    }

    /// Its rules, compiled when first asked for.
    pub fn game(&mut self) -> Result<Arc<dyn Game>> {
        let game = self.game.take().map_or_else(|| self.scenario.build(&self.variant).map(Arc::from), Ok)?;
        Ok(self.game.insert(game).clone())
    }

    /// The same, with any best play found. That it cannot be is no fault of one trial.
    pub fn solved_game(&mut self) -> Result<Arc<dyn Game>> {
        let game = self.game()?;
        game.unsolved().map(|unsolved| unsolved.evaluator()).transpose().map_err(|error| self.blame(error))?;
        Ok(game)
    }

    /// The same variant, played by another game.
    pub fn playing(self, game: Arc<dyn Game>) -> Self {
        Self { game: Some(game), plays_another: true, played: None, ..self }
    }

    /// Frees its memory. It can still play, from the start.
    pub fn forget(&mut self) {
        (self.game, self.played) = (None, None);
    }

    pub fn outcome(&mut self, depth: Depth) -> Result<VariantStats> {
        let Depth::Trials(trials) = depth else { return self.solve(Budget::default()) };
        let game = self.game()?;
        let begun = self.played.take().filter(|(done, _)| *done <= trials);
        let (done, mut tally) = begun.unwrap_or_else(|| (0, Tally::new(game.schema())));
        self.runner.observer.advance(done);
        self.add(done..trials, &mut tally, None)?;
        self.played = Some((trials, tally.clone()));
        Ok(VariantStats::sampled(game.schema(), tally, trials))
    }

    /// The work of building its game, of beginning to play it, and of each trial.
    pub fn work(&mut self) -> Result<Work> {
        let game = self.solved_game()?;
        let count = |trials: u64| {
            // One engine on one thread, so that the count is the same everywhere.
            let batch = Batch { seed: self.seed, trials: 0..trials, engine: Engine::Baseline, rows: false };
            let (played, work) = metered(|| game.play(&batch, &mut Tally::new(game.schema())));
            let explain = |error| self.explain(&self.range(&*game, 0..trials), BlockFault { error, trials: 0..trials });
            let playing = work.playing / trials as f64 + work.per_batch / game.block() as f64;
            if playing.is_finite() {
                played.map_err(explain)?;
            }
            Ok(Work { playing, ..work })
        };
        count(1).and_then(|work| if work.playing < LONG_TRIAL { count(SHORT_TRIALS) } else { Ok(work) })
    }

    pub fn solve(&mut self, budget: Budget) -> Result<VariantStats> {
        let game = self.game()?;
        let solved = game.solve(budget).map_err(|error| self.blame(error))?;
        self.runner.observer.advance(1);
        Ok(VariantStats::exact(game.schema(), solved))
    }

    /// Plays just these trials, and their rows into `sink`.
    pub fn tally(&mut self, trials: Range<u64>, sink: Option<&mut (dyn Sink + '_)>) -> Result<Tally> {
        let mut tally = Tally::new(self.game()?.schema());
        self.add(trials, &mut tally, sink)?;
        Ok(tally)
    }

    fn add(&mut self, trials: Range<u64>, tally: &mut Tally, sink: Option<&mut (dyn Sink + '_)>) -> Result<()> {
        let game = self.solved_game()?;
        let range = self.range(&*game, trials);
        let played = match sink {
            None => range.tally(tally).map(|()| None),
            Some(sink) => {
                let (name, layouts) = (&self.variant.name, game.layouts());
                range.rows(tally, |tables| {
                    let written = layouts.iter().zip(tables).try_for_each(|(of, rows)| sink.write(name, of, rows));
                    written.map_or_else(ControlFlow::Break, ControlFlow::Continue)
                })
            }
        };
        match played.map_err(|fault| self.explain(&range, fault))? {
            Some(unwritten) => Err(unwritten),
            None if tally.overflowed() => {
                let problem = Problem::new("the total of a metric over all trials does not fit in 64 bits");
                Err(self.blame(problem.help("divide the metric's formula by a large number").into()))
            }
            None => Ok(()),
        }
    }

    /// The first answer that `look` gives, shown the rows of `trials` in order.
    pub fn search<T: Send>(
        &mut self,
        trials: Range<u64>,
        mut look: impl FnMut(&Rows) -> Result<Option<T>> + Send,
    ) -> Result<Option<T>> {
        let game = self.solved_game()?;
        let range = self.range(&*game, trials);
        let found = range.rows(&mut Tally::new(game.schema()), |tables| {
            // A long trial has its own row only in the last of its batches.
            let rows = Some(&tables[0]).filter(|rows| !rows[0].is_empty());
            rows.and_then(|rows| look(rows).transpose()).map_or(ControlFlow::Continue(()), ControlFlow::Break)
        });
        found.map_err(|fault| self.explain(&range, fault))?.transpose()
    }

    fn range<'s>(&'s self, game: &'s dyn Game, trials: Range<u64>) -> TrialRange<'s> {
        TrialRange { runner: self.runner, game, seed: self.seed, trials }
    }

    /// Says which variant it was, unless that is the base.
    pub fn blame(&self, mut error: Error) -> Error {
        for problem in error.problems.iter_mut().filter(|_| !self.variant.is_base()) {
            problem.cause += &format!(" (in the variant `{}`)", self.variant.name);
        }
        error
    }

    /// Warns of what looks amiss in its outcome.
    pub fn warn_of_outcome(&mut self, outcome: &VariantStats) -> Result<()> {
        let doubts = Error { problems: self.game()?.outcome_warnings(&outcome.means()) };
        for doubt in self.blame(doubts).problems.iter() {
            self.runner.observer.warn(doubt);
        }
        Ok(())
    }

    /// Whether `munus replay` can tell this variant's trial, which has met a fault, and meets one too.
    fn replay_shows(&self, trial: u64) -> bool {
        let Scenario { kind, loaded, origin } = self.scenario;
        // It plays the file's own kind, and so never a card's bouts; and it leaves out none of the extended files.
        let lacks_files = self.variant.whole.as_ref().is_some_and(|whole| whole.origin == *origin);
        if kind.name() != loaded.base.kind.name || lacks_files {
            return false;
        }
        let fails =
            |game: Box<dyn Game>| self.range(&*game, trial..trial + 1).tally(&mut Tally::new(game.schema())).is_err();
        !self.plays_another || self.scenario.build(&self.variant).is_ok_and(fails)
    }

    fn explain(&self, range: &TrialRange, fault: BlockFault) -> Error {
        let trial = range.culprit(&fault);
        if !self.replay_shows(trial) {
            return self.blame(fault.error);
        }
        let dice = ["--seed".into(), self.seed.to_string(), "--trial".into(), (trial + 1).to_string()];
        let scenario = self.variant.whole.as_deref().unwrap_or(self.scenario);
        let words = scenario.origin.iter().chain(&self.variant.flags).chain(&dice);
        let hint = format!("to watch it happen: munus replay {}", shell_words(words));
        let mut error = self.blame(fault.error);
        if let Some(problem) = error.problems.first_mut() {
            problem.help = Some(problem.help.take().map_or(hint.clone(), |help| format!("{help}\n{hint}")));
        }
        error
    }
}

/// Solves variants side by side within one allowance of memory. One that needs more than its share is solved again alone.
pub(crate) fn solve_all<T>(
    runner: &Runner,
    runs: &mut [VariantRun],
    read: impl Fn(&mut VariantRun, Result<VariantStats>) -> Result<T>,
) -> Result<Vec<T>> {
    let mut readings = Vec::new();
    for group in runs.chunks_mut(runner.threads()) {
        let among = group.len();
        let tries = runner.each(group.iter_mut(), |it| (among > 1).then(|| it.solve(Budget::shared(among)).ok())?);
        for (run, tried) in group.iter_mut().zip(tries) {
            let outcome = tried.map_or_else(|| run.solve(Budget::default()), Ok);
            readings.push(read(run, outcome)?);
        }
    }
    Ok(readings)
}

/// Solves variants with patience. Each may fill a whole allowance of memory, so no more than two are solved at once.
/// One that plays just as an earlier one does, such as "random" in place of no policy, is not solved again.
pub(crate) fn solve_by_twos(runner: &Runner, runs: &mut [VariantRun]) -> Result<Vec<VariantStats>> {
    let games = runs.iter_mut().map(VariantRun::game).collect::<Result<Vec<_>>>()?;
    let are_twins = |a: &dyn Game, b: &dyn Game| {
        a.schema().metrics == b.schema().metrics && a.unsolved().zip(b.unsolved()).is_some_and(|(a, b)| a.is_like(b))
    };
    let firsts: Vec<usize> = (0..games.len())
        .map(|place| (0..place).find(|&earlier| are_twins(&*games[earlier], &*games[place])).unwrap_or(place))
        .collect();
    let waiting = Mutex::new(runs.iter_mut().enumerate().filter(|(place, _)| firsts[*place] == *place));
    let next = || waiting.lock().unwrap_or_else(PoisonError::into_inner).next();
    let work = || {
        let solve = |(place, run): (usize, &mut VariantRun)| {
            let solved = games[place].solve(Budget::patient()).map_err(|error| run.blame(error));
            runner.observer.advance(firsts.iter().filter(|&&first| first == place).count() as u64);
            (place, solved)
        };
        std::iter::from_fn(next).map(solve).collect::<BTreeMap<_, _>>()
    };
    let (mut solved, more) = runner.both(work, work);
    solved.extend(more);
    games
        .iter()
        .zip(&firsts)
        .map(|(game, first)| Ok(VariantStats::exact(game.schema(), solved[first].clone()?)))
        .collect()
}

/// Arguments as a shell would need them typed.
pub(crate) fn shell_words<'a>(words: impl IntoIterator<Item = &'a String>) -> String {
    shlex::Quoter::new().allow_nul(true).join(words.into_iter().map(String::as_str)).unwrap_or_default()
}
