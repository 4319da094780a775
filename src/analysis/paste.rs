//! A change as TOML that does in a file what it did on the command line.

use toml_edit::{DocumentMut, Item, Key};

use crate::answer::Answer;
use crate::formula::USUAL;
use crate::games::RULE_BOOK;
use crate::rules::tree::{Content, Entry, Layer, Setting, Table, Value};
use crate::rules::{Assignment, Patch};
use crate::run::scenario::Scenario;

/// Gives an answer the change as TOML and as the JSON's `patch`, and returns a note on where to put it. The TOML
/// includes the scenario's `--set`, since the figures rest on both.
pub(crate) fn attach(answer: &mut Answer, scenario: &Scenario, change: &[Assignment]) -> Option<String> {
    answer.data.insert("patch".to_owned(), patch(change));
    let base = &scenario.loaded.base;
    let patch = Patch::from_sets(&RULE_BOOK, scenario.files(), "--vary", change, Layer::Variant)
        .ok()
        .filter(|_| !change.is_empty())?;
    let mut document = DocumentMut::new();
    for table in base.with(&patch).ok()?.entries.values().filter_map(Entry::table) {
        // A file that names one stable, team, case or fighter loses those that stood in, unless it names all.
        let names_all = table.layer == Layer::StandIn && table.entries.values().any(is_typed);
        let Some(typed) = typed_part(table, names_all) else {
            let flags: String = change.iter().map(|set| format!(" --set {set}")).collect();
            return Some(format!("No one file can hold this change. Give it with{flags}"));
        };
        document[&table.path] = typed.into();
    }
    answer.paste = Some(document.to_string());
    let file = Value::Text(scenario.file().to_owned());
    let mut note = format!("Paste the change into a new file, under the line extends = {file}.");
    if !patch.settings().into_iter().any(|setting| edits_a_whole(base, setting) || reads_usual(setting)) {
        note += " Or put the new values in your own file, in place of the old ones.";
    }
    if scenario.origin.len() > 1 {
        note += " It includes what --set gave.";
    }
    Some(note)
}

/// What the command line gave in a table. None if a key has two values that both count, as when one edits the other.
fn typed_part(table: &Table, names_all: bool) -> Option<toml_edit::Table> {
    let mut typed = toml_edit::Table::new();
    let is_member = table.path.matches('.').count() == 1;
    typed.set_implicit(!(is_member && (names_all || table.layer >= Layer::Set)));
    for (name, entry) in &table.entries {
        let below = entry.below.as_deref();
        typed[name] = match &entry.content {
            // An `armour`, `weapon` or `costs` replaces the old one in braces, and edits it by dotted keys.
            Content::Table(whole) if RULE_BOOK.shape(&whole.path).is_whole() => {
                let mut parts = typed_part(whole, false)?;
                match (whole.layer >= Layer::Set, whole.edits) {
                    (true, false) => parts.into_inline_table().into(),
                    (true, true) if below.is_some_and(is_typed) => return None,
                    _ => {
                        parts.set_dotted(true);
                        parts.into()
                    }
                }
            }
            Content::Table(inner) => typed_part(inner, names_all)?.into(),
            Content::Setting(setting) if setting.layer >= Layer::Set => {
                let is_lost = below.and_then(Entry::setting).is_some_and(|below| below.layer >= Layer::StandIn);
                (!(is_lost && reads_usual(setting))).then(|| item(setting))?
            }
            Content::Setting(setting) if names_all && setting.layer == Layer::StandIn => item(setting),
            Content::Setting(_) => continue,
        };
    }
    Some(typed)
}

fn item(setting: &Setting) -> Item {
    toml_edit::value(setting.value.to_string().parse::<toml_edit::Value>().expect("a value prints as TOML"))
}

fn reads_usual(setting: &Setting) -> bool {
    match &setting.value {
        Value::List(items) => items.iter().any(|item| reads_usual(item)),
        _ => setting.words().any(|word| word == USUAL),
    }
}

/// Whether anything in it was given on the command line.
fn is_typed(entry: &Entry) -> bool {
    match &entry.content {
        Content::Setting(setting) => setting.layer >= Layer::Set,
        Content::Table(table) => table.layer >= Layer::Set || table.entries.values().any(is_typed),
    }
}

/// Whether it changes one key of an armour or a weapon that a file gives by name or as a list.
fn edits_a_whole(rules: &Table, setting: &Setting) -> bool {
    let whole = setting.path.rsplit_once('.').and_then(|(table, _)| rules.setting(table));
    whole.is_some_and(|setting| setting.layer == Layer::File)
}

/// The change as a variant of this name.
pub(crate) fn variant_text(name: &str, change: &[Assignment]) -> String {
    let lines = change.iter().map(|set| format!("{} = {}\n", dotted_key(&set.path), set.value.value));
    format!("[variants.{}]\n{}", Key::new(name), lines.collect::<String>())
}

/// A path as TOML, with quotes around each name that needs them.
pub(crate) fn dotted_key(path: &str) -> String {
    path.split('.').map(|key| Key::new(key).to_string()).collect::<Vec<_>>().join(".")
}

/// The change as the JSON's `patch` has it.
pub(crate) fn patch(change: &[Assignment]) -> serde_json::Value {
    change.iter().map(|set| (set.path.clone(), serde_json::json!(set.value))).collect()
}
