//! What a story says of a contest.

use std::sync::Arc;

use super::round::Round;
use super::track::{Contestants, RivalScopes};
use crate::bind::{Binder, Choice};
use crate::formula::graph::NodeId;
use crate::games::skills::character::Attempt;
use crate::play::builder::FighterState;
use crate::play::counters::{Counters, tell_changes};
use crate::play::effects::{EffectLines, tell_option};
use crate::play::script::{Scene, SceneContext, scene};
use crate::words::{counted, listed, spoken};

pub(super) fn opening() -> Scene {
    scene(|telling| match &telling.names[..] {
        [only] => telling.say(0, format!("{only} plays alone.")),
        all => telling.say(0, format!("A contest between {}.", listed(all))),
    })
}

/// `winner` counts the rivals from 1.
pub(super) fn outcome(winner: NodeId, rounds: NodeId) -> Scene {
    scene(move |telling| {
        let winner = telling.index(winner).map_or("Nobody", |winner| telling.names[winner]);
        let rounds = counted(telling.value(rounds), "round");
        telling.say(0, format!("Victory for {winner} after {rounds}."));
    })
}

/// The effects of a moment. If it opens a round, `retry` says whether it has done so already.
pub(super) fn moment(effects: EffectLines, is_in_a_round: bool, retry: Option<NodeId>) -> Scene {
    scene(move |telling| {
        if retry.is_some_and(|retry| telling.value(retry) == 0) {
            telling.remark(1, format!("Round {}", telling.walker.tick()));
        }
        effects.tell(telling, 1 + usize::from(is_in_a_round));
    })
}

/// The tests and what follows them, under the round's heading if they `open` it.
pub(super) fn round(binder: &Binder, track: &Contestants, rivals: &RivalScopes, round: &Round, opens: bool) -> Scene {
    let nodes = RoundNodes {
        attempts: rivals.each.iter().map(|&who| Attempt::new(binder, who)).collect(),
        counters: track.terms.counters.clone(),
        choices: track.terms.choices.clone(),
        endings: track.terms.endings.to_vec(),
        spellings: binder.names.spellings(),
        before: rivals.standings.clone(),
        round: round.clone(),
    };
    scene(move |telling| {
        let (first, heading) =
            (nodes.round.effects.first, format!("Round {}{}.", telling.walker.tick(), nodes.outcome(telling)));
        if opens || nodes.round.scores.is_some() {
            telling.say_of(None, first, 1 + usize::from(!opens), heading);
        }
        for (rival, before) in nodes.before.iter().enumerate() {
            if telling.value(before.ending) == 0 {
                let text = nodes.of_rival(rival, telling);
                if !text.is_empty() {
                    telling.say_of(Some(rival), first, 2, text);
                }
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
    choices: Vec<Arc<Choice>>,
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
        let his = self.round.choosings[0].made.iter().filter(|made| made.0 == rival);
        let options: Vec<String> =
            his.filter_map(|(_, choice, made)| tell_option(&self.choices[*choice], made, telling.walker)).collect();
        let chooses = (!options.is_empty()).then(|| format!("{name} chooses {}.", listed(&options)));
        [chooses, attempt, self.changes(rival, false, telling), leaving]
            .into_iter()
            .flatten()
            .collect::<Vec<_>>()
            .join(" ")
    }

    fn changes(&self, rival: usize, shared: bool, telling: &mut SceneContext) -> Option<String> {
        let values = [&self.before, &self.round.tested].map(|standings| &standings[rival].counters[..]);
        let changed = self.counters.changed(values, shared, telling.walker).into_iter();
        let changes: Vec<String> = changed.map(|(counter, value)| counter.stated(value, &self.spellings)).collect();
        tell_changes((!shared).then_some(telling.names[rival]), &changes)
    }
}
