//! The forms' edits of a scenario's text, which keep its comments and layout, and the house rules in it.

mod cast;
mod lines;
mod paste;
mod paths;
mod recipes;
mod rules;
mod settings;
mod values;

use serde::{Deserialize, Serialize};

use super::needs;
use super::scenario::PageScenario;
use super::value::{FormValue, KeyPath};
use crate::error::{Error, Problem, Result};
use crate::input;
use lines::{Line, Lines};

#[derive(Deserialize)]
#[serde(tag = "op", rename_all = "snake_case")]
pub(super) enum Edit {
    Set { path: KeyPath, value: FormValue },
    Remove { path: KeyPath },
    AddTable { path: KeyPath },
    Rename { path: KeyPath, to: String },
    Paste { text: String, title: Option<String> },
    AddEffect(paste::NewEffect),
    Attach(Attachment),
    Switch { id: String, is_on: bool },
    RemoveRule { id: String },
}

/// A dropped file, for the text to name.
#[derive(Serialize, Deserialize)]
pub(super) struct Attachment {
    pub name: String,
    /// Those whom a roster names. None for a file of rules.
    pub members: Option<Vec<String>>,
}

#[derive(Serialize)]
pub(super) struct HouseRules {
    rules: Vec<rules::ShownRule>,
    recipes: Vec<recipes::Recipe>,
}

pub(super) fn house_rules(scenario: &PageScenario) -> Result<HouseRules> {
    let lines = read(scenario)?;
    let rules = lines.rules().into_iter().map(|rule| lines.shown(rule)).collect();
    Ok(HouseRules { rules, recipes: recipes::recipes(&lines, scenario) })
}

/// The text after all the edits, or else a problem and none of them.
pub(super) fn edit(scenario: &PageScenario, edits: &[Edit]) -> Result<String> {
    let mut lines = read(scenario)?;
    for edit in edits {
        apply(&mut lines, scenario, edit)?;
        lines = read_back(&lines)?;
    }
    Ok(lines.to_string())
}

fn read(scenario: &PageScenario) -> Result<Lines> {
    input::source(&scenario.name, &scenario.text)?;
    let in_general = || Error::from(Problem::new("the text is not valid TOML").help("undo your last change to it"));
    Lines::parse(&scenario.text).ok_or_else(|| scenario.load().err().unwrap_or_else(in_general))
}

/// Refuses an edit whose text would not say what was meant, as when a heading comes back above lines typed since.
fn read_back(lines: &Lines) -> Result<Lines> {
    let meaning = |lines: &Lines| -> Vec<(KeyPath, bool)> {
        lines.all.iter().filter(|line| line.is_setting()).map(|line: &Line| (line.path.clone(), line.is_off)).collect()
    };
    Lines::parse(&lines.to_string()).filter(|read| meaning(read) == meaning(lines)).ok_or_else(|| {
        let problem = Problem::new("this change does not fit the way in which the text is laid out");
        problem.help("make it in the text itself; a line that begins `#off` is switched off").into()
    })
}

fn apply(lines: &mut Lines, scenario: &PageScenario, edit: &Edit) -> Result<()> {
    if let Edit::Set { path, .. } | Edit::Remove { path } | Edit::AddTable { path } | Edit::Rename { path, .. } = edit {
        cast::write_down(lines, scenario, path)?;
    }
    match edit {
        Edit::Set { path, value } => change(lines, path, Some(value)),
        Edit::Remove { path } => change(lines, path, None),
        Edit::AddTable { path } => cast::add_table(lines, scenario, path),
        Edit::Rename { path, to } => cast::rename(lines, scenario, path, to),
        Edit::Paste { text, title: None } => paste::merge(lines, scenario, text),
        Edit::Paste { text, title: Some(title) } => paste::add_rule(lines, scenario, text, title),
        Edit::AddEffect(effect) => paste::add_effect(lines, scenario, effect),
        Edit::Attach(Attachment { name, members: Some(members) }) => {
            cast::attach_roster(lines, scenario, name, members)
        }
        Edit::Attach(Attachment { name, members: None }) => extend(lines, scenario, name),
        Edit::Switch { id, is_on } => lines.switch(id, *is_on),
        Edit::RemoveRule { id } => lines.remove_rule(id),
    }
}

/// Sets or removes one setting.
fn change(lines: &mut Lines, path: &[String], value: Option<&FormValue>) -> Result<()> {
    let (off_rule, path) = match path {
        [mark, id, path @ ..] if mark == rules::OFF_PATH => (Some(id), path),
        _ => (None, path),
    };
    let value = value.and_then(|value| match (path, value) {
        ([effect @ .., key], FormValue::One(text))
            if key == "when" && paths::is_effect(effect) && text.trim().is_empty() =>
        {
            None
        }
        ([.., key], FormValue::One(text)) if key == "title" || key == "about" => Some(values::quoted(text)),
        _ => Some(values::written(value)),
    });
    match (off_rule, value) {
        (Some(id), value) => lines.alter_off(id, path, value.as_deref()),
        (None, Some(value)) => lines.set(&lines.spelt(path), &value, None),
        (None, None) => cast::remove(lines, path),
    }
}

/// Adds a file to those that the text extends, unless it is needed already.
fn extend(lines: &mut Lines, scenario: &PageScenario, name: &str) -> Result<()> {
    if needs::is_same_file(&scenario.name, name) {
        let problem = Problem::new(format!("`{name}` has the same name as the scenario in hand"));
        return Err(problem.help("rename the file, and drop it in again").into());
    }
    let scenario = scenario.with_text(lines.to_string());
    if needs::follow(&mut scenario.side_by_side()?, &scenario.name)?.includes(name) {
        return Ok(());
    }
    let key = ["extends".to_owned()];
    let value = match lines.value_at(&key) {
        Some(toml_edit::Value::Array(mut files)) => {
            files.push(name);
            values::bare(&files.into())
        }
        Some(first) => format!("[{}, {}]", values::bare(&first), values::quoted(name)),
        None => values::quoted(name),
    };
    lines.set(&key, &value, None)
}
