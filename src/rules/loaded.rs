//! Loading a scenario: its files, what they extend, and `--set`.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::audit;
use super::book::RuleBook;
use super::checks::Check;
use super::header::Header;
use super::in_force::Rules;
use super::loader::{Loader, SAVE_AS};
use super::patch::{Patch, Reading};
use super::tree::{Layer, Table, Value};
use crate::error::{Place, Problem, Result, Source};
use crate::files::Files;
use crate::input;

/// A scenario as read from its files and `--set`: its header, checks, base rules and a patch for each variant.
#[derive(Debug, Clone)]
pub(crate) struct LoadedScenario {
    /// The position of the `kind` key, for errors.
    pub place: Place,
    pub header: Header,
    pub checks: Vec<Check>,
    /// The rules in force when no variant is applied.
    pub base: Rules,
    pub variants: Vec<(String, Patch)>,
    pub readings: Vec<Reading>,
    /// The canonical paths of the files that it directly `extends`.
    pub parents: Vec<PathBuf>,
    /// Where its files came from, and where any further ones do.
    pub files: Arc<dyn Files>,
    /// The rules of all its files.
    pub(super) written: Patch,
    /// The rules of `--set`.
    pub(super) sets: Patch,
}

impl LoadedScenario {
    /// The same without the rules of some of its files. What those extend stays.
    pub fn without(&self, files: &[&PathBuf]) -> Result<Self> {
        let kept = self.written.layers.iter().filter(|layer| !files.iter().any(|file| layer.files.contains(file)));
        let base = Rules::new(self.base.book, self.base.kind, &Patch::of(kept.cloned().collect()), &self.sets)?;
        Ok(Self { base: base.knowing([&self.written]), ..self.clone() })
    }

    /// Whether a file or one that it extends has a `kind`, and so is a scenario and not just some rules.
    pub fn is_in(book: &RuleBook, files: &dyn Files, path: &Path) -> Result<bool> {
        let mut loader = Loader::new(book, files, Layer::File);
        loader.add_file(path)?;
        Ok(loader.header.kind.is_some())
    }

    /// Makes known the endings, rows and types that only the files of another have.
    pub fn learn_from(&mut self, other: &Self) {
        self.base = self.base.clone().knowing([&other.written]);
    }

    /// Its own file's `about`, if it has all the files of `other`. Else that would tell only part of how they differ.
    pub fn about_beyond(&self, other: &Self) -> Option<&str> {
        self.written.about().filter(|_| other.base.files.iter().all(|file| self.base.files.contains(file)))
    }

    /// What one of its files says of its rules.
    pub fn about(&self, file: &PathBuf) -> Option<&str> {
        Some(&self.written.layers.iter().find(|layer| layer.files.contains(file))?.abouts.last()?.1)
    }
}

/// Loads a file, and lays each `PATH=VALUE` of `sets` over it.
pub(crate) fn load(
    book: &'static RuleBook,
    files: Arc<dyn Files>,
    path: &Path,
    sets: &[String],
) -> Result<LoadedScenario> {
    if ["csv", "xlsx", "ods"].iter().any(|ending| path.extension().is_some_and(|it| it.eq_ignore_ascii_case(ending))) {
        return Err(roster_as_scenario(book, path).into());
    }
    load_source(book, &input::read(&*files, path, SAVE_AS)?, Some(path), files, sets)
}

/// As `load`, for a text whose paths are relative to the working folder.
pub(crate) fn load_text(
    book: &'static RuleBook,
    files: Arc<dyn Files>,
    name: &str,
    text: &str,
    sets: &[String],
) -> Result<LoadedScenario> {
    load_source(book, &input::source(name, text)?, None, files, sets)
}

fn roster_as_scenario(book: &RuleBook, path: &Path) -> Problem {
    let roster = Value::Text(path.display().to_string());
    let help = book.rosters().find_map(|(key, group)| {
        let kind = book.kinds.iter().find(|kind| kind.cast.group == group)?.name;
        Some(format!("save these lines as table.toml, and give that:\nkind = \"{kind}\"\n{key} = {roster}"))
    });
    let cause = format!("`{}` is a roster, and munus needs a scenario that names it", path.display());
    Problem { cause, place: None, help }
}

fn load_source(
    book: &'static RuleBook,
    source: &Arc<Source>,
    path: Option<&Path>,
    files: Arc<dyn Files>,
    sets: &[String],
) -> Result<LoadedScenario> {
    let mut loader = Loader::new(book, &*files, Layer::File);
    for reading in &book.readings {
        let patch = Patch::of(reading.patch.layers.iter().map(Table::unread_copy).collect());
        loader.readings.insert(reading.name.clone(), Reading { patch, ..reading.clone() });
    }
    loader.add(source, path);
    loader.refuse_erasures();
    let mut errors = std::mem::take(&mut loader.errors);
    let sets = errors.keep(Patch::from_sets(book, &*files, "--set", sets, Layer::Set));
    let start = Place::new(source, 0..0);
    // What a broken file failed to say is no further mistake.
    let kind = if loader.broken { None } else { errors.keep(loader.header.kind(book, &start)) };
    loader.check_variants(&mut errors);
    let Some(kind) = kind else { return Err(errors) };

    let (written, sets) = (Patch::of(loader.layers), sets.unwrap_or_default());
    let Some(base) = errors.keep(Rules::new(book, kind, &written, &sets)) else { return Err(errors) };
    let place = loader.header.kind.as_ref().map_or(start, |(_, place)| place.clone());
    let checks = loader.checks.into_iter().map(|(check, _)| check).collect();
    let variants: Vec<_> = loader.variants.into_iter().map(|(name, layers)| (name, Patch::of(layers))).collect();
    let base = base.knowing(variants.iter().map(|(_, patch)| patch));
    if !errors.problems.is_empty() {
        let patches: Vec<&Patch> = variants.iter().map(|(_, patch)| patch).collect();
        errors.add(audit::typos(&base, &patches, &errors));
        return Err(errors.in_order());
    }
    let (header, readings, parents) = (loader.header, loader.readings.into_values().collect(), loader.parents);
    Ok(LoadedScenario { place, header, checks, base, variants, readings, parents, files, written, sets })
}
