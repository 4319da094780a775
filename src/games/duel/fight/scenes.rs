//! What a story says of each phase of a fight of two.

use super::exchange::Exchange;
use super::terms::FightTerms;
use crate::formula::graph::NodeId;
use crate::play::builder::FighterState;
use crate::play::script::{Scene, scene};
use crate::words::{counted, spoken};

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

pub(super) fn attack(terms: &FightTerms, exchange: &Exchange, number: NodeId) -> Scene {
    let (terms, exchange) = (terms.clone(), exchange.clone());
    scene(move |telling| {
        let told = exchange.tell(&terms, [telling.names[0], telling.names[1]], "", telling.walker);
        let number = telling.value(number);
        telling.say(1, format!("Attack {number}: {told}"));
    })
}

pub(super) fn outcome(terms: &FightTerms, sides: &[FighterState; 2], attacks: NodeId) -> Scene {
    let (labels, endings) = (terms.endings.clone(), sides.each_ref().map(|side| side.ending));
    scene(move |telling| {
        let after = counted(telling.value(attacks), "attack");
        let endings = endings.map(|ending| telling.index(ending));
        let names = &telling.names;
        let text = match [0, 1].map(|side| Some(format!("{} falls: {}", names[side], spoken(&labels[endings[side]?]))))
        {
            [None, None] => format!("A draw after {after}: nobody falls."),
            [Some(a), Some(b)] => format!("A draw after {after}. {a}. {b}."),
            [None, Some(fall)] => format!("{} wins after {after}. {fall}.", names[0]),
            [Some(fall), None] => format!("{} wins after {after}. {fall}.", names[1]),
        };
        telling.say(0, text);
    })
}
