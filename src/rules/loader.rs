//! Reading a file and all that it extends.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use indexmap::IndexMap;
use toml::de::{DeTable, DeValue};

use super::book::{HEADER_KEYS, RuleBook};
use super::checks::{self, Check};
use super::convert::{Converter, Item, Rosters};
use super::erasures::Lineage;
use super::header::{self, Header};
use super::patch::{Patch, Reading};
use super::syntax;
use super::tree::{Layer, Table};
use crate::error::{Error, Place, Problem, Result, Source};
use crate::files::Files;
use crate::input;
use crate::names::{self, BASE, composed};

pub(crate) const MAX_VARIANTS: usize = 10_000;
const MAX_DEPTH: usize = 16;
pub(crate) const SAVE_AS: &str = "UTF-8, which most editors offer under `Save As`, `Encoding`";

impl Patch {
    /// The rules of a file and of what it extends, as a variant. Files that the base already has are not laid again.
    pub fn from_file(book: &RuleBook, files: &dyn Files, path: &Path) -> Result<Self> {
        let mut loader = Loader::new(book, files, Layer::Variant);
        loader.add_file(path)?;
        loader.refuse_erasures();
        std::mem::take(&mut loader.errors).or(())?;
        let name = path.display().to_string();
        let variant = loader.variants.values().flatten().find(|variant| variant.key.source.name == name);
        let ignored = variant.map(|variant| {
            let problem = Problem::new(format!("the variants of `{name}` are not played")).at(&variant.key);
            problem.help("of a further file, only the rules count")
        });
        Ok(Self { warnings: ignored.into_iter().collect(), ..Self::of(loader.layers) })
    }
}

/// A reader of a scenario file and all that it `extends`. It collects their rules as layers, lowest first.
pub(super) struct Loader<'b> {
    book: &'b RuleBook,
    files: &'b dyn Files,
    layer: Layer,
    pub header: Header,
    pub layers: Vec<Table>,
    pub variants: IndexMap<String, Vec<Table>>,
    pub readings: IndexMap<String, Reading>,
    pub checks: Vec<(Check, Place)>,
    /// Where each file's `[[checks]]` stand, lowest first.
    checks_places: Vec<Place>,
    /// What is wrong with the last `checks = []`, if anything is.
    erased_checks: Option<Problem>,
    /// The stack of files being read, outermost first, by which a circle of `extends` is found.
    open: Vec<Option<PathBuf>>,
    /// Every file opened so far: its canonical path, and the name that it was read under.
    seen: HashMap<PathBuf, String>,
    lineage: Lineage,
    rosters: Rosters,
    pub errors: Error,
    /// Whether a file could not be read at all.
    pub broken: bool,
    /// The canonical paths of the files that the outermost one directly `extends`.
    pub parents: Vec<PathBuf>,
}

impl<'b> Loader<'b> {
    pub fn new(book: &'b RuleBook, files: &'b dyn Files, layer: Layer) -> Self {
        Self {
            book,
            files,
            layer,
            header: Header::default(),
            layers: Vec::new(),
            variants: IndexMap::new(),
            readings: IndexMap::new(),
            checks: Vec::new(),
            checks_places: Vec::new(),
            erased_checks: None,
            open: Vec::new(),
            seen: HashMap::new(),
            lineage: Lineage::default(),
            rosters: Rosters::new(),
            errors: Error::default(),
            broken: false,
            parents: Vec::new(),
        }
    }

    pub fn add_file(&mut self, path: &Path) -> Result<(), Problem> {
        self.add(&input::read(self.files, path, SAVE_AS)?, Some(path));
        Ok(())
    }

    pub fn add(&mut self, source: &Arc<Source>, path: Option<&Path>) {
        let Some(document) = self.errors.keep(syntax::parse(source)) else {
            self.broken = true;
            return;
        };
        let (file, folder) =
            (path.map(|path| self.identity(path)), path.and_then(Path::parent).unwrap_or(Path::new("")));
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
        let layer = self.read(source, folder, &document);
        self.layers.push(Table { files: file.into_iter().collect(), ..layer });
    }

    fn extend(&mut self, child: &str, item: &Item, folder: &Path) -> Result<(), Problem> {
        let name =
            item.get_ref().as_str().ok_or_else(|| Problem::new("`extends` must name a file, or a list of files"))?;
        let path = folder.join(name.trim());
        let file = self.identity(&path);
        if self.open.iter().flatten().any(|open| *open == file) {
            let problem = Problem::new(format!("`extends` goes round in a circle: `{name}` extends itself"));
            return Err(problem.help("put what the files share in one that extends none of them"));
        }
        if self.open.len() > MAX_DEPTH {
            let problem = Problem::new(format!("`extends` goes deeper than the limit of {MAX_DEPTH} files"));
            return Err(problem.help("name several files in one list: extends = [\"a.toml\", \"b.toml\"]"));
        }
        if self.open.len() == 1 && !self.parents.contains(&file) {
            self.parents.push(file.clone());
        }
        if !self.seen.contains_key(&file) {
            self.add_file(&path)?;
        }
        if let Some(parent) = self.seen.get(&file) {
            self.lineage.extend(child, parent);
        }
        Ok(())
    }

    fn identity(&self, path: &Path) -> PathBuf {
        self.files.true_path(path).unwrap_or_else(|_| path.to_owned())
    }

    /// Refuses the loss of rules and checks that a file replaces unawares.
    pub fn refuse_erasures(&mut self) {
        let base_and_variants = [&self.layers].into_iter().chain(self.variants.values());
        let rules = base_and_variants.flat_map(|layers| self.lineage.erased_rules(self.book, layers));
        self.errors.add(Error { problems: rules.chain(self.erased_checks.take()).collect() });
    }

    /// Notes all of a document that is not a rule, and gives its rules.
    fn read(&mut self, source: &Arc<Source>, folder: &Path, document: &DeTable) -> Table {
        let (rosters, errors) = (&mut self.rosters, &mut self.errors);
        let converter = &mut Converter { book: self.book, source, files: self.files, folder, rosters, errors };
        self.header.read(document, converter);
        let layer = Table { abouts: about(document, converter), ..converter.layer(document, self.layer, &HEADER_KEYS) };
        for (name, key, rules) in members(document, "variants", "variant", converter) {
            if self.variants.len() == MAX_VARIANTS && !self.variants.contains_key(&name) {
                let problem = Problem::new("there are more variants than the limit of 10,000").at(&key);
                converter.errors.add(problem.help("split them over several scenarios"));
                break;
            }
            let layer =
                Table { key, abouts: about(rules, converter), ..converter.layer(rules, Layer::Variant, &["about"]) };
            self.variants.entry(name).or_default().push(layer);
        }
        for (name, _, rules) in members(document, "readings", "reading", converter) {
            let about = about(rules, converter).pop().unwrap_or_default().1;
            let patch = Patch::of(vec![converter.layer(rules, Layer::Variant, &["about"])]);
            self.readings.insert(name.clone(), Reading { name, about, patch });
        }
        if let Some(item) = document.get("checks") {
            let place = Place::new(source, item.span());
            if item.get_ref().as_array().is_some_and(|checks| checks.is_empty()) {
                self.checks.clear();
                self.erased_checks =
                    self.checks_places.iter().find_map(|earlier| self.lineage.erased_checks(&place, earlier));
            } else {
                self.checks.extend(checks::read(item, converter));
                self.checks_places.push(place);
            }
        }
        layer
    }

    pub fn check_variants(&self, errors: &mut Error) {
        for (Check { variant, .. }, place) in &self.checks {
            if variant != BASE && !self.variants.contains_key(variant) && !self.broken && !errors.is_full() {
                let known = [BASE].into_iter().chain(self.variants.keys().map(String::as_str));
                errors.add(Problem::new(format!("there is no variant `{variant}`")).at(place).suggest(variant, known));
            }
        }
    }
}

/// The sentence of a file, a variant or a reading, if it has one, with the name of its source.
fn about(table: &DeTable, converter: &mut Converter) -> Vec<(String, String)> {
    let Some(item) = table.get("about") else { return Vec::new() };
    let text = header::text(item, "about").map_err(|problem| problem.at(&converter.place(item.span())));
    let sentence = converter.errors.keep(text).unwrap_or_default().split_whitespace().collect::<Vec<_>>().join(" ");
    (!sentence.is_empty()).then(|| (converter.source.name.clone(), sentence)).into_iter().collect::<Vec<_>>()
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
