use std::path::{Path, PathBuf};

use super::*;
use crate::rules::schema::schema;

fn faults(text: &str) -> Vec<String> {
    static VALIDATOR: std::sync::LazyLock<jsonschema::Validator> =
        std::sync::LazyLock::new(|| jsonschema::validator_for(&schema(&RULE_BOOK)).unwrap());
    let scenario: serde_json::Value = toml::from_str(text).unwrap();
    VALIDATOR.iter_errors(&scenario).map(|fault| fault.to_string()).collect()
}

fn scenarios(path: &Path) -> Vec<PathBuf> {
    match fs::read_dir(path) {
        Ok(entries) => entries.flat_map(|entry| scenarios(&entry.unwrap().path())).collect(),
        Err(_) => path.extension().filter(|ending| *ending == "toml").map(|_| path.to_owned()).into_iter().collect(),
    }
}

#[test]
fn the_rule_book_and_every_example_are_valid() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let examples = scenarios(&root.join("scenarios")).into_iter().map(|file| fs::read_to_string(file).unwrap());
    let chapters = RULE_BOOK.chapters.iter().map(|chapter| chapter.values.to_owned());
    for text in examples.chain(chapters).chain(RULE_BOOK.kinds.iter().map(|kind| kind.first_scenario())) {
        assert_eq!(faults(&text), [""; 0], "{text}");
    }
}

#[test]
fn slips_that_an_editor_can_see_are_invalid() {
    for text in
        ["kind = 'deul'", "[aucton]", "mercy.threshold = 1.5", "fighters.a = 1", "[variants.v.mrecy]", "[[checks]]"]
    {
        assert!(!faults(text).is_empty(), "{text}");
    }
}

#[test]
fn every_key_has_a_description() {
    fn check(path: &str, schema: &serde_json::Value) {
        for (key, property) in schema["properties"].as_object().into_iter().flatten() {
            let is_table = property.get("$ref").is_some() || property.get("properties").is_some();
            assert!(is_table || property["description"].is_string(), "{path}.{key}");
        }
        for (key, inner) in schema.as_object().into_iter().flatten() {
            check(&format!("{path}/{key}"), inner);
        }
    }
    let schema = schema(&RULE_BOOK);
    check("", &schema);
    assert_eq!(schema["definitions"]["mercy"]["properties"]["threshold"]["default"], 7);
}

#[test]
fn each_kind_has_a_template_that_names_the_schema() {
    for kind in RULE_BOOK.kind_names() {
        let text = RULE_BOOK.kind(kind).unwrap().first_scenario();
        assert!(text.starts_with("#:schema "));
        assert_eq!(loaded(&text).base.kind.name, kind);
    }
    assert_refused(RULE_BOOK.kind("deul").map_err(Into::into), &["`duel`"]);
}
