//! One setting as a form shows it.

use serde::Serialize;

use crate::analysis::number::Steppable;
use crate::error::Place;
use crate::formula::USUAL;
use crate::names::position;
use crate::rules::tree::{Layer, Setting, Value};
use crate::rules::{Note, Rules};
use crate::words::{capital, spoken};
use crate::workbench::value::{FormValue, KeyPath};

#[derive(Serialize)]
pub(super) struct Field {
    path: KeyPath,
    pub key: String,
    label: String,
    meaning: String,
    input: Input,
    choices: Vec<Choice>,
    pub value: FormValue,
    usual: Option<FormValue>,
    is_set: bool,
}

#[derive(Serialize)]
#[serde(rename_all = "snake_case")]
enum Input {
    Number,
    Flag,
    Choice,
    Choices,
    Formula,
}

#[derive(Serialize)]
pub(super) struct Choice {
    pub value: String,
    pub label: String,
}

/// A maker of fields, which knows what the scenario's own text sets.
pub(super) struct Fields<'a> {
    pub rules: &'a Rules,
    pub own_file: &'a str,
}

impl Fields<'_> {
    pub fn is_own(&self, layer: Layer, key: &Place) -> bool {
        layer == Layer::File && key.source.name == self.own_file
    }

    /// `usual` is given the settings that the key has or inherits, and says how many to pass over for its usual value.
    pub fn field(&self, table: &str, key: &str, usual: impl Fn(&[&Setting]) -> usize) -> Field {
        let (book, path) = (self.rules.book, format!("{table}.{key}"));
        let note = book.form_note(table, key);
        let settings: Vec<&Setting> = self.rules.inherited(&path).collect();
        let own = self.rules.setting(&path).filter(|setting| self.is_own(setting.layer, &setting.key));
        let holding = |settings: &[&Setting]| worked_out(settings).or_else(|| self.unless_given(table, note?));
        let names = note.map(|note| self.rules.names_for(note)).unwrap_or_default();
        let takes_several = note.is_some_and(|note| note.takes_several);
        let spelt = |value| as_named(value, &names, takes_several);
        let value = own.map(|own| bare(&own.value)).or_else(|| holding(&settings)).map(spelt);
        let usual = holding(&settings[usual(&settings).min(settings.len())..]).map(spelt);
        let value = value.unwrap_or(FormValue::One(String::new()));
        let are_all = |holds: fn(&str) -> bool| {
            [&value].into_iter().chain(&usual).all(|value| matches!(value, FormValue::One(text) if holds(text)))
        };
        let input = match &value {
            FormValue::Many(_) if takes_several => Input::Choices,
            FormValue::One(name)
                if !takes_several && !names.is_empty() && (name.is_empty() || names.contains(&&**name)) =>
            {
                Input::Choice
            }
            _ if are_all(|text| text.parse::<i64>().is_ok()) => Input::Number,
            _ if are_all(|text| text.parse::<bool>().is_ok()) => Input::Flag,
            _ => Input::Formula,
        };
        Field {
            path: path.split('.').map(str::to_owned).collect(),
            key: path,
            label: book.label(table, key),
            meaning: book.meaning(table, key).unwrap_or_default().to_owned(),
            input,
            choices: names
                .iter()
                .map(|&name| Choice { value: name.to_owned(), label: capital(&spoken(name)) })
                .collect(),
            value,
            usual,
            is_set: own.is_some(),
        }
    }

    /// What holds for the one whose table this is, if no table has the key.
    fn unless_given(&self, table: &str, note: &Note) -> Option<FormValue> {
        if let Some(given) = &note.unless_given {
            let names = self.rules.names_for(note);
            let first = names.first().filter(|_| !names.contains(&given.as_str()));
            return Some(FormValue::One(first.map_or(given.as_str(), |first| first).to_owned()));
        }
        let (rules, naming) = (self.rules, note.or_named_by.as_ref()?);
        let his = |key: &str| rules.inherited(&format!("{table}.{key}")).next();
        let of_kit = |key: &String| {
            let catalogue = rules.book.note(table, key)?.names_of.as_ref()?;
            Some(&**rules.named_by(catalogue, his(key)?)?.1.table()?.setting(naming)?)
        };
        let named = his(naming).or_else(|| rules.book.kind_note(rules.kind)?.member_keys.iter().find_map(of_kit));
        let path = format!("{table}.{}", named?.text().ok()?);
        worked_out(&rules.inherited(&path).collect::<Vec<_>>())
    }
}

/// The first one's value. `usual + 5` becomes a number, since written again it would add its 5 twice.
fn worked_out(settings: &[&Setting]) -> Option<FormValue> {
    let first = settings.first()?;
    let mut added = 0_i64;
    for setting in settings {
        let more = match &setting.value {
            Value::Whole(whole) => return Some(FormValue::One(whole.saturating_add(added).to_string())),
            Value::Text(text) if text.contains(USUAL) => Steppable::added_to_usual(text),
            _ => None,
        };
        let Some(more) = more else { break };
        added = added.saturating_add(more);
    }
    Some(bare(&first.value))
}

fn bare(value: &Value) -> FormValue {
    let text = |value: &Value| if let Value::Text(text) = value { text.clone() } else { value.to_string() };
    match value {
        Value::List(items) => FormValue::Many(items.iter().map(|item| text(&item.value)).collect()),
        value => FormValue::One(text(value)),
    }
}

/// A value in the spelling of the names on offer. Where several are taken, one name is a list, and 0 is an empty one.
fn as_named(value: FormValue, names: &[&str], takes_several: bool) -> FormValue {
    let known = |text: &str| position(names.iter(), text.trim().trim_matches('\'')).map(|at| names[at].to_owned());
    match value {
        FormValue::One(text) if takes_several && (text == "0" || known(&text).is_some()) => {
            FormValue::Many(known(&text).into_iter().collect())
        }
        FormValue::One(text) => FormValue::One(known(&text).unwrap_or(text)),
        FormValue::Many(items) => FormValue::Many(items.into_iter().map(|text| known(&text).unwrap_or(text)).collect()),
    }
}
