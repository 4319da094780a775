//! What went wrong, where, and what to try.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use serde::{Deserialize, Serialize};

/// Of any one sort. More would bury the results.
pub(crate) const MAX_WARNINGS: usize = 20;

/// What a step that can refuse its input gives.
pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

/// A named text that errors can point into: a file's name and contents, or a flag and its argument.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Source {
    pub name: String,
    pub text: String,
}

impl Source {
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Arc<Self> {
        Arc::new(Self { name: name.into(), text: text.into() })
    }
}

/// A range of bytes in a `Source`, which an error message underlines.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(into = "Excerpt", from = "Excerpt")]
pub(crate) struct Place {
    pub source: Arc<Source>,
    pub span: Range<usize>,
}

impl Place {
    pub fn new(source: &Arc<Source>, span: Range<usize>) -> Self {
        let text = &source.text;
        let start = text.floor_char_boundary(span.start);
        Self { source: source.clone(), span: start..text.ceil_char_boundary(span.end).max(start) }
    }

    pub fn whole(source: &Arc<Source>) -> Self {
        Self::new(source, 0..source.text.len())
    }

    pub fn text(&self) -> &str {
        &self.source.text[self.span.clone()]
    }

    /// Where it begins, from 1.
    pub fn line(&self) -> usize {
        1 + self.source.text[..self.span.start].matches('\n').count()
    }
}

/// The serialised form of a `Place`: only the lines that it touches, and the number of the first.
#[derive(Serialize, Deserialize)]
pub(crate) struct Excerpt {
    pub file: String,
    pub line: usize,
    pub text: String,
    span: Range<usize>,
}

impl Excerpt {
    /// No source has more, so a damaged number cannot fill the memory.
    const MAX_LINES: usize = 1 << 21;
}

impl From<Place> for Excerpt {
    fn from(place: Place) -> Self {
        let Source { name, text } = &*place.source;
        let start = text[..place.span.start].rfind('\n').map_or(0, |at| at + 1);
        let end = text[place.span.end..].find('\n').map_or(text.len(), |at| place.span.end + at);
        let span = place.span.start - start..place.span.end - start;
        Self { file: name.clone(), line: place.line(), text: text[start..end].to_owned(), span }
    }
}

impl From<Excerpt> for Place {
    fn from(Excerpt { file, line, text, span }: Excerpt) -> Self {
        let above = line.clamp(1, Excerpt::MAX_LINES) - 1;
        let source = Source::new(file, "\n".repeat(above) + &text);
        Self::new(&source, span.start.saturating_add(above)..span.end.saturating_add(above))
    }
}

impl PartialEq for Place {
    fn eq(&self, other: &Self) -> bool {
        self.span == other.span && self.source.name == other.source.name
    }
}

/// One error or warning for the user: what is wrong, where, and what to try.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Problem {
    pub cause: String,
    pub place: Option<Place>,
    pub help: Option<String>,
}

impl Problem {
    pub fn new(cause: impl Into<String>) -> Self {
        Self { cause: cause.into(), place: None, help: None }
    }

    pub fn at(self, place: &Place) -> Self {
        Self { place: Some(place.clone()), ..self }
    }

    pub fn help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    /// The same, said of the rule at a path.
    pub fn in_rule(self, path: &str) -> Self {
        Self { cause: format!("in `{path}`: {}", self.cause), ..self }
    }

    /// Suggests the nearest of `known` to `word`, or else lists them. If there are none, its help stays as it is.
    pub fn suggest<S: AsRef<str>>(self, word: &str, known: impl IntoIterator<Item = S>) -> Self {
        let known: Vec<String> = known.into_iter().map(|name| name.as_ref().to_owned()).collect();
        match nearest(word, &known) {
            Some(near) => self.help(format!("did you mean `{near}`?")),
            None if known.is_empty() => self,
            None => {
                let more = if known.len() > 20 { ", …" } else { "" };
                self.help(format!("choose from: {}{more}", known[..known.len().min(20)].join(", ")))
            }
        }
    }

    pub fn render(&self, warning: bool, colour: bool) -> String {
        let level = if warning { Level::WARNING } else { Level::ERROR };
        let mut group = Group::with_title(level.primary_title(&self.cause));
        if let Some(place) = &self.place {
            let snippet = Snippet::source(&place.source.text).path(&place.source.name);
            group = group.element(snippet.annotation(AnnotationKind::Primary.span(place.span.clone())));
        }
        if let Some(help) = &self.help {
            group = group.element(Level::HELP.message(help));
        }
        if colour { Renderer::styled() } else { Renderer::plain() }.render(&[group])
    }
}

/// The name that `word` is most likely a slip for.
pub(crate) fn nearest<S: AsRef<str>>(word: &str, known: impl IntoIterator<Item = S>) -> Option<String> {
    let word: String = word.to_lowercase().chars().take(80).collect();
    let allowed = (word.chars().count() / 3).max(1);
    let distance = |name: &S| strsim::osa_distance(&word, &name.as_ref().to_lowercase());
    let near = known.into_iter().filter(|name| name.as_ref().len() < 400).map(|name| (distance(&name), name));
    near.filter(|(far, _)| *far <= allowed).min_by_key(|(far, _)| *far).map(|(_, name)| name.as_ref().to_owned())
}

/// Why a scenario cannot be loaded or played. It prints each mistake with its file, line and a remedy.
#[derive(Debug, Clone, Default)]
pub struct Error {
    pub(crate) problems: Vec<Problem>,
}

impl Error {
    /// More than this many mistakes at once help nobody.
    const MAX_PROBLEMS: usize = 20;

    pub(crate) fn add(&mut self, more: impl Into<Error>) {
        for problem in more.into().problems {
            if !self.is_full() && !self.problems.contains(&problem) {
                self.problems.push(problem);
            }
        }
    }

    pub(crate) fn is_full(&self) -> bool {
        self.problems.len() >= Self::MAX_PROBLEMS
    }

    /// Notes a failure and carries on, so that mistakes are reported together.
    pub(crate) fn keep<T>(&mut self, result: Result<T, impl Into<Error>>) -> Option<T> {
        result.map_err(|error| self.add(error)).ok()
    }

    /// The same, with each source's mistakes from its top down.
    pub(crate) fn in_order(mut self) -> Self {
        let source = |problem: &Problem| problem.place.as_ref().map(|place| Arc::as_ptr(&place.source));
        let sources: Vec<_> = self.problems.iter().map(source).collect();
        self.problems.sort_by_key(|problem| {
            let start = problem.place.as_ref().map(|place| place.span.start);
            (sources.iter().position(|other| *other == source(problem)), start)
        });
        self
    }

    /// `value`, if no mistake was noted.
    pub(crate) fn or<T>(self, value: T) -> Result<T> {
        if self.problems.is_empty() { Ok(value) } else { Err(self) }
    }

    pub(crate) fn render(&self, colour: bool) -> String {
        self.problems.iter().map(|problem| problem.render(false, colour)).collect::<Vec<_>>().join("\n\n")
    }
}

impl From<Problem> for Error {
    fn from(problem: Problem) -> Self {
        Self { problems: vec![problem] }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.render(false))
    }
}

impl std::error::Error for Error {}
