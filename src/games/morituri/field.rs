//! The living men of a batch of trials, played bout by bout with a lane for each.

use std::ops::Range;

use super::rules::{Fact, LIVES, SCORE, Step, TeamRules};
use crate::dice::Key;
use crate::error::Problem;
use crate::eval::{Engine, Keys, Lanes, Values};

/// Among so few scores, counting is quicker than sorting.
const FEW: usize = 16;

/// One man of one trial.
#[derive(Debug, Clone, Copy)]
pub(super) struct Contender {
    /// Which of the batch's trials he is in.
    trial: u16,
    pub team: u8,
    /// His place in his team, from 0.
    pub number: u8,
}

/// One trial.
struct TrialState {
    key: Key,
    /// How many have entered this bout.
    field: usize,
    emperor: i64,
}

/// A block of trials in the course of play.
pub(super) struct Contenders<'a> {
    rules: &'a TeamRules,
    engine: Engine,
    first_trial: u64,
    arenas: Vec<TrialState>,
    /// The trials in which someone lives.
    playing: Vec<usize>,
    /// The bout that was last fought, from 1.
    pub bout: usize,
    /// Those who fought it, by trial and then by team. The other lists have a value for each.
    pub men: Vec<Contender>,
    keys: Vec<Key>,
    pub traits: Vec<Vec<i64>>,
    outlasted: Vec<i64>,
    pub verdicts: Vec<Vec<i64>>,
    /// The step that the men last began, unless the Emperor has rolled since.
    pub step: Option<&'a Step>,
    /// Room for the inputs of a step.
    inputs: Vec<Vec<i64>>,
}

/// One trial's part in a bout.
pub(super) struct TrialBout {
    pub trial: u64,
    pub emperor: i64,
    pub men: Range<usize>,
}

impl<'a> Contenders<'a> {
    pub fn new(rules: &'a TeamRules, engine: Engine) -> Self {
        Self {
            rules,
            engine,
            first_trial: 0,
            bout: 0,
            step: None,
            arenas: Vec::new(),
            playing: Vec::new(),
            men: Vec::new(),
            keys: Vec::new(),
            traits: Vec::new(),
            outlasted: Vec::new(),
            verdicts: Vec::new(),
            inputs: Vec::new(),
        }
    }

    /// Brings in everyone for some trials.
    pub fn enter(&mut self, seed: u64, trials: Range<u64>) -> Result<(), Problem> {
        let (rules, field) = (self.rules, self.rules.men());
        (self.first_trial, self.bout) = (trials.start, 0);
        self.arenas.clear();
        self.arenas.extend(trials.map(|trial| TrialState { key: Key::of_trial(seed, trial), field, emperor: 0 }));
        self.playing.clear();
        self.playing.extend(0..self.arenas.len());
        let teams = (0..=u8::MAX).zip(&rules.teams);
        let cast: Vec<_> = teams.flat_map(|(team, it)| (0..it.size).map(move |number| (team, number as u8))).collect();
        self.men.clear();
        for trial in 0..self.arenas.len() as u16 {
            self.men.extend(cast.iter().map(|&(team, number)| Contender { trial, team, number }));
        }
        if rules.traits.evaluator.rolls() {
            self.hand_out_dice();
            self.work_out(&rules.traits)?;
            self.traits = std::mem::take(&mut self.verdicts);
            self.traits.truncate(rules.traits.evaluator.plan.outputs.len());
        }
        Ok(())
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
        (self.bout, self.step) = (self.bout + 1, None);
        self.ask_the_emperor()?;
        self.hand_out_dice();
        if let Some(score) = &rules.score {
            self.work_out(score)?;
            self.rank();
        }
        self.work_out(&rules.verdict)?;
        Ok(true)
    }

    pub fn bouts(&self) -> impl Iterator<Item = TrialBout> {
        self.playing.iter().scan(0, |next, &trial| {
            let TrialState { field, emperor, .. } = self.arenas[trial];
            *next += field;
            Some(TrialBout { trial: self.first_trial + trial as u64, emperor, men: *next - field..*next })
        })
    }

    /// The dice and the inputs with which one man played a step.
    pub fn lane(&self, step: &Step, man: usize) -> (Key, Vec<i64>) {
        let mut inputs = Vec::new();
        step.reads.iter().for_each(|&fact| self.gather(fact, man..man + 1, &mut inputs));
        (self.keys[man], inputs)
    }

    /// The same for the Emperor, in a batch of one trial.
    pub fn emperors_lane(&self) -> (Key, Vec<i64>) {
        let inputs = self.rules.emperor.reads.iter().map(|&fact| self.emperors_fact(fact, 0));
        (self.emperors_key(0), inputs.collect())
    }

    /// A man's dice hang on his team and his place in it, so they stay as they fell when another team grows.
    fn hand_out_dice(&mut self) {
        let (bout, arenas) = ((self.bout as u64) << 17, &self.arenas);
        let key = |man: &Contender| {
            arenas[usize::from(man.trial)].key.within(bout | u64::from(man.team) << 8 | u64::from(man.number))
        };
        self.keys.clear();
        self.keys.extend(self.men.iter().map(key));
    }

    fn emperors_key(&self, trial: usize) -> Key {
        self.arenas[trial].key.within((self.bout as u64) << 17 | 1 << 16)
    }

    /// He knows the field, and how many bouts it has survived.
    fn emperors_fact(&self, fact: Fact, trial: usize) -> i64 {
        (if fact == Fact::Field { self.arenas[trial].field } else { self.bout - 1 }) as i64
    }

    fn ask_the_emperor(&mut self) -> Result<(), Problem> {
        let (step, playing) = (&self.rules.emperor, self.playing.iter().copied());
        let keys: Vec<Key> = playing.clone().map(|trial| self.emperors_key(trial)).collect();
        let input = |&fact| playing.clone().map(|trial| self.emperors_fact(fact, trial)).collect();
        let inputs: Vec<Vec<i64>> = step.reads.iter().map(input).collect();
        let lanes = Lanes { count: keys.len(), keys: Keys::Given(&keys), inputs: &Values::of_each(&inputs) };
        step.evaluator.collect(self.engine, lanes, &mut self.verdicts)?;
        playing.zip(&self.verdicts[0]).for_each(|(trial, &roll)| self.arenas[trial].emperor = roll);
        Ok(())
    }

    /// Plays a step for every man, into `verdicts`.
    fn work_out(&mut self, step: &'a Step) -> Result<(), Problem> {
        self.step = Some(step);
        let (count, mut inputs) = (self.men.len(), std::mem::take(&mut self.inputs));
        inputs.resize_with(inputs.len().max(step.reads.len()), Vec::new);
        for (input, &fact) in inputs.iter_mut().zip(&step.reads) {
            input.clear();
            self.gather(fact, 0..count, input);
        }
        let lanes =
            Lanes { count, keys: Keys::Given(&self.keys), inputs: &Values::of_each(&inputs[..step.reads.len()]) };
        let played = step.evaluator.collect(self.engine, lanes, &mut self.verdicts);
        self.inputs = inputs;
        played
    }

    fn gather(&self, fact: Fact, some: Range<usize>, input: &mut Vec<i64>) {
        let men = self.men[some.clone()].iter();
        let arena = |man: &Contender| &self.arenas[usize::from(man.trial)];
        match fact {
            Fact::Team => input.extend(men.map(|man| i64::from(man.team))),
            Fact::Survived => input.extend(men.map(|_| self.bout as i64 - 1)),
            Fact::Field => input.extend(men.map(|man| arena(man).field as i64)),
            Fact::Emperor => input.extend(men.map(|man| arena(man).emperor)),
            Fact::Outlasted => input.extend(&self.outlasted[some]),
            Fact::Trait(index) => input.extend(&self.traits[index][some]),
        }
    }

    fn rank(&mut self) {
        let (mut outlasted, mut sorted) = (std::mem::take(&mut self.outlasted), Vec::new());
        outlasted.clear();
        for bout in self.bouts() {
            let scores = &self.verdicts[SCORE][bout.men];
            if scores.len() <= FEW {
                outlasted.extend(scores.iter().map(|his| scores.iter().filter(|score| *score < his).count() as i64));
            } else {
                scores.clone_into(&mut sorted);
                sorted.sort_unstable();
                outlasted.extend(scores.iter().map(|his| sorted.partition_point(|score| score < his) as i64));
            }
        }
        self.outlasted = outlasted;
    }

    fn clear(&mut self) {
        let lives = &self.verdicts[LIVES];
        keep(&mut self.men, lives);
        self.traits.iter_mut().for_each(|values| keep(values, lives));
        self.playing.iter().for_each(|&trial| self.arenas[trial].field = 0);
        self.men.iter().for_each(|man| self.arenas[usize::from(man.trial)].field += 1);
        let living: Vec<i64> = self.playing.iter().map(|&trial| i64::from(self.arenas[trial].field > 0)).collect();
        keep(&mut self.playing, &living);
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
