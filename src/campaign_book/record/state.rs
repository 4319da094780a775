//! How a campaign stands between two evenings: the text of its `campaign.toml` and its `roster.csv`.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use toml_edit::{Array, DocumentMut, Item, Table, TableLike, value};

use crate::campaign_book::evening::{Evening, StateLines};
use crate::error::{Problem, Result};
use crate::files::MemoryFiles;
use crate::games::campaign::past::VERSION;
use crate::games::campaign::state::WrittenValue;
use crate::rules::tree::Roster;
use crate::sheet::SheetWriter;

pub(super) const CAMPAIGN: &str = "campaign.toml";
pub(super) const ROSTER: &str = "roster.csv";

const FIRST_BOOK: &str = "\
# A campaign as it stands, kept by `munus record`. Its rules are in the file that it extends.
extends = []
checks = []                     # those of the rules are about a campaign from its start

[campaign]

[book]
version = 2
games_played = 0
";

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct State {
    pub campaign: String,
    pub roster: String,
}

impl State {
    /// Before the first evening. It names no rules yet.
    pub fn first(roster: &Roster) -> Self {
        Self { campaign: FIRST_BOOK.to_owned(), roster: roster_text(roster) }
    }

    pub fn document(&self) -> Result<DocumentMut, Problem> {
        self.campaign.parse().map_err(|cause| Problem::new(format!("cannot read `{CAMPAIGN}`: {cause}")))
    }

    pub fn book(&self) -> Result<Table, Problem> {
        Ok(self.document()?.remove("book").and_then(|book| book.into_table().ok()).unwrap_or_default())
    }

    /// The same rules and comments, with another `[book]` and roster.
    pub fn with(&self, mut book: Table, roster: String) -> Result<Self, Problem> {
        let mut document = self.document()?;
        book["version"] = value(VERSION);
        document["campaign"]["roster"] =
            value(ROSTER).keeping(document.get("campaign").and_then(|it| it.get("roster")));
        match document.get_mut("book").and_then(Item::as_table_like_mut) {
            Some(old) => update(old, &book),
            None => document["book"] = Item::Table(book),
        }
        Ok(Self { campaign: document.to_string(), roster })
    }

    pub fn after(&self, evening: &Evening) -> Result<Self, Problem> {
        self.with(book(evening), evening.roster.clone())
    }

    /// The same for a folder, from which it names the files of `rules`. All are true paths.
    pub fn extending(&self, rules: &[PathBuf], folder: &Path) -> Result<Self, Problem> {
        let spelt = |path: &PathBuf| {
            let way = pathdiff::diff_paths(path, folder).unwrap_or_else(|| path.clone());
            let text = way.to_string_lossy();
            // A true path in Windows must keep its backslashes.
            if way.is_absolute() { text.into_owned() } else { text.replace(std::path::MAIN_SEPARATOR, "/") }
        };
        let mut document = self.document()?;
        let extends = match rules {
            [only] => value(spelt(only)),
            all => value(all.iter().map(spelt).collect::<Array>()),
        };
        document["extends"] = extends.keeping(document.get("extends"));
        Ok(Self { campaign: document.to_string(), roster: self.roster.clone() })
    }

    pub fn over(&self, mut files: MemoryFiles) -> MemoryFiles {
        files.insert(CAMPAIGN, self.campaign.as_str());
        files.insert(ROSTER, self.roster.as_str());
        files
    }
}

/// As CSV, however it was saved.
pub(super) fn roster_text(roster: &Roster) -> String {
    let mut sheet = SheetWriter::new(roster.separator);
    for (key, heading) in &roster.columns {
        sheet.column(key, &heading.written);
    }
    for man in roster.men.iter().chain(&roster.departed) {
        sheet.row(man.written());
    }
    sheet.text()
}

trait Commented {
    /// With the comment that stood beside an older value.
    fn keeping(self, old: Option<&Item>) -> Self;
}

impl Commented for Item {
    fn keeping(mut self, old: Option<&Item>) -> Self {
        if let Some((new, old)) = self.as_value_mut().zip(old.and_then(Item::as_value)) {
            *new.decor_mut() = old.decor().clone();
        }
        self
    }
}

/// Gives `old` the values of `new` line by line, so that its comments stay.
fn update(old: &mut dyn TableLike, new: &dyn TableLike) {
    let gone: Vec<String> = old.iter().map(|(key, _)| key.to_owned()).filter(|key| !new.contains_key(key)).collect();
    for key in gone {
        old.remove(&key);
    }
    for (key, item) in new.iter() {
        match (old.get_mut(key), item.as_table_like()) {
            (Some(line), None) => *line = item.clone().keeping(Some(line)),
            (Some(lines), Some(table)) if lines.is_table_like() => {
                update(lines.as_table_like_mut().expect("it is one"), table)
            }
            _ => _ = old.insert(key, item.clone()),
        }
    }
}

fn book(evening: &Evening) -> Table {
    let table = |lines: &StateLines| {
        let item = |spelt: &WrittenValue| match spelt {
            WrittenValue::Number(number) => value(*number),
            WrittenValue::Name(name) => value(name),
        };
        Item::Table(lines.iter().map(|(key, spelt)| (key, item(spelt))).collect())
    };
    let mut book = Table::new();
    book["games_played"] = value(evening.game as i64);
    if evening.is_over && evening.game < evening.games {
        book["over"] = value(true);
    }
    book["barred"] = value(evening.barred.iter().collect::<Array>());
    let mut stables: Table = evening.stables.iter().map(|stable| (&stable.name, table(&stable.lines))).collect();
    stables.set_implicit(true);
    book["stables"] = Item::Table(stables);
    if !evening.arena.is_empty() {
        book["arena"] = table(&evening.arena);
    }
    book
}
