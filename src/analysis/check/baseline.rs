//! The figures of an earlier run, which `max_change` measures from.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use serde::Deserialize;

use crate::answer::results::Estimate;
use crate::error::{Problem, Result};
use crate::files::FileType;
use crate::run::scenario::Scenario;
use crate::stats::variant_stats::Interval;

const REMEDY: &str = "make one with `munus run FILE --format json > baseline.json`";

/// The figures of an earlier run, read from the file of `--baseline`, from which a check's `max_change` measures.
#[derive(Debug)]
pub(crate) struct Baseline {
    name: String,
    /// The canonical path of its file. None if that file holds several scenarios' figures.
    path: Option<PathBuf>,
    /// The scenario file that it was read for, as typed.
    scenario: String,
    scenario_path: Option<PathBuf>,
    /// Each figure, by the names of its variant and metric.
    figures: HashMap<(String, String), Interval>,
}

/// What a baseline needs of a run's JSON.
#[derive(Deserialize)]
struct SavedResults {
    kind: String,
    metrics: Vec<Estimate>,
}

impl Baseline {
    /// Reads the JSON of `run` or `check`. In a folder, a scenario's baseline is the file named after it.
    pub fn read(path: &Path, scenario: &Scenario) -> Result<Self> {
        let (files, kind) = (scenario.files(), scenario.loaded.base.kind.name);
        let own = Path::new(scenario.file()).with_extension("json");
        let own = path.join(own.file_name().unwrap_or_default());
        let path = if files.is(path, FileType::Folder) { &own } else { path };
        let name = path.display().to_string();
        let wrong = |cause: String| Problem::new(format!("cannot use the baseline `{name}`: {cause}")).help(REMEDY);
        let file = files.open_text(path).map_err(|error| wrong(error.to_string()))?;
        let saved: SavedResults = serde_json::from_reader(file).map_err(|error| wrong(error.to_string()))?;

        let prefix = qualified(scenario.file(), "");
        let is_shared = saved.metrics.iter().any(|row| row.variant.starts_with(&prefix));
        if !is_shared && saved.kind != kind {
            return Err(wrong(format!("it is of a {}, and `{}` is a {kind}", saved.kind, scenario.file())).into());
        }
        let entry = |row: Estimate| {
            let variant = if is_shared { row.variant.strip_prefix(&prefix)?.to_owned() } else { row.variant };
            let (low, high) = (row.low.unwrap_or(f64::NEG_INFINITY), row.high.unwrap_or(f64::INFINITY));
            Some(((variant, row.metric), Interval::new(row.value?, low, high)))
        };
        let figures = saved.metrics.into_iter().filter_map(entry).collect();
        let [path, scenario_path] = [path, Path::new(scenario.file())].map(|path| files.true_path(path).ok());
        let path = path.filter(|_| !is_shared);
        Ok(Self { figures, name, path, scenario: scenario.file().to_owned(), scenario_path })
    }

    /// Refuses to measure two scenarios from the figures of one.
    pub fn check_apart(&self, earlier: &[Self]) -> Result<(), Problem> {
        let shares_it =
            |it: &&Self| self.path.is_some() && it.path == self.path && it.scenario_path != self.scenario_path;
        let Some(other) = earlier.iter().find(shares_it) else { return Ok(()) };
        let cause = format!("`{}` and `{}` would both be measured from `{}`", other.scenario, self.scenario, self.name);
        Err(Problem::new(cause).help(
            "give `--baseline` a folder with a NAME.json for each NAME.toml; check two files of one name in two \
             commands, or rename one",
        ))
    }

    pub(super) fn figure(&self, variant: &str, metric: &str) -> Result<Interval, Problem> {
        self.figures.get(&(variant.to_owned(), metric.to_owned())).copied().ok_or_else(|| {
            Problem::new(format!("the baseline `{}` has no figure for `{metric}` of `{variant}`", self.name))
                .help(REMEDY)
        })
    }
}

/// How a check of several files names their variants.
pub(super) fn qualified(file: &str, variant: &str) -> String {
    format!("{file}:{variant}")
}
