//! From parsed TOML to one layer of the tree, with every table and value where it belongs.

use std::collections::HashMap;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use toml::Spanned;
use toml::de::{DeString, DeTable, DeValue};

use super::book::{self, RuleBook};
use super::remedy;
use super::shape::{KeySort, Shape};
use super::tree::{Entry, Layer, Roster, Setting, Table, TableForm, Value};
use crate::error::{Error, Place, Problem, Result, Source};
use crate::files::Files;
use crate::names::{self, composed};

/// A key as the parser gives it, with its place.
pub(super) type TomlKey<'a> = Spanned<DeString<'a>>;
/// A value as the parser gives it, with its place.
pub(super) type Item<'a> = Spanned<DeValue<'a>>;

/// The rosters read so far, so that variants which name one file share it.
pub(super) type Rosters = HashMap<PathBuf, Arc<Roster>>;

/// A converter from one source's parsed TOML to tables of rules, which collects mistakes as it goes.
pub(super) struct Converter<'a> {
    pub book: &'a RuleBook,
    pub source: &'a Arc<Source>,
    pub files: &'a dyn Files,
    /// What a path in it is relative to.
    pub folder: &'a Path,
    pub rosters: &'a mut Rosters,
    pub errors: &'a mut Error,
}

/// A TOML key being converted: its name and position, with its parent table and that table's shape.
struct KeyInTable<'a> {
    parent: &'a Table,
    shape: Shape,
    name: String,
    key: Place,
}

impl Converter<'_> {
    pub fn place(&self, span: Range<usize>) -> Place {
        Place::new(self.source, span)
    }

    /// The rule tables of a document, as one layer. The keys in `skip` are the caller's to read.
    pub fn layer(&mut self, document: &DeTable, layer: Layer, skip: &[&str]) -> Table {
        let mut root = Table::new("", self.place(0..0), layer);
        for (key, item) in document.iter().filter(|(key, _)| !skip.contains(&key.get_ref().as_ref())) {
            if !self.book.child(Shape::Root, key.get_ref()).is_value() {
                self.insert(&mut root, Shape::Root, key, item);
            } else if !self.errors.is_full() {
                self.errors.add(remedy::stranger(self.book, key.get_ref(), skip).at(&self.place(key.span())));
            }
        }
        root
    }

    fn insert(&mut self, table: &mut Table, shape: Shape, key: &TomlKey, item: &Item) {
        if self.errors.is_full() {
            return;
        }
        let name = spelling(self.book, table, shape, key.get_ref());
        let slot = KeyInTable { name, key: self.place(key.span()), parent: table, shape };
        let entry = self.entry(&slot, item);
        let name = slot.name;
        if let Some(entry) = self.errors.keep(entry) {
            table.entries.insert(name, entry);
        }
    }

    fn entry(&mut self, slot: &KeyInTable, item: &Item) -> Result<Entry> {
        let path = slot.parent.path_of(&slot.name);
        let noun = if let Shape::Group(group) = slot.shape { group.noun } else { "key" };
        if !matches!(slot.shape, Shape::Group(_)) && slot.name.contains('.') {
            let problem = Problem::new(format!("the key `{}` holds a dot", slot.name)).at(&slot.key);
            return Err(problem.help(format!("a path takes no quotes around it: {} = …", slot.name)).into());
        }
        names::check(&slot.name, noun, &slot.key)?;
        if slot.parent.entries.contains_key(&slot.name) {
            return Err(Problem::new(format!("`{path}` is given twice, in two spellings")).at(&slot.key).into());
        }
        let shape = self.book.child(slot.shape, &slot.name);
        match (item.get_ref(), shape) {
            (DeValue::Table(inner), _) if shape.is_value() => Err(misplaced_table(self.book, slot, inner).into()),
            (DeValue::Table(inner), _) => {
                let mut table = Table::new(path, slot.key.clone(), slot.parent.layer);
                // The parser tells the three forms apart only by where it says that the table begins.
                table.form = match self.place(item.span()).text().chars().next() {
                    Some('{') => TableForm::Braces,
                    Some('[') => TableForm::Heading,
                    _ => TableForm::InPassing,
                };
                table.edits = shape.is_whole() && table.form != TableForm::Braces;
                for (key, item) in inner.iter() {
                    self.insert(&mut table, shape, key, item);
                }
                Ok(table.into())
            }
            (_, Shape::Value | Shape::Roster(_) | Shape::Whole(_)) => Ok(self.setting(slot, item)?.into()),
            _ if slot.shape.keys() == Some(KeySort::Lines) => Ok(self.setting(slot, item)?.into()),
            (DeValue::Boolean(false), _) if slot.shape.is_catalogue() => Ok(self.setting(slot, item)?.into()),
            _ => Err(misplaced_value(self.book, slot, shape).into()),
        }
    }

    fn setting(&mut self, slot: &KeyInTable, item: &Item) -> Result<Arc<Setting>> {
        let path = slot.parent.path_of(&slot.name);
        let place = self.place(item.span());
        let value = match item.get_ref() {
            written if matches!(self.book.child(slot.shape, &slot.name), Shape::Roster(_)) => {
                self.roster(written, &path, &place)?
            }
            DeValue::Array(items) => {
                if let Some(inner) = items.iter().find(|item| item.get_ref().is_array() || item.get_ref().is_table()) {
                    let problem = Problem::new(format!("the list `{path}` can hold only names and numbers"));
                    return Err(problem.at(&self.place(inner.span())).into());
                }
                Value::List(items.iter().map(|item| self.setting(slot, item)).collect::<Result<_>>()?)
            }
            written => scalar(written, &path, &place)?,
        };
        Ok(Setting::new(path, value, place, slot.key.clone(), slot.parent.layer))
    }

    fn roster(&mut self, written: &DeValue, key: &str, place: &Place) -> Result<Value> {
        let path = match written {
            DeValue::String(name) => self.folder.join(name.trim()),
            DeValue::Boolean(false) => return Ok(Value::Truth(false)),
            _ => {
                let problem = Problem::new(format!("`{key}` must name a CSV file or a workbook, in quotes"));
                return Err(problem.at(place).into());
            }
        };
        if !self.rosters.contains_key(&path) {
            self.rosters.insert(path.clone(), Arc::new(Roster::read(self.files, &path, place)?));
        }
        Ok(Value::Roster(self.rosters[&path].clone()))
    }
}

/// The key as the rule book spells it, if it has it: dice are named after paths, so `Gladius` must become `gladius`.
fn spelling(book: &RuleBook, table: &Table, shape: Shape, key: &str) -> String {
    let key = composed(key.trim());
    if table.layer == Layer::RuleBook || table.key.source.name == book::NAME || !shape.has_loose_keys() {
        return key;
    }
    let printed = book.printed.table(shape.rows_of().unwrap_or(&table.path));
    printed.and_then(|printed| printed.find(&key)).map_or(key, |(name, _)| name.to_owned())
}

fn scalar(written: &DeValue, path: &str, place: &Place) -> Result<Value, Problem> {
    let too_large = || Problem::new(format!("`{path}` is beyond what 64 bits can hold")).at(place);
    match written {
        DeValue::String(text) => Ok(Value::Text(composed(text))),
        DeValue::Boolean(truth) => Ok(Value::Truth(*truth)),
        DeValue::Integer(whole) => {
            i64::from_str_radix(whole.as_str(), whole.radix()).map(Value::Whole).map_err(|_| too_large())
        }
        DeValue::Float(number) => match number.as_str().parse::<f64>() {
            Ok(number) if number.is_nan() => Err(Problem::new(format!("`{path}` is not a number")).at(place)),
            Ok(number) if number.abs() < i64::MAX as f64 => {
                Ok(if number.fract() == 0.0 { Value::Whole(number as i64) } else { Value::Fraction(number) })
            }
            _ => Err(too_large()),
        },
        _ => Err(Problem::new(format!("`{path}` must be a number, or text in quotes")).at(place)),
    }
}

fn misplaced_table(book: &RuleBook, slot: &KeyInTable, inner: &DeTable) -> Problem {
    let (name, parent) = (&slot.name, &slot.parent.path);
    let cause = match book.knows(parent, name) {
        true => format!("`{parent}.{name}` is a table, where a value belongs"),
        false => format!("`{parent}.{name}` is a table, and `[{parent}]` has no table of that name"),
    };
    let first = inner.keys().next().map(|key| key.get_ref().as_ref());
    Problem::new(cause).at(&slot.key).help(remedy::for_table(book, parent, slot.shape, name, first))
}

fn misplaced_value(book: &RuleBook, slot: &KeyInTable, shape: Shape) -> Problem {
    let name = &slot.name;
    let path = slot.parent.path_of(name);
    let problem = Problem::new(format!("`{path}` is a value, where a table belongs")).at(&slot.key);
    problem.help(match (slot.shape, shape) {
        (_, Shape::Group(_)) if let Some(home) = remedy::homes(book, name).first() => {
            format!("name each under `[{path}.NAME]`, or set `{home}.{name}`")
        }
        (Shape::Table(_), Shape::Group(group)) => format!(
            "give each {} a heading of the form `[{path}.NAME]`; give a rule of your own another name, such as `own_{name}`",
            group.noun
        ),
        (_, Shape::Group(group)) => format!("give each {} a heading of the form `[{path}.NAME]`", group.noun),
        (Shape::Group(group), _) if let Some(example) = group.example => format!("write it as {name} = {example}"),
        (Shape::Group(group), _) if !group.catalogue => {
            format!("set it under `[{}.NAME]`, for one {} by name", slot.parent.path, group.noun)
        }
        (Shape::Table(_), _) => format!(
            "set its keys under `[{path}]`, or as `{path}.KEY`; give a rule of your own another name, such as `own_{name}`"
        ),
        _ => format!("set its keys under `[{path}]`, or as `{path}.KEY`"),
    })
}
