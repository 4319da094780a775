//! The cookbook's rules, fitted to a scenario.

use serde::Serialize;

use super::lines::Lines;
use super::{cast, values};
use crate::games::RULE_BOOK;
use crate::names;
use crate::rules::KindRules;
use crate::rules::declaration::Rung;
use crate::workbench::scenario::PageScenario;

const COOKBOOK: &str = include_str!("../../../docs/house-rules.md");

#[derive(Serialize)]
pub(super) struct Recipe {
    name: String,
    about: String,
    text: String,
}

/// Who takes part in a scenario: the reader's, or the sample that opens a chapter.
struct Troupe<'a> {
    kind: &'static KindRules,
    lines: &'a Lines,
    members: Vec<String>,
}

impl Troupe<'_> {
    fn text_of(&self, member: &str, key: &str) -> Option<String> {
        self.lines.text_at(&[self.kind.cast.group, member, key].map(str::to_owned))
    }

    fn side_of(&self, member: &str) -> String {
        self.text_of(member, SIDE).unwrap_or_else(|| member.to_owned())
    }
}

const SIDE: &str = "side";

/// Those that suit the scenario, with the ones for its own kind first.
pub(super) fn recipes(lines: &Lines, scenario: &PageScenario) -> Vec<Recipe> {
    let Some(kind) = scenario.kind() else { return Vec::new() };
    let ours = Troupe { kind, lines, members: cast::names_in(lines, scenario, &[kind.cast.group.to_owned()]) };
    let cookbook = COOKBOOK.replace('\r', "");
    let mut chapters: Vec<_> = cookbook.split("\n## ").filter_map(|chapter| fitted_chapter(chapter, &ours)).collect();
    chapters.sort_by_key(|(written_for, _)| *written_for != kind.name);
    chapters.into_iter().flat_map(|(_, recipes)| recipes).collect()
}

/// The prose of a section, and its TOML.
fn prose_and_toml(section: &str) -> Option<(&str, &str)> {
    let (prose, rest) = section.split_once("```toml\n")?;
    Some((prose, rest.split_once("```")?.0))
}

fn fitted_chapter(chapter: &str, ours: &Troupe) -> Option<(&'static str, Vec<Recipe>)> {
    let mut sections = chapter.split("\n### ");
    let lines = &Lines::parse(prose_and_toml(sections.next()?)?.1)?;
    let kind = RULE_BOOK.kind(&lines.text_at(&["kind".to_owned()])?).ok()?;
    let sample = Troupe { kind, lines, members: lines.keys_in(&[kind.cast.group.to_owned()]) };
    let suits = kind.tables().all(|table| table.rung == Rung::Member || ours.kind.plays(table.name));
    suits.then(|| (kind.name, sections.filter_map(|section| fitted(section, &sample, ours)).collect()))
}

/// A recipe with our members in place of the sample's. None if nobody here could play the part.
fn fitted(section: &str, sample: &Troupe, ours: &Troupe) -> Option<Recipe> {
    let (prose, text) = prose_and_toml(section)?;
    let (name, prose) = prose.split_once('\n')?;
    let (mut lines, mut about) = (Lines::parse(text)?, plain_text(prose));
    let group = [sample.kind.cast.group.to_owned()];
    let has_same_cast = ours.kind.cast.group == group[0];
    let named = lines.keys_in(&group);
    let is_ours = |name: &str| names::position(ours.members.iter(), name);
    if !named.is_empty() && !has_same_cast
        || named.iter().any(|it| !sample.members.contains(it) && is_ours(it).is_some())
    {
        return None;
    }
    // A rule for a type is idle where the cast is named and has nobody of it.
    let types = ours.kind.tables().filter(|table| table.rung == Rung::Type && has_same_cast);
    for wanted in types.flat_map(|table| lines.keys_in(&[table.name.to_owned()])) {
        let mut played =
            ours.members.iter().map(|member| ours.text_of(member, "type").unwrap_or_else(|| member.clone()));
        played.find(|played| names::plain(played) == wanted)?;
    }
    let original = lines.clone();
    for (place, theirs) in sample.members.iter().enumerate() {
        let (quoted, side) = (format!("'{theirs}'"), values::quoted(&sample.side_of(theirs)));
        let part = is_ours(theirs).or(ours.members.len().checked_sub(1).map(|last| last.min(place)));
        let part = part.map(|at| &ours.members[at]).filter(|_| has_same_cast);
        let mut is_named = false;
        for (line, was) in lines.all.iter_mut().zip(&original.all) {
            if was.path.starts_with(&[group[0].clone(), theirs.clone()]) {
                line.rename(1, part?);
                is_named = true;
            }
            if was.path.last().is_some_and(|key| key == SIDE) && was.value == side {
                line.value = values::quoted(&ours.side_of(part?));
            } else if was.value.contains(&quoted) {
                let part = part.filter(|name| !name.contains(['\'', '"', '\\']))?;
                line.value = line.value.replace(&quoted, &format!("'{part}'"));
                is_named = true;
            }
        }
        if let Some(part) = part.filter(|part| is_named && names::plain(part) != *theirs) {
            about += &format!(" Here it is for {part}.");
        }
    }
    Some(Recipe { name: name.to_owned(), about, text: lines.to_string() })
}

/// Markdown without its code marks, and without the sentences that link to other pages.
fn plain_text(prose: &str) -> String {
    let prose = prose.split_whitespace().collect::<Vec<_>>().join(" ").replace('`', "");
    prose.split_inclusive(". ").filter(|sentence| !sentence.contains("](")).collect::<String>().trim().to_owned()
}
