//! `report.html`: one page that needs no other file, no script and no network.

use indexmap::IndexMap;
use minijinja::{Environment, Value, context};

use super::charts::{self, NARROW, WIDE};
use super::escape::{self, printable};
use super::outline;
use crate::analysis::answer::{Answer, METRIC, Table};
use crate::analysis::chart::Chart;
use crate::analysis::summary::VARIANTS_CHART;
use crate::rules::listing::{Line, Listed, Mark, ORDER_OF_PLAY};

/// A table of more columns than this becomes a list on a phone.
const PHONE_COLUMNS: usize = 3;
/// A longer word may be broken, lest its table grow wider than the page.
const LONG_WORD: usize = 24;
/// So many house rules are shown, and `munus rules` has the rest.
const MOST_RULES: usize = 300;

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
        house_rules => house_rules(marked(Mark::HouseRule).take(MOST_RULES)),
        more_rules => marked(Mark::HouseRule).skip(MOST_RULES).count(),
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

/// In groups: those that hold for all, those of one fighter or stable, then each variant's.
fn house_rules<'a>(rules: impl Iterator<Item = &'a Listed>) -> Vec<Value> {
    const CASTS: [&str; 5] = ["fighters.", "armies.", "cases.", "teams.", "stables."];
    let mut groups = IndexMap::from([(String::new(), Vec::new())]);
    for listed in rules {
        let heading = match &listed.variant {
            Some(variant) => format!("Only in the variant \"{}\"", printable(variant)),
            None if CASTS.iter().any(|cast| listed.path.starts_with(cast)) => "Who takes part".to_owned(),
            None => String::new(),
        };
        groups.entry(heading).or_default().push(rule(listed));
    }
    let filled = groups.into_iter().filter(|(_, rules)| !rules.is_empty());
    filled.map(|(heading, rules)| context! { heading => heading, rules => rules }).collect()
}

/// By subject, since a campaign leans on scores of them.
fn rulings<'a>(rules: impl Iterator<Item = &'a Listed>) -> Vec<Value> {
    let mut groups: IndexMap<&str, Vec<Value>> = IndexMap::new();
    for listed in rules {
        let subject = match listed.path.split('.').next().unwrap_or_default() {
            "fighter" | "duel" | "quick_bout" | "tables" => "Fighting",
            "weapons" | "pieces" | "types" | "gladiator" => "Weapons, armour and types",
            "army" | "arms" | "battle" => "Battles",
            "test" | "contest" | "progression" | "talents" | "professions" => "Skills",
            "mercy" => "The crowd",
            "campaign" | "auction" | "stable" => "The campaign",
            "team" | "morituri" => "Nos Morituri",
            ORDER_OF_PLAY => "The order of play",
            _ => "Others",
        };
        groups.entry(subject).or_default().push(rule(listed));
    }
    groups.into_iter().map(|(subject, rules)| context! { subject => subject, rules => rules }).collect()
}

fn rule(rule: &Listed) -> Value {
    let line = |line: &Line| context! { value => printable(&line.value), set_in => printable(&line.set_in) };
    let text = |text: &Option<String>| text.as_deref().map(printable);
    context! {
        path => printable(&rule.path),
        in_words => rule.path.split('.').next() == Some(ORDER_OF_PLAY),
        value => printable(&rule.value),
        printed => text(&rule.printed),
        meaning => text(&rule.meaning),
        reason => text(&rule.reason),
        set_in => printable(&rule.set_in),
        builds_on => rule.builds_on.iter().map(line).collect::<Vec<_>>(),
    }
}
