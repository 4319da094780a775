//! A rule's value for someone who reads no signs.

use std::path::Path;

use toml::Value;

use super::escape::printable;
use crate::formula::parsed;
use crate::words::{listed, spoken};

const LONGEST: usize = 90;
const FILE_ENDINGS: [&str; 8] = [".toml", ".csv", ".tsv", ".xlsx", ".ods", ".json", ".html", ".parquet"];

/// A value in words.
#[derive(PartialEq)]
pub(super) struct SpokenValue {
    pub words: String,
    /// Whether it is more than a number, a name, a roll, a list or a file.
    pub is_formula: bool,
}

impl SpokenValue {
    /// `value` is written as in TOML.
    pub fn of(value: &str) -> Self {
        let text = bare(value);
        let words = match value.parse() {
            Ok(Value::Boolean(truth)) => if truth { "yes" } else { "no" }.to_owned(),
            Ok(Value::Array(items)) if items.is_empty() => "none".to_owned(),
            Ok(Value::Array(items)) => {
                listed(&items.iter().map(|item| Self::of(&item.to_string()).words).collect::<Vec<_>>())
            }
            _ if is_file(&text) => text,
            _ => match parsed(&text).filter(|formula| !formula.is_a_plain_value()) {
                Some(formula) => return Self { words: formula.for_players(), is_formula: true },
                None => spoken(&text),
            },
        };
        Self { words, is_formula: false }
    }

    /// The words, cut short if they are long.
    pub fn shortened(&self) -> String {
        match self.words.char_indices().nth(LONGEST) {
            Some((end, _)) => format!("{} …", &self.words[..self.words[..end].rfind(' ').unwrap_or(end)]),
            None => self.words.clone(),
        }
    }
}

/// A value without its quotes. Of a file, only the name is shown, since its folder is private.
pub(super) fn bare(value: &str) -> String {
    let parsed = value.parse::<Value>().ok();
    let text = parsed.as_ref().and_then(Value::as_str).unwrap_or(value);
    let file = Path::new(text).file_name().filter(|_| Path::new(text).is_absolute());
    printable(&file.map_or(text.into(), |name| name.to_string_lossy()))
}

pub(super) fn is_file(word: &str) -> bool {
    FILE_ENDINGS.iter().any(|ending| word.ends_with(ending))
}

#[test]
fn a_formula_loses_its_keys_and_signs_and_a_plain_value_stays_as_typed() {
    for (value, words, is_formula) in [
        ("5", "5", false),
        ("true", "yes", false),
        ("'1d8+2'", "1d8+2", false),
        ("'late_thracian'", "late thracian", false),
        ("'club/old_men.csv'", "club/old_men.csv", false),
        ("['light', 'late_thracian']", "light and late thracian", false),
        ("'usual-foe.wounds/5'", "the usual minus the foe's wounds divided by 5", true),
        ("'2*max(lucky_charms, 1)'", "2 times (the greatest of lucky charms and 1)", true),
        ("'floor(lost / 3)'", "lost divided by 3, rounded down", true),
        ("'scars >= 2'", "scars are 2 or more", true),
    ] {
        let spoken = SpokenValue::of(value);
        assert_eq!((spoken.words.as_str(), spoken.is_formula), (words, is_formula));
    }
}
