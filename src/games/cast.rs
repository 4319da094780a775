//! Who takes part: the fighters that a scenario names, and the tables that each is made of.

use super::bind::{Binder, Case, Holder, Tier, Val};
use crate::error::{Problem, Result, nearest};
use crate::formula::graph::Id;
use crate::formula::steps::Steps;
use crate::rules::names::plain;
use crate::rules::tree::{Layer, Table};

/// One of `[fighters.NAME]`.
#[derive(Debug, Clone)]
pub(crate) struct Fighter<'r> {
    /// His own table, then his type's and `[gladiator]` if he has a type, then `[fighter]`.
    pub case: Case<'r>,
    kind: Option<(&'r str, &'r Table)>,
}

/// The members of a group such as `fighters`, if there are from `least` to `most` of them.
pub(crate) fn members<'r>(
    rules: &'r Table,
    group: &str,
    kind: &str,
    least: usize,
    most: usize,
) -> Result<Vec<(&'r str, &'r Table)>> {
    let all: Vec<_> = rules.members(group).collect();
    if (least..=most).contains(&all.len()) {
        return Ok(all);
    }
    let wanted = match most {
        _ if least == most => least.to_string(),
        _ if all.len() < least => format!("at least {least}"),
        _ => format!("at most {most}"),
    };
    let problem = Problem::new(format!("a {kind} needs {wanted} of `[{group}.NAME]`, and this one has {}", all.len()));
    let problem = Problem { place: all.get(most).or(all.last()).map(|(_, table)| table.key.clone()), ..problem };
    let extra = all.get(most).filter(|(name, table)| name.len() > 2 && table.layer > Layer::File);
    let slip = extra.and_then(|(name, _)| nearest(name, all[..most].iter().map(|member| member.0)));
    Err(problem
        .help(match kind {
            _ if all.len() < least => format!("give each its own heading, such as `[{group}.first]`"),
            _ if let Some(near) = slip => format!("did you mean `{near}`?"),
            _ if let Some(help) = inherited(&all, most) => help,
            "duel" => {
                "a duel has two sides, so remove one. To have each pair duel in turn, set kind = \"tournament\" in \
                       the file. For several against one, make them one fighter with their health added up"
                    .to_owned()
            }
            "battle" => "a battle has two sides: add the troops of allies together, as one army".to_owned(),
            _ => "remove some".to_owned(),
        })
        .into())
}

/// What to try if all places were taken before the file or flag that names one too many.
fn inherited(all: &[(&str, &Table)], most: usize) -> Option<String> {
    let [taken, extra] = [all.get(most - 1)?, all.get(most)?].map(|(_, table)| &table.key.source.name);
    let names: Vec<&str> = all[..most].iter().map(|member| member.0).collect();
    (taken != extra).then(|| {
        format!(
            "a new name adds to `{}`, whom `{taken}` has: to change them, use their names; to share only rules, move \
             those to a file that names nobody",
            names.join("` and `")
        )
    })
}

/// The fighters of a scenario, if there are from `least` to `most` of them.
pub(crate) fn fighters<'r>(binder: &mut Binder<'r>, kind: &str, least: usize, most: usize) -> Result<Vec<Fighter<'r>>> {
    let rules = binder.rules;
    let types: Vec<(&str, &Table)> = rules.members("types").collect();
    let names: Vec<&str> = types.iter().map(|kind| kind.0).chain(["none"]).collect();
    let fighter = |(name, own): (&str, &'r Table)| {
        let named = own.setting("type").or_else(|| rules.setting("fighter.type"));
        let chosen = named.and_then(|named| binder.errors.keep(named.choice("type", &names)));
        let kind = chosen.and_then(|at| types.get(at).copied());
        let typed = [kind.map(|kind| kind.1), kind.and(rules.table("gladiator"))];
        Fighter { case: Case::new(name, [Some(own)].into_iter().chain(typed).chain([rules.table("fighter")])), kind }
    };
    Ok(members(rules, "fighters", kind, least, most)?.into_iter().map(fighter).collect())
}

/// The one of `fighters` whose index is `selector`, playing some tables. One alone needs no selector.
pub(crate) fn holder<'r>(
    binder: &mut Binder<'r>,
    fighters: &[Fighter<'r>],
    selector: Option<Id>,
    played: &[&str],
) -> Holder<'r> {
    let tier = Tier { selector, cases: fighters.iter().map(|fighter| fighter.case.clone()).collect() };
    let mut holder = Holder::new(binder.rules, played, "fighter").with(tier);
    let index = selector.unwrap_or_else(|| binder.graph.number(0));
    let classes: Vec<String> = fighters.iter().map(|fighter| class(&fighter.case)).collect();
    let types = fighters.iter().map(|fighter| fighter.kind.map_or("none", |kind| kind.0));
    holder.keyed_fact("type", named(binder, "a type", index, types));
    holder.keyed_fact("class", named(binder, "a class", index, classes.iter().map(String::as_str)));
    holder
}

pub(crate) fn class(case: &Case) -> String {
    case.setting("class").and_then(|class| class.text().ok()).map_or("none".to_owned(), plain)
}

/// The one of `names` at an index. All are of the list with this noun.
pub(crate) fn named<'a>(binder: &mut Binder, noun: &str, index: Id, names: impl IntoIterator<Item = &'a str>) -> Val {
    let (sort, numbers): (_, Steps) = binder.names.indexed(noun, names);
    Val { id: binder.graph.lookup(index, numbers), sort }
}
