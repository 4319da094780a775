//! What a clever player would do, and whether that breaks the rules.
//!
//! A game of one or two is `solved`: `options` says which are needed, and `thumb` makes a rule whose every case is a
//! `mix`. Anything larger is `searched`, by a `search` over the choices of one player, each of whose passes is a
//! `race` paid from one `allowance`. A tournament has its `blend`.

mod allowance;
mod blend;
mod map;
mod mix;
mod options;
mod race;
mod search;
mod searched;
mod solved;
mod thumb;
mod wording;

use crate::analysis::plain;
use crate::answer::Answer;
use crate::error::{Problem, Result};
use crate::games::MATCHUP;
use crate::names::position;
use crate::play::best;
use crate::play::players::Player;
use crate::run::study::Study;

/// `wanted` is the player whose side is taken.
pub(crate) fn strategy(study: &mut Study, wanted: Option<&str>) -> Result<Answer> {
    let says_best = study.runs[0].game()?.unsolved().is_some();
    let remedy = match (says_best, study.is_exact()) {
        (true, false) => "write \"random\" in place of \"best\", and this command searches for a policy",
        (true, true) => "write \"random\" in place of \"best\" and leave out `--exact`, to search for a policy",
        (false, _) => "leave out `--exact`, and this command searches for a policy",
    };
    answer(study, wanted).map_err(|mut error| {
        // The solver's own remedy is to run this command.
        for problem in error.problems.iter_mut().filter(|problem| problem.help.as_deref() == Some(best::REMEDY)) {
            problem.help = Some(remedy.to_owned());
        }
        error
    })
}

fn answer(study: &mut Study, wanted: Option<&str>) -> Result<Answer> {
    let kind = study.scenario.kind;
    if kind.metrics.iter().any(|family| std::ptr::eq(*family, &MATCHUP)) {
        return blend::answer(study);
    }
    let Some(players) = kind.players else { return nothing_to_choose(study) };
    let all = (players.list)(&study.scenario.loaded.base)?;
    let first = wanted.map_or(Ok(0), |name| find(&all, name, players.noun))?;
    if all[first].choices.is_empty() {
        return nothing_to_choose(study);
    }
    let is_solved = players.is_solved && all.len() <= 2;
    if is_solved {
        match solved::answer(study, &all, first) {
            Err(error) if study.may_sample_after(&error) => {}
            Ok(None) => return nothing_read(study),
            Ok(Some(answer)) => return Ok(answer),
            Err(error) => return Err(error),
        }
    }
    let mut answer = searched::answer(study, players, &all, first)?;
    let why = format!(
        "This {} has too many states to be solved, so munus searched among simple policies instead.",
        kind.name()
    );
    answer.findings.splice(1..1, is_solved.then(|| why.into()));
    Ok(answer)
}

fn find(players: &[Player], name: &str, noun: &str) -> Result<usize> {
    let names = || players.iter().map(|player| player.name.as_str());
    position(names(), name)
        .ok_or_else(|| Problem::new(format!("there is no {noun} `{name}` to play for")).suggest(name, names()).into())
}

fn nothing_read(study: &mut Study) -> Result<Answer> {
    let survey = study.measure(None)?;
    let mut answer = plain::of_study(study, survey);
    let finding =
        "No rule reads any of the choices, so there is no clever way to play. Read one by its name in a rule.";
    answer.findings.insert(0, finding.into());
    Ok(answer)
}

fn nothing_to_choose(study: &mut Study) -> Result<Answer> {
    let survey = study.measure(None)?;
    let mut answer = plain::of_study(study, survey);
    let kind = study.scenario.kind;
    let table = if kind.name() == "battle" { "battle" } else { "duel" };
    let how = match kind.players {
        Some(_) => "To give the players one, declare it as below, and read it in a rule.",
        None => "A duel, a battle, a skirmish, a contest or a campaign can have them, declared as below.",
    };
    answer
        .findings
        .insert(0, format!("Nobody has any choices to make here, so there is no clever way to play. {how}").into());
    answer.paste = Some(match kind.name() {
        "contest" => "[contest.choices.pace]\noptions = [\"steady\", \"reckless\"]\n\n[contest.effects.crash]\n\
                      at = \"turn\"\nwhen = \"pace == 'reckless' and 1d6 == 1\"\nthen = \"ending = 'crashed'\"\n"
            .to_owned(),
        _ => format!(
            "[{table}.choices.stance]\noptions = [\"steady\", \"reckless\"]\n\n[{table}]\n\
         attack_rate = \"usual + if(stance == 'reckless', 20, 0) + if(foe.stance == 'reckless', 20, 0)\"\n"
        ),
    });
    Ok(answer)
}
