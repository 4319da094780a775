//! The answer in a terminal.

use unicode_width::UnicodeWidthStr;

use super::bins::{Bin, Bins};
use super::escape::printable;
use super::outline;
use crate::analysis::answer::{Answer, Table};
use crate::analysis::chart::{Chart, Plot};

const PROSE_WIDTH: usize = 80;
const TABLE_WIDTH: usize = 104;
/// The widths at which a column of words may be wrapped, in the order tried.
const WRAP_AT: [usize; 5] = [80, 60, 48, 36, 28];
const MAX_BARS: usize = 30;
const LONGEST_BAR: f64 = 40.0;

pub(super) fn render(answer: &Answer, all: bool) -> String {
    let mut blocks = vec![paragraphs([&answer.title]), paragraphs(&answer.findings)];
    blocks.extend(answer.toml.clone());
    blocks.extend(answer.charts.iter().filter_map(histogram));
    blocks.extend(answer.tables.iter().filter(|table| all || !table.detail).map(table));
    let more =
        (!all && answer.tables.iter().any(|table| table.detail)).then(|| "Add --all for every figure.".to_owned());
    blocks.push(paragraphs(answer.notes.iter().chain(&outline::method(answer)).chain(&more)));
    blocks.retain(|block| !block.trim().is_empty());
    blocks.join("\n")
}

fn paragraphs<'a>(texts: impl IntoIterator<Item = &'a String>) -> String {
    texts.into_iter().map(|text| wrapped(text, PROSE_WIDTH, "  ").join("\n") + "\n").collect()
}

/// Breaks only at spaces, so that a path or a metric can be copied whole.
pub(super) fn wrapped(text: &str, width: usize, indent: &str) -> Vec<String> {
    let options = textwrap::Options::new(width)
        .subsequent_indent(indent)
        .break_words(false)
        .wrap_algorithm(textwrap::WrapAlgorithm::FirstFit)
        .word_separator(textwrap::WordSeparator::AsciiSpace)
        .word_splitter(textwrap::WordSplitter::NoHyphenation);
    textwrap::wrap(&printable(text), options).into_iter().map(String::from).collect()
}

pub(super) fn table(table: &Table) -> String {
    let right = outline::figure_columns(table);
    // Words give way first, and then each interval goes under its figure.
    let mut rows = Vec::new();
    for (parted, most) in [false, true].into_iter().flat_map(|parted| WRAP_AT.map(|most| (parted, most))) {
        rows = cells(table, &right, parted, most);
        if widths(&rows).iter().map(|width| width + 2).sum::<usize>() <= TABLE_WIDTH + 2 {
            break;
        }
    }
    let widths = widths(&rows);
    let line = |row: &[Vec<String>], at: usize| {
        let cell = |(column, lines): (usize, &Vec<String>)| {
            let text = lines.get(at).map_or("", String::as_str);
            let gap = " ".repeat(widths[column] - text.width());
            if right[column] { gap + text } else { text.to_owned() + &gap }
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
fn cells(table: &Table, figures: &[bool], parted: bool, most: usize) -> Vec<Vec<Vec<String>>> {
    let lines = |(cell, &is_figure): (&String, &bool)| match cell.split_once(" (") {
        Some((figure, interval)) if is_figure && parted => vec![printable(figure), format!("({}", printable(interval))],
        Some(_) if is_figure => vec![printable(cell)],
        _ => wrapped(cell, most, "  "),
    };
    [&table.headers].into_iter().chain(&table.rows).map(|row| row.iter().zip(figures).map(lines).collect()).collect()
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
