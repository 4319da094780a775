//! Which files of a folder munus wrote, so that it replaces those and leaves all others alone.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;

pub(super) const NAME: &str = ".munus-files";
const WHOLE: u64 = u64::MAX;

/// The files that munus wrote in an `--out` folder, and so may replace: each one's name, to its checksum and length.
#[derive(Default)]
pub(super) struct Ledger(BTreeMap<String, String>);

impl Ledger {
    /// The files that an earlier run wrote in `folder`, and that nobody has changed since.
    pub fn read(folder: &Path) -> Self {
        let text = fs::read_to_string(folder.join(NAME)).unwrap_or_default();
        let entries = text.lines().filter_map(|line| line.split_once(' '));
        let inside = entries.filter(|(_, name)| is_inside(folder, name));
        let unchanged = inside.filter(|(then, name)| is_unchanged(folder, name, then).unwrap_or(false));
        Self(unchanged.map(|(stamp, name)| (name.into(), stamp.into())).collect())
    }

    pub fn add(&mut self, name: &str, path: &Path) -> io::Result<()> {
        self.0.insert(name.into(), stamp(path, WHOLE)?);
        Ok(())
    }

    pub fn has(&self, name: &str) -> bool {
        self.0.contains_key(name)
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str)
    }

    pub fn text(&self) -> String {
        self.0.iter().map(|(name, stamp)| format!("{stamp} {name}\n")).collect()
    }
}

/// Whether a path leads only downwards from a folder, and through no link.
fn is_inside(folder: &Path, name: &str) -> bool {
    let is_plain = |part: &str| Path::new(part).file_name() == Some(part.as_ref());
    name.split('/').all(is_plain) && name.match_indices('/').all(|(end, _)| !folder.join(&name[..end]).is_symlink())
}

/// A checksum of a file's first bytes, up to `most`, and its length.
fn stamp(path: &Path, most: u64) -> io::Result<String> {
    let about = fs::symlink_metadata(path)?;
    if !about.is_file() {
        return Err(io::ErrorKind::InvalidInput.into());
    }
    let mut file = File::open(path)?.take(most);
    let mut checksum = crc32fast::Hasher::new();
    let mut buffer = vec![0; 1 << 16];
    while let length @ 1.. = file.read(&mut buffer)? {
        checksum.update(&buffer[..length]);
    }
    Ok(format!("{:08x}-{}", checksum.finalize(), about.len()))
}

fn is_unchanged(folder: &Path, name: &str, then: &str) -> io::Result<bool> {
    let path = folder.join(name);
    if stamp(&path, WHOLE)? == then {
        return Ok(true);
    }
    // A stamp of munus 0.1.0 covers only the first megabyte, so the file's date must vouch for the rest.
    let date = |path: &Path| fs::metadata(path)?.modified();
    Ok(stamp(&path, 1 << 20)? == then && date(&path)? <= date(&folder.join(NAME))?)
}
