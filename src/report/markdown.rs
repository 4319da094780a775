//! The answer as Markdown.

use super::changes::{self, ChangeGroup};
use super::escape::{markdown, xml};
use super::{outline, plain_names, your_rules};
use crate::answer::{Answer, Text, TextTable};

/// Tables of detail are folded away, unless `all` are asked for.
pub(super) fn render(answer: &Answer, all: bool) -> String {
    let mut blocks = vec![format!("# {}\n", markdown(&outline::title(answer)))];
    blocks.extend(answer.warnings.iter().map(|warning| format!("> {}\n", markdown(&outline::warning(warning)))));
    blocks.extend(changes::groups(&answer.rules).iter().map(changed));
    blocks.push(plain_names::typed_findings(answer).iter().map(|it| format!("- {}\n", markdown(it))).collect());
    blocks.extend(answer.house_rules.as_deref().map(your_rules::in_markdown));
    let titled = |each: &TextTable| {
        let title = each.title.to_string();
        let heading = if each.title.is_empty() { String::new() } else { format!("## {}\n\n", markdown(&title)) };
        match each.detail && !all {
            true => format!("<details>\n<summary>{}</summary>\n\n{}\n</details>\n", xml(&title), table(each)),
            false => heading + &table(each),
        }
    };
    let (before, after) = answer.tables_around_paste();
    blocks.extend(before.into_iter().map(titled));
    blocks.extend(answer.paste.clone().map(|patch| code(&patch)));
    blocks.extend(after.into_iter().map(titled));
    blocks.extend(answer.small_print().chain(outline::method(answer).as_deref()).map(|note| markdown(note) + "\n"));
    blocks.retain(|block| !block.is_empty());
    blocks.join("\n")
}

fn changed(group: &ChangeGroup) -> String {
    let sentences: Vec<String> = group.changes.iter().map(|change| change.told(markdown)).chain(group.rest()).collect();
    format!("**{}.** {}\n", markdown(&group.heading), sentences.join(" "))
}

fn code(toml: &str) -> String {
    let longest_run = toml.split(|letter| letter != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat((longest_run + 1).max(3));
    format!("{fence}toml\n{toml}{fence}\n")
}

pub(super) fn table(table: &TextTable) -> String {
    let line = |cells: Vec<String>| format!("| {} |\n", cells.join(" | "));
    let row = |cells: &Vec<Text>| line(cells.iter().map(|cell| markdown(&cell.to_string())).collect());
    let rule = table.columns.iter().map(|column| if column.holds_figures() { "---:" } else { "---" }.to_owned());
    line(table.columns.iter().map(|column| markdown(&column.heading)).collect())
        + &line(rule.collect())
        + &table.rows.iter().map(row).collect::<String>()
}
