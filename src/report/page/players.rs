//! A page for players: `report.html` of `card` and `record`, or one stable's.

use indexmap::{IndexMap, IndexSet};
use minijinja::{Value, context};

use crate::answer::Column;
use crate::answer::pages::{Pages, PlayerCell, PlayerPage, PlayerTable};
use crate::games::campaign::secrets;
use crate::games::campaign::tables::ROSTER;
use crate::report::changes::{bare, in_words};
use crate::report::private::PrivateFolders;
use crate::rules::listing::{Authority, Listed};

pub(in crate::report) fn for_all(pages: &Pages, private: &PrivateFolders) -> String {
    let are_kept = secrets::are_kept(&pages.rules);
    let is_shown = |rule: &&Listed| {
        rule.mark == Authority::HouseRule && rule.path != ROSTER && !(are_kept && secrets::is_secret(&rule.path))
    };
    let (mut abouts, mut rules) = (IndexSet::new(), IndexMap::new());
    for rule in pages.rules.iter().filter(is_shown).take(super::MAX_RULES) {
        abouts.extend(rule.about.clone());
        // An effect or a table is many settings, and is told once.
        let told = pages.told.iter().find(|told| told.tells_of(rule));
        let (path, words) = told.map_or((&rule.path, bare(&rule.value)), |told| (&told.path, told.alone.clone()));
        let meaning = rule.meaning.as_deref().filter(|_| *path == rule.path);
        rules.entry(path).or_insert(context! { what => in_words(path), words => words, meaning => meaning });
    }
    let (abouts, rules): (Vec<String>, Vec<Value>) = (abouts.into_iter().collect(), rules.into_values().collect());
    render(&pages.for_all, context! { has_rules => true, abouts => abouts, rules => rules }, private)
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
