//! What a player tells us of his man, and what else the crowd's rules need to know.

use std::sync::Arc;

use indexmap::IndexMap;

use crate::error::{Place, Problem, Source};
use crate::formula::{Form, USUAL, parse};
use crate::games::mercy::play::CLAIMS;
use crate::names::plain;
use crate::rules::Assignment;
use crate::rules::tree::{Entry, Layer, Setting, Table, Value};

/// Whom a fact may be about, beside the man himself.
pub(super) const LINKS: [&str; 3] = ["foe", "stable", "arena"];

/// The facts given about a man who pleads for mercy, by their names in formulas, such as `dealt` and `stable.place`.
#[derive(Debug, Default)]
pub(crate) struct Facts(pub(super) IndexMap<String, Arc<Setting>>);

pub(super) fn is_claim(word: &str) -> bool {
    word == "rank" || CLAIMS.contains(&word)
}

/// The link that leads a word, or "" for the man himself, and the rest of it.
pub(super) fn split(word: &str) -> (&str, &str) {
    word.split_once('.').filter(|(link, _)| LINKS.contains(link)).unwrap_or(("", word))
}

impl Facts {
    /// Notes a `NAME=VALUE` that came from `flag`.
    pub fn give(&mut self, flag: &str, fact: &str) -> Result<(), Problem> {
        let source = Source::new(flag, fact);
        let wrong = |what: &str| Problem::new(format!("`{fact}` {what}")).at(&Place::whole(&source));
        let parts = fact.split_once('=').filter(|(name, value)| !name.trim().is_empty() && !value.trim().is_empty());
        let (name, value) =
            parts.ok_or_else(|| wrong("is no fact").help("write NAME=VALUE, as in `--fact attacks=14`"))?;
        let (key, place) = (Place::new(&source, 0..name.len()), Place::new(&source, name.len() + 1..fact.len()));
        let (name, value) = (name.trim(), value.trim());
        // Without its quotes, a name such as `light` would roll the table of that name.
        let is_name =
            value.starts_with(char::is_alphabetic) && parse(value, &place).ok().is_none_or(|it| it.word().is_some());
        let value = match plain(value).as_str() {
            truth @ ("true" | "false") => Value::Truth(truth == "true"),
            word if is_name && !matches!(name, "rank" | "type" | "foe.type") => Value::Text(format!("'{word}'")),
            _ => Value::Text(value.to_owned()),
        };
        match self.0.insert(name.to_owned(), Setting::new(name, value, place, key, Layer::Set)) {
            Some(_) => Err(wrong(&format!("gives `{name}` a second time")).help("give each fact once")),
            None => Ok(()),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether any is one of those that the card goes through.
    pub fn has_claim(&self) -> bool {
        self.0.keys().any(|name| is_claim(name))
    }

    /// Each as it was typed: `attacks = 14`.
    pub fn told(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0.iter().map(|(name, setting)| (name.as_str(), setting.place.text().trim()))
    }

    /// A value for each trait that `[mercy]` reads and that only these give.
    pub fn as_defaults(&self, rules: &Table) -> Vec<Assignment> {
        let read = words_read(rules.table("mercy").as_slice());
        let lacking =
            |name: &&String| !is_claim(name) && !name.contains('.') && rules.get(&format!("mercy.{name}")).is_none();
        let default = |name: &String| Assignment::new(&format!("mercy.{name}"), toml::Value::from(&self.0[name].value));
        self.0.keys().filter(lacking).filter(|name| read.contains_key(*name)).map(default).collect()
    }

    /// Those about one holder, as a table of his own.
    pub(super) fn table(&self, link: &str) -> Table {
        let mut table = Table::new(link, Place::whole(&Source::new("--fact", link)), Layer::Set);
        for (name, setting) in self.0.iter().filter(|(name, _)| split(name).0 == link) {
            table.entries.insert(split(name).1.to_owned(), Entry::from(setting.clone()));
        }
        table
    }
}

/// Stands for any `total(…)` among the words that are read.
pub(super) const TOTAL: &str = "total(…)";

/// Every word that `spared` comes to under some tables of mercy rules, narrowest first, and where it is first read.
pub(super) fn words_read(tables: &[&Table]) -> IndexMap<String, Place> {
    let mut words = IndexMap::new();
    let mut waiting = vec!["spared".to_owned()];
    while let Some(rule) = waiting.pop() {
        let layers = tables.iter().filter_map(|table| table.get(&rule)).flat_map(Entry::layers);
        for setting in layers.filter_map(Entry::setting) {
            let Value::Text(text) = &setting.value else { break };
            let Ok(formula) = parse(text, &setting.place) else { break };
            for part in formula.walk() {
                let total = matches!(part.form, Form::Group(_)).then_some(TOTAL);
                if let Some(word) = part.word().or(total).filter(|word| *word != USUAL && !words.contains_key(*word)) {
                    words.insert(word.to_owned(), part.place.clone());
                    waiting.push(word.to_owned());
                }
            }
            if !formula.walk().any(|part| part.word() == Some(USUAL)) {
                break;
            }
        }
    }
    words
}
