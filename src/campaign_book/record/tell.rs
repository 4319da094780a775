//! What `record` says of an evening.

use serde_json::json;

use super::book::Outcome;
use crate::answer::results::Estimate;
use crate::answer::{Answer, Column, Text, TextTable, keys_of, text};
use crate::campaign_book::evening::{Evening, Leaver, StableStanding};
use crate::campaign_book::history::History;
use crate::campaign_book::pages;
use crate::error::Result;
use crate::games::campaign::fields::Fate;
use crate::rules::Rules;
use crate::run::study::Study;
use crate::words::{counted, listed, spoken, titled};

/// `now` is the book as the evening leaves it: its rules with the roster, and its history.
pub(super) fn tell(answer: &mut Answer, evening: &Evening, study: &Study, now: (&Rules, &History)) -> Result<()> {
    let figure =
        |family: &str, name: &str| answer.results.metric(&format!("{family}.{name}")).filter(|_| !evening.is_over);
    let stated = |family: &str, name: &str| figure(family, name).map(Estimate::stated).unwrap_or_default();
    let mut stables: Vec<_> = evening.stables.iter().collect();
    stables.sort_by_key(|stable| std::cmp::Reverse(stable.score));
    let leaders: Vec<_> =
        stables.iter().filter(|it| it.score.is_some() && it.score == stables[0].score).map(|it| &it.name).collect();

    let verb = match (evening.is_over, leaders.len()) {
        (true, 1) => "wins the campaign",
        (true, _) => "share the win of the campaign",
        (false, 1) => "leads",
        (false, _) => "share the lead",
    };
    let lead = stables[0].score.map(|score| match score == 0 && leaders.len() == stables.len() && !evening.is_over {
        true => "No stable has scored yet.".to_owned(),
        false => format!("{} {verb}, with a score of {score}.", listed(&leaders)),
    });
    let mut findings: Vec<_> = lead.iter().map(|lead| text![lead]).chain([leavers(evening)]).collect();
    let chances = stables.iter().filter_map(|stable| Some((&stable.name, figure("win_rate", &stable.name)?)));
    let favourite = chances.rev().max_by(|a, b| a.1.value.unwrap_or(0.0).total_cmp(&b.1.value.unwrap_or(0.0)));
    if let Some((name, chance)) = favourite {
        findings.push(text!["From here the favourite is ", name, ", with a chance of ", chance.stated(), "."]);
    }

    let standings = stables.iter().map(|stable| {
        let counts = [stable.score, Some(stable.accolades), Some(stable.rudii), Some(stable.men.len() as i64)];
        let counts = counts.map(|count| text![count.map(|count| count.to_string()).unwrap_or_default()]);
        let chance = (!evening.is_over).then(|| stated("win_rate", &stable.name));
        [text![stable.name]].into_iter().chain(counts).chain(chance)
    });
    let headings =
        ["Score", "Accolades", "Rudii", "Men"].into_iter().chain((!evening.is_over).then_some("Chance to win"));
    let columns = [Column::words("Stable")].into_iter().chain(headings.map(Column::figures));
    let mut tables = vec![TextTable::new("The standings", columns, standings).leading(), story(evening).leading()];
    let men = evening.stables.iter().flat_map(|stable| stable.men.iter().map(move |man| (man, &stable.name)));
    let men = men.map(|(man, stable)| [text![man, " of ", stable], stated("alive", man), stated("freed", man)]);
    let columns = [Column::words("Gladiator"), Column::figures("Lives"), Column::figures("Is freed")];
    if !evening.is_over {
        tables.push(TextTable::new("Each man's chances by the campaign's end", columns, men).in_detail());
    }

    let standing = |it: &&StableStanding| json!({ "stable": it.name, "score": it.score, "accolades": it.accolades, "rudii": it.rudii, "men": it.men });
    let leaver =
        |man: &Leaver| json!({ "name": man.name, "stable": man.stable, "fate": Fate::LABELS[man.fate as usize] });
    answer.data = keys_of(json!({
        "games_played": evening.game,
        "winners": evening.is_over.then_some(&leaders),
        "standings": stables.iter().map(standing).collect::<Vec<_>>(),
        "left": evening.leavers.iter().map(leaver).collect::<Vec<_>>(),
        "story": evening.story,
    }));
    let after = format!("after evening {} of {}", evening.game, evening.games);
    answer.title = titled(study.scenario.loaded.header.title.as_deref(), &after);
    answer.charts.retain(|chart| chart.name == "win-rate" && !evening.is_over);
    (answer.findings, answer.tables, answer.notes) = (findings, tables, Vec::new());
    answer.pages = Some(pages::of_an_evening(study, &answer.title, evening, now, lead)?);
    Ok(())
}

/// Adds what only the game master is told: his edits, what a correction has changed, and in the JSON the evening's seed.
pub(super) fn tell_changes(answer: &mut Answer, outcome: Outcome) {
    let Outcome { seed, hand_edits, consequences, undone, is_correction, .. } = outcome;
    let idle =
        (is_correction && consequences.is_empty()).then(|| text!["The correction changes no man and no stable."]);
    answer
        .findings
        .splice(0..0, undone.map(|games| text![format!("Evening {games} is taken back.")]).into_iter().chain(idle));
    for (title, lines) in [("Changed by hand, and kept", &hand_edits), ("What the correction changes", &consequences)] {
        if !lines.is_empty() {
            let rows = lines.iter().map(|line| [line.clone()]);
            answer.tables.insert(0, TextTable::new(title, [Column::words("Change")], rows).leading());
        }
    }
    let keys =
        json!({ "evening_seed": seed, "hand_edits": hand_edits, "consequences": consequences, "undone": undone });
    answer.data.extend(keys_of(keys));
}

fn leavers(evening: &Evening) -> Text {
    let names = |has: &dyn Fn(&Leaver) -> bool| {
        evening.leavers.iter().filter(|man| has(man)).map(|man| &man.name).collect::<Vec<_>>()
    };
    let dead = names(&|man| man.fate.is_death());
    let mut parts = vec![format!("{} died", if dead.is_empty() { "nobody".to_owned() } else { listed(&dead) })];
    for (fate, verb) in [(Fate::Freed, "took the rudis"), (Fate::Retired, "retired")] {
        let men = names(&|man| man.fate == fate);
        parts.extend((!men.is_empty()).then(|| format!("{} {verb}", listed(&men))));
    }
    text![format!("After {}, {}.", counted(evening.bouts as i64, "bout"), parts.join("; "))]
}

fn story(evening: &Evening) -> TextTable {
    let events = evening.story.iter().filter(|beat| beat.text.ends_with('.'));
    let rows = events.map(|beat| [beat.text.clone(), spoken(&beat.rolls.join("; "))]);
    TextTable::new("What happened", [Column::words("Event"), Column::words("What munus rolled")], rows)
}
