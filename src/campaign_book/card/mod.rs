//! Tonight's card: a programme, and the odds of every pairing of a roster's men.

mod attendance;
mod pairing;
mod programme;

use pairing::{Pairing, brief, chance};
use serde_json::json;

use crate::answer::chart::{Chart, Dot, Plot};
use crate::answer::results::Estimate;
use crate::answer::{Answer, Column, Text, TextTable, keys_of, text};
use crate::campaign_book::bouts::blank_sheet;
use crate::campaign_book::matchups::{CARD, CardMan, bill};
use crate::campaign_book::pages::{self, BilledBout};
use crate::error::Result;
use crate::rules::listing::{Authority, Listed};
use crate::run::pattern::admits;
use crate::run::scenario::Scenario;
use crate::run::study::Study;
use crate::words;

/// A heat map of more men than this cannot be read on a page.
const MAX_DRAWN: usize = 24;
/// Unless told otherwise, a card plays about so many bouts in all at the most.
const USUAL_BOUTS: u64 = 48_000_000;
/// The tables whose rulings bear on one bout and its verdict.
const OF_A_BOUT: [&str; 5] = ["duel", "quick_bout", "mercy", "fighter", "gladiator"];

/// The keys and tables of house rules that cannot.
const OF_THE_SEASON: [&str; 7] = ["games", "rounds", "prefers", "excludes", "auction", "after_games", "after_bout"];

/// A campaign's rules, to be played as a card. Its `trials` count whole campaigns, and so do not apply.
pub(crate) fn scenario(mut campaign: Scenario) -> Scenario {
    // Whatever is wrong with the rules is told when they are checked as a whole.
    let pairings = bill(&campaign.loaded.base, 0).map_or(1, |bill| bill.pairings.len().max(1) as u64);
    campaign.loaded.header.trials = Some(CARD.trials.min((USUAL_BOUTS / pairings).next_multiple_of(1000)));
    Scenario { kind: &CARD, ..campaign }
}

pub(crate) fn card(study: &mut Study, absent: &[String]) -> Result<Answer> {
    let mut bill = bill(&study.scenario.loaded.base, study.options.seed)?;
    attendance::leave_out(&mut bill, absent)?;
    attendance::count_turns(&mut bill, study.scenario)?;
    study.narrow = false;
    let (mut survey, patterns) = (study.measure(None)?, &study.options.metrics);
    // Names may hold dots, so figures are found by their place and not by their name.
    let figures = std::mem::take(&mut survey.base.metrics);
    let (played, _) = figures.as_chunks();
    let mut all: Vec<_> =
        bill.pairings.iter().map(|it| Pairing::new(it.men.map(|man| &bill.men[man]), &played[it.index])).collect();
    let is_asked = |row: &&Estimate| admits(patterns, &row.metric);
    let mut programme = programme::make(&bill, &all);
    for pairings in [&mut all, &mut programme] {
        pairings.sort_by(|one, other| chance(one.wins[0]).total_cmp(&chance(other.wins[0])));
    }
    let pairings: Vec<_> = all.iter().copied().filter(|pairing| pairing.figures().any(|row| is_asked(&row))).collect();
    survey.base.metrics = pairings.iter().flat_map(Pairing::figures).filter(is_asked).cloned().collect();

    let is_whole = pairings.len() == all.len();
    let men: Vec<&CardMan> =
        bill.men.iter().filter(|man| is_whole || pairings.iter().any(|it| it.side_of(man).is_some())).collect();
    let mut rules = study.rules();
    rules.retain(bears_on_a_bout);
    let title = words::titled(survey.title.as_deref(), "tonight's card");
    let note = "Each is the first bout of the next games, with the wounds that the men have now. A draw counts as half a \
                win. Deaths include the crowd's verdict. ± is the reach of the interval, in points.";
    let every_pairing = pairings_table(&pairings);
    let mut tables = vec![men_table(&men, &all), if is_whole { every_pairing.in_detail() } else { every_pairing }];
    tables.splice(0..0, is_whole.then(|| programme::table(&bill.men, &programme)));
    let man_json = |man: &CardMan| {
        let CardMan { name, stable, kind, rank, wounds, .. } = man;
        json!({ "name": name, "stable": stable, "type": kind, "rank": rank, "wounds": wounds, "rests": programme::why_he_rests(man, &programme) })
    };
    let [all_json, programme_json] = [&pairings, &programme].map(|it| it.iter().map(Pairing::json).collect::<Vec<_>>());
    let men_json: Vec<_> = bill.men.iter().map(man_json).collect();
    let pairs = programme.iter().map(|bout| bout.men.map(|man| man.name.as_str()));
    let billed: Vec<_> = programme.iter().map(|it| BilledBout { men: it.men, chance: chance(it.wins[0]) }).collect();
    Ok(Answer {
        pages: Some(pages::of_a_card(study, &title, &bill, &billed)?),
        findings: if is_whole { findings(&programme, " on the programme") } else { findings(&pairings, " shown") },
        tables,
        charts: (men.len() <= MAX_DRAWN && !pairings.is_empty())
            .then(|| heat_map(&men, &pairings))
            .into_iter()
            .collect(),
        notes: vec![note.to_owned()],
        data: keys_of(json!({ "pairings": all_json, "programme": programme_json, "men": men_json })),
        files: vec![("results.csv", blank_sheet(&bill.campaign, bill.separator, pairs))],
        rules,
        ..Answer::new(title, survey.into())
    })
}

fn bears_on_a_bout(rule: &Listed) -> bool {
    let mut keys = rule.path.split('.');
    match rule.mark {
        Authority::Ruling => keys.next().is_some_and(|table| OF_A_BOUT.contains(&table)),
        _ => !keys.any(|key| OF_THE_SEASON.contains(&key)),
    }
}

fn findings(pairings: &[Pairing], shown: &str) -> Vec<Text> {
    let count = words::count(pairings.len() as u64);
    let mut findings = match pairings {
        [] => vec![text!["There is no pairing", shown, "."]],
        [only] => vec![text!["The only pairing", shown, " is ", only.told(), "."]],
        [fairest, .., least] => vec![
            text![format!("The fairest of {count} pairings{shown} is "), fairest.told(), "."],
            text!["The most one-sided is ", least.told(), "."],
        ],
    };
    let risks = pairings.iter().flat_map(|it| [0, 1].map(|side| (it.dies[side], it.men[side], it.men[1 - side])));
    let worst = risks.filter(|risk| chance(risk.0) > 0.0).max_by(|a, b| chance(a.0).total_cmp(&chance(b.0)));
    findings.extend(worst.map(|(dies, man, foe)| {
        text!["The greatest chance of death is ", dies.stated(), ", for ", man.name, " against ", foe.name, "."]
    }));
    findings
}

fn pairings_table(pairings: &[Pairing]) -> TextTable {
    let row = |Pairing { men, wins, dies }: &Pairing| {
        let [favourite, foe] = men.map(|man| format!("{} ({})", man.name, man.stable));
        [favourite, brief(wins[0]), brief(dies[0]), foe, brief(wins[1]), brief(dies[1])]
    };
    let side = |who| [Column::words(who), Column::figures("Wins"), Column::figures("Dies")];
    let headers = ["Favourite", "Underdog"].into_iter().flat_map(side);
    TextTable::new("Every pairing, fairest first", headers, pairings.iter().map(row))
}

fn men_table(men: &[&CardMan], pairings: &[Pairing]) -> TextTable {
    let row = |man: &&CardMan| {
        let fairest = pairings.iter().find_map(|it| Some(it.men[1 - it.side_of(man)?].name.clone()));
        let CardMan { name, stable, kind, skill, wounds, accolades, rank, .. } = man;
        let (kind, wounds, foe) = (kind.replace('_', " "), format!("{wounds}%"), fairest.unwrap_or_default());
        [name.clone(), stable.clone(), kind, words::spoken(rank), skill.to_string(), wounds, accolades.to_string(), foe]
    };
    let who = ["Gladiator", "Stable", "Type", "Rank"].map(Column::words);
    let career = ["Skill", "Wounds", "Accolades"].map(Column::figures);
    let headers = who.into_iter().chain(career).chain([Column::words("Fairest foe")]);
    TextTable::new("The men", headers, men.iter().map(row))
}

fn heat_map(men: &[&CardMan], pairings: &[Pairing]) -> Chart {
    let cell = |man: &CardMan, foe: &CardMan| {
        let wins = pairings
            .iter()
            .find_map(|it| it.side_of(man).filter(|side| it.side_of(foe) == Some(1 - side)).map(|side| it.wins[side]));
        Dot::of(0, wins?)
    };
    let names: Vec<String> = men.iter().map(|man| man.name.clone()).collect();
    let cells = men.iter().map(|man| men.iter().map(|foe| cell(man, foe)).collect()).collect();
    let (down, along) = ("the gladiator".into(), "his foe".into());
    let even = pairings.iter().filter(|pairing| chance(pairing.wins[0]) <= 0.55).count();
    Chart {
        name: "card".into(),
        title: format!("Pairings with odds between 45% and 55%: {even} of {}", pairings.len()),
        measure: "Chance to win, with draws as halves".into(),
        share: true,
        plot: Plot::Heat { span: None, down, along, rows: names.clone(), columns: names, cells, centre: Some(0.5) },
    }
}
