//! Changes of one rule, from the command line or as a command tries them, each as `PATH=VALUE`.

use std::fmt::{self, Display};
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use toml::Spanned;
use toml::de::{DeArray, DeTable, DeValue, ValueDeserializer};

use super::book::RuleBook;
use super::convert::{Converter, Item, Rosters, TomlKey};
use super::patch::Patch;
use super::tree::Layer;
use crate::error::{Error, Place, Problem, Result, Source};
use crate::files::Files;

/// No rule lies deeper than this.
const MAX_KEYS: usize = 8;

/// A value for a rule, and its spelling on a command line.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(transparent)]
pub(crate) struct Literal {
    pub value: toml::Value,
    /// As the user typed it, such as `1d6` without quotes, or else as TOML.
    #[serde(skip)]
    pub text: String,
}

/// A new value for the rule at a path. It prints as `PATH=VALUE`.
#[derive(Debug, Clone)]
pub(crate) struct Assignment {
    pub path: String,
    pub value: Literal,
}

impl Literal {
    /// As `--set` reads it: TOML, or else a string. A number that is too large stays text, and is refused when laid.
    pub fn parse(text: &str) -> Self {
        let read = toml::Value::deserialize(ValueDeserializer::from(value(text, 0..text.len())));
        Self { value: read.unwrap_or_else(|_| text.into()), text: text.to_owned() }
    }
}

impl From<toml::Value> for Literal {
    fn from(value: toml::Value) -> Self {
        Self { text: value.to_string(), value }
    }
}

impl From<i64> for Literal {
    fn from(whole: i64) -> Self {
        toml::Value::from(whole).into()
    }
}

impl Assignment {
    pub fn new(path: &str, value: impl Into<Literal>) -> Self {
        Self { path: path.to_owned(), value: value.into() }
    }
}

/// Only a name that holds `=` needs quotes.
impl Display for Assignment {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let key = |key: &str| if key.contains('=') { format!("\"{key}\"") } else { key.to_owned() };
        write!(f, "{}={}", self.path.split('.').map(key).collect::<Vec<_>>().join("."), self.value.text)
    }
}

impl Patch {
    /// Each `PATH=VALUE` that was given with `flag`. `VALUE` is TOML, or else a string.
    pub fn from_sets(
        book: &RuleBook,
        files: &dyn Files,
        flag: &str,
        sets: &[impl Display],
        layer: Layer,
    ) -> Result<Self> {
        let (mut errors, mut rosters, mut layers) = (Error::default(), Rosters::new(), Vec::new());
        for set in sets {
            let source = &Source::new(flag, set.to_string());
            if let Some(document) = errors.keep(assignment(source)) {
                let (folder, rosters, errors) = (Path::new(""), &mut rosters, &mut errors);
                layers.push(Converter { book, source, files, folder, rosters, errors }.layer(&document, layer, &[]));
            }
        }
        errors.or(Self { typed: true, ..Self::of(layers) })
    }
}

/// The path of `PATH=VALUE`, without quotes, and its value.
pub(crate) fn split_set(text: &str) -> Option<(String, &str)> {
    let equals = equals(text)?;
    let keys: Vec<&str> = pieces(text, 0..equals, '.').map(|key| &text[key]).collect();
    Some((keys.join("."), &text[equals + 1..]))
}

/// Where the path ends: at the first `=` outside a quoted name. No name holds a dot.
fn equals(text: &str) -> Option<usize> {
    let mut start = 0;
    for piece in text.split('.') {
        let key = piece.trim_start();
        let closes = |at: &usize| key[at + 1..].trim_start().chars().next().is_none_or(|next| next == '=');
        let quote = key.chars().next().filter(|first| matches!(first, '"' | '\''));
        let quoted = quote.and_then(|quote| key.match_indices(quote).skip(1).map(|(at, _)| at).find(closes));
        let skipped = piece.len() - key.len() + quoted.unwrap_or(0);
        if let Some(at) = piece[skipped..].find('=') {
            return Some(start + skipped + at);
        }
        start += piece.len() + 1;
    }
    None
}

/// `PATH=VALUE` as a document, with spans that point into the argument. Only a name with `=` needs quotes.
fn assignment(source: &Arc<Source>) -> Result<DeTable<'_>, Problem> {
    let text = source.text.as_str();
    let wrong = |cause: &str| {
        let problem = Problem::new(format!("`{text}` {cause}")).at(&Place::whole(source));
        problem.help(format!("write PATH=VALUE, as in `{} mercy.threshold=6`", source.name))
    };
    let equals = equals(text).ok_or_else(|| wrong("has no `=`"))?;
    let keys: Vec<_> = pieces(text, 0..equals, '.').collect();
    if keys.iter().any(Range::is_empty) || keys.len() > MAX_KEYS {
        return Err(wrong("does not begin with the path of a rule"));
    }
    let span = trimmed(text, equals + 1..text.len(), &[]);
    if span.is_empty() {
        return Err(wrong("has no value"));
    }
    let mut item = value(text, span);
    let mut document = DeTable::new();
    for key in keys.into_iter().rev() {
        if !document.is_empty() {
            item = Spanned::new(key.clone(), DeValue::Table(std::mem::take(&mut document)));
        }
        document.insert(Spanned::new(key.clone(), text[key].into()), item.clone());
    }
    Ok(document)
}

fn value(text: &str, span: Range<usize>) -> Item<'_> {
    let written = &text[span.clone()];
    let string = |span: Range<usize>| Spanned::new(span.clone(), DeValue::String(text[span].into()));
    match DeValue::parse(written) {
        Ok(item) if item.span().len() == written.len() && !item.get_ref().is_datetime() => shifted(item, span.start),
        // The shell eats the quotes of `armour=["helmet","manica"]`.
        _ if written.starts_with('[') && written.ends_with(']') => {
            let names = pieces(text, span.start + 1..span.end - 1, ',').filter(|name| !name.is_empty());
            Spanned::new(span, DeValue::Array(names.map(string).collect::<DeArray>()))
        }
        _ => string(span),
    }
}

fn shifted<'a>(item: Item<'a>, by: usize) -> Item<'a> {
    let moved = |span: Range<usize>| span.start + by..span.end + by;
    let span = moved(item.span());
    let value = match item.into_inner() {
        DeValue::Array(items) => DeValue::Array(items.into_iter().map(|item| shifted(item, by)).collect()),
        DeValue::Table(table) => {
            let shifted_key = |key: TomlKey<'a>| Spanned::new(moved(key.span()), key.into_inner());
            DeValue::Table(table.into_iter().map(|(key, item)| (shifted_key(key), shifted(item, by))).collect())
        }
        value => value,
    };
    Spanned::new(span, value)
}

/// The parts of a stretch between separators, without spaces or quotes around them.
fn pieces(text: &str, span: Range<usize>, separator: char) -> impl Iterator<Item = Range<usize>> {
    let mut start = span.start;
    text[span].split(separator).map(move |piece| {
        let span = start..start + piece.len();
        start = span.end + 1;
        trimmed(text, span, &['"', '\''])
    })
}

fn trimmed(text: &str, span: Range<usize>, quotes: &[char]) -> Range<usize> {
    let spare = |c: char| c.is_whitespace() || quotes.contains(&c);
    let rest = text[span.clone()].trim_start_matches(spare);
    let start = span.end - rest.len();
    start..start + rest.trim_end_matches(spare).len()
}
