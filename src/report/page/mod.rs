//! `report.html`: one page that needs no other file, no script and no network.

mod rules;

use minijinja::HtmlEscape;
use minijinja::{Environment, Value, context};
use rules::changes;
use rules::{house_rules, rulings};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::charts::{self, NARROW, WIDE};
use super::escape::{self, printable};
use super::outline;
use crate::answer::chart::{Chart, VARIANTS_CHART};
use crate::answer::{Answer, Column, ColumnType, Span, Text, TextTable};
use crate::rules::listing::Mark;

/// A table of more columns than this becomes a list on a phone.
const PHONE_COLUMNS: usize = 3;
/// A longer word may be broken, lest its table grow wider than the page.
const LONG_WORD: usize = 24;
/// So many house rules are shown, and `munus rules` has the rest.
const MAX_RULES: usize = 300;

pub(super) fn render(answer: &Answer, command: &[String], inputs: &[PathBuf]) -> String {
    let tables =
        |detail| answer.tables.iter().filter(|it| it.detail == detail && !it.leads).map(table).collect::<Vec<_>>();
    let marked = |mark| answer.rules.iter().filter(move |rule| rule.mark == mark);
    let page = context! {
        style => Value::from_safe_string(include_str!("style.css").into()),
        title => printable(&outline::title(answer)),
        warnings => answer.warnings.iter().map(|it| printable(&outline::warning(it))).collect::<Vec<_>>(),
        changes => changes(&answer.rules),
        findings => answer.findings.iter().map(finding).collect::<Vec<_>>(),
        patch => answer.paste.clone(),
        charts => answer.charts.iter().map(|it| chart(it, answer)).collect::<Vec<_>>(),
        leading => answer.tables.iter().filter(|it| it.leads).map(table).collect::<Vec<_>>(),
        tables => tables(false),
        details => tables(true),
        caveat => answer.results.wording.note,
        notes => answer.small_print().filter(|&note| Some(note) != answer.results.wording.note).map(printable).collect::<Vec<_>>(),
        sampled => outline::is_sampled(answer),
        has_variants => answer.charts.iter().any(|it| it.name == VARIANTS_CHART),
        has_rules => !answer.rules.is_empty(),
        house_rules => house_rules(marked(Mark::HouseRule).take(MAX_RULES)),
        more_rules => marked(Mark::HouseRule).skip(MAX_RULES).count(),
        rulings => rulings(marked(Mark::Ruling)),
        command => escape::command(command),
        version => env!("CARGO_PKG_VERSION"),
        origin => outline::origin(answer),
    };
    let page = Environment::new().render_named_str("report.html", include_str!("report.html"), page);
    without_folders(page.expect("the template is sound"), command, inputs) + "\n"
}

/// The page goes to others, who have no business with the sender's folders. A path within the working folder stays
/// one that works there.
fn without_folders(page: String, command: &[String], inputs: &[PathBuf]) -> String {
    let typed =
        command.iter().flat_map(|word| word.split('=')).map(|word| PathBuf::from(word.trim_matches(['"', '\''])));
    let here = std::env::current_dir().unwrap_or_default();
    let folder =
        |path: PathBuf| if path.starts_with(&here) { Some(here.clone()) } else { path.parent().map(Path::to_owned) };
    let folders = typed.chain(inputs.iter().cloned()).filter(|path| path.is_absolute()).filter_map(folder);
    let folders = BTreeSet::from_iter(folders.filter(|folder| folder.parent().is_some()));
    // A folder sorts before those within it.
    folders
        .iter()
        .rev()
        .fold(page, |page, folder| page.replace(&HtmlEscape(&folder.join("").to_string_lossy()).to_string(), ""))
}

/// A sentence in pieces, so that its intervals can stand back from its words.
fn finding(sentence: &Text) -> Vec<Value> {
    let piece = |span: &Span| match span {
        Span::Interval(range) => context! { range => range.to_string() },
        _ => context! { words => printable(&span.to_string()) },
    };
    sentence.spans().iter().map(piece).collect()
}

/// Drawn twice, since a chart shrunk to a phone's width could not be read.
fn chart(chart: &Chart, answer: &Answer) -> Value {
    let svg = |width| Value::from_safe_string(charts::draw(chart, answer, width).svg());
    context! { title => printable(&chart.title), wide => svg(WIDE), narrow => svg(NARROW) }
}

fn table(table: &TextTable) -> Value {
    let cell = |text: &str, column: &Column| {
        let long = text.split(' ').any(|word| word.len() > LONG_WORD);
        context! { text => printable(text), heading => printable(&column.heading), figure => column.holds_figures(), long => long }
    };
    let row = |cells: &Vec<Text>| -> Vec<Value> {
        cells.iter().zip(&table.columns).map(|(text, column)| cell(&text.to_string(), column)).collect()
    };
    let keyed = table.columns.last().is_some_and(|column| column.column_type == ColumnType::Keys);
    context! {
        title => printable(&table.title.to_string()),
        headers => table.columns.iter().map(|column| cell(&column.heading, column)).collect::<Vec<_>>(),
        rows => table.rows.iter().map(row).collect::<Vec<_>>(),
        keyed => keyed,
        wide => table.columns.len() - usize::from(keyed) > PHONE_COLUMNS,
    }
}
