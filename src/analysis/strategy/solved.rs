//! Best play in a fight that can be solved: what it wins, which options are worth having, and a rule of thumb.

use serde_json::json;

use super::search::variant;
use super::{map, thumb};
use crate::analysis::paste::{patch, variant_text};
use crate::analysis::plain;
use crate::answer::results::Estimate;
use crate::answer::{Answer, Column, Text, TextTable, keys_of, text};
use crate::bind::BEST;
use crate::error::Result;
use crate::eval::exact::Budget;
use crate::games::chosen_key;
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

/// The solver's values are no sharper than this.
const DOUBT: f64 = 1e-7;
/// So much win rate is worth a player's trouble.
const MATTERS: f64 = 0.005;

/// How often a fighter takes one option of a choice in best play, and the win rate that doing without it would `cost`.
struct OptionWorth<'a> {
    fighter: &'a str,
    choice: &'a str,
    option: &'a str,
    /// The share of his choices in which he takes it; none if he never has the choice.
    share: Option<Estimate>,
    cost: Estimate,
}

pub(super) fn answer(study: &mut Study, players: &[Player], first: usize) -> Result<Answer> {
    let bests: Vec<_> = players.iter().map(|player| assignments(player, |_| Some(BEST.to_owned()))).collect();
    let mut best = study.run(variant(BEST, &bests.concat())?);
    let game = best.game()?;
    let unsolved = game.unsolved().expect("a fight with choices has been told to play them best");
    study.runner.observer.begin("finding best play", 0);
    let mut base = study.run(study.runs[0].variant.clone());
    let (lessons, written) = study.runner.both(|| unsolved.lessons(), || base.solve(Budget::patient()));
    let lessons = lessons?;
    let thumbs =
        [0, 1].map(|side| assignments(&players[side], |subject| thumb::formula(unsolved, &lessons, side, subject)));
    let mut runs = vec![study.runs.remove(0)];
    let mut plays = vec!["as written".to_owned()];
    for (player, best) in players.iter().zip(&bests) {
        runs.push(study.run(variant(&format!("reply_{}", player.name), best)?));
        plays.push(format!("{} alone plays his best", player.name));
    }
    runs.push(best);
    plays.push("both play their best".to_owned());
    let mut paste = Vec::new();
    for side in [0, 1].into_iter().filter(|&side| !thumbs[side].is_empty()) {
        let (name, assignments) =
            (format!("thumb_{}", players[side].name), [&thumbs[side][..], &bests[1 - side]].concat());
        paste.push(variant_text(&name, &assignments));
        runs.push(study.run(variant(&name, &assignments)?));
        plays.push(format!("{} goes by his rule of thumb, against the best reply", players[side].name));
    }
    study.runs = runs;
    let survey = measure(study, written).inspect_err(|_| study.runs.truncate(1))?;
    let worths = worths(unsolved, &lessons, players, &survey);
    let mut findings = verdicts(&worths, players);
    findings.extend(standings(&survey, players));
    let tables = [standings_table(&survey, players, &plays), options_table(&worths)];
    let option = |worth: &OptionWorth| {
        let share = worth.share.as_ref().and_then(|share| share.value);
        json!({ "fighter": worth.fighter, "choice": worth.choice, "option": worth.option, "share": share, "cost": worth.cost.value })
    };
    let options: Vec<_> = worths.iter().map(option).collect();
    let mut answer = plain::behind(findings, study, survey);
    answer.tables.splice(0..0, tables);
    let mut charts =
        [first, 1 - first].into_iter().map(|side| map::charts(unsolved, &lessons, side, &players[side].name));
    answer.charts.splice(0..0, charts.find(|charts| !charts.is_empty()).unwrap_or_default());
    answer.data.extend(keys_of(json!({ "options": options, "patch": patch(&thumbs.concat()) })));
    answer.paste = Some(paste.join("\n")).filter(|paste| !paste.is_empty());
    answer.notes.push("Best play wins most, with draws as halves. A cost is what he loses by never taking that option, against a foe who knows it.".to_owned());
    Ok(answer)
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

fn worths<'a>(
    unsolved: &'a BestPlayPlan,
    lessons: &BestPlayFindings,
    players: &'a [Player],
    survey: &Survey,
) -> Vec<OptionWorth<'a>> {
    let mut costs = lessons.costs.clone();
    costs.sort_by_key(|(ban, _)| (ban.side, ban.subject, ban.option));
    let worth = |(ban, cost): (crate::eval::exact::best::Ban, f64)| {
        let (fighter, choice) = (&players[ban.side].name, &unsolved.choices[ban.subject]);
        let option = &choice.options[ban.option];
        let best = named(survey, BEST)?;
        let share = best.measured(&chosen_key(&choice.name, option, fighter));
        let cost = if cost < DOUBT { 0.0 } else { cost };
        let cost = Estimate { n: None, ..best.metric(&WIN_RATE.of(fighter))?.at(cost, cost, cost) };
        Some(OptionWorth { fighter, choice: &choice.name, option, share: share.cloned(), cost })
    };
    costs.into_iter().filter_map(worth).collect()
}

impl OptionWorth<'_> {
    fn share(&self) -> f64 {
        self.share.as_ref().and_then(|share| share.value).unwrap_or(f64::NAN)
    }

    fn cost(&self) -> f64 {
        self.cost.value.unwrap_or(0.0)
    }
}

/// Which options are always worth choosing, which never, and which hardly matter.
fn verdicts(worths: &[OptionWorth], players: &[Player]) -> Vec<Text> {
    let open: Vec<_> = worths.iter().filter(|worth| worth.share.is_some()).collect();
    let is_always = |worth: &OptionWorth| worth.share() > 1.0 - DOUBT && worth.cost() > 0.0;
    let is_settled = |worth: &OptionWorth| {
        open.iter().any(|other| (other.fighter, other.choice) == (worth.fighter, worth.choice) && is_always(other))
    };
    let is_never = |worth: &OptionWorth| worth.share() < DOUBT && !is_settled(worth);
    let mut findings = Vec::new();
    for choice in &players[0].choices {
        let of_it = || open.iter().filter(|worth| worth.choice == choice.name);
        let mut choosers: Vec<_> = of_it().map(|worth| worth.fighter).collect();
        choosers.dedup();
        if of_it().all(|worth| worth.cost() == 0.0) {
            let why = if choosers.is_empty() { "Nobody ever has the choice of" } else { "No one option is needed for" };
            findings.push(format!("{why} {}.", spoken(&choice.name)));
            continue;
        }
        let tests = [
            (&is_always as &dyn Fn(&OptionWorth) -> bool, "Everyone should always", "should always"),
            (&is_never, "Nobody should ever", "should never"),
        ];
        for (holds, for_all, for_one) in tests {
            let options = |fighter| {
                of_it().filter(|it| it.fighter == fighter && holds(it)).map(|it| spoken(it.option)).collect::<Vec<_>>()
            };
            let mut each: Vec<_> =
                choosers.iter().map(|&fighter| (format!("{fighter} {for_one}"), options(fighter))).collect();
            if matches!(&each[..], [a, b] if a.1 == b.1) {
                each = vec![(for_all.to_owned(), each.remove(0).1)];
            }
            for (who, options) in each.into_iter().filter(|(_, options)| !options.is_empty()) {
                findings.push(format!("{who} choose {} for {}.", options.join(" or "), spoken(&choice.name)));
            }
        }
    }
    if findings.is_empty() {
        findings.push("Every option is worth choosing at some point.".to_owned());
    }
    let slight = open.iter().filter(|worth| worth.share() >= DOUBT && worth.cost() < MATTERS && worth.cost() > 0.0);
    let slight: Vec<_> = slight.map(|worth| format!("{}'s {}", worth.fighter, spoken(worth.option))).collect();
    findings.extend(
        (!slight.is_empty()).then(|| format!("Doing without costs under half a point for {}.", listed(&slight))),
    );
    vec![findings.join(" ").into()]
}

fn standings(survey: &Survey, players: &[Player]) -> Vec<Text> {
    let wins = |variant: &str, player: &Player| named(survey, variant)?.metric(&WIN_RATE.of(&player.name));
    let each = players.iter().filter_map(|player| {
        let name = &player.name;
        let [written, alone, both] = ["base", &format!("reply_{name}"), BEST].map(|variant| wins(variant, player));
        let thumb = wins(&format!("thumb_{name}"), player);
        let thumb = thumb.map(|thumb| {
            text![" With the rule of thumb below he wins ", thumb.stated(), ", even if his foe knows it."]
        });
        let alone = text![", ", alone?.stated(), " if he alone plays his best, and "];
        Some(text![name, " wins ", written?.stated(), " as written", alone, both?.stated(), " if both do.", thumb])
    });
    each.collect()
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

fn options_table(worths: &[OptionWorth]) -> TextTable {
    let row = |OptionWorth { fighter, choice, option, share, cost }: &OptionWorth| {
        Some([text![fighter], text![choice], text![option], share.as_ref()?.stated(), text![cost.size()]])
    };
    let words = ["Fighter", "Choice", "Option"].map(Column::words);
    let columns = words.into_iter().chain(["Share", "Cost of doing without"].map(Column::figures));
    TextTable::new("The options, when both play their best", columns, worths.iter().filter_map(row))
}
