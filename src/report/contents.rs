//! The files that an answer gives `--out`, each as its path within the folder and its bytes.

use std::collections::HashSet;
use std::io;
use std::path::PathBuf;

use super::frames::figures_csv;
use super::page::{self, players};
use super::private::PrivateFolders;
use super::{charts, data, escape};
use crate::answer::Answer;

pub(super) const PAGE: &str = "report.html";
pub(super) const JSON: &str = "summary.json";
pub(super) const CSV: &str = "summary.csv";
pub(super) const FIGURES: &str = "charts.csv";
const KEEPER: &str = "keeper.html";
const STABLES: &str = "stables";
/// Without it Excel reads a CSV file in a legacy code page. Plain ASCII goes without, as some scripts stumble on it.
pub(super) const MARK: &[u8] = "\u{feff}".as_bytes();

/// Paths have `/` on every system. `command` repeats the run, and `inputs` are the files that it read. A chart steps
/// aside from a name that is not free, since which charts there are is known only after the work.
pub(crate) fn files(
    answer: &Answer,
    command: &[String],
    inputs: &[PathBuf],
    is_free: impl Fn(&str) -> bool,
) -> io::Result<Vec<(String, Vec<u8>)>> {
    let private = &PrivateFolders::of(command, inputs).with_secrets(answer, command);
    let mut files: Vec<_> =
        pages(answer, command, private).into_iter().map(|(path, html)| (path, html.into())).collect();
    files.extend(answer.files.iter().map(|(name, text)| (name.to_string(), text.clone().into())));
    files.extend([(JSON.into(), data::json(answer).into()), (CSV.into(), marked(data::csv(answer).as_bytes()))]);
    let mut stems: Vec<String> = Vec::new();
    for chart in &answer.charts {
        let stem = numbered(escape::file_stem(&chart.name), |stem| {
            !stems.contains(stem) && is_free(&format!("{stem}.svg")) && is_free(&format!("{stem}.png"))
        });
        let svg = charts::svg(chart, answer, private, charts::WIDE);
        files.extend([(format!("{stem}.png"), charts::png(&svg)), (format!("{stem}.svg"), svg.into())]);
        stems.push(stem);
    }
    if !stems.is_empty() {
        let figures = figures_csv(stems.iter().map(String::as_str).zip(&answer.charts));
        files.push((FIGURES.into(), marked(&figures.map_err(|cause| io::Error::other(cause.to_string()))?)));
    }
    Ok(files)
}

pub(super) fn pages(answer: &Answer, command: &[String], private: &PrivateFolders) -> Vec<(String, String)> {
    let Some(pages) = &answer.pages else { return vec![(PAGE.into(), page::render(answer, command, private))] };
    let mut all = vec![
        (PAGE.into(), players::for_all(pages, private)),
        (KEEPER.into(), page::for_keeper(answer, pages, command, private)),
    ];
    // By name, so that a stable keeps its file from week to week. Many disks take `A` and `a` for one name.
    let (mut stables, mut taken) = (pages.stables.iter().collect::<Vec<_>>(), HashSet::new());
    stables.sort_by_key(|(name, _)| (escape::safe_stem(name, "stable") != *name, name));
    for (name, page) in stables {
        let stem = numbered(escape::safe_stem(name, "stable"), |stem| taken.insert(stem.to_lowercase().to_uppercase()));
        all.push((format!("{STABLES}/{stem}.html"), players::for_stable(name, page, private)));
    }
    all
}

/// The first of `stem`, `stem-2`, `stem-3` and so on that is free.
fn numbered(stem: String, is_free: impl FnMut(&String) -> bool) -> String {
    let further = (2_u64..).map(|number| format!("{stem}-{number}"));
    std::iter::once(stem.clone()).chain(further).find(is_free).expect("they never end")
}

fn marked(csv: &[u8]) -> Vec<u8> {
    [if csv.is_ascii() { &[] } else { MARK }, csv].concat()
}
