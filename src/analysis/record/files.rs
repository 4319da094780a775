//! The files of a campaign's book, and how one book leads to the next.

use std::io::Read;
use std::path::{Path, PathBuf};

use toml_edit::{Array, DocumentMut, Item, Table, value};

use crate::error::{Problem, Result, Source};
use crate::games::RULE_BOOK;
use crate::games::campaign::book::{Evening, StateLines, VERSION, WrittenValue};
use crate::rules::{files, load_unwritten};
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
pub(super) struct Heritage {
    document: DocumentMut,
    /// The files of the table's own rules, by their true paths.
    rules: Vec<PathBuf>,
    /// Where the history so far should be, if that file is a book.
    pub history: Option<PathBuf>,
}

/// Refuses a folder that holds a book, or a part of one.
pub(crate) fn check_free(folder: &Path) -> Result<(), Problem> {
    let Some(name) = [CAMPAIGN, ROSTER, HISTORY].into_iter().find(|name| folder.join(name).exists()) else {
        return Ok(());
    };
    let problem = Problem::new(format!("`{}` already holds a book, or at least a `{name}`", folder.display()));
    Err(problem.help("each evening gets a folder of its own, so give `--out` a new one"))
}

fn true_path(path: &Path) -> Result<PathBuf, Problem> {
    path.canonicalize().map_err(|cause| Problem::new(format!("cannot find `{}`: {cause}", path.display())))
}

impl Heritage {
    pub fn of(scenario: &Scenario) -> Result<Self> {
        let path = Path::new(scenario.file());
        let unreadable = |cause: String| Problem::new(format!("cannot read `{}`: {cause}", path.display()));
        let mut text = String::new();
        files::open(path)
            .and_then(|mut file| file.read_to_string(&mut text))
            .map_err(|cause| unreadable(cause.to_string()))?;
        let document = text.parse::<DocumentMut>().map_err(|cause| unreadable(cause.to_string()))?;
        if document.contains_key("book") {
            let folder = path.parent().unwrap_or(Path::new(""));
            let extends = document.get("extends");
            let listed = extends.and_then(Item::as_array).into_iter().flatten().filter_map(|name| name.as_str());
            let rules = extends
                .and_then(Item::as_str)
                .into_iter()
                .chain(listed)
                .map(|name| true_path(&folder.join(name.trim())));
            return Ok(Self { rules: rules.collect::<Result<_, _>>()?, history: Some(folder.join(HISTORY)), document });
        }
        if let Some(book) = scenario.stack.base.table("book") {
            let problem =
                Problem::new(format!("`{}` is not a book itself, but rests on one", path.display())).at(&book.key);
            return Err(problem
                .help("record from the book's own `campaign.toml`, and put new rules in the file that it extends")
                .into());
        }
        Ok(Self { document: FIRST_BOOK.parse().expect("it is TOML"), rules: vec![true_path(path)?], history: None })
    }

    /// The book after an evening, for a folder that exists.
    pub fn files(&self, evening: &Evening, folder: &Path) -> Result<Vec<(&'static str, String)>> {
        let folder = true_path(folder)?;
        let campaign =
            self.campaign(evening, |path| pathdiff::diff_paths(path, &folder).unwrap_or_else(|| path.into()));
        Ok(vec![(CAMPAIGN, campaign), (ROSTER, evening.roster.clone()), (HISTORY, evening.history.clone())])
    }

    /// The same book as a later command will read it, with nothing written.
    pub fn next(&self, evening: &Evening) -> Result<Scenario> {
        let campaign = Source::new(CAMPAIGN, self.campaign(evening, Path::to_owned));
        let roster = Source::new(ROSTER, evening.roster.trim_start_matches('\u{feff}'));
        Ok(Scenario::of(load_unwritten(&RULE_BOOK, &campaign, &roster)?, vec![CAMPAIGN.to_owned()]))
    }

    /// `way_to` gives the path by which the book names a file of rules.
    fn campaign(&self, evening: &Evening, way_to: impl Fn(&Path) -> PathBuf) -> String {
        let spelt = |path: &PathBuf| {
            let way = way_to(path);
            let text = way.to_string_lossy();
            // A true path in Windows must keep its backslashes.
            if way.is_absolute() { text.into_owned() } else { text.replace(std::path::MAIN_SEPARATOR, "/") }
        };
        let mut document = self.document.clone();
        document["extends"] = match &self.rules[..] {
            [only] => value(spelt(only)),
            all => value(Array::from_iter(all.iter().map(spelt))),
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
    book["barred"] = value(Array::from_iter(&evening.barred));
    let mut stables: Table = evening.stables.iter().map(|stable| (&stable.name, table(&stable.lines))).collect();
    stables.set_implicit(true);
    book["stables"] = Item::Table(stables);
    if !evening.arena.is_empty() {
        book["arena"] = table(&evening.arena);
    }
    book
}
