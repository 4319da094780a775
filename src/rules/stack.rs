//! Loading a scenario: its files, what they extend, and `--set`.

use std::path::Path;
use std::path::PathBuf;
use std::sync::Arc;

use super::book::RuleBook;
use super::checks::Check;
use super::convert::Rosters;
use super::header::Header;
use super::in_force::Rules;
use super::patch::{Patch, Reading};
use super::pile::{Pile, SAVE_AS};
use super::tree::{Layer, Roster, Value};
use super::{audit, files};
use crate::error::{Place, Problem, Result, Source};

/// A scenario with all its layers laid, and its variants ready to lay.
#[derive(Debug, Clone)]
pub(crate) struct Stack {
    /// Where `kind` stands.
    pub place: Place,
    pub title: Option<String>,
    pub trials: Option<u64>,
    pub precision: Option<f64>,
    pub seed: Option<u64>,
    pub checks: Vec<Check>,
    /// The rule tables alone.
    pub base: Rules,
    pub variants: Vec<(String, Patch)>,
    pub readings: Vec<Reading>,
    /// The files that it extends itself, each by its true path.
    pub parents: Vec<PathBuf>,
    /// The rules of all its files, and of `--set`.
    layers: [Patch; 2],
}

impl Stack {
    /// The same without the rules of some of its files. What those extend stays.
    pub fn without(&self, files: &[&PathBuf]) -> Result<Self> {
        let [all, sets] = &self.layers;
        let kept = all.sheets.iter().filter(|sheet| !files.iter().any(|file| sheet.files.contains(file)));
        let rules = Rules::printed(self.base.book, self.base.kind).with(&Patch::of(kept.cloned().collect()))?;
        Ok(Self { base: rules.with_stand_ins().with(sets)?.knowing([all]), ..self.clone() })
    }

    /// Whether a file or one that it extends has a `kind`, and so is a scenario and not just some rules.
    pub fn is_in(book: &RuleBook, path: &Path) -> Result<bool> {
        let mut pile = Pile::new(book, Layer::File);
        pile.add(&files::read(path, SAVE_AS)?, Some(path));
        Ok(pile.header.kind.is_some())
    }

    /// Makes known the endings, rows and types that only the files of another have.
    pub fn learn_from(&mut self, other: &Self) {
        self.base = self.base.clone().knowing([&other.layers[0]]);
    }

    /// Its own file's `about`, if it has all the files of `other`. Else that would tell only part of how they differ.
    pub fn about_beyond(&self, other: &Self) -> Option<&str> {
        self.layers[0].about().filter(|_| other.base.files.iter().all(|file| self.base.files.contains(file)))
    }

    /// What one of its files says of its rules.
    pub fn about(&self, file: &PathBuf) -> Option<&str> {
        Some(&self.layers[0].sheets.iter().find(|sheet| sheet.files.contains(file))?.abouts.last()?.1)
    }
}

/// Loads a file, and lays each `PATH=VALUE` of `sets` over it.
pub(crate) fn load(book: &'static RuleBook, path: &Path, sets: &[String]) -> Result<Stack> {
    if ["csv", "xlsx", "ods"].iter().any(|sheet| path.extension().is_some_and(|it| it.eq_ignore_ascii_case(sheet))) {
        return Err(roster_as_scenario(book, path).into());
    }
    stack(book, &files::read(path, SAVE_AS)?, Some(path), sets, Rosters::new())
}

/// As `load`, for a text whose paths are relative to the working folder.
pub(crate) fn load_text(book: &'static RuleBook, name: &str, text: &str, sets: &[String]) -> Result<Stack> {
    stack(book, &files::source(name, text)?, None, sets, Rosters::new())
}

/// As `load`, for a scenario and its roster that are not yet written. It names the roster as the source does.
pub(crate) fn load_unwritten(book: &'static RuleBook, scenario: &Arc<Source>, roster: &Arc<Source>) -> Result<Stack> {
    let rosters = Rosters::from([(PathBuf::from(&roster.name), Arc::new(Roster::parse(roster)?))]);
    stack(book, scenario, None, &[], rosters)
}

fn roster_as_scenario(book: &RuleBook, path: &Path) -> Problem {
    let roster = Value::Text(path.display().to_string());
    let help = book.rosters().find_map(|(key, group)| {
        let kind = book.kinds.iter().find(|kind| kind.cast.group == group)?.name;
        Some(format!("save these lines as table.toml, and give that:\nkind = \"{kind}\"\n{key} = {roster}"))
    });
    Problem {
        help,
        ..Problem::new(format!("`{}` is a roster, and munus needs a scenario that names it", path.display()))
    }
}

fn stack(
    book: &'static RuleBook,
    source: &Arc<Source>,
    path: Option<&Path>,
    sets: &[String],
    rosters: Rosters,
) -> Result<Stack> {
    let mut pile = Pile::new(book, Layer::File);
    pile.rosters = rosters;
    pile.readings = book.unread_readings().map(|reading| (reading.name.clone(), reading)).collect();
    pile.add(source, path);
    pile.refuse_erasures();
    let mut errors = std::mem::take(&mut pile.errors);
    let sets = errors.keep(Patch::from_sets(book, "--set", sets, Layer::Set));
    let start = Place::new(source, 0..0);
    // What a broken file failed to say is no further mistake.
    let kind = if pile.broken { None } else { errors.keep(pile.header.kind(book, &start)) };
    pile.check_variants(&mut errors);
    let Some(kind) = kind else { return Err(errors) };

    let layers = [Patch::of(pile.sheets), sets.unwrap_or_default()];
    let laid = Rules::printed(book, kind).with(&layers[0]).map(Rules::with_stand_ins);
    let Some(base) = errors.keep(laid.and_then(|rules| rules.with(&layers[1]))) else {
        return Err(errors);
    };
    let place = pile.header.kind.take().map_or(start, |(_, place)| place);
    let Header { title, trials, precision, seed, .. } = pile.header;
    let checks = pile.checks.into_iter().map(|(check, _)| check).collect();
    let variants: Vec<_> = pile.variants.into_iter().map(|(name, sheets)| (name, Patch::of(sheets))).collect();
    let base = base.knowing(variants.iter().map(|(_, patch)| patch));
    if !errors.problems.is_empty() {
        let patches: Vec<&Patch> = variants.iter().map(|(_, patch)| patch).collect();
        errors.add(audit::typos(&base, &patches, &errors));
        return Err(errors.in_order());
    }
    let readings = pile.readings.into_values().collect();
    Ok(Stack { place, title, trials, precision, seed, checks, base, variants, readings, parents: pile.parents, layers })
}
