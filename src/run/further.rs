//! A further file as a variant: some rules to lay over the first file, or a scenario that is played whole.

use std::path::Path;
use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};

use super::scenario::{Scenario, Variant};
use crate::error::{Problem, Result};
use crate::formula::USUAL;
use crate::games::RULE_BOOK;
use crate::rules::listing::{Authority, Listed, leaned_on};
use crate::rules::{LoadedScenario, Patch, Rules};

/// The file as a variant of `first`, named by its stem. It is played whole if it has a `kind`, or extends a file that has.
pub(crate) fn variant(first: &Scenario, path: &Path) -> Result<Variant> {
    if LoadedScenario::is_in(&RULE_BOOK, first.files(), path)? {
        return whole(first, path);
    }
    Ok(Variant::named(&path.display().to_string(), Patch::from_file(&RULE_BOOK, first.files(), path)?)
        .called(&stem(path)))
}

/// The file as a scenario of its own, under the `--set` of `first`.
pub(crate) fn whole(first: &Scenario, path: &Path) -> Result<Variant> {
    let mut whole = Scenario::load_with(first.loaded.files.clone(), path, &first.sets())?;
    let (loaded, cast) = (&whole.loaded, &whole.loaded.base.kind.cast);
    let to_lay = format!("to lay its rules over `{}`, take the `kind` out", first.file());
    if whole.kind.name() != first.kind.name() {
        let [ours, theirs] = [first, &whole].map(|it| format!("`{}` is a {}", it.file(), it.kind.name()));
        let problem = Problem::new(format!("{ours}, and {theirs}")).at(&loaded.place);
        return Err(problem.help(format!("give two scenarios of one kind; or, {to_lay}")).into());
    }
    if loaded.base.members(cast.group).count() < *cast.size.start() && whole.build(&Variant::base()).is_err() {
        let cause =
            format!("`{}` has a `kind`, so it is played whole, but it has too few {}", whole.file(), cast.group);
        return Err(Problem::new(cause).at(&loaded.place).help(to_lay).into());
    }
    let about = loaded.about_beyond(&first.loaded).map(str::to_owned);
    whole.loaded.learn_from(&first.loaded);
    Ok(Variant { whole: Some(Arc::new(whole)), about, ..Variant::base() }.called(&stem(path)))
}

fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

/// Each rule in which a variant that is played whole differs from the base, those that it lacks among them.
pub(super) fn changed_rules(base: &Rules, variant: &Variant) -> Vec<Listed> {
    let Some(whole) = &variant.whole else { return Vec::new() };
    let (ours, theirs) = (house_rules(base), house_rules(&whole.loaded.base));
    let changed = |path: &String| {
        let (mut before, mut after) = (lines(base, &ours, path), lines(&whole.loaded.base, &theirs, path));
        let shared = before.iter().zip(&after).take_while(|(ours, theirs)| ours == theirs).count();
        let (before, after) = (before.drain(shared..).next(), after.drain(shared..).next());
        let rule = theirs.get(path).or(ours.get(path)).filter(|_| before != after)?;
        Some(Listed {
            value: after.unwrap_or_default(),
            base: before.filter(|before| Some(before) != rule.printed.as_ref()),
            variant: Some(variant.name.clone()),
            about: variant.about.clone(),
            builds_on: Vec::new(),
            ..rule.clone()
        })
    };
    theirs.keys().chain(ours.keys()).collect::<IndexSet<_>>().into_iter().filter_map(changed).collect()
}

fn house_rules(rules: &Rules) -> IndexMap<String, Listed> {
    let all = leaned_on(rules, []).into_iter().filter(|rule| rule.mark == Authority::HouseRule);
    all.map(|rule| (rule.path.clone(), rule)).collect()
}

/// The value at a path, and then each that its `usual` comes to.
fn lines(rules: &Rules, house_rules: &IndexMap<String, Listed>, path: &str) -> Vec<String> {
    let Some(rule) = house_rules.get(path) else {
        return rules.lineage(path).iter().take(1).map(ToString::to_string).collect();
    };
    let lines: Vec<&String> = [&rule.value].into_iter().chain(rule.builds_on.iter().map(|line| &line.value)).collect();
    let printed = rule.printed.as_ref().filter(|_| lines[lines.len() - 1].contains(USUAL));
    lines.into_iter().chain(printed).cloned().collect()
}
