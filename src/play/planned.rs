//! A game whose trial is one or more plans, each played once. Sampling, solving and telling it are written here, once.

use std::collections::HashSet;
use std::sync::Arc;

use indexmap::IndexMap;

use super::best::BestPlayPlan;
use super::game::{Batch, Game};
use super::outcome_warning::OutcomeWarning;
use super::rows::{RowColumn, RowLayout, Rows};
use super::script::Script;
use super::story::Story;
use crate::bind::{Binder, HeardRules, MAX_METRIC, ScopeId};
use crate::dice::{Key, fold};
use crate::error::{Error, Place, Problem, Result};
use crate::eval::exact::{Budget, solve};
use crate::eval::plan::Plan;
use crate::eval::scalar::Walker;
use crate::eval::{Bounds, Evaluator, Keys, Lanes, RuleCounts, Values};
use crate::formula::graph::NodeId;
use crate::rules::tree::Entry;
use crate::stats::metric_key::{MetricKey, Unit};
use crate::stats::schema::{CounterId, Estimator, Metric, MetricSchema, Solved, SolvedMean};
use crate::stats::tally::Tally;

const BLOCK: u64 = 8192;
/// Past this many plans, a block has fewer trials.
const MANY_PARTS: u64 = 256;

/// A game with a fixed cast, whose trial is one or more plans.
#[derive(Default)]
pub(crate) struct PlannedGame {
    pub schema: MetricSchema,
    pub outcome_warnings: Vec<OutcomeWarning>,
    /// A plan with decisions left to the policy `best`. Once solved, it is played as the game's only part.
    pub unsolved: Option<BestPlayPlan>,
    /// The columns of its rows, after the first, `trial`.
    columns: Vec<RowColumn>,
    pub parts: Vec<TrialPart>,
    warnings: Vec<Problem>,
    heard: Option<HeardRules>,
    /// The user's own metrics: each one's index in `schema`, and where it was named.
    own: Vec<(usize, Place)>,
    /// The outputs of the plan that is to be added next, and what each adds to.
    outputs: IndexMap<NodeId, Vec<OutputUse>>,
    /// Pairs of indices: an output of the next plan, and the metric that takes its bounds from it.
    means: Vec<(usize, usize)>,
    /// The counter of each tick that the next plan watches.
    pub watched: Vec<CounterId>,
}

/// One of the plans that a [`PlannedGame`] plays in each trial, such as one case of `mercy`, with its inputs and uses.
pub(crate) struct TrialPart {
    pub evaluator: Arc<Evaluator>,
    pub inputs: Vec<i64>,
    /// Mixed into the dice's key, to give this part its own dice. Parts without one roll the same dice.
    pub salt: Option<u64>,
    /// What each output adds to, and then each watched tick.
    pub uses: Vec<Vec<OutputUse>>,
    pub script: Arc<Script>,
    /// The names of its cast, for a story.
    pub names: Vec<String>,
}

/// Where one output of a plan is recorded: in a counter of the tally, a histogram, or a column of rows.
#[derive(Debug, Clone, Copy)]
pub(crate) enum OutputUse {
    Counter(CounterId),
    /// The histogram with this index: the output's value picks the bar that gains one, and 0 picks none.
    Histogram(usize),
    RowColumn(usize),
}

impl PlannedGame {
    /// Makes a node an output of the next plan, and gives its index.
    pub fn output(&mut self, node: NodeId, to: OutputUse) -> usize {
        let entry = self.outputs.entry(node);
        let output = entry.index();
        entry.or_default().push(to);
        output
    }

    pub fn outputs(&self) -> Vec<NodeId> {
        self.outputs.keys().copied().collect()
    }

    pub fn count(&mut self, node: NodeId) -> CounterId {
        let counter = self.schema.counter();
        self.output(node, OutputUse::Counter(counter));
        counter
    }

    /// The share of trials in which a node that is 0 or 1 is 1.
    pub fn share(&mut self, key: MetricKey, node: NodeId) -> &mut Metric {
        let counter = self.count(node);
        self.schema.add(key, Estimator::Share(counter))
    }

    pub fn share_with_column(&mut self, key: MetricKey, node: NodeId) -> &mut Metric {
        self.column(RowColumn::number(key.name()), &[node]);
        self.share(key, node)
    }

    /// The mean over one man or several of a node of each, which must keep within [`MAX_METRIC`].
    pub fn mean(&mut self, key: MetricKey, nodes: &[NodeId]) -> &mut Metric {
        let sum = self.schema.counter();
        for &node in nodes {
            let output = self.output(node, OutputUse::Counter(sum));
            self.means.push((output, self.schema.metrics.len()));
        }
        self.schema.add(key, Estimator::Mean { sum, scale: nodes.len() as i64 })
    }

    pub fn mean_with_column(&mut self, key: MetricKey, nodes: &[NodeId]) -> &mut Metric {
        self.column(RowColumn::number(key.name()), nodes);
        self.mean(key, nodes)
    }

    /// Notes that the user named the next metric, at `place`.
    pub fn next_is_own(&mut self, place: &Place) {
        self.own.push((self.schema.metrics.len(), place.clone()));
    }

    /// The own metrics of one man, each as `KEY.NAME`, with a column.
    pub fn own_metrics(&mut self, binder: &mut Binder, who: ScopeId, name: &str) {
        for (key, entry) in binder[who].entries("metrics") {
            self.own_metric(entry, key, name, binder.metric(who, key));
        }
    }

    /// One of them, by its entry in his table `metrics`.
    pub fn own_metric(&mut self, entry: &Entry, key: &str, name: &str, value: NodeId) {
        self.next_is_own(entry.key());
        self.mean_with_column(MetricKey::own(key, Some(name)), &[value]);
    }

    /// A column of the sum of some nodes. Any number of parts may add to it.
    pub fn column(&mut self, column: RowColumn, nodes: &[NodeId]) -> OutputUse {
        self.columns.push(column);
        let column = OutputUse::RowColumn(self.columns.len());
        for &node in nodes {
            self.output(node, column);
        }
        column
    }

    /// Adds a plan that has no inputs, and whose outputs are [`Self::outputs`].
    pub fn add(&mut self, plan: Plan, script: Script, names: Vec<String>) {
        let evaluator = Arc::new(Evaluator::new(plan));
        for alike in std::mem::take(&mut self.means).chunk_by(|a, b| a.1 == b.1) {
            if let Some(bounds) = alike.iter().map(|&(output, _)| evaluator.bounds()[output]).reduce(Bounds::or) {
                confine(&mut self.schema.metrics[alike[0].1], bounds);
            }
        }
        let watched = self.watched.drain(..).map(|counter| vec![OutputUse::Counter(counter)]);
        let uses = std::mem::take(&mut self.outputs).into_values().chain(watched).collect();
        self.parts.push(TrialPart { evaluator, inputs: Vec::new(), salt: None, uses, script: script.into(), names });
    }

    fn evaluator<'s>(&'s self, part: &'s TrialPart) -> Result<&'s Evaluator> {
        self.unsolved.as_ref().map_or(Ok(&part.evaluator), BestPlayPlan::evaluator)
    }

    /// The game, unless the rules had mistakes.
    pub fn finish(mut self, mut binder: Binder) -> Result<Box<dyn Game>> {
        binder.errors.add(taken_names(&self.schema, &self.own, &self.columns));
        self.schema.notes.extend(binder.note());
        self.warnings = binder.finish()?;
        self.heard = Some(binder.heard());
        Ok(Box::new(self))
    }
}

/// Gives a mean the bounds of what it is a mean of. One of the user's that is only ever 0 or 1 becomes a share.
pub(crate) fn confine(metric: &mut Metric, bounds: Bounds) {
    let open = |bound: i64, end: i64| if bound.unsigned_abs() >= MAX_METRIC.unsigned_abs() { end } else { bound };
    metric.within(open(bounds.least, i64::MIN), open(bounds.most, i64::MAX));
    if metric.key.is_own() && bounds.lies_in(Bounds::TRUTH) {
        metric.unit = Unit::Share;
        metric.within(0, 1);
        if let Estimator::Mean { sum, scale: 1 } = metric.estimator {
            metric.estimator = Estimator::Share(sum);
        }
    }
}

/// A mistake for each of the user's metrics that has the name of another metric or column.
pub(crate) fn taken_names(schema: &MetricSchema, own: &[(usize, Place)], columns: &[RowColumn]) -> Error {
    let (mut errors, mut twice) = (Error::default(), HashSet::new());
    let metrics: Vec<&str> = schema.metrics.iter().map(Metric::name).collect();
    let columns: Vec<&str> = columns.iter().map(|column| column.name.as_str()).chain(["trial", "variant"]).collect();
    for names in [&metrics, &columns].into_iter().filter(|_| !own.is_empty()) {
        let mut seen = HashSet::new();
        twice.extend(names.iter().copied().filter(|&name| !seen.insert(name)));
    }
    for (metric, place) in own.iter().filter(|own| twice.contains(metrics[own.0])) {
        let problem = Problem::new(format!("munus already reports `{}`", metrics[*metric])).at(place);
        errors.add(problem.help(format!("rename it, as in `own_{}`", schema.metrics[*metric].key.stem())));
    }
    errors
}

impl TrialPart {
    fn seed(&self, seed: u64) -> u64 {
        self.salt.map_or(seed, |salt| fold(seed, salt))
    }
}

impl Game for PlannedGame {
    fn schema(&self) -> &MetricSchema {
        &self.schema
    }

    fn layouts(&self) -> Vec<RowLayout> {
        let columns = [RowColumn::number("trial")].into_iter().chain(self.columns.iter().cloned()).collect();
        vec![RowLayout { table: "trials", columns }]
    }

    fn block(&self) -> u64 {
        (BLOCK >> (self.parts.len() as u64).div_ceil(MANY_PARTS).max(1).ilog2()).max(1024)
    }

    fn play(&self, batch: &Batch, tally: &mut Tally) -> Result<Vec<Rows>> {
        let (first, count) = (batch.trials.start, (batch.trials.end - batch.trials.start) as usize);
        let mut rows = batch.blank_rows(1 + self.columns.len());
        for part in &self.parts {
            let inputs: Vec<Values> = part.inputs.iter().map(|&input| Values::Same(input, count)).collect();
            let lanes = Lanes::new(count, Keys::Trials { seed: part.seed(batch.seed), first }, &inputs);
            let mut take = |output: usize, lane: usize, values: Values| {
                for &to in &part.uses[output] {
                    match to {
                        OutputUse::Counter(counter) => {
                            values.add_to(batch.engine, tally.buckets(counter), first as usize + lane)
                        }
                        OutputUse::Histogram(histogram) => {
                            values.count_each(batch.engine, |step, trials| tally.count(histogram, step, trials))
                        }
                        OutputUse::RowColumn(column) if let Some(rows) = &mut rows => {
                            values.zip(0, rows[column][lane..].iter_mut(), |value, cell| *cell += value)
                        }
                        OutputUse::RowColumn(_) => {}
                    }
                }
            };
            self.evaluator(part)?.run(batch.engine, lanes, &mut take)?;
        }
        Ok(rows.into_iter().collect())
    }

    fn solve(&self, mut budget: Budget) -> Result<Solved> {
        let counters = vec![SolvedMean::default(); self.schema.counters];
        let mut solved = Solved { counters, histograms: vec![Vec::new(); self.schema.histograms] };
        for (done, part) in self.parts.iter().enumerate() {
            budget.keep_pace(done, self.parts.len());
            let evaluator = self.evaluator(part)?;
            evaluator.try_guards(&part.inputs)?;
            let plan = &evaluator.plan;
            let solution = solve(plan, &part.inputs, &mut budget)?;
            for (output, chances) in solution.outputs.iter().enumerate() {
                let bounds = part.evaluator.bounds().get(output).copied().unwrap_or(Bounds::around_zero(MAX_METRIC));
                let is_tally = plan.outputs.get(output).is_some_and(|&node| plan.tally_read_by(node).is_some());
                let bounds = if is_tally { Bounds::new(0, plan.most_tallied * i64::from(plan.limit)) } else { bounds };
                let bounds = bounds.cut_to(Bounds::around_zero(MAX_METRIC));
                for &to in &part.uses[output] {
                    add_chances(&mut solved, to, chances, bounds, solution.unresolved);
                }
            }
        }
        Ok(solved)
    }

    fn narrate<'a>(&'a self, seed: u64, trial: u64, mut story: Story<'a>) -> Story<'a> {
        for part in &self.parts {
            let key = Key::of_trial(part.seed(seed), trial);
            let see = |stage, walker: &mut Walker| part.script.tell(&part.names, 0, stage, walker, &mut story);
            story.fault = match self.evaluator(part) {
                Ok(evaluator) => Walker::telling(&evaluator.plan).play(key, &part.inputs, see).err(),
                Err(error) => error.problems.into_iter().next(),
            };
            if story.fault.is_some() {
                break;
            }
        }
        story
    }

    fn unsolved(&self) -> Option<&BestPlayPlan> {
        self.unsolved.as_ref()
    }

    fn heard(&self) -> Option<&HeardRules> {
        self.heard.as_ref()
    }

    fn count_rules(&self, batch: &Batch) -> Result<RuleCounts> {
        let (first, count) = (batch.trials.start, (batch.trials.end - batch.trials.start) as usize);
        let mut counts = RuleCounts::default();
        for part in &self.parts {
            let inputs: Vec<Values> = part.inputs.iter().map(|&input| Values::Same(input, count)).collect();
            let lanes = Lanes::new(count, Keys::Trials { seed: part.seed(batch.seed), first }, &inputs);
            counts.add_part(self.evaluator(part)?.count_rules(batch.engine, lanes)?);
        }
        Ok(counts)
    }

    fn warnings(&self) -> Vec<Problem> {
        self.warnings.clone()
    }

    fn possible_outcome_warnings(&self) -> &[OutcomeWarning] {
        &self.outcome_warnings
    }
}

/// What the solver left unresolved may have any value within the bounds.
fn add_chances(solved: &mut Solved, to: OutputUse, chances: &[(i64, f64)], bounds: Bounds, unresolved: f64) {
    match to {
        OutputUse::Counter(counter) => {
            let mean: f64 = chances.iter().map(|&(value, chance)| value as f64 * chance).sum();
            let sum = &mut solved.counters[counter];
            let [low, high] = [bounds.least, bounds.most].map(|bound| mean + unresolved * bound as f64);
            let value = (mean / (1.0 - unresolved)).max(low).min(high);
            *sum = SolvedMean { value: sum.value + value, low: sum.low + low, high: sum.high + high };
        }
        OutputUse::Histogram(histogram) => {
            let steps = &mut solved.histograms[histogram];
            for &(step, chance) in chances.iter().filter(|(step, _)| *step > 0) {
                steps.resize(steps.len().max(step as usize + 1), 0.0);
                steps[step as usize] += chance;
            }
        }
        OutputUse::RowColumn(_) => {}
    }
}
