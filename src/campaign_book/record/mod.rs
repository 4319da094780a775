//! An evening at a real table: what happened, the next book, and everyone's chances from there.

mod book;
mod change;
mod edits;
mod kept;
mod sources;
mod state;
mod tell;

use std::path::Path;

use book::Book;
pub(crate) use book::Entry;
pub(crate) use change::LockedFolder;
use change::{Change, Contents};
pub(crate) use kept::{check_free, locate, open};
use tell::{tell, tell_changes};

use crate::analysis::plain;
use crate::answer::Answer;
use crate::answer::results::Results;
use crate::error::{Problem, Result};
use crate::run::options::RunOptions;
use crate::run::scenario::Scenario;
use crate::run::study::Study;
use crate::words::titled;

/// The result of `munus record`, held in memory until the book's files are written.
pub(crate) struct Recorded<'s> {
    book: Book<'s>,
    pub answer: Answer,
}

/// Records a sheet or, without one, takes the last evening back.
pub(crate) fn record<'s>(study: &'s Study, entry: Option<&Entry>) -> Result<Recorded<'s>> {
    let (scenario, observer) = (study.scenario, &study.runner.observer);
    let mut book = Book::open(scenario)?;
    let outcome = match entry {
        Some(entry) => book.record(entry)?,
        None => book.undo()?,
    };
    for warning in &outcome.warnings {
        observer.warn(warning);
    }
    let no_figures = || Results::without_figures(scenario.kind.name(), scenario.kind.wording, study.options.seed);
    let mut answer =
        Answer::new(titled(scenario.loaded.header.title.as_deref(), "before the next games"), no_figures());
    if let Some(evening) = &outcome.evening {
        let next = book.next()?;
        match chances(study, &next) {
            Ok(chances) => answer = chances,
            // The evening has happened, whatever a rule may meet with in some later one.
            Err(error) => {
                let cause = error.problems.first().map_or("", |problem| &problem.cause);
                let problem = Problem::new(format!("the chances from here could not be worked out: {cause}"));
                observer.warn(&problem.help("`munus run` on the new book shows where"));
            }
        }
        tell(&mut answer, evening, study, (&next.loaded.base, &book.history_now()?))?;
        answer.notes.extend((entry.is_some_and(|entry| entry.bouts_only) && !evening.is_over).then(|| {
            "The auction, recovery and recruits are left to the table: enter them in the roster. The chances are for the roster as it is.".to_owned()
        }));
    }
    answer.notes.extend((scenario.origin.len() > 1).then(|| "What --set gave holds for this evening only.".to_owned()));
    tell_changes(&mut answer, outcome);
    Ok(Recorded { book, answer })
}

impl Recorded<'_> {
    /// What writes the book to another folder, which exists, and the game master's answer.
    pub fn copy_to(self, folder: &Path, pages: Contents) -> Result<(Change, Answer)> {
        Ok((self.book.copy_to(folder, pages)?, self.answer))
    }

    pub fn in_place(mut self, pages: Contents) -> (Change, Answer) {
        let (change, replaced) = self.book.in_place(pages);
        self.answer.notes.extend(replaced.map(|place| format!("What this replaces is kept in {}.", place.display())));
        (change, self.answer)
    }
}

/// Plays the new book as any later command will read it.
fn chances(study: &Study, next: &Scenario) -> Result<Answer> {
    let runner = study.runner.silenced();
    let options = RunOptions { metrics: Vec::new(), ..study.options.clone() };
    Ok(plain::answer(Study::without_variants(&runner, next, options, Vec::new())?.measure(None)?, &[]))
}
