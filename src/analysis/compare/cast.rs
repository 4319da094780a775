//! The variants that are compared: further files, laid over the first or whole, and `--with`.

use std::collections::HashSet;
use std::path::PathBuf;

use crate::error::{Problem, Result};
use crate::run::further;
use crate::run::runner::Runner;
use crate::run::scenario::{Scenario, Variant, WITH};
use crate::run::study::Study;

/// The files after the first.
pub(crate) struct Further<'a> {
    pub paths: &'a [PathBuf],
    /// Whether each must be a scenario of its own.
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
    let together = (!with.is_empty()).then(|| Variant::setting(scenario.files(), "--with", with)).transpose()?;
    if together.is_some() && !taken.insert(WITH.to_owned()) {
        let problem = Problem::new(format!("`--with` makes the variant `{WITH}`, but the file has one of that name"));
        return Err(problem.help("rename the file's").into());
    }
    let mut variants = Vec::new();
    for path in files.paths {
        let variant = if files.whole { further::whole(&scenario, path) } else { further::variant(&scenario, path) }?;
        // Where the stem is taken, the path tells them apart.
        let name =
            [variant.name.clone(), path.display().to_string()].into_iter().find(|name| taken.insert(name.clone()));
        variants
            .push(variant.called(&name.ok_or_else(|| Problem::new(format!("`{}` is named twice", path.display())))?));
    }
    variants.extend(together.map(|variant| variant.called(WITH)));
    Study::check_wholes(runner, &variants)?;
    Ok((scenario.knowing(&variants), variants))
}
