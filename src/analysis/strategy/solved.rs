//! Best play in a game that can be solved: what it wins, which options are worth having, and a rule of thumb.

use std::collections::BTreeSet;

use serde_json::json;

use super::map;
use super::options::{self, DOUBT, OptionWorth};
use super::search::variant;
use super::thumb::{self, Rule};
use crate::analysis::paste::{patch, variant_text};
use crate::analysis::plain;
use crate::answer::results::Estimate;
use crate::answer::{Answer, Column, Text, TextTable, keys_of, text};
use crate::bind::{BEST, RANDOM};
use crate::error::Result;
use crate::eval::exact::Budget;
use crate::eval::exact::best::Ban;
use crate::play::best::{BestPlayFindings, BestPlayPlan};
use crate::play::metrics::WIN_RATE;
use crate::play::players::Player;
use crate::rules::Assignment;
use crate::run::depth::Depth;
use crate::run::measure::{Comparer, Survey, VariantFigures};
use crate::run::study::Study;
use crate::run::variant_run::solve_by_twos;
use crate::stats::variant_stats::VariantStats;
use crate::words::{listed, spoken};

/// None if no rule reads any choice.
pub(super) fn answer(study: &mut Study, players: &[Player], first: usize) -> Result<Option<Answer>> {
    let bests: Vec<_> = players.iter().map(|player| assignments(player, |_| Some(BEST.to_owned()))).collect();
    let mut best = study.run(variant(BEST, &bests.concat())?);
    let game = best.game()?;
    let Some(unsolved) = game.unsolved() else { return Ok(None) };
    study.runner.observer.begin("finding best play", 0);
    let mut base = study.run(study.runs[0].variant.clone());
    // On one thread the base goes first: it often needs the most memory, and the lessons keep some.
    let (written, lessons) = study.runner.both(|| base.solve(Budget::patient()), || unsolved.lessons());
    let lessons = lessons?;
    let (is_alone, are_alike) = (players.len() == 1, are_alike(&lessons));
    let rules_of =
        |side| (0..unsolved.choices.len()).map(|subject| thumb::rule(unsolved, &lessons, side, subject)).collect();
    // Like players get one rule, and are told it once.
    let told = if are_alike { &players[..1] } else { players };
    let rules: Vec<Vec<Option<Rule>>> = (0..told.len()).map(rules_of).collect();
    let thumb = |(player, rules): (&Player, &Vec<Option<Rule>>)| {
        assignments(player, |subject| Some(rules[subject].as_ref()?.formula.clone()))
    };
    let thumbs: Vec<_> = players.iter().zip(rules.iter().cycle()).map(thumb).collect();

    let mut runs = Vec::new();
    let mut plays = vec!["as the scenario says".to_owned()];
    for (player, best) in players.iter().zip(&bests) {
        runs.push(study.run(variant(&format!("reply_{}", player.name), best)?));
        plays.push(format!("{} alone plays his best", player.name));
    }
    runs.push(best);
    plays.push(if is_alone { "best play" } else { "both play their best" }.to_owned());
    let (mut paste, against) = (Vec::new(), if is_alone { "" } else { ", against a perfect foe" });
    for (side, player) in players.iter().enumerate().filter(|&(side, _)| !thumbs[side].is_empty()) {
        let reply = if is_alone { &[][..] } else { &bests[1 - side] };
        let (name, change) = (format!("thumb_{}", player.name), [&thumbs[side], reply].concat());
        runs.push(study.run(variant(&name, &change)?));
        plays.push(format!("{} goes by his rule of thumb{against}", player.name));
        if side < told.len() {
            paste.push((side, variant_text(&name, &change)));
            let random = [&assignments(player, |_| Some(RANDOM.to_owned())), reply].concat();
            runs.push(study.run(variant(&format!("random_{}", player.name), &random)?));
            plays.push(format!("{} chooses at random{against}", player.name));
        }
    }
    study.runs.truncate(1);
    study.runs.extend(runs);
    let measured = measure(study, written).and_then(|survey| {
        let best = named(&survey, BEST).expect("best play is among the variants");
        Ok((options::worths(unsolved, &lessons, players, best)?, survey))
    });
    let (worths, survey) = measured.inspect_err(|_| study.runs.truncate(1))?;

    let (mut findings, mut tables) = (vec![options::verdicts(&worths, players)], Vec::new());
    findings.extend(standings(&survey, players));
    let misleading: Vec<bool> =
        told.iter().cycle().take(players.len()).map(|player| is_worse_than_chance(&survey, player)).collect();
    for (side, (player, rules)) in told.iter().zip(&rules).enumerate() {
        let whose = if are_alike { "each man" } else { &player.name };
        if misleading[side] {
            findings.push(
                format!("So there is no rule of thumb for {whose}: the best that munus found does worse than chance.")
                    .into(),
            );
            continue;
        }
        for (choice, rule) in
            unsolved.choices.iter().zip(rules).filter_map(|(choice, rule)| Some((choice, rule.as_ref()?)))
        {
            let title = format!("A rule of thumb for how {whose} should choose his {}", spoken(&choice.name));
            match &rule.cases[..] {
                [[_, only]] => findings.push(format!("{title}. {only}").into()),
                cases => tables
                    .push(TextTable::new(title, ["When", "What to do"].map(Column::words), cases.to_vec()).leading()),
            }
        }
    }
    let noun = match study.scenario.kind.name() {
        "duel" => "fighter",
        _ => study.scenario.kind.players.map_or("player", |players| players.noun),
    };
    tables.extend([options::table(&worths, noun, are_alike), standings_table(&survey, players, &plays)]);
    let mut answer = plain::behind(findings, study, survey);
    answer.tables.splice(0..0, tables);
    let sides = (0..players.len()).map(|step| (first + step) % players.len());
    let mut charts = sides.map(|side| map::charts(unsolved, &lessons, side, &players[side].name));
    answer.charts.splice(0..0, charts.find(|charts| !charts.is_empty()).unwrap_or_default());
    let options: Vec<_> = worths.iter().map(OptionWorth::json).collect();
    let advised: Vec<_> = thumbs.into_iter().enumerate().filter(|it| !misleading[it.0]).flat_map(|it| it.1).collect();
    answer.data.extend(keys_of(json!({ "options": options, "patch": patch(&advised) })));
    let paste: Vec<String> = paste.into_iter().filter(|it| !misleading[it.0]).map(|it| it.1).collect();
    answer.paste = Some(paste.join("\n")).filter(|paste| !paste.is_empty());
    answer.notes.push(match is_alone {
        true => "A perfect player wins as often as he can.",
        false => "A perfect player wins as often as he can, and counts a draw as half a win. When he does without an option, his foe knows that.",
    }.to_owned());
    answer.notes.extend(seen_of_the_foe(unsolved, &lessons));
    Ok(Some(answer))
}

/// Whether his rule of thumb wins less than choosing at random, as it may where the best play is no matter of thresholds.
fn is_worse_than_chance(survey: &Survey, player: &Player) -> bool {
    let wins =
        |lead: &str| named(survey, &format!("{lead}_{}", player.name))?.metric(&WIN_RATE.of(&player.name))?.value;
    wins("thumb").zip(wins("random")).is_some_and(|(thumb, random)| thumb + DOUBT < random)
}

/// Whether there are two players, to whom each option is worth the same, and some option something.
fn are_alike(lessons: &BestPlayFindings) -> bool {
    let costs = &lessons.costs;
    let has_twin = |(ban, cost): &(Ban, f64)| {
        costs.iter().any(|twin| twin.0 == Ban { side: 1 - ban.side, ..*ban } && (twin.1 - cost).abs() < DOUBT)
    };
    // An option that he cannot do without at all costs the same to unlike players too.
    let is_telling = |(ban, cost): &(Ban, f64)| {
        *cost > DOUBT && costs.iter().any(|other| other.0 != *ban && other.0.side == ban.side && other.1 > DOUBT)
    };
    costs.iter().all(has_twin) && (costs.iter().any(is_telling) || have_same_habits(lessons))
}

/// Whether both sides always take the same one option of each choice.
fn have_same_habits(lessons: &BestPlayFindings) -> bool {
    let habits = |side: usize| {
        let his = lessons.visits.iter().filter(|visit| visit.decision.side == side);
        let taken = his.flat_map(|visit| {
            (0..visit.shares.len())
                .filter(|&option| visit.shares[option] > 0.0)
                .map(|option| (visit.decision.subject, option))
        });
        taken.collect::<BTreeSet<_>>()
    };
    let his = habits(0);
    his == habits(1) && his.iter().map(|habit| habit.0).collect::<BTreeSet<_>>().len() == his.len()
}

/// A table may keep secret what the solver takes to be in the open.
fn seen_of_the_foe(unsolved: &BestPlayPlan, lessons: &BestPlayFindings) -> Option<String> {
    let mut seen = BTreeSet::new();
    for sight in unsolved.sights.iter().flatten().filter(|sight| lessons.visits.iter().any(|it| sight.at(it).is_some()))
    {
        seen.extend(sight.word.strip_prefix("foe.").map(|counter| format!("`{counter}`")));
    }
    let seen: Vec<_> = seen.into_iter().collect();
    (!seen.is_empty()).then(|| format!("Best play is taken to see the foe's {}.", listed(&seen)))
}

/// A player's policy for each of his choices that has one.
fn assignments(player: &Player, policy: impl Fn(usize) -> Option<String>) -> Vec<Assignment> {
    let each =
        player.choices.iter().enumerate().filter_map(|(subject, choice)| Some((&choice.paths[0], policy(subject)?)));
    each.map(|(path, policy)| Assignment::new(path, toml::Value::String(policy))).collect()
}

/// Solves every variant's figures, or else samples them all. Those of the base are `written`.
fn measure(study: &mut Study, written: Result<VariantStats>) -> Result<Survey> {
    study.runner.observer.begin("solving", study.runs.len() as u64 - 1);
    let solved = written.and_then(|written| {
        Ok([written].into_iter().chain(solve_by_twos(study.runner, &mut study.runs[1..])?).collect())
    });
    let outcomes: Vec<VariantStats> = match solved {
        Err(error) if study.may_sample_after(&error) => return study.measure(None),
        outcomes => outcomes?,
    };
    let comparer = Comparer::new(&outcomes[0], Depth::Exact, &[], outcomes.len());
    let figures = study.runs.iter().zip(&outcomes).map(|(run, outcome)| comparer.measure(&run.variant.name, outcome));
    let survey = study.survey_of(Depth::Exact, figures.collect());
    study.runs[0].warn_of_outcome(&outcomes[0])?;
    Ok(survey)
}

fn named<'s>(survey: &'s Survey, name: &str) -> Option<&'s VariantFigures> {
    survey.all().find(|figures| figures.variant == name)
}

/// What each wins. Those whose figures are the same share a sentence.
fn standings(survey: &Survey, players: &[Player]) -> Vec<Text> {
    let wins =
        |variant: &str, player: &Player| Some(named(survey, variant)?.metric(&WIN_RATE.of(&player.name))?.stated());
    let own = |lead: &str, player: &Player| wins(&format!("{lead}_{}", player.name), player);
    let figures = |player: &Player| {
        let (written, best) = (wins("base", player)?, wins(BEST, player)?);
        let (best, foe) = match players {
            [_] => (text![best, " if he played perfectly."], " He wins "),
            _ => (
                text![own("reply", player)?, " if he alone played perfectly, and ", best, " if both did."],
                " Against a perfect foe, he wins ",
            ),
        };
        let thumb = own("thumb", player).map(|thumb| text![foe, thumb, " by following his rule of thumb"]);
        Some(text![" wins ", written, " of the time with the tactics that he was given. He would win ", best, thumb])
    };
    let ending = |player: &Player| match (own("thumb", player), own("random", player)) {
        (_, Some(random)) => text![", and ", random, " by choosing at random."],
        (thumb, None) => text![thumb.map(|_| ".")],
    };
    match players {
        [a, b]
            if own("random", b).is_none()
                && figures(a).map(|it| it.to_string()) == figures(b).map(|it| it.to_string()) =>
        {
            vec![text!["Each man", figures(a), ending(a)]]
        }
        _ => players.iter().filter_map(|player| Some(text![player.name, figures(player)?, ending(player)])).collect(),
    }
}

/// `plays` says how each variant is played.
fn standings_table(survey: &Survey, players: &[Player], plays: &[String]) -> TextTable {
    let row = |(figures, what): (&VariantFigures, &String)| {
        let wins = players.iter().map(|player| text![figures.metric(&WIN_RATE.of(&player.name)).map(Estimate::stated)]);
        [text![figures.variant], text![what]].into_iter().chain(wins).collect::<Vec<_>>()
    };
    let wins = players.iter().map(|player| Column::figures(format!("{} wins", player.name)));
    let columns = [Column::keys("Variant"), Column::words("Play")].into_iter().chain(wins);
    TextTable::new("", columns, survey.all().zip(plays).map(row))
}
