//! Who takes part in a scenario.

use crate::bind::{Binder, TypedNode};
use crate::error::{Problem, Result, nearest};
use crate::formula::graph::NodeId;
use crate::formula::steps::StepFunction;
use crate::rules::tree::{Layer, Table};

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

/// The one of `names` at an index. All are of the list with this noun.
pub(crate) fn named<'a>(
    binder: &mut Binder,
    noun: &str,
    index: NodeId,
    names: impl IntoIterator<Item = &'a str>,
) -> TypedNode {
    let (value_type, numbers): (_, StepFunction) = binder.names.indexed(noun, names);
    TypedNode { id: binder.graph.lookup(index, numbers), value_type }
}
