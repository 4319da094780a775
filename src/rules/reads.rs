//! Reading a setting as a name or a list, and writing a value as TOML.

use std::cell::LazyCell;
use std::fmt;
use std::sync::Arc;

use toml_writer::{TomlStringBuilder, WriteTomlValue};

use super::shape::EFFECTS;
use super::tree::{Entry, Setting, Table, Value};
use crate::error::{Place, Problem, Result};
use crate::formula::statement::Statement;
use crate::formula::{Expr, Form, Operator, USUAL, parse, parse_statement};
use crate::names::{plain, position};

impl Setting {
    /// Which of `options` it names, in any spelling. `what` is their noun, such as `weapon`.
    pub fn choice(&self, what: &str, options: &[&str]) -> Result<usize> {
        let name = self.text().map_or_else(|_| self.value.to_string(), str::to_owned);
        if matches!(self.value, Value::List(_)) || name.contains(['(', ',']) {
            return Err(self.problem("takes one name here, not several or a formula").suggest("", options).into());
        }
        let wanted = plain(&name);
        position(options.iter(), &name).ok_or_else(|| {
            self.offered.get_or_init(|| options.iter().map(|&option| option.to_owned()).collect());
            let problem = Problem::new(format!("there is no {what} `{name}`, as given for `{}`", self.path));
            problem.at(&self.place).suggest(&wanted, options).into()
        })
    }

    /// The `options` of a [`Self::choice`] that it failed.
    pub fn offered(&self) -> Option<&[String]> {
        self.offered.get().map(Vec::as_slice)
    }

    /// The name that it holds, without spaces around it or the quotes that a formula would give it.
    pub fn text(&self) -> Result<&str> {
        let Value::Text(text) = self.read() else {
            return Err(self.problem(format!("must be a name in quotes, not `{}`", self.value)).into());
        };
        let text = text.trim();
        let inner = text.strip_prefix(['\'', '‘']).and_then(|text| text.strip_suffix(['\'', '’']));
        Ok(inner.filter(|inner| !inner.contains(['\'', '‘', '’'])).unwrap_or(text))
    }

    /// The words of its formula or its statements, without counting as a reading of it.
    pub fn words(&self) -> impl Iterator<Item = &str> {
        self.texts().flat_map(|(text, _)| words_of(text))
    }

    /// Whether it is the `then` of an effect.
    pub fn is_then(&self) -> bool {
        self.path.strip_suffix(".then").and_then(|effect| effect.rsplit('.').nth(1)) == Some(EFFECTS.0)
    }

    /// The statements that it holds as an effect's `then`, but for any that do not parse. It does not count as read.
    pub fn statements(&self) -> impl Iterator<Item = Statement> {
        self.texts().filter(|_| self.is_then()).filter_map(|(text, place)| parse_statement(text, place).ok())
    }

    fn texts(&self) -> impl Iterator<Item = (&str, &Place)> {
        let items = match &self.value {
            Value::List(items) if self.is_then() => &items[..],
            _ => &[],
        };
        let all = std::iter::once(self).chain(items.iter().map(|item| &**item));
        all.filter_map(|it| if let Value::Text(text) = &it.value { Some((text.as_str(), &it.place)) } else { None })
    }

    /// The `+` or `-` that it was typed with at its front.
    pub fn sign(&self) -> Option<char> {
        let typed = if let Value::Text(text) = &self.value { text } else { self.place.text() };
        match typed.trim_start().chars().next()? {
            '+' => Some('+'),
            '-' | '−' | '–' => Some('-'),
            _ => None,
        }
    }

    /// Its items. A lone name is a list of one.
    pub fn list(self: &Arc<Self>) -> Result<&[Arc<Self>]> {
        match self.read() {
            Value::List(items) => Ok(items),
            Value::Text(_) => Ok(std::slice::from_ref(self)),
            other => {
                let problem = self.problem(format!("must be a list of names, not `{other}`"));
                Err(problem.help("write it as [\"one\", \"another\"], or as [] for none").into())
            }
        }
    }
}

impl Entry {
    /// A number that the loader itself needs, before any formula is compiled: a sum of whole numbers and `usual`.
    pub fn constant(&self) -> Result<i64> {
        if let Some(setting) = self.setting().filter(|it| it.sign() == Some('+') && !self.builds_on_below()) {
            return Err(bonus_or_value(setting, USUAL).into());
        }
        let usual = LazyCell::new(|| self.below.as_deref()?.constant().ok());
        let number = self.setting().and_then(|setting| match setting.read() {
            Value::Whole(whole) => Some(*whole),
            Value::Text(text) => sum(&parse(text, &setting.place).ok()?, &|| *usual),
            _ => None,
        });
        number.ok_or_else(|| {
            let place = self.setting().map_or(self.key(), |setting| &setting.place);
            let problem = Problem::new(format!("`{}` must be a whole number, and takes no dice", self.path()));
            problem.at(place).help("write a number, or a sum such as \"usual + 1\"").into()
        })
    }

    /// Whether what it replaced stays in force: it reads `usual`, or edits only some keys.
    pub fn builds_on_below(&self) -> bool {
        let reads_usual = self.setting().is_some_and(|setting| setting.words().any(|word| word == USUAL));
        reads_usual || self.table().is_some_and(|table| table.edits)
    }

    /// This and those beneath it that it builds on, top first.
    pub fn in_force(&self) -> impl Iterator<Item = &Entry> {
        std::iter::successors(Some(self), |entry| entry.below.as_deref().filter(|_| entry.builds_on_below()))
    }
}

fn sum(formula: &Expr, usual: &dyn Fn() -> Option<i64>) -> Option<i64> {
    match &formula.form {
        Form::Number(whole) => Some(*whole),
        Form::Word(word) if word == USUAL => usual(),
        Form::Negative(inner) => sum(inner, usual)?.checked_neg(),
        Form::Binary(Operator::Plus, left, right) => sum(left, usual)?.checked_add(sum(right, usual)?),
        Form::Binary(Operator::Minus, left, right) => sum(left, usual)?.checked_sub(sum(right, usual)?),
        _ => None,
    }
}

impl Table {
    /// Whether any of the user's formulas has one of some words.
    pub fn mentions(&self, words: &[&str]) -> bool {
        let mut settings = self.entries.values().flat_map(Entry::layers);
        settings.any(|entry| match entry.setting() {
            Some(setting) => setting.is_house_rule() && setting.words().any(|word| words.contains(&word)),
            None => entry.table().is_some_and(|table| table.mentions(words)),
        })
    }

    /// The names of one list of `[names]`, in their order.
    pub fn names(&self, list: &str) -> Vec<&str> {
        let items = self.setting(&format!("names.{list}")).and_then(|list| list.list().ok()).unwrap_or_default();
        items.iter().filter_map(|item| item.text().ok()).collect()
    }

    /// The member of a catalogue, such as `weapons`, that a setting names. The setting does not count as read.
    pub fn named_by(&self, catalogue: &str, setting: &Setting) -> Option<(&str, &Entry)> {
        let Value::Text(name) = &setting.value else { return None };
        self.table(catalogue)?.find(name.trim().trim_matches(['\'', '‘', '’']))
    }
}

/// The refusal of a value such as `+10`, which may be meant to change `old` or to replace it.
pub(crate) fn bonus_or_value(setting: &Setting, old: &str) -> Problem {
    let typed = if let Value::Text(text) = &setting.value { text.trim() } else { setting.place.text() };
    let amount = typed.trim_start_matches(['+', '-', '−', '–', ' ']);
    let (verb, help) = match setting.sign() {
        Some('-') => {
            ("take from", format!("to take it off, write \"{old} - {amount}\"; to replace, write \"({typed})\""))
        }
        _ => ("add to", format!("to add, write \"{old} + {amount}\"; to replace, leave out the `+`")),
    };
    let cause = format!("`{typed}` could {verb} `{}`, or replace it", setting.path);
    Problem::new(cause).at(&setting.place).help(help)
}

pub(super) fn words_of(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

impl From<&Value> for toml::Value {
    fn from(value: &Value) -> Self {
        match value {
            Value::Whole(whole) => Self::Integer(*whole),
            Value::Fraction(number) => Self::Float(*number),
            Value::Truth(truth) => Self::Boolean(*truth),
            Value::Text(text) => text.as_str().into(),
            Value::List(items) => Self::Array(items.iter().map(|item| Self::from(&item.value)).collect()),
            Value::Roster(roster) => roster.file.as_str().into(),
        }
    }
}

/// The value as TOML. Text stays on one line, between double quotes.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match toml::Value::from(self) {
            toml::Value::String(text) => TomlStringBuilder::new(&text).as_basic().write_toml_value(f),
            other => write!(f, "{other}"),
        }
    }
}
