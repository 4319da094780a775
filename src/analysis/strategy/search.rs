//! The search for one player's policy. Each pass races every change of one choice on dice of its own, and spends its
//! trials on those that are still in doubt.

use std::collections::BTreeMap;

use toml::Value;

use super::wording;
use crate::analysis::number::formula;
use crate::dice::{fold, fold_text};
use crate::error::Result;
use crate::files::MemoryFiles;
use crate::formula::{Expr, Form, Function};
use crate::play::metrics::WIN_RATE;
use crate::play::players::{Player, PlayerChoice, Stance};
use crate::rules::Assignment;
use crate::run::depth::Depth;
use crate::run::looks::{growing, until_decided};
use crate::run::scenario::Variant;
use crate::run::study::Study;
use crate::run::variant_run::VariantRun;
use crate::stats::confidence::{Confidence, RISK};
use crate::stats::variant_stats::Interval;

/// The nanoseconds of work in a candidate's first look. Each further look doubles its trials.
const FIRST_LOOK: f64 = 1.6e7;
const LOOKS: usize = 5;
/// No pass begins once so many nanoseconds of work are spent.
const MAX_WORK: f64 = 4e10;
/// Building a candidate's game is work too.
const BUILDING: f64 = 4e7;
const MAX_PASSES: usize = 8;
/// A policy has no more exceptions than this.
const MAX_EXCEPTIONS: usize = 3;

/// A stance for some of a player's choices, by their places. The rest stay as written.
pub(super) type Policy = BTreeMap<usize, Stance>;

/// A hill-climbing search for the policy (a way to make each of his choices) with which one player wins most.
pub(super) struct PolicySearch<'s, 'a> {
    study: &'s Study<'a>,
    player: &'s Player,
    /// Changes to the rules that apply whatever policy is tried, such as the other players' policies.
    beneath: Vec<Assignment>,
    /// The estimated cost of one trial, in nanoseconds.
    work: f64,
    /// The estimated nanoseconds of all trials so far.
    spent: f64,
    seed: u64,
    pub tried: usize,
}

/// A candidate policy, its trials, and the win rate that it gains over the best policy so far.
struct Rival<'a> {
    policy: Policy,
    run: VariantRun<'a>,
    gain: Option<Interval>,
}

pub(super) fn variant(name: &str, change: &[Assignment]) -> Result<Variant> {
    Ok(Variant::setting(&MemoryFiles::default(), "--with", change)?.called(name))
}

/// The rules that make a player follow a policy.
pub(super) fn assignments(player: &Player, policy: &Policy) -> Vec<Assignment> {
    let lines =
        policy.iter().flat_map(|(&choice, stance)| player.choices[choice].paths.iter().map(move |path| (path, stance)));
    lines.map(|(path, stance)| Assignment::new(path, stance.value.clone())).collect()
}

pub(super) fn without(policy: &Policy, choice: usize) -> Policy {
    policy.iter().filter(|line| *line.0 != choice).map(|(&choice, stance)| (choice, stance.clone())).collect()
}

impl Rival<'_> {
    fn gain(&self) -> f64 {
        self.gain.map_or(f64::NEG_INFINITY, |gain| gain.value)
    }

    fn pays(&self) -> bool {
        self.gain.is_some_and(|gain| gain.low > 0.0)
    }
}

impl<'s, 'a> PolicySearch<'s, 'a> {
    /// Searches with different `names` use different dice, and none uses the study's.
    pub fn new(study: &'s Study<'a>, player: &'s Player, beneath: Vec<Assignment>, work: f64, name: &str) -> Self {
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
            promising = paying
                .into_iter()
                .rev()
                .flatten()
                .filter(|(choice, stance)| policy.get(choice) != Some(stance))
                .collect();
            policy = winner;
        }
        Ok(policy)
    }

    /// Takes out the lines and exceptions that cannot be shown to pay, the idlest first.
    pub fn prune(&mut self, mut policy: Policy) -> Result<Policy> {
        while !policy.is_empty() {
            let mut shorter: Vec<Policy> = policy.keys().map(|&choice| without(&policy, choice)).collect();
            for (&at, stance) in &policy {
                let stances = shortened(&self.player.choices[at], stance).into_iter();
                shorter.extend(stances.map(|stance| policy.clone().into_iter().chain([(at, stance)]).collect()));
            }
            let (mut holder, mut shorter) = self.line_up(&policy, shorter)?;
            self.look(&mut holder, &mut shorter, self.depths()[LOOKS - 1])?;
            let idle = shorter.into_iter().filter(|rival| rival.gain.is_some_and(|gain| gain.high >= 0.0));
            let Some(idlest) = idle.max_by(|a, b| a.gain().total_cmp(&b.gain())) else { break };
            policy = idlest.policy;
        }
        Ok(policy)
    }

    fn neighbours(&self, policy: &Policy) -> Vec<Policy> {
        let mut all = Vec::new();
        for (at, choice) in self.player.choices.iter().enumerate() {
            let stances = choice.stances.iter().cloned().chain(exceptions(choice, policy.get(&at)));
            let others = stances.filter(|stance| policy.get(&at) != Some(stance));
            all.extend(others.map(|stance| policy.clone().into_iter().chain([(at, stance)]).collect()));
        }
        all
    }

    /// The rival that surely beats the holder, if the last one left does; and all that seemed to, best first.
    fn race(&mut self, holder: &Policy, policies: Vec<Policy>) -> Result<(Option<Policy>, Vec<Policy>)> {
        self.tried += policies.len();
        let (mut holder, mut rivals) = self.line_up(holder, policies)?;
        let mut out = Vec::new();
        let depths = self.depths();
        until_decided(&depths, |depth| {
            self.look(&mut holder, &mut rivals, depth)?;
            rivals.sort_by(|a, b| b.gain().total_cmp(&a.gain()));
            let bar = rivals.first().and_then(|best| best.gain).map_or(0.0, |gain| gain.low.max(0.0));
            let most = rivals.len().div_ceil(3).max(4);
            // One that played just as the holder did is no rival, though no interval can say so.
            let is_in_doubt = |rival: &Rival| rival.gain.is_some_and(|gain| gain.high > bar && gain.value != 0.0);
            let (mut kept, mut dropped): (Vec<_>, Vec<_>) = rivals.drain(..).partition(is_in_doubt);
            dropped.extend(kept.split_off(most.min(kept.len())));
            out.extend(dropped.into_iter().filter(Rival::pays).map(|rival| (rival.gain(), rival.policy)));
            rivals = kept;
            Ok(((), rivals.is_empty() || matches!(&rivals[..], [only] if only.pays() && depth != depths[0])))
        })?;
        let winner = rivals.first().filter(|best| best.pays()).map(|best| best.policy.clone());
        out.extend(rivals.into_iter().filter(Rival::pays).map(|rival| (rival.gain(), rival.policy)));
        out.sort_by(|a, b| b.0.total_cmp(&a.0));
        Ok((winner, out.into_iter().map(|(_, policy)| policy).collect()))
    }

    /// On fresh dice.
    fn line_up(&mut self, holder: &Policy, policies: Vec<Policy>) -> Result<(VariantRun<'a>, Vec<Rival<'a>>)> {
        self.seed = fold(self.seed, 1);
        self.spent += BUILDING * policies.len() as f64;
        let run = |policy: &Policy| -> Result<VariantRun<'a>> {
            let variant =
                variant("a policy that was tried", &[self.beneath.clone(), assignments(self.player, policy)].concat())?;
            Ok(VariantRun::new(self.study.runner, self.study.scenario, variant, self.seed))
        };
        let rivals =
            policies.into_iter().filter_map(|policy| Some(Rival { run: run(&policy).ok()?, policy, gain: None }));
        Ok((run(holder)?, rivals.collect()))
    }

    fn depths(&self) -> Vec<Depth> {
        let first = ((FIRST_LOOK / self.work) as u64).next_power_of_two().clamp(32, 1 << 16);
        growing(first, first << (LOOKS - 1), 2)
    }

    /// Plays all to this depth. One that cannot be played has no gain.
    fn look(&mut self, holder: &mut VariantRun, rivals: &mut [Rival], depth: Depth) -> Result<()> {
        let trials = depth.trials();
        self.study.runner.observer.begin("searching", trials * (1 + rivals.len() as u64));
        self.spent += self.work * (trials / 2 * (1 + rivals.len() as u64)) as f64;
        let (base, key) = (holder.outcome(depth)?, WIN_RATE.of(&self.player.name));

        let level = Confidence::new(RISK, trials).shared(4);
        self.study.runner.each(rivals.iter_mut(), |rival| {
            let outcome = rival.run.outcome(depth).ok();
            rival.gain = outcome.and_then(|it| it.difference(it.place(&key)?, &base, base.place(&key)?, &level));
        });
        Ok(())
    }
}

/// His stance with each of the choice's exceptions put before it.
fn exceptions(choice: &PlayerChoice, stance: Option<&Stance>) -> Vec<Stance> {
    let Some(stance @ Stance { value: Value::String(otherwise), .. }) = stance else { return Vec::new() };
    let is_if = |part: &&Expr| matches!(part.form, Form::Call(Function::If, _));
    let has_room = formula(otherwise).is_some_and(|it| it.walk().filter(is_if).count() < MAX_EXCEPTIONS);
    let fitting =
        (0..choice.exceptions.len()).filter(|&exception| has_room && choice.exceptions[exception].1 != *otherwise);
    fitting.map(|exception| excepted(choice, exception, stance.clone())).collect()
}

/// A stance that is a formula, with the exception of this index put before it.
fn excepted(choice: &PlayerChoice, exception: usize, stance: Stance) -> Stance {
    let (test, then) = &choice.exceptions[exception];
    let formula = format!("if({test}, {then}, {})", stance.value.as_str().unwrap_or_default());
    let taken = choice.stances.iter().find(|stance| stance.value.as_str() == Some(then));
    let taken = taken.map_or(then.as_str(), |stance| stance.words.trim_start_matches("always "));
    let words =
        format!("{taken} {}, and otherwise {}", wording::exception(test), stance.words.trim_start_matches("always "));
    Stance { excepts: Some((exception, stance.into())), ..Stance::formula(&formula, words) }
}

/// A stance without each of its exceptions in turn, since a later one may have made an earlier one idle.
fn shortened(choice: &PlayerChoice, stance: &Stance) -> Vec<Stance> {
    let Some((exception, beneath)) = &stance.excepts else { return Vec::new() };
    let within = shortened(choice, beneath).into_iter().map(|shorter| excepted(choice, *exception, shorter));
    within.chain([(**beneath).clone()]).collect()
}
