//! The options of a choice that a search may try.

use std::sync::Arc;

use super::tree::{Entry, Setting, Table, Value};
use crate::formula::USUAL;

/// Those of a table with `options`. Among them, `"usual"` stands for all that the layer below has.
pub(crate) fn options_of(choice: &Table) -> Vec<Arc<Setting>> {
    choice.get("options").map(listed).unwrap_or_default()
}

fn listed(entry: &Entry) -> Vec<Arc<Setting>> {
    let Some(setting) = entry.setting() else { return Vec::new() };
    let items = if let Value::List(items) = &setting.value { &items[..] } else { std::slice::from_ref(setting) };
    let spread = |item: &Arc<Setting>| match (&item.value, entry.below.as_deref()) {
        (Value::Text(text), Some(below)) if text.trim() == USUAL => listed(below),
        _ => vec![item.clone()],
    };
    items.iter().flat_map(spread).collect()
}

/// Notes that a scenario's own options for a choice are in use, though only a search reads them.
pub(crate) fn mark_as_read(choice: &Table) {
    let layers = choice.get("options").into_iter().flat_map(Entry::layers).filter_map(Entry::setting);
    for options in layers.filter(|options| options.layer != super::tree::Layer::RuleBook) {
        options.read();
    }
}
