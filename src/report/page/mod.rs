//! `report.html`: one page that needs no other file, no script and no network.

mod rules;

use minijinja::{Environment, Value, context};
use rules::{house_rules, rulings};

use super::charts::{self, NARROW, WIDE};
use super::escape::{self, printable};
use super::outline;
use crate::analysis::answer::{Answer, METRIC, Table};
use crate::analysis::chart::Chart;
use crate::analysis::summary::VARIANTS_CHART;
use crate::rules::listing::Mark;

/// A table of more columns than this becomes a list on a phone.
const PHONE_COLUMNS: usize = 3;
/// A longer word may be broken, lest its table grow wider than the page.
const LONG_WORD: usize = 24;
/// So many house rules are shown, and `munus rules` has the rest.
const MAX_RULES: usize = 300;

pub(super) fn render(answer: &Answer, command: &[String]) -> String {
    let texts = |texts: &[String]| texts.iter().map(|text| printable(text)).collect::<Vec<_>>();
    let tables = |detail| answer.tables.iter().filter(|it| it.detail == detail).map(table).collect::<Vec<_>>();
    let marked = |mark| answer.rules.iter().filter(move |rule| rule.mark == mark);
    let page = context! {
        style => Value::from_safe_string(include_str!("style.css").into()),
        title => printable(&answer.title),
        warnings => answer.warnings.iter().map(|it| printable(&outline::warning(it))).collect::<Vec<_>>(),
        findings => answer.findings.iter().map(|it| finding(it)).collect::<Vec<_>>(),
        patch => answer.toml.clone(),
        charts => answer.charts.iter().map(|it| chart(it, answer)).collect::<Vec<_>>(),
        tables => tables(false),
        details => tables(true),
        notes => texts(&answer.notes),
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
    page.expect("the template is sound") + "\n"
}

/// A sentence in pieces, so that its intervals can stand back from its words.
fn finding(sentence: &str) -> Vec<Value> {
    let piece = |text: &str| {
        let is_range = |range: &&str| {
            range.contains(" to ") && range.split(" to ").all(|end| !end.contains(' ') && outline::is_figure(end))
        };
        let parted = text.strip_suffix(')').and_then(|text| text.rsplit_once('(')).filter(|(_, range)| is_range(range));
        let (words, range) = parted.unwrap_or((text, ""));
        context! { words => printable(words), range => printable(range) }
    };
    sentence.split_inclusive(')').map(piece).collect()
}

/// Drawn twice, since a chart shrunk to a phone's width could not be read.
fn chart(chart: &Chart, answer: &Answer) -> Value {
    let svg = |width| Value::from_safe_string(charts::draw(chart, answer, width).svg());
    context! { title => printable(&chart.title), wide => svg(WIDE), narrow => svg(NARROW) }
}

fn table(table: &Table) -> Value {
    let figures = outline::figure_columns(table);
    let row = |cells: &Vec<String>| {
        let cells = cells.iter().zip(&table.headers).zip(&figures);
        let cell = |((text, heading), figure): ((&String, &String), &bool)| {
            let long = text.split(' ').any(|word| word.len() > LONG_WORD);
            context! { text => printable(text), heading => printable(heading), figure => *figure, long => long }
        };
        cells.map(cell).collect::<Vec<_>>()
    };
    let keyed = table.headers.last().is_some_and(|heading| heading == METRIC);
    context! {
        title => printable(&table.title),
        headers => row(&table.headers),
        rows => table.rows.iter().map(row).collect::<Vec<_>>(),
        keyed => keyed,
        wide => table.headers.len() - usize::from(keyed) > PHONE_COLUMNS,
    }
}
