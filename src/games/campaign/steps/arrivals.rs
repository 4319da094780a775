//! The men who come to a stable between games, outside the auction.

use super::between;
use super::builder::StepBuilder;
use crate::error::{Place, Problem};
use crate::formula::steps::StepFunction;
use crate::names::check;
use crate::play::cast::named;
use crate::play::population::{Level, Step};

/// In place of a type's index: he is rolled as for a recruit.
pub(crate) const ROLLED: i16 = -1;

/// A rule by which a stable gains a new man between games, from a table `[campaign.arrivals.NAME]`.
pub(crate) struct Arrival {
    pub name: String,
    pub place: Place,
    /// Answers whether he comes, and then his type and his skill.
    pub step: Step,
}

pub(super) fn arrivals(builder: &mut StepBuilder) -> Vec<Arrival> {
    let mut all = indexmap::IndexMap::new();
    for table in builder.schema.any_stable(builder.binder.rules, "campaign").tables().rev() {
        for (name, own) in table.members("arrivals") {
            all.entry(name).or_insert(&own.key);
        }
    }
    all.into_iter().map(|(name, place)| bind_arrival(builder, name, place)).collect()
}

fn bind_arrival(builder: &mut StepBuilder, name: &str, place: &Place) -> Arrival {
    builder.binder.errors.keep(check(name, "arrival", place));
    let stable = between::limit_specialists(builder);
    let key = |key: &str| format!("arrivals.{name}.{key}");
    if builder.binder[stable].setting(&key("when")).is_none() {
        let problem = Problem::new(format!("the arrival `{name}` does not say `when`")).at(place);
        builder.binder.errors.add(problem.help("give it a condition for a stable, such as when = \"game == 6\""));
    }
    let zero = builder.binder.graph.number(0);
    let random = named(builder.binder, "a type", zero, ["none"]);
    builder.binder[stable].fact("random", random);
    let when = builder.binder.value_or(stable, &key("when"), zero.into());
    let kind = builder.binder.value_or(stable, &key("type"), random);
    let usual_skill = builder.binder.value(stable, "recruit_skill");
    let skill = builder.binder.value_or(stable, &key("skill"), usual_skill);
    let numbers = builder.schema.types.iter().map(|kind| builder.binder.names.number(kind));
    let mut kinds: Vec<_> = numbers.zip(0..).map(|(number, index)| (number, number, index)).collect();
    kinds.sort_unstable();
    let graph = &mut builder.binder.graph;
    let kind = graph.lookup(kind, StepFunction::points_over(kinds, ROLLED.into()));
    let answers = [graph.holds(when), graph.only_if(when, kind), graph.only_if(when, skill)];
    Arrival { name: name.to_owned(), place: place.clone(), step: builder.step_for(Level::Group, answers) }
}
