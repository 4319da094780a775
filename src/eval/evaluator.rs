//! Playing a plan in the narrowest columns that its numbers turn out to fit.

use std::ops::Range;
use std::sync::OnceLock;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use super::Engine;
use super::column::{Abandoned, BLOCK, ColumnPlan};
use super::counting::counting_plan;
use super::flat::{Assumptions, Bounds, lower};
use super::lanes::{Keys, Lanes, Take, Values};
use super::meter;
use super::plan::Plan;
use super::scalar::Walker;
use crate::error::Problem;
use crate::formula::graph::Node;

/// How far from 0 we guess that counters and inputs stay, narrowest first. The last is no guess.
const GUESSES: [i64; 5] = [250, 4_000, 30_000, 1 << 22, i64::MAX];
/// So many trials look for a loop without end before a plan is solved.
const GUARD_TRIALS: usize = 200;

/// A plan with its compiled forms, ready to play batches of trials on any [`Engine`].
pub(crate) struct Evaluator {
    pub plan: Plan,
    /// The plan compiled for each of `GUESSES` at the size of its numbers, narrowest first.
    tiers: [CompiledGuess; GUESSES.len()],
    /// The least and the most that each output can be, worked out on first use.
    bounds: OnceLock<Vec<Bounds>>,
    rolls: bool,
    /// The plan that counts its house rules, made on first use, with the rule of each output.
    counting: OnceLock<Option<(Box<Self>, Vec<usize>)>>,
}

/// A plan compiled for one guess at how large its numbers grow, with counts of how often that was tried and failed.
#[derive(Default)]
struct CompiledGuess {
    compiled: OnceLock<Box<ColumnPlan>>,
    tries: AtomicU64,
    misses: AtomicU64,
}

impl Evaluator {
    pub fn new(plan: Plan) -> Self {
        let rolls = plan.graph.reaches(plan.roots(), |node| matches!(node, Node::Dice { .. }));
        Self { plan, tiers: Default::default(), bounds: OnceLock::new(), rolls, counting: OnceLock::new() }
    }

    /// Whether it has any dice. If not, the keys of its lanes do not matter.
    pub fn rolls(&self) -> bool {
        self.rolls
    }

    /// The least and the most that each output can be.
    pub fn bounds(&self) -> &[Bounds] {
        self.bounds.get_or_init(|| {
            let lowered = lower(&self.plan, Assumptions::within(i64::MAX));
            lowered.outputs.iter().map(|&output| lowered.flat.bounds(output)).collect()
        })
    }

    /// A fault is that of the lowest lane that meets one.
    pub fn run(&self, engine: Engine, lanes: Lanes, take: Take) -> Result<(), Problem> {
        let is_counted = meter::is_counting()?;
        if engine == Engine::Scalar {
            return self.walk(lanes, 0..lanes.count, take);
        }
        for first in (0..lanes.count).step_by(BLOCK) {
            let block = first..lanes.count.min(first + BLOCK);
            if self.run_block(engine, lanes, block.clone(), take, is_counted).is_err() {
                // Columns know only that some lane failed. The plain evaluator finds which, and why.
                self.walk(lanes, block, &mut |_, _, _| ())?;
                return Err(Problem::new("the evaluators disagree on a fault").help("try `--engine scalar`"));
            }
        }
        Ok(())
    }

    /// Plays a few trials if the plan guards against a loop without end, since the solver would take one for a draw.
    pub fn try_guards(&self, inputs: &[i64]) -> Result<(), Problem> {
        let sets = self.plan.phases.iter().flat_map(|phase| &phase.sets);
        let counts = sets.filter(|(slot, _)| self.plan.guards.contains(slot)).map(|&(_, count)| count);
        let is_guard = |node: &Node| matches!(node, Node::Slot(slot) if self.plan.guards.contains(slot));
        if !self.plan.graph.reaches(counts, is_guard) {
            return Ok(());
        }
        let inputs: Vec<Values> = inputs.iter().map(|&input| Values::Same(input, GUARD_TRIALS)).collect();
        let lanes = Lanes::new(GUARD_TRIALS, Keys::Trials { seed: 1, first: 0 }, &inputs);
        self.run(Engine::Scalar, lanes, &mut |_, _, _| ())
    }

    /// Every output in every lane, in `outputs`, whose room is used again.
    pub fn collect(&self, engine: Engine, lanes: Lanes, outputs: &mut Vec<Vec<i64>>) -> Result<(), Problem> {
        let wanted = self.plan.outputs.len() + self.plan.watched_ticks().len();
        outputs.resize_with(wanted.max(outputs.len()), Vec::new);
        outputs.iter_mut().for_each(Vec::clear);
        self.run(engine, lanes, &mut |output, _, values| values.append_to(engine, &mut outputs[output]))
    }

    /// Whether it may need any house rule that is counted.
    pub fn counts_rules(&self) -> bool {
        self.counting().is_some()
    }

    fn counting(&self) -> Option<&(Box<Self>, Vec<usize>)> {
        let counting = self.counting.get_or_init(|| {
            let (plan, rules) = counting_plan(&self.plan)?;
            let counter = Self::new(plan);
            // A guess that has failed for play would fail again, after being compiled for nothing.
            for (ours, theirs) in counter.tiers.iter().zip(&self.tiers) {
                ours.tries.store(theirs.tries.load(Relaxed), Relaxed);
                ours.misses.store(theirs.misses.load(Relaxed), Relaxed);
            }
            Some((counter.into(), rules))
        });
        counting.as_ref()
    }

    /// Each house rule that it may need, and how often that happens in all lanes together.
    pub fn count_rules(&self, engine: Engine, lanes: Lanes) -> Result<Vec<(usize, u64)>, Problem> {
        let Some((counter, rules)) = self.counting() else { return Ok(Vec::new()) };
        let mut counts: Vec<(usize, u64)> = rules.iter().map(|&rule| (rule, 0)).collect();
        counter.run(engine, lanes, &mut |output, first, values| {
            let counts_in = |lane: usize| lanes.mask.is_none_or(|mask| mask[lane] != 0);
            values.zip(0, first.., |times, lane| counts[output].1 += if counts_in(lane) { times as u64 } else { 0 });
        })?;
        Ok(counts)
    }

    fn run_block(
        &self,
        engine: Engine,
        lanes: Lanes,
        block: Range<usize>,
        take: Take,
        is_counted: bool,
    ) -> Result<(), Abandoned> {
        for (tier, guess) in self.tiers.iter().zip(GUESSES) {
            // A guess that fails for one block in four costs more than it saves. A count must not hang on earlier play.
            if !is_counted && tier.misses.load(Relaxed) > 1 + tier.tries.load(Relaxed) / 4 {
                continue;
            }
            if tier.tries.load(Relaxed) < 16 * (1 + tier.misses.load(Relaxed)) {
                tier.tries.fetch_add(1, Relaxed);
            }
            let compiled = self.compiled(tier, guess);
            match compiled.play(&self.plan, engine, lanes, block.clone(), take) {
                Err(Abandoned::TooNarrow) => tier.misses.fetch_add(1, Relaxed),
                outcome => {
                    meter::count(&self.plan, compiled, lanes, block);
                    return outcome;
                }
            };
        }
        Err(Abandoned::TooNarrow)
    }

    fn compiled<'a>(&self, tier: &'a CompiledGuess, guess: i64) -> &'a ColumnPlan {
        tier.compiled.get_or_init(|| ColumnPlan::new(&self.plan, Assumptions::within(guess)).into())
    }

    fn walk(&self, lanes: Lanes, block: Range<usize>, take: Take) -> Result<(), Problem> {
        let mut walker = Walker::new(&self.plan);
        for lane in block {
            let outputs = if lanes.mask.is_some_and(|mask| mask[lane] == 0) {
                vec![0; self.plan.outputs.len()]
            } else {
                walker.play(lanes.key(lane), &lanes.inputs_of(lane), |_, _| ())?
            };
            for (output, value) in outputs.into_iter().enumerate() {
                take(output, lane, Values::Same(value, 1));
            }
        }
        Ok(())
    }
}
