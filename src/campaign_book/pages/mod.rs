//! The pages of `card` and `record`. Each is built up from what its reader may know, and never cut down from the whole.

mod men;
mod results;
mod standings;
mod tonight;

use std::path::Path;

use standings::Standing;
pub(super) use tonight::BilledBout;

use super::careers::{self, Career};
use super::evening::Evening;
use super::history::{HISTORY_FILE, History};
use super::matchups::{CardMan, Matchups};
use crate::analysis::read_back::ReadBack;
use crate::answer::pages::{Pages, PlayerPage, PlayerTable};
use crate::error::Result;
use crate::games::campaign::bound::Campaign;
use crate::games::campaign::fields::Fate;
use crate::games::campaign::steps::Purpose;
use crate::games::campaign::{roster, secrets};
use crate::rules::Rules;
use crate::run::study::Study;
use crate::words::{counted, listed, spoken};

/// What the pages of a card and those of a record share.
struct Club<'a> {
    study: &'a Study<'a>,
    title: &'a str,
    men: &'a [Career],
    standings: Vec<Standing>,
}

pub(super) fn of_a_card(study: &Study, title: &str, bill: &Matchups, bouts: &[BilledBout]) -> Result<Pages> {
    let (scenario, rules) = (study.scenario, &study.scenario.loaded.base);
    let career = |man: &CardMan| {
        let row = roster::men(rules).iter().find(|row| row.name == man.name);
        let mut values = row.map(careers::values_of).unwrap_or_default();
        let counts = [("skill", man.skill), ("wounds", man.wounds), ("accolades", man.accolades)];
        values.extend(counts.map(|(key, count)| (key.to_owned(), count.to_string())));
        let (name, stable, kind, rank) = (man.name.clone(), man.stable.clone(), spoken(&man.kind), spoken(&man.rank));
        Career { name, stable, kind, rank, fate: Fate::Stays, values, before: None, rolls: Vec::new() }
    };
    let men: &[Career] = &bill.men.iter().map(career).collect::<Vec<_>>();
    // A book's history lies beside its roster. A card can do without it.
    let book = roster::roster(rules).filter(|_| bill.campaign.past.games > 0);
    let history =
        book.and_then(|it| History::read(scenario.files(), &Path::new(&it.file).with_file_name(HISTORY_FILE)).ok());
    let scores = standings::scores(&bill.campaign, study.options.seed)?;
    let standings = standings::standings(rules, scores.into_iter(), history.as_ref());
    let lead = vec![format!("The programme has {}.", counted(bouts.len() as i64, "bout"))];
    let programme = |stable: Option<&str>| Some(tonight::table(bouts, &bill.men, stable));
    Club { study, title, men, standings }.pages(lead, programme, |_, _| None)
}

/// `rules` and `history` are those of the book after the evening. `lead` says who leads, or has won.
pub(super) fn of_an_evening(
    study: &Study,
    title: &str,
    evening: &Evening,
    (rules, history): (&Rules, &History),
    lead: Option<String>,
) -> Result<Pages> {
    let men = &evening.careers.men[..];
    let scores = evening.stables.iter().map(|stable| (stable.name.clone(), stable.score));
    let standings = standings::standings(rules, scores, Some(history));
    let changes = |stable: &str, men: &[&Career]| {
        Some(men::changes(stable, men, evening.careers.stable_rolls.get(stable).map_or(&[], Vec::as_slice)))
    };
    let left = leavers(&men.iter().collect::<Vec<_>>(), |man| format!("{} of {}", man.name, man.stable));
    let mut findings = vec![left.unwrap_or("Nobody died.".to_owned())];
    findings.insert(usize::from(!evening.is_over), lead.unwrap_or_default());
    findings.retain(|finding| !finding.is_empty());
    let bouts = |stable: Option<&str>| results::table(history, evening.game, stable);
    let mut pages =
        Club { study, title, men, standings }.pages(findings, |stable| stable.and(bouts(stable)), changes)?;
    // For all players the standings come first.
    pages.for_all.tables.splice(1..1, bouts(None));
    Ok(pages)
}

impl Club<'_> {
    /// `programme` gives one stable's bouts or all, and `changes` what happened to a stable's men.
    fn pages(
        &self,
        findings: Vec<String>,
        programme: impl Fn(Option<&str>) -> Option<PlayerTable>,
        changes: impl Fn(&str, &[&Career]) -> Option<PlayerTable>,
    ) -> Result<Pages> {
        let (scenario, rules) = (self.study.scenario, self.study.rules());
        let lines = Campaign::new(&scenario.loaded.base, Purpose::SingleBouts(&[]))?.heard.lines(None, false);
        let told = ReadBack::new(&lines, scenario.kind.wording, None).rules;
        let table = standings::table(&self.standings);
        let mut for_keeper = vec![PlayerTable { title: "Wins, losses and deaths".into(), ..table.clone() }];
        let note = standings::note(&scenario.loaded.base, &self.standings);
        let mut tables: Vec<_> = programme(None).into_iter().chain([PlayerTable { note, ..table }]).collect();
        let mut stables = Vec::new();
        for standing in &self.standings {
            let name = standing.name.as_str();
            let men: Vec<&Career> = self.men.iter().filter(|man| man.stable == name).collect();
            tables.push(men::as_seen(name, &men, !secrets::are_kept(&rules)));
            let own: Vec<_> = [men::in_full(name, &men)].into_iter().chain(changes(name, &men)).collect();
            for_keeper.extend(own.clone());
            let page = PlayerPage {
                title: self.title.to_owned(),
                findings: leavers(&men, |man| man.name.clone())
                    .into_iter()
                    .chain([standing.told(&self.standings)])
                    .collect(),
                tables: programme(Some(name)).into_iter().chain(own).collect(),
            };
            stables.push((name.to_owned(), page));
        }
        let dead = Some(standings::the_dead(&self.standings)).filter(|table| !table.rows.is_empty());
        for_keeper.extend(dead.clone());
        tables.extend(dead);
        let for_all = PlayerPage { title: self.title.to_owned(), findings, tables };
        Ok(Pages { for_all, stables, for_keeper, rules, told })
    }
}

/// `Priscus of Capua died. Verus of Ravenna retired.` None if all have stayed.
fn leavers(men: &[&Career], name: impl Fn(&Career) -> String) -> Option<String> {
    let names =
        |has: &dyn Fn(Fate) -> bool| men.iter().filter(|man| has(man.fate)).map(|man| name(man)).collect::<Vec<_>>();
    let groups = [
        (names(&Fate::is_death), "died"),
        (names(&|fate| fate == Fate::Freed), "took the rudis"),
        (names(&|fate| fate == Fate::Retired), "retired"),
    ];
    let told = groups.iter().filter(|(men, _)| !men.is_empty()).map(|(men, verb)| format!("{} {verb}.", listed(men)));
    Some(told.collect::<Vec<_>>().join(" ")).filter(|sentences| !sentences.is_empty())
}
