//! The least and the most that the user's metrics can be, following each counter through every step that sets it.

use rustc_hash::FxHashMap;

use super::Steps;
use crate::bind::MAX_METRIC;
use crate::eval::{Bounds, Evaluator};
use crate::formula::graph::Node;
use crate::formula::statement::Change;
use crate::games::campaign::fields::PLACE;
use crate::games::campaign::schema::CampaignSchema;
use crate::play::population::{Assignment, Field, Input, Step};

/// Bounds that still grow after this many passes are taken to grow without end.
const PATIENT_PASSES: usize = 3;

/// The least and the most that each counter and rolled trait of a campaign can be.
pub(crate) struct CounterBounds {
    counters: FxHashMap<Field, Bounds>,
    stables: i64,
}

impl CounterBounds {
    pub fn new(schema: &CampaignSchema, steps: &Steps) -> Self {
        let of_duels = schema.duel.iter().flat_map(|(_, counters)| counters.iter().copied());
        let fields = schema.kept.values().map(|kept| kept.field).chain(of_duels);
        let counters = fields.map(|field| (field, Bounds::exactly(0))).collect();
        let mut ranges = Self { counters, stables: schema.stables.len() as i64 };
        let assignments = steps.effects.all().flat_map(|effect| &effect.assignments);
        let assignments: Vec<_> = assignments.filter(|it| ranges.counters.contains_key(&it.field)).collect();
        let always = [&steps.arena_start, &steps.stable_start, &steps.bout, &steps.bid].into_iter();
        let steps = always
            .chain(&steps.man_start)
            .chain(steps.settling.iter().flatten())
            .chain(steps.after_games.iter().flatten());
        let sets_counters = |step: &&Step| step.writes.iter().any(|write| ranges.counters.contains_key(&write.field));
        let steps: Vec<&Step> = steps.filter(sets_counters).collect();
        for pass in 0.. {
            let before = ranges.counters.clone();
            for step in steps.iter() {
                ranges.follow(ranges.written(step), pass < PATIENT_PASSES);
            }
            for assignment in &assignments {
                ranges.follow(ranges.assigned(assignment), pass < PATIENT_PASSES);
            }
            if ranges.counters == before {
                break;
            }
        }
        ranges
    }

    /// The bounds of each output of a step.
    pub fn outputs(&self, step: &Step) -> Vec<Bounds> {
        let mut plan = step.evaluator.plan.clone();
        for id in plan.graph.ids() {
            if let Node::Input(input, (least, most)) = plan.graph[id] {
                let Bounds { least, most } = self.of_input(&step.inputs[input].0, Bounds::new(least, most));
                plan.graph.replace(id, Node::Input(input, (least, most)));
            }
        }
        Evaluator::new(plan).bounds().to_vec()
    }

    /// The bounds of each field that a step writes, on either side.
    pub fn written(&self, step: &Step) -> FxHashMap<Field, Bounds> {
        let mut written = FxHashMap::default();
        for (write, bounds) in step.writes.iter().zip(self.outputs(step)) {
            written.entry(write.field).and_modify(|known: &mut Bounds| *known = known.or(bounds)).or_insert(bounds);
        }
        written
    }

    fn of_input(&self, input: &Input, declared: Bounds) -> Bounds {
        match input {
            Input::Field(PLACE) => Bounds::new(0, self.stables),
            Input::Field(field) if let Some(&bounds) = self.counters.get(field) => bounds,
            // A bound that only guards against overflow is none: a tenth of it would pass for a real one.
            _ if declared.most >= MAX_METRIC => Bounds::new(declared.least, i64::MAX),
            _ => declared,
        }
    }

    /// The same for a statement. What it adds, it may add any number of times.
    fn assigned(&self, assignment: &Assignment) -> Vec<(Field, Bounds)> {
        let now = self.counters[&assignment.field];
        let bounds = |Bounds { least, most }| {
            let [falls, rises] = match assignment.change {
                Change::To => return Bounds::new(least, most),
                Change::Up => [least < 0, most > 0],
                Change::Down => [most > 0, least < 0],
            };
            Bounds::new(if falls { i64::MIN } else { now.least }, if rises { i64::MAX } else { now.most })
        };
        assignment.sources.iter().map(|source| (assignment.field, bounds(self.outputs(source.value())[0]))).collect()
    }

    fn follow(&mut self, written: impl IntoIterator<Item = (Field, Bounds)>, patient: bool) {
        for (field, set) in written {
            let Some(known) = self.counters.get_mut(&field) else { continue };
            let least = if set.least < known.least { i64::MIN } else { known.least };
            let most = if set.most > known.most { i64::MAX } else { known.most };
            *known = if patient { known.or(set) } else { Bounds::new(least, most) };
        }
    }
}
