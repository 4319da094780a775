//! Making a scenario of the files that were dropped on the page.

use std::path::Path;

use serde::Serialize;

use super::document::{self, Attachment, Edit};
use super::needs::{self, MAX_FILES, Needs};
use super::scenario::{NamedFile, PageScenario};
use crate::error::{Place, Problem, Result, Source};
use crate::files::MemoryFiles;
use crate::games::RULE_BOOK;
use crate::input;
use crate::rules::SAVE_AS;
use crate::rules::tree::Roster;

const WHAT_OPENS: &str = "drop a scenario (.toml), or a roster (.csv, .xlsx or .ods)";

#[derive(Serialize)]
pub(super) struct Opened {
    scenario: Option<PageScenario>,
    edits: Vec<Attach>,
    kinds: Vec<&'static str>,
}

#[derive(Serialize)]
#[serde(tag = "op", rename = "attach")]
struct Attach {
    #[serde(flatten)]
    file: Attachment,
}

/// A dropped file of TOML.
struct Text<'a> {
    name: &'a str,
    text: String,
    needs: Needs,
    is_toml: bool,
}

fn has_ending(name: &str, endings: &[&str]) -> bool {
    Path::new(name).extension().is_some_and(|found| endings.iter().any(|ending| found.eq_ignore_ascii_case(ending)))
}

fn is_sheet(name: &str) -> bool {
    has_ending(name, &["csv", "tsv", "xlsx", "ods"])
}

fn in_memory(dropped: &[NamedFile]) -> Result<MemoryFiles> {
    if !(1..=MAX_FILES).contains(&dropped.len()) {
        let cause = format!("{} files were dropped, and this page opens 1 to {MAX_FILES}", dropped.len());
        return Err(Problem::new(cause).help(WHAT_OPENS).into());
    }
    let mut files = MemoryFiles::default();
    for (at, file) in dropped.iter().enumerate() {
        let (name, bytes) = (&file.name, file.bytes()?);
        if dropped[..at].iter().any(|other| other.name == *name) {
            return Err(Problem::new(format!("two of the files are named `{name}`")).help("rename one of them").into());
        }
        if bytes.trim_ascii().is_empty() {
            return Err(Problem::new(format!("`{name}` is empty")).help(WHAT_OPENS).into());
        }
        files.insert(name, bytes);
    }
    Ok(files)
}

/// A file with another ending than `.toml` is taken only if it reads as TOML. One that ends so may have mistakes.
fn text<'a>(dropped: &[NamedFile], name: &'a str) -> Result<Text<'a>> {
    let mut files = in_memory(dropped)?;
    let read = input::read(&files, Path::new(name), SAVE_AS)
        .map(|source| source.text.replace("\r\n", "\n").replace('\r', "\n"));
    let is_toml = read.as_ref().is_ok_and(|text| text.parse::<toml::Table>().is_ok());
    if !is_toml && !has_ending(name, &["toml"]) {
        return Err(Problem::new(format!("`{name}` is neither a scenario nor a roster")).help(WHAT_OPENS).into());
    }
    let text = read?;
    files.insert(name, text.as_bytes());
    Ok(Text { name, text, needs: needs::follow(&mut files, name)?, is_toml })
}

fn roster(files: &MemoryFiles, name: &str) -> Result<Attachment> {
    let roster = Roster::read(files, Path::new(name), &Place::whole(&Source::new(name, name)))?;
    let members = roster.stables.iter().map(|(stable, _)| stable.clone()).collect();
    Ok(Attachment { name: name.to_owned(), members: Some(members) })
}

pub(super) fn open(dropped: Vec<NamedFile>) -> Result<Opened> {
    let files = in_memory(&dropped)?;
    let (sheets, others): (Vec<&str>, Vec<&str>) =
        dropped.iter().map(|file| &*file.name).partition(|name| is_sheet(name));
    let texts = others.into_iter().map(|name| text(&dropped, name)).collect::<Result<Vec<_>>>()?;
    let is_needed = |name: &str| texts.iter().any(|text| text.needs.includes(name));
    let mut tops: Vec<&Text> = texts.iter().filter(|text| !is_needed(text.name)).collect();
    if tops.is_empty() {
        // Files that extend each other in a circle: the loader says so of any one.
        tops.extend(texts.first());
    }
    // One with a mistake, or that extends a file which was not dropped, may yet have a kind.
    let has_kind = tops.iter().any(|text| text.needs.kind.is_some());
    let is_scenario =
        |text: &&Text| text.needs.kind.is_some() || !has_kind && (!text.is_toml || text.needs.lacks_a_parent);
    let (scenarios, rules): (Vec<&Text>, Vec<&Text>) = tops.into_iter().partition(is_scenario);
    if let [one, other, ..] = scenarios[..] {
        let cause = format!("`{}` and `{}` are two scenarios, and neither extends the other", one.name, other.name);
        return Err(Problem::new(cause).help("open one at a time, with the files that it needs").into());
    }

    let mut loose: Vec<_> = rules.iter().map(|text| Attachment { name: text.name.to_owned(), members: None }).collect();
    // Beside a roster that is named, other sheets are such as a campaign's book keeps.
    let has_roster = sheets.iter().any(|name| is_needed(name));
    match sheets[..] {
        _ if has_roster => {}
        [] => {}
        [name] => loose.push(roster(&files, name)?),
        [one, other, ..] => {
            let problem = Problem::new(format!("`{one}` and `{other}` are two rosters"));
            return Err(problem.help("drop only the one to play with").into());
        }
    }

    let Some(main) = scenarios.first() else {
        let groups: Vec<&str> = RULE_BOOK.rosters().map(|(_, group)| group).filter(|_| !sheets.is_empty()).collect();
        let kinds = RULE_BOOK.kinds.iter().filter(|kind| groups.contains(&kind.cast.group)).map(|kind| kind.name);
        let edits = loose.into_iter().map(|file| Attach { file }).collect();
        return Ok(Opened { scenario: None, edits, kinds: kinds.collect() });
    };
    let files = dropped.iter().filter(|file| file.name != main.name).cloned().collect();
    let mut scenario = PageScenario { name: main.name.to_owned(), text: main.text.clone(), files };
    if main.is_toml && main.needs.kind.is_some() {
        scenario.text = document::edit(&scenario, &loose.into_iter().map(Edit::Attach).collect::<Vec<_>>())?;
    }
    Ok(Opened { scenario: Some(scenario), edits: Vec::new(), kinds: Vec::new() })
}
