//! Reading a scenario or a sheet whole, within the limit on size, and saying why that fails.

use std::io::{self, Read};
use std::path::Path;
use std::sync::Arc;

use crate::error::{Problem, Source, nearest};
use crate::files::{FileType, Files};

pub(crate) const MAX_BYTES: usize = 1_000_000;
/// How the problem of a missing file ends.
pub(crate) const NO_SUCH_FILE: &str = "there is no such file";
/// How a ZIP archive begins.
const ZIP: &[u8] = b"PK\x03\x04";

/// The text of a file, within the limit on size. `save_as` is what the program that wrote it calls UTF-8.
pub(crate) fn read(files: &dyn Files, path: &Path, save_as: &str) -> Result<Arc<Source>, Problem> {
    let name = path.display().to_string();
    let bytes = bytes(files, path, || files.open_text(path))?;
    check_size(&name, bytes.len())?;
    match String::from_utf8(bytes) {
        // UTF-16 without a byte order mark passes for UTF-8, but for its zeros.
        Ok(text) if !text.contains('\0') => source(&name, &text),
        _ => Err(Problem::new(format!("`{name}` is not UTF-8 text")).help(format!("save it again as {save_as}"))),
    }
}

/// The bytes of a ZIP archive, which a workbook is, within the limit on size. None for any other file.
pub(crate) fn archive(files: &dyn Files, path: &Path) -> Result<Option<Vec<u8>>, Problem> {
    let bytes = bytes(files, path, || files.open(path))?;
    if !bytes.starts_with(ZIP) {
        return Ok(None);
    }
    check_size(&path.display().to_string(), bytes.len())?;
    Ok(Some(bytes))
}

pub(crate) fn source(name: &str, text: &str) -> Result<Arc<Source>, Problem> {
    check_size(name, text.len())?;
    Ok(Source::new(name, text.trim_start_matches('\u{feff}')))
}

fn bytes<R: Read>(files: &dyn Files, path: &Path, open: impl Fn() -> io::Result<R>) -> Result<Vec<u8>, Problem> {
    let mut bytes = Vec::new();
    // Merely opening a pipe can wait for ever.
    let read = files.file_type(path).and_then(|found| match found {
        FileType::File => open()?.take(MAX_BYTES as u64 + 1).read_to_end(&mut bytes),
        FileType::Folder => Err(io::Error::other("it is a folder, not a file")),
        FileType::PipeOrDevice => Err(io::Error::other("it is a pipe or a device, not a file")),
    });
    read.map(|_| bytes).map_err(|error| unreadable(files, path, &error))
}

fn check_size(name: &str, size: usize) -> Result<(), Problem> {
    if size > MAX_BYTES {
        let problem = Problem::new(format!("`{name}` is larger than the limit of 1 MB for a file"));
        return Err(problem.help("see that it is the file you mean; a scenario can be split with `extends`"));
    }
    Ok(())
}

fn unreadable(files: &dyn Files, path: &Path, error: &io::Error) -> Problem {
    if error.kind() != io::ErrorKind::NotFound {
        return Problem::new(format!("cannot read `{}`: {error}", path.display()));
    }
    let problem = Problem::new(format!("cannot read `{}`: {NO_SUCH_FILE}", path.display()));
    match neighbour(files, path) {
        Some(near) => problem.help(format!("did you mean `{}`?", path.with_file_name(near).display())),
        None => problem.help("a path in a file is relative to that file, and any other to the working folder"),
    }
}

/// A file in the same folder with nearly this name.
fn neighbour(files: &dyn Files, path: &Path) -> Option<String> {
    let wanted = path.file_name()?.to_str()?;
    let mut names = files.names_in(path.parent()?);
    names.retain(|name| name != wanted);
    names.sort();
    let longer = names.iter().find(|name| name.strip_prefix(wanted).is_some_and(|rest| rest.starts_with('.')));
    longer.cloned().or_else(|| nearest(wanted, &names))
}
