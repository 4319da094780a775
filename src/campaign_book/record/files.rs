//! The files of a campaign's book, and how one book leads to the next.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use toml_edit::{Array, DocumentMut, Item, Table, value};

use crate::campaign_book::evening::{Evening, StateLines};
use crate::error::{Problem, Result};
use crate::files::{Files, MemoryFiles};
use crate::games::campaign::past::VERSION;
use crate::games::campaign::state::WrittenValue;
use crate::input;
use crate::rules::SAVE_AS;
use crate::run::scenario::Scenario;

const CAMPAIGN: &str = "campaign.toml";
const ROSTER: &str = "roster.csv";
const HISTORY: &str = "history.csv";

const FIRST_BOOK: &str = "\
# A campaign as it stands, kept by `munus record`. Its rules are in the file that it extends.
extends = []
checks = []                     # those of the rules are about a campaign from its start

[campaign]
";

/// What the next book takes over from the file that was recorded from.
pub(super) struct CarriedOver {
    files: Arc<dyn Files>,
    document: DocumentMut,
    /// The files of the table's own rules, by their true paths.
    rules: Vec<PathBuf>,
    /// Where the history so far should be, if that file is a book.
    pub history: Option<PathBuf>,
}

/// Refuses a folder that holds a book, or a part of one.
pub(crate) fn check_free(files: &dyn Files, folder: &Path) -> Result<(), Problem> {
    let Some(name) = [CAMPAIGN, ROSTER, HISTORY].into_iter().find(|name| files.file_type(&folder.join(name)).is_ok())
    else {
        return Ok(());
    };
    let problem = Problem::new(format!("`{}` already holds a book, or at least a `{name}`", folder.display()));
    Err(problem.help("each evening gets a folder of its own, so give `--out` a new one"))
}

fn true_path(files: &dyn Files, path: &Path) -> Result<PathBuf, Problem> {
    files.true_path(path).map_err(|cause| Problem::new(format!("cannot find `{}`: {cause}", path.display())))
}

impl CarriedOver {
    pub fn of(scenario: &Scenario) -> Result<Self> {
        let (files, path) = (scenario.loaded.files.clone(), Path::new(scenario.file()));
        let document = input::read(&*files, path, SAVE_AS)?.text.parse::<DocumentMut>();
        let document = document.map_err(|cause| Problem::new(format!("cannot read `{}`: {cause}", path.display())))?;
        if document.contains_key("book") {
            let history = Some(path.with_file_name(HISTORY));
            return Ok(Self { files, document, rules: scenario.loaded.parents.clone(), history });
        }
        if let Some(book) = scenario.loaded.base.table("book") {
            let problem =
                Problem::new(format!("`{}` is not a book itself, but rests on one", path.display())).at(&book.key);
            let help = "record from the book's own `campaign.toml`, and put new rules in the file that it extends";
            return Err(problem.help(help).into());
        }
        let rules = vec![true_path(&*files, path)?];
        Ok(Self { files, document: FIRST_BOOK.parse().expect("it is TOML"), rules, history: None })
    }

    /// The book after an evening, for a folder that exists.
    pub fn files(&self, evening: &Evening, folder: &Path) -> Result<Vec<(&'static str, String)>> {
        let campaign = self.campaign(evening, &true_path(&*self.files, folder)?);
        Ok(vec![(CAMPAIGN, campaign), (ROSTER, evening.roster.clone()), (HISTORY, evening.history.clone())])
    }

    /// The same book as a later command will read it, with nothing written.
    pub fn next(&self, evening: &Evening) -> Result<Scenario> {
        let (mut book, folder) = (MemoryFiles::over(self.files.clone()), Path::new("the new book"));
        book.insert(folder.join(CAMPAIGN), self.campaign(evening, folder));
        book.insert(folder.join(ROSTER), evening.roster.as_str());
        Scenario::load_from(book, folder.join(CAMPAIGN))
    }

    /// The book's scenario, which names the files of rules by the way to them from its folder.
    fn campaign(&self, evening: &Evening, folder: &Path) -> String {
        let spelt = |path: &PathBuf| {
            let way = pathdiff::diff_paths(path, folder).unwrap_or_else(|| path.clone());
            let text = way.to_string_lossy();
            // A true path in Windows must keep its backslashes.
            if way.is_absolute() { text.into_owned() } else { text.replace(std::path::MAIN_SEPARATOR, "/") }
        };
        let mut document = self.document.clone();
        document["extends"] = match &self.rules[..] {
            [only] => value(spelt(only)),
            all => value(all.iter().map(spelt).collect::<Array>()),
        };
        document["campaign"]["roster"] = value(ROSTER);
        document.remove("book");
        document["book"] = Item::Table(book(evening));
        document.to_string()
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
    book["version"] = value(VERSION);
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
