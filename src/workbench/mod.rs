//! The engine behind the workbench: one request in JSON, one reply. `web/src/engine/protocol.ts` has the same types.

mod answer;
mod catalogue;
mod describe;
mod document;
mod needs;
mod open;
mod problem;
mod progress;
mod scenario;
mod value;

use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::error::{Problem, Result};
use problem::ShownProblem;
pub use progress::Progress;
use scenario::{NamedFile, PageScenario};

#[derive(Deserialize)]
#[serde(tag = "do", rename_all = "snake_case")]
enum Request {
    Catalogue,
    Open { files: Vec<NamedFile> },
    Describe { scenario: PageScenario },
    HouseRules { scenario: PageScenario },
    Edit { scenario: PageScenario, edits: Vec<document::Edit> },
    Answer { scenario: PageScenario, question: answer::Question, rough: bool },
}

/// Answers one request of the workbench's page.
pub fn reply(request: &str, progress: Progress) -> String {
    let request = match serde_json::from_str(request) {
        Ok(request) => request,
        Err(error) => return sent::<()>(Err(Problem::new(format!("cannot read the request: {error}")).into()), None),
    };
    match request {
        Request::Catalogue => sent(Ok(catalogue::catalogue()), None),
        Request::Open { files } => sent(open::open(files), None),
        Request::Describe { scenario } => sent(describe::describe(&scenario), Some(&scenario)),
        Request::HouseRules { scenario } => sent(document::house_rules(&scenario), Some(&scenario)),
        Request::Edit { scenario, edits } => {
            sent(document::edit(&scenario, &edits).map(|text| json!({ "text": text })), Some(&scenario))
        }
        Request::Answer { scenario, question, rough } => {
            sent(answer::answer(&scenario, &question, rough, progress), Some(&scenario))
        }
    }
}

fn sent<T: Serialize>(result: Result<T>, scenario: Option<&PageScenario>) -> String {
    match result {
        Ok(value) => json!({ "ok": value }),
        Err(error) => json!({ "problems": ShownProblem::all(&error.problems, scenario) }),
    }
    .to_string()
}
