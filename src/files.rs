//! Where a user's files come from: the disk, or memory. Every input is read through [`Files`].

use std::collections::BTreeMap;
use std::fmt::Debug;
use std::fs;
use std::io::{self, BufReader, ErrorKind, Read};
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use encoding_rs_io::DecodeReaderBytesBuilder;

/// A file system to read input from: the `Disk`, or `MemoryFiles`.
pub(crate) trait Files: Debug + Send + Sync {
    fn open(&self, path: &Path) -> io::Result<Box<dyn Read + '_>>;

    fn file_type(&self, path: &Path) -> io::Result<FileType>;

    /// One name for a file, however it is reached.
    fn true_path(&self, path: &Path) -> io::Result<PathBuf>;

    /// Some of the names in a folder, for a message to suggest.
    fn names_in(&self, folder: &Path) -> Vec<String>;

    /// As UTF-8 without a byte order mark. A file whose mark says UTF-16 is decoded.
    fn open_text(&self, path: &Path) -> io::Result<Box<dyn Read + '_>> {
        let text = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(self.open(path)?);
        Ok(Box::new(BufReader::new(text)))
    }

    fn is(&self, path: &Path, wanted: FileType) -> bool {
        self.file_type(path).is_ok_and(|found| found == wanted)
    }
}

/// Whether a path names a file, a folder or something else.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum FileType {
    File,
    Folder,
    PipeOrDevice,
}

/// The files of this machine. It remembers which were opened, so that no output replaces one.
#[derive(Debug, Default)]
pub(crate) struct Disk {
    /// Each as it was named, with its true path.
    opened: Mutex<BTreeMap<PathBuf, Option<PathBuf>>>,
}

impl Disk {
    fn opened(&self) -> MutexGuard<'_, BTreeMap<PathBuf, Option<PathBuf>>> {
        self.opened.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn was_read(&self, path: &Path) -> bool {
        self.true_path(path).is_ok_and(|path| self.opened().values().flatten().any(|input| *input == path))
    }

    /// The files that were opened, as they were named.
    pub fn inputs(&self) -> Vec<PathBuf> {
        self.opened().keys().cloned().collect()
    }
}

impl Files for Disk {
    fn open(&self, path: &Path) -> io::Result<Box<dyn Read + '_>> {
        let file = fs::File::open(path)?;
        self.opened().insert(path.to_owned(), self.true_path(path).ok());
        Ok(Box::new(file))
    }

    fn file_type(&self, path: &Path) -> io::Result<FileType> {
        Ok(match fs::metadata(path)? {
            found if found.is_file() => FileType::File,
            found if found.is_dir() => FileType::Folder,
            _ => FileType::PipeOrDevice,
        })
    }

    fn true_path(&self, path: &Path) -> io::Result<PathBuf> {
        path.canonicalize()
    }

    fn names_in(&self, folder: &Path) -> Vec<String> {
        let entries = fs::read_dir(Path::new(".").join(folder)).into_iter().flatten();
        entries.take(1000).filter_map(|entry| entry.ok()?.file_name().into_string().ok()).collect()
    }
}

/// Files held in memory, for [`Scenario::load_from`](crate::Scenario::load_from).
#[derive(Debug, Default)]
pub struct MemoryFiles {
    contents: BTreeMap<PathBuf, Vec<u8>>,
    /// The fallback for any path that is not in `contents`.
    beneath: Option<Arc<dyn Files>>,
}

impl MemoryFiles {
    /// Adds a file, such as a scenario or a roster, in place of any at that path.
    pub fn insert(&mut self, path: impl AsRef<Path>, contents: impl Into<Vec<u8>>) {
        self.contents.insert(without_dots(path.as_ref()), contents.into());
    }

    pub(crate) fn over(beneath: Arc<dyn Files>) -> Self {
        Self { contents: BTreeMap::new(), beneath: Some(beneath) }
    }

    fn beneath(&self) -> io::Result<&dyn Files> {
        self.beneath.as_deref().ok_or(ErrorKind::NotFound.into())
    }
}

impl Files for MemoryFiles {
    fn open(&self, path: &Path) -> io::Result<Box<dyn Read + '_>> {
        match self.contents.get(&without_dots(path)) {
            Some(bytes) => Ok(Box::new(bytes.as_slice())),
            None => self.beneath()?.open(path),
        }
    }

    fn file_type(&self, path: &Path) -> io::Result<FileType> {
        let wanted = without_dots(path);
        match self.contents.keys().find(|file| file.starts_with(&wanted)) {
            Some(file) => Ok(if *file == wanted { FileType::File } else { FileType::Folder }),
            None => self.beneath()?.file_type(path),
        }
    }

    fn true_path(&self, path: &Path) -> io::Result<PathBuf> {
        Ok(self.beneath().and_then(|files| files.true_path(path)).unwrap_or_else(|_| without_dots(path)))
    }

    fn names_in(&self, folder: &Path) -> Vec<String> {
        let folder = without_dots(folder);
        let within = self.contents.keys().filter(|file| file.parent() == Some(&folder));
        within.filter_map(|file| Some(file.file_name()?.to_str()?.to_owned())).collect()
    }
}

/// `a/./b/../c` is `a/c`.
fn without_dots(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for part in path.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir if plain.file_name().is_some() => _ = plain.pop(),
            _ => plain.push(part),
        }
    }
    plain
}
