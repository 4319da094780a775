//! The house rules in plain words, for a terminal and for Markdown.

use indexmap::IndexMap;
use unicode_width::UnicodeWidthStr;

use super::escape::{markdown, printable, wrapped};
use crate::answer::ToldRule;
use crate::answer::results::BASE;
use crate::run::scenario::WITH;

const WIDTH: usize = 104;
/// A longer path stands on a line of its own.
const WIDEST_PATH: usize = 30;
/// Once so many lines are taken, the remaining rules are left to `--all`.
const LINES: usize = 16;

/// Each variant's rules, under their heading.
fn groups(rules: &[ToldRule]) -> IndexMap<String, Vec<&ToldRule>> {
    let mut groups: IndexMap<String, Vec<&ToldRule>> = IndexMap::new();
    for rule in rules {
        let heading = match rule.variant.as_str() {
            BASE => "Your rules".to_owned(),
            WITH => "Your rules, with the change".to_owned(),
            variant => format!("Your rules in the variant \"{variant}\""),
        };
        groups.entry(heading).or_default().push(rule);
    }
    groups
}

/// Every line starts with `lead`. Unless `all` are asked for in full, it is cut to fit a screen.
pub(super) fn text(rules: &[ToldRule], lead: &str, all: bool) -> String {
    let paths = rules.iter().map(|rule| printable(&rule.path).width());
    let column = paths.filter(|&width| width <= WIDEST_PATH).max().unwrap_or(2) + 4;
    let lines = |rule: &ToldRule| {
        let path = format!("  {}", printable(&rule.path));
        let words = wrapped(if all { &rule.words } else { &rule.brief }, WIDTH - lead.len() - column, "");
        let mut lines: Vec<String> = words.iter().map(|line| " ".repeat(column) + line).collect();
        match path.width() + 2 <= column {
            true => lines[0].replace_range(..path.width(), &path),
            false => lines.insert(0, path),
        }
        lines
    };
    let mut taken = 0;
    let fits = |rule: &&ToldRule| {
        let has_room = all || taken < LINES;
        taken += lines(rule).len();
        has_room
    };
    let shown = rules.iter().take_while(fits).count();
    let mut block = Vec::new();
    for (heading, rules) in groups(&rules[..shown]) {
        block.push(printable(&heading));
        block.extend(rules.into_iter().flat_map(lines));
    }
    if shown < rules.len() {
        block.push(format!("  And {} more: add --all, or see `munus rules FILE`.", rules.len() - shown));
    }
    block.iter().map(|line| format!("{lead}{}\n", line.trim_end())).collect()
}

pub(super) fn in_markdown(rules: &[ToldRule]) -> String {
    let group = |(heading, rules): (String, Vec<&ToldRule>)| {
        let item = |rule: &ToldRule| format!("- **{}**: {}\n", markdown(&rule.path), markdown(&rule.words));
        format!("## {}\n\n{}", markdown(&heading), rules.into_iter().map(item).collect::<String>())
    };
    groups(rules).into_iter().map(group).collect::<Vec<_>>().join("\n")
}
