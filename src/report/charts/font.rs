//! Measures words, and breaks or shortens them to fit. The font is DejaVu Sans, whose widths `build.rs` lists. It is
//! wider than the fonts that a browser may put in its place, so what fits here fits there.

use indexmap::{IndexMap, IndexSet};
use unicode_width::UnicodeWidthChar;

use crate::report::escape::printable;

/// No label has room for more letters than this, so no more are measured.
const MAX_LETTERS: usize = 600;

/// The size and weight of a label.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Font {
    /// From the top of the tallest letter to the foot of the deepest.
    pub size: f64,
    pub bold: bool,
}

impl Font {
    pub const TITLE: Self = Self { size: 19.0, bold: true };
    pub const LABEL: Self = Self { size: 15.0, bold: false };
    pub const SMALL: Self = Self { size: 13.0, bold: false };

    /// From one line to the next.
    pub fn leading(self) -> f64 {
        self.size + 2.0
    }

    fn advance(self, letter: char) -> f64 {
        /// DejaVu Sans's `size`, in the units of its file.
        const HEIGHT: f64 = 2384.0;
        /// Each letter's code and width, in the regular face and in the bold.
        static WIDTHS: [&[(u32, u16)]; 2] = include!(concat!(env!("OUT_DIR"), "/widths.rs"));
        let widths = WIDTHS[usize::from(self.bold)];
        match widths.binary_search_by_key(&letter.into(), |&(code, _)| code) {
            Ok(found) => self.size * f64::from(widths[found].1) / HEIGHT,
            // A browser finds it in some other font.
            Err(_) => self.size * if letter.width() == Some(2) { 1.1 } else { 0.8 },
        }
    }

    pub fn width(self, text: &str) -> f64 {
        printable(text).chars().take(MAX_LETTERS).map(|letter| self.advance(letter)).sum()
    }

    pub fn widest(self, texts: impl IntoIterator<Item = impl AsRef<str>>) -> f64 {
        texts.into_iter().map(|text| self.width(text.as_ref())).fold(0.0, f64::max)
    }

    /// As many of `letters` as fit.
    fn fitting(self, letters: impl Iterator<Item = char>, mut room: f64) -> impl Iterator<Item = char> {
        letters.take(MAX_LETTERS).take_while(move |&letter| {
            room -= self.advance(letter);
            room >= -1e-6
        })
    }

    /// Cut in the middle if need be, since long names often differ only at their ends.
    pub fn shortened(self, text: &str, room: f64) -> String {
        let text = printable(text);
        if self.fitting(text.chars(), room).count() == text.chars().count() {
            return text;
        }
        let room = room - self.advance('…');
        let start: String = self.fitting(text.chars(), room * 0.6).collect();
        let end: Vec<char> = self.fitting(text.chars().rev(), room - self.width(&start)).collect();
        start.chars().chain(['…']).chain(end.into_iter().rev()).collect()
    }

    /// The names, but that of those that would be shortened alike only the part that differs is left.
    pub fn told_apart(self, names: &[impl AsRef<str>], room: f64) -> Vec<String> {
        let mut alike: IndexMap<String, Vec<usize>> = IndexMap::new();
        for (at, name) in names.iter().enumerate() {
            alike.entry(self.shortened(name.as_ref(), room)).or_default().push(at);
        }
        let mut all: Vec<_> = names.iter().map(|name| name.as_ref().to_owned()).collect();
        for group in
            alike.values().filter(|group| group.iter().any(|&at| names[at].as_ref() != names[group[0]].as_ref()))
        {
            let words = |at: usize| names[at].as_ref().split_inclusive([' ', '_', '.', '=']);
            let shares = |count: &usize| group.iter().all(|&at| words(at).nth(*count) == words(group[0]).nth(*count));
            let shared = (0..words(group[0]).count()).take_while(shares).count();
            let rests: Vec<_> =
                group.iter().map(|&at| format!("…{}", words(at).skip(shared).collect::<String>())).collect();
            let are_apart =
                rests.iter().map(|rest| self.shortened(rest, room)).collect::<IndexSet<String>>().len() == group.len();
            for (&at, rest) in group.iter().zip(rests) {
                all[at] = if are_apart { rest } else { format!("{}: {}", at + 1, all[at]) };
            }
        }
        all
    }

    /// In at most `most` lines, broken at spaces where there are any.
    pub fn wrapped(self, text: &str, room: f64, most: usize) -> Vec<String> {
        let text = printable(text);
        let (mut lines, mut rest) = (Vec::new(), text.trim());
        while !rest.is_empty() {
            let fits: usize = self.fitting(rest.chars(), room).map(char::len_utf8).sum();
            if fits == rest.len() || lines.len() + 1 == most {
                lines.push(self.shortened(rest, room));
                break;
            }
            let space = rest[..rest.ceil_char_boundary(fits + 1)].rfind(' ');
            let end = space.or_else(|| rest[..fits].rfind(['.', ',', '_', '+']).map(|mark| mark + 1)).unwrap_or(fits);
            lines.push(rest[..end].to_owned());
            rest = rest[end..].trim_start();
        }
        lines
    }
}
