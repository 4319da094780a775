//! The values that last from one games to the next, as a book spells them: men and types by name.

use std::collections::HashSet;
use std::sync::Arc;

use super::fields::{ATTACKS, BERTHS, HONOURS, MENDING, PREFERS, RUDII, TURN};
use super::lifelong_ids::LifelongIds;
use super::schema::CampaignSchema;
use crate::bind::{Binder, MAX_METRIC, RANDOM, ValueType};
use crate::error::{Problem, nearest};
use crate::formula::{Expr, Form, Function, parse};
use crate::names::{plain, position};
use crate::play::population::{Field, Level};
use crate::rules::roster::MAX_BERTHS;
use crate::rules::tree::{Setting, Table, Value};
use crate::sheet;

const NOBODY: &str = "none";
/// The roster's column of who is mending.
pub(crate) const MENDING_COLUMN: &str = "mending";

/// A field of a man, a stable, the arena or a bout, with the name under which a book or a story writes its value.
#[derive(Debug, Clone)]
pub(crate) struct StateKey {
    pub name: String,
    pub field: Field,
    holds: FieldMeaning,
}

/// How to read the integer stored in a field, so that the book can write it and read it back.
#[derive(Debug, Clone)]
enum FieldMeaning {
    Number,
    Truth,
    /// A man's `id`. It is written as his name, which a person can read and change.
    Man(Arc<LifelongIds>),
    /// An index into this list of names.
    OneOf(Arc<[String]>),
}

/// A field's value as a book or a story writes it: a number, a truth or a name.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum WrittenValue {
    Number(i64),
    Name(String),
}

impl std::fmt::Display for WrittenValue {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::Number(number) => number.fmt(f),
            Self::Name(name) => name.fmt(f),
        }
    }
}

pub(crate) fn keys(binder: &Binder, schema: &CampaignSchema) -> Vec<StateKey> {
    let key = |name: &str, field, holds| StateKey { name: name.to_owned(), field, holds };
    let types = schema.types.iter().map(|&kind| kind.to_owned()).collect();
    let mut keys = vec![key("prefers", PREFERS, FieldMeaning::OneOf(types))];
    for (name, field) in [("berths", BERTHS), ("accolades", HONOURS), ("rudii", RUDII)] {
        keys.push(StateKey::number(name, field));
    }
    let men = keys_of_men(binder.rules);
    for (&(_, name), kept) in
        schema.kept.iter().filter(|(_, kept)| kept.counter.is_some() || schema.read.contains(&kept.field))
    {
        keys.push(key(name, kept.field, holds(binder, kept.value_type, men.contains(name).then_some(&schema.ids))));
    }
    for (choice, field) in &schema.choices {
        let tables = || schema.stables.iter().map(|stable| [Some(stable.1), binder.rules.table("stable")]);
        let mut policies =
            tables().map(|tables| tables.into_iter().flatten().find_map(|table| table.setting(&choice.name)));
        if policies.any(|policy| policy.is_none_or(|policy| policy.words().any(|word| word == RANDOM))) {
            let options = FieldMeaning::OneOf(choice.options.clone().into());
            keys.push(key(&format!("{}_by_lot", choice.name), *field, options));
        }
    }
    for (deck, fields) in &schema.decks.0 {
        for (card, &field) in deck.cards.iter().zip(fields) {
            let name = format!("{}_card_{}_dealt", plain(&deck.name), card.label.replace('-', "minus_"));
            keys.push(StateKey::number(&name, field));
        }
    }
    keys.push(key(MENDING_COLUMN, MENDING, FieldMeaning::Truth));
    keys
}

/// What a duel leaves in the encounter's fields beside endings and wounds.
pub(crate) fn leavings(binder: &Binder, schema: &CampaignSchema) -> Vec<StateKey> {
    let Some((terms, fields)) = &schema.duel else { return Vec::new() };
    let counters = terms.counters.iter().zip(fields).filter(|it| it.0.mark.is_none()).map(|(counter, &field)| {
        StateKey { name: counter.name.clone(), field, holds: holds(binder, counter.value_type, None) }
    });
    let facts = [("attacks", ATTACKS), ("turn", TURN)];
    facts.map(|(name, field)| StateKey::number(name, field)).into_iter().chain(counters).collect()
}

/// `ids` are given for a key that holds a man.
fn holds(binder: &Binder, value_type: ValueType, ids: Option<&Arc<LifelongIds>>) -> FieldMeaning {
    match value_type {
        ValueType::Name(_) => FieldMeaning::OneOf(binder.names.spellings()),
        _ => ids.cloned().map_or(FieldMeaning::Number, FieldMeaning::Man),
    }
}

/// The keys whose formulas may give an `id`.
fn keys_of_men(rules: &Table) -> HashSet<&str> {
    let mut keys = HashSet::from(["id"]);
    loop {
        let gives_a_man = |setting: &Setting| match &setting.value {
            Value::Text(text) if setting.words().any(|word| keys.contains(word)) => {
                parse(text, &setting.place).is_ok_and(|formula| gives_one_of(&formula, &keys))
            }
            _ => false,
        };
        let found = rules.settings().into_iter().filter(|setting| gives_a_man(setting));
        let assigned = rules.settings().into_iter().flat_map(|then| {
            let statements = then.statements().filter(|it| it.value().is_some_and(|value| gives_one_of(value, &keys)));
            statements.filter_map(|statement| then.words().find(|&word| Some(word) == statement.key()))
        });
        let found: Vec<&str> = found.filter_map(|setting| setting.path.rsplit('.').next()).chain(assigned).collect();
        let Some(new) = found.into_iter().find(|key| !keys.contains(key)) else { return keys };
        keys.insert(new);
    }
}

fn gives_one_of(formula: &Expr, keys: &HashSet<&str>) -> bool {
    let any = |parts: &[Expr]| parts.iter().any(|part| gives_one_of(part, keys));
    match &formula.form {
        Form::Word(word) => word.rsplit('.').next().is_some_and(|key| keys.contains(key)),
        Form::Call(Function::If, parts) => any(parts.get(1..).unwrap_or_default()),
        Form::Call(Function::Min | Function::Max, parts) => any(parts),
        Form::Group(look) if matches!(look.function, Function::Highest | Function::Lowest | Function::Top) => {
            any(look.each.as_slice())
        }
        _ => false,
    }
}

impl StateKey {
    pub fn number(name: &str, field: Field) -> Self {
        Self { name: name.to_owned(), field, holds: FieldMeaning::Number }
    }

    /// The key of its column in a sheet.
    pub fn column(&self) -> String {
        sheet::key(&self.name.replace('.', " "))
    }

    pub fn is_of(&self, level: Level) -> bool {
        self.field.level == level
    }

    /// `names` has each `id` from 1 on.
    pub fn spell(&self, value: i64, names: &[String]) -> WrittenValue {
        let place = usize::try_from(value).ok();
        let name = match &self.holds {
            FieldMeaning::Number => None,
            FieldMeaning::Truth => Some(if value == 0 { "no" } else { "yes" }),
            FieldMeaning::Man(_) if value == 0 => Some(NOBODY),
            FieldMeaning::Man(ids) => ids.number(value).and_then(|number| names.get(number - 1)).map(String::as_str),
            FieldMeaning::OneOf(list) => place.and_then(|place| list.get(place)).map(String::as_str),
        };
        name.map_or(WrittenValue::Number(value), |name| WrittenValue::Name(name.to_owned()))
    }

    /// None if the text is not one of its values.
    pub fn value(&self, text: &str, names: &[String]) -> Option<i64> {
        let word = plain(text);
        let find = |list: &[String]| position(list.iter(), text).map(|place| place as i64);
        let number = || match word.as_str() {
            "yes" | "true" => Some(1),
            "no" | "false" => Some(0),
            _ => sheet::whole(text),
        };
        match &self.holds {
            FieldMeaning::Number => number().filter(|value| match self.field {
                BERTHS => (0..=MAX_BERTHS as i64).contains(value),
                HONOURS | RUDII => (-MAX_METRIC..=MAX_METRIC).contains(value),
                ATTACKS | TURN => (0..=MAX_METRIC).contains(value),
                _ => true,
            }),
            FieldMeaning::Truth => number().filter(|value| (0..=1).contains(value)),
            FieldMeaning::Man(_) if word == NOBODY => Some(0),
            FieldMeaning::Man(ids) => find(names).map(|place| ids.of(place + 1)).or_else(|| match word.as_str() {
                "no" | "false" | "nobody" => Some(0),
                _ => sheet::whole(text),
            }),
            FieldMeaning::OneOf(list) => find(list),
        }
    }

    /// What is wrong with a text that is not one of its values.
    pub fn mistake(&self, what: &str, text: &str) -> Problem {
        let problem = Problem::new(format!("{what} cannot be `{text}`"));
        match &self.holds {
            FieldMeaning::Number if self.field == BERTHS => {
                problem.help(format!("write a whole number from 0 to {MAX_BERTHS}"))
            }
            FieldMeaning::Number => problem.help("write a whole number"),
            FieldMeaning::Truth => problem.help("write yes or no"),
            FieldMeaning::Man(_) => problem.help("write the name of a man of the roster, or `none`"),
            FieldMeaning::OneOf(list) => problem.suggest(&plain(text), list.iter()),
        }
    }

    pub fn holds_a_man(&self) -> bool {
        matches!(self.holds, FieldMeaning::Man(_))
    }

    /// The value of a roster's cell or of a book's line. What is wrong with it is noted.
    pub fn read(&self, setting: &Setting, names: &[String], binder: &mut Binder) -> Option<i64> {
        setting.read();
        let text = text_of(setting);
        let value = self.value(&text, names);
        if value.is_none() && self.holds_a_man() {
            let problem = Problem::new(format!("`{text}` is not on the roster, so `{}` cannot hold him", self.name));
            let mend = nearest(&text, names).map_or("mend the name".to_owned(), |near| format!("write `{near}`"));
            let help = format!("{mend}, or `none` for nobody; a roster may keep its dead, with a `fate`");
            binder.errors.add(problem.at(&setting.place).help(help));
            return None;
        }
        binder.errors.keep(value.ok_or_else(|| self.mistake(&format!("`{}`", self.name), &text).at(&setting.place)))
    }
}

pub(crate) fn text_of(setting: &Setting) -> String {
    if let Value::Text(text) = &setting.value { text.trim().to_owned() } else { setting.value.to_string() }
}
