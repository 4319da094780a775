//! What a key stands at now, so that a step can be taken from there.

use super::number::Steppable;
use crate::rules::Rules;
use crate::rules::tree::{Layer, Value};

/// Each value that a game has read, but for the rows of tables, which cannot move one at a time.
pub(crate) fn values_in_play(rules: &Rules) -> impl Iterator<Item = (&str, &Value)> {
    let read = rules.settings().into_iter().filter(|it| it.was_read() && it.layer != Layer::StandIn);
    read.filter(|it| !it.path.starts_with("tables.")).map(|it| (it.path.as_str(), &it.value))
}

/// Those of them that can be moved a step.
pub(crate) fn numbers_in_play(rules: &Rules) -> Vec<(String, Steppable)> {
    let numbers = values_in_play(rules).filter_map(|(path, _)| Some((path.to_owned(), number(rules, path)?)));
    numbers.filter(|(_, number)| number.moved(1).or(number.moved(-1)).is_some()).collect()
}

/// The value at a path, or else the one that its owner has from a more general table.
pub(crate) fn value<'a>(rules: &'a Rules, path: &str) -> Option<&'a Value> {
    rules.lineage(path).first().copied()
}

/// The same as a number, with each `usual + 5` worked out.
pub(crate) fn number(rules: &Rules, path: &str) -> Option<Steppable> {
    let mut added = 0_i64;
    for value in rules.lineage(path) {
        match value {
            Value::Text(text) if let Some(more) = Steppable::added_to_usual(text) => added = added.checked_add(more)?,
            _ => return Steppable::held_by(&value.into())?.plus(added),
        }
    }
    None
}
