//! How the stables stand, and who has died: what every player may know.

use crate::answer::Column;
use crate::answer::pages::{PlayerCell, PlayerTable};
use crate::campaign_book::history::{self, History};
use crate::error::Result;
use crate::eval::Engine;
use crate::formula::parsed;
use crate::games::campaign::bound::Campaign;
use crate::games::campaign::play::{self, Block};
use crate::games::campaign::roster;
use crate::games::campaign::world::DiceStream;
use crate::names::position;
use crate::play::game::Batch;
use crate::play::population::{LaneSet, Mask};
use crate::rules::Rules;
use crate::rules::tree::Value;
use crate::words::{counted, spoken};

/// One stable's record over the whole campaign.
#[derive(Default)]
pub(super) struct Standing {
    pub name: String,
    pub score: Option<i64>,
    wins: i64,
    losses: i64,
    /// Each man's name, and how he died.
    dead: Vec<(String, String)>,
}

/// The highest score first.
pub(super) fn standings(
    rules: &Rules,
    scores: impl Iterator<Item = (String, Option<i64>)>,
    history: Option<&History>,
) -> Vec<Standing> {
    let mut all: Vec<_> = scores.map(|(name, score)| Standing { name, score, ..Standing::default() }).collect();
    let names: Vec<String> = all.iter().map(|stable| stable.name.clone()).collect();
    let place = |name: &str| position(names.iter(), name);
    for sheet in history.iter().map(|history| &history.sheet) {
        for cells in sheet.rows.iter().map(|row| sheet.under_headings(row)) {
            let cell = |key: &str| cells.get(key).map_or("", |cell| cell.text.as_str());
            let Some(winner) = history::winner(cell) else {
                continue;
            };
            for side in 0..2 {
                let Some(stable) = place(cell(&(history::before(side) + "stable"))) else { continue };
                *(if side == winner { &mut all[stable].wins } else { &mut all[stable].losses }) += 1;
            }
        }
    }
    for man in roster::everyone(rules) {
        let fate = man.fate().filter(|fate| !matches!(*fate, "freed" | "retired"));
        if let Some((fate, stable)) = fate.zip(roster::stable_of(man, names.iter().map(String::as_str))) {
            all[stable].dead.push((man.name.clone(), spoken(fate)));
        }
    }
    all.sort_by_key(|stable| std::cmp::Reverse((stable.score, stable.wins)));
    all
}

/// Each stable's score before the next games. None where the rule for it makes no sense yet.
pub(super) fn scores(campaign: &Campaign, seed: u64) -> Result<Vec<(String, Option<i64>)>> {
    let batch = Batch { seed, trials: 0..1, engine: Engine::Scalar, rows: false };
    let mut block = Block::new(campaign, &batch, Vec::new());
    play::found(&mut block)?;
    block.set_time(campaign.past.games, campaign.steps.rounds);
    let all = Mask::all(campaign.trainers.len());
    let lanes = LaneSet::under(&all, block.world.occasion(DiceStream::Ending));
    let scores = campaign.steps.score_so_far.work_out(&block.world.population, lanes).ok().and_then(|mut it| it.pop());
    let score = |stable: usize| scores.as_ref().map(|scores| scores.at(stable));
    Ok(campaign.trainers.iter().enumerate().map(|(stable, it)| (it.name.clone(), score(stable))).collect())
}

pub(super) fn table(standings: &[Standing]) -> PlayerTable {
    let row = |it: &Standing| {
        let score = it.score.map(|score| score.to_string()).unwrap_or_default();
        let cells = [it.name.clone(), score, it.wins.to_string(), it.losses.to_string(), it.dead.len().to_string()];
        cells.map(PlayerCell::new).into()
    };
    let figures = ["Score", "Wins", "Losses", "Deaths"].map(Column::figures);
    PlayerTable::new("The standings", [Column::words("Stable")].into_iter().chain(figures), standings.iter().map(row))
}

/// What a player needs to read the table.
pub(super) fn note(rules: &Rules, standings: &[Standing]) -> String {
    let is_carried_over = standings.iter().all(|it| it.wins == 0) && standings.iter().any(|it| it.score > Some(0));
    let origin =
        is_carried_over.then(|| "These scores come from earlier games, whose bouts are not recorded.".to_owned());
    scoring(rules).into_iter().chain(origin).collect::<Vec<_>>().join(" ")
}

/// What the score counts, unless a stable has a rule of its own for it.
fn scoring(rules: &Rules) -> Option<String> {
    let Value::Text(formula) = &rules.setting("campaign.score")?.value else { return None };
    let is_shared = rules.members("stables").all(|(_, stable)| stable.get("score").is_none());
    let words = parsed(formula).filter(|_| is_shared)?.for_players();
    Some(format!("The score is {}.", words.replace("rudii", "men freed")))
}

pub(super) fn the_dead(standings: &[Standing]) -> PlayerTable {
    let dead = standings.iter().flat_map(|stable| stable.dead.iter().map(move |(man, how)| [man, &stable.name, how]));
    let columns = ["Gladiator", "Stable", "Fate"].map(Column::words);
    PlayerTable::new("The dead", columns, dead.map(|cells| cells.map(PlayerCell::new).into()))
}

impl Standing {
    /// `Capua is in place 2 of 4, with a score of 3, 5 wins, 1 loss and 1 death.`
    pub fn told(&self, all: &[Standing]) -> String {
        let Self { name, wins, losses, dead, .. } = self;
        let (ahead, level) =
            (all.iter().filter(|it| it.score > self.score), all.iter().filter(|it| it.score == self.score));
        let (place, verb) = (1 + ahead.count(), if level.count() > 1 { "shares" } else { "holds" });
        let lead = self.score.map_or("has".to_owned(), |score| {
            format!("{verb} place {place} of {}, with a score of {score}. It has", all.len())
        });
        let losses = format!("{losses} {}", if *losses == 1 { "loss" } else { "losses" });
        format!("{name} {lead} {}, {losses} and {}.", counted(*wins, "win"), counted(dead.len() as i64, "death"))
    }
}
