//! Who is not there tonight, and whose turn it is to sit out.

use std::collections::HashSet;
use std::path::Path;

use crate::campaign_book::bouts::{self, SIDES};
use crate::campaign_book::history::{GAMES, HISTORY_FILE, History};
use crate::campaign_book::matchups::Matchups;
use crate::error::{Problem, Result};
use crate::names::{plain, position};
use crate::run::scenario::Scenario;
use crate::sheet::whole;

/// Takes the men and stables with some names off the card. Each of `absent` may be a list with commas.
pub(super) fn leave_out(bill: &mut Matchups, absent: &[String]) -> Result<(), Problem> {
    let stables: Vec<String> = bill.campaign.trainers.iter().map(|trainer| trainer.name.clone()).collect();
    let men: Vec<String> = bill.men.iter().map(|man| man.name.clone()).collect();
    let find = |name: &str| (position(stables.iter(), name), position(men.iter(), name));
    for list in absent {
        let is_one = find(list) != (None, None);
        for name in list.split(|sign| sign == ',' && !is_one).map(str::trim).filter(|name| !name.is_empty()) {
            match find(name) {
                (None, Some(man)) => bill.men[man].is_absent = true,
                (Some(stable), None) => {
                    for man in bill.men.iter_mut().filter(|man| man.stable == stables[stable]) {
                        man.is_absent = true;
                    }
                }
                (Some(_), Some(_)) => {
                    let problem = Problem::new(format!("`--absent {name}` may be the stable or the man of that name"));
                    return Err(problem.help("give the man another name in the roster"));
                }
                (None, None) => {
                    let problem =
                        Problem::new(format!("`--absent` names `{name}`, who is no stable and no living man"));
                    return Err(problem.suggest(name, stables.iter().chain(&men)));
                }
            }
        }
    }
    bill.pairings.retain(|pairing| pairing.men.iter().all(|&man| !bill.men[man].is_absent));
    Ok(())
}

/// Notes from a book's history how long each man has gone without sitting out.
pub(super) fn count_turns(bill: &mut Matchups, scenario: &Scenario) -> Result<()> {
    let (files, path) = (&*scenario.loaded.files, Path::new(scenario.file()).with_file_name(HISTORY_FILE));
    let played = bill.campaign.past.games as i64;
    if played == 0 || files.file_type(&path).is_err() {
        return Ok(());
    }
    let (history, mut fought) = (History::read(files, &path)?.sheet, HashSet::new());
    for cells in history.rows.iter().map(|row| history.under_headings(row)).filter(bouts::is_fought) {
        let games = cells.get(GAMES).and_then(|cell| whole(&cell.text));
        fought.extend(SIDES.iter().filter_map(|side| Some((plain(&cells.get(side)?.text), games?))));
    }
    for man in &mut bill.men {
        let running = (1..=played).rev().take_while(|&games| fought.contains(&(plain(&man.name), games)));
        man.games_running = running.count() as u64;
    }
    Ok(())
}
