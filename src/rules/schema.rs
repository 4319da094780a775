//! A JSON Schema of scenario files, so that an editor can complete keys and explain them.

use serde_json::{Map, Value, json};

use super::book::{HEADER_KEYS, RuleBook};
use super::checks;
use super::shape::{KeySort, Shape};

/// In draft 7, which TOML editors understand.
pub(crate) fn schema(book: &RuleBook) -> Value {
    let mut definitions: Map<String, Value> =
        book.tables().map(|top| (top.name.to_owned(), table(book, top.name, top.shape))).collect();
    let list = json!({ "type": "array", "items": { "type": ["string", "integer", "boolean"] } });
    definitions.insert("value".into(), json!({ "anyOf": [{ "type": ["integer", "string", "boolean"] }, list] }));
    let top = HEADER_KEYS.iter().map(|key| ((*key).to_owned(), described(heading(book, key), means(book, key))));
    json!({
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "munus scenario",
        "description": "What to play, and the house rules to lay over the rule book.",
        "type": "object",
        "properties": top.chain(rule_tables(book)).collect::<Map<_, _>>(),
        "additionalProperties": false,
        "definitions": definitions,
    })
}

/// The schema of one of `HEADER_KEYS`.
fn heading(book: &RuleBook, key: &str) -> Value {
    let about = || ("about".to_owned(), described(json!({ "type": "string" }), means(book, &format!("{key}.about"))));
    let each = |member: Value| json!({ "type": "object", "additionalProperties": member });
    match key {
        "kind" => json!({ "enum": book.kind_names() }),
        "extends" => json!({ "type": ["string", "array"], "items": { "type": "string" } }),
        "trials" => json!({ "type": ["integer", "string"], "minimum": 1 }),
        "precision" => json!({ "type": ["number", "string"], "exclusiveMinimum": 0 }),
        "seed" => json!({ "type": ["integer", "string"], "minimum": 0 }),
        "variants" | "readings" => each(object(rule_tables(book).chain([about()]).collect(), json!(false))),
        "checks" => json!({ "type": "array", "items": check(book) }),
        _ => json!({ "type": "string" }),
    }
}

fn check(book: &RuleBook) -> Value {
    let key = |key: &str| {
        let sort = if matches!(key, "metric" | "variant") { json!("string") } else { json!(["number", "string"]) };
        (key.to_owned(), described(json!({ "type": sort }), means(book, &format!("checks.{key}"))))
    };
    let mut check = object(checks::KEYS.into_iter().map(key).collect(), json!(false));
    check["required"] = json!(["metric"]);
    check
}

fn rule_tables(book: &RuleBook) -> impl Iterator<Item = (String, Value)> {
    book.tables().map(|top| (top.name.to_owned(), defined(top.name)))
}

/// What may stand at a path. A scenario may add rules and traits, so unknown keys are left to munus to judge.
fn table(book: &RuleBook, path: &str, shape: Shape) -> Value {
    let about = path.rsplit('.').next().and_then(|key| book.glossary.tables.get(key)).map(String::as_str);
    let schema = match shape {
        Shape::Group(group) => {
            let member = table(book, &format!("{path}.NAME"), Shape::Table(group.member));
            object(Map::new(), if group.catalogue { json!({ "anyOf": [member, { "const": false }] }) } else { member })
        }
        _ if shape.keys() == Some(KeySort::Cards) => object(Map::new(), json!({ "type": "integer", "minimum": 0 })),
        _ if shape.keys() == Some(KeySort::Lines) => {
            object(Map::new(), json!({ "anyOf": [defined("value"), object(Map::new(), defined("value"))] }))
        }
        _ => {
            let inner = shape.inner().iter().map(|(key, _)| *key);
            let is_table = |key| book.printed_path(path, key).is_some_and(|path| book.printed.table(&path).is_some());
            let keys = book.keys(path).into_iter().filter(|key| !is_table(key)).chain(inner);
            object(keys.map(|key| (key.to_owned(), property(book, path, key, shape))).collect(), defined("value"))
        }
    };
    described(schema, about)
}

fn property(book: &RuleBook, parent: &str, key: &str, parent_shape: Shape) -> Value {
    let inner = parent_shape.inner().iter().find(|(name, _)| *name == key);
    let mut schema = match inner.map_or(Shape::Value, |(_, shape)| *shape) {
        // Draft 7 ignores whatever stands beside a reference.
        Shape::Value | Shape::Roster(_) => json!({ "allOf": [defined("value")] }),
        Shape::Whole(_) => json!({ "anyOf": [defined("value"), object(Map::new(), defined("value"))] }),
        Shape::OwnPart => return defined(key),
        shape => return table(book, &format!("{parent}.{key}"), shape),
    };
    let printed = book.printed_path(parent, key).and_then(|path| book.printed.setting(&path));
    // The rule book's values are all written alike in TOML and in JSON.
    if let Some(default) = printed.and_then(|setting| serde_json::from_str(&setting.value.to_string()).ok()) {
        schema["default"] = default;
    }
    described(schema, book.meaning(parent, key))
}

fn object(properties: Map<String, Value>, others: Value) -> Value {
    json!({ "type": "object", "properties": properties, "additionalProperties": others })
}

fn defined(name: &str) -> Value {
    json!({ "$ref": format!("#/definitions/{name}") })
}

fn means<'a>(book: &'a RuleBook, path: &str) -> Option<&'a str> {
    book.glossary.keys.get(path).map(|note| note.means.as_str())
}

fn described(mut schema: Value, description: Option<&str>) -> Value {
    if let Some(description) = description {
        schema["description"] = description.into();
    }
    schema
}
