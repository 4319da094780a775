//! An evening at a real table: what happened, the next book, and everyone's chances from there.

mod files;
mod tell;

use std::path::Path;

use files::CarriedOver;
pub(crate) use files::check_free;
use tell::tell;

use crate::analysis::plain;
use crate::answer::Answer;
use crate::answer::results::Results;
use crate::campaign_book::bouts::RESULTS;
use crate::campaign_book::evening::{self, Evening, StopAt};
use crate::campaign_book::history::History;
use crate::error::{Problem, Result};
use crate::run::options::RunOptions;
use crate::run::study::Study;
use crate::sheet::Sheet;

/// The result of `munus record`, held in memory until the next book's files are written.
pub(crate) struct Recorded {
    evening: Evening,
    carried: CarriedOver,
    answer: Answer,
}

pub(crate) fn record(study: &Study, sheet: &Path, stop: StopAt) -> Result<Recorded> {
    let (scenario, files, observer) = (study.scenario, study.scenario.files(), &study.runner.observer);
    let carried = CarriedOver::of(scenario)?;
    let sheet = Sheet::read(files, sheet, &RESULTS)?;
    if let Some(lost) = carried.history.as_ref().filter(|path| files.file_type(path).is_err()) {
        let problem = Problem::new(format!("there is no `{}`, which holds the book's earlier bouts", lost.display()));
        let help = "put it back; or, to begin a new history, make that file with the one line `first,second,winner`";
        return Err(problem.help(help).into());
    }
    let earlier = carried.history.as_deref().map(|path| History::read(files, path)).transpose()?;
    let evening = evening::record(&scenario.loaded.base, &sheet, earlier.as_ref(), study.options.seed, stop)?;
    for warning in evening.warnings.iter() {
        observer.warn(warning);
    }
    // The evening has happened, whatever a rule may meet with in some later one.
    let mut answer = chances(study, &carried, &evening).unwrap_or_else(|error| {
        let cause = error.problems.first().map_or("", |problem| &problem.cause);
        let problem = Problem::new(format!("the chances from here could not be worked out: {cause}"));
        observer.warn(&problem.help("`munus run` on the new book shows where"));
        Answer::new("", Results::without_figures(scenario.kind.name(), scenario.kind.wording, study.options.seed))
    });
    tell(&mut answer, &evening, study)?;
    answer.notes.extend((stop == StopAt::BeforeTheAuction && !evening.is_over).then(|| {
        "The auction, recovery and recruits are left to the table: enter them in the roster. The chances are for the roster as it is.".to_owned()
    }));
    answer.notes.extend((scenario.origin.len() > 1).then(|| "What --set gave is no rule of the new book.".to_owned()));
    Ok(Recorded { evening, carried, answer })
}

impl Recorded {
    /// With the book's files, for a folder that exists.
    pub fn answer(self, folder: &Path) -> Result<Answer> {
        Ok(Answer { files: self.carried.files(&self.evening, folder)?, is_kept: true, ..self.answer })
    }
}

/// Plays the new book as any later command will read it.
fn chances(study: &Study, carried: &CarriedOver, evening: &Evening) -> Result<Answer> {
    let scenario = carried.next(evening)?;
    let runner = study.runner.silenced();
    let options = RunOptions { metrics: Vec::new(), ..study.options.clone() };
    Ok(plain::answer(Study::without_variants(&runner, &scenario, options, Vec::new())?.measure(None)?, &[]))
}
