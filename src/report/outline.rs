//! What the terminal, Markdown and the page all say in the same way.

use super::changes;
use crate::answer::Answer;
use crate::answer::results::{Method, Results};
use crate::error::Problem;
use crate::words;

/// A scenario's title was written for the rules of its file, so it says when `--set` has changed those.
pub(super) fn title(answer: &Answer) -> String {
    let is_changed = answer.results.title.is_some() && changes::has_sets(&answer.rules);
    format!("{}{}", answer.title, if is_changed { " (with changes)" } else { "" })
}

/// How the figures were reached, and what their ranges mean.
pub(super) fn method(answer: &Answer) -> Option<String> {
    origin(answer).map(|origin| if is_sampled(answer) { origin + " Ranges are 95% intervals." } else { origin })
}

/// The same for a reader who will not repeat it, and so needs no seed.
pub(super) fn beneath_a_chart(answer: &Answer) -> Option<String> {
    match is_sampled(answer) {
        true => {
            Some(format!("From {}. The true figure lies within its margin 19 times in 20.", trials(&answer.results)))
        }
        false => origin(answer),
    }
}

/// How the figures were reached, if there are any.
pub(super) fn origin(answer: &Answer) -> Option<String> {
    let results = &answer.results;
    (!results.metrics.is_empty()).then(|| match results.method {
        Method::Exact => "Solved exactly.".into(),
        Method::Sampled => format!("From {}, seed {}.", trials(results), results.seed),
    })
}

/// `10,000 campaigns for each set of rules`.
fn trials(results: &Results) -> String {
    let each = match (results.wording.is_by_pairing, results.variants.len() > 1) {
        (true, false) => " for each pairing",
        (true, true) => " for each pairing and set of rules",
        (false, true) => " for each set of rules",
        (false, false) => "",
    };
    let word = if results.trials == 1 { results.wording.trial.to_owned() } else { results.wording.trials() };
    format!("{} {word}{each}", words::count(results.trials))
}

pub(super) fn is_sampled(answer: &Answer) -> bool {
    answer.results.method == Method::Sampled && !answer.results.metrics.is_empty()
}

/// A warning on one line: where, why and what to try.
pub(super) fn warning(problem: &Problem) -> String {
    let place = problem.place.as_ref().map(|place| match place.source.name.as_str() {
        flag if flag.starts_with("--") => format!(" in {flag} {}", place.source.text),
        file => format!(" at {file}:{}", place.line()),
    });
    let help = problem.help.as_ref().map(|help| format!(" Help: {}", help.replace('\n', " ")));
    format!("Warning{}: {}.{}", place.unwrap_or_default(), problem.cause, help.unwrap_or_default())
}
