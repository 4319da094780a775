//! The rows of a sheet, checked against the men as they stand, fought, and entered in the history.

use std::collections::{HashMap, HashSet};

use indexmap::IndexMap;

use super::bouts::{self, GivenBout, NOT_FOUGHT, SIDES, Walkover};
use super::entries::ManEntry;
use super::history::{self, GAMES, ROLLED};
use crate::error::{Error, Problem, Result};
use crate::games::campaign::bound::Campaign;
use crate::games::campaign::events::Bouts;
use crate::games::campaign::fields::{APPEAL, DEAD, FATE, Fate, ID, WOUNDS, WOUNDS_AFTER};
use crate::games::campaign::play::{self, Block};
use crate::games::campaign::world::World;
use crate::names::{plain, position};
use crate::play::population::{GROUP, Seat};
use crate::rules::tree::Roster;
use crate::sheet::SheetWriter;
use crate::words::spoken;

/// Plays the rows of a results sheet in place of bouts, and adds them to the history.
pub(super) struct ResultsRecorder<'a> {
    pub campaign: &'a Campaign,
    pub roster: &'a Roster,
    pub names: &'a [String],
    pub history: SheetWriter,
}

/// How many of the first bouts make one round: as the sheet says, and never with a man twice.
fn round_length(bouts: &[GivenBout]) -> usize {
    let mut men = HashSet::new();
    let mut is_fresh = |bout: &GivenBout| bout.sides().all(|side| men.insert(plain(bout.man(side))));
    let is_alike = |bout: &GivenBout| bout.round.is_none() || bout.round == bouts[0].round;
    bouts.iter().take_while(|bout| is_fresh(bout) && is_alike(bout)).count().max(1)
}

fn present(world: &World) -> impl Iterator<Item = Seat> {
    world.population.present().seats().into_iter()
}

impl ResultsRecorder<'_> {
    pub fn fight(&mut self, block: &mut Block, mut given: &[GivenBout]) -> Result<()> {
        let mut round = 0;
        let mut fought = HashMap::new();
        let opened: HashSet<i64> = present(&block.world).map(|seat| block.world.population.at(ID, seat)).collect();
        while !given.is_empty() {
            let (now, later) = given.split_at(round_length(given));
            round = now[0].round.unwrap_or(round + 1);
            block.set_time(block.world.game, round);
            play::round::begin_given_round(block);
            let (byes, pairs): (Vec<_>, Vec<_>) = now.iter().partition(|bout| bout.walkover == Some(Walkover::Bye));
            for together in [&pairs[..]].into_iter().chain(byes.chunks(1)).filter(|it| !it.is_empty()) {
                self.settle(block, together, &opened, &mut fought)?;
            }
            given = later;
        }
        Ok(())
    }

    /// Plays the bouts of a round, or one bye. `opened` has the men who were there for the first bout, and `fought`
    /// how many bouts each has had tonight.
    fn settle(
        &mut self,
        block: &mut Block,
        given: &[&GivenBout],
        opened: &HashSet<i64>,
        fought: &mut HashMap<String, u64>,
    ) -> Result<()> {
        let (mut errors, mut bouts) = (Error::default(), Bouts::default());
        for bout in given {
            let names: Vec<_> = bout.sides().map(|side| plain(bout.man(side))).collect();
            // A bout has the dice of the man who may come before the crowd.
            let man = bout.loser().and_then(|side| names.get(side)).or(names.iter().min()).expect("a row has a man");
            let key = block.world.key_of_bout(man, fought.get(man).copied().unwrap_or(0));
            for name in names {
                *fought.entry(name).or_default() += 1;
            }
            if let Some(pair) = errors.keep(self.seats(&block.world, bout, opened)) {
                bouts.push(pair, key);
            }
        }
        errors.or(())?;
        let start = |(lane, bout): (usize, &&GivenBout)| self.start(&block.world, &bouts.pair(lane)[bout.sides()]);
        let starts: Vec<_> = given.iter().enumerate().map(start).collect();
        let population = &mut block.world.population;
        bouts::load(given, population);
        for (lane, _) in given.iter().enumerate().filter(|(_, bout)| bout.walkover.is_some()) {
            for (side, seat) in bouts.pair(lane).into_iter().enumerate() {
                let wounds = population.at(WOUNDS, seat);
                population.side_mut(WOUNDS_AFTER, side).set(lane, wounds);
            }
        }
        match given[0].walkover {
            Some(Walkover::Bye) => play::round::given_bye(block, bouts.pair(0)[0], bouts.keys[0])?,
            _ => play::round::given_bouts(block, &mut bouts)?,
        }
        let mut errors = Error::default();
        for (lane, (bout, start)) in given.iter().zip(starts).enumerate() {
            let outcome = errors.keep(self.outcome(&block.world, bout, lane)).unwrap_or_default();
            self.history.row(outcome.into_iter().chain(start));
        }
        errors.or(())
    }

    /// Where both men sit, if they could have fought this bout. A man with a bye is there twice.
    fn seats(&self, world: &World, bout: &GivenBout, opened: &HashSet<i64>) -> Result<[Seat; 2], Problem> {
        let pair = [self.seat(world, bout, 0, opened)?, self.seat(world, bout, bout.sides().end - 1, opened)?];
        let stables = pair.map(|seat| world.population.at(GROUP, seat) as usize);
        if stables[0] == stables[1] && bout.walkover != Some(Walkover::Bye) {
            let (first, second, stable) = (bout.man(0), bout.man(1), &self.campaign.trainers[stables[0]].name);
            let problem = bout.problem("second", format_args!("{first} and {second} are both of {stable}"));
            return Err(problem.help("a bout is between men of two stables"));
        }
        for (side, seat) in pair.into_iter().enumerate() {
            let (before, after) = (world.population.at(WOUNDS, seat), bout.wounds[side]);
            if bout.walkover.is_some() {
                if after != 0 && after != before {
                    let what = format!("{} did not fight, so his wounds stay at {before}%", bout.man(side));
                    let problem = bout.problem(&format!("{}_wounds", SIDES[side]), what);
                    return Err(problem.help("leave the wounds empty for a bye or a forfeit"));
                }
            } else if after < before {
                let what =
                    format!("{} went in with {before}% wounds, and cannot come out with {after}%", bout.man(side));
                let help = "write all the wounds that he has after the bout, with those that he brought";
                return Err(bout.problem(&format!("{}_wounds", SIDES[side]), what).help(help));
            }
        }
        Ok(pair)
    }

    fn seat(&self, world: &World, bout: &GivenBout, side: usize, opened: &HashSet<i64>) -> Result<Seat, Problem> {
        let (name, known) = (bout.man(side), &self.campaign.names);
        let place = position(known.iter(), name).ok_or_else(|| {
            let living = self.roster.men.iter().map(|man| &man.name);
            bout.problem(SIDES[side], format_args!("there is no `{name}` on the roster")).suggest(name, living)
        })?;
        present(world).find(|&seat| world.population.at(ID, seat) == place as i64 + 1).ok_or_else(|| {
            let earlier = place.checked_sub(self.roster.men.len()).and_then(|at| self.roster.departed[at].fate());
            if earlier.is_none() && !opened.contains(&(place as i64 + 1)) {
                let what =
                    format!("{name} cannot fight: an effect of `before_games` took him out before the first bout");
                return bout.problem(SIDES[side], what).help("remove the row; `munus card` shows who is left to fight");
            }
            let why = earlier.map_or("he died or left in an earlier row".to_owned(), |fate| {
                format!("his fate is `{}`", spoken(fate))
            });
            let help =
                "see that the name is right, that the rows are in the order fought, and that this is the latest book";
            bout.problem(SIDES[side], format_args!("{name} cannot fight: {why}")).help(help)
        })
    }

    /// The history's cells of how all stood going into a bout.
    fn start(&self, world: &World, pair: &[Seat]) -> Vec<(String, String)> {
        let mut cells = Vec::new();
        for (side, &seat) in pair.iter().enumerate() {
            let entry = ManEntry::of(self.campaign, self.names, world, seat);
            let man = &self.roster.men[entry.id - 1];
            let written = man.written();
            let traits =
                written.iter().filter(|(key, _)| man.cells[*key].was_read() && !entry.cells.contains_key(*key));
            let own = entry.cells.iter().chain(traits).filter(|(key, _)| *key != "name");
            cells.extend(own.map(|(key, text)| (history::before(side) + key, text.clone())));
        }
        cells.extend(history::surroundings(self.campaign).into_iter().filter(|it| it.1 < pair.len()).map(
            |(column, side, key)| {
                (column, key.spell(world.population.at(key.field, pair[side]), self.names).to_string())
            },
        ));
        cells
    }

    /// The history's cells of how a bout ended, unless the rules say that it cannot have.
    fn outcome(&self, world: &World, bout: &GivenBout, lane: usize) -> Result<IndexMap<String, String>, Problem> {
        let mut cells: IndexMap<String, String> =
            bout.cells.iter().map(|(&key, cell)| (key.into(), cell.written.clone())).collect();
        cells.extend(
            [(GAMES, world.game), ("round", world.round)].map(|(key, number)| (key.into(), number.to_string())),
        );
        if let Some(walkover) = bout.walkover {
            cells.insert(NOT_FOUGHT.into(), if walkover == Walkover::Bye { "bye" } else { "forfeit" }.into());
            cells.entry("winner".into()).or_insert_with(|| bout.cells["first"].written.clone());
        }
        for (side, own) in SIDES[bout.sides()].iter().enumerate() {
            let [appeal, dead, fate] = [APPEAL, DEAD, FATE].map(|field| world.population.side(field, side).at(lane));
            let (man, column) = (bout.man(side), bout.column_of(side, "spared"));
            let contradiction = match (bout.spared[side], dead != 0) {
                (Some(true), true) => Some("died of the bout, and so cannot be spared"),
                (Some(false), false) if !bout.is_unticked(&column) => {
                    Some("does not come before the crowd, so it cannot condemn him")
                }
                _ => None,
            };
            if let Some(what) = contradiction {
                let problem = bout.problem(&column, format_args!("{man} {what}"));
                return Err(problem.help("leave the verdict empty, or mend the ending"));
            }
            cells.retain(|key, _| *key != column && *key != history::verdict_by(side));
            if appeal != 0 {
                cells.insert(column, if dead == 0 { "yes" } else { "no" }.into());
                let by = if bout.spared[side].is_some() { "table" } else { ROLLED };
                cells.insert(history::verdict_by(side), by.into());
            }
            cells.insert(format!("{own}_wounds"), world.population.side(WOUNDS_AFTER, side).at(lane).to_string());
            cells.insert(history::fate(side), spoken(Fate::LABELS[fate as usize]));
        }
        Ok(cells)
    }
}
