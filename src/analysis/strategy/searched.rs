//! What a search found for one player, on dice that it did not use.

use serde_json::json;

use super::allowance::{Allowance, FEWEST_TRIALS, Stage};
use super::search::{Policy, PolicySearch, assignments, variant, without};
use crate::analysis::effect::{self, Effect};
use crate::analysis::paste::{self, patch};
use crate::analysis::plain;
use crate::answer::chart::{Chart, Dot, Plot, Series};
use crate::answer::results::Estimate;
use crate::answer::{Answer, Column, Text, TextTable, keys_of, text};
use crate::error::{Problem, Result};
use crate::play::metrics::WIN_RATE;
use crate::play::players::{Player, Players};
use crate::rules::Assignment;
use crate::run::depth::Depth;
use crate::run::measure::{Comparer, Survey};
use crate::run::options::Effort;
use crate::run::study::Study;
use crate::stats::variant_stats::VariantStats;
use crate::words::{capital, count, listed};

const COPIED: &str = "copied";
/// The lines are weighed on a quarter of the trials, or on all that this much work pays for.
const LIGHT_WORK: f64 = 1.5e9;
/// A gain of so much win rate is called breaking the rules.
const BREAKS: f64 = 0.1;

/// One choice of the policy that the search found, in words and as rules.
struct PolicyLine {
    words: String,
    assignments: Vec<Assignment>,
    /// The win rate of the whole policy, minus that of the policy without this choice.
    worth: Estimate,
}

pub(super) fn answer(study: &mut Study, kind: &Players, players: &[Player], first: usize) -> Result<Answer> {
    if study.is_exact() {
        let problem = Problem::new("a search for a policy samples, so it cannot be exact");
        return Err(problem.help("leave out `--exact`").into());
    }
    let player = &players[first];
    let (mut allowance, written) = (Allowance::default(), study.runs[0].work()?);
    if !Allowance::suffices_for(&written) {
        let problem = Problem::new("these rules are too slow to play for a search to find anything in a minute");
        let help = "search a smaller game, with fewer men, games or rounds; \
                    then write what it finds as a variant of this one, and play that with `munus run`";
        return Err(problem.help(help).into());
    }
    allowance.spend(written.building);
    let mut search = PolicySearch::new(study, player, Vec::new(), "reply");
    let policy = search.improve(&mut allowance)?;
    let policy = search.prune(&mut allowance, policy)?;
    let (own, copies) = (assignments(player, &policy), copies(study, players, first, &policy));
    let mut counter = PolicySearch::new(study, player, copies.clone(), COPIED);
    let change = if policy.is_empty() { Policy::new() } else { counter.counter(&mut allowance, &policy)? };
    let (tried, any_countered) = (search.tried + counter.tried, counter.tried > 0);

    let copied = [copies.clone(), own.clone()].concat();
    study.replace_variants([variant(&format!("reply_{}", player.name), &own)?, variant(COPIED, &copied)?]);
    let mut works = vec![written];
    for run in &mut study.runs[1..] {
        works.push(run.work()?);
    }
    let further = policy.len() + usize::from(!change.is_empty());
    // The games of the figures, and the one that `copies` tried.
    allowance.spend((works[1].building + works[1].per_batch) * (works.len() + further) as f64);
    let work: f64 = works.iter().map(|work| work.playing).sum();
    let (usual, affordable) = (study.scenario.kind.trials, round_trials(allowance.left(Stage::Measuring) / work));
    let is_cut = !study.options.names_trials && study.options.effort == Effort::Trials(usual) && affordable < usual;
    if is_cut {
        study.options.effort = Effort::Trials(affordable);
    }
    let survey = study.measure(None)?;
    let trials = survey.depth.trials();
    // Trials that were asked for are played whatever they cost, and take nothing from the lines.
    allowance.spend((work * trials as f64).min(allowance.left(Stage::Measuring)));

    let work = works[1].playing.max(works[2].playing) * (further + 2) as f64;
    let wanted = (trials as f64 / 4.0).max(LIGHT_WORK / work).min(allowance.left(Stage::Weighing) / work);
    let depth = Depth::Trials(if wanted < trials as f64 { round_trials(wanted).min(trials) } else { trials });
    study.runner.observer.begin("playing", depth.trials() * (further as u64 + 2));
    let whole = study.runs[1].outcome(depth)?;
    let mut parts = Vec::new();
    for (&choice, stance) in &policy {
        let rest = outcome(study, player, &assignments(player, &without(&policy, choice)), depth);
        let worth = rest.ok().and_then(|rest| gain(player, [&rest, &whole], depth));
        parts.extend(worth.map(|worth| PolicyLine {
            words: stance.words.clone(),
            assignments: assignments(player, &[(choice, stance.clone())].into()),
            worth,
        }));
    }
    parts.sort_by(|a, b| b.worth.value.unwrap_or(0.0).total_cmp(&a.worth.value.unwrap_or(0.0)));
    let mut beaten = None;
    if !change.is_empty() {
        let reply = [copies, assignments(player, &policy.clone().into_iter().chain(change.clone()).collect())].concat();
        beaten = gain(player, [&study.runs[2].outcome(depth)?, &outcome(study, player, &reply, depth)?], depth);
    }
    let beaten = beaten.filter(|gain| gain.is_real(survey.method(), 1) && gain.value > Some(0.0));

    let mut findings: Vec<_> = verdict(&survey, player, &parts, kind.noun).into_iter().collect();
    if !policy.is_empty() {
        findings.push(when_copied(study, &survey, player));
        findings.push(match &beaten {
            Some(gain) => {
                let words = listed(&change.values().map(|stance| stance.words.as_str()).collect::<Vec<_>>());
                let lead = format!("There is an answer to that: one {} can then gain ", kind.noun);
                text![lead, gain.change_stated(), " by ", words, "."]
            }
            None if !change.is_empty() => "One answer to that looked promising, but its gain may be luck.".into(),
            None if !any_countered => "The search stopped before it could look for an answer to that.".into(),
            None => "The search found no single change that beats it.".into(),
        });
    }
    let part =
        |part: &PolicyLine| json!({ "patch": patch(&part.assignments), "words": part.words, "worth": part.worth });
    let beaten = beaten.map(|gain| json!({ "patch": patch(&assignments(player, &change)), "gain": gain }));
    let mut answer = plain::behind(findings, study, survey);
    answer.tables.splice(0..0, (!parts.is_empty()).then(|| table(&parts)));
    answer.charts.splice(0..0, chart(player, &parts));
    let hint = paste::attach(&mut answer, study.scenario, &own);
    answer.data.extend(keys_of(json!({ "parts": parts.iter().map(part).collect::<Vec<_>>(), "beats_copied": beaten })));
    let tried = count(tried as u64);
    answer.notes.push(format!(
        "munus tried {tried} ways to play, so a better one may exist. The figures come from new dice, not from those of the search."
    ));
    if allowance.ran_out {
        let note = "These rules are slow to play, so the search stopped early. \
                    A smaller game, or fewer options, lets it go further.";
        answer.notes.push(note.to_owned());
    }
    let noun = study.scenario.kind.wording.trials();
    if is_cut {
        let trials = count(trials);
        answer.notes.push(format!(
            "These rules are slow to play, so munus played only {trials} {noun}. Ask for more with `--trials`."
        ));
    }
    if depth.trials() < trials && !policy.is_empty() {
        answer.notes.push(format!("The worth of each single change was measured on {} {noun}.", count(depth.trials())));
    }
    answer.hints.extend(hint);
    Ok(answer)
}

/// The policy for all the others. A line that clashes with one's own keys is left out for him.
fn copies(study: &Study, players: &[Player], first: usize, policy: &Policy) -> Vec<Assignment> {
    let builds = |all: &[Assignment]| variant(COPIED, all).and_then(|variant| study.scenario.build(&variant)).is_ok();
    let others = || (0..players.len()).filter(|&other| other != first);
    let whole: Vec<_> = others().flat_map(|other| assignments(&players[other], policy)).collect();
    if builds(&whole) {
        return whole;
    }
    let mut all = Vec::new();
    for other in others() {
        for (&choice, stance) in policy {
            let with_it = [all.clone(), assignments(&players[other], &[(choice, stance.clone())].into())].concat();
            if builds(&with_it) {
                all = with_it;
            }
        }
    }
    all
}

/// Rounded down to two digits.
fn round_trials(trials: f64) -> u64 {
    let trials = (trials as u64).max(FEWEST_TRIALS);
    trials - trials % 10_u64.pow(trials.ilog10() - 1)
}

/// On the study's dice.
fn outcome(study: &Study, player: &Player, patch: &[Assignment], depth: Depth) -> Result<VariantStats> {
    study.run(variant(&player.name, patch)?).outcome(depth)
}

/// How much more he wins in the second of two outcomes than in the first.
fn gain(player: &Player, [before, after]: [&VariantStats; 2], depth: Depth) -> Option<Estimate> {
    let figures = Comparer::new(before, depth, &[], 2).measure(&format!("reply_{}", player.name), after);
    figures.difference(&WIN_RATE.of(&player.name)).cloned()
}

fn verdict(survey: &Survey, player: &Player, parts: &[PolicyLine], noun: &str) -> Option<Text> {
    let effect = Effect::of(survey, survey.variants.first()?, &WIN_RATE.of(&player.name), 1)?;
    let (name, trials) = (&player.name, survey.kind.wording.trials());
    let Some((chief, lesser)) = parts.split_first() else {
        let wins = effect.before.of(&format!("of {trials}"));
        let lead = format!("The search found no better way to play for {name}. The present one wins ");
        return Some(text![lead, wins, "."]);
    };
    let lesser = match lesser.len() {
        0 => String::new(),
        1 => format!(", together with {},", lesser[0].words),
        more => format!(", together with {more} smaller changes,"),
    };
    let outcome = match effect.value {
        _ if !effect.real => " That gain may be luck.".to_owned(),
        BREAKS.. => format!(" So a clever {noun} upsets the balance."),
        _ => String::new(),
    };
    let wins = effect.after.of(&format!("of {trials} for {name}"));
    let written = effect.before.stated();
    Some(text![
        capital(&chief.words),
        lesser,
        " wins ",
        wins,
        ", against ",
        written,
        " with the present way of playing.",
        outcome
    ])
}

/// What becomes of the game when all play it: first of the kind's headlines, and else of his own wins.
fn when_copied(study: &Study, survey: &Survey, player: &Player) -> Text {
    let copied = &survey.variants[1];
    let mut metrics = study.focus();
    metrics.retain(|metric| !metric.is_rivalry());
    metrics.push(WIN_RATE.of(&player.name));
    let effects: Vec<_> =
        metrics.iter().filter_map(|metric| Effect::of(survey, copied, metric, metrics.len())).collect();
    let clauses: Vec<_> = effects.iter().filter(|it| it.real).take(effect::MAX_TOLD).map(|it| it.clause()).collect();
    match clauses.is_empty() {
        true if effects.iter().all(Effect::is_slight) => {
            "If everyone plays that way, the main figures stay as they were.".into()
        }
        true => "If everyone plays that way, no main figure clearly changes. More trials may show a change.".into(),
        false => text!["If everyone plays that way, ", Text::join(&clauses, "; "), "."],
    }
}

fn table(parts: &[PolicyLine]) -> TextTable {
    let row = |part: &PolicyLine| [text![capital(&part.words)], part.worth.change_stated()];
    let columns = [Column::words("Change of play"), Column::figures("Win rate")];
    TextTable::new("What each change adds to the others", columns, parts.iter().map(row))
}

fn chart(player: &Player, parts: &[PolicyLine]) -> Option<Chart> {
    let chief = parts.first()?;
    let dots = parts.iter().enumerate().filter_map(|(row, part)| Dot::of(row, &part.worth)).collect();
    let rows = parts.iter().map(|part| capital(&part.words)).collect();
    Some(Chart {
        name: "strategy".to_owned(),
        title: format!("{} is worth {} to {}", capital(&chief.words), chief.worth.size(), player.name),
        measure: format!("Change in {}", chief.worth.key.label()),
        share: true,
        plot: Plot::Effects { rows, series: vec![Series::new("worth", dots)] },
    })
}
