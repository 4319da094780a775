//! Finding and reading a user's files.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, BufReader, Read};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::error::{Problem, Source, nearest};

pub(super) const MAX_BYTES: usize = 1_000_000;
/// How a ZIP archive begins.
const ZIP: &[u8] = b"PK\x03\x04";

/// Every file that was opened, as it was named and by its true path, so that no output replaces one.
fn inputs() -> MutexGuard<'static, BTreeMap<PathBuf, Option<PathBuf>>> {
    static INPUTS: Mutex<BTreeMap<PathBuf, Option<PathBuf>>> = Mutex::new(BTreeMap::new());
    INPUTS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Any input, as UTF-8 without a byte order mark. A file whose mark says UTF-16 is decoded.
pub(crate) fn open(path: &Path) -> io::Result<impl Read + use<>> {
    Ok(BufReader::new(DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(open_raw(path)?)))
}

fn open_raw(path: &Path) -> io::Result<File> {
    let file = File::open(path)?;
    inputs().insert(path.to_owned(), fs::canonicalize(path).ok());
    Ok(file)
}

pub(crate) fn was_read(path: &Path) -> bool {
    fs::canonicalize(path).is_ok_and(|path| inputs().values().flatten().any(|input| *input == path))
}

pub(crate) fn as_named() -> Vec<PathBuf> {
    inputs().keys().cloned().collect()
}

/// With `*` and `?` expanded, which the shells of Windows leave to the program. What matches nothing stays as it is.
pub(crate) fn expand(paths: &[PathBuf]) -> Vec<PathBuf> {
    let expand = |path: &PathBuf| {
        let pattern = path.to_str().filter(|text| text.contains(['*', '?']) && !path.exists());
        let matches = pattern.and_then(|pattern| glob::glob(&pattern.replace('[', "[[]")).ok());
        let matches: Vec<PathBuf> = matches.into_iter().flatten().flatten().collect();
        if matches.is_empty() { vec![path.clone()] } else { matches }
    };
    paths.iter().flat_map(expand).collect()
}

/// The text of a file, within the limit on size. `save_as` is what the program that wrote it calls UTF-8.
pub(super) fn read(path: &Path, save_as: &str) -> Result<Arc<Source>, Problem> {
    let name = path.display().to_string();
    let bytes = bytes(path, open).map_err(|error| unreadable(path, &error))?;
    check_size(&name, bytes.len())?;
    match String::from_utf8(bytes) {
        // UTF-16 without a byte order mark passes for UTF-8, but for its zeros.
        Ok(text) if !text.contains('\0') => source(&name, &text),
        _ => Err(Problem::new(format!("`{name}` is not UTF-8 text")).help(format!("save it again as {save_as}"))),
    }
}

/// The bytes of a ZIP archive, which a workbook is, within the limit on size. None for any other file.
pub(super) fn archive(path: &Path) -> Result<Option<Vec<u8>>, Problem> {
    let bytes = bytes(path, open_raw).map_err(|error| unreadable(path, &error))?;
    if !bytes.starts_with(ZIP) {
        return Ok(None);
    }
    check_size(&path.display().to_string(), bytes.len())?;
    Ok(Some(bytes))
}

pub(super) fn source(name: &str, text: &str) -> Result<Arc<Source>, Problem> {
    check_size(name, text.len())?;
    Ok(Source::new(name, text.trim_start_matches('\u{feff}')))
}

fn bytes<R: Read>(path: &Path, open: fn(&Path) -> io::Result<R>) -> io::Result<Vec<u8>> {
    // Merely opening a pipe can wait for ever.
    let metadata = fs::metadata(path)?;
    if !metadata.is_file() {
        let what = if metadata.is_dir() { "a folder" } else { "a pipe or a device" };
        return Err(io::Error::other(format!("it is {what}, not a file")));
    }
    let mut bytes = Vec::new();
    open(path)?.take(MAX_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}

fn check_size(name: &str, size: usize) -> Result<(), Problem> {
    if size > MAX_BYTES {
        let problem = Problem::new(format!("`{name}` is larger than the limit of 1 MB for a file"));
        return Err(problem.help("see that it is the file you mean; a scenario can be split with `extends`"));
    }
    Ok(())
}

fn unreadable(path: &Path, error: &io::Error) -> Problem {
    if error.kind() != io::ErrorKind::NotFound {
        return Problem::new(format!("cannot read `{}`: {error}", path.display()));
    }
    let problem = Problem::new(format!("cannot read `{}`: there is no such file", path.display()));
    match neighbour(path) {
        Some(near) => problem.help(format!("did you mean `{}`?", path.with_file_name(near).display())),
        None => problem.help("a path in a file is relative to that file, and any other to the working folder"),
    }
}

/// A file in the same folder with nearly this name.
fn neighbour(path: &Path) -> Option<String> {
    let wanted = path.file_name()?.to_str()?;
    let folder = fs::read_dir(Path::new(".").join(path.parent()?)).ok()?;
    let mut names: Vec<String> =
        folder.take(1000).filter_map(|file| file.ok()?.file_name().into_string().ok()).collect();
    names.retain(|name| name != wanted);
    names.sort();
    let longer = names.iter().find(|name| name.strip_prefix(wanted).is_some_and(|rest| rest.starts_with('.')));
    longer.cloned().or_else(|| nearest(wanted, &names))
}
