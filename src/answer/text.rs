//! Words with figures among them.

use std::fmt;

use serde::{Serialize, Serializer};

use super::figure::{Figure, FigureRange};
use crate::words;

/// A sentence or a table's cell: words mixed with figures, which stay numbers until `report` writes them.
#[derive(Debug, Clone, Default)]
pub(crate) struct Text(Vec<Span>);

/// One piece of a `Text`: some words, a figure, or a figure's interval.
#[derive(Debug, Clone)]
pub(crate) enum Span {
    Words(String),
    Figure(Figure),
    /// An interval on its own, as in a column of them: `40.1% to 42.5%`.
    Range(FigureRange),
    /// The interval of the figure before it, in brackets.
    Interval(FigureRange),
    /// Advice that names a flag, and what stands in its place for a reader who has no command line.
    Flag {
        typed: &'static str,
        plain: &'static str,
    },
}

/// A value that can be appended to a `Text`, and so given to `text!`: a string, a number, a figure or another `Text`.
pub(crate) trait TextPart {
    fn add_to(&self, text: &mut Text);
}

/// A `Text` of these parts, one after another: `text!["He wins ", row.stated(), "."]`.
macro_rules! text {
    ($($part:expr),* $(,)?) => {
        $crate::answer::Text::default()$(.and(&$part))*
    };
}
pub(crate) use text;

impl Text {
    pub fn and(mut self, part: &(impl TextPart + ?Sized)) -> Self {
        part.add_to(&mut self);
        self
    }

    pub fn spans(&self) -> &[Span] {
        &self.0
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn join(parts: &[impl TextPart], between: &str) -> Self {
        let gap = |place: usize| (place > 0).then_some(between);
        parts.iter().enumerate().fold(Self::default(), |all, (place, part)| all.and(&gap(place)).and(part))
    }

    /// `a, b and c`.
    pub fn listed(parts: &[impl TextPart]) -> Self {
        match parts.split_last() {
            Some((last, rest @ [_, ..])) => Self::join(rest, ", ").and(" and ").and(last),
            _ => Self::join(parts, ""),
        }
    }

    /// With a capital, if it starts with words. Those must be ours: a user's name stays as he wrote it.
    pub fn capital(mut self) -> Self {
        if let Some(Span::Words(first)) = self.0.first_mut() {
            *first = words::capital(first);
        }
        self
    }

    /// For the midst of a sentence: a first word that is surely ours, and no user's name, loses its capital.
    pub fn continued(mut self) -> Self {
        const OURS: [&str; 10] = ["The", "There", "A", "An", "Each", "Of", "In", "It", "No", "Nobody"];
        if let Some(Span::Words(first)) = self.0.first_mut()
            && first.split_once(' ').is_some_and(|(word, _)| OURS.contains(&word))
        {
            first[..1].make_ascii_lowercase();
        }
        self
    }
}

impl<T: TextPart + ?Sized> TextPart for &T {
    fn add_to(&self, text: &mut Text) {
        T::add_to(self, text);
    }
}

impl<T: TextPart> TextPart for Option<T> {
    fn add_to(&self, text: &mut Text) {
        if let Some(part) = self {
            part.add_to(text);
        }
    }
}

impl TextPart for str {
    fn add_to(&self, text: &mut Text) {
        match text.0.last_mut() {
            _ if self.is_empty() => {}
            Some(Span::Words(words)) => words.push_str(self),
            _ => text.0.push(Span::Words(self.to_owned())),
        }
    }
}

impl TextPart for String {
    fn add_to(&self, text: &mut Text) {
        self.as_str().add_to(text);
    }
}

impl TextPart for usize {
    fn add_to(&self, text: &mut Text) {
        self.to_string().add_to(text);
    }
}

impl TextPart for i64 {
    fn add_to(&self, text: &mut Text) {
        self.to_string().add_to(text);
    }
}

impl TextPart for Figure {
    fn add_to(&self, text: &mut Text) {
        text.0.push(Span::Figure(*self));
    }
}

impl TextPart for Span {
    fn add_to(&self, text: &mut Text) {
        match self {
            Self::Words(words) => words.add_to(text),
            span => text.0.push(span.clone()),
        }
    }
}

impl TextPart for Text {
    fn add_to(&self, text: &mut Text) {
        for span in self.0.iter() {
            span.add_to(text);
        }
    }
}

impl From<&str> for Text {
    fn from(words: &str) -> Self {
        text![words]
    }
}

impl From<String> for Text {
    fn from(words: String) -> Self {
        text![words]
    }
}

impl fmt::Display for Span {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Words(words) => words.fmt(f),
            Self::Flag { typed, .. } => typed.fmt(f),
            Self::Figure(figure) => figure.fmt(f),
            Self::Range(range) => range.fmt(f),
            Self::Interval(range) => write!(f, "({range})"),
        }
    }
}

impl fmt::Display for Text {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.iter().try_for_each(|span| span.fmt(f))
    }
}

impl Serialize for Text {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}
