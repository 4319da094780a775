//! Tonight's card: every pairing of a roster's men across stables, as the first bout of the next games.

use super::{bouts, opening};
use crate::answer::Wording;
use crate::error::{Problem, Result};
use crate::eval::Engine;
use crate::eval::exact::Budget;
use crate::games::MATCHUP;
use crate::games::campaign::bound::Campaign;
use crate::games::campaign::events::Bouts;
use crate::games::campaign::fields::*;
use crate::games::campaign::play::candidates::Candidates;
use crate::games::campaign::play::{Block, effects};
use crate::games::campaign::steps::Purpose;
use crate::games::campaign::world::{DiceStream, World};
use crate::games::campaign::{roster, tables};
use crate::id::Id;
use crate::play::game::{Batch, Game};
use crate::play::kind::{Kind, USUAL_TRIALS};
use crate::play::population::{GROUP, LaneSet, Level, Seat};
use crate::play::rows::{RowColumn, RowLayout, Rows};
use crate::play::story::Story;
use crate::play::summary::Summary;
use crate::rules::{KindRules, Rules};
use crate::stats::metric_key::{MetricFamily, MetricLabel, Unit};
use crate::stats::schema::{CounterId, Estimator, MetricSchema, Solved};
use crate::stats::tally::Tally;

/// It reads a campaign's rules. For each pairing across stables, in order, its metrics are `matchup.A.B` and
/// `matchup.B.A`, with draws as halves, then `dies.A.B` and `dies.B.A`.
pub(crate) static CARD: Kind = Kind {
    rules: &KindRules { name: "card", ..tables::RULES },
    trials: USUAL_TRIALS,
    trials_for_many: USUAL_TRIALS,
    build: |rules| Ok(Box::new(Card::new(rules)?)),
    slips: crate::games::campaign::KIND.slips,
    metrics: &[&MATCHUP, &DIES],
    players: None,
    wording: Wording { trial: "bout", is_by_pairing: true, ..crate::games::campaign::KIND.wording },
    summarise: |_| Summary::default(),
    brief_depth: 0,
    #[cfg(test)]
    sample: crate::games::campaign::KIND.sample,
};
static DIES: MetricFamily = MetricFamily::new(
    "dies",
    Unit::Share,
    MetricLabel::Pair(|man, foe| format!("chance that {man} dies against {foe}")),
);

const MAX_PAIRINGS: usize = 10_000;
/// Each pairing has counters for the first man's half-wins, and for each one's deaths.
const COUNTERS: usize = 3;

/// The men of tonight's card, and each pairing of them that may be fought.
pub(crate) struct Matchups {
    pub men: Vec<CardMan>,
    pub pairings: Vec<OpenPairing>,
    pub campaign: Campaign,
    /// The character that separates cells in the roster's file.
    pub separator: u8,
}

/// Two men of different stables for whom `meets` holds.
pub(crate) struct OpenPairing {
    /// Its place among all pairings across stables, which is that of its metrics.
    pub index: usize,
    /// Indices into [`Matchups::men`].
    pub men: [usize; 2],
    pub is_match: bool,
    /// The sum of each one's `affinity` for the other.
    pub affinity: i128,
}

/// One man of a roster, as the card shows him.
pub(crate) struct CardMan {
    pub name: String,
    pub stable: String,
    pub kind: String,
    pub skill: i64,
    pub wounds: i64,
    pub accolades: i64,
    pub rank: String,
    /// Whether his trainer sends him out.
    pub fights: bool,
    pub is_absent: bool,
    /// At how many games in a row, up to the last, he has fought.
    pub games_running: u64,
}

/// The [`Game`] behind `munus card`: each trial plays one bout for each possible pairing of the roster's men.
struct Card {
    campaign: Campaign,
    pairings: Vec<[usize; 2]>,
    /// For each man: the index of his stable, and of his place among its men.
    places: Vec<(usize, usize)>,
    schema: MetricSchema,
}

/// Where `fights` or a rule of pairing rolls dice, they are those of the seed's first trial.
pub(crate) fn bill(rules: &Rules, seed: u64) -> Result<Matchups> {
    let card = Card::new(rules)?;
    let campaign = &card.campaign;
    let (mut world, mut tried) = card.those_who_meet(seed)?;
    let seats = card.seats(&world);
    let present = world.population.present();
    let lanes = LaneSet::under(&present, world.occasion(DiceStream::Muster));
    let [fights, ranks] = campaign.steps.muster.ask(&mut world.population, lanes)?;
    let men = campaign.veterans.iter().zip(&seats).map(|(man, &seat)| {
        let now = |field| world.population.at(field, seat);
        let ([skill, wounds, accolades, ..], stable, kind) =
            if campaign.steps.effects.before_games.is_empty() || !present.holds(seat as usize) {
                (man.counts, man.stable, man.kind)
            } else {
                (roster::COUNT_FIELDS.map(now), now(GROUP) as usize, now(TYPE) as usize)
            };
        let (stable, kind) = (campaign.trainers[stable].name.clone(), campaign.types[kind].clone());
        let (rank, fights) = (campaign.ranks[ranks.at(seat as usize) as usize].clone(), fights.at(seat as usize) != 0);
        CardMan {
            name: man.name.clone(),
            stable,
            kind,
            skill,
            wounds,
            accolades,
            rank,
            fights,
            is_absent: false,
            games_running: 0,
        }
    });
    let men = men.collect();
    let (steps, population) = (&campaign.steps.pairing, &mut world.population);
    let matches = tried.answers(steps.matches.as_ref(), population)?;
    let firsts = tried.answers(steps.affinity.as_ref(), population)?;
    tried.turn_round();
    let seconds = tried.answers(steps.affinity.as_ref(), population)?;
    let pairings = tried.labels.iter().enumerate().map(|(lane, &index)| OpenPairing {
        index,
        men: card.pairings[index],
        is_match: matches[lane] != 0,
        affinity: i128::from(firsts[lane]) + i128::from(seconds[lane]),
    });
    let pairings = pairings.collect();
    let separator = roster::roster(rules).map_or(b',', |roster| roster.separator);
    Ok(Matchups { separator, men, pairings, campaign: card.campaign })
}

impl Card {
    fn new(rules: &Rules) -> Result<Self> {
        let (campaign, mut schema) = (Campaign::new(rules, Purpose::SingleBouts(&[]))?, MetricSchema::default());
        campaign.past.check_goes_on(rules)?;
        let men = &campaign.veterans;
        let all = (0..men.len()).flat_map(|a| (a + 1..men.len()).map(move |b| [a, b]));
        let pairings: Vec<[usize; 2]> =
            all.filter(|&[a, b]| men[a].stable != men[b].stable).take(MAX_PAIRINGS + 1).collect();
        let place = rules.setting("campaign.roster").map(|roster| roster.place.clone());
        let refuse = |cause: &str, help: &str| Err(Problem { place, ..Problem::new(cause) }.help(help).into());
        if pairings.is_empty() {
            return refuse(
                "a card needs a roster with men of two stables or more",
                "list them in a spreadsheet with the columns stable, name, type and skill, and name it as `campaign.roster`",
            );
        } else if pairings.len() > MAX_PAIRINGS {
            let help = "use a roster of only those who fight tonight";
            return refuse("this card would pass the limit of 10,000 pairings", help);
        }
        for pairing in &pairings {
            let ([sum, a_dies, b_dies], [a, b]) =
                ([(); COUNTERS].map(|()| schema.counter()), pairing.map(|man| &men[man].name));
            schema.add(MATCHUP.of_pair(a, b), Estimator::Mean { sum, scale: 2 }).headline();
            schema.add(MATCHUP.of_pair(b, a), Estimator::Rest(schema.metrics.len() - 1));
            schema.add(DIES.of_pair(a, b), Estimator::Share(a_dies)).headline();
            schema.add(DIES.of_pair(b, a), Estimator::Share(b_dies)).headline();
        }
        // A stable seats its men in the roster's order.
        let berth = |man: usize| men[..man].iter().filter(|other| other.stable == men[man].stable).count();
        let places = (0..men.len()).map(|man| (men[man].stable, berth(man))).collect();
        Ok(Self { campaign, pairings, places, schema })
    }

    /// Some campaigns as their next games begin.
    fn open(&self, batch: &Batch) -> Result<World> {
        let mut block = Block::new(&self.campaign, batch, Vec::new());
        if opening::is_foretold(&self.campaign) {
            opening::roll_by_name(&self.campaign, &mut block);
        }
        opening::open(&self.campaign, &mut block)?;
        block.world.population.named_dice = None;
        bouts::leave_to_the_dice(block.world.population.trials(), &mut block.world.population);
        Ok(block.world)
    }

    /// Where each man sits in a world's first campaign.
    fn seats(&self, world: &World) -> Vec<Seat> {
        (0..self.places.len()).map(|man| self.seat(world, 0, man)).collect()
    }

    /// Where a man sits: in his place on the roster, unless an effect has sent him to another stable.
    fn seat(&self, world: &World, campaign: usize, man: usize) -> Seat {
        let (population, (stable, berth)) = (&world.population, self.places[man]);
        let listed = population.seat(campaign, stable, berth);
        if self.campaign.moving.is_none() {
            return listed;
        }
        let mut seats = (campaign as Seat..population.count(Level::Member) as Seat).step_by(population.trials());
        seats.find(|&seat| population.is_taken(seat) && population.at(ID, seat) == man as i64 + 1).unwrap_or(listed)
    }

    /// The seed's first trial, and the index of each pairing for which `meets` holds in it.
    fn those_who_meet(&self, seed: u64) -> Result<(World, Candidates<usize>)> {
        let mut world = self.open(&Batch { seed, trials: 0..1, engine: Engine::Scalar, rows: false })?;
        let (seats, mut tried) = (self.seats(&world), Candidates::default());
        for (index, pairing) in self.pairings.iter().enumerate() {
            tried.push(index, pairing.map(|man| seats[man]), world.key(0, DiceStream::Match, index as u64));
        }
        tried.keep(self.campaign.steps.pairing.meets.as_ref(), &mut world.population)?;
        Ok((world, tried))
    }

    /// Fights one pairing in every campaign of the world, hears the crowd, and leaves the men as it found them.
    fn fight(&self, index: usize, world: &mut World, batch: &Batch, tally: &mut Tally) -> Result<()> {
        let (steps, mut bouts) = (&self.campaign.steps, Bouts::default());
        // At the games the shuffle decides who is the first of a pair, which a quick bout may favour.
        let mut sides = Vec::new();
        for campaign in 0..world.population.trials() {
            let seats = self.pairings[index].map(|man| self.seat(world, campaign, man));
            let key = world.key(campaign, DiceStream::Bout, index as u64);
            let first = key.within(0).0 as usize & 1;
            bouts.push(sides.push_mut([first, 1 - first]).map(|man| seats[man]), key);
        }
        let population = &mut world.population;
        let steps = || [&steps.bout, &steps.single().verdict].into_iter();
        let lasting = steps().flat_map(|step| &step.writes).filter(|write| write.field.level != Level::Encounter);
        let touched = lasting.flat_map(|write| bouts.seats[write.side].iter().map(|&seat| (write.field, seat)));
        let before: Vec<_> = touched.map(|(field, seat)| (field, seat, population.at(field, seat))).collect();

        self.campaign.steps.bout.run(population, bouts.lanes())?;
        let tried = effects::try_before_verdict(&self.campaign, world, &bouts)?;
        let population = &mut world.population;
        self.campaign.steps.single().verdict.run(population, bouts.lanes())?;
        for (lane, (trial, sides)) in batch.trials.clone().zip(sides).enumerate() {
            let [a_fell, b_fell] = sides.map(|side| i64::from(population.side(ENDING, side).at(lane) != 0));
            let [a_dies, b_dies] = sides.map(|side| population.side(DEAD, side).at(lane));
            for (counter, value) in
                CounterId::new(COUNTERS * index).onwards().zip([1 + b_fell - a_fell, a_dies, b_dies])
            {
                tally.add(counter, trial, value);
            }
        }
        effects::undo(population, tried);
        for (field, seat, value) in before {
            population.set(field, seat, value);
        }
        Ok(())
    }
}

impl Game for Card {
    fn schema(&self) -> &MetricSchema {
        &self.schema
    }

    fn layouts(&self) -> Vec<RowLayout> {
        vec![RowLayout { table: "trials", columns: vec![RowColumn::number("trial")] }]
    }

    fn block(&self) -> u64 {
        4 * self.campaign.block
    }

    fn play(&self, batch: &Batch, tally: &mut Tally) -> Result<Vec<Rows>> {
        let mut world = self.open(batch)?;
        for index in self.those_who_meet(batch.seed)?.1.labels {
            self.fight(index, &mut world, batch, tally).map_err(|mut error| {
                let [a, b] = self.pairings[index].map(|man| &self.campaign.veterans[man].name);
                for problem in error.problems.iter_mut() {
                    problem.cause += &format!(" (when {a} meets {b})");
                }
                error
            })?;
        }
        let trials = || vec![batch.trials.clone().map(|trial| trial as i64 + 1).collect()];
        Ok(batch.rows.then(trials).into_iter().collect())
    }

    fn solve(&self, _: Budget) -> Result<Solved> {
        let problem = Problem::new("a card is sampled, and cannot be solved exactly");
        Err(problem.help("leave out `--exact`, and sharpen its figures with `--precision`").into())
    }

    fn narrate<'a>(&'a self, seed: u64, trial: u64, story: Story<'a>) -> Story<'a> {
        self.campaign.narrate(seed, trial, story)
    }

    fn warnings(&self) -> Vec<Problem> {
        self.campaign.warnings()
    }
}
