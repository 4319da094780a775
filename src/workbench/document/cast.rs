//! Edits of who takes part.

use super::lines::Lines;
use super::{paths, values};
use crate::error::{Place, Problem, Result, Source};
use crate::games::RULE_BOOK;
use crate::names;
use crate::rules::KindRules;
use crate::rules::tree::Layer;
use crate::workbench::scenario::PageScenario;

/// Before an edit under the cast: names the stand-ins, who would else leave as soon as anyone is named.
pub(super) fn write_down(lines: &mut Lines, scenario: &PageScenario, path: &[String]) -> Result<()> {
    if !paths::is_in_cast(path) || !lines.keys_in(&path[..1]).is_empty() {
        return Ok(());
    }
    let Ok(loaded) = scenario.with_text(lines.to_string()).load() else { return Ok(()) };
    let stand_ins = loaded.loaded.base.members(&path[0]).filter(|(_, member)| member.layer == Layer::StandIn);
    for (name, member) in stand_ins {
        lines.add_table(&[path[0].clone(), name.to_owned()], None)?;
        for setting in member.settings() {
            let path: Vec<String> = setting.path.split('.').map(str::to_owned).collect();
            lines.set(&path, &setting.value.to_string(), None)?;
        }
        forget_count(lines, loaded.kind.rules)?;
    }
    Ok(())
}

/// Removes the number of stand-ins, such as `campaign.stables`, which means nothing once the cast is named.
fn forget_count(lines: &mut Lines, kind: &KindRules) -> Result<()> {
    lines.remove(&[kind.name.to_owned(), kind.cast.group.to_owned()])
}

/// The names in a table, also those from other files if the scenario loads.
pub(super) fn names_in(lines: &Lines, scenario: &PageScenario, table: &[String]) -> Vec<String> {
    let loaded = scenario.with_text(lines.to_string()).load();
    let mut known = lines.keys_in(table);
    for name in loaded.iter().flat_map(|loaded| loaded.loaded.base.keys(&table.join("."))) {
        if names::position(known.iter(), name).is_none() {
            known.push(name.to_owned());
        }
    }
    known
}

/// A new name in a table, as it is to be written. It may respell the name that it replaces.
fn new_name(lines: &Lines, scenario: &PageScenario, table: &[String], name: &str, old: Option<&str>) -> Result<String> {
    let (name, noun) = (names::composed(name.trim()), paths::shape(table).group().map_or("table", |group| group.noun));
    if names::plain(&name).is_empty() {
        return Err(Problem::new(format!("the {noun} needs a name")).help("type one, in letters or digits").into());
    }
    names::check(&name, noun, &Place::whole(&Source::new("", ""))).map_err(|it| Problem { place: None, ..it })?;
    let others: Vec<String> = names_in(lines, scenario, table).into_iter().filter(|it| Some(&**it) != old).collect();
    match names::position(others.iter(), &name) {
        Some(at) => {
            Err(Problem::new(format!("another {noun} is named `{}`", others[at])).help("choose another name").into())
        }
        None => Ok(name),
    }
}

pub(super) fn add_table(lines: &mut Lines, scenario: &PageScenario, path: &[String]) -> Result<()> {
    let mut spelt = lines.spelt(path);
    if paths::is_member(path) {
        spelt[1] = new_name(lines, scenario, &path[..1], &path[1], None)?;
    }
    lines.add_table(&spelt, None)
}

/// Removes a setting or a table. A member of the cast leaves the variants too.
pub(super) fn remove(lines: &mut Lines, path: &[String]) -> Result<()> {
    if paths::is_member(path) {
        for path in lines.in_overlays(path) {
            lines.remove(&path)?;
        }
    }
    lines.remove(&lines.spelt(path))
}

pub(super) fn rename(lines: &mut Lines, scenario: &PageScenario, path: &[String], to: &str) -> Result<()> {
    let path = lines.spelt(path);
    let (old, table) = path.split_last().ok_or_else(|| Problem::new("the edit names nothing to rename"))?;
    let to = new_name(lines, scenario, table, to, Some(old))?;
    if !lines.has(&path) {
        let problem = Problem::new(format!("`{old}` is not named in this scenario's own text"));
        return Err(problem.help("change the name in the file or roster that gives it, and drop that in again").into());
    }
    for path in lines.in_overlays(&path).iter().chain([&path]) {
        lines.rename(path, &to)?;
    }
    Ok(())
}

/// Names a roster. If its `members` make a cast by themselves, the others leave.
pub(super) fn attach_roster(lines: &mut Lines, scenario: &PageScenario, name: &str, members: &[String]) -> Result<()> {
    let kind = scenario.kind();
    let roster = RULE_BOOK.rosters().find(|(_, group)| kind.is_some_and(|kind| kind.cast.group == *group));
    let (Some(kind), Some((key, group))) = (kind, roster) else {
        let problem = Problem::new(format!("`{name}` is a roster, and this kind of scenario has none"));
        return Err(problem.help("start a campaign, and drop the roster in again").into());
    };
    lines.set(&key.split('.').map(str::to_owned).collect::<Vec<_>>(), &values::quoted(name), None)?;
    for member in lines.keys_in(&[group.to_owned()]) {
        if kind.cast.size.contains(&members.len()) && names::position(members.iter(), &member).is_none() {
            remove(lines, &[group.to_owned(), member])?;
        }
    }
    forget_count(lines, kind)
}
