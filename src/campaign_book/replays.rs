//! The bouts of a history, played again and again from their real starts.

use std::ops::Range;

use super::bouts::{self, GivenBout};
use super::history::{self, GAMES, History, HistoryMen, ROLLED};
use crate::error::{Error, Problem, Result};
use crate::eval::Engine;
use crate::games::campaign::bound::Campaign;
use crate::games::campaign::events::Bouts;
use crate::games::campaign::fields::{APPEAL, DEAD, ENDING, Fate, GAME, ID, ROUND, TYPE, WOUNDS};
use crate::games::campaign::play::{self, Block, effects};
use crate::games::campaign::roster::{self, COUNT_FIELDS, COUNTS};
use crate::games::campaign::state::StateKey;
use crate::games::campaign::steps::Purpose;
use crate::games::campaign::world::{DiceStream, World};
use crate::names::plain;
use crate::play::game::Batch;
use crate::play::population::{Field, Level};
use crate::rules::Rules;

/// About so many bouts are played side by side.
const LANES: usize = 2048;
/// The bands of the wounds that a man takes in a bout: none, and then up to each of these, and more.
const BANDS: [i64; 5] = [0, 20, 40, HEAVY, 80];
/// More wounds than this in one bout are heavy.
pub(crate) const HEAVY: i64 = 60;

/// Plays each bout of a history again and again under one variant's rules, to see how often it would go as it did.
pub(crate) struct HistoryReplayer<'h> {
    campaign: Campaign,
    given: Vec<GivenBout<'h>>,
    /// For each bout, the men's state as it began: each a field, a side and a value.
    starts: Vec<Vec<(Field, usize, i64)>>,
    pub happened: Vec<ActualBout>,
}

/// How one bout went at the table.
#[derive(Clone)]
pub(crate) struct ActualBout {
    pub stables: [usize; 2],
    pub winner: Option<usize>,
    pub dead: [bool; 2],
    /// Whether either man took more than [`HEAVY`] wounds.
    pub is_bloody: bool,
    /// Whether he was spared, where the table's own crowd spoke.
    pub spared: [Option<bool>; 2],
    /// What a replay is compared with: who won, the endings, and the band of wounds that each man took.
    details: [i64; 4],
    wounds_before: [i64; 2],
}

/// How often each thing happened in the replays of one bout.
#[derive(Clone, Copy, Default)]
pub(crate) struct ReplayCounts {
    pub plays: u32,
    pub wins: [u32; 2],
    pub deaths: [u32; 2],
    /// Replays in which anyone died.
    pub fatal: u32,
    /// Replays in which anyone took more than [`HEAVY`] wounds.
    pub bloody: u32,
    /// Replays that match the real bout in its winner; in its endings too; then in one man's wounds, and in both men's.
    pub alike: [u32; 4],
    /// For each man: how often he was spared when the real fight was kept, and only the crowd rolled again.
    pub spared: [u32; 2],
}

/// What a bout is compared by, the weightiest first.
#[inline]
fn details(endings: [i64; 2], taken: [i64; 2]) -> [i64; 4] {
    let band = |taken: i64| BANDS.iter().map(|&most| i64::from(taken > most)).sum();
    [
        i64::from(endings[0] != 0) - i64::from(endings[1] != 0),
        endings[0] << 16 | endings[1],
        band(taken[0]),
        band(taken[1]),
    ]
}

impl<'h> HistoryReplayer<'h> {
    pub fn new(rules: &Rules, history: &'h History) -> Result<Self> {
        let guests = history.guests(rules)?;
        let campaign = Campaign::new(rules, Purpose::SingleBouts(&guests.men))?;
        let mut given = bouts::read(&campaign, &history.sheet, &campaign.steps.of_a_verdict())?;
        given.retain(|bout| bouts::is_fought(&bout.cells));
        if given.is_empty() {
            let problem = Problem::new("the history has no bout").at(&history.sheet.heading);
            return Err(problem.help("record an evening first, with `munus record`").into());
        }
        let mut replays = Self { campaign, given: Vec::new(), starts: Vec::new(), happened: Vec::new() };
        let (mut errors, surroundings) = (Error::default(), history::surroundings(&replays.campaign));
        for (bout, &pair) in given.iter().zip(&guests.pairs) {
            if !errors.is_full() {
                errors.keep(replays.add(bout, &guests, pair, &surroundings));
            }
        }
        errors.or(())?;
        let steps = &replays.campaign.steps;
        if steps.bout.aggregates() || steps.single().verdict.aggregates() {
            let cause = "a rule of the bout or of the crowd looks across other men or stables, of which the history \
                         says nothing";
            let help = "for `fit`, replace the rule that has `count`, `total`, `highest` or `lowest` by one that reads \
                        only the two men, as in `--set mercy.modifier=0`";
            return Err(Problem::new(cause).help(help).into());
        }
        Ok(Self { given, ..replays })
    }

    pub fn stables(&self) -> impl Iterator<Item = &str> + Clone {
        self.campaign.trainers.iter().map(|trainer| trainer.name.as_str())
    }

    fn add(
        &mut self,
        bout: &GivenBout,
        guests: &HistoryMen,
        pair: [usize; 2],
        surroundings: &[(String, usize, StateKey)],
    ) -> Result<()> {
        let campaign = &self.campaign;
        let ids = pair.map(|guest| (campaign.names.len() - guests.men.len() + guest + 1) as i64);
        let mut start = vec![(GAME, 0, bout.number(GAMES, 1, 10_000)?), (ROUND, 0, bout.round.unwrap_or(1) as i64)];
        let (mut stables, mut wounds_before) = ([0; 2], [0; 2]);
        let mut keyed = surroundings.to_vec();
        let types: Vec<_> = campaign.types.iter().map(String::as_str).collect();
        for side in 0..2 {
            let (man, lead) = (&guests.men[pair[side]], history::before(side));
            stables[side] = roster::stable_of(man, self.stables()).ok_or_else(|| {
                let (column, name) = (format!("{lead}stable"), &man.typed["stable"].text);
                bout.problem(&column, format_args!("the campaign has no stable `{name}`")).suggest(name, self.stables())
            })?;
            start.extend([(ID, side, ids[side]), (TYPE, side, man.cells["type"].choice("type", &types)? as i64)]);
            for (column, field) in COUNTS.into_iter().zip(COUNT_FIELDS) {
                let count =
                    bout.number(&format!("{lead}{column}"), 0, if field == WOUNDS { 99 } else { i32::MAX.into() })?;
                wounds_before[side] = if field == WOUNDS { count } else { wounds_before[side] };
                start.push((field, side, count));
            }
            let counters = campaign.state.iter().filter(|key| key.is_of(Level::Member));
            keyed.extend(counters.map(|key| (format!("{lead}{}", key.column()), side, key.clone())));
        }
        if stables[0] == stables[1] {
            return Err(bout.problem("second", "both men are of one stable").help("mend the row, or remove it").into());
        }
        for (column, side, key) in keyed {
            let Some(cell) = bout.cells.get(column.as_str()) else { continue };
            let fighter = (0..2).find(|&side| key.holds_a_man() && plain(bout.man(side)) == plain(&cell.text));
            let value =
                fighter.map(|side| campaign.ids.of(ids[side])).or_else(|| key.value(&cell.text, &campaign.names));
            let value = value.or(key.holds_a_man().then_some(0)).ok_or_else(|| bout.mistake(&column, &key))?;
            start.push((key.field, side, value));
        }
        let is_dead = |side: usize| -> Result<bool, Problem> {
            let fate = plain(&bout.cell(&history::fate(side))?.text);
            Ok([Fate::Killed, Fate::PutToDeath].iter().any(|&death| Fate::LABELS[death as usize] == fate))
        };
        let is_rolled = |side| bout.cells.get(history::verdict_by(side).as_str()).is_some_and(|by| by.text == ROLLED);
        let taken = [0, 1].map(|side| bout.wounds[side] - wounds_before[side]);
        self.happened.push(ActualBout {
            is_bloody: taken[0].max(taken[1]) > HEAVY,
            stables,
            winner: bout.loser().map(|loser| 1 - loser),
            dead: [is_dead(0)?, is_dead(1)?],
            spared: [0, 1].map(|side| bout.spared[side].filter(|_| !is_rolled(side))),
            details: details(bout.endings, taken),
            wounds_before,
        });
        self.starts.push(start);
        Ok(())
    }

    /// Plays each bout at least `plays` times, in each of some lots that share no dice.
    pub fn play(&self, seed: u64, engine: Engine, lots: usize, plays: u64) -> Result<Vec<Vec<ReplayCounts>>> {
        let count = self.given.len();
        let copies = (LANES / count).clamp(1, plays as usize);
        let batch = Batch { seed, trials: 0..(count * copies) as u64, engine, rows: false };
        let mut block = Block::new(&self.campaign, &batch, Vec::new());
        play::found(&mut block)?;
        play::open_games(&mut block, 1)?;
        let mut world = block.world;
        let mut bouts = self.seat(&mut world);
        let passes = plays.div_ceil(copies as u64);
        (0..lots as u64).map(|lot| self.lot(&mut world, &mut bouts, lot * passes..(lot + 1) * passes)).collect()
    }

    /// Each campaign of the world has one bout, between the first berths of two stables.
    fn seat(&self, world: &mut World) -> Bouts {
        let mut bouts = Bouts::default();
        world.population.reserve(1);
        let all = self.starts.iter().zip(&self.happened).cycle().take(world.population.trials());
        for (campaign, (start, happened)) in all.enumerate() {
            let pair = happened.stables.map(|stable| world.population.seat(campaign, stable, 0));
            for key in self.campaign.state.iter().filter(|key| key.is_of(Level::Member)) {
                for seat in pair {
                    world.population.set(key.field, seat, 0);
                }
            }
            for &(field, side, value) in start.iter() {
                world.population.set(field, pair[side], value);
            }
            bouts.push(pair, world.key(campaign, DiceStream::Bout, 0));
        }
        bouts
    }

    fn lot(&self, world: &mut World, bouts: &mut Bouts, passes: Range<u64>) -> Result<Vec<ReplayCounts>> {
        let (steps, single) = (&self.campaign.steps, self.campaign.steps.single());
        let mut all = vec![ReplayCounts::default(); self.given.len()];
        let lasting =
            single.given.writes.iter().filter(|write| write.field.level != Level::Encounter && write.side == 0);
        let before: Vec<_> = lasting.map(|write| (write.field, world.population[write.field].clone())).collect();
        let restore =
            |world: &mut World| before.iter().for_each(|(field, cells)| world.population[*field].clone_from(cells));
        let roll_anew = |world: &World, bouts: &mut Bouts, pass| {
            for (campaign, key) in bouts.keys.iter_mut().enumerate() {
                *key = world.key(campaign, DiceStream::Bout, pass);
            }
        };
        bouts::leave_to_the_dice(bouts.count(), &mut world.population);
        for pass in passes.clone() {
            roll_anew(world, bouts, pass);
            steps.bout.run(&mut world.population, bouts.lanes())?;
            let tried = effects::try_before_verdict(&self.campaign, world, bouts)?;
            single.verdict.run(&mut world.population, bouts.lanes())?;
            effects::undo(&mut world.population, tried);
            self.count(world, bouts, &mut all);
            restore(world);
        }
        if self.happened.iter().all(|happened| happened.spared == [None; 2]) {
            return Ok(all);
        }
        bouts::load(&self.given.iter().cycle().take(bouts.count()).collect::<Vec<_>>(), &mut world.population);
        bouts::leave_to_the_dice(bouts.count(), &mut world.population);
        single.given.run(&mut world.population, bouts.lanes())?;
        for pass in passes {
            roll_anew(world, bouts, pass);
            let tried = effects::try_before_verdict(&self.campaign, world, bouts)?;
            single.verdict.run(&mut world.population, bouts.lanes())?;
            effects::undo(&mut world.population, tried);
            for side in 0..2 {
                let [appeals, dead] = [APPEAL, DEAD].map(|field| world.population.side(field, side).small());
                for (bout, (&appeal, &dead)) in (0..all.len()).cycle().zip(appeals.iter().zip(dead)).take(bouts.count())
                {
                    all[bout].spared[side] += u32::from((appeal != 0) & (dead == 0));
                }
            }
        }
        restore(world);
        Ok(all)
    }

    fn count(&self, world: &World, bouts: &Bouts, all: &mut [ReplayCounts]) {
        let population = &world.population;
        let [endings, dead] = [ENDING, DEAD].map(|field| [0, 1].map(|side| population.side(field, side).small()));
        let wounds = &population[WOUNDS];
        for (lane, bout) in (0..bouts.count()).zip((0..all.len()).cycle()) {
            let (expected, happened) = (&mut all[bout], &self.happened[bout]);
            let endings = [0, 1].map(|side| i64::from(endings[side][lane]));
            let taken = [0, 1].map(|side| wounds.at(bouts.seats[side][lane] as usize) - happened.wounds_before[side]);
            let mut is_alike = true;
            for (at, detail) in details(endings, taken).into_iter().enumerate() {
                is_alike &= detail == happened.details[at];
                expected.alike[at] += u32::from(is_alike);
            }
            expected.plays += 1;
            expected.bloody += u32::from(taken[0].max(taken[1]) > HEAVY);
            expected.fatal += (dead[0][lane] | dead[1][lane]) as u32;
            for side in 0..2 {
                expected.wins[side] += u32::from((endings[side] == 0) & (endings[1 - side] != 0));
                expected.deaths[side] += dead[side][lane] as u32;
            }
        }
    }
}
