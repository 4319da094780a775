//! What a run found, in sentences, tables and charts.

mod campaign;
mod charts;
mod fights;
mod meaning;
mod mercy;
mod morituri;
mod rivals;
mod skills;
mod tables;
#[cfg(test)]
pub(crate) mod tests;
mod tournament;
mod variants;
mod view;
pub(crate) mod words;

use super::answer::{Answer, Table};
use super::chart::Chart;
use crate::run::results::{Estimate, Results};
pub(crate) use campaign::STAND_IN;
pub(crate) use variants::CHART as VARIANTS_CHART;
use view::{Measured, View};

/// What one kind has to say of the base. Any metric may be missing, since `--metric` leaves some out.
#[derive(Default)]
struct Draft<'a> {
    findings: Vec<String>,
    charts: Vec<Chart>,
    notes: Vec<String>,
    /// The metrics that answer the kind's question. Variants are judged by them first.
    leading: Vec<&'a str>,
    /// A table of the kind's own, with a row for each fighter or case, in place of listing the leading metrics.
    grid: Option<Table>,
    /// The other metrics that earn a place on the first screen.
    notable: Vec<&'a str>,
    details: Vec<Table>,
}

impl<'a> Draft<'a> {
    fn lead(&mut self, figures: impl IntoIterator<Item = Measured<'a>>) {
        self.leading.extend(figures.into_iter().map(|figure| figure.row.metric.as_str()));
    }

    fn note(&mut self, figures: impl IntoIterator<Item = Measured<'a>>) {
        self.notable.extend(figures.into_iter().map(|figure| figure.row.metric.as_str()));
    }
}

/// The answer of `run`.
pub(crate) fn summarise(results: Results) -> Answer {
    tell(results, true)
}

/// The same, where some of a family of metrics are hidden, so that nobody can be called the best or the last.
pub(crate) fn summarise_part(results: Results) -> Answer {
    tell(results, false)
}

fn tell(results: Results, can_rank: bool) -> Answer {
    let base = View::base(&results);
    let (title, mut draft) = match base.kind() {
        "duel" => ("A duel", fights::duel(&base)),
        "battle" => ("A battle", fights::battle(&base)),
        "tournament" => ("A tournament", tournament::draft(&base)),
        "mercy" => ("The mercy of the crowd", mercy::draft(&base)),
        "test" => ("A test of skill", skills::test(&base)),
        "contest" => ("A contest", skills::contest(&base)),
        "progression" => ("Learning a skill", skills::progression(&base)),
        "morituri" => ("Nos Morituri", morituri::draft(&base)),
        "campaign" => ("A campaign", campaign::draft(&base)),
        _ => ("Results", Draft::default()),
    };
    draft.note(results.own_metrics.iter().filter_map(|metric| base.get(metric)));
    if draft.findings.is_empty() || !can_rank {
        draft.findings = plain_findings(&base);
    }
    let mut tables = tables::first_screen(&base, &mut draft);
    tables.extend(variants::compare(&base, &mut draft));
    tables.extend(tables::details(&base, &draft));
    tables.append(&mut draft.details);
    draft.notes.extend(words::caveat(&results));
    let Draft { findings, charts, notes, .. } = draft;
    let title = results.title.clone().unwrap_or(title.into());
    Answer { findings, tables, charts, notes, ..Answer::new(title, results) }
}

/// For metrics that the kind has no sentence for.
fn plain_findings(base: &View) -> Vec<String> {
    let sentence = |row: &&Estimate| {
        let meaning = words::meaning(base.kind(), &row.metric);
        match row.value {
            Some(_) => format!("{} is {}.", words::capital(&meaning), words::stated(row)),
            None => format!("Nothing happened that could measure {meaning}."),
        }
    };
    base.rows.values().take(3).map(sentence).collect()
}
