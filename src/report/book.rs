//! The pages of a campaign's book, which `record` writes together with the book's own files.

use std::path::Path;

use super::contents;
use super::ledger::Ledger;
use super::private::PrivateFolders;
use crate::answer::Answer;
use crate::error::Problem;
use crate::files::Disk;

/// Each page with its path within the book. None has the command's flags, among which may be a seed.
pub(crate) fn book_pages(answer: &Answer, disk: &Disk) -> Vec<(String, Vec<u8>)> {
    let command = ["munus", "record"].map(str::to_owned);
    let pages = contents::pages(answer, &command, &PrivateFolders::of(&command, &disk.inputs()));
    pages.into_iter().map(|(path, html)| (path, html.into_bytes())).collect()
}

/// Refuses to start a book over any file but the unchanged output of another command.
pub(crate) fn check_replaceable<'n>(
    folder: &Path,
    names: impl Iterator<Item = &'n String>,
    disk: &Disk,
) -> Result<(), Problem> {
    let earlier = Ledger::read(folder);
    for (name, path) in names.map(|name| (name, folder.join(name))) {
        if path.symlink_metadata().is_ok() && (!earlier.has(name) || disk.was_read(&path)) {
            let problem = Problem::new(format!("`{}` would be lost", path.display()));
            return Err(problem.help("give `--out` another folder, or move the file"));
        }
    }
    Ok(())
}
