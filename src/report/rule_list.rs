//! The rules in force, for `munus rules`.

use crate::rules::sheet::guarded;
use indexmap::IndexMap;
use serde_json::json;

use super::escape::printable;
use super::{Format, data, markdown, text};
use crate::answer::results::VariantLabels;
use crate::answer::{Column, TextTable};
use crate::error::Problem;
use crate::rules::listing::{Listed, Mark, ORDER_OF_PLAY};

const WIDTH: usize = 100;
/// Marks line up in a column, but a rule longer than this does not push the others' out.
const WIDEST_RULE: usize = 64;

/// With `explained`, text also tells what each rule means and why it is so. The other formats always do.
pub(crate) fn rule_list(rules: &[Listed], warnings: &[Problem], format: Format, explained: bool) -> String {
    match format {
        Format::Text => listing(rules, explained),
        Format::Markdown => markdown::table(&table(rules)),
        Format::Json => data::pretty(&json!({ "format": 1, "warnings": data::warnings(warnings), "rules": rules })),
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

/// Laid out as TOML, so that a line can be copied into a scenario and changed.
fn listing(rules: &[Listed], explained: bool) -> String {
    let mut tables: IndexMap<String, Vec<(&str, &Listed)>> = IndexMap::new();
    for rule in rules {
        let (table, key) = match &rule.variant {
            Some(variant) => (format!("variants.{variant}"), rule.path.as_str()),
            None => rule.path.rsplit_once('.').map(|(table, key)| (table.to_owned(), key)).unwrap_or_default(),
        };
        tables.entry(table).or_default().push((key, rule));
    }
    let mut blocks: Vec<String> = tables.iter().map(|(name, rules)| block(name, rules, explained)).collect();
    if !explained {
        blocks.push("# Name a table or a rule, or add --all, to see what each means and why it is so.\n".to_owned());
    }
    blocks.join("\n")
}

fn block(name: &str, rules: &[(&str, &Listed)], explained: bool) -> String {
    if name == ORDER_OF_PLAY {
        let ruling = |(key, rule): &(&str, &Listed)| {
            let reason = rule.reason.as_deref().filter(|_| explained).unwrap_or_default();
            comment(format!("{key}: {} {reason}", rule.value).trim_end(), "# ", "#   ")
        };
        return format!("# Rulings on the order of play\n{}", rules.iter().map(ruling).collect::<String>());
    }
    let lines: Vec<String> =
        rules.iter().map(|(key, rule)| printable(&format!("{} = {}", quoted(key), rule.value))).collect();
    let width = lines.iter().map(|line| line.chars().count()).filter(|&width| width <= WIDEST_RULE).max().unwrap_or(0);
    let mut block = format!("[{}]\n", printable(&quoted(name)));
    let mut told = None;
    for (line, (_, rule)) in lines.iter().zip(rules) {
        if let Some(about) = rule.about.as_ref().filter(|about| told.replace(*about) != Some(*about)) {
            block += &comment(about, "# ", "# ");
        }
        block += &format!("{line:width$}  # {}\n", printable(&origin(rule)));
        block.extend(beneath(rule).map(|line| format!("    # where usual is {}\n", printable(&line))));
        if explained && let Some(explanation) = explanation(rule) {
            block += &comment(&explanation, "    # ", "    # ");
        }
    }
    block
}

fn comment(sentence: &str, first: &str, further: &str) -> String {
    let lines = text::wrapped(sentence, WIDTH - further.len(), "").into_iter().enumerate();
    lines.map(|(place, line)| format!("{}{line}\n", if place == 0 { first } else { further })).collect()
}

fn quoted(path: &str) -> String {
    let is_bare = |key: &str| key.chars().all(|letter| letter.is_ascii_alphanumeric() || "_-".contains(letter));
    let keys = path.split('.').map(|key| if is_bare(key) { key.to_owned() } else { json!(key).to_string() });
    keys.collect::<Vec<_>>().join(".")
}

fn origin(rule: &Listed) -> String {
    match (rule.mark, &rule.printed) {
        (Mark::Text, _) => "text".to_owned(),
        (Mark::Ruling, _) => "ruling".to_owned(),
        (Mark::HouseRule, None) => format!("house rule, {}", rule.set_in),
        (Mark::HouseRule, Some(printed)) => format!("house rule, {}; the rule book has {printed}", rule.set_in),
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
