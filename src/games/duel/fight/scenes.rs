//! What a story says of each phase of a fight of two.

use super::exchange::Exchange;
use super::terms::FightTerms;
use crate::formula::graph::NodeId;
use crate::play::builder::FighterState;
use crate::play::counters::Mark;
use crate::play::effects::EffectLines;
use crate::play::script::{Scene, scene};
use crate::play::story::falling;
use crate::words::counted;

pub(super) fn meeting() -> Scene {
    scene(|telling| telling.say(0, format!("{} meets {}.", telling.names[0], telling.names[1])))
}

pub(super) fn initiative(rolls: [NodeId; 2]) -> Scene {
    scene(move |telling| {
        let ([a, b], names) = (rolls.map(|roll| telling.value(roll)), &telling.names);
        let outcome = if a == b { "a tie".to_owned() } else { format!("{} strikes first", names[usize::from(a < b)]) };
        telling.say(1, format!("Initiative: {} {a}, {} {b}; {outcome}.", names[0], names[1]));
    })
}

pub(super) fn coin(second_wins: NodeId) -> Scene {
    scene(move |telling| {
        let winner = telling.value(second_wins) as usize;
        telling.say(1, format!("A coin decides: {} strikes first.", telling.names[winner]));
    })
}

pub(super) fn attack(
    terms: &FightTerms,
    exchange: &Exchange,
    number: NodeId,
    is_out_of_turn: bool,
    effects: EffectLines,
) -> Scene {
    let (terms, exchange) = (terms.clone(), exchange.clone());
    scene(move |telling| {
        let told = exchange.tell(&terms, [telling.names[0], telling.names[1]], "", telling.walker);
        let (number, how) = (telling.value(number), if is_out_of_turn { ", out of turn" } else { "" });
        telling.say_with(|node| node < effects.first, 1, format!("Attack {number}{how}: {told}"));
        effects.tell(telling, 2);
    })
}

pub(super) fn outcome(terms: &FightTerms, sides: &[FighterState; 2], attacks: NodeId) -> Scene {
    let (labels, endings) = (terms.endings.clone(), sides.each_ref().map(|side| side.ending));
    let verdict = terms.counters.mark(Mark::Verdict).map(|mark| sides[0].counters[mark]);
    scene(move |telling| {
        let after = counted(telling.value(attacks), "attack");
        let endings = endings.map(|ending| telling.index(ending));
        let winner = match (verdict.filter(|&verdict| telling.value(verdict) != 0), endings) {
            (Some(verdict), _) => telling.index(verdict),
            (_, [None, Some(_)]) => Some(0),
            (_, [Some(_), None]) => Some(1),
            _ => None,
        };
        let names = &telling.names;
        let falls = (0..2).filter_map(|side| Some(format!(" {} {}.", names[side], falling(&labels[endings[side]?]))));
        let text = match (winner, falls.collect::<String>()) {
            (Some(winner), falls) => format!("Victory for {} after {after}.{falls}", names[winner]),
            (None, falls) if falls.is_empty() => format!("A draw after {after}: nobody falls."),
            (None, falls) => format!("A draw after {after}.{falls}"),
        };
        telling.say(0, text);
    })
}
