//! The answer in a terminal.

use unicode_width::UnicodeWidthStr;

use super::bins::{Bin, Bins};
use super::escape::{printable, wrapped};
use super::{outline, plain_names, your_rules};
use crate::answer::chart::{Chart, Plot};
use crate::answer::{Answer, Column, Span, Text, TextTable};

const PROSE_WIDTH: usize = 80;
const TABLE_WIDTH: usize = 104;
/// The widths at which a column of words may be wrapped, in the order tried.
const WRAP_AT: [usize; 5] = [80, 60, 48, 36, 28];
const MAX_BARS: usize = 30;
const LONGEST_BAR: f64 = 40.0;

pub(super) fn render(answer: &Answer, all: bool) -> String {
    let mut blocks = vec![paragraphs([outline::title(answer)]), paragraphs(plain_names::typed_findings(answer))];
    blocks.extend(answer.house_rules.as_ref().map(|rules| your_rules::text(rules, "", all)));
    let (before, after) = answer.tables_around_paste();
    blocks.extend(before.into_iter().map(table));
    blocks.extend(answer.paste.clone());
    blocks.extend(answer.charts.first().and_then(histogram));
    blocks.extend(after.into_iter().filter(|table| all || !table.detail).map(table));
    let more = (!all && answer.tables.iter().any(|table| table.detail)).then_some("Add --all for every figure.");
    blocks.push(paragraphs(answer.small_print().chain(outline::method(answer).as_deref()).chain(more)));
    blocks.retain(|block| !block.trim().is_empty());
    blocks.join("\n")
}

fn paragraphs(texts: impl IntoIterator<Item = impl ToString>) -> String {
    texts.into_iter().map(|text| wrapped(&text.to_string(), PROSE_WIDTH, "  ").join("\n") + "\n").collect()
}

pub(super) fn table(table: &TextTable) -> String {
    // Words give way first, and then each interval goes under its figure.
    let mut rows = Vec::new();
    for (parted, most) in [false, true].into_iter().flat_map(|parted| WRAP_AT.map(|most| (parted, most))) {
        rows = cells(table, parted, most);
        if widths(&rows).iter().map(|width| width + 2).sum::<usize>() <= TABLE_WIDTH + 2 {
            break;
        }
    }
    let widths = widths(&rows);
    let line = |row: &[Vec<String>], at: usize| {
        let cell = |(column, lines): (usize, &Vec<String>)| {
            let text = lines.get(at).map_or("", String::as_str);
            let gap = " ".repeat(widths[column] - text.width());
            if table.columns[column].holds_figures() { gap + text } else { text.to_owned() + &gap }
        };
        row.iter().enumerate().map(cell).collect::<Vec<_>>().join("  ").trim_end().to_owned() + "\n"
    };
    let lines = |row: &Vec<Vec<String>>| {
        (0..row.iter().map(Vec::len).max().unwrap_or(0)).map(|at| line(row, at)).collect::<String>()
    };
    let title = if table.title.is_empty() { String::new() } else { paragraphs([&table.title]) };
    let rule = widths.iter().map(|&width| "─".repeat(width)).collect::<Vec<_>>().join("  ");
    format!("{title}{}{rule}\n{}", lines(&rows[0]), rows[1..].iter().map(lines).collect::<String>())
}

/// The lines of each cell of each row, with the headings first.
fn cells(table: &TextTable, parted: bool, most: usize) -> Vec<Vec<Vec<String>>> {
    let lines = |(cell, column): (&Text, &Column)| match cell.spans() {
        [figure @ .., interval @ Span::Interval(_)] if column.holds_figures() && parted => {
            vec![printable(Text::join(figure, "").to_string().trim_end()), interval.to_string()]
        }
        [.., Span::Interval(_)] if column.holds_figures() => vec![printable(&cell.to_string())],
        _ => wrapped(&cell.to_string(), most, "  "),
    };
    let headings = table.columns.iter().map(|column| wrapped(&column.heading, most, "  ")).collect();
    let rows = table.rows.iter().map(|row| row.iter().zip(&table.columns).map(lines).collect());
    [headings].into_iter().chain(rows).collect()
}

fn widths(rows: &[Vec<Vec<String>>]) -> Vec<usize> {
    let width = |column: usize| rows.iter().filter_map(|row| row.get(column)).flatten().map(|line| line.width()).max();
    (0..rows[0].len()).map(|column| width(column).unwrap_or(0)).collect()
}

fn histogram(chart: &Chart) -> Option<String> {
    let Plot::Histogram { series, .. } = &chart.plot else { return None };
    let bar = |Bin { holds: (from, to), value, .. }| {
        (if from == to { from.to_string() } else { format!("{from} to {to}") }, value)
    };
    let bars: Vec<_> = Bins::of(&series.dots, MAX_BARS).bins.into_iter().map(bar).collect();
    let tallest = bars.iter().map(|(_, value)| *value).fold(f64::MIN_POSITIVE, f64::max);
    let width = bars.iter().map(|(label, _)| label.len()).max()?;
    let line = |(label, value): &(String, f64)| {
        let eighths = (value / tallest * LONGEST_BAR * 8.0).round() as usize;
        let bar = "█".repeat(eighths / 8) + ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"][eighths % 8];
        let figure = match 100.0 * value {
            _ if !chart.share => format!("{value:.2}"),
            percent if percent > 0.0 && percent < 0.005 => "<0.01%".into(),
            99.995..100.0 => ">99.99%".into(),
            percent => format!("{percent:.2}%"),
        };
        format!("{label:>width$}  {figure:>7}  {bar}").trim_end().to_owned() + "\n"
    };
    Some(bars.iter().map(line).collect())
}
