//! The variants that are compared: further files, laid over the first or whole, and `--with`.

use crate::run::scenario::WITH;
use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::error::{Problem, Result};
use crate::rules::Patch;
use crate::rules::tree::{Entry, Layer, Setting, Table, Value};
use crate::run::measure::VariantFigures;
use crate::run::runner::Runner;
use crate::run::scenario::{Scenario, Variant};
use crate::run::study::Study;
use crate::words::some_of;

/// The files after the first.
pub(crate) struct Further<'a> {
    pub paths: &'a [PathBuf],
    /// Each `--set`, which holds for a whole file as it does for the first.
    pub sets: &'a [String],
    /// Whether each is a scenario of its own, or is laid over the first.
    pub whole: bool,
}

/// Further files, then all of `with` as one; and the scenario, knowing of them.
pub(crate) fn variants(
    runner: &Runner,
    scenario: Scenario,
    files: &Further,
    with: &[String],
) -> Result<(Scenario, Vec<Variant>)> {
    let mut taken: HashSet<String> = scenario.variants().chain([Variant::base()]).map(|variant| variant.name).collect();
    if taken.len() == 1 && files.paths.is_empty() && with.is_empty() {
        let problem = Problem::new(format!("`{}` has no variants, so there is nothing to compare", scenario.file()));
        return Err(problem.help("name a second file, or a change such as `--with mercy.threshold=6`").into());
    }
    let together = (!with.is_empty()).then(|| Variant::setting("--with", with)).transpose()?;
    if together.is_some() && !taken.insert(WITH.to_owned()) {
        let problem = Problem::new(format!("`--with` makes the variant `{WITH}`, but the file has one of that name"));
        return Err(problem.help("rename the file's").into());
    }
    let mut variants = Vec::new();
    for path in files.paths {
        let variant = Variant::file(path)?;
        // Where the stem is taken, the path tells them apart.
        let name =
            [variant.name.clone(), path.display().to_string()].into_iter().find(|name| taken.insert(name.clone()));
        variants
            .push(variant.called(&name.ok_or_else(|| Problem::new(format!("`{}` is named twice", path.display())))?));
    }
    variants.extend(together.map(|variant| variant.called(WITH)));
    let scenario = scenario.knowing(&variants);
    for (variant, path) in variants.iter_mut().zip(files.paths) {
        if files.whole {
            let whole = Some(Arc::new(whole(runner, &scenario, path, files.sets)?));
            *variant = Variant { whole, ..Variant::base() }.called(&variant.name);
        } else if let Some(warning) = inherited(&scenario, path, &variant.patch, files.sets) {
            runner.observer.warn(&warning);
        }
    }
    Ok((scenario, variants))
}

/// A further file as a scenario, read for its own mistakes.
fn whole(runner: &Runner, first: &Scenario, path: &Path, sets: &[String]) -> Result<Scenario> {
    let whole = Scenario::load_with(path, sets)?;
    if whole.kind.name() != first.kind.name() {
        let [ours, theirs] = [first, &whole].map(|it| format!("`{}` is a {}", it.file(), it.kind.name()));
        return Err(Problem::new(format!("{ours}, and {theirs}")).help("compare two scenarios of one kind").into());
    }
    Study::new(runner, &whole, whole.options(), Vec::new())?;
    Ok(whole.knowing(&[Variant::file(Path::new(first.file()))?]))
}

/// A warning, if a file that could be played alone plays otherwise for being laid over the first.
fn inherited(first: &Scenario, path: &Path, patch: &Patch, sets: &[String]) -> Option<Problem> {
    let alone = Scenario::load_with(path, sets).ok()?.stack.base;
    let laid = first.stack.base.with(patch).ok()?;
    let paths = laid.settings().into_iter().map(|setting| setting.path.as_str());
    let values = |lines: &[&Setting]| lines.iter().map(|line| line.value.to_string()).collect::<Vec<_>>();
    let is_inherited = |path: &&str| {
        let lines = in_force(&laid, path);
        lines.iter().any(|line| line.layer == Layer::File) && values(&lines) != values(&in_force(&alone, path))
    };
    let kept: Vec<String> = paths.filter(is_inherited).map(|path| format!("`{path}`")).collect();
    let first = first.file();
    let second = path.display();
    let cause = format!("`{second}` is laid over `{first}`, and so keeps its {}", some_of(&kept, 3));
    let help = format!(
        "to compare the two whole files, add `--whole`; if it is meant to build on the first, begin it with \
         `extends = {}`",
        Value::Text(first.to_owned())
    );
    (!kept.is_empty()).then(|| Problem::new(cause).help(help))
}

/// The line that sets a key, and those beneath it that `usual` reaches.
fn in_force<'a>(rules: &'a Table, path: &str) -> Vec<&'a Setting> {
    let mut lines = Vec::new();
    for line in rules.get(path).into_iter().flat_map(Entry::layers).filter_map(Entry::setting) {
        lines.push(&**line);
        let words = |text: &str| text.split(|it: char| !it.is_alphanumeric() && it != '_').any(|word| word == "usual");
        if !matches!(&line.value, Value::Text(text) if words(text)) {
            break;
        }
    }
    lines
}

/// Why a further file may have changed nothing.
pub(super) fn laid_over(study: &Study, asked: &[VariantFigures]) -> Option<String> {
    let runs = &study.runs[study.runs.len() - asked.len()..];
    let is_laid =
        |variant: &Variant| variant.whole.is_none() && variant.flags.first().is_some_and(|it| it == "--variant");
    let (_, idle) = runs.iter().zip(asked).find(|(run, played)| played.unchanged && is_laid(&run.variant))?;
    Some(format!(
        "But {} is laid over {}, and keeps every rule of it that it does not set. To compare the two whole files, \
         add --whole.",
        idle.variant,
        study.scenario.file()
    ))
}
