//! The rules in force, for `munus rules`.

use indexmap::{IndexMap, IndexSet};
use serde_json::json;

use super::escape::{printable, wrapped};
use super::{Format, data, markdown, your_rules};
use crate::analysis::paste::dotted_key;
use crate::answer::results::VariantLabels;
use crate::answer::{Column, TextTable, ToldRule};
use crate::error::Problem;
use crate::rules::listing::{Authority, Listed, ORDER_OF_PLAY};
use crate::sheet::guarded;

const WIDTH: usize = 100;
/// Marks line up in a column, but a rule longer than this does not push the others' out.
const WIDEST_RULE: usize = 64;

/// With `explained`, text also tells what each rule means and why it is so. The other formats always do.
/// `told` are the house rules in plain words, which lead the list.
pub(crate) fn rule_list(
    rules: &[Listed],
    told: &[ToldRule],
    warnings: &[Problem],
    format: Format,
    explained: bool,
) -> String {
    let led = |lead: String, list: String| if told.is_empty() { list } else { format!("{lead}\n{list}") };
    match format {
        Format::Text => led(your_rules::text(told, "# ", true), listing(rules, explained)),
        Format::Markdown => led(your_rules::in_markdown(told), markdown::table(&table(rules))),
        Format::Json => {
            let warnings = data::warnings(warnings);
            data::pretty(&json!({ "format": 1, "warnings": warnings, "house_rules": told, "rules": rules }))
        }
        Format::Csv => {
            let header = ["variant", "path", "value", "mark", "set_in", "printed", "meaning", "reason", "builds_on"];
            let text = |text: &Option<String>| text.as_deref().map(guarded);
            let record = |it: &Listed| {
                let origin = (it.mark, guarded(&it.set_in), text(&it.printed));
                let notes = (text(&it.meaning), text(&it.reason), guarded(&beneath(it).collect::<Vec<_>>().join("; ")));
                (text(&it.variant), guarded(&it.path), guarded(&it.value), origin, notes)
            };
            data::table(&header, rules.iter().map(record))
        }
    }
}

/// The lines under one heading, each by its key: one rule, or all those of a table in braces.
type Lines<'a> = IndexMap<&'a str, Vec<&'a Listed>>;

/// Laid out as TOML, so that a line can be copied into a scenario and changed.
fn listing(rules: &[Listed], explained: bool) -> String {
    let mut tables: IndexMap<String, Lines> = IndexMap::new();
    for rule in rules {
        let path = if rule.in_braces { split(&rule.path).0 } else { &rule.path };
        let (table, key) = match &rule.variant {
            Some(variant) => (format!("variants.{variant}"), path),
            None => (split(path).0.to_owned(), split(path).1),
        };
        tables.entry(table).or_default().entry(key).or_default().push(rule);
    }
    let mut blocks: Vec<String> = tables.iter().map(|(name, rules)| block(name, rules, explained)).collect();
    if !explained {
        blocks.push("# Name a table or a rule, or add --all, to see what each means and why it is so.\n".to_owned());
    }
    blocks.join("\n")
}

/// The table and the key.
fn split(path: &str) -> (&str, &str) {
    path.rsplit_once('.').unwrap_or_default()
}

fn block(name: &str, lines: &Lines, explained: bool) -> String {
    if name == ORDER_OF_PLAY {
        let ruling = |(key, rules): (&&str, &Vec<&Listed>)| {
            let reason = rules[0].reason.as_deref().filter(|_| explained).unwrap_or_default();
            comment(format!("{key}: {} {reason}", rules[0].value).trim_end(), "# ", "#   ")
        };
        return format!("# Rulings on the order of play\n{}", lines.iter().map(ruling).collect::<String>());
    }
    let texts: Vec<String> = lines.iter().map(|(key, rules)| printable(&line(key, rules))).collect();
    let width = texts.iter().map(|line| line.chars().count()).filter(|&width| width <= WIDEST_RULE).max().unwrap_or(0);
    let mut block = format!("[{}]\n", printable(&dotted_key(name)));
    let mut told = None;
    for (line, rules) in texts.iter().zip(lines.values()) {
        let abouts = rules.iter().filter_map(|rule| rule.about.as_ref());
        block.extend(abouts.filter(|about| told.replace(*about) != Some(*about)).map(|it| comment(it, "# ", "# ")));
        block += &format!("{line:width$}  # {}\n", printable(&origins(rules)));
        let usuals = rules.iter().flat_map(|rule| beneath(rule));
        block.extend(usuals.map(|line| format!("    # where usual is {}\n", printable(&line))));
        let explanations: IndexSet<String> =
            rules.iter().filter(|_| explained).filter_map(|it| explanation(it)).collect();
        block.extend(explanations.iter().map(|explanation| comment(explanation, "    # ", "    # ")));
    }
    block
}

/// A table that replaces the one beneath stands in braces, since under a heading it would merge with that.
fn line(key: &str, rules: &[&Listed]) -> String {
    let pair = |rule: &&Listed| format!("{} = {}", dotted_key(split(&rule.path).1), rule.value);
    match rules {
        [rule] if !rule.in_braces => format!("{} = {}", dotted_key(key), rule.value),
        _ => format!("{} = {{ {} }}", dotted_key(key), rules.iter().map(pair).collect::<Vec<_>>().join(", ")),
    }
}

/// Key by key, unless all have the same.
fn origins(rules: &[&Listed]) -> String {
    if rules.iter().all(|rule| origin(rule) == origin(rules[0])) {
        return origin(rules[0]);
    }
    rules.iter().map(|rule| format!("{}: {}", split(&rule.path).1, origin(rule))).collect::<Vec<_>>().join(". ")
}

fn comment(sentence: &str, first: &str, further: &str) -> String {
    let lines = wrapped(sentence, WIDTH - further.len(), "").into_iter().enumerate();
    lines.map(|(place, line)| format!("{}{line}\n", if place == 0 { first } else { further })).collect()
}

fn origin(rule: &Listed) -> String {
    match (rule.mark, &rule.printed) {
        (Authority::Text, _) => "text".to_owned(),
        (Authority::Ruling, _) => "ruling".to_owned(),
        (Authority::HouseRule, None) => format!("house rule, {}", rule.set_in),
        (Authority::HouseRule, Some(printed)) => format!("house rule, {}; the rule book has {printed}", rule.set_in),
    }
}

/// Each line that a rule builds on, with its file.
fn beneath(rule: &Listed) -> impl Iterator<Item = String> {
    rule.builds_on.iter().map(|line| {
        let about =
            line.about.as_deref().map(|about| format!(" ({})", VariantLabels::quoted(about))).unwrap_or_default();
        format!("{}, from {}{about}", line.value, line.set_in)
    })
}

fn explanation(rule: &Listed) -> Option<String> {
    let reason = rule.reason.as_ref().map(|reason| format!("Why: {reason}"));
    rule.meaning.iter().cloned().chain(reason).reduce(|meaning, reason| format!("{meaning} {reason}"))
}

fn table(rules: &[Listed]) -> TextTable {
    let row = |rule: &Listed| {
        let path =
            rule.variant.as_ref().map_or(rule.path.clone(), |variant| format!("variants.{variant}.{}", rule.path));
        let value = beneath(rule).fold(rule.value.clone(), |above, line| format!("{above}, where usual is {line}"));
        vec![
            path,
            value,
            origin(rule),
            rule.about.iter().cloned().chain(explanation(rule)).collect::<Vec<_>>().join(" "),
        ]
    };
    TextTable::new("", ["Rule", "Value", "From", "Meaning"].map(Column::words), rules.iter().map(row))
}
