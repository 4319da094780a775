//! One evening: the bouts of a sheet, settled by the steps that are simulated, and then the time between games.

use indexmap::IndexMap;
use std::collections::{HashMap, HashSet};

use super::bouts::{self, GivenBout, SIDES};
use super::entries::{self, ManEntry, Scribe};
use super::history::{self, GAMES, History, ROLLED, VERDICT_BY};
use super::names;
use crate::error::{Error, Problem, Result};
use crate::eval::Engine;
use crate::games::campaign::bound::{Campaign, Purpose};
use crate::games::campaign::events::Bouts;
use crate::games::campaign::fields::{APPEAL, DEAD, FATE, Fate, HONOURS, ID, RUDII, SCORE, WOUNDS};
use crate::games::campaign::past::UNLISTED;
use crate::games::campaign::play::Play;
use crate::games::campaign::roster;
use crate::games::campaign::state::Spelt;
use crate::games::campaign::story::Narrator;
use crate::games::campaign::world::{DiceStream, World};
use crate::play::game::Batch;
use crate::play::population::{GROUP, LaneSet, Level, Mask, Seat};
use crate::play::story::Beat;
use crate::rules::Rules;
use crate::rules::names::plain;
use crate::rules::roster::{MAX_BERTHS, MAX_STABLES};
use crate::rules::sheet::{Sheet, SheetWriter};
use crate::rules::tree::Roster;
use crate::words::spoken;

/// Enough to found every stable, and to fill every berth again.
const MAX_NEWCOMERS: usize = 2 * MAX_STABLES * MAX_BERTHS;

/// How far an evening is played.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Stop {
    BeforeTheAuction,
    BeforeTheNextGames,
}

/// The values of a stable or the arena, by their keys.
pub(crate) type Lines = Vec<(String, Spelt)>;

/// What happened at one games, and how the campaign then stands.
pub(crate) struct Evening {
    pub game: u64,
    pub games: u64,
    pub is_over: bool,
    pub bouts: usize,
    pub story: Vec<Beat>,
    pub stables: Vec<StableStanding>,
    pub arena: Lines,
    pub barred: Vec<String>,
    pub leavers: Vec<Leaver>,
    /// The text of each file.
    pub roster: String,
    pub history: String,
    pub warnings: Vec<Problem>,
}

/// A stable after the evening.
pub(crate) struct StableStanding {
    pub name: String,
    /// None if the rule for it makes no sense before the end.
    pub score: Option<i64>,
    pub accolades: i64,
    pub rudii: i64,
    pub men: Vec<String>,
    pub lines: Lines,
}

/// A man whose career ended.
pub(crate) struct Leaver {
    pub name: String,
    pub stable: String,
    pub fate: &'static str,
    pub is_dead: bool,
}

/// Takes the rows of a sheet through play, and into the history.
struct Recorder<'a> {
    campaign: &'a Campaign,
    roster: &'a Roster,
    names: &'a [String],
    history: SheetWriter,
    warnings: Vec<Problem>,
}

pub(crate) fn record(
    rules: &Rules,
    sheet: &Sheet,
    earlier: Option<&History>,
    seed: u64,
    stop: Stop,
) -> Result<Evening> {
    let campaign = &Campaign::new(rules, Purpose::SingleBouts(&[]))?;
    let roster = roster::roster(rules).ok_or_else(|| {
        let help = "list the men in a CSV file with the columns stable, name, type and skill, and name it as `campaign.roster`";
        Problem::new("a campaign needs a roster before its bouts can be recorded").help(help)
    })?;
    campaign.past.check_goes_on(rules)?;
    let given = bouts::read(campaign, sheet, &campaign.steps.settling)?;
    let used = campaign.names.iter().map(String::as_str).chain(earlier.into_iter().flat_map(History::names));
    let names = &Vec::from_iter(campaign.names.iter().cloned().chain(names::unused(used).take(MAX_NEWCOMERS)));
    let mut warnings = bouts::unknown_columns(campaign, sheet);
    warnings.extend((given.is_empty() && !sheet.rows.is_empty()).then(|| {
        let problem = Problem::new("no row of the sheet has a result, so these games pass without a bout");
        problem.at(&sheet.heading).help("see that the sheet was saved after it was filled in")
    }));
    warnings.extend(bouts::repeated(&given));
    let mut recorder = Recorder { campaign, roster, names, history: History::continued(earlier)?, warnings };
    let mut narrator = Narrator::at_the_table(campaign, names);
    let mut scribe = Scribe { campaign, names, entries: Vec::new() };
    let batch = Batch { seed, trials: 0..1, engine: Engine::Scalar, rows: false };
    let mut play = Play::new(campaign, &batch, vec![&mut narrator, &mut scribe]);

    play.world.population.keep_journal();
    play.found()?;
    let game = campaign.past.games + 1;
    play.open_games(game)?;
    recorder.fight(&mut play, &given)?;
    play.set_time(game, campaign.steps.rounds);
    let goes_on = play.close_games()?;
    if goes_on && stop == Stop::BeforeTheNextGames {
        play.between_games()?;
    }

    let barred = play.barred(0).map(|kind| campaign.types[kind].clone()).collect();
    let world = play.world;
    let mut entries = scribe.entries;
    entries
        .extend(world.population.present().seats().into_iter().map(|seat| ManEntry::of(campaign, names, &world, seat)));
    recorder.warn_of_negatives(&entries);
    let leaver = |entry: &ManEntry| Leaver {
        name: names[entry.id - 1].clone(),
        stable: campaign.trainers[entry.stable].name.clone(),
        fate: Fate::LABELS[entry.fate as usize],
        is_dead: entry.fate.is_death(),
    };
    Ok(Evening {
        game,
        games: campaign.steps.games,
        is_over: !goes_on,
        bouts: given.len(),
        story: narrator.story.beats,
        stables: recorder.standings(&world, &entries, goes_on),
        arena: recorder.lines(&world, Level::Trial, 0),
        barred,
        leavers: entries.iter().filter(|entry| entry.fate != Fate::Stays).map(leaver).collect(),
        roster: entries::next_roster(roster, &entries),
        history: recorder.history.text(),
        warnings: recorder.warnings,
    })
}

/// How many of the first bouts make one round: as the sheet says, and never with a man twice.
fn round_length(bouts: &[GivenBout]) -> usize {
    let mut men = HashSet::new();
    let mut is_fresh = |bout: &GivenBout| [0, 1].map(|side| men.insert(plain(bout.man(side)))) == [true; 2];
    let is_alike = |bout: &GivenBout| bout.round.is_none() || bout.round == bouts[0].round;
    bouts.iter().take_while(|bout| is_fresh(bout) && is_alike(bout)).count().max(1)
}

impl Recorder<'_> {
    fn fight(&mut self, play: &mut Play, mut given: &[GivenBout]) -> Result<()> {
        let mut round = 0;
        // A bout has the dice of its place in its round, as a simulated one has.
        let mut counts = HashMap::new();
        while !given.is_empty() {
            let (now, later) = given.split_at(round_length(given));
            round = now[0].round.unwrap_or(round + 1);
            play.set_time(play.world.game, round);
            let (mut errors, mut bouts) = (Error::default(), Bouts::default());
            for bout in now {
                let number = *counts.entry(round).and_modify(|count| *count += 1).or_insert(0);
                if let Some(pair) = errors.keep(self.seats(&play.world, bout)) {
                    bouts.push(pair, play.world.key(0, DiceStream::Bout, number));
                }
            }
            errors.or(())?;
            let starts = Vec::from_iter((0..now.len()).map(|lane| self.start(&play.world, bouts.pair(lane))));
            bouts::load(&Vec::from_iter(now), &mut play.world.population);
            play.given_round(&self.campaign.steps.single().given, &bouts)?;
            let mut errors = Error::default();
            for (lane, (bout, start)) in now.iter().zip(starts).enumerate() {
                let outcome = errors.keep(self.outcome(&play.world, bout, lane)).unwrap_or_default();
                self.history.row(outcome.into_iter().chain(start));
            }
            errors.or(())?;
            given = later;
        }
        Ok(())
    }

    /// Where both men sit, if they could have fought this bout.
    fn seats(&self, world: &World, bout: &GivenBout) -> Result<[Seat; 2], Problem> {
        let pair = [self.seat(world, bout, 0)?, self.seat(world, bout, 1)?];
        let stables = pair.map(|seat| world.population.at(GROUP, seat) as usize);
        if stables[0] == stables[1] {
            let (first, second, stable) = (bout.man(0), bout.man(1), &self.campaign.trainers[stables[0]].name);
            let problem = bout.problem("second", format_args!("{first} and {second} are both of {stable}"));
            return Err(problem.help("a bout is between men of two stables"));
        }
        for (side, seat) in pair.into_iter().enumerate() {
            let (before, after) = (world.population.at(WOUNDS, seat), bout.wounds[side]);
            if after < before {
                let what =
                    format!("{} went in with {before}% wounds, and cannot come out with {after}%", bout.man(side));
                let help = "write all the wounds that he has after the bout, with those that he brought";
                return Err(bout.problem(&format!("{}_wounds", SIDES[side]), what).help(help));
            }
        }
        Ok(pair)
    }

    fn seat(&self, world: &World, bout: &GivenBout, side: usize) -> Result<Seat, Problem> {
        let (name, known) = (bout.man(side), &self.campaign.names);
        let place =
            known.iter().position(|it| it == name).or_else(|| known.iter().position(|it| plain(it) == plain(name)));
        let place = place.ok_or_else(|| {
            let living = self.roster.men.iter().map(|man| &man.name);
            bout.problem(SIDES[side], format_args!("there is no `{name}` on the roster")).suggest(name, living)
        })?;
        let mut seats = world.population.present().seats().into_iter();
        seats.find(|&seat| world.population.at(ID, seat) == place as i64 + 1).ok_or_else(|| {
            let earlier = place.checked_sub(self.roster.men.len()).and_then(|at| self.roster.departed[at].fate());
            let why = earlier.map_or("he died or left in an earlier row".to_owned(), |fate| {
                format!("his fate is `{}`", spoken(fate))
            });
            let help =
                "see that the name is right, that the rows are in the order fought, and that this is the latest book";
            bout.problem(SIDES[side], format_args!("{name} cannot fight: {why}")).help(help)
        })
    }

    /// The history's cells of how all stood going into a bout.
    fn start(&self, world: &World, pair: [Seat; 2]) -> Vec<(String, String)> {
        let mut cells = Vec::new();
        for (side, seat) in pair.into_iter().enumerate() {
            let entry = ManEntry::of(self.campaign, self.names, world, seat);
            let man = &self.roster.men[entry.id - 1];
            let traits =
                man.written.iter().filter(|(key, _)| man.cells[*key].was_read() && !entry.cells.contains_key(*key));
            let own = entry.cells.iter().chain(traits).filter(|(key, _)| *key != "name");
            cells.extend(own.map(|(key, text)| (history::before(side) + key, text.clone())));
        }
        cells.extend(history::surroundings(self.campaign).into_iter().map(|(column, side, key)| {
            (column, key.spell(world.population.at(key.field, pair[side]), self.names).to_string())
        }));
        cells
    }

    /// The history's cells of how a bout ended, unless the rules say that it cannot have.
    fn outcome(&mut self, world: &World, bout: &GivenBout, lane: usize) -> Result<IndexMap<String, String>, Problem> {
        let mut cells: IndexMap<String, String> =
            bout.cells.iter().map(|(&key, cell)| (key.into(), cell.written.clone())).collect();
        cells.extend(
            [(GAMES, world.game), ("round", world.round)].map(|(key, number)| (key.into(), number.to_string())),
        );
        for (side, own) in SIDES.into_iter().enumerate() {
            let [appeal, dead, fate] = [APPEAL, DEAD, FATE].map(|field| world.population.side(field, side).at(lane));
            let (man, column) = (bout.man(side), bout.column_of(side, "spared"));
            match (bout.spared[side], dead != 0) {
                (Some(true), true) => {
                    let problem =
                        bout.problem(&column, format_args!("{man} died of the bout, and so cannot be spared"));
                    return Err(problem.help("leave the verdict empty, or mend the ending"));
                }
                (Some(false), false) => {
                    let problem = bout.problem(
                        &column,
                        format_args!("{man} does not come before the crowd, so it cannot condemn him"),
                    );
                    return Err(problem.help("leave the verdict empty, or mend the ending"));
                }
                _ => {}
            }
            self.warnings.extend((dead == 0 && bout.wounds[side] >= 100).then(|| {
                let problem =
                    bout.problem(&format!("{own}_wounds"), format_args!("{man} lives, with wounds of 100% or more"));
                problem.help("see that the winner is right, and the wounds in the right columns; he is booked with 99%")
            }));
            cells.shift_remove(&column);
            if appeal != 0 {
                cells.insert(column, if dead == 0 { "yes" } else { "no" }.into());
                let by = cells.entry(VERDICT_BY.into()).or_insert_with(|| "table".into());
                if bout.spared[side].is_none() {
                    ROLLED.clone_into(by);
                }
            }
            cells.insert(format!("{own}_wounds"), bout.wounds[side].to_string());
            cells.insert(format!("after_{own}_fate"), spoken(Fate::LABELS[fate as usize]));
        }
        Ok(cells)
    }

    fn warn_of_negatives(&mut self, entries: &[ManEntry]) {
        let below = entries.iter().filter(|entry| entry.fate == Fate::Stays).find_map(|entry| {
            let (column, count) = roster::COUNTS.into_iter().zip(entry.counts).find(|(_, count)| *count < 0)?;
            Some(format!(
                "the rules leave {} with {column} {count}, and a roster holds it as 0",
                self.names[entry.id - 1]
            ))
        });
        self.warnings.extend(below.map(|cause| Problem::new(cause).help("bound the rule with `max(0, …)`")));
    }

    fn lines(&self, world: &World, level: Level, seat: Seat) -> Lines {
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
            let listed: i64 = own().map(|entry| entry.counts[2]).chain(earlier).sum();
            let mut lines = self.lines(world, Level::Group, stable as Seat);
            lines.extend((accolades != listed).then(|| (UNLISTED.to_owned(), Spelt::Number(accolades - listed))));
            StableStanding {
                name: trainers[stable].name.clone(),
                score: scores.as_ref().map(|scores| scores.at(stable)),
                accolades,
                rudii,
                men: own()
                    .filter(|entry| entry.fate == Fate::Stays)
                    .map(|entry| self.names[entry.id - 1].clone())
                    .collect(),
                lines,
            }
        };
        (0..trainers.len()).map(standing).collect()
    }
}
