//! The request `answer`: a question about a scenario, put to `analysis` as the command of its name would put it.

mod at_table;
mod compare;
mod context;
mod effort;
mod shown;
mod story;
mod studies;
mod watcher;

use std::collections::BTreeMap;

use std::sync::Arc;

use context::Context;
use serde::Deserialize;
use shown::{ShownAnswer, without_flags};
use watcher::Watcher;

use super::progress::Progress;
use super::scenario::PageScenario;
use crate::error::{Error, Result};
use crate::run::runner::Runner;

#[derive(Deserialize)]
#[serde(tag = "ask", rename_all = "snake_case")]
pub(super) enum Question {
    Compare,
    Run,
    Sweep { key: String, values: String, metric: Option<String> },
    Tune { metric: String, target: String, key: Option<String>, values: Option<String> },
    Strategy { player: Option<String> },
    Replay { trial: u64, brief: bool },
    Mercy { facts: BTreeMap<String, String> },
    Odds { formula: String },
}

pub(super) fn answer(page: &PageScenario, question: &Question, rough: bool, progress: Progress) -> Result<ShownAnswer> {
    let context = &Context { page, runner: Runner::new(Some(1), None, Arc::new(Watcher::new(progress)))?, rough };
    let answer = match question {
        Question::Compare => compare::compare(context),
        Question::Run => studies::run(context, &page.load()?),
        Question::Sweep { key, values, metric } => studies::sweep(context, key, values, metric.as_deref()),
        Question::Tune { metric, target, key, values } => {
            studies::tune(context, &format!("{metric}={target}"), key.as_deref(), values.as_deref())
        }
        Question::Strategy { player } => studies::strategy(context, player.as_deref()),
        Question::Replay { trial, brief } => story::replay(context, *trial, *brief),
        Question::Mercy { facts } => at_table::mercy(context, facts),
        Question::Odds { formula } => at_table::odds(context, formula),
    };
    answer.map_err(|error| Error { problems: error.problems.iter().map(without_flags).collect() })
}
