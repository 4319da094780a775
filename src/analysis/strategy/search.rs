//! The search for one player's policy. Each pass races every change of one knob on dice of its own, and spends its
//! trials on those that are still in doubt.

use std::collections::BTreeMap;

use super::variant;
use crate::dice::{fold, fold_text};
use crate::error::Result;
use crate::play::metrics::WIN_RATE;
use crate::play::players::{Knob, Player, Stance};
use crate::rules::join_set;
use crate::run::depth::Depth;
use crate::run::study::Study;
use crate::run::variant_run::VariantRun;
use crate::stats::confidence::{Confidence, RISK};
use crate::stats::variant_stats::Interval;

/// The nanoseconds of work in a candidate's first look. Each further look doubles its trials.
const FIRST_LOOK: f64 = 1.6e7;
const LOOKS: u32 = 5;
/// No pass begins once so many nanoseconds of work are spent.
const MAX_WORK: f64 = 4e10;
/// Building a candidate's game is work too.
const BUILDING: f64 = 4e7;
const MAX_PASSES: usize = 8;
/// A policy has no more exceptions than this.
const MAX_EXCEPTIONS: usize = 3;

/// A stance for some of a player's knobs, by their places. The rest stay as written.
pub(super) type Policy = BTreeMap<usize, Stance>;

pub(super) struct Search<'s, 'a> {
    study: &'s Study<'a>,
    player: &'s Player,
    /// Each `PATH=VALUE` that holds beneath his policy.
    beneath: Vec<String>,
    /// The work of one trial.
    work: f64,
    spent: f64,
    seed: u64,
    pub tried: usize,
}

/// A policy in a race, and what it has gained on the holder so far.
struct Runner<'a> {
    policy: Policy,
    run: VariantRun<'a>,
    gain: Option<Interval>,
}

/// Each `PATH=VALUE` of a policy.
pub(super) fn sets(player: &Player, policy: &Policy) -> Vec<String> {
    let lines =
        policy.iter().flat_map(|(&knob, stance)| player.knobs[knob].paths.iter().map(move |path| (path, stance)));
    lines.map(|(path, stance)| join_set(path, &stance.value)).collect()
}

pub(super) fn without(policy: &Policy, knob: usize) -> Policy {
    policy.iter().filter(|line| *line.0 != knob).map(|(&knob, stance)| (knob, stance.clone())).collect()
}

impl Runner<'_> {
    fn gain(&self) -> f64 {
        self.gain.map_or(f64::NEG_INFINITY, |gain| gain.value)
    }

    fn pays(&self) -> bool {
        self.gain.is_some_and(|gain| gain.low > 0.0)
    }
}

impl<'s, 'a> Search<'s, 'a> {
    /// Searches with different `names` use different dice, and none uses the study's.
    pub fn new(study: &'s Study<'a>, player: &'s Player, beneath: Vec<String>, work: f64, name: &str) -> Self {
        Self { study, player, beneath, work, spent: 0.0, seed: fold_text(study.options.seed, name), tried: 0 }
    }

    /// Changes a policy for as long as that pays, in so many passes at most.
    pub fn improve(&mut self, mut policy: Policy, passes: usize) -> Result<Policy> {
        let mut promising = Policy::new();
        for _ in 0..passes.min(MAX_PASSES) {
            if self.spent > MAX_WORK {
                break;
            }
            let mut rivals = self.neighbours(&policy);
            // What paid in the last pass may all pay together, which saves a pass for each.
            promising.extend(policy.clone());
            rivals.extend((promising.len() > policy.len() + 1).then_some(promising));
            let (winner, paying) = self.race(&policy, rivals)?;
            let Some(winner) = winner else { break };
            promising =
                paying.into_iter().rev().flatten().filter(|(knob, stance)| policy.get(knob) != Some(stance)).collect();
            policy = winner;
        }
        Ok(policy)
    }

    /// Takes out the lines that cannot be shown to pay, the idlest first.
    pub fn prune(&mut self, mut policy: Policy) -> Result<Policy> {
        while !policy.is_empty() {
            let (mut holder, mut shorter) =
                self.line_up(&policy, policy.keys().map(|&knob| without(&policy, knob)).collect())?;
            self.look(&mut holder, &mut shorter, self.trials(LOOKS - 1))?;
            let idle = shorter.into_iter().filter(|runner| runner.gain.is_some_and(|gain| gain.high >= 0.0));
            let Some(idlest) = idle.max_by(|a, b| a.gain().total_cmp(&b.gain())) else { break };
            policy = idlest.policy;
        }
        Ok(policy)
    }

    fn neighbours(&self, policy: &Policy) -> Vec<Policy> {
        let mut all = Vec::new();
        for (at, knob) in self.player.knobs.iter().enumerate() {
            let stances = knob.stances.iter().cloned().chain(exceptions(knob, policy.get(&at)));
            let others = stances.filter(|stance| policy.get(&at) != Some(stance));
            all.extend(others.map(|stance| policy.clone().into_iter().chain([(at, stance)]).collect()));
        }
        all
    }

    /// The rival that surely beats the holder, if the last one left does; and all that seemed to, best first.
    fn race(&mut self, holder: &Policy, rivals: Vec<Policy>) -> Result<(Option<Policy>, Vec<Policy>)> {
        self.tried += rivals.len();
        let (mut holder, mut runners) = self.line_up(holder, rivals)?;
        let mut out = Vec::new();
        for look in 0..LOOKS {
            self.look(&mut holder, &mut runners, self.trials(look))?;
            runners.sort_by(|a, b| b.gain().total_cmp(&a.gain()));
            let bar = runners.first().and_then(|best| best.gain).map_or(0.0, |gain| gain.low.max(0.0));
            let most = runners.len().div_ceil(3).max(4);
            // One that played just as the holder did is no rival, though no interval can say so.
            let is_in_doubt = |runner: &Runner| runner.gain.is_some_and(|gain| gain.high > bar && gain.value != 0.0);
            let (mut kept, mut dropped): (Vec<_>, Vec<_>) = runners.into_iter().partition(is_in_doubt);
            dropped.extend(kept.split_off(most.min(kept.len())));
            out.extend(dropped.into_iter().filter(Runner::pays).map(|runner| (runner.gain(), runner.policy)));
            runners = kept;
            if runners.is_empty() || matches!(&runners[..], [only] if only.pays() && look > 0) {
                break;
            }
        }
        let winner = runners.first().filter(|best| best.pays()).map(|best| best.policy.clone());
        out.extend(runners.into_iter().filter(Runner::pays).map(|runner| (runner.gain(), runner.policy)));
        out.sort_by(|a, b| b.0.total_cmp(&a.0));
        Ok((winner, out.into_iter().map(|(_, policy)| policy).collect()))
    }

    /// On fresh dice.
    fn line_up(&mut self, holder: &Policy, rivals: Vec<Policy>) -> Result<(VariantRun<'a>, Vec<Runner<'a>>)> {
        self.seed = fold(self.seed, 1);
        self.spent += BUILDING * rivals.len() as f64;
        let run = |policy: &Policy| -> Result<VariantRun<'a>> {
            let variant =
                variant("a policy that was tried", &[self.beneath.clone(), sets(self.player, policy)].concat())?;
            Ok(VariantRun::new(self.study.runner, self.study.scenario, variant, self.seed))
        };
        let runners =
            rivals.into_iter().filter_map(|policy| Some(Runner { run: run(&policy).ok()?, policy, gain: None }));
        Ok((run(holder)?, runners.collect()))
    }

    fn trials(&self, look: u32) -> u64 {
        ((FIRST_LOOK / self.work) as u64).next_power_of_two().clamp(32, 1 << 16) << look
    }

    /// Plays all as far as so many trials. One that cannot be played has no gain.
    fn look(&mut self, holder: &mut VariantRun, runners: &mut [Runner], trials: u64) -> Result<()> {
        self.study.runner.observer.begin("searching", trials * (1 + runners.len() as u64));
        self.spent += self.work * (trials / 2 * (1 + runners.len() as u64)) as f64;
        let (base, key) = (holder.outcome(Depth::Trials(trials))?, WIN_RATE.of(&self.player.name));

        let level = Confidence::new(RISK, trials).shared(4);
        self.study.runner.each(runners.iter_mut(), |runner| {
            let outcome = runner.run.outcome(Depth::Trials(trials)).ok();
            runner.gain = outcome.and_then(|it| it.difference(it.place(&key)?, &base, base.place(&key)?, &level));
        });
        Ok(())
    }
}

/// His stance with each of the knob's exceptions put before it.
fn exceptions<'k>(knob: &'k Knob, stance: Option<&Stance>) -> impl Iterator<Item = Stance> + use<'k> {
    let formula = stance.and_then(|stance| serde_json::from_str::<String>(&stance.value).ok());
    let formula = formula.filter(|formula| formula.matches("if(").count() < MAX_EXCEPTIONS);
    knob.exceptions.iter().filter_map(move |exception| {
        let formula =
            format!("if({exception}, {})", formula.as_ref().filter(|formula| !exception.ends_with(*formula))?);
        Some(Stance::formula(&formula, format!("playing {} = {formula}", knob.name)))
    })
}
