//! Which lines of a text make up each house rule, and its switch.
//!
//! A setting belongs to the rule that its comment names, or that of a heading above it. Any other effect, table of
//! counters or formula is a rule by itself. Switching a rule off turns its lines into comments, where they stand.

use std::collections::HashMap;

use indexmap::IndexMap;
use serde::Serialize;

use super::lines::{Line, Lines, dotted};
use super::{paths, values};
use crate::error::{Problem, Result};
use crate::rules::shape::{KeySort, Shape};
use crate::words::{capital, spoken};
use crate::workbench::value::{FormValue, KeyPath};

/// This and the rule's id begin the path of a setting that is switched off, since its key may also have a value in force.
pub(super) const OFF_PATH: &str = "#off";
/// The parts of an effect, in the order in which they are read out.
const EFFECT_PARTS: [(&str, &str); 4] = [("at", "When"), ("for", "For"), ("when", "If"), ("then", "Then")];

pub(super) struct Rule {
    pub id: String,
    pub title: String,
    pub lines: Vec<usize>,
}

#[derive(Serialize)]
pub(super) struct ShownRule {
    id: String,
    title: String,
    is_on: bool,
    settings: Vec<ShownSetting>,
}

#[derive(Serialize)]
struct ShownSetting {
    path: KeyPath,
    key: String,
    label: String,
    value: FormValue,
}

/// The table or setting that is a house rule by itself, if a line is part of one.
fn untitled_rule(line: &Line) -> Option<&[String]> {
    let is_rule = |table: &&[String]| {
        paths::is_effect(table) || paths::shape(table).keys() == Some(KeySort::Counters) || is_arrival(table)
    };
    let table = (2..=line.path.len()).map(|length| &line.path[..length]).find(is_rule);
    let is_own = line.is_setting() && (line.is_off || has_formula(line));
    table.or(is_own.then_some(&line.path[..])).filter(|path| paths::is_rule(path))
}

/// Whether it is a named table within the rules, which like an effect makes sense only whole.
fn is_arrival(table: &[String]) -> bool {
    table.len() > 2 && paths::is_named(table)
}

/// Whether it gives a rule as more than a number or a name. What describes a member of the cast is no rule.
fn has_formula(line: &Line) -> bool {
    let is_formula = |text: &str| {
        let is_name = text.starts_with(char::is_alphabetic) && text.chars().all(|c| c.is_alphanumeric() || c == '_');
        !is_name && crate::rules::number(text).is_none()
    };
    let leaves = line.parsed().map(|value| values::leaves(&line.path, &value, |_| false)).unwrap_or_default();
    let mut rules = leaves.iter().filter(|(path, _)| !matches!(paths::shape(path), Shape::Roster(_)));
    !paths::is_in_cast(&line.path) && rules.any(|(_, value)| value.as_str().is_some_and(is_formula))
}

fn in_words(path: &[String]) -> String {
    match path {
        [.., name] if paths::is_effect(path) => capital(&spoken(name)),
        [table @ .., key] => format!("{}: {}", capital(&spoken(&table.join(", "))), spoken(key)),
        [] => String::new(),
    }
}

impl Lines {
    pub fn rules(&self) -> Vec<Rule> {
        let headings = self.all.iter().filter(|line| line.is_heading());
        let titles: HashMap<&[String], &str> =
            headings.filter_map(|line| Some((&line.path[..], line.tag()?))).collect();
        let mut rules: IndexMap<String, Rule> = IndexMap::new();
        let mut repeats: HashMap<&[String], usize> = HashMap::new();
        for (at, line) in self.all.iter().enumerate().filter(|(_, line)| paths::is_rule(&line.path)) {
            let above = || (1..=line.path.len()).rev().find_map(|length| titles.get(&line.path[..length]).copied());
            let (id, title) = if let Some(title) = line.tag().or_else(above) {
                (format!("rule {title}"), title.to_owned())
            } else if let Some(path) = untitled_rule(line) {
                // One key may stand several times, if all but one are switched off.
                let count = repeats.entry(&line.path).or_default();
                *count += 1;
                (format!("key {} {count}", dotted(path)), in_words(path))
            } else {
                continue;
            };
            rules.entry(id.clone()).or_insert(Rule { id, title, lines: Vec::new() }).lines.push(at);
        }
        rules.into_values().collect()
    }

    fn rule(&self, id: &str) -> Result<Rule> {
        let gone =
            || Problem::new("that house rule is no longer in the text").help("choose it again from the list").into();
        self.rules().into_iter().find(|rule| rule.id == id).ok_or_else(gone)
    }

    /// Refuses a rule that would set what is set already, since one of the two values would be lost.
    pub fn refuse_clash(&self, title: &str, path: &[String]) -> Result<()> {
        let Some(at) = self.all.iter().position(|line| line.holds() && line.overlaps(path)) else { return Ok(()) };
        let key = path.join(".");
        let problem = match self.rules().into_iter().find(|rule| rule.lines.contains(&at)) {
            Some(Rule { title: other, .. }) => Problem::new(format!("“{title}” and “{other}” both set `{key}`"))
                .help(format!("switch “{other}” off first, or write both into its formula")),
            None => Problem::new(format!("“{title}” sets `{key}`, which you have changed to {}", self.all[at].value))
                .help("put that back as it was printed, and try again"),
        };
        Err(problem.into())
    }

    pub fn switch(&mut self, id: &str, is_on: bool) -> Result<()> {
        let rule = self.rule(id)?;
        for &at in &rule.lines {
            if is_on && self.all[at].is_off {
                if self.all[at].is_setting() {
                    self.refuse_clash(&rule.title, &self.all[at].path)?;
                }
                self.switch_heading_on(at);
                self.all[at].is_off = false;
            } else if !is_on && self.all[at].is_setting() {
                self.all[at].is_off = true;
            }
        }
        if !is_on {
            for heading in rule.lines.iter().filter_map(|&at| self.heading_of(at)).collect::<Vec<_>>() {
                let stays = paths::stands_empty(&self.all[heading].path) && !rule.lines.contains(&heading);
                self.all[heading].is_off |= !stays && self.under(heading).all(|(_, line)| line.is_off);
            }
        }
        Ok(())
    }

    pub fn remove_rule(&mut self, id: &str) -> Result<()> {
        let rule = self.rule(id)?;
        let members =
            rule.lines.iter().map(|&at| &self.all[at]).filter(|it| it.is_heading() && paths::is_member(&it.path));
        let members: Vec<KeyPath> = members.map(|line| line.path.clone()).collect();
        self.drop_lines(&rule.lines);
        members.iter().try_for_each(|member| super::cast::remove(self, member))
    }

    /// Sets or removes a setting of a rule that is switched off, and stays so.
    pub fn alter_off(&mut self, id: &str, path: &[String], value: Option<&str>) -> Result<()> {
        let settings: Vec<usize> = self.rule(id)?.lines.into_iter().filter(|&at| self.all[at].is_setting()).collect();
        let own = settings.iter().copied().find(|&at| path.starts_with(&self.all[at].path));
        let table = |path: &[String]| path.split_last().map(|(_, table)| table.to_vec());
        let beside = settings.iter().copied().find(|&at| table(&self.all[at].path) == table(path));
        match (own, beside, value) {
            (Some(at), _, Some(value)) => self.set_in(at, path, value),
            (Some(at), _, None) => self.remove_in(at, path),
            (None, Some(at), Some(value)) => {
                let mut line = self.setting(path, self.all[at].depth, value).tagged(self.all[at].tag());
                line.is_off = self.all[at].is_off;
                self.all.insert(at + 1, line);
                Ok(())
            }
            (None, None, Some(_)) => Err(Problem::new(format!("that house rule has no `{}`", dotted(path))).into()),
            (None, _, None) => Ok(()),
        }
    }

    pub fn shown(&self, rule: Rule) -> ShownRule {
        let lines = || rule.lines.iter().map(|&at| &self.all[at]);
        let is_on = lines().any(|line| !line.is_off);
        let leaves = lines().filter_map(|line| Some(values::leaves(&line.path, &line.parsed()?, |_| false))).flatten();
        let mut tables: IndexMap<KeyPath, IndexMap<String, FormValue>> = IndexMap::new();
        for (mut path, value) in leaves {
            let key = path.pop().unwrap_or_default();
            tables.entry(path).or_default().insert(key, values::for_form(&value));
        }
        let prefix = if is_on { Vec::new() } else { vec![OFF_PATH.to_owned(), rule.id.clone()] };
        let mut settings = Vec::new();
        for (table, mut keys) in tables {
            let part =
                |key: &str| EFFECT_PARTS.iter().position(|part| part.0 == key).filter(|_| paths::is_effect(&table));
            if paths::is_effect(&table) && keys.contains_key("then") {
                keys.entry("when".to_owned()).or_insert(FormValue::One(String::new()));
                keys.sort_by_cached_key(|key, _| part(key).unwrap_or(usize::MAX));
            }
            for (key, value) in keys {
                let path = [&table[..], std::slice::from_ref(&key)].concat();
                let label = match (part(&key), &table[..]) {
                    (Some(at), _) => EFFECT_PARTS[at].1.to_owned(),
                    (None, [_, .., owner]) if !paths::is_effect(&table) => {
                        format!("{}: {}", capital(&spoken(owner)), spoken(&key))
                    }
                    _ => capital(&spoken(&key)),
                };
                settings.push(ShownSetting { key: path.join("."), path: [&prefix[..], &path].concat(), label, value });
            }
        }
        ShownRule { id: rule.id, title: rule.title, is_on, settings }
    }
}
