//! Names as people type them.

use unicode_normalization::UnicodeNormalization;

use crate::error::{Place, Problem};

/// The name of the variant that changes nothing.
pub(crate) const BASE: &str = "base";

const NUMERALS: [&str; 9] = ["i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix"];
const DIGITS: [&str; 9] = ["1", "2", "3", "4", "5", "6", "7", "8", "9"];

/// The form in which names compare: `Contra-Retiarius` is `contra_retiarius`, and `Laquerius II` is `laquerius_2`.
pub(crate) fn plain(name: &str) -> String {
    let lower = if name.is_ascii() { name.to_lowercase() } else { name.nfkc().collect::<String>().to_lowercase() };
    let parts = lower.split(|c: char| c.is_whitespace() || matches!(c, '_' | '-' | '‐'..='—' | '−' | '\u{200b}'));
    let mut words: Vec<&str> = parts.filter(|word| !word.is_empty()).collect();
    if let [_, .., last] = &mut words[..]
        && let Some(numeral) = NUMERALS.iter().position(|numeral| numeral == last)
    {
        *last = DIGITS[numeral];
    }
    words.join("_")
}

/// The place of a name among others: as it is spelt, or else in any spelling.
pub(crate) fn position(mut names: impl Iterator<Item = impl AsRef<str>> + Clone, wanted: &str) -> Option<usize> {
    let exact = names.clone().position(|name| name.as_ref() == wanted);
    exact.or_else(|| {
        let wanted = plain(wanted);
        names.position(|name| plain(name.as_ref()) == wanted)
    })
}

/// The text with each accent joined to its letter, since keyboards and file systems differ on that.
pub(crate) fn composed(text: &str) -> String {
    if text.is_ascii() { text.to_owned() } else { text.nfc().collect() }
}

/// Refuses a name that could not stand in a path or in the name of a metric.
pub(crate) fn check(name: &str, noun: &str, place: &Place) -> Result<(), Problem> {
    if name.is_empty() {
        return Err(Problem::new(format!("this {noun} has no name")).at(place));
    }
    let sign = match name.chars().find(|c| matches!(c, '.' | ',' | ':') || c.is_control()) {
        None => return Ok(()),
        Some('.') => "dot",
        Some(',') => "comma",
        Some(':') => "colon",
        Some(_) => "tab or line break",
    };
    let problem = Problem::new(format!("the name of the {noun} `{}` holds a {sign}", name.escape_debug()));
    Err(problem.at(place).help("a name may hold spaces and accents, but no dot, comma or colon"))
}
