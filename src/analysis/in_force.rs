//! What a key stands at now, so that a step can be taken from there.

use super::number::Number;
use crate::rules::Rules;
use crate::rules::tree::{Entry, Layer, Value};

/// Each value that a game has read, but for the rows of tables, which cannot move one at a time.
pub(super) fn values_in_play(rules: &Rules) -> impl Iterator<Item = (&str, &Value)> {
    let read = rules.settings().into_iter().filter(|it| it.was_read() && it.layer != Layer::StandIn);
    read.filter(|it| !it.path.starts_with("tables.")).map(|it| (it.path.as_str(), &it.value))
}

/// Those of them that can be moved a step.
pub(super) fn numbers_in_play(rules: &Rules) -> Vec<(String, Number)> {
    let numbers = values_in_play(rules).filter_map(|(path, _)| Some((path.to_owned(), number(rules, path)?)));
    numbers.filter(|(_, number)| number.moved(1).or(number.moved(-1)).is_some()).collect()
}

/// The value at a path, or else the one that its owner has from a more general table.
pub(super) fn value<'a>(rules: &'a Rules, path: &str) -> Option<&'a Value> {
    lineage(rules, path).first().copied()
}

/// The same as a number, with each `usual + 5` worked out.
pub(super) fn number(rules: &Rules, path: &str) -> Option<Number> {
    let mut added = 0_i64;
    for value in lineage(rules, path) {
        match value {
            Value::Text(text) if let Some(more) = Number::added_to_usual(text) => added = added.checked_add(more)?,
            _ => return Number::held_by(value)?.plus(added),
        }
    }
    None
}

/// The values that a key has or inherits, each the `usual` of the one before.
fn lineage<'a>(rules: &'a Rules, path: &str) -> Vec<&'a Value> {
    let at = |path: String| rules.get(&path).into_iter().flat_map(Entry::layers).filter_map(Entry::setting);
    let paths = std::iter::once(path.to_owned()).chain(more_general(rules, path).unwrap_or_default());
    let values: Vec<&Value> = paths.flat_map(at).map(|setting| &setting.value).collect();
    match path.strip_suffix(".skill") {
        // One who gives no skill fights by `melee`, as a rule.
        Some(owner) if values.is_empty() => lineage(rules, &format!("{owner}.melee")),
        _ => values,
    }
}

/// The paths from which the key at a path would have its value, the nearest first.
fn more_general(rules: &Rules, path: &str) -> Option<Vec<String>> {
    let is_of_member = rules.book.top(path)?.shape.group().is_some();
    let (end, _) = path.match_indices('.').nth(usize::from(is_of_member))?;
    let (owner, key) = (&path[..end], &path[end + 1..]);
    let beneath = rules.beneath(owner).into_iter().map(|table| table.path_of(key));
    // A stable's `mercy.threshold` stands over the rule of that path.
    Some(beneath.chain([key.to_owned()]).collect())
}
