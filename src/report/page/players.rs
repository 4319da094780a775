//! A page for players: `report.html` of `card` and `record`, or one stable's.

use indexmap::{IndexMap, IndexSet};
use minijinja::{Value, context};

use crate::answer::Column;
use crate::answer::pages::{Pages, PlayerCell, PlayerPage, PlayerTable};
use crate::games::campaign::secrets;
use crate::games::campaign::tables::ROSTER;
use crate::report::changes::rule_heading;
use crate::report::private::PrivateFolders;
use crate::report::values::{SpokenValue, bare};
use crate::rules::listing::{Authority, Listed};
use crate::words::spoken;

pub(in crate::report) fn for_all(pages: &Pages, private: &PrivateFolders) -> String {
    let are_kept = secrets::are_kept(&pages.rules);
    let is_shown = |rule: &&Listed| {
        rule.mark == Authority::HouseRule && rule.path != ROSTER && !(are_kept && secrets::is_secret(&rule.path))
    };
    let (mut abouts, mut rules, mut formulas) = (IndexSet::new(), Vec::new(), IndexMap::new());
    for rule in pages.rules.iter().filter(is_shown).take(super::MAX_RULES) {
        abouts.extend(rule.about.clone());
        // An effect or a table is many settings, and is told once.
        let told = pages.told.iter().find(|told| told.tells_of(rule));
        let path = told.map_or(&rule.path, |told| &told.path);
        let meaning = rule.meaning.as_deref().filter(|_| *path == rule.path);
        if rule.path.strip_prefix(path.as_str()) == Some(".about") {
            abouts.insert(bare(&rule.value));
        }
        let plain_value = |value: &str| Some(SpokenValue::of(value)).filter(|it| !it.is_formula).map(|it| it.words);
        if let Some(value) = meaning.and(plain_value(&rule.value)) {
            let printed = rule.printed.as_deref().and_then(plain_value).filter(|printed| *printed != value);
            let words = printed.map_or(format!("{value}."), |printed| format!("{value} instead of {printed}."));
            rules.push(context! { what => rule_heading(path), words => words, meaning => meaning });
        } else {
            let words = spoken(&told.map_or_else(|| SpokenValue::of(&rule.value).words, |told| told.alone.clone()));
            formulas.entry(path).or_insert(context! { what => rule_heading(path), words => words, meaning => meaning });
        }
    }
    let (abouts, formulas): (Vec<String>, Vec<Value>) =
        (abouts.into_iter().collect(), formulas.into_values().collect());
    render(&pages.for_all, context! { has_rules => true, abouts, rules, formulas }, private)
}

pub(in crate::report) fn for_stable(stable: &str, page: &PlayerPage, private: &PrivateFolders) -> String {
    render(page, context! { stable => stable }, private)
}

fn render(page: &PlayerPage, more: Value, private: &PrivateFolders) -> String {
    let page = context! {
        style => super::style(),
        title => page.title.as_str(),
        findings => page.findings.clone(),
        tables => page.tables.iter().map(table).collect::<Vec<_>>(),
        ..more
    };
    super::fill("players.html", include_str!("players.html"), page, private)
}

fn table(table: &PlayerTable) -> Value {
    let cell = |(cell, column): (&PlayerCell, &Column)| {
        context! { text => cell.text.as_str(), note => cell.note.as_str(), figure => column.holds_figures() }
    };
    let header = |column: &Column| context! { text => column.heading.as_str(), figure => column.holds_figures() };
    let row = |cells: &Vec<PlayerCell>| cells.iter().zip(&table.columns).map(cell).collect::<Vec<_>>();
    context! {
        title => table.title.as_str(),
        note => table.note.as_str(),
        headers => table.columns.iter().map(header).collect::<Vec<_>>(),
        rows => table.rows.iter().map(row).collect::<Vec<_>>(),
    }
}
