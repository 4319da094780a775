//! What a search found for one player, on dice that it did not use.

use serde_json::json;

use super::search::{Policy, PolicySearch, assignments, variant, without};
use crate::analysis::effect::{self, Effect};
use crate::analysis::paste::{self, patch};
use crate::analysis::plain;
use crate::answer::chart::{Chart, Dot, Plot, Series};
use crate::answer::results::{Estimate, Results};
use crate::answer::{Answer, Column, Text, TextTable, keys_of, text};
use crate::error::{Problem, Result};
use crate::play::metrics::WIN_RATE;
use crate::play::players::{Player, Players};
use crate::play::summary::View;
use crate::rules::Assignment;
use crate::run::depth::Depth;
use crate::run::measure::{Comparer, Survey};
use crate::run::study::Study;
use crate::words::{capital, count, listed};

const COPIED: &str = "copied";
/// Enough trials to see how much work one is.
const GLANCE: u64 = 32;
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
    let work = (kind.work)(&View::base(&Results::from(study.measure_at(Depth::Trials(GLANCE))?))).max(20.0);
    let mut search = PolicySearch::new(study, player, Vec::new(), work, "reply");
    let policy = search.improve(Policy::new(), usize::MAX)?;
    let policy = search.prune(policy)?;
    let (own, copies) = (assignments(player, &policy), copies(study, players, first, &policy));
    let mut counter = PolicySearch::new(study, player, copies.clone(), work, COPIED);
    let answer_to_it = if policy.is_empty() { Policy::new() } else { counter.improve(policy.clone(), 1)? };
    let tried = search.tried + counter.tried;

    let copied = [copies.clone(), own.clone()].concat();
    study.replace_variants([variant(&format!("reply_{}", player.name), &own)?, variant(COPIED, &copied)?]);
    let survey = study.measure(None)?;
    let gain = |from: &[Assignment], to: &[Assignment]| gain(study, player, [from, to], survey.depth);
    let mut parts = Vec::new();
    for (&choice, stance) in &policy {
        let worth = gain(&assignments(player, &without(&policy, choice)), &own)?;
        parts.extend(worth.map(|worth| PolicyLine {
            words: stance.words.clone(),
            assignments: assignments(player, &[(choice, stance.clone())].into()),
            worth,
        }));
    }
    parts.sort_by(|a, b| b.worth.value.unwrap_or(0.0).total_cmp(&a.worth.value.unwrap_or(0.0)));
    let change: Policy =
        answer_to_it.clone().into_iter().filter(|(choice, stance)| policy.get(choice) != Some(stance)).collect();
    let beaten =
        if change.is_empty() { None } else { gain(&copied, &[copies, assignments(player, &answer_to_it)].concat())? };
    let beaten = beaten.filter(|gain| gain.is_real(survey.method(), 1) && gain.value > Some(0.0));

    let mut findings: Vec<_> = verdict(&survey, player, &parts, kind.noun).into_iter().collect();
    if !policy.is_empty() {
        findings.push(when_copied(study, &survey, player));
        findings.push(match &beaten {
            Some(gain) => {
                let words = listed(&change.values().map(|stance| stance.words.as_str()).collect::<Vec<_>>());
                let lead = format!("That does not settle it: one {} then gains ", kind.noun);
                text![lead, gain.change_stated(), " by ", words, "."]
            }
            None if !change.is_empty() => "One further change then seemed to do better, but that is unproven.".into(),
            None => "No single change that was tried then does better.".into(),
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
        "A search tried {tried} policies, so a better one may exist. The figures come from dice that it did not use."
    ));
    answer.hints.extend(hint);
    Ok(answer)
}

/// The policy for all the others. A line that clashes with one's own keys is left out for him.
fn copies(study: &Study, players: &[Player], first: usize, policy: &Policy) -> Vec<Assignment> {
    let mut all = Vec::new();
    for other in (0..players.len()).filter(|&other| other != first) {
        for (&choice, stance) in policy {
            let with_it = [all.clone(), assignments(&players[other], &[(choice, stance.clone())].into())].concat();
            if variant(COPIED, &with_it).and_then(|variant| study.scenario.build(&variant)).is_ok() {
                all = with_it;
            }
        }
    }
    all
}

/// How much more he wins with the second of two patches than with the first, on the study's dice.
fn gain(study: &Study, player: &Player, patches: [&[Assignment]; 2], depth: Depth) -> Result<Option<Estimate>> {
    study.runner.observer.begin("playing", 2 * depth.trials());
    let [Ok(before), after] = patches.map(|assignments| study.run(variant(&player.name, assignments)?).outcome(depth))
    else {
        return Ok(None);
    };
    let figures = Comparer::new(&before, depth, &[], 2).measure(&format!("reply_{}", player.name), &after?);
    Ok(figures.difference(&WIN_RATE.of(&player.name)).cloned())
}

fn verdict(survey: &Survey, player: &Player, parts: &[PolicyLine], noun: &str) -> Option<Text> {
    let effect = Effect::of(survey, survey.variants.first()?, &WIN_RATE.of(&player.name), 1)?;
    let (name, trials) = (&player.name, survey.kind.wording.trials());
    let Some((chief, lesser)) = parts.split_first() else {
        let wins = effect.before.of(&format!("of {trials}"));
        let lead = format!("No policy that was tried does better for {name} than the one written, which wins ");
        return Some(text![lead, wins, "."]);
    };
    let lesser = match lesser.len() {
        0 => String::new(),
        1 => format!(", with {},", lesser[0].words),
        more => format!(", with {more} lesser changes,"),
    };
    let outcome = match effect.value {
        _ if !effect.real => " On fresh dice that gain is unproven.".to_owned(),
        BREAKS.. => format!(" So a clever {noun} upsets the balance."),
        _ => String::new(),
    };
    let wins = effect.after.of(&format!("of {trials} for {name}"));
    let written = effect.before.stated();
    Some(text![capital(&chief.words), lesser, " wins ", wins, ", against ", written, " as written.", outcome])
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
        true if effects.iter().all(Effect::is_slight) => "If all copy it, the chief figures stay as they were.".into(),
        true => "If all copy it, any change in the chief figures is unproven. More trials may show one.".into(),
        false => text!["If all copy it, ", Text::join(&clauses, "; "), "."],
    }
}

fn table(parts: &[PolicyLine]) -> TextTable {
    let row = |part: &PolicyLine| [text![capital(&part.words)], part.worth.change_stated()];
    let columns = [Column::words("Line"), Column::figures("Win rate")];
    TextTable::new("What each line adds to the others", columns, parts.iter().map(row))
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
