//! The order of play, for a batch of trials. A team is a group of the population, and each living man is a lane.

use std::ops::Range;

use super::happenings::Happenings;
use super::rules::{CounterSteps, EMPEROR, FIELD, LIVES, MorituriRules, OUTLASTED, SCORE, SURVIVED};
use crate::error::Problem;
use crate::play::game::Batch;
use crate::play::population::{Cells, LaneDice, LaneSet, Population, Seat, Step};

/// Among so few scores, counting is quicker than sorting.
const FEW: usize = 16;
/// The occasion of a man's dice is his bout, above the bits of his team and his place. The Emperor is a team apart.
const BOUT_SHIFT: u32 = 17;
pub(super) const THE_EMPEROR: u64 = 1 << 16;
/// Sets the dice of `before_round` apart from those of the bout.
const BEFORE_THE_BOUT: u64 = 1 << 40;

/// A man in a trial of Nos Morituri, identified by his team and his number in it.
#[derive(Debug, Clone, Copy)]
pub(super) struct Contender {
    pub team: u8,
    /// His place in his team, from 0.
    pub number: u8,
}

/// A batch of trials of Nos Morituri in the course of play, with the men who are still alive in each.
pub(super) struct Spectacles<'a> {
    pub rules: &'a MorituriRules,
    pub population: Population,
    pub first_trial: u64,
    /// The trials in which someone lives.
    pub playing: Vec<Seat>,
    /// The bout that was last fought, from 1.
    pub bout: usize,
    /// Those who fought that bout, by trial and then by team. `seats` is parallel to it.
    pub men: Vec<Contender>,
    pub seats: Vec<Seat>,
    /// For each answer of the last step, such as the score or whether he lives: a value for each of `men`.
    pub verdicts: Vec<Vec<i64>>,
    pub happenings: Happenings,
}

/// One trial's bout within a batch: the Emperor's roll, and the range of [`Spectacles::men`] who fought it.
pub(super) struct TrialBout {
    pub trial: u64,
    pub emperor: i64,
    pub men: Range<usize>,
}

impl<'a> Spectacles<'a> {
    /// Everyone, before he has rolled his traits.
    pub fn new(rules: &'a MorituriRules, batch: &Batch) -> Self {
        let mut population =
            Population::new(&rules.fields, rules.teams.len(), batch.seed, batch.trials.clone(), batch.engine);
        population.reserve(rules.largest_team());
        let mut men = Vec::new();
        let mut seats = Vec::new();
        for trial in 0..population.trials() {
            for ((team, it), group) in (0..=u8::MAX).zip(&rules.teams).zip(population.groups_of(trial)) {
                men.extend((0..it.size).map(|number| Contender { team, number: number as u8 }));
                seats.extend((0..it.size).map(|_| population.admit(group as usize)));
            }
            population[FIELD].set(trial, rules.men() as i64);
        }
        let playing = (0..population.trials() as Seat).collect();
        let first_trial = batch.trials.start;
        Self {
            rules,
            population,
            first_trial,
            playing,
            bout: 0,
            men,
            seats,
            verdicts: Vec::new(),
            happenings: Happenings::default(),
        }
    }

    /// Everyone rolls his traits, and the counters start.
    pub fn enter(&mut self) -> Result<(), Problem> {
        if !self.rules.trait_fields.is_empty() {
            self.work_out(&self.rules.traits)?;
        }
        for (&field, values) in self.rules.trait_fields.iter().zip(&self.verdicts) {
            for (&seat, &value) in self.seats.iter().zip(values) {
                self.population.set(field, seat, value);
            }
        }
        self.roll_shared_dice(&self.rules.start)?;
        self.keep_up(&self.rules.start)?;
        self.play_effects(&self.rules.effects.start, 0)
    }

    /// Clears the dead away and fights the next bout, if there is one.
    pub fn fight(&mut self) -> Result<bool, Problem> {
        let rules = self.rules;
        if self.bout > 0 {
            self.clear();
        }
        if self.men.is_empty() || self.bout == rules.max_bouts {
            return Ok(false);
        }
        self.population[SURVIVED].fill(self.bout as i16);
        self.bout += 1;
        self.roll_shared_dice(&rules.next)?;
        self.play_effects(&rules.effects.before_round, BEFORE_THE_BOUT)?;
        self.ask_the_emperor()?;
        rules.scoring.iter().try_for_each(|step| self.work_out(step))?;
        self.rank()?;
        for effect in &rules.effects.before_verdict {
            self.play_effects(std::slice::from_ref(effect), 0)?;
            self.rank()?;
        }
        self.work_out(&rules.verdict)?;
        self.keep_up(&rules.next)?;
        // Only a look across a group or an effect asks who is there.
        if rules.sets_men_apart() {
            let dead =
                self.seats.iter().zip(&self.verdicts[LIVES]).filter(|(_, lives)| **lives == 0).map(|(&seat, _)| seat);
            self.population.dismiss(&dead.filter(|&seat| self.population.is_taken(seat)).collect::<Vec<_>>());
        }
        self.happenings.before_the_verdict = self.happenings.told.len();
        self.close_bout()?;
        Ok(true)
    }

    pub fn bouts(&self) -> impl Iterator<Item = TrialBout> {
        self.playing.iter().scan(0, |next, &trial| {
            let [field, emperor] = [FIELD, EMPEROR].map(|field| self.population[field].at(trial as usize));
            let men = *next..*next + field as usize;
            *next = men.end;
            Some(TrialBout { trial: self.first_trial + u64::from(trial), emperor, men })
        })
    }

    pub fn man_in(&self, seat: Seat) -> Contender {
        self.men[self.seats.iter().position(|&other| other == seat).unwrap_or(0)]
    }

    pub fn occasion(&self) -> u64 {
        (self.bout as u64) << BOUT_SHIFT
    }

    /// A man's dice hang on his team and his place in it, so they stay as they fell when another team grows.
    pub fn dice(&self) -> LaneDice<'static> {
        LaneDice::Placed(self.occasion())
    }

    /// The trials, each with the Emperor's dice.
    fn lane_per_trial<'s>(&self, playing: &'s [Seat]) -> LaneSet<'s> {
        LaneSet::listed(playing, LaneDice::Own(self.occasion() | THE_EMPEROR)).among(self.dice())
    }

    fn roll_shared_dice(&mut self, counter_steps: &CounterSteps) -> Result<(), Problem> {
        let lanes = self.lane_per_trial(&self.playing);
        counter_steps.shared_dice.iter().try_for_each(|step| step.run(&mut self.population, lanes).map(drop))
    }

    /// Sets the counters. All are read before any is written.
    fn keep_up(&mut self, counter_steps: &CounterSteps) -> Result<(), Problem> {
        let steps = [
            (&counter_steps.own, LaneSet::listed(&self.seats, self.dice())),
            (&counter_steps.shared, self.lane_per_trial(&self.playing)),
        ];
        let mut pending = Vec::new();
        for (step, lanes) in steps.into_iter().filter_map(|(step, lanes)| Some((step.as_ref()?, lanes))) {
            pending.push((step, lanes, step.work_out(&self.population, lanes)?));
        }
        for (step, lanes, outputs) in pending {
            drop(step.commit(&mut self.population, lanes, outputs));
        }
        Ok(())
    }

    fn ask_the_emperor(&mut self) -> Result<(), Problem> {
        let lanes = self.lane_per_trial(&self.playing);
        let [rolls] = self.rules.emperor.ask(&mut self.population, lanes)?;
        let emperors = &mut self.population[EMPEROR];
        rolls.values().zip(0, self.playing.iter(), |roll, &trial| emperors.set(trial as usize, roll));
        Ok(())
    }

    /// Plays a step for every man, into `verdicts`.
    fn work_out(&mut self, step: &Step) -> Result<(), Problem> {
        let lanes = LaneSet::listed(&self.seats, self.dice());
        let answers = step.run(&mut self.population, lanes)?;
        self.verdicts = answers.into_iter().map(Cells::into_wide).collect();
        Ok(())
    }

    /// Counts whom each man has outlasted, if a rule asks.
    fn rank(&mut self) -> Result<(), Problem> {
        let Some(score) = &self.rules.score else { return Ok(()) };
        self.work_out(score)?;
        let mut outlasted = std::mem::take(&mut self.population[OUTLASTED]);
        let mut sorted = Vec::new();
        for bout in self.bouts() {
            let scores = &self.verdicts[SCORE][bout.men.clone()];
            let is_crowded = scores.len() > FEW;
            if is_crowded {
                scores.clone_into(&mut sorted);
                sorted.sort_unstable();
            }
            for (his, &seat) in scores.iter().zip(&self.seats[bout.men]) {
                let below = if is_crowded {
                    sorted.partition_point(|score| score < his)
                } else {
                    scores.iter().filter(|score| *score < his).count()
                };
                outlasted.set(seat as usize, below as i64);
            }
        }
        self.population[OUTLASTED] = outlasted;
        Ok(())
    }

    fn clear(&mut self) {
        let lives = &self.verdicts[LIVES];
        let left: Vec<i64> = self.bouts().map(|bout| lives[bout.men].iter().sum()).collect();
        for (&trial, &men) in self.playing.iter().zip(&left) {
            self.population[FIELD].set(trial as usize, men);
        }
        keep(&mut self.playing, &left.into_iter().map(|men| i64::from(men > 0)).collect::<Vec<_>>());
        if let Some(leaving) = &self.rules.leaving {
            self.population[leaving.count].fill(0);
        }
        keep(&mut self.men, lives);
        keep(&mut self.seats, lives);
    }
}

/// Keeps the values whose mark is 1. The dice would defeat the prediction of any branch.
fn keep<T: Copy>(values: &mut Vec<T>, marks: &[i64]) {
    let mut kept = 0;
    for (at, &mark) in marks.iter().enumerate() {
        values[kept] = values[at];
        kept += mark as usize;
    }
    values.truncate(kept);
}

/// How many of those who die share their score with another who does. `room` is for sorting.
pub(super) fn dying_together(scores: &[i64], lives: &[i64], room: &mut Vec<i64>) -> i64 {
    if scores.len() <= FEW {
        let alike = |his: i64| scores.iter().zip(lives).map(move |(&score, lives)| i64::from(score == his) & !lives);
        return scores.iter().zip(lives).map(|(&his, lives)| i64::from(alike(his).sum::<i64>() > 1) & !lives).sum();
    }
    room.clear();
    room.extend(scores.iter().zip(lives).filter(|man| *man.1 == 0).map(|man| man.0));
    room.sort_unstable();
    room.chunk_by(|a, b| a == b).filter(|alike| alike.len() > 1).map(|alike| alike.len() as i64).sum()
}

/// The teams that hold the highest score, in `room`, which has a place for every team and one more.
pub(super) fn leaders<'a>(men: &[Contender], scores: &[i64], room: &'a mut [u8]) -> &'a [u8] {
    let (best, mut count, mut last) = (scores.iter().copied().fold(i64::MIN, i64::max), 0, u16::MAX);
    for (man, &score) in men.iter().zip(scores) {
        let leads = (score == best) & (u16::from(man.team) != last);
        room[count] = man.team;
        count += usize::from(leads);
        last = std::hint::select_unpredictable(leads, man.team.into(), last);
    }
    &room[..count]
}
