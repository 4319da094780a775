//! What an evening is made from, and playing it from just that.

use std::collections::{BTreeMap, HashSet, VecDeque};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use serde::{Deserialize, Serialize};

use super::change::Contents;
use super::state::{CAMPAIGN, State};
use crate::campaign_book::bouts::RESULTS;
use crate::campaign_book::evening::{self, Evening, StopAt};
use crate::campaign_book::names;
use crate::error::Result;
use crate::files::{FileType, Files, MemoryFiles};
use crate::games::campaign::roster;
use crate::names::plain;
use crate::rules::Rules;
use crate::run::scenario::Scenario;
use crate::sheet::Sheet;

/// An `evening.json`. The sheet and the files of rules lie beside it.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Sources {
    pub games: u64,
    /// The path of the sheet within the book.
    pub sheet: String,
    pub seed: u64,
    pub bouts_only: bool,
    pub sets: Vec<String>,
    /// The path within the book of each file of rules, by the path under which `found` reads it.
    pub rules: BTreeMap<String, String>,
    /// The book as munus had left it, and as it found it. They differ by the hand edits.
    pub written: State,
    pub found: State,
    /// How many rows and columns the history had before.
    pub history: [usize; 2],
    /// The stable and name of each new man.
    pub new_men: Vec<[String; 2]>,
}

impl Sources {
    /// The rules that were in force, and the sheet. Messages name the sheet within `folder`.
    pub fn load(&self, kept: &Contents, folder: &Path) -> Result<(Scenario, Sheet)> {
        let mut files = MemoryFiles::default();
        let sheet = folder.join(&self.sheet);
        for (path, copy) in
            self.rules.iter().map(|(path, copy)| (Path::new(path), copy)).chain([(&*sheet, &self.sheet)])
        {
            files.insert(path, kept.get(copy).cloned().unwrap_or_default());
        }
        let scenario = Scenario::load_with(Arc::new(self.found.over(files)), Path::new(CAMPAIGN), &self.sets)?;
        let sheet = Sheet::read(scenario.files(), &sheet, &RESULTS)?;
        Ok((scenario, sheet))
    }

    /// Plays the evening. Its new men keep their names, and any further one gets a name that is not `taken`.
    pub fn play(&mut self, rules: &Rules, sheet: &Sheet, taken: &HashSet<String>) -> Result<Evening> {
        let stop = if self.bouts_only { StopAt::BeforeTheAuction } else { StopAt::BeforeTheNextGames };
        let men = roster::roster(rules).into_iter().flat_map(|roster| roster.men.iter().chain(&roster.departed));
        let present: HashSet<String> = men.map(|man| plain(&man.name)).collect();
        let mut kept: VecDeque<_> =
            self.new_men.iter().filter(|[_, name]| !present.contains(&plain(name))).cloned().collect();
        let mut taken: HashSet<String> =
            taken.union(&present).cloned().chain(kept.iter().map(|[_, name]| plain(name))).collect();
        let play = |chosen: &[String], taken: &HashSet<String>| -> Result<_> {
            let names: Vec<_> =
                chosen.iter().cloned().chain(names::unused(taken, 0).take(evening::MAX_NEWCOMERS)).collect();
            let evening = evening::record(rules, sheet, &names, self.seed, stop)?;
            let staying = evening.stables.iter().flat_map(|stable| stable.men.iter().map(|man| (man, &stable.name)));
            let stables: BTreeMap<_, _> =
                staying.chain(evening.leavers.iter().map(|man| (&man.name, &man.stable))).collect();
            let new_men: Vec<_> =
                names.iter().filter_map(|name| Some([(*stables.get(name)?).clone(), name.clone()])).collect();
            Ok((evening, new_men))
        };
        // Only play shows which stable each new man joins, and his name goes by that.
        let (mut evening, mut new_men) = play(&kept.iter().map(|[_, name]| name.clone()).collect::<Vec<_>>(), &taken)?;
        let mut chosen = Vec::new();
        for [stable, _] in &new_men {
            let old = kept.iter().position(|[own, _]| own == stable).and_then(|at| kept.remove(at));
            let name = old.map_or_else(|| names::for_new_man(&taken, self.games, stable), |[_, name]| name);
            taken.insert(plain(&name));
            chosen.push(name);
        }
        if !new_men.iter().map(|[_, name]| name).eq(&chosen) {
            (evening, new_men) = play(&chosen, &taken)?;
        }
        // A name stays reserved, so that taking a correction back restores its man.
        self.new_men = new_men.into_iter().chain(kept).collect();
        Ok(evening)
    }
}

/// The files as seen from a folder, with a copy of each that is read.
#[derive(Debug)]
pub(super) struct SeenFrom {
    files: Arc<dyn Files>,
    folder: PathBuf,
    pub read: Mutex<Contents>,
}

impl SeenFrom {
    pub fn new(files: &Arc<dyn Files>, folder: &Path) -> Arc<Self> {
        Arc::new(Self { files: files.clone(), folder: folder.into(), read: Mutex::default() })
    }
}

impl Files for SeenFrom {
    fn open(&self, path: &Path) -> io::Result<Box<dyn Read + '_>> {
        let mut bytes = Vec::new();
        self.files.open(&self.folder.join(path))?.read_to_end(&mut bytes)?;
        self.read.lock().expect("no reader panics").insert(path.to_string_lossy().into_owned(), bytes.clone());
        Ok(Box::new(io::Cursor::new(bytes)))
    }

    fn file_type(&self, path: &Path) -> io::Result<FileType> {
        self.files.file_type(&self.folder.join(path))
    }

    fn true_path(&self, path: &Path) -> io::Result<PathBuf> {
        self.files.true_path(&self.folder.join(path))
    }

    fn names_in(&self, folder: &Path) -> Vec<String> {
        self.files.names_in(&self.folder.join(folder))
    }
}
