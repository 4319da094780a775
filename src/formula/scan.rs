//! The small pieces of a formula: signs, numbers, words and quotes, as people type or paste them.

use super::syntax::{Form, Operator};
use crate::dice::{Comparison, Keep};
use crate::error::{Place, Problem};

pub(super) const MINUS: [char; 7] = ['-', '−', '–', '—', '‐', '‑', '－'];
pub(super) const QUOTES: [char; 9] = ['\'', '"', '‘', '’', '‚', '“', '”', '„', '´'];

/// Longer spellings come first.
const COMPARISONS: [(&str, Comparison); 10] = [
    ("==", Comparison::Equal),
    ("!=", Comparison::Unequal),
    ("<=", Comparison::AtMost),
    (">=", Comparison::AtLeast),
    ("=", Comparison::Equal),
    ("≠", Comparison::Unequal),
    ("≤", Comparison::AtMost),
    ("≥", Comparison::AtLeast),
    ("<", Comparison::Less),
    (">", Comparison::More),
];
const SIGNS: [(&str, Operator); 7] = [
    ("+", Operator::Plus),
    ("*", Operator::Times),
    ("×", Operator::Times),
    ("·", Operator::Times),
    ("/", Operator::Over),
    ("÷", Operator::Over),
    ("∕", Operator::Over),
];

const MAX_PLACES: usize = 9;

pub(super) fn in_word(letter: char) -> bool {
    // Scripts such as Devanagari need marks that are not letters.
    letter.is_alphanumeric() || letter == '_' || unicode_normalization::char::is_combining_mark(letter)
}

/// A cursor in a formula's text: `at` is the next byte to read, and `whole` is where the formula stands in its file.
pub(super) struct Scanner<'a> {
    text: &'a str,
    pub at: usize,
    whole: &'a Place,
    /// Where the text begins in its file, unless escapes make the two differ.
    offset: Option<usize>,
}

impl<'a> Scanner<'a> {
    pub fn new(text: &'a str, whole: &'a Place) -> Self {
        Self { text, at: 0, whole, offset: whole.text().find(text).map(|found| whole.span.start + found) }
    }

    pub fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    pub fn since(&self, start: usize) -> &'a str {
        &self.text[start..self.at]
    }

    /// The text from `start` to here, or the next letter if that is nothing.
    pub fn place(&self, start: usize) -> Place {
        let end = (start + self.text[start..self.at].trim_end().len()).max(start + 1);
        match self.offset {
            Some(offset) => Place::new(&self.whole.source, offset + start..offset + end),
            None => self.whole.clone(),
        }
    }

    pub fn skip_space(&mut self) -> usize {
        self.take_while(|letter| letter.is_whitespace() || matches!(letter, '\u{200b}' | '\u{2060}' | '\u{feff}'));
        self.at
    }

    pub fn take_while(&mut self, wanted: impl Fn(char) -> bool) -> &'a str {
        let rest = self.rest();
        let taken = &rest[..rest.find(|letter| !wanted(letter)).unwrap_or(rest.len())];
        self.at += taken.len();
        taken
    }

    pub fn eat(&mut self, any: &[char]) -> bool {
        let next = self.rest().chars().next().filter(|next| any.contains(next));
        self.at += next.map_or(0, char::len_utf8);
        next.is_some()
    }

    pub fn eat_text(&mut self, text: &str) -> bool {
        let found = self.rest().get(..text.len()).is_some_and(|next| next.eq_ignore_ascii_case(text));
        self.at += if found { text.len() } else { 0 };
        found
    }

    pub fn eat_keyword(&mut self, keyword: &str) -> bool {
        !self.rest().get(keyword.len()..).is_some_and(|after| after.starts_with(in_word)) && self.eat_text(keyword)
    }

    pub fn sign(&mut self) -> Option<Operator> {
        let rest = self.rest();
        let is_x = rest
            .strip_prefix(['x', 'X'])
            .is_some_and(|after| after.starts_with(|next: char| next.is_ascii_digit()) || !after.starts_with(in_word));
        if is_x {
            self.at += 1;
            return Some(Operator::Times);
        }
        if self.eat(&MINUS) {
            return Some(Operator::Minus);
        }
        let spelt = [("and", Operator::And), ("or", Operator::Or)].into_iter().find(|(word, _)| self.eat_keyword(word));
        spelt
            .or_else(|| SIGNS.into_iter().find(|(text, _)| self.eat_text(text)))
            .map(|(_, sign)| sign)
            .or_else(|| self.comparison().map(Operator::Compare))
    }

    pub fn comparison(&mut self) -> Option<Comparison> {
        COMPARISONS.into_iter().find(|(text, _)| self.eat_text(text)).map(|(_, comparison)| comparison)
    }

    pub fn at_digit(&self) -> bool {
        self.rest().starts_with(|next: char| next.is_ascii_digit())
    }

    /// Whether a decimal without its 0 comes next: `.5`.
    pub fn at_point(&self) -> bool {
        self.rest().strip_prefix('.').is_some_and(|after| after.starts_with(|next: char| next.is_ascii_digit()))
    }

    pub fn number(&mut self) -> Result<i64, Problem> {
        let start = self.at;
        match self.decimal()? {
            Form::Number(number) => Ok(number),
            _ => Err(Problem::new("this must be a whole number").at(&self.place(start)).help("leave out the decimals")),
        }
    }

    /// A whole number, or one with decimals.
    pub fn decimal(&mut self) -> Result<Form, Problem> {
        let start = self.at;
        let whole = self.take_while(|letter| letter.is_ascii_digit() || letter == '_').replace('_', "");
        let decimals = if self.eat(&['.']) { self.take_while(|letter| letter.is_ascii_digit()) } else { "0" };
        let refuse = |cause: &str, help: &str| Problem::new(cause).at(&self.place(start)).help(help);
        if decimals.is_empty() || decimals == "000" {
            return Err(refuse("a whole number takes no point", "write a thousand as `1000`, and one as `1`"));
        }
        let decimals = decimals.trim_end_matches('0');
        if decimals.len() > MAX_PLACES {
            return Err(refuse("a number may have at most nine decimals", "write it as a ratio, such as `1 / 3`"));
        }
        let digits = format!("0{whole}{decimals}").parse();
        let digits = digits.map_err(|_| refuse("this number is beyond 64 bits", "use a smaller number"))?;
        Ok(if decimals.is_empty() {
            Form::Number(digits)
        } else {
            Form::Decimal { digits, places: decimals.len() as u32 }
        })
    }

    /// Whether a `d` and its sides come next.
    pub fn at_die(&self) -> bool {
        let sides = self.rest().strip_prefix(['d', 'D', 'w', 'W']);
        sides.is_some_and(|sides| sides.starts_with(|next: char| next.is_ascii_digit() || "%(Ff".contains(next)))
    }

    /// A `!` that explodes: `1d6!=3` is a comparison, and `1d6!==3` is both.
    pub fn eat_bang(&mut self) -> bool {
        (!self.rest().starts_with("!=") || self.rest().starts_with("!==")) && self.eat(&['!'])
    }

    /// `kh3`, `k3`, `dl` and their like, perhaps after a space.
    pub fn keep(&mut self) -> Result<Option<Keep>, Problem> {
        let before = self.at;
        self.skip_space();
        let ways = [Keep::Highest, Keep::Lowest, Keep::DropHighest, Keep::DropLowest, Keep::Highest];
        let Some(way) = ["kh", "kl", "dh", "dl", "k"].iter().position(|text| self.eat_text(text)) else {
            self.at = before;
            return Ok(None);
        };
        let count = if self.at_digit() { self.number()? } else { 1 };
        Ok(Some(ways[way](count.try_into().unwrap_or(u32::MAX))))
    }
}
