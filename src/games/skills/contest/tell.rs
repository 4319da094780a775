//! One contest in words, round by round.

use std::sync::Arc;

use super::round::Round;
use super::track::{Position, Scene, Track};
use crate::bind::Binder;
use crate::eval::scalar::{Stage, Walker};
use crate::formula::graph::NodeId;
use crate::games::skills::character::Attempt;
use crate::play::counters::{Counters, tell_changes};
use crate::play::story::{Story, rolls, rolls_by_side};
use crate::words::{counted, listed, spoken};

/// The nodes that a story looks at.
pub(super) struct ContestTeller {
    names: Vec<String>,
    attempts: Vec<Attempt>,
    counters: Counters,
    endings: Vec<String>,
    spellings: Arc<[String]>,
    before: Vec<Position>,
    round: Round,
    winner: NodeId,
}

impl ContestTeller {
    pub fn new(
        binder: &Binder,
        track: &Track,
        scene: &Scene,
        before: Vec<Position>,
        round: Round,
        winner: NodeId,
    ) -> Self {
        Self {
            names: track.fighters.iter().map(|fighter| fighter.case.name.clone()).collect(),
            attempts: scene.rivals.iter().map(|&who| Attempt::new(binder, who)).collect(),
            counters: track.counters.clone(),
            endings: track.endings.clone(),
            spellings: binder.names.spellings(),
            before,
            round,
            winner,
        }
    }

    pub fn tell(&self, stage: Stage, walker: &mut Walker, story: &mut Story) {
        let (depth, text) = match stage {
            Stage::Start => (0, format!("A contest between {}.", listed(&self.names))),
            Stage::Step { .. } => return self.tell_round(walker, story),
            Stage::Finish => {
                let winner = index(walker.needed(self.winner)).map_or("Nobody", |winner| &self.names[winner]);
                (0, format!("{winner} wins after {}.", counted(walker.tick().into(), "round")))
            }
            Stage::Fault => (1, "Play stops here.".to_owned()),
        };
        story.beat(depth, text, rolls(walker, &self.names));
    }

    fn tell_round(&self, walker: &mut Walker, story: &mut Story) {
        let mut rolled = rolls_by_side(walker, self.names.len());
        let heading = format!("Round {}{}.", walker.tick(), self.outcome(walker));
        story.beat(1, heading, rolled.pop().unwrap_or_default());
        for (rival, rolled) in rolled.into_iter().enumerate() {
            if walker.ask(self.before[rival].ending) == Some(0) {
                story.beat(2, self.tell_rival(rival, walker), rolled);
            }
        }
        self.changes(0, true, walker).into_iter().for_each(|changes| story.say(2, changes));
        // What only the story asked for was not rolled in play.
        walker.rolls();
    }

    fn outcome(&self, walker: &mut Walker) -> String {
        if self.round.scores.is_none() {
            return String::new();
        }
        let Some(taker) = index(walker.ask(self.round.taker)) else { return " is tied".to_owned() };
        let name = &self.names[taker];
        let rounds_won = walker.ask(self.round.after[taker].rounds_won).unwrap_or(1);
        match self.round.first_to.as_ref().map(|needed| needed[taker]) {
            None | Some(1) => format!(" goes to {name}"),
            Some(needed) => format!(" goes to {name}, who has {rounds_won} of the {needed} needed"),
        }
    }

    fn tell_rival(&self, rival: usize, walker: &mut Walker) -> String {
        let name = &self.names[rival];
        let score = self.round.scores.as_ref().and_then(|scores| walker.ask(scores[rival]));
        let attempt = match (self.attempts[rival].tell(walker), score) {
            (Some(test), Some(score)) => Some(format!("{name} {test}, and scores {score}.")),
            (Some(test), None) => Some(format!("{name} {test}.")),
            (None, score) => score.map(|score| format!("{name} scores {score}.")),
        };
        let ending = index(walker.ask(self.round.after[rival].ending));
        let leaving = ending.map(|ending| format!("{name} drops out: {}.", spoken(&self.endings[ending])));
        let sentences = Vec::from_iter(attempt.into_iter().chain(self.changes(rival, false, walker)).chain(leaving));
        if sentences.is_empty() { format!("Nothing changes for {name}.") } else { sentences.join(" ") }
    }

    fn changes(&self, rival: usize, shared: bool, walker: &mut Walker) -> Option<String> {
        let values = [&self.before, &self.round.after].map(|positions| &positions[rival].counters[..]);
        let changed = self.counters.changed(values, shared, walker).into_iter();
        let changes = Vec::from_iter(changed.map(|(counter, value)| counter.stated(value, &self.spellings)));
        tell_changes((!shared).then_some(&self.names[rival]), &changes)
    }
}

/// Of one who is counted from 1.
fn index(number: Option<i64>) -> Option<usize> {
    usize::try_from(number? - 1).ok()
}
