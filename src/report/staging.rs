//! Files appear whole or not at all: they are written in a hidden folder beside their place, and then moved.

use std::fmt::Display;
use std::fs::{File, TryLockError};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::{fs, io};

use tempfile::TempDir;

use crate::error::{Error, Problem, Result};

const HIDDEN: &str = ".munus-unfinished-";
const LOCK: &str = ".lock";
const TRIES: usize = 10;

/// The hidden folders that an interruption must clear away. Whoever holds the lock is not interrupted.
static UNFINISHED: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

fn unfinished() -> MutexGuard<'static, Vec<PathBuf>> {
    UNFINISHED.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Makes Ctrl-C and SIGTERM remove what is half written, and then end the program with their usual statuses.
pub(crate) fn on_interrupt() {
    // Without a handler files are still whole; the hidden folder would only wait for the next run to clear it.
    let _ = ctrlc::set_handler(|| clear_and_exit(130));
    // `ctrlc` could take SIGTERM too, but only with SIGHUP, which `nohup` needs left alone.
    #[cfg(unix)]
    if let Ok(mut signals) = signal_hook::iterator::Signals::new([signal_hook::consts::SIGTERM]) {
        std::thread::spawn(move || signals.forever().next().map(|signal| clear_and_exit(128 + signal)));
    }
}

fn clear_and_exit(status: i32) {
    let unfinished = unfinished();
    for folder in &*unfinished {
        let _ = fs::remove_dir_all(folder);
    }
    std::process::exit(status);
}

/// A hidden folder in which files are written before they are moved into place.
pub(super) struct Staging {
    /// Tells other runs that the hidden folder is in use. The system lets go of it however this one ends.
    _lock: File,
    hidden: TempDir,
    destination: PathBuf,
}

impl Staging {
    pub fn new(destination: &Path) -> io::Result<Self> {
        clear_abandoned(destination);
        let mut unfinished = unfinished();
        // Another run may clear a new folder away before it is locked.
        let locked = (0..TRIES).find_map(|_| locked_folder(destination).transpose());
        // The message would name the hidden folder, which means nothing to the user.
        let (hidden, lock) = locked.ok_or(io::ErrorKind::ResourceBusy)?.map_err(|error| error.kind())?;
        unfinished.push(hidden.path().into());
        Ok(Self { _lock: lock, hidden, destination: destination.into() })
    }

    /// Where a file is until it is moved.
    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.hidden.path().join(name)
    }

    pub fn create(&self, name: impl AsRef<Path>) -> io::Result<File> {
        let _uninterrupted = unfinished();
        let path = self.path(name);
        make_parent(&path)?;
        File::create(path)
    }

    pub fn write(&self, name: impl AsRef<Path>, bytes: &[u8]) -> io::Result<()> {
        io::Write::write_all(&mut self.create(name)?, bytes)
    }

    /// Takes the `old` files away and moves the `fresh` ones into place, each in order. If one move fails, as for a
    /// file that another program holds open, those before it are undone.
    pub fn commit(&self, old: &[&str], fresh: &[&str]) -> Result<()> {
        let _uninterrupted = unfinished();
        let place = |name: &str| self.destination.join(name);
        let away = old.iter().map(|name| (name, place(name), self.path(format!("{name}.old"))));
        let into_place = fresh.iter().map(|name| (name, self.path(name), place(name)));
        let moves: Vec<_> = away.chain(into_place).collect();
        for (done, (name, from, to)) in moves.iter().enumerate() {
            if let Err(cause) = make_parent(to).and_then(|()| fs::rename(from, to)) {
                for (_, from, to) in moves[..done].iter().rev() {
                    drop(fs::rename(to, from));
                }
                let problem = Problem::new(format!("cannot write `{}`: {cause}", place(name).display()));
                return Err(problem.help("if another program has it open, close it there and run again").into());
            }
        }
        // A subfolder goes with the last of its files.
        for (folder, _) in old.iter().filter_map(|name| name.rsplit_once('/')) {
            drop(fs::remove_dir(place(folder)));
        }
        Ok(())
    }
}

fn make_parent(path: &Path) -> io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)
}

fn lock_file(hidden: &Path) -> io::Result<File> {
    File::options().create(true).write(true).truncate(false).open(hidden.join(LOCK))
}

/// A new hidden folder and its lock, unless it was cleared away meanwhile.
fn locked_folder(destination: &Path) -> io::Result<Option<(TempDir, File)>> {
    let hidden = tempfile::Builder::new().prefix(HIDDEN).tempdir_in(destination)?;
    let lock = match lock_file(hidden.path()) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
        lock => lock?,
    };
    // On a disk without locks no run can take this one either, so nothing is cleared there.
    let is_taken = matches!(lock.try_lock(), Err(TryLockError::WouldBlock));
    Ok((!is_taken && hidden.path().join(LOCK).exists()).then_some((hidden, lock)))
}

/// Removes the hidden folders of runs that were killed.
fn clear_abandoned(destination: &Path) {
    for entry in fs::read_dir(destination).into_iter().flatten().flatten() {
        if entry.file_name().to_string_lossy().starts_with(HIDDEN)
            && entry.file_type().is_ok_and(|it| it.is_dir())
            && let Ok(lock) = lock_file(&entry.path())
            && lock.try_lock().is_ok()
        {
            let _ = fs::remove_dir_all(entry.path());
        }
    }
}

impl Drop for Staging {
    fn drop(&mut self) {
        unfinished().retain(|folder| folder != self.hidden.path());
    }
}

pub(super) fn cannot_write(path: &Path, cause: impl Display) -> Error {
    let problem = Problem::new(format!("cannot write `{}`: {cause}", path.display()));
    problem.help("choose a place that you may write to, and that has room").into()
}

/// Finds out before the work whether [`write_file`] can succeed.
pub(super) fn check_writable(path: &Path) -> Result<()> {
    beside(path).map(drop).map_err(|cause| cannot_write(path, cause))
}

/// Writes one file, whole or not at all.
pub(super) fn write_file(path: &Path, contents: impl AsRef<[u8]>) -> Result<()> {
    let write = || match beside(path)? {
        Some((staging, name)) => {
            staging.write(&name, contents.as_ref())?;
            fs::rename(staging.path(&name), staging.destination.join(&name))
        }
        None => fs::write(path, &contents),
    };
    write().map_err(|cause| cannot_write(path, cause))
}

/// Staging for one file, and its name. A device or a pipe has none: moving a file onto it would destroy it.
fn beside(path: &Path) -> io::Result<Option<(Staging, PathBuf)>> {
    if path.is_dir() {
        return Err(io::ErrorKind::IsADirectory.into());
    }
    if path.exists() && !path.is_file() {
        return Ok(None);
    }
    let path = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
    let (folder, name) = path.parent().zip(path.file_name()).ok_or(io::ErrorKind::InvalidFilename)?;
    fs::create_dir_all(folder)?;
    Ok(Some((Staging::new(folder)?, name.into())))
}
