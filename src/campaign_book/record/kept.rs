//! The files of a book's folder: finding them, checking that they are whole, and what must be written.

use std::collections::BTreeMap;
use std::io::Read;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::change::{Change, Contents, LockedFolder, checksum, is_within};
use super::sources::Sources;
use super::state::{CAMPAIGN, ROSTER, State};
use crate::campaign_book::history::{HISTORY_FILE, History};
use crate::error::{Problem, Result};
use crate::files::{FileType, Files};

const INDEX: &str = "evenings/index.json";
/// Holds the three files that the user sees, as munus last wrote them.
const WRITTEN: &str = "evenings/written";
const SOURCES: &str = "evening.json";
const REPLACED: &str = "replaced";

#[derive(Default, Serialize, Deserialize)]
struct Index {
    /// The checksum of each other file in `evenings`.
    files: BTreeMap<String, String>,
    /// The seed of each evening, also of one that was taken back.
    seeds: BTreeMap<u64, u64>,
    pages: Vec<String>,
}

/// What a book keeps in `evenings`.
#[derive(Default, Clone)]
pub(super) struct Kept {
    pub files: Contents,
    pub seeds: BTreeMap<u64, u64>,
    pages: Vec<String>,
}

/// The scenario's file for a path that may be a book's folder, and that folder.
pub(crate) fn locate(files: &dyn Files, path: &Path) -> (PathBuf, PathBuf) {
    if files.is(path, FileType::Folder) {
        return (path.join(CAMPAIGN), path.into());
    }
    (path.into(), path.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new(".")).into())
}

/// The file that a command loads for a path. A book is finished, checked, and locked while the second value lives.
pub(crate) fn open(files: &dyn Files, path: &Path) -> Result<(PathBuf, Option<LockedFolder>)> {
    let (file, folder) = locate(files, path);
    if !file.ends_with(CAMPAIGN) {
        return Ok((file, None));
    }
    let lock = LockedFolder::to_read(&folder)?;
    if file != path && files.file_type(&file).is_err() {
        let cause = format!("cannot read `{}`: it is a folder, and has no `{CAMPAIGN}`", path.display());
        return Err(Problem::new(cause).help("give a scenario's file, or the folder of a campaign's book").into());
    }
    Kept::read(files, &folder)?;
    Ok((file, Some(lock)))
}

/// Refuses a folder that holds a book, or a part of one.
pub(crate) fn check_free(files: &dyn Files, folder: &Path) -> Result<(), Problem> {
    let Some(name) =
        [CAMPAIGN, ROSTER, HISTORY_FILE, INDEX].into_iter().find(|name| files.file_type(&folder.join(name)).is_ok())
    else {
        return Ok(());
    };
    let problem = Problem::new(format!("`{}` already holds a book, or at least a `{name}`", folder.display()));
    Err(problem
        .help("give `--out` a new folder; or, to add to that book, give it in place of the rules, without `--out`"))
}

pub(super) fn bytes(files: &dyn Files, path: &Path) -> Result<Vec<u8>, Problem> {
    let mut bytes = Vec::new();
    let read = files.open(path).and_then(|mut file| file.read_to_end(&mut bytes));
    read.map(|_| bytes).map_err(|cause| Problem::new(format!("cannot read `{}`: {cause}", path.display())))
}

fn damaged(path: &Path) -> Problem {
    Problem::new(format!("`{}` is missing, cut short or changed", path.display())).help(
        "put it back from a backup. To correct an evening, save its sheet elsewhere and give that to `munus record` with \
         `--games N`. To go on without corrections of past evenings, move `evenings` away and set `book.version` to 1",
    )
}

impl Kept {
    /// None for a folder without an index, as a book of format 1 is.
    pub fn read(files: &dyn Files, folder: &Path) -> Result<Option<Self>> {
        let path = folder.join(INDEX);
        if files.file_type(&path).is_err() && files.file_type(&folder.join(WRITTEN)).is_err() {
            return Ok(None);
        }
        let index = bytes(files, &path).ok().and_then(|bytes| serde_json::from_slice::<Index>(&bytes).ok());
        let index = index.filter(|it| it.files.keys().chain(&it.pages).all(|name| is_within(name)));
        let Index { files: sums, seeds, pages } = index.ok_or_else(|| damaged(&path))?;
        let mut kept = Self { files: Contents::new(), seeds, pages };
        for (name, sum) in sums {
            let path = folder.join(&name);
            // Git and some editors change the ends of lines.
            let whole = bytes(files, &path).ok().filter(|bytes| sum_of(bytes) == sum);
            kept.files.insert(name, whole.ok_or_else(|| damaged(&path))?);
        }
        for name in [CAMPAIGN, ROSTER, HISTORY_FILE] {
            kept.check_shown(files, folder, name)?;
        }
        Ok(Some(kept))
    }

    pub fn missing(folder: &Path) -> Problem {
        damaged(&folder.join(INDEX))
    }

    fn check_shown(&self, files: &dyn Files, folder: &Path, name: &str) -> Result<()> {
        let (path, written) = (folder.join(name), self.text(name));
        let restore = format!("copy `{}` over it", folder.join(WRITTEN).join(name).display());
        let problem =
            |what: &str, help: String| Err(Problem::new(format!("`{}` {what}", path.display())).help(help).into());
        let Ok(found) = bytes(files, &path) else { return problem("is missing", restore) };
        if written.as_bytes().starts_with(&found) && found.len() < written.trim_end().len() {
            let meant = if name == HISTORY_FILE {
                ""
            } else {
                "; or, if you removed its last lines, add an empty line at its end"
            };
            return problem("is cut short", format!("{restore}{meant}"));
        }
        if name != HISTORY_FILE || found == written.as_bytes() {
            return Ok(());
        }
        let written = History::parse(&written)?;
        let Some(games) = History::read(files, &path).map_or(Some(None), |found| written.first_difference(&found))
        else {
            return Ok(());
        };
        let (folder, games) = (folder.to_string_lossy(), games.unwrap_or_else(|| "N".to_owned()));
        let folder = shlex::try_quote(&folder).unwrap_or_default();
        let command = format!("munus record {folder} mended.csv --games {games}");
        problem(
            "was edited, but it only follows from the sheets",
            format!("{restore}, and correct the evening's sheet: `{command}`"),
        )
    }

    /// One of the three files that the user sees, as munus last wrote it.
    pub fn text(&self, name: &str) -> String {
        self.files
            .get(&format!("{WRITTEN}/{name}"))
            .map(|bytes| String::from_utf8_lossy(bytes).into_owned())
            .unwrap_or_default()
    }

    pub fn written(&self) -> State {
        State { campaign: self.text(CAMPAIGN), roster: self.text(ROSTER) }
    }

    pub fn set_written(&mut self, state: &State, history: &str) {
        for (name, text) in [(CAMPAIGN, &*state.campaign), (ROSTER, &state.roster), (HISTORY_FILE, history)] {
            self.files.insert(format!("{WRITTEN}/{name}"), text.into());
        }
    }

    /// In the order played.
    pub fn evenings(&self, folder: &Path) -> Result<Vec<Sources>, Problem> {
        let all = self.files.iter().filter(|(name, _)| Path::new(name).ends_with(SOURCES));
        let read = all.map(|(name, bytes)| serde_json::from_slice(bytes).map_err(|_| damaged(&folder.join(name))));
        let mut evenings: Vec<Sources> = read.collect::<Result<_, _>>()?;
        evenings.sort_by_key(|evening| evening.games);
        Ok(evenings)
    }

    /// Keeps a file of an evening, and gives its path within the book.
    pub fn put(&mut self, games: u64, name: &str, bytes: Vec<u8>) -> String {
        let path = format!("evenings/{games}/{name}");
        self.files.insert(path.clone(), bytes);
        path
    }

    pub fn put_evening(&mut self, sources: &Sources) {
        self.seeds.insert(sources.games, sources.seed);
        self.put(sources.games, SOURCES, serde_json::to_vec_pretty(sources).expect("its keys are text"));
    }

    pub fn remove_evening(&mut self, games: u64) {
        self.files.retain(|name, _| !name.starts_with(&format!("evenings/{games}/")));
    }

    /// What makes this book, showing `shown` and `pages`, of a folder that holds `old`.
    pub fn change(&self, old: &Self, shown: &State, pages: Contents) -> Change {
        let files = self.files.iter().map(|(name, bytes)| (name.clone(), sum_of(bytes))).collect();
        let index = Index { files, seeds: self.seeds.clone(), pages: pages.keys().cloned().collect() };
        let gone = old.files.keys().filter(|name| !self.files.contains_key(*name));
        let remove = gone.chain(old.pages.iter().filter(|name| !pages.contains_key(*name))).cloned().collect();
        let mut write = pages;
        let changed = self.files.iter().filter(|(name, bytes)| old.files.get(*name) != Some(bytes));
        write.extend(changed.map(|(name, bytes)| (name.clone(), bytes.clone())));
        write.insert(INDEX.to_owned(), serde_json::to_vec_pretty(&index).expect("its keys are text or numbers"));
        for (name, text) in [
            (CAMPAIGN, shown.campaign.clone()),
            (ROSTER, shown.roster.clone()),
            (HISTORY_FILE, self.text(HISTORY_FILE)),
        ] {
            write.insert(name.to_owned(), text.into_bytes());
        }
        Change { write, remove, ..Change::default() }
    }

    /// The files of the evenings that `new` changes or lacks.
    pub fn replaced_by(&self, new: &Self) -> Contents {
        let is_lost = |name: &String, bytes| !name.starts_with(WRITTEN) && new.files.get(name) != Some(bytes);
        self.files
            .iter()
            .filter(|(name, bytes)| is_lost(name, bytes))
            .map(|(name, bytes)| (name.clone(), bytes.clone()))
            .collect()
    }
}

fn sum_of(bytes: &[u8]) -> String {
    checksum(&bytes.iter().copied().filter(|&byte| byte != b'\r').collect::<Vec<_>>())
}

/// The next free folder for what a change replaces.
pub(super) fn place_for_replaced(files: &dyn Files, folder: &Path) -> String {
    let mut places = (1_u64..).map(|number| format!("{REPLACED}/{number}"));
    places.find(|place| files.file_type(&folder.join(place)).is_err()).expect("they never end")
}
