//! The answer as Markdown.

use super::escape::{markdown, xml};
use super::outline;
use crate::analysis::answer::{Answer, Table};

/// Tables of detail are folded away, unless `all` are asked for.
pub(super) fn render(answer: &Answer, all: bool) -> String {
    let mut blocks = vec![format!("# {}\n", markdown(&answer.title))];
    blocks.extend(answer.warnings.iter().map(|warning| format!("> {}\n", markdown(&outline::warning(warning)))));
    blocks.push(answer.findings.iter().map(|finding| format!("- {}\n", markdown(finding))).collect());
    blocks.extend(answer.toml.clone().map(|patch| code(&patch)));
    for each in &answer.tables {
        let heading = if each.title.is_empty() { String::new() } else { format!("## {}\n\n", markdown(&each.title)) };
        blocks.push(match each.detail && !all {
            true => format!("<details>\n<summary>{}</summary>\n\n{}\n</details>\n", xml(&each.title), table(each)),
            false => heading + &table(each),
        });
    }
    blocks.extend(answer.notes.iter().chain(&outline::method(answer)).map(|note| markdown(note) + "\n"));
    blocks.retain(|block| !block.is_empty());
    blocks.join("\n")
}

fn code(toml: &str) -> String {
    let longest_run = toml.split(|letter| letter != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat((longest_run + 1).max(3));
    format!("{fence}toml\n{toml}{fence}\n")
}

pub(super) fn table(table: &Table) -> String {
    let line = |cells: Vec<String>| format!("| {} |\n", cells.join(" | "));
    let row = |cells: &Vec<String>| line(cells.iter().map(|cell| markdown(cell)).collect());
    let rule = outline::figure_columns(table).into_iter().map(|right| if right { "---:" } else { "---" }.to_owned());
    row(&table.headers) + &line(rule.collect()) + &table.rows.iter().map(row).collect::<String>()
}
