//! Who takes part in a scenario.

use crate::bind::{Binder, ScopeId, TypedNode};
use crate::error::{Problem, Result, nearest};
use crate::formula::graph::NodeId;
use crate::rules::Rules;
use crate::rules::declaration::CastRules;
use crate::rules::tree::{Layer, Table};

/// Those who take part, if there are as many as the kind takes.
pub(crate) fn members(rules: &Rules) -> Result<Vec<(&str, &Table)>> {
    members_of(rules, &rules.kind.cast)
}

/// The same for any group of tables.
pub(crate) fn members_of<'r>(rules: &'r Rules, cast: &CastRules) -> Result<Vec<(&'r str, &'r Table)>> {
    let CastRules { group, too_many, .. } = *cast;
    let (least, most) = cast.size.clone().into_inner();
    let kind = rules.kind.name;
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
    let help = match slip {
        _ if all.len() < least => format!("give each its own heading, such as `[{group}.first]`"),
        Some(near) => format!("did you mean `{near}`?"),
        None => inherited(&all, most).unwrap_or_else(|| too_many.to_owned()),
    };
    Err(problem.help(help).into())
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

/// The one of `names` at an index. All are of the list with this noun.
pub(crate) fn named<'a>(
    binder: &mut Binder,
    noun: &str,
    index: NodeId,
    names: impl IntoIterator<Item = &'a str>,
) -> TypedNode {
    let (value_type, numbers) = binder.names.indexed(noun, names);
    TypedNode { id: binder.graph.lookup(index, numbers), value_type }
}

/// Gives him, as a fact, the one of `names.KEY` that his key names. It is the first if the key is wrong or missing.
pub(crate) fn give_listed<'r>(binder: &mut Binder<'r>, who: ScopeId, key: &str) -> &'r str {
    let names = binder.rules.names(key);
    let chosen = binder.choice(who, key, key, &names);
    let index = binder.graph.number(chosen as i64);
    let fact = named(binder, &format!("a {key}"), index, names.iter().copied());
    binder[who].keyed_fact(key, fact);
    names.get(chosen).copied().unwrap_or_default()
}

/// Each pair among so many, the earlier first.
pub(crate) fn pairs(count: usize) -> impl Iterator<Item = [usize; 2]> {
    (0..count).flat_map(move |a| (a + 1..count).map(move |b| [a, b]))
}
