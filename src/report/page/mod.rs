//! `report.html`: one page that needs no other file, no script and no network.

pub(super) mod players;
mod rules;
mod withheld;

use minijinja::{Environment, Value, context, escape_formatter};
use rules::{changes, house_rules, rulings};

use super::charts::{self, NARROW, WIDE};
use super::escape::{self, printable};
use super::plain_names::PlainNames;
use super::private::PrivateFolders;
use super::{outline, plain_names};
use crate::answer::chart::Chart;
use crate::answer::pages::Pages;
use crate::answer::{Answer, Column, ColumnType, Span, Text, TextTable};
use crate::error::Problem;
use crate::rules::listing::Authority;
use crate::words::capital;

/// A table of more columns than this becomes a list on a phone.
const PHONE_COLUMNS: usize = 3;
/// A longer word may be broken, lest its table grow wider than the page.
const LONG_WORD: usize = 24;
/// So many findings stand before the fold, unless only one would be left for it.
const MAX_FINDINGS: usize = 3;
/// So many house rules are shown, and `munus rules` has the rest.
const MAX_RULES: usize = 300;

/// The page of an answer. One that a table's players may be sent keeps that table's secrets.
pub(super) fn render(answer: &Answer, command: &[String], private: &PrivateFolders) -> String {
    match withheld::from_players(answer, command) {
        Some((answer, command)) => whole(&answer, &command, private),
        None => whole(answer, command, private),
    }
}

/// The game master's page of a card or a record.
pub(super) fn for_keeper(answer: &Answer, pages: &Pages, command: &[String], private: &PrivateFolders) -> String {
    let mut all = Answer { rules: pages.rules.clone(), house_rules: Some(pages.told.clone()), ..answer.clone() };
    all.tables.extend(pages.for_keeper.iter().map(TextTable::from));
    all.title += ", for the game master";
    whole(&all, command, private)
}

fn whole(answer: &Answer, command: &[String], private: &PrivateFolders) -> String {
    let mut plain = plain_names::for_players(answer, private);
    let is_open = answer.charts.is_empty() && !answer.tables.iter().any(|it| it.leads);
    for table in plain.tables.iter_mut().filter(|it| it.leads || is_open) {
        drop_keys(table);
    }
    let tables =
        |detail| plain.tables.iter().filter(|it| it.detail == detail && !it.leads).map(table).collect::<Vec<_>>();
    let leading_cells = plain.tables.iter().filter(|it| it.leads).flat_map(|it| it.rows.iter().flatten());
    let mut spans = plain.findings.iter().chain(leading_cells).flat_map(Text::spans);
    let has_points = spans.any(|span| matches!(span, Span::Figure(figure) if figure.is_in_points()));
    let findings: Vec<_> = plain.findings.iter().map(finding).collect();
    let (findings, more_findings) =
        findings.split_at(if findings.len() > MAX_FINDINGS + 1 { MAX_FINDINGS } else { findings.len() });
    let names = PlainNames::of(answer, private);
    let marked = |mark| answer.rules.iter().filter(move |rule| rule.mark == mark);
    let with_line_breaks = |text: &str| Value::from_safe_string(private.html(text));
    let told = answer.house_rules.as_deref().unwrap_or_default();
    // A player reads the cause. Whoever can mend it unfolds the key, the line and the remedy.
    let warning = |it: &Problem| context! { cause => capital(&names.words(&it.cause)), whole => outline::warning(it) };
    let page = context! {
        style => style(),
        title => outline::title(answer),
        warnings => answer.warnings.iter().map(warning).collect::<Vec<_>>(),
        changes => changes(&answer.rules, private),
        findings => findings.to_vec(),
        more_findings => more_findings.to_vec(),
        patch => answer.paste.as_deref().map(with_line_breaks),
        charts => answer.charts.iter().map(|it| chart(it, answer, &names, private)).collect::<Vec<_>>(),
        leading => plain.tables.iter().filter(|it| it.leads).map(table).collect::<Vec<_>>(),
        tables => tables(false),
        details => tables(true),
        caveat => answer.results.wording.note,
        notes => answer.small_print().filter(|&note| Some(note) != answer.results.wording.note).map(str::to_owned).collect::<Vec<_>>(),
        has_points,
        sampled => outline::is_sampled(answer),
        has_rules => !answer.rules.is_empty(),
        house_rules => house_rules(marked(Authority::HouseRule).take(MAX_RULES), told),
        more_rules => marked(Authority::HouseRule).skip(MAX_RULES).count(),
        rulings => rulings(marked(Authority::Ruling)),
        command => with_line_breaks(&escape::command(command)),
        version => env!("CARGO_PKG_VERSION"),
        origin => outline::origin(answer),
    };
    fill("report.html", include_str!("report.html"), page, private)
}

fn style() -> Value {
    Value::from_safe_string(include_str!("style.css").into())
}

fn fill(name: &str, template: &str, page: Value, private: &PrivateFolders) -> String {
    let (mut environment, private) = (Environment::new(), private.clone());
    environment.set_formatter(move |out, state, value| match value.as_str() {
        Some(text) if !value.is_safe() => Ok(out.write_str(&private.html(&printable(text)))?),
        _ => escape_formatter(out, state, value),
    });
    environment.render_named_str(name, template, page).expect("the template is sound") + "\n"
}

/// A sentence in pieces, so that its intervals can stand back from its words.
fn finding(sentence: &Text) -> Vec<Value> {
    let piece = |span: &Span| match span {
        Span::Interval(range) => context! { range => range.to_string() },
        _ => context! { words => span.to_string() },
    };
    sentence.spans().iter().map(piece).collect()
}

/// Drawn twice, since a chart shrunk to a phone's width could not be read.
fn chart(chart: &Chart, answer: &Answer, names: &PlainNames, private: &PrivateFolders) -> Value {
    let svg = |width| Value::from_safe_string(charts::svg(chart, answer, private, width));
    context! { title => names.words(&chart.title), wide => svg(WIDE), narrow => svg(NARROW) }
}

/// A table that is not folded away has no column of codes.
fn drop_keys(table: &mut TextTable) {
    if table.columns.pop_if(|column| column.column_type == ColumnType::Keys).is_some() {
        for row in &mut table.rows {
            row.truncate(table.columns.len());
        }
    }
}

fn table(table: &TextTable) -> Value {
    let cell = |text: &str, column: &Column| {
        let long = text.split(' ').any(|word| word.len() > LONG_WORD);
        context! { text => text, heading => column.heading.as_str(), figure => column.holds_figures(), long => long }
    };
    let row = |cells: &Vec<Text>| -> Vec<Value> {
        cells.iter().zip(&table.columns).map(|(text, column)| cell(&text.to_string(), column)).collect()
    };
    let keyed = table.columns.last().is_some_and(|column| column.column_type == ColumnType::Keys);
    context! {
        title => table.title.to_string(),
        headers => table.columns.iter().map(|column| cell(&column.heading, column)).collect::<Vec<_>>(),
        rows => table.rows.iter().map(row).collect::<Vec<_>>(),
        keyed => keyed,
        wide => table.columns.len() - usize::from(keyed) > PHONE_COLUMNS,
    }
}
