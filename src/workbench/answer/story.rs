//! The question `replay`: one trial, line by line.

use super::context::Context;
use super::shown::{ShownAnswer, StoryLine, shown_warnings};
use crate::analysis;
use crate::error::Result;
use crate::report::{self, Format};
use crate::rules::parse_trials;
use crate::run::study::Study;
use crate::words;

/// More lines than this make a page slow.
const MAX_LINES: usize = 3_000;

pub(super) fn replay(context: &Context, trial: u64, brief: bool) -> Result<ShownAnswer> {
    let (scenario, trial) = (context.page.load()?, parse_trials(&trial.to_string())?);
    let study = Study::new(&context.runner, &scenario, scenario.options(), Vec::new())?;
    let replay = analysis::replay::replay(&study, None, trial, None, brief)?;
    let mut story = Vec::new();
    let told = replay.base.tell(|beat| {
        if story.len() == MAX_LINES {
            return Err(());
        }
        story.push(StoryLine { depth: beat.depth, text: report::story_line(&beat) });
        Ok(())
    });
    let (mut warnings, mut json) = (context.runner.observer.warnings()?, Vec::new());
    let mut notes: Vec<String> = scenario.kind.wording.note.map(str::to_owned).into_iter().collect();
    let has_json = told.is_ok() && report::story(&mut json, &replay, &warnings, Format::Json).is_ok();
    if told.is_err() {
        let remedy = if brief { "" } else { " A brief story goes further." };
        notes.insert(0, format!("Only the first {} lines are shown.{remedy}", words::count(MAX_LINES as u64)));
    }
    warnings.extend(replay.base.fault().cloned());
    Ok(ShownAnswer {
        title: report::story_heading(&replay),
        story,
        notes,
        warnings: shown_warnings(&warnings, context.page),
        is_final: true,
        json: String::from_utf8(json).ok().filter(|_| has_json),
        ..ShownAnswer::default()
    })
}
