//! A book changes whole or not at all. New files wait in a hidden folder, and one rename of it decides the change.
//! They are then moved into place, by this command or, if it is killed, by the next.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::hash::Hasher;
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::error::Problem;

const LOCK: &str = ".munus-lock";
const UNDECIDED: &str = ".munus-undecided";
const DECIDED: &str = ".munus-decided";
const PLAN: &str = "plan.json";

/// Files by their paths within a book's folder.
pub(crate) type Contents = BTreeMap<String, Vec<u8>>;

pub(super) fn checksum(bytes: &[u8]) -> String {
    let mut hasher = fnv::FnvHasher::default();
    hasher.write(bytes);
    format!("{:016x}", hasher.finish())
}

/// What a change does to a book's folder.
#[derive(Default)]
pub(crate) struct Change {
    pub write: Contents,
    pub remove: Vec<String>,
    /// The checksum of each file that the user may edit, as it was read.
    pub(super) read: BTreeMap<String, String>,
}

/// A change as it waits on the disk. Each file to be written is named by its place in the list.
#[derive(Serialize, Deserialize)]
struct Plan {
    write: Vec<String>,
    remove: Vec<String>,
    read: BTreeMap<String, String>,
}

/// A book's folder, which no other command reads or changes while this lives.
pub(crate) struct LockedFolder {
    path: PathBuf,
    _lock: Option<File>,
}

impl LockedFolder {
    /// Makes the folder and its lock if need be.
    pub fn to_write(path: &Path) -> Result<Self, Problem> {
        let lock = fs::create_dir_all(path)
            .and_then(|()| File::options().create(true).append(true).read(true).open(path.join(LOCK)));
        Self::new(path, Some(lock.map_err(|cause| cannot_write(path, &cause))?))
    }

    /// Adds nothing to the folder, which may be no book at all.
    pub fn to_read(path: &Path) -> Result<Self, Problem> {
        Self::new(path, File::open(path.join(LOCK)).ok())
    }

    fn new(path: &Path, lock: Option<File>) -> Result<Self, Problem> {
        // A disk without locks must still hold a book.
        let lock = lock.filter(|lock| lock.lock().is_ok());
        let folder = Self { path: path.into(), _lock: lock };
        let _ = fs::remove_dir_all(path.join(UNDECIDED));
        folder.finish()?;
        Ok(folder)
    }

    pub fn commit(&self, change: &Change) -> Result<(), Problem> {
        let staged = self.stage(change).map_err(|cause| cannot_write(&self.path, &cause));
        let decided = staged.and_then(|()| {
            if let Some(name) = change.read.keys().find(|name| self.is_edited(name, &change.read)) {
                let cause = format!("`{}` was changed while munus was at work", self.path.join(name).display());
                return Err(Problem::new(cause).help("nothing is recorded; give the command again"));
            }
            fs::rename(self.path.join(UNDECIDED), self.path.join(DECIDED))
                .map_err(|cause| cannot_write(&self.path, &cause))
        });
        let _ = fs::remove_dir_all(self.path.join(UNDECIDED));
        decided.and_then(|()| self.finish())
    }

    fn is_edited(&self, name: &str, read: &BTreeMap<String, String>) -> bool {
        read.get(name).is_some_and(|sum| fs::read(self.path.join(name)).is_ok_and(|now| checksum(&now) != *sum))
    }

    fn stage(&self, change: &Change) -> io::Result<()> {
        let hidden = self.path.join(UNDECIDED);
        let write = |name: &str, bytes: &[u8]| {
            let mut file = File::create(hidden.join(name))?;
            file.write_all(bytes).and_then(|()| file.sync_all())
        };
        fs::create_dir(&hidden)?;
        for (number, bytes) in change.write.values().enumerate() {
            write(&number.to_string(), bytes)?;
        }
        let plan = Plan {
            write: change.write.keys().cloned().collect(),
            remove: change.remove.clone(),
            read: change.read.clone(),
        };
        write(PLAN, &serde_json::to_vec(&plan)?)?;
        sync_folder(&hidden);
        Ok(())
    }

    /// Carries out a change that is decided, from wherever it stopped.
    fn finish(&self) -> Result<(), Problem> {
        let hidden = self.path.join(DECIDED);
        if !hidden.exists() {
            return Ok(());
        }
        self.carry_out(&hidden).map_err(|cause| {
            let folder = self.path.display();
            Problem::new(format!("the change to `{folder}` is saved, but its files cannot be put in place: {cause}"))
                .help(
                    "close the book's files in other programs, or make room; the next command on the book finishes it",
                )
        })
    }

    fn carry_out(&self, hidden: &Path) -> io::Result<()> {
        sync_folder(&self.path);
        let plan: Plan = match fs::read(hidden.join(PLAN)) {
            // The plan goes last.
            Err(error) if error.kind() == ErrorKind::NotFound => return fs::remove_dir(hidden),
            plan => serde_json::from_slice(&plan?)?,
        };
        if !plan.write.iter().chain(&plan.remove).all(|name| is_within(name)) {
            return Err(io::Error::other("its plan names a file outside the book"));
        }
        for (number, name) in plan.write.iter().enumerate() {
            let (waiting, place) = (hidden.join(number.to_string()), self.path.join(name));
            if !waiting.exists() {
                continue;
            }
            if self.is_edited(name, &plan.read) {
                fs::copy(&place, self.path.join(format!("edited-meanwhile-{name}")))?;
            }
            place.parent().map_or(Ok(()), fs::create_dir_all)?;
            fs::rename(waiting, place)?;
        }
        for name in &plan.remove {
            fs::remove_file(self.path.join(name))
                .or_else(|error| if error.kind() == ErrorKind::NotFound { Ok(()) } else { Err(error) })?;
            for folder in Path::new(name).ancestors().skip(1).filter(|folder| *folder != Path::new("")) {
                // Only an empty one goes.
                let _ = fs::remove_dir(self.path.join(folder));
            }
        }
        sync_folder(&self.path);
        fs::remove_file(hidden.join(PLAN)).and_then(|()| fs::remove_dir(hidden))
    }
}

pub(super) fn is_within(name: &str) -> bool {
    Path::new(name).components().all(|part| matches!(part, std::path::Component::Normal(_)))
}

/// Not every system can open a folder as a file.
fn sync_folder(path: &Path) {
    let _ = File::open(path).and_then(|folder| folder.sync_all());
}

fn cannot_write(path: &Path, cause: &io::Error) -> Problem {
    Problem::new(format!("cannot write `{}`: {cause}", path.display()))
        .help("nothing is recorded; see that you may write there, and that the disk has room")
}
