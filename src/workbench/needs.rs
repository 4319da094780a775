//! The files that a scenario needs. A browser gives files without their folders, so each is found by its bare name.

use std::io::Read;
use std::path::{Path, PathBuf};

use toml::{Table, Value};

use crate::error::{Problem, Result};
use crate::files::{FileType, Files, MemoryFiles};
use crate::games::RULE_BOOK;
use crate::input;
use crate::names::composed;
use crate::rules::SAVE_AS;
use crate::rules::shape::Shape;

/// The loader refuses a deeper chain of `extends` in its own words.
const MAX_DEPTH: usize = 20;
pub(super) const MAX_FILES: usize = 100;

#[derive(Default)]
pub(super) struct Needs {
    /// As the scenario gives or inherits it.
    pub kind: Option<String>,
    /// Whether a file that it extends is missing.
    pub lacks_a_parent: bool,
    /// Where each file is looked for, the scenario's own first.
    paths: Vec<PathBuf>,
}

fn bare_name(path: &str) -> String {
    composed(path.rsplit(['/', '\\']).next().unwrap_or(path))
}

pub(super) fn is_same_file(one: &str, other: &str) -> bool {
    bare_name(one).to_lowercase() == bare_name(other).to_lowercase()
}

/// Finds what a file needs, and puts each that is among `files` where the loader will look for it.
pub(super) fn follow(files: &mut MemoryFiles, name: &str) -> Result<Needs> {
    let mut needs = Needs { paths: vec![name.into()], ..Needs::default() };
    needs.read(files, Path::new(name), 0)?;
    Ok(needs)
}

/// Notes the rosters that some rules name.
fn note_rosters<'a>(rules: &'a Table, shape: Shape, rosters: &mut Vec<&'a str>) {
    for (key, value) in rules {
        match (RULE_BOOK.child(shape, key), value) {
            (Shape::Roster(_), Value::String(name)) => rosters.push(name),
            (_, Value::Table(overlays)) if key == "variants" || key == "readings" => {
                for overlay in overlays.values().filter_map(Value::as_table) {
                    note_rosters(overlay, Shape::Root, rosters);
                }
            }
            (shape, Value::Table(inner)) => note_rosters(inner, shape, rosters),
            _ => {}
        }
    }
}

impl Needs {
    /// Whether a file is needed, other than the scenario itself.
    pub fn includes(&self, name: &str) -> bool {
        self.paths[1..].iter().any(|path| is_same_file(&path.to_string_lossy(), name))
    }

    /// A file that is missing or is not TOML needs nothing: the loader will say what is wrong with it.
    fn read(&mut self, files: &mut MemoryFiles, path: &Path, depth: usize) -> Result<()> {
        let source = input::read(files, path, SAVE_AS).ok().filter(|_| depth < MAX_DEPTH);
        let Some(rules) = source.and_then(|source| source.text.parse::<Table>().ok()) else { return Ok(()) };
        let folder = path.parent().unwrap_or(Path::new(""));
        let extends =
            rules.get("extends").map_or(&[][..], |it| it.as_array().map_or(std::slice::from_ref(it), Vec::as_slice));
        for name in extends.iter().filter_map(Value::as_str) {
            let path = folder.join(name.trim());
            if self.place(files, &path)? {
                self.lacks_a_parent |= !files.is(&path, FileType::File);
                self.read(files, &path, depth + 1)?;
            }
        }
        let mut rosters = Vec::new();
        note_rosters(&rules, Shape::Root, &mut rosters);
        for name in rosters {
            self.place(files, &folder.join(name.trim()))?;
        }
        if let Some(kind) = rules.get("kind") {
            self.kind = Some(kind.as_str().unwrap_or_default().to_owned());
        }
        Ok(())
    }

    /// Puts the file of this bare name at a path, and says whether the path is new.
    fn place(&mut self, files: &mut MemoryFiles, path: &Path) -> Result<bool> {
        let path = files.true_path(path).unwrap_or_else(|_| path.to_owned());
        let wanted = path.to_string_lossy().into_owned();
        if self.paths.contains(&path) {
            return Ok(false);
        }
        if let Some(twin) = self.paths.iter().find(|other| is_same_file(&other.to_string_lossy(), &wanted)) {
            let cause = format!("`{}` and `{wanted}` have one name, and this page cannot see folders", twin.display());
            return Err(Problem::new(cause).help("rename one of the files, and name it so in the text").into());
        }
        if self.paths.len() > MAX_FILES {
            let problem = Problem::new(format!("the scenario needs more than this page's limit of {MAX_FILES} files"));
            return Err(problem.help("put the rules of several in one").into());
        }
        let mut found = files.names_in(Path::new(""));
        found.retain(|name| is_same_file(name, &wanted));
        found.sort_by_key(|name| bare_name(name) != bare_name(&wanted));
        let mut bytes = Vec::new();
        if let Some(name) = found.first()
            && files.open(Path::new(name)).and_then(|mut file| file.read_to_end(&mut bytes)).is_ok()
        {
            files.insert(&path, bytes);
        }
        self.paths.push(path);
        Ok(true)
    }
}
