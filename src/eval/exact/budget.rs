//! The limits on solving. They are counted, not timed, so that every machine solves and refuses the same things.

use crate::error::Problem;

pub(super) const MAX_STATES: usize = 5_000_000;
/// A unit of work is about a nanosecond. The numbers that are passed to [`Budget::spend`] are estimates in that unit.
const MAX_WORK: u64 = 3_500_000_000;
const PATIENT_WORK: u64 = 25_000_000_000;
const REFUSAL: &str = "this cannot be solved exactly";
/// Of the bytes that we count. Growing tables take the rest of 500 MB.
const MAX_BYTES: usize = 330 << 20;

/// A game of many plans may take so many times as long, while it keeps the pace to finish.
const MAX_PATIENCE: u64 = 3;
/// One that is solved beside others gets this part of the work, so that trying it again alone wastes little.
const SHARED_WORK: u64 = 3;

/// The work of finding or adding a tuple in a table.
pub(super) const LOOKUP: usize = 20;

pub(super) type SolveResult<T> = Result<T, SolveError>;

/// Why the exact solver stopped: a limit on work, memory or states, a fault in the rules, or an unsuitable method.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum SolveError {
    Work,
    Memory,
    States,
    /// Play can reach an error in a rule, such as a division by zero. Holds its fault code.
    Fault(i64),
    /// A state variable left the bounds that were guessed for it.
    Escaped,
    /// Groups of state variables, such as a duel's two sides, or the states of a knot, affect each other too much to be
    /// solved apart.
    Tangled,
    /// Dice that are rolled once for the whole trial have a count or sides that change during play.
    ShiftingDice,
}

/// The exact solver's allowance of work and memory, and how much is spent. The default is that of one variant.
#[derive(Debug, Clone)]
pub(crate) struct Budget {
    work: u64,
    most_work: u64,
    /// The ceiling to which `most_work` may be raised when a job has several plans or sets of outputs to solve.
    patience: u64,
    bytes: usize,
    most_bytes: usize,
    /// Whether this is the large allowance, of about half a minute's work. It changes the refusal's wording.
    is_patient: bool,
    /// The advice shown to the user when it runs out.
    remedy: &'static str,
}

impl Default for Budget {
    fn default() -> Self {
        Self::of_work(MAX_WORK)
    }
}

impl Budget {
    pub(super) fn of_work(most_work: u64) -> Self {
        let remedy = "sample it instead: leave out `--exact`, and ask for more `--trials` or a finer `--precision`";
        Self {
            work: 0,
            most_work,
            patience: MAX_PATIENCE * most_work,
            bytes: 0,
            most_bytes: MAX_BYTES,
            is_patient: false,
            remedy,
        }
    }

    /// The allowance of each of so many variants that are solved at the same time.
    pub fn shared(among: usize) -> Self {
        Self { most_bytes: MAX_BYTES / among, ..Self::of_work(MAX_WORK / SHARED_WORK) }
    }

    /// For best play, which is worth a longer wait.
    pub fn patient() -> Self {
        Self { is_patient: true, patience: PATIENT_WORK, ..Self::of_work(PATIENT_WORK) }
    }

    /// Whether an error says only that something is too much to solve.
    pub fn has_run_out(error: &crate::error::Error) -> bool {
        error.problems.iter().all(|problem| problem.cause.starts_with(REFUSAL))
    }

    /// For a game that solves its plans in turn, before each of them. The allowance grows with the share that is done,
    /// so a game that would never finish is refused as soon as any single plan would be.
    pub fn keep_pace(&mut self, done: usize, plans: usize) {
        self.most_work = self.most_work.max(self.patience / plans as u64 * done as u64);
    }

    /// Does some work that is one of several slices. Each may take a whole allowance, as far as patience goes.
    pub(super) fn slice<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let before = self.work;
        let outcome = work(self);
        self.most_work = self.most_work.max(self.patience.min(self.most_work + (self.work - before)));
        outcome
    }

    /// For a command that has no `--exact` to leave out.
    pub fn advising(self, remedy: &'static str) -> Self {
        Self { remedy, ..self }
    }

    /// For a game that combines solutions itself: pays for its work, on tables of so many bytes.
    pub fn afford(&mut self, work: usize, bytes: usize) -> Result<(), Problem> {
        self.spend(work).and_then(|()| self.has_room(bytes)).map_err(|stop| self.excuse(stop))
    }

    pub fn refusal(&self, why: &str) -> Problem {
        Problem::new(format!("{REFUSAL}: {why}")).help(self.remedy)
    }

    pub(super) fn excuse(&self, stop: SolveError) -> Problem {
        match stop {
            SolveError::ShiftingDice => self.refusal(
                "dice that are rolled once change during play: in number, in sides, or in what is asked of them",
            ),
            SolveError::States => self.refusal(&format!("it has more than {} million states", MAX_STATES / 1_000_000)),
            SolveError::Memory => self.refusal("it has more states than fit in the limit of 500 MB"),
            _ if self.is_patient => self.refusal("it has more states than the limit of half a minute's work allows"),
            _ => self.refusal("it has more states than the limit of a few seconds' work allows"),
        }
    }

    /// Pays for work, before it is done where that can be.
    #[inline]
    pub(super) fn spend(&mut self, work: usize) -> SolveResult<()> {
        self.work = self.work.saturating_add(work as u64);
        if self.work > self.most_work { Err(SolveError::Work) } else { Ok(()) }
    }

    /// For memory that is kept until it is released.
    #[inline]
    pub(super) fn hold(&mut self, bytes: usize) -> SolveResult<()> {
        self.has_room(bytes)?;
        self.bytes += bytes;
        Ok(())
    }

    /// For memory that is needed only for a moment.
    #[inline]
    pub(super) fn has_room(&self, bytes: usize) -> SolveResult<()> {
        if bytes > self.most_bytes - self.bytes { Err(SolveError::Memory) } else { Ok(()) }
    }

    pub(super) fn release(&mut self, bytes: usize) {
        self.bytes -= bytes;
    }

    pub(super) fn release_all(&mut self) {
        self.bytes = 0;
    }
}
