//! A book in memory, and the three ways to change it: add an evening, replace a sheet, take an evening back.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::change::{Change, Contents, checksum};
use super::edits;
use super::kept::{self, Kept};
use super::sources::{SeenFrom, Sources};
use super::state::{self, CAMPAIGN, ROSTER, State};
use crate::campaign_book::bouts::RESULTS;
use crate::campaign_book::evening::{Evening, roster_needed};
use crate::campaign_book::history::{GrowingHistory, HISTORY_FILE, History};
use crate::campaign_book::vetting;
use crate::error::{Error, Problem, Result};
use crate::files::{Files, MemoryFiles};
use crate::games::campaign::roster;
use crate::input;
use crate::names::plain;
use crate::rules::SAVE_AS;
use crate::run::scenario::Scenario;
use crate::sheet::Sheet;

/// A sheet to record, and what the command line says of it.
pub(crate) struct Entry<'a> {
    pub sheet: &'a Path,
    /// The evening whose sheet it replaces.
    pub games: Option<u64>,
    pub seed: Option<u64>,
    /// The seed of an evening that has never had one.
    pub random_seed: u64,
    pub bouts_only: bool,
    pub may_repeat: bool,
    pub may_be_empty: bool,
}

/// What a change came to.
#[derive(Default)]
pub(super) struct Outcome {
    /// The book's last evening, unless it keeps none.
    pub evening: Option<Evening>,
    pub seed: Option<u64>,
    pub hand_edits: Vec<String>,
    /// How a correction leaves the book otherwise than it was.
    pub consequences: Vec<String>,
    pub is_correction: bool,
    pub undone: Option<u64>,
    pub warnings: Vec<Problem>,
}

pub(super) struct Book<'s> {
    scenario: &'s Scenario,
    files: Arc<dyn Files>,
    /// The folder that the paths of `shown` start from.
    folder: PathBuf,
    /// The files of the table's own rules, by their true paths.
    rules: Vec<PathBuf>,
    /// The three files that the user sees, as they were read.
    read: Contents,
    old: Kept,
    kept: Kept,
    evenings: Vec<Sources>,
    /// As munus left it, and with the hand edits since.
    written: State,
    shown: State,
    history: History,
}

fn true_path(files: &dyn Files, path: &Path) -> Result<PathBuf, Problem> {
    files.true_path(path).map_err(|cause| Problem::new(format!("cannot find `{}`: {cause}", path.display())))
}

impl<'s> Book<'s> {
    /// The book that a scenario is, or else the one that it starts.
    pub fn open(scenario: &'s Scenario) -> Result<Self> {
        let files = scenario.loaded.files.clone();
        let (path, folder) = kept::locate(&*files, Path::new(scenario.file()));
        let roster = roster::roster(&scenario.loaded.base).ok_or_else(roster_needed)?;
        let campaign = input::read(&*files, &path, SAVE_AS)?.text.clone();
        let found = State { campaign, roster: state::roster_text(roster) };
        let (mut old, mut read) = (None, Contents::new());
        let (rules, shown, history) = if found.document()?.contains_key("book") {
            old = Kept::read(&*files, &folder)?;
            let history = match &old {
                Some(kept) => History::parse(&kept.text(HISTORY_FILE))?,
                None if found.book()?.get("version").and_then(|it| it.as_integer()) > Some(1) => {
                    return Err(Kept::missing(&folder).into());
                }
                None => first_history(&*files, &folder.join(HISTORY_FILE))?,
            };
            read.extend(
                [CAMPAIGN, ROSTER, HISTORY_FILE]
                    .into_iter()
                    .filter_map(|name| Some((name.to_owned(), kept::bytes(&*files, &folder.join(name)).ok()?))),
            );
            (scenario.loaded.parents.clone(), found, history)
        } else if let Some(book) = scenario.loaded.base.table("book") {
            let problem =
                Problem::new(format!("`{}` is not a book itself, but rests on one", path.display())).at(&book.key);
            let help = "record from the book's own `campaign.toml`, and put new rules in the file that it extends";
            return Err(problem.help(help).into());
        } else {
            let rules = vec![true_path(&*files, &path)?];
            let first = State::first(roster).extending(&rules, &true_path(&*files, &folder)?)?;
            (rules, first, History::parse(&GrowingHistory::new(roster.separator).text())?)
        };
        let shown = shown.with(shown.book()?, shown.roster.clone())?;
        let written = old.as_ref().map_or_else(|| shown.clone(), Kept::written);
        let old = old.unwrap_or_default();
        let evenings = old.evenings(&folder)?;
        Ok(Self { scenario, files, folder, rules, read, kept: old.clone(), old, evenings, written, shown, history })
    }

    pub fn record(&mut self, entry: &Entry) -> Result<Outcome> {
        let sheet = Sheet::read(&*self.files, entry.sheet, &RESULTS)?;
        let played = games_played(&self.shown)?;
        if self.evenings.last().is_some_and(|last| last.games != played) {
            let cause =
                format!("`book.games_played` was changed by hand from {} to {played}", games_played(&self.written)?);
            return Err(Problem::new(cause)
                .help("change it back; `--undo` takes an evening back, and `--no-bouts` skips one")
                .into());
        }
        let games = entry.games.unwrap_or(played + 1);
        let at = self.evenings.iter().position(|evening| evening.games == games);
        if at.is_none() && games != played + 1 {
            return Err(self.not_kept(&format!("evening {games} cannot be replaced")).into());
        }
        if let Some(earlier) = self.history.evening_with(&sheet, games).filter(|_| !entry.may_repeat) {
            let cause = format!("`{}` has the same bouts as evening {earlier}", entry.sheet.display());
            let help =
                format!("if they were fought again, add `--again`; to correct that evening, add `--games {earlier}`");
            return Err(Problem::new(cause).help(help).into());
        }
        if sheet.rows.is_empty() && !entry.may_be_empty {
            let problem = Problem::new(format!("`{}` has no bout", entry.sheet.display()));
            return Err(problem
                .help("see that you saved it; for games in which nobody fought, add `--no-bouts`")
                .into());
        }
        let bytes = kept::bytes(&*self.files, entry.sheet)?;
        let ending = ["xlsx", "ods"]
            .into_iter()
            .find(|it| entry.sheet.extension().is_some_and(|own| own.eq_ignore_ascii_case(it)));
        at.and_then(|at| self.kept.files.remove(&self.evenings[at].sheet));
        let copy = self.kept.put(games, &format!("sheet.{}", ending.unwrap_or("csv")), bytes);
        match at {
            Some(at) => self.replace(at, entry, &sheet, copy),
            None => self.add(games, entry, &sheet, copy),
        }
    }

    fn not_kept(&self, cause: &str) -> Problem {
        Problem::new(cause).help(match (self.evenings.first(), self.evenings.last()) {
            (Some(first), Some(last)) => {
                format!("this book has the sheets of evenings {} to {}", first.games, last.games)
            }
            _ => "this book has no evening's sheet; a book of format 1 did not keep them".to_owned(),
        })
    }

    /// The `--set` flags, but for a roster, which the book has taken in.
    fn sets(&self) -> Vec<String> {
        let sets = self.scenario.origin[1..].chunks(2).map(|flag| flag[1].clone());
        sets.filter(|set| set.split('=').next().map(str::trim) != Some("campaign.roster")).collect()
    }

    fn add(&mut self, games: u64, entry: &Entry, sheet: &Sheet, copy: String) -> Result<Outcome> {
        vetting::book(&self.scenario.loaded.base, &self.history.sheet)?;
        let seen = SeenFrom::new(&self.files, &self.folder);
        Scenario::load_with(
            Arc::new(self.shown.over(MemoryFiles::over(seen.clone()))),
            Path::new(CAMPAIGN),
            &self.sets(),
        )?;
        let read = std::mem::take(&mut *seen.read.lock().expect("no reader panics"));
        let rules = read.into_iter().enumerate().map(|(number, (path, bytes))| {
            let name = format!("rules/{}-{}", number + 1, Path::new(&path).file_name().unwrap_or_default().display());
            (path, self.kept.put(games, &name, bytes))
        });
        let rules = rules.collect();
        let mut sources = Sources {
            games,
            sheet: copy,
            seed: entry.seed.or(self.kept.seeds.get(&games).copied()).unwrap_or(entry.random_seed),
            bouts_only: entry.bouts_only,
            sets: self.sets(),
            rules,
            written: self.written.clone(),
            found: self.shown.clone(),
            history: self.history.size(),
            new_men: Vec::new(),
        };
        let evening = sources.play(&self.scenario.loaded.base, sheet, &self.history.names().map(plain).collect())?;
        let hand_edits = edits::differences(&self.written, &self.shown)?;
        let mut history = self.history.first(self.history.size());
        history.append(&History::parse(&evening.history)?);
        self.written = self.shown.after(&evening)?;
        self.shown = self.written.clone();
        self.kept.put_evening(&sources);
        self.kept.set_written(&self.written, &history.text());
        let (warnings, seed) = (evening.warnings.clone(), Some(sources.seed));
        Ok(Outcome { evening: Some(evening), seed, hand_edits, warnings, ..Outcome::default() })
    }

    fn replace(&mut self, at: usize, entry: &Entry, sheet: &Sheet, copy: String) -> Result<Outcome> {
        let (mut evenings, sets) = (self.evenings.split_off(at), self.sets());
        let own = &mut evenings[0];
        (own.sheet, own.seed) = (copy, entry.seed.unwrap_or(own.seed));
        own.bouts_only |= entry.bouts_only;
        own.sets.extend(sets);
        let mut outcome = Outcome { seed: Some(own.seed), is_correction: true, ..Outcome::default() };
        let (corrected, mut history) = (own.games, self.history.first(own.history));
        let later_men = evenings.iter().flat_map(|it| &it.new_men).map(|[_, name]| name.as_str());
        let mut taken: HashSet<String> = self.history.names().chain(later_men).map(plain).collect();
        let (mut state, mut lost) = (None, Vec::new());
        for sources in &mut evenings {
            if let Some(state) = state.take() {
                sources.found = edits::again(&sources.written, &sources.found, &state, &mut lost)?;
                (sources.written, sources.history) = (state, history.size());
            }
            let games = sources.games;
            let played = sources.load(&self.kept.files, &self.folder).and_then(|(scenario, kept)| {
                sources.play(&scenario.loaded.base, if games == corrected { sheet } else { &kept }, &taken)
            });
            let evening = played.map_err(|error| if games == corrected { error } else { impossible(games, error) })?;
            taken.extend(sources.new_men.iter().map(|[_, name]| plain(name)));
            history.append(&History::parse(&evening.history)?);
            state = Some(sources.found.after(&evening)?);
            self.kept.put_evening(sources);
            outcome.warnings.extend(evening.warnings.iter().filter(|_| games == corrected).cloned());
            outcome.evening = Some(evening);
        }
        let state = state.expect("an evening was played");
        outcome.consequences = edits::differences(&self.written, &state)?;
        self.rest_on(&state, &state, &history, &mut lost)?;
        outcome.warnings.extend(lost.iter().map(|man| edit_lost(man)));
        Ok(outcome)
    }

    pub fn undo(&mut self) -> Result<Outcome> {
        let Some(last) = self.evenings.pop() else {
            return Err(self.not_kept("there is no evening to take back").into());
        };
        let mut lost = Vec::new();
        self.kept.remove_evening(last.games);
        self.rest_on(&last.written, &last.found, &self.history.first(last.history), &mut lost)?;
        // The pages tell of the evening before.
        let evening = self.evenings.last().cloned().and_then(|mut sources| {
            let (scenario, sheet) = sources.load(&self.kept.files, &self.folder).ok()?;
            sources.play(&scenario.loaded.base, &sheet, &HashSet::new()).ok()
        });
        let warnings = lost.iter().map(|man| edit_lost(man)).collect();
        Ok(Outcome { evening, undone: Some(last.games), warnings, ..Outcome::default() })
    }

    /// Ends the book in another state. Its own rules, its comments and the latest hand edits stay.
    fn rest_on(
        &mut self,
        written: &State,
        found: &State,
        history: &GrowingHistory,
        lost: &mut Vec<String>,
    ) -> Result<()> {
        self.shown = edits::again(&self.written, &self.shown, found, lost)?;
        self.written = self.shown.with(written.book()?, written.roster.clone())?;
        self.kept.set_written(&self.written, &history.text());
        Ok(())
    }

    /// The book as a later command will read it, with nothing written.
    pub fn next(&self) -> Result<Scenario> {
        Scenario::load_from(self.shown.over(MemoryFiles::over(SeenFrom::new(&self.files, &self.folder))), CAMPAIGN)
    }

    /// The history with the change that has been made.
    pub fn history_now(&self) -> Result<History> {
        History::parse(&self.kept.text(HISTORY_FILE))
    }

    /// What writes the book to another folder, which exists.
    pub fn copy_to(mut self, folder: &Path, pages: Contents) -> Result<Change> {
        let folder = true_path(&*self.files, folder)?;
        self.kept.set_written(&self.written.extending(&self.rules, &folder)?, &self.kept.text(HISTORY_FILE));
        Ok(self.kept.change(&Kept::default(), &self.shown.extending(&self.rules, &folder)?, pages))
    }

    /// What writes the book in place, and the folder that gets the files of any evening that this replaces.
    pub fn in_place(self, pages: Contents) -> (Change, Option<PathBuf>) {
        let mut change = self.kept.change(&self.old, &self.shown, pages);
        change.read = self.read.iter().map(|(name, bytes)| (name.clone(), checksum(bytes))).collect();
        let replaced = self.old.replaced_by(&self.kept);
        if replaced.is_empty() {
            return (change, None);
        }
        let place = kept::place_for_replaced(&*self.files, &self.folder);
        change
            .write
            .extend(replaced.into_iter().chain(self.read).map(|(name, bytes)| (format!("{place}/{name}"), bytes)));
        (change, Some(self.folder.join(place)))
    }
}

fn games_played(state: &State) -> Result<u64> {
    Ok(state.book()?.get("games_played").and_then(|it| it.as_integer()).map_or(0, i64::unsigned_abs))
}

/// The history of a book of format 1, with its columns as a new one has them.
fn first_history(files: &dyn Files, path: &Path) -> Result<History> {
    if files.file_type(path).is_err() {
        let problem = Problem::new(format!("there is no `{}`, which holds the book's earlier bouts", path.display()));
        let help = "put it back; or, to begin a new history, make that file with the one line `first,second,winner`";
        return Err(problem.help(help).into());
    }
    History::parse(&History::read(files, path)?.in_order()?.text())
}

fn impossible(games: u64, mut error: Error) -> Error {
    let cause = format!("with this correction, evening {games} cannot have been as recorded; nothing is changed");
    let help = format!("correct that evening first with `--games {games}`, or take evenings back with `--undo`");
    error.problems.insert(0, Problem::new(cause).help(help));
    error
}

fn edit_lost(man: &str) -> Problem {
    Problem::new(format!("{man} no longer joins the campaign, so your edit of his row is dropped"))
}
