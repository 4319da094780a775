//! Loading a scenario: its files, what they extend, and `--set`.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use indexmap::IndexMap;
use toml::de::{DeTable, DeValue};

use super::convert::{Converter, Item, Rosters};
use super::erasures::Lineage;
use super::header::{self, Header};
use super::names::{self, composed};
use super::tree::{Layer, Table, Value};
use super::{BASE, Check, MAX_VARIANTS, Patch, audit, book, checks, files, stand_ins, syntax};
use crate::error::{Error, Place, Problem, Result, Source};

const MAX_DEPTH: usize = 16;
const SAVE_AS: &str = "UTF-8, which most editors offer under `Save As`, `Encoding`";

/// A scenario with all its layers laid, and its variants ready to lay.
#[derive(Debug, Clone)]
pub(crate) struct Stack {
    pub kind: String,
    /// Where `kind` stands.
    pub place: Place,
    pub title: Option<String>,
    pub trials: Option<u64>,
    pub precision: Option<f64>,
    pub seed: Option<u64>,
    pub checks: Vec<Check>,
    /// The rule tables alone.
    pub base: Table,
    pub variants: Vec<(String, Patch)>,
    pub readings: Vec<Reading>,
    /// Of what one of its files takes from another.
    pub warnings: Vec<Problem>,
}

/// Another way to read the texts.
#[derive(Debug, Clone)]
pub(crate) struct Reading {
    pub name: String,
    pub about: String,
    pub patch: Patch,
}

/// Loads a file, which must be of one of `kinds`, and lays each `PATH=VALUE` of `sets` over it.
pub(crate) fn load(path: &Path, sets: &[String], kinds: &[&str]) -> Result<Stack> {
    if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("csv")) {
        let problem =
            Problem::new(format!("`{}` is a roster, and munus needs a scenario that names it", path.display()));
        let roster = Value::Text(path.display().to_string());
        let lines = format!("kind = \"campaign\"\ncampaign.roster = {roster}");
        return Err(problem.help(format!("save these lines as table.toml, and give that:\n{lines}")).into());
    }
    stack(&files::read(path, SAVE_AS)?, Some(path), sets, kinds)
}

/// As `load`, for a text whose paths are relative to the working folder.
pub(crate) fn load_text(name: &str, text: &str, sets: &[String], kinds: &[&str]) -> Result<Stack> {
    stack(&files::source(name, text)?, None, sets, kinds)
}

fn stack(source: &Arc<Source>, path: Option<&Path>, sets: &[String], kinds: &[&str]) -> Result<Stack> {
    let (printed, readings) = book::open();
    let mut pile = Pile::new(Layer::File);
    pile.readings = readings.into_iter().map(|reading| (reading.name.clone(), reading)).collect();
    pile.add(source, path);
    let mut errors = std::mem::take(&mut pile.errors);
    let sets = errors.keep(Patch::from_sets("--set", sets, Layer::Set));
    // What a broken file failed to say is no further mistake.
    let kind = if pile.broken { None } else { errors.keep(pile.header.kind(kinds, &Place::new(source, 0..0))) };
    pile.check_variants(&mut errors);
    let Some(kind) = kind else { return Err(errors) };

    let warnings = pile.erasures();
    let laid = printed.with(&Patch::of(pile.sheets)).and_then(|rules| stand_ins::lay(rules, &kind));
    let Some(base) = errors.keep(laid.and_then(|rules| rules.with(&sets.unwrap_or_default()))) else {
        return Err(errors);
    };
    let place = pile.header.kind.take().map_or_else(|| Place::new(source, 0..0), |(_, place)| place);
    let Header { title, trials, precision, seed, .. } = pile.header;
    let checks = pile.checks.into_iter().map(|(check, _)| check).collect();
    let variants: Vec<_> = pile.variants.into_iter().map(|(name, sheets)| (name, Patch::of(sheets))).collect();
    let base = base.knowing(variants.iter().map(|(_, patch)| patch));
    if !errors.problems.is_empty() {
        errors.add(audit::typos(&kind, &base, variants.iter().map(|(_, patch)| patch), &errors));
        return Err(errors.in_order());
    }
    let readings = pile.readings.into_values().collect();
    Ok(Stack { kind, place, title, trials, precision, seed, checks, base, variants, readings, warnings })
}

/// A file and all that it extends, lowest first.
pub(super) struct Pile {
    layer: Layer,
    pub header: Header,
    pub sheets: Vec<Table>,
    pub variants: IndexMap<String, Vec<Table>>,
    readings: IndexMap<String, Reading>,
    checks: Vec<(Check, Place)>,
    /// Where each file's `[[checks]]` stand, lowest first.
    checks_places: Vec<Place>,
    /// The files being read, outermost first.
    open: Vec<Option<PathBuf>>,
    /// All that were begun, each with the name that it was read under.
    seen: HashMap<PathBuf, String>,
    pub lineage: Lineage,
    rosters: Rosters,
    errors: Error,
    broken: bool,
}

impl Pile {
    fn new(layer: Layer) -> Self {
        let (header, sheets, variants, readings, checks, open, seen, rosters, errors) = Default::default();
        let (checks_places, lineage) = Default::default();
        Self {
            layer,
            header,
            sheets,
            variants,
            readings,
            checks,
            checks_places,
            open,
            seen,
            lineage,
            rosters,
            errors,
            broken: false,
        }
    }

    /// A file that is to be laid over another.
    pub fn of_file(path: &Path) -> Result<Self> {
        let mut pile = Self::new(Layer::Variant);
        pile.add(&files::read(path, SAVE_AS)?, Some(path));
        std::mem::take(&mut pile.errors).or(pile)
    }

    pub fn of_rule_book(source: &Arc<Source>, document: &DeTable) -> Result<(Table, Vec<Reading>)> {
        let mut pile = Self::new(Layer::RuleBook);
        let sheet = pile.read(source, Path::new(""), document);
        pile.errors.or((sheet, pile.readings.into_values().collect()))
    }

    fn add(&mut self, source: &Arc<Source>, path: Option<&Path>) {
        let Some(document) = self.errors.keep(syntax::parse(source)) else {
            self.broken = true;
            return;
        };
        let (file, folder) = (path.map(identity), path.and_then(Path::parent).unwrap_or(Path::new("")));
        self.seen.extend(file.clone().map(|file| (file, source.name.clone())));
        self.open.push(file.clone());
        let extends = document.get("extends").map_or(&[][..], |item| match item.get_ref() {
            DeValue::Array(items) => items,
            _ => std::slice::from_ref(item),
        });
        for item in extends {
            if !self.errors.is_full()
                && let Err(problem) = self.extend(&source.name, item, folder)
            {
                self.errors.add(problem.at(&Place::new(source, item.span())));
                self.broken = true;
            }
        }
        self.open.pop();
        let sheet = self.read(source, folder, &document);
        self.sheets.push(Table { files: file.into_iter().collect(), ..sheet });
    }

    fn extend(&mut self, child: &str, item: &Item, folder: &Path) -> Result<(), Problem> {
        let name =
            item.get_ref().as_str().ok_or_else(|| Problem::new("`extends` must name a file, or a list of files"))?;
        let path = folder.join(name.trim());
        let file = identity(&path);
        if self.open.iter().flatten().any(|open| *open == file) {
            let problem = Problem::new(format!("`extends` goes round in a circle: `{name}` extends itself"));
            return Err(problem.help("put what the files share in one that extends none of them"));
        }
        if self.open.len() > MAX_DEPTH {
            let problem = Problem::new(format!("`extends` goes deeper than the limit of {MAX_DEPTH} files"));
            return Err(problem.help("name several files in one list: extends = [\"a.toml\", \"b.toml\"]"));
        }
        if !self.seen.contains_key(&file) {
            self.add(&files::read(&path, SAVE_AS)?, Some(&path));
        }
        if let Some(parent) = self.seen.get(&file) {
            self.lineage.extend(child, parent);
        }
        Ok(())
    }

    /// Warnings of the rules and checks that are lost because a file replaces them unawares.
    fn erasures(&self) -> Vec<Problem> {
        let piles = [&self.sheets].into_iter().chain(self.variants.values());
        let rules = piles.flat_map(|sheets| self.lineage.erased_rules(sheets));
        let checks = self.checks_places.split_last().and_then(|(last, earlier)| {
            earlier.iter().rev().find_map(|earlier| self.lineage.erased("the `[[checks]]`", last, earlier))
        });
        rules.chain(checks).collect()
    }

    /// Notes all of a document that is not a rule, and gives its rules.
    fn read(&mut self, source: &Arc<Source>, folder: &Path, document: &DeTable) -> Table {
        let converter = &mut Converter { source, folder, rosters: &mut self.rosters, errors: &mut self.errors };
        self.header.read(document, converter);
        let sheet = converter.sheet(document, self.layer, &header::KEYS);
        for (name, key, rules) in members(document, "variants", "variant", converter) {
            if self.variants.len() == MAX_VARIANTS && !self.variants.contains_key(&name) {
                let problem = Problem::new("there are more variants than the limit of 10,000").at(&key);
                converter.errors.add(problem.help("split them over several scenarios"));
                break;
            }
            let sheet = Table { key, ..converter.sheet(rules, Layer::Variant, &[]) };
            self.variants.entry(name).or_default().push(sheet);
        }
        for (name, _, rules) in members(document, "readings", "reading", converter) {
            let about = rules.get("about").and_then(|about| about.get_ref().as_str()).map(composed).unwrap_or_default();
            let patch = Patch::of(vec![converter.sheet(rules, Layer::Variant, &["about"])]);
            self.readings.insert(name.clone(), Reading { name, about, patch });
        }
        if let Some(item) = document.get("checks") {
            self.checks = checks::read(item, converter);
            self.checks_places.push(Place::new(source, item.span()));
        }
        sheet
    }

    fn check_variants(&self, errors: &mut Error) {
        for (Check { variant, .. }, place) in &self.checks {
            if variant != BASE && !self.variants.contains_key(variant) && !self.broken && !errors.is_full() {
                let known = [BASE].into_iter().chain(self.variants.keys().map(String::as_str));
                errors.add(Problem::new(format!("there is no variant `{variant}`")).at(place).suggest(variant, known));
            }
        }
    }
}

/// One name for a file, however it is reached.
fn identity(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.to_owned())
}

/// Each `[variants.NAME]` or `[readings.NAME]`: its name, where that stands, and its rules.
fn members<'a>(
    document: &'a DeTable<'a>,
    group: &str,
    noun: &str,
    converter: &mut Converter,
) -> Vec<(String, Place, &'a DeTable<'a>)> {
    let no_table = |place: &Place| {
        let problem = Problem::new(format!("a {noun} must be a table with a name")).at(place);
        problem.help(format!("begin each with `[{group}.NAME]`, and set rules under it: mercy.threshold = 6"))
    };
    let Some(item) = document.get(group) else { return Vec::new() };
    let Some(table) = item.get_ref().as_table() else {
        converter.errors.add(no_table(&converter.place(item.span())));
        return Vec::new();
    };
    let mut members = Vec::new();
    for (key, item) in table {
        let (name, place) = (composed(key.get_ref().trim()), converter.place(key.span()));
        let rules = names::check(&name, noun, &place).and_then(|()| match item.get_ref().as_table() {
            Some(_) if name == BASE => Err(Problem::new(format!("a {noun} cannot be named `{BASE}`"))
                .at(&place)
                .help("that is the name of the scenario without any variant; choose another")),
            rules => rules.ok_or_else(|| no_table(&place)),
        });
        members.extend(converter.errors.keep(rules).map(|rules| (name, place, rules)));
    }
    members
}
