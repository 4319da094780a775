//! The plain evaluator: one trial at a time, and no more than is needed. It defines what a formula means.

use rustc_hash::FxHashSet;

use super::plan::{Plan, Route};
use crate::dice::{Key, MAX_DICE, MAX_SIDES, Moment, PoolQuery};
use crate::error::Problem;
use crate::formula::graph::{DiceTerm, Fault, Node, NodeId, deep, taken};

/// A fault, and the node that met it.
type NodeFault = (NodeId, Fault);

/// The point that a trial has reached, as told to an observer of a replay. At a `Step`, slots still have old values.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum TrialPoint {
    Start,
    Step {
        phase: usize,
        route: Route,
    },
    Finish,
    /// A rule met an error, such as a division by zero, which stops the trial.
    Fault,
}

/// The record of one roll such as `4d6kh3`, kept for a replay: the dice, their faces and the result.
#[derive(Debug, Clone)]
pub(crate) struct Roll {
    pub node: NodeId,
    pub term: DiceTerm,
    pub count: i64,
    pub sides: i64,
    pub query: PoolQuery<i64>,
    /// The dice as the query sees them, in the order rolled.
    pub faces: Vec<i64>,
    pub answer: i64,
}

/// The scalar evaluator: an interpreter that plays one trial of a plan, working out only the nodes that it needs.
pub(crate) struct Walker<'a> {
    pub plan: &'a Plan,
    inputs: Vec<i64>,
    key: Key,
    slots: Vec<i64>,
    tick: u32,
    moment: Moment,
    /// A cache, by node, of `(step, value)`. An entry is valid only while its step equals the counter `step`.
    known: Vec<(u64, i64)>,
    step: u64,
    faces: Vec<i64>,
    log: Option<RollLog>,
    /// The weight of all the dice that it has rolled.
    pub rolled: f64,
}

/// The rolls that a replay has yet to narrate.
#[derive(Default)]
struct RollLog {
    untold: Vec<Roll>,
    /// The once-per-trial rolls that are already logged, by name and query, so that none is told twice.
    told: FxHashSet<(u64, PoolQuery<i64>)>,
}

impl<'a> Walker<'a> {
    pub fn new(plan: &'a Plan) -> Self {
        let known = vec![(0, 0); plan.graph.size()];
        let (inputs, slots, moment, faces) = Default::default();
        Self { plan, inputs, key: Key(0), slots, tick: 0, moment, known, step: 0, faces, log: None, rolled: 0.0 }
    }

    /// One that keeps its rolls.
    pub fn telling(plan: &'a Plan) -> Self {
        Self { log: Some(Default::default()), ..Self::new(plan) }
    }

    /// Plays a trial and gives its outputs. `see` may look at each stage.
    pub fn play(
        &mut self,
        key: Key,
        inputs: &[i64],
        mut see: impl FnMut(TrialPoint, &mut Self),
    ) -> Result<Vec<i64>, Problem> {
        (self.key, self.inputs) = (key, inputs.to_vec());
        self.stages(&mut see).map_err(|(node, fault)| {
            see(TrialPoint::Fault, self);
            self.plan.graph.explain(node, fault)
        })
    }

    fn stages(&mut self, see: &mut impl FnMut(TrialPoint, &mut Self)) -> Result<Vec<i64>, NodeFault> {
        let plan = self.plan;
        self.tick = 0;
        self.begin(Moment::default());
        self.slots = self.values(plan.slots.iter().copied())?;
        see(TrialPoint::Start, self);
        let mut watched = Vec::new();
        let mut watch = |tick: u32, slots: &[i64]| {
            let due = plan.watched_ticks().partition_point(|&watched| watched <= tick);
            watched.resize(due, plan.watch.as_ref().map_or(0, |watch| slots[watch.slot]));
        };
        let (mut phase, mut moment) = (0, Moment { tick: 1, retry: 0 });
        while let Some(step) = plan.phases.get(phase) {
            self.tick = moment.tick;
            self.begin(moment);
            let next = self.values(step.sets.iter().map(|set| set.1))?;
            let route = plan.follow(step.routes[self.value(step.route)? as usize], moment.tick);
            see(TrialPoint::Step { phase, route }, self);
            for (set, value) in step.sets.iter().zip(next) {
                self.slots[set.0] = value;
            }
            match route {
                Route::Stay => moment.retry += 1,
                Route::Now(later) => (phase, moment.retry) = (later, 0),
                Route::Next(next) => {
                    watch(moment.tick, &self.slots);
                    (phase, moment) = (next, Moment { tick: moment.tick + 1, retry: 0 });
                }
                Route::End => break,
            }
        }
        watch(u32::MAX, &self.slots);
        self.begin(Moment::default());
        let mut outputs = self.values(plan.outputs.iter().copied())?;
        see(TrialPoint::Finish, self);
        outputs.extend(watched);
        Ok(outputs)
    }

    fn begin(&mut self, moment: Moment) {
        self.moment = moment;
        self.step += 1;
    }

    pub fn tick(&self) -> u32 {
        self.tick
    }

    /// A node's value in this step, if play needed it.
    pub fn needed(&self, id: NodeId) -> Option<i64> {
        let (step, value) = self.known[id];
        (step == self.step).then_some(value)
    }

    /// A node's value in this step, for a story's sake: one that play did not need may fault.
    pub fn ask(&mut self, id: NodeId) -> Option<i64> {
        self.value(id).ok()
    }

    /// What has been rolled since the last call.
    pub fn rolls(&mut self) -> Vec<Roll> {
        self.log.as_mut().map(|log| std::mem::take(&mut log.untold)).unwrap_or_default()
    }

    /// Makes these the rolls that the next call of [`Self::rolls`] begins with, and forgets any others.
    pub fn keep_rolls(&mut self, untold: Vec<Roll>) {
        if let Some(log) = &mut self.log {
            log.untold = untold;
        }
    }

    fn values(&mut self, ids: impl Iterator<Item = NodeId>) -> Result<Vec<i64>, NodeFault> {
        ids.map(|id| self.value(id)).collect()
    }

    fn value(&mut self, id: NodeId) -> Result<i64, NodeFault> {
        if let Some(value) = self.needed(id) {
            return Ok(value);
        }
        let value = deep(|| self.work_out(id))?;
        self.known[id] = (self.step, value);
        Ok(value)
    }

    fn work_out(&mut self, id: NodeId) -> Result<i64, NodeFault> {
        let plan = self.plan;
        match plan.graph[id] {
            Node::Number(number) => Ok(number),
            Node::Input(input, _) => Ok(self.inputs[input]),
            Node::Slot(slot) => Ok(self.slots[slot]),
            Node::Tick => Ok(self.tick.into()),
            Node::Retry => Ok(self.moment.retry.into()),
            Node::Arithmetic(arithmetic, a, b) => {
                let (a, b) = (self.value(a)?, self.value(b)?);
                arithmetic.apply(a, b).ok_or((id, if b == 0 { Fault::DivisionByZero } else { Fault::Overflow }))
            }
            Node::If(condition, then, otherwise) => {
                let branch = if self.value(condition)? != 0 { then } else { otherwise };
                self.value(branch)
            }
            Node::Switch { on, ref cases, otherwise } => {
                let on = self.value(on)?;
                self.value(taken(cases, on).unwrap_or(otherwise))
            }
            Node::Lookup(of, ref steps) => Ok(steps.at(self.value(of)?)),
            Node::Dice { term, count, sides, query } => {
                let count = self.value(count)?;
                let sides = self.value(sides)?;
                let argument = query.argument().map_or(Ok(0), |argument| self.value(argument))?;
                self.roll(id, term, count, sides, query.map(|_| argument)).map_err(|fault| (id, fault))
            }
            Node::Refuse(_) => Err((id, Fault::Refused)),
        }
    }

    fn roll(
        &mut self,
        node: NodeId,
        term: DiceTerm,
        count: i64,
        sides: i64,
        query: PoolQuery<i64>,
    ) -> Result<i64, Fault> {
        if !(0..=MAX_DICE).contains(&count) {
            return Err(Fault::Count);
        }
        if !(1..=MAX_SIDES).contains(&sides) {
            return Err(Fault::Sides);
        }
        let modifiers = term.modifiers;
        if modifiers.fewest_sides().is_none_or(|fewest| sides < fewest) {
            return Err(Fault::EndlessRerolls);
        }
        modifiers.roll(term.throw(self.moment), self.key.halves(), count as u32, sides as i32, query, &mut self.faces);
        self.rolled += modifiers.weight(count, query);
        let faces = self.log.is_some().then(|| self.faces.clone());
        let answer = query.answer(modifiers.keep, &mut self.faces);
        if let (Some(faces), Some(log)) = (faces, &mut self.log)
            && (!term.once || log.told.insert((term.name, query)))
            && (query == PoolQuery::Sum || !log.untold.iter().any(|roll| (roll.term, roll.query) == (term, query)))
        {
            log.untold.push(Roll { node, term, count, sides, query, faces, answer });
        }
        Ok(answer)
    }
}
