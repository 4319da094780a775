//! The men who come to a stable between games, outside the auction.

use super::builder::StepBuilder;
use crate::error::{Place, Problem};
use crate::formula::steps::StepFunction;
use crate::play::cast::named;
use crate::play::population::{Level, Step};
use crate::rules::names::check;

/// In place of a type's index: he is rolled as for a recruit.
pub(in crate::games::campaign) const ROLLED: i16 = -1;

/// One of `[campaign.arrivals.NAME]`.
pub(in crate::games::campaign) struct Arrival {
    pub name: String,
    pub place: Place,
    /// Answers whether he comes, and then his type and his skill.
    pub step: Step,
}

impl StepBuilder<'_, '_> {
    pub fn arrivals(&mut self) -> Vec<Arrival> {
        let mut all = indexmap::IndexMap::new();
        for table in self.schema.any_stable(self.binder.rules, "campaign").tables().rev() {
            table.members("arrivals").for_each(|(name, own)| _ = all.entry(name).or_insert(&own.key));
        }
        let arrival = |(name, place): (&str, &Place)| Arrival {
            name: name.to_owned(),
            place: place.clone(),
            step: self.arrival(name, place),
        };
        all.into_iter().map(arrival).collect()
    }

    fn arrival(&mut self, name: &str, place: &Place) -> Step {
        self.binder.errors.keep(check(name, "arrival", place));
        let stable = self.limit_specialists();
        let key = |key: &str| format!("arrivals.{name}.{key}");
        if self.binder[stable].setting(&key("when")).is_none() {
            let problem = Problem::new(format!("the arrival `{name}` does not say `when`")).at(place);
            self.binder.errors.add(problem.help("give it a condition for a stable, such as when = \"game == 6\""));
        }
        let zero = self.binder.graph.number(0);
        let random = named(self.binder, "a type", zero, ["none"]);
        self.binder[stable].fact("random", random);
        let when = self.binder.value_or(stable, &key("when"), zero.into());
        let kind = self.binder.value_or(stable, &key("type"), random);
        let usual_skill = self.binder.value(stable, "recruit_skill");
        let skill = self.binder.value_or(stable, &key("skill"), usual_skill);
        let numbers = self.schema.types.iter().map(|kind| self.binder.names.number(kind.0));
        let mut kinds = Vec::from_iter(numbers.zip(0..).map(|(number, index)| (number, number, index)));
        kinds.sort_unstable();
        let graph = &mut self.binder.graph;
        let kind = graph.lookup(kind, StepFunction::points_over(kinds, ROLLED.into()));
        let answers = [graph.holds(when), graph.only_if(when, kind), graph.only_if(when, skill)];
        self.step_for(Level::Group, answers)
    }
}
