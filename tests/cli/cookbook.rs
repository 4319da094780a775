//! Every rule of `docs/house-rules.md` has the result that the page says.

use std::fs;

use crate::desk::{Desk, figure, project};

fn toml_block(text: &str) -> &str {
    text.split_once("```toml\n").and_then(|(_, rest)| rest.split_once("```")).expect("it has a block of TOML").0
}

/// Lays each rule of a chapter over the scenario that opens it.
fn try_chapter(heading: &str, trials: u32) {
    let page = fs::read_to_string(project("docs/house-rules.md")).unwrap();
    let chapter = page.split("\n## ").find(|chapter| chapter.starts_with(heading)).unwrap();
    let mut sections = chapter.split("\n### ");
    let desk = Desk::with("base.toml", toml_block(sections.next().unwrap()));
    let rules: Vec<&str> = sections.collect();
    assert!(rules.len() >= 3);
    for rule in rules {
        let name = rule.lines().next().unwrap();
        let (metric, way) = rule.split_once("\nResult: `").and_then(|(_, it)| it.trim().split_once("` ")).expect(name);
        desk.write("rule.toml", toml_block(rule));
        let done =
            desk.munus(&format!("compare base.toml rule.toml --trials {trials} --format json --strict")).exits(0);

        let results = done.json();
        // A metric that the rule itself adds rises from nothing.
        let is_paired = results["differences"].as_array().unwrap().iter().any(|row| row["metric"] == metric);
        let [_, low, high] = figure(&results[if is_paired { "differences" } else { "metrics" }], "rule", metric);
        let found = match (low > 0.0, high < 0.0) {
            (true, _) => "rises.",
            (_, true) => "falls.",
            _ => "may not move.",
        };
        assert_eq!(found, way, "{name}: `{metric}` moves by {low} to {high}");
    }
}

#[test]
fn each_rule_for_a_duel_has_its_result() {
    try_chapter("In a duel", 20_000);
}

#[test]
fn each_rule_for_a_campaign_has_its_result() {
    try_chapter("In a campaign", 2500);
}

#[test]
fn each_rule_for_a_skirmish_has_its_result() {
    try_chapter("In a skirmish", 10_000);
}

#[test]
fn each_rule_for_a_contest_has_its_result() {
    try_chapter("In a contest", 10_000);
}
