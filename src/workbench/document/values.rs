//! Values between a form and TOML, and edits inside a table in braces.

use toml_edit::{InlineTable, Value};
use toml_writer::{ToTomlValue, TomlStringBuilder};

use crate::workbench::value::{FormValue, KeyPath};

/// A TOML string on one line.
pub(super) fn quoted(text: &str) -> String {
    TomlStringBuilder::new(text).as_basic().to_toml_value()
}

/// A form's value as TOML.
pub(super) fn written(value: &FormValue) -> String {
    let one = |text: &String| match text.trim() {
        bare @ ("true" | "false") => bare.to_owned(),
        bare if bare.parse::<i64>().is_ok_and(|number| number.to_string() == bare) => bare.to_owned(),
        _ => quoted(text),
    };
    match value {
        FormValue::One(text) => one(text),
        FormValue::Many(items) => format!("[{}]", items.iter().map(one).collect::<Vec<_>>().join(", ")),
    }
}

/// A value as TOML, without the space and comments around it.
pub(super) fn bare(value: &Value) -> String {
    value.clone().decorated("", "").to_string()
}

pub(super) fn for_form(value: &Value) -> FormValue {
    let one = |value: &Value| value.as_str().map_or_else(|| bare(value), str::to_owned);
    value
        .as_array()
        .map_or_else(|| FormValue::One(one(value)), |items| FormValue::Many(items.iter().map(one).collect()))
}

/// Each value at a path or in its braces. Those at a path that `is_whole` are not opened.
pub(super) fn leaves(path: &[String], value: &Value, is_whole: fn(&[String]) -> bool) -> Vec<(KeyPath, Value)> {
    match value.as_inline_table().filter(|table| !table.is_empty() && !is_whole(path)) {
        Some(table) => {
            table.iter().flat_map(|(key, inner)| leaves(&[path, &[key.to_owned()]].concat(), inner, is_whole)).collect()
        }
        None => vec![(path.to_vec(), value.clone())],
    }
}

/// Alters the table in braces at some keys of a value, making it if need be. None if a plain value is in the way.
pub(super) fn alter(value: &mut Value, keys: &[String], change: impl FnOnce(&mut InlineTable)) -> Option<()> {
    let table = value.as_inline_table_mut()?;
    // The space before the closing brace belongs to the last value, whichever that is.
    let pad = |table: &mut InlineTable, space: &str| {
        let Some((_, last)) = table.iter_mut().last() else { return false };
        let old = last.decor().suffix().and_then(|it| it.as_str()).unwrap_or_default().to_owned();
        if matches!(&*old, "" | " ") {
            last.decor_mut().set_suffix(space);
        }
        old == " "
    };
    let is_padded = pad(table, "");
    match keys {
        [] => change(table),
        [key, rest @ ..] => alter(table.entry(key).or_insert(InlineTable::new().into()), rest, change)?,
    }
    if is_padded {
        pad(table, " ");
    }
    Some(())
}

pub(super) fn put(table: &mut InlineTable, key: &str, mut value: Value) {
    match table.get_mut(key) {
        Some(old) => {
            *value.decor_mut() = old.decor().clone();
            *old = value;
        }
        None => {
            value.decor_mut().clear();
            table.insert(key, value);
        }
    }
}

/// Renames a key, which keeps its place.
pub(super) fn rename(table: &mut InlineTable, from: &str, to: &str) {
    let keys: Vec<String> = table.iter().map(|(key, _)| key.to_owned()).collect();
    for key in keys {
        if let Some((old, value)) = table.remove_entry(&key) {
            let new = if key == from { toml_edit::Key::new(to).with_leaf_decor(old.leaf_decor().clone()) } else { old };
            table.insert_formatted(&new, value);
        }
    }
}
