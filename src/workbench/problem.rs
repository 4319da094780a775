//! A mistake or a warning, placed for the page's editor.

use serde::Serialize;

use super::scenario::PageScenario;
use crate::error::{Place, Problem};

#[derive(Debug, Serialize)]
pub(super) struct ShownProblem {
    cause: String,
    help: Option<String>,
    span: Option<Span>,
    /// Any place outside the scenario's own text.
    #[serde(rename = "where")]
    elsewhere: Option<String>,
}

/// In units of UTF-16, which is how a browser counts.
#[derive(Debug, Serialize)]
struct Span {
    from: usize,
    to: usize,
}

impl ShownProblem {
    pub fn all<'a>(problems: impl IntoIterator<Item = &'a Problem>, scenario: Option<&PageScenario>) -> Vec<Self> {
        problems.into_iter().map(|problem| Self::new(problem, scenario)).collect()
    }

    fn new(problem: &Problem, scenario: Option<&PageScenario>) -> Self {
        let is_own = |place: &&Place| scenario.is_some_and(|scenario| scenario.name == place.source.name);
        let span = problem.place.as_ref().filter(is_own).map(|place| {
            let units = |end: usize| place.source.text[..end].encode_utf16().count();
            Span { from: units(place.span.start), to: units(place.span.end) }
        });
        let elsewhere =
            problem.place.as_ref().filter(|place| !is_own(place)).map(|place| match place.source.name.as_str() {
                flag if flag.starts_with("--") => place.source.text.clone(),
                file => format!("{file}, line {}", place.line()),
            });
        Self { cause: problem.cause.clone(), help: problem.help.clone(), span, elsewhere }
    }
}
