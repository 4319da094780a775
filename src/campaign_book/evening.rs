//! One evening: the bouts of a sheet, settled by the steps that are simulated, and then the time between games.

use super::careers::{Careers, RollLog};
use super::entries::{self, LeaverLog, ManEntry};
use super::history::History;
use super::recorder::ResultsRecorder;
use super::{bouts, opening, vetting};
use crate::dice::fold_text;
use crate::error::{Problem, Result};
use crate::eval::Engine;
use crate::games::campaign::bound::Campaign;
use crate::games::campaign::fields::{Fate, HONOURS, LAST_ID, RUDII, SCORE};
use crate::games::campaign::lifelong_ids::LAST_ID_LINE;
use crate::games::campaign::past::{OPENING_SEED, UNLISTED};
use crate::games::campaign::play::{self, Block};
use crate::games::campaign::roster;
use crate::games::campaign::state::WrittenValue;
use crate::games::campaign::steps::Purpose;
use crate::games::campaign::story::StoryListener;
use crate::games::campaign::world::{DiceStream, World};
use crate::play::game::Batch;
use crate::play::population::{LaneSet, Level, Mask, Seat};
use crate::play::story::Beat;
use crate::rules::Rules;
use crate::rules::roster::{MAX_BERTHS, MAX_STABLES};
use crate::sheet::Sheet;

/// Enough to found every stable, and to fill every berth again.
pub(super) const MAX_NEWCOMERS: usize = 2 * MAX_STABLES * MAX_BERTHS;

/// How far `record` plays an evening.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum StopAt {
    BeforeTheAuction,
    BeforeTheNextGames,
}

/// The lines that a book keeps for a stable or the arena: each key with its value.
pub(crate) type StateLines = Vec<(String, WrittenValue)>;

/// The result of recording one evening's games: its story, the new standings, and the new roster and history.
pub(crate) struct Evening {
    /// The number of the games just recorded, out of the campaign's `games`.
    pub game: u64,
    pub games: u64,
    pub is_over: bool,
    pub bouts: usize,
    pub story: Vec<Beat>,
    pub stables: Vec<StableStanding>,
    pub arena: StateLines,
    pub barred: Vec<String>,
    pub leavers: Vec<Leaver>,
    pub careers: Careers,
    /// The text of the new roster's file, as `history` is of this evening's rows of the history.
    pub roster: String,
    pub history: String,
    pub warnings: Vec<Problem>,
}

/// A stable's score, honours and men after a recorded evening.
pub(crate) struct StableStanding {
    pub name: String,
    /// None if the rule for it makes no sense before the end.
    pub score: Option<i64>,
    pub accolades: i64,
    /// How many of its men have won the rudis, the wooden sword that frees a man.
    pub rudii: i64,
    pub men: Vec<String>,
    /// Its other stored values, such as counters, by name.
    pub lines: StateLines,
}

/// A man whose career ended.
pub(crate) struct Leaver {
    pub name: String,
    pub stable: String,
    pub fate: Fate,
}

pub(crate) fn record(rules: &Rules, sheet: &Sheet, new_names: &[String], seed: u64, stop: StopAt) -> Result<Evening> {
    let campaign = &Campaign::new(rules, Purpose::SingleBouts(&[]))?;
    let roster = roster::roster(rules).ok_or_else(roster_needed)?;
    campaign.past.check_goes_on(rules)?;
    let warnings = vetting::columns(campaign, sheet)?;
    let given = bouts::read(campaign, sheet, &campaign.steps.of_settling())?;
    vetting::rows(rules, campaign, sheet, &given)?;
    let names = &[&campaign.names[..], new_names].concat();
    let history = History::begun(roster.separator);
    let mut recorder = ResultsRecorder { campaign, roster, names, history };
    let mut chronicler = StoryListener::at_the_table(campaign, names);
    let mut scribe = LeaverLog { campaign, names, entries: Vec::new() };
    let batch = Batch { seed, trials: 0..1, engine: Engine::Scalar, rows: false };
    let mut rolls = RollLog::new(campaign);
    let mut block = Block::new(campaign, &batch, vec![&mut chronicler, &mut scribe, &mut rolls]);

    block.world.population.keep_journal();
    opening::roll_by_name(campaign, &mut block);
    opening::open(campaign, &mut block)?;
    let game = campaign.past.games + 1;
    recorder.fight(&mut block, &given)?;
    block.set_time(game, campaign.steps.rounds);
    let goes_on = play::close_games(&mut block)?;
    if goes_on && stop == StopAt::BeforeTheNextGames {
        play::between_games(&mut block)?;
    }

    let barred = campaign.types.iter().enumerate().filter(|&(kind, _)| block.barred[0].contains(kind));
    let barred = barred.map(|(_, name)| name.clone()).collect();
    let mut world = block.world;
    let entries = scribe.finish(&world);
    recorder.check_counts(&entries)?;
    let leaver = |entry: &ManEntry| Leaver {
        name: names[entry.id - 1].clone(),
        stable: campaign.trainers[entry.stable].name.clone(),
        fate: entry.fate,
    };
    let mut arena = recorder.lines(&world, Level::Trial, 0);
    if campaign.ids.are_written {
        let last = campaign.ids.of(world.population.at(LAST_ID, 0)).max(campaign.ids.last);
        arena.push((LAST_ID_LINE.to_owned(), WrittenValue::Number(last)));
    }
    if opening::is_foretold(campaign) {
        let next = fold_text(seed, OPENING_SEED) >> 32;
        arena.push((OPENING_SEED.to_owned(), WrittenValue::Number(next as i64)));
    }
    Ok(Evening {
        game,
        games: campaign.steps.games,
        is_over: !goes_on,
        bouts: given.len(),
        story: chronicler.story.beats,
        stables: recorder.standings(&world, &entries, goes_on),
        arena,
        barred,
        leavers: entries.iter().filter(|entry| entry.fate != Fate::Stays).map(leaver).collect(),
        roster: entries::next_roster(roster, &campaign.ids, &entries),
        careers: rolls.finish(&mut world, roster, &entries),
        history: recorder.history.text(),
        warnings,
    })
}

pub(super) fn roster_needed() -> Problem {
    let help =
        "list the men in a spreadsheet with the columns stable, name, type and skill, and name it as `campaign.roster`";
    Problem::new("a campaign needs a roster before its bouts can be recorded").help(help)
}

impl ResultsRecorder<'_> {
    fn check_counts(&self, entries: &[ManEntry]) -> Result<(), Problem> {
        for entry in entries.iter().filter(|entry| entry.fate == Fate::Stays) {
            if let Some((column, count)) = roster::COUNTS.into_iter().zip(entry.counts).find(|(_, count)| *count < 0) {
                let man = &self.names[entry.id - 1];
                let cause = format!("the rules leave {man} with {column} {count}, and a roster holds nothing below 0");
                return Err(Problem::new(cause).help("bound the rule that lowers it, with `max(0, …)`"));
            }
        }
        Ok(())
    }

    fn lines(&self, world: &World, level: Level, seat: Seat) -> StateLines {
        let keys = self.campaign.state.iter().filter(|key| key.is_of(level));
        keys.map(|key| (key.name.clone(), key.spell(world.population.at(key.field, seat), self.names))).collect()
    }

    fn standings(&self, world: &World, entries: &[ManEntry], goes_on: bool) -> Vec<StableStanding> {
        let (population, trainers) = (&world.population, &self.campaign.trainers);
        let all = Mask::all(trainers.len());
        let lanes = LaneSet::under(&all, world.occasion(DiceStream::Ending));
        let so_far = || self.campaign.steps.score_so_far.work_out(population, lanes).ok()?.pop();
        let scores = if goes_on { so_far() } else { Some(population[SCORE].clone()) };
        let standing = |stable: usize| {
            let [accolades, rudii] = [HONOURS, RUDII].map(|field| population[field].at(stable));
            let own = || entries.iter().filter(|entry| entry.stable == stable);
            let is_its = |man: &&_| roster::stable_of(man, trainers.iter().map(|it| it.name.as_str())) == Some(stable);
            let earlier =
                self.roster.departed.iter().filter(is_its).map(|man| roster::count(man, "accolades").unwrap_or(0));
            let held = own().map(|entry| entry.counts).map(|[_, _, accolades, ..]| accolades);
            let listed: i64 = held.chain(earlier).sum();
            let mut lines = self.lines(world, Level::Group, stable as Seat);
            lines
                .extend((accolades != listed).then(|| (UNLISTED.to_owned(), WrittenValue::Number(accolades - listed))));
            let staying = own().filter(|entry| entry.fate == Fate::Stays);
            let men = staying.map(|entry| self.names[entry.id - 1].clone()).collect();
            let score = scores.as_ref().map(|scores| scores.at(stable));
            StableStanding { name: trainers[stable].name.clone(), score, accolades, rudii, men, lines }
        };
        (0..trainers.len()).map(standing).collect()
    }
}
