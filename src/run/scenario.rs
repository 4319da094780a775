//! A scenario, loaded and ready to play.

use std::path::Path;
use std::sync::Arc;

use super::options::{Effort, RunOptions};
use crate::answer::results::{BASE, VariantLabels};
use crate::error::{Error, Result};
use crate::files::{Disk, Files, MemoryFiles};
use crate::games::{KINDS, RULE_BOOK};
use crate::play::game::Game;
use crate::play::kind::Kind;
use crate::rules::tree::Layer;
use crate::rules::{self, LoadedScenario, Patch};

const DEFAULT_SEED: u64 = 1;
/// The variant that all `--with` make together.
pub(crate) const WITH: &str = "with";

/// A scenario file laid over the rule book. The crate's front page has an example.
#[derive(Debug, Clone)]
pub struct Scenario {
    pub(crate) loaded: LoadedScenario,
    pub(crate) kind: &'static Kind,
    /// The file and the `--set` flags that it was loaded from.
    pub(crate) origin: Vec<String>,
}

/// The scenario with some rules changed.
#[derive(Debug, Clone)]
pub(crate) struct Variant {
    pub name: String,
    pub patch: Patch,
    /// The flags that make `munus replay` play it.
    pub flags: Vec<String>,
    /// A separate scenario to play in place of the base.
    pub whole: Option<Arc<Scenario>>,
    /// The `about` text of its file or table.
    pub about: Option<String>,
    /// What munus calls it, if it is of munus's own making.
    pub label: Option<&'static str>,
}

impl Scenario {
    /// Reads a scenario file and those that it extends.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        Self::load_with(Arc::new(Disk::default()), path.as_ref(), &[])
    }

    /// The same from files in memory. Nothing is looked for on the disk.
    pub fn load_from(files: MemoryFiles, path: impl AsRef<Path>) -> Result<Self, Error> {
        Self::load_with(Arc::new(files), path.as_ref(), &[])
    }

    /// Reads a scenario from its text. Paths in it are relative to the working folder.
    pub fn parse(text: &str) -> Result<Self, Error> {
        let name = "scenario";
        Ok(Self::of(rules::load_text(&RULE_BOOK, Arc::new(Disk::default()), name, text, &[])?, vec![name.to_owned()]))
    }

    /// Plays this many trials of each variant, whatever the file says.
    #[must_use]
    pub fn trials(mut self, trials: u64) -> Self {
        (self.loaded.header.trials, self.loaded.header.precision) = (Some(trials), None);
        self
    }

    /// Plays on these dice, whatever the file says.
    #[must_use]
    pub fn seed(mut self, seed: u64) -> Self {
        self.loaded.header.seed = Some(seed);
        self
    }

    pub(crate) fn load_with(files: Arc<dyn Files>, path: &Path, sets: &[String]) -> Result<Self> {
        let origin = [path.display().to_string()].into_iter().chain(flagged("--set", sets)).collect();
        Ok(Self::of(rules::load(&RULE_BOOK, files, path, sets)?, origin))
    }

    /// For a question that needs no file: the rule book, as a scenario of this kind plays it.
    pub(crate) fn of_rule_book(files: Arc<dyn Files>, kind: &Kind, sets: &[String]) -> Result<Self> {
        let name = "the rule book";
        let text = format!("kind = '{}'", kind.name());
        let origin = [name.to_owned()].into_iter().chain(flagged("--set", sets)).collect();
        Ok(Self::of(rules::load_text(&RULE_BOOK, files, name, &text, sets)?, origin))
    }

    fn of(loaded: LoadedScenario, origin: Vec<String>) -> Self {
        let kind = kind_named(loaded.base.kind.name).expect("the loader admits only listed kinds");
        Self { loaded, kind, origin }
    }

    pub(crate) fn file(&self) -> &str {
        &self.origin[0]
    }

    pub(crate) fn files(&self) -> &dyn Files {
        &*self.loaded.files
    }

    /// Each `PATH=VALUE` of `--set`.
    pub(super) fn sets(&self) -> Vec<String> {
        self.origin[1..].chunks(2).map(|flag| flag[1].clone()).collect()
    }

    /// How the file asks to be played.
    pub(crate) fn options(&self) -> RunOptions {
        self.options_or(self.kind.trials)
    }

    /// The same, for a command that plays dozens of variants of its own.
    pub(crate) fn options_for_many(&self) -> RunOptions {
        self.options_or(self.kind.trials_for_many)
    }

    fn options_or(&self, trials: u64) -> RunOptions {
        let trials = Effort::Trials(self.loaded.header.trials.unwrap_or(trials));
        let effort = self.loaded.header.precision.map_or(trials, Effort::Precision);
        let names_trials = self.loaded.header.trials.is_some();
        RunOptions { seed: self.loaded.header.seed.unwrap_or(DEFAULT_SEED), effort, names_trials, metrics: Vec::new() }
    }

    /// The variants that the file names.
    pub(crate) fn variants(&self) -> impl Iterator<Item = Variant> {
        self.loaded.variants.iter().map(|(name, patch)| Variant::named(name, patch.clone()))
    }

    /// Whether the file or the rule book gives a variant or a reading this name.
    pub(crate) fn names(&self, variant: &str) -> bool {
        let LoadedScenario { variants, readings, .. } = &self.loaded;
        variant == BASE
            || variants.iter().any(|(name, _)| name == variant)
            || readings.iter().any(|it| it.name == variant)
    }

    /// Makes known the endings, rows and types that only these variants have, so that metrics line up.
    pub(crate) fn knowing(mut self, variants: &[Variant]) -> Self {
        self.loaded.base = self.loaded.base.knowing(variants.iter().map(|variant| &variant.patch));
        for whole in variants.iter().filter_map(|variant| variant.whole.as_deref()) {
            self.loaded.learn_from(&whole.loaded);
        }
        self
    }

    pub(crate) fn build(&self, variant: &Variant) -> Result<Box<dyn Game>> {
        let scenario = variant.whole.as_deref().unwrap_or(self);
        (self.kind.build)(&scenario.loaded.base.with(&variant.patch)?)
    }
}

impl Variant {
    pub fn base() -> Self {
        Self {
            name: BASE.to_owned(),
            patch: Patch::default(),
            flags: Vec::new(),
            whole: None,
            about: None,
            label: None,
        }
    }

    /// One that the file or the rule book names.
    pub fn named(name: &str, patch: Patch) -> Self {
        let (flags, about) = (vec!["--variant".to_owned(), name.to_owned()], patch.about().map(str::to_owned));
        Self { name: name.to_owned(), patch, flags, about, ..Self::base() }
    }

    /// Each `PATH=VALUE` that came from `flag`, and named by them.
    pub fn setting(files: &dyn Files, flag: &str, sets: &[impl ToString]) -> Result<Self> {
        let sets: &[String] = &sets.iter().map(ToString::to_string).collect::<Vec<_>>();
        let patch = Patch::from_sets(&RULE_BOOK, files, flag, sets, Layer::Variant)?;
        Ok(Self { name: sets.join(","), patch, flags: flagged("--with", sets).collect(), ..Self::base() })
    }

    pub fn called(self, name: &str) -> Self {
        Self { name: name.to_owned(), ..self }
    }

    /// What to call it, if there is more to say than its name.
    pub fn in_words(&self) -> Option<String> {
        let sets: Vec<_> =
            self.flags.chunks(2).filter(|flag| flag[0] == "--with").map(|flag| flag[1].as_str()).collect();
        let typed = (self.name == WITH && !sets.is_empty()).then(|| crate::words::listed(&sets));
        self.label.map(str::to_owned).or(self.about.as_deref().map(VariantLabels::quoted)).or(typed)
    }

    pub fn is_base(&self) -> bool {
        self.name == BASE
    }
}

pub(super) fn kind_named(name: &str) -> Option<&'static Kind> {
    KINDS.iter().copied().find(|kind| kind.name() == name)
}

fn flagged(flag: &str, values: &[String]) -> impl Iterator<Item = String> {
    values.iter().flat_map(move |value| [flag.to_owned(), value.clone()])
}
