//! What may befall one man in a bout, from the solver and the same steps that are sampled.

use std::collections::BTreeMap;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::ways::WorkMeter;
use crate::error::Result;
use crate::eval::Bounds;
use crate::eval::exact::solve;
use crate::eval::plan::Plan;
use crate::formula::Arithmetic;
use crate::games::morituri::rules::{EMPEROR, FIELD, LIVES, METRICS, MorituriRules, OUTLASTED, SCORE, SURVIVED};
use crate::play::population::{Field, GROUP, Input, Step};

/// The facts of one bout of morituri that a score may depend on.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct BoutFacts {
    pub bout: usize,
    pub field: usize,
    pub emperor: i64,
    pub outlasted: usize,
}

/// A man's chances of getting one particular score in a bout, split by whether he then lives.
#[derive(Debug, Clone, Default)]
pub(super) struct ScoreOdds {
    /// The chance that he has it and lives, and that he has it and dies.
    pub lives: f64,
    pub dies: f64,
    /// What it adds to the mean of each of the user's metrics.
    pub metrics: Vec<f64>,
}

/// The chance of each score that a man may have, lowest first.
pub(super) type ScoreChances = BTreeMap<i64, ScoreOdds>;

/// One way that the traits of a man of a team can be rolled, and the chance that any given man rolls it.
struct TraitGroup {
    team: usize,
    traits: Vec<i64>,
    chance: f64,
}

/// A cache of the chances of each score that a man may get in a bout, solved on demand for his traits and the bout.
pub(super) struct ScoreTables<'a> {
    stocks: Vec<TraitGroup>,
    emperor: PackedStep<'a>,
    verdict: PackedStep<'a>,
    /// What has been solved, by its inputs.
    rolls: FxHashMap<Vec<i64>, Rc<[(i64, f64)]>>,
    lots: FxHashMap<Vec<i64>, Rc<ScoreChances>>,
}

impl ScoreOdds {
    pub fn chance(&self) -> f64 {
        self.lives + self.dies
    }
}

impl<'a> ScoreTables<'a> {
    pub fn new(rules: &'a MorituriRules, effort: &mut WorkMeter) -> Result<Self> {
        let (traits, mut stocks) = (PackedStep::new(rules, &rules.traits, effort)?, Vec::new());
        for team in 0..rules.teams.len() {
            let rolled = traits.solve(&traits.inputs(BoutFacts::default(), team, &[]), effort)?;
            stocks.extend(rolled.into_iter().map(|(traits, chance)| TraitGroup { team, traits, chance }));
        }
        let (emperor, verdict) =
            (PackedStep::new(rules, &rules.emperor, effort)?, PackedStep::new(rules, &rules.verdict, effort)?);
        Ok(Self { stocks, emperor, verdict, rolls: FxHashMap::default(), lots: FxHashMap::default() })
    }

    pub fn team(&self, stock: usize) -> usize {
        self.stocks[stock].team
    }

    /// For each team, its stocks and their chances.
    pub fn stocks_by_team(&self) -> Vec<Vec<(usize, f64)>> {
        let all: Vec<(usize, f64)> = self.stocks.iter().map(|stock| stock.chance).enumerate().collect();
        all.chunk_by(|a, b| self.team(a.0) == self.team(b.0)).map(<[_]>::to_vec).collect()
    }

    /// The Emperor's rolls and their chances.
    pub fn emperor(&mut self, scene: BoutFacts, effort: &mut WorkMeter) -> Result<Rc<[(i64, f64)]>> {
        let inputs = self.emperor.inputs(scene, 0, &[]);
        if let Some(known) = self.rolls.get(&inputs) {
            return Ok(known.clone());
        }
        let rolls = self.emperor.solve(&inputs, effort)?.into_iter().map(|(roll, chance)| (roll[0], chance));
        Ok(self.rolls.entry(inputs).or_insert(rolls.collect()).clone())
    }

    pub fn of(&mut self, stock: usize, scene: BoutFacts, effort: &mut WorkMeter) -> Result<Rc<ScoreChances>> {
        effort.spend(80, 0)?;
        let inputs = self.verdict.inputs(scene, self.team(stock), &self.stocks[stock].traits);
        if let Some(known) = self.lots.get(&inputs) {
            return Ok(known.clone());
        }
        let mut lot = ScoreChances::new();
        for (outputs, chance) in self.verdict.solve(&inputs, effort)? {
            let level = lot.entry(outputs[SCORE]).or_default();
            *(if outputs[LIVES] == 1 { &mut level.lives } else { &mut level.dies }) += chance;
            level.metrics.resize(outputs.len() - METRICS, 0.0);
            for (sum, &value) in level.metrics.iter_mut().zip(&outputs[METRICS..]) {
                *sum += chance * value as f64;
            }
        }
        Ok(self.lots.entry(inputs).or_insert(lot.into()).clone())
    }
}

/// A step whose outputs are packed as the digits of one number, so that the solver gives their joint distribution.
struct PackedStep<'a> {
    step: &'a Step,
    trait_fields: &'a [Field],
    plan: Plan,
    /// The least that each output can be, and how many values it has room for.
    digits: Vec<(i64, i64)>,
}

impl<'a> PackedStep<'a> {
    fn new(rules: &'a MorituriRules, step: &'a Step, effort: &WorkMeter) -> Result<Self> {
        let (mut graph, mut digits, mut room) = (step.evaluator.plan.graph.clone(), Vec::new(), 1_i64);
        let mut number = graph.number(0);
        for (&output, &Bounds { least, most }) in step.evaluator.plan.outputs.iter().zip(step.evaluator.bounds()) {
            let base = most.checked_sub(least).and_then(|span| span.checked_add(1));
            let Some(base) = base.filter(|base| base.checked_mul(room).is_some()) else {
                return Err(effort.budget.refusal("a man's score, traits and metrics range too widely").into());
            };
            let digit = graph.apply_number(Arithmetic::Subtract, output, least);
            let worth = graph.apply_number(Arithmetic::Multiply, digit, room);
            number = graph.apply(Arithmetic::Add, number, worth);
            room *= base;
            digits.push((least, base));
        }
        Ok(Self { step, trait_fields: &rules.trait_fields, plan: Plan::step(graph, vec![number]), digits })
    }

    fn inputs(&self, scene: BoutFacts, team: usize, traits: &[i64]) -> Vec<i64> {
        let input = |(input, _): &(Input, usize)| match *input {
            Input::Field(GROUP) => team as i64,
            Input::Field(SURVIVED) => scene.bout as i64 - 1,
            Input::Field(FIELD) => scene.field as i64,
            Input::Field(EMPEROR) => scene.emperor,
            Input::Field(OUTLASTED) => scene.outlasted as i64,
            Input::Field(field) => traits[self.trait_fields.partition_point(|earlier| earlier.index < field.index)],
            Input::Aggregate(_) | Input::Asked(_) => unreachable!("no rule of this game sums over a group"),
        };
        self.step.inputs.iter().map(input).collect()
    }

    fn solve(&self, inputs: &[i64], effort: &mut WorkMeter) -> Result<Vec<(Vec<i64>, f64)>> {
        let numbers = solve(&self.plan, inputs, &mut effort.budget)?.outputs.swap_remove(0);
        // They are kept to the end, and at this price the work runs out before the memory does.
        effort.spend(numbers.len() * (1500 + 100 * self.digits.len()), 0)?;
        let unpack = |(mut number, chance): (i64, f64)| {
            let digits = self.digits.iter().map(|&(least, base)| {
                let digit = number % base;
                number /= base;
                least + digit
            });
            (digits.collect(), chance)
        };
        Ok(numbers.into_iter().filter(|number| number.1 > 0.0).map(unpack).collect())
    }
}
