//! What the terminal, Markdown and the page all say in the same way.

use crate::analysis::answer::{Answer, Table};
use crate::analysis::summary::words;
use crate::error::Problem;
use crate::run::results::Method;

/// How the figures were reached, and what their ranges mean.
pub(super) fn method(answer: &Answer) -> Option<String> {
    origin(answer).map(|origin| if is_sampled(answer) { origin + " Ranges are 95% intervals." } else { origin })
}

/// How the figures were reached, if there are any.
pub(super) fn origin(answer: &Answer) -> Option<String> {
    let results = &answer.results;
    if results.metrics.is_empty() {
        return None;
    }
    let each = match (results.kind.as_str(), results.variants.len() > 1) {
        ("tournament" | "card", false) => " for each pairing",
        ("tournament", true) => " for each pairing and variant",
        (_, true) => " for each variant",
        (_, false) => "",
    };
    let (trials, word) = (words::count(results.trials), words::trial_word(&results.kind));
    let word = if results.trials == 1 { word.trim_end_matches('s') } else { word };
    Some(match results.method {
        Method::Exact => "Solved exactly.".into(),
        Method::Sampled => format!("From {trials} {word}{each}, seed {}.", results.seed),
    })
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

pub(super) fn is_figure(text: &str) -> bool {
    text.trim_start_matches(['+', '-', '−', '<', '>']).starts_with(|it: char| it.is_ascii_digit())
}

/// For each column, whether it holds figures, which line up on the right.
pub(super) fn figure_columns(table: &Table) -> Vec<bool> {
    let holds_figures = |column: usize| {
        let filled = table.rows.iter().filter_map(|row| row.get(column)).filter(|cell| !cell.is_empty());
        let (figures, others): (Vec<_>, Vec<_>) = filled.partition(|cell| is_figure(cell));
        figures.len() > others.len()
    };
    (0..table.headers.len()).map(holds_figures).collect()
}
