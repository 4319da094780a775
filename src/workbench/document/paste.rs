//! Adding some TOML, or an effect from a form, to a text.

use std::collections::HashMap;

use toml_edit::Value;

use super::lines::{Lines, dotted};
use super::{cast, paths, values};
use crate::error::{Problem, Result};
use crate::formula::USUAL;
use crate::games::RULE_BOOK;
use crate::names;
use crate::workbench::scenario::PageScenario;
use crate::workbench::value::{FormValue, KeyPath};

/// Each table and value of some TOML. What a variant holds is taken out of it.
fn contents(text: &str) -> Result<Vec<(KeyPath, Option<Value>)>> {
    let damaged = || Problem::new("the rules to add are not valid TOML").help("type them into the text, to see where");
    let mut contents = Vec::new();
    for line in Lines::parse(text).ok_or_else(damaged)?.all.iter().filter(|line| !line.is_off) {
        let path = match &line.path[..] {
            [top, _, rest @ ..] if top == "variants" => rest,
            path => path,
        };
        match line.parsed() {
            Some(value) => {
                contents.extend(values::leaves(path, &value, paths::is_whole).into_iter().map(|(path, value)| {
                    let is_table = value.is_inline_table() && !paths::is_whole(&path);
                    (path, (!is_table).then_some(value))
                }))
            }
            None => contents.push((path.to_vec(), None)),
        }
    }
    contents.retain(|(path, _)| paths::is_rule(path));
    if contents.is_empty() {
        return Err(Problem::new("there are no rules in what was to be added").into());
    }
    Ok(contents)
}

/// Lays some TOML over the text, as a variant would be.
pub(super) fn merge(lines: &mut Lines, scenario: &PageScenario, text: &str) -> Result<()> {
    for (path, value) in contents(text)? {
        cast::write_down(lines, scenario, &path)?;
        let path = lines.spelt(&path);
        match value {
            Some(value) => lines.set(&path, &over_own(lines, &path, &value)?, None)?,
            None if paths::is_member(&path) => lines.add_table(&path, None)?,
            None => {}
        }
    }
    Ok(())
}

/// A new value as TOML. Its `usual` meant the value that it replaces, so that is written in.
fn over_own(lines: &Lines, path: &[String], value: &Value) -> Result<String> {
    let old = lines.value_at(path).map(|old| values::for_form(&old));
    let formula = value.as_str().unwrap_or_default();
    let in_word = |c: char| c.is_alphanumeric() || c == '_';
    let is_word = |at: &usize| !formula[..*at].ends_with(in_word) && !formula[at + USUAL.len()..].starts_with(in_word);
    let places: Vec<usize> = formula.match_indices(USUAL).map(|(at, _)| at).filter(is_word).collect();
    match (old, &places[..]) {
        (None, _) | (_, []) => Ok(values::bare(value)),
        (Some(FormValue::One(old)), [at]) => {
            Ok(values::quoted(&format!("{}({old}){}", &formula[..*at], &formula[at + USUAL.len()..])))
        }
        _ => Err(Problem::new(format!("the change builds on `{}` as you have set it", dotted(path)))
            .help(format!("in the text, write `{formula}` there, with your own value for `{USUAL}`"))
            .into()),
    }
}

/// A title that can stand in a comment.
fn one_line(title: &str) -> String {
    let words: Vec<&str> =
        title.split(|c: char| c.is_whitespace() || c.is_control()).filter(|it| !it.is_empty()).collect();
    if words.is_empty() { "House rule".to_owned() } else { words.join(" ") }
}

/// The name, or else the first with a number after it that is free.
fn numbered(name: &str, gap: char, is_taken: impl Fn(&str) -> bool) -> String {
    let mut names = [name.to_owned()].into_iter().chain((2..).map(|number| format!("{name}{gap}{number}")));
    names.find(|name| !is_taken(name)).unwrap_or_default()
}

/// Adds some TOML as one house rule.
pub(super) fn add_rule(lines: &mut Lines, scenario: &PageScenario, text: &str, title: &str) -> Result<()> {
    let title = one_line(title);
    if lines.rules().iter().any(|rule| rule.title == title && lines.all[rule.lines[0]].tag().is_some()) {
        let problem = Problem::new(format!("“{title}” is one of your house rules already"));
        return Err(problem.help("alter that one, or remove it first").into());
    }
    // Each table that the rule brings, under its name in the text. Its heading bears the title for all its settings.
    let mut brought: HashMap<KeyPath, KeyPath> = HashMap::new();
    for (path, value) in contents(text)? {
        cast::write_down(lines, scenario, &path)?;
        let tables = (2..=path.len() - usize::from(value.is_some())).map(|length| &path[..length]);
        let mut own = None;
        for table in tables.filter(|table| paths::is_named(table)) {
            if !brought.contains_key(table)
                && let Some(new) = new_table(lines, scenario, table)
            {
                lines.unbrace(&new)?;
                lines.add_table(&new, Some(&title))?;
                brought.insert(table.to_vec(), new);
            }
            if let Some(new) = brought.get(table) {
                own = Some([new, &path[table.len()..]].concat());
                break;
            }
        }
        if let Some(value) = value {
            let (tag, path) = (own.is_none().then_some(&*title), own.unwrap_or_else(|| lines.spelt(&path)));
            lines.unbrace(&path)?;
            lines.refuse_clash(&title, &path)?;
            lines.set(&path, &values::bare(&value), tag)?;
        }
    }
    Ok(())
}

/// The path for a named table that the scenario lacks. An effect is always new, and takes a name that is free.
fn new_table(lines: &Lines, scenario: &PageScenario, table: &[String]) -> Option<KeyPath> {
    let (name, group) = table.split_last()?;
    let group = lines.spelt(group);
    let mut known = cast::names_in(lines, scenario, &group);
    known.extend(RULE_BOOK.printed.keys(&group.join(".")).map(str::to_owned));
    let is_taken = |name: &str| names::position(known.iter(), name).is_some();
    (paths::is_effect(table) || !is_taken(name)).then(|| [group, vec![numbered(name, '_', is_taken)]].concat())
}

/// An effect as a form gives it.
#[derive(serde::Deserialize)]
pub(in crate::workbench) struct NewEffect {
    table: KeyPath,
    title: String,
    at: String,
    when: String,
    then: Vec<String>,
}

pub(super) fn add_effect(lines: &mut Lines, scenario: &PageScenario, effect: &NewEffect) -> Result<()> {
    let rules = lines.rules();
    let title = numbered(&one_line(&effect.title), ' ', |title| rules.iter().any(|rule| rule.title == title));
    let key = names::plain(&title.replace(|c: char| !c.is_alphanumeric(), " "));
    let key = if key.starts_with(char::is_alphabetic) { key } else { names::plain(&format!("rule {key}")) };
    let then: Vec<String> =
        effect.then.iter().filter(|it| !it.trim().is_empty()).map(|it| values::quoted(it.trim())).collect();
    let then = match &then[..] {
        [] => {
            return Err(Problem::new(format!("“{title}” does nothing yet"))
                .help("say what happens, under “Then”")
                .into());
        }
        [one] => one.clone(),
        several => format!("[{}]", several.join(", ")),
    };
    let when = match effect.when.trim() {
        "" => String::new(),
        when => format!("when = {}\n", values::quoted(when)),
    };
    let (table, at) = (dotted(&[&effect.table[..], &[key]].concat()), values::quoted(&effect.at));
    add_rule(lines, scenario, &format!("[{table}]\nat = {at}\n{when}then = {then}\n"), &title)
}
