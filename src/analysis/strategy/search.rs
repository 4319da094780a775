//! The search for one player's policy. Each pass races changes of one choice on dice of its own, and spends its trials
//! on those that are still in doubt.

use std::collections::BTreeMap;

use toml::Value;

use super::allowance::{Allowance, Stage};
use super::race::Race;
use crate::dice::{fold, fold_text};
use crate::error::Result;
use crate::files::MemoryFiles;
use crate::formula::{Expr, Form, Function, parsed};
use crate::play::metrics::WIN_RATE;
use crate::play::players::{Exception, Player, PlayerChoice, Stance};
use crate::rules::Assignment;
use crate::run::scenario::Variant;
use crate::run::study::Study;
use crate::run::variant_run::VariantRun;
use crate::stats::variant_stats::Interval;

const MAX_PASSES: usize = 8;
/// A gain of less win rate than this is not looked for.
const SLIGHT: f64 = 0.01;
/// A leader wins at once if this share of its gain is beyond luck.
const CLEAR: f64 = 0.6;
/// So many rivals may stay in a race to its end, and so many changes may go on to every further pass.
const FINALISTS: usize = 2;
const FEW_CHANGES: usize = 12;
/// No more changes than this are tried together.
const MAX_COMBINED: usize = 4;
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
    seed: u64,
    pub tried: usize,
}

/// A stance for the choice in this place.
type Change = (usize, Stance);
/// Changes that were raced, each with its gain when it was last looked at.
type Standings = Vec<(Change, Interval)>;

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

fn with(policy: &Policy, changes: &[Change]) -> Policy {
    policy.clone().into_iter().chain(changes.iter().cloned()).collect()
}

impl<'s, 'a> PolicySearch<'s, 'a> {
    /// Searches with different `names` use different dice, and none uses the study's.
    pub fn new(study: &'s Study<'a>, player: &'s Player, beneath: Vec<Assignment>, name: &str) -> Self {
        Self { study, player, beneath, seed: fold_text(study.options.seed, name), tried: 0 }
    }

    /// Changes the policy as written for as long as that pays.
    pub fn improve(&mut self, allowance: &mut Allowance) -> Result<Policy> {
        let (mut policy, mut standings) = (Policy::new(), Standings::new());
        let mut changes = self.changes(&policy);
        for pass in 0..MAX_PASSES {
            let entries = combinations(&standings).into_iter().chain(changes.into_iter().map(|change| vec![change]));
            let (winner, raced) = self.pass((allowance, Stage::Improving), &policy, entries.collect(), false)?;
            let Some(winner) = winner else { break };
            let known = self.changes(&policy);
            policy = with(&policy, &winner);
            let is_changed = |at: usize| winner.iter().any(|change| change.0 == at);
            let open = self.changes(&policy);
            // What did harm is not tried again. From the second pass on, nor is the worse half of the rest.
            standings = raced.into_iter().filter(|(change, gain)| gain.high >= 0.0 && open.contains(change)).collect();
            if pass > 0 {
                standings.truncate((standings.len() / 2).max(FEW_CHANGES));
            }
            changes = standings.iter().map(|(change, _)| change.clone()).collect();
            changes.extend(open.into_iter().filter(|change| !known.contains(change)));
            standings.retain(|(change, _)| !is_changed(change.0));
        }
        Ok(policy)
    }

    /// A change of one choice that surely does better than a policy, if one is found.
    pub fn counter(&mut self, allowance: &mut Allowance, policy: &Policy) -> Result<Policy> {
        let entries = self.changes(policy).into_iter().map(|change| vec![change]).collect();
        let (winner, _) = self.pass((allowance, Stage::Countering), policy, entries, true)?;
        Ok(winner.into_iter().flatten().collect())
    }

    /// Takes out the lines and exceptions that cannot be shown to pay, the idlest first.
    pub fn prune(&mut self, allowance: &mut Allowance, mut policy: Policy) -> Result<Policy> {
        let mut doubted: Vec<usize> = policy.keys().copied().collect();
        while !doubted.is_empty() {
            let mut shorter = Vec::new();
            for (&at, stance) in policy.iter().filter(|line| doubted.contains(line.0)) {
                let stances = shortened(&self.player.choices[at], stance).into_iter();
                let policies = stances.map(|stance| with(&policy, &[(at, stance)])).chain([without(&policy, at)]);
                shorter.extend(policies.map(|policy| ((at, policy.clone()), policy)));
            }
            let mut race = self.race((allowance, Stage::Pruning), &policy, shorter)?;
            while race.look()? {
                race.rivals.retain(|rival| rival.gain.high >= 0.0);
            }
            doubted = race.rivals.iter().map(|rival| rival.entry.0).collect();
            // A race that was cut short has not shown that a line is idle.
            let is_finished = race.is_finished();
            let Some(idlest) = race.rivals.into_iter().next().filter(|_| is_finished) else { break };
            policy = idlest.entry.1;
            doubted.retain(|at| policy.contains_key(at));
        }
        Ok(policy)
    }

    /// Every change of one choice. The choices take turns, so that each is tried even if not all changes can be.
    fn changes(&self, policy: &Policy) -> Vec<Change> {
        let mut all = Vec::new();
        for (at, choice) in self.player.choices.iter().enumerate() {
            let stances = choice.stances.iter().cloned().chain(exceptions(choice, policy.get(&at)));
            let others = stances.filter(|stance| policy.get(&at) != Some(stance));
            all.extend(others.map(|stance| (at, stance)).enumerate());
        }
        all.sort_by_key(|(turn, _)| *turn);
        all.into_iter().map(|(_, change)| change).collect()
    }

    /// The entry that surely beats the holder, if the leader does; and how the single changes did, best first.
    /// If `any_will_do`, it does not wait to see which of those that pay is the best.
    fn pass(
        &mut self,
        purse: (&mut Allowance, Stage),
        holder: &Policy,
        entries: Vec<Vec<Change>>,
        any_will_do: bool,
    ) -> Result<(Option<Vec<Change>>, Standings)> {
        let entrants = entries.into_iter().map(|changes| (changes.clone(), with(holder, &changes))).collect();
        let mut race = self.race(purse, holder, entrants)?;
        let (mut out, mut looks) = (Vec::new(), 0);
        while race.look()? {
            looks += 1;
            self.tried += if looks == 1 { race.rivals.len() } else { 0 };
            let Some(leader) = race.rivals.first().map(|leader| leader.gain) else { break };
            let most = (race.rivals.len() / 2).max(FINALISTS);
            let mut kept = Vec::new();
            for rival in std::mem::take(&mut race.rivals) {
                let bar = if kept.is_empty() { SLIGHT } else { leader.low.max(0.0) + SLIGHT };
                let Interval { value, high, .. } = rival.gain;
                let has_hope = high > bar && value.midpoint(high) > SLIGHT;
                // One that played just as the holder did is no rival, though no interval can say so.
                if kept.len() < most && has_hope && value != 0.0 {
                    kept.push(rival);
                } else {
                    out.push((rival.entry, rival.gain));
                }
            }
            race.rivals = kept;
            // Of so many, one may seem to pay at the first look by luck.
            if looks > 1
                && leader.low > 0.0
                && (any_will_do || race.rivals.len() == 1 || leader.low > CLEAR * leader.value)
            {
                break;
            }
        }
        let winner = race.rivals.first().filter(|leader| leader.pays()).map(|leader| leader.entry.clone());
        out.extend(race.rivals.into_iter().map(|rival| (rival.entry, rival.gain)));
        // Those who dropped out early may have been lucky, so a gain counts for less the wider its interval is.
        let standing = |gain: &Interval| 3.0 * gain.value + gain.low;
        out.sort_by(|a, b| standing(&b.1).total_cmp(&standing(&a.1)));
        let singles = out.into_iter().filter(|(changes, _)| changes.len() == 1);
        Ok((winner, singles.filter_map(|(mut changes, gain)| Some((changes.pop()?, gain))).collect()))
    }

    /// On fresh dice.
    fn race<'r, T: Send>(
        &mut self,
        purse: (&'r mut Allowance, Stage),
        holder: &Policy,
        entrants: Vec<(T, Policy)>,
    ) -> Result<Race<'r, 'a, T>> {
        self.seed = fold(self.seed, 1);
        let run = |policy: &Policy| -> Result<VariantRun<'a>> {
            let variant =
                variant("a policy that was tried", &[self.beneath.clone(), assignments(self.player, policy)].concat())?;
            Ok(VariantRun::new(self.study.runner, self.study.scenario, variant, self.seed))
        };
        let entrants = entrants.into_iter().filter_map(|(entry, policy)| Some((entry, run(&policy).ok()?)));
        Race::new(self.study.runner, purse, WIN_RATE.of(&self.player.name), run(holder)?, entrants.collect())
    }
}

/// The best two changes that seemed to pay, the best three, and so on: they may pay together, which saves passes.
fn combinations(standings: &Standings) -> Vec<Vec<Change>> {
    let mut best: Vec<Change> = Vec::new();
    for (change, _) in standings.iter().filter(|(_, gain)| gain.value > 0.0) {
        if best.iter().all(|other| other.0 != change.0) {
            best.push(change.clone());
        }
    }
    (2..=best.len().min(MAX_COMBINED)).map(|count| best[..count].to_vec()).collect()
}

/// His stance with each of the choice's exceptions put before it.
fn exceptions(choice: &PlayerChoice, stance: Option<&Stance>) -> Vec<Stance> {
    let Some(stance @ Stance { value: Value::String(otherwise), .. }) = stance else { return Vec::new() };
    let is_if = |part: &&Expr| matches!(part.form, Form::Call(Function::If, _));
    let has_room = parsed(otherwise).is_some_and(|it| it.walk().filter(is_if).count() < MAX_EXCEPTIONS);
    let fitting = (0..choice.exceptions.len())
        .filter(|&exception| has_room && choice.exceptions[exception].stance.value != stance.value);
    fitting.map(|exception| excepted(choice, exception, stance.clone())).collect()
}

/// A stance that is a formula, with the exception of this index put before it.
fn excepted(choice: &PlayerChoice, exception: usize, stance: Stance) -> Stance {
    let Exception { test, stance: taken } = &choice.exceptions[exception];
    let [then, otherwise] = [taken, &stance].map(|it| it.value.as_str().unwrap_or_default());
    let formula = format!("if({}, {then}, {otherwise})", test.formula);
    let [then, otherwise] = [taken, &stance].map(|it| it.words.trim_start_matches("always "));
    let words = format!("{then} {}, and otherwise {otherwise}", test.words);
    Stance { excepts: Some((exception, stance.into())), ..Stance::formula(&formula, words) }
}

/// A stance without each of its exceptions in turn, since a later one may have made an earlier one idle.
fn shortened(choice: &PlayerChoice, stance: &Stance) -> Vec<Stance> {
    let Some((exception, beneath)) = &stance.excepts else { return Vec::new() };
    let within = shortened(choice, beneath).into_iter().map(|shorter| excepted(choice, *exception, shorter));
    within.chain([(**beneath).clone()]).collect()
}

#[test]
fn a_search_with_little_left_keeps_within_it_and_says_so() {
    use crate::run::{runner::Runner, scenario::Scenario};

    let (runner, scenario) = (Runner::silent().unwrap(), Scenario::parse("kind = 'campaign'").unwrap());
    let study = Study::new(&runner, &scenario, scenario.options(), Vec::new()).unwrap();
    let players = (scenario.kind.players.unwrap().list)(&scenario.loaded.base).unwrap();
    let (mut allowance, mut search) = (Allowance::default(), PolicySearch::new(&study, &players[0], Vec::new(), "it"));
    allowance.spend(allowance.left(Stage::Improving) - 2e8);
    let later = allowance.left(Stage::Weighing) - allowance.left(Stage::Improving);
    search.improve(&mut allowance).unwrap();
    assert!(allowance.ran_out && (1..20).contains(&search.tried));
    assert!(allowance.left(Stage::Weighing) > 0.99 * later);
}
