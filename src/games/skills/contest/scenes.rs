//! What a story says of a contest.

use std::sync::Arc;

use super::round::Round;
use super::track::{Contestants, RivalScopes};
use crate::bind::Binder;
use crate::formula::graph::NodeId;
use crate::games::skills::character::Attempt;
use crate::play::builder::FighterState;
use crate::play::counters::{Counters, tell_changes};
use crate::play::effects::EffectLines;
use crate::play::script::{Scene, SceneContext, scene};
use crate::words::{counted, listed, spoken};

pub(super) fn opening() -> Scene {
    scene(|telling| telling.say(0, format!("A contest between {}.", listed(&telling.names))))
}

/// `winner` counts the rivals from 1.
pub(super) fn outcome(winner: NodeId, rounds: NodeId) -> Scene {
    scene(move |telling| {
        let winner = telling.index(winner).map_or("Nobody", |winner| telling.names[winner]);
        let rounds = counted(telling.value(rounds), "round");
        telling.say(0, format!("{winner} wins after {rounds}."));
    })
}

/// The effects of a moment, after a heading if it `opens` a round.
pub(super) fn moment(effects: EffectLines, opens: bool) -> Scene {
    scene(move |telling| {
        if opens {
            telling.remark(1, format!("Round {} begins.", telling.walker.tick()));
        }
        effects.tell(telling, 1 + usize::from(opens));
    })
}

pub(super) fn round(binder: &Binder, track: &Contestants, rivals: &RivalScopes, round: &Round) -> Scene {
    let nodes = RoundNodes {
        attempts: rivals.each.iter().map(|&who| Attempt::new(binder, who)).collect(),
        counters: track.terms.counters.clone(),
        endings: track.terms.endings.to_vec(),
        spellings: binder.names.spellings(),
        before: rivals.standings.clone(),
        round: round.clone(),
    };
    scene(move |telling| {
        let heading = format!("Round {}{}.", telling.walker.tick(), nodes.outcome(telling));
        telling.say_of(None, nodes.round.effects.first, 1, heading);
        for (rival, before) in nodes.before.iter().enumerate() {
            if telling.value(before.ending) == 0 {
                let text = nodes.of_rival(rival, telling);
                telling.say_of(Some(rival), nodes.round.effects.first, 2, text);
            }
        }
        if let Some(changes) = nodes.changes(0, true, telling) {
            telling.remark(2, changes);
        }
        nodes.round.effects.tell(telling, 2);
        telling.skip_rolls();
    })
}

/// The graph nodes and names needed to narrate one round of a contest.
struct RoundNodes {
    attempts: Vec<Attempt>,
    counters: Counters,
    endings: Vec<String>,
    spellings: Arc<[String]>,
    before: Vec<FighterState>,
    round: Round,
}

impl RoundNodes {
    fn outcome(&self, telling: &mut SceneContext) -> String {
        if self.round.scores.is_none() {
            return String::new();
        }
        let Some(taker) = telling.index(self.round.taker) else { return " is tied".to_owned() };
        let (name, rounds_won) = (telling.names[taker], telling.value(self.round.after[taker].count));
        match self.round.first_to.as_ref().map(|needed| needed[taker]) {
            None | Some(1) => format!(" goes to {name}"),
            Some(needed) => format!(" goes to {name}, who has {rounds_won} of the {needed} needed"),
        }
    }

    fn of_rival(&self, rival: usize, telling: &mut SceneContext) -> String {
        let name = telling.names[rival];
        let score = self.round.scores.as_ref().and_then(|scores| telling.walker.ask(scores[rival]));
        let attempt = match (self.attempts[rival].tell(telling.walker), score) {
            (Some(test), Some(score)) => Some(format!("{name} {test}, and scores {score}.")),
            (Some(test), None) => Some(format!("{name} {test}.")),
            (None, score) => score.map(|score| format!("{name} scores {score}.")),
        };
        let ending = telling.index(self.round.tested[rival].ending);
        let leaving = ending.map(|ending| format!("{name} drops out: {}.", spoken(&self.endings[ending])));
        let sentences: Vec<String> =
            [attempt, self.changes(rival, false, telling), leaving].into_iter().flatten().collect();
        if sentences.is_empty() { format!("Nothing changes for {name}.") } else { sentences.join(" ") }
    }

    fn changes(&self, rival: usize, shared: bool, telling: &mut SceneContext) -> Option<String> {
        let values = [&self.before, &self.round.tested].map(|standings| &standings[rival].counters[..]);
        let changed = self.counters.changed(values, shared, telling.walker).into_iter();
        let changes: Vec<String> = changed.map(|(counter, value)| counter.stated(value, &self.spellings)).collect();
        tell_changes((!shared).then_some(telling.names[rival]), &changes)
    }
}
