//! What a story says of each phase of a skirmish.

use super::cast::FIRST_MAN;
use super::course::{AIM, BEFORE_ROUND, BEFORE_TURN, LOTS};
use super::field::{Combatants, NONE};
use crate::eval::plan::Route;
use crate::formula::graph::NodeId;
use crate::games::duel::fight::Order;
use crate::games::duel::fight::exchange::Exchange;
use crate::play::effects::EffectLines;
use crate::play::script::{Scene, SceneContext, scene};
use crate::play::story::falling;
use crate::words::{counted, listed};

pub(super) fn opening(field: &Combatants) -> Scene {
    let cast = &field.cast;
    let is_one_man = |side: usize| matches!(cast.men_of(side).collect::<Vec<_>>()[..], [only] if cast.men[only].name == cast.sides[side]);
    let sides: Vec<_> =
        (0..cast.sides.len()).map(|side| (cast.sides[side].clone(), is_one_man(side), field.strengths[side])).collect();
    scene(move |telling| {
        let side = |(name, is_one_man, strength): &(String, bool, NodeId)| match telling.value(*strength) {
            1 if *is_one_man => name.clone(),
            1 => format!("{name} (1 man)"),
            men => format!("{name} ({men} men)"),
        };
        let sides: Vec<String> = sides.iter().map(side).collect();
        telling.say(0, format!("A skirmish: {}.", sides.join(" against ")));
    })
}

/// The effects of a moment, after the heading of the `round` if it opens one.
pub(super) fn moment(round: Option<NodeId>, effects: EffectLines) -> Scene {
    scene(move |telling| {
        if let Some(round) = round.map(|round| telling.value(round)) {
            telling.remark(1, format!("Round {round}"));
        }
        effects.tell(telling, 2);
    })
}

/// `dooms` are the endings that the men fall by.
pub(super) fn round_end(field: &Combatants, dooms: Vec<NodeId>) -> Scene {
    let endings = field.terms.endings.clone();
    scene(move |telling| {
        for (man, &doom) in dooms.iter().enumerate() {
            if let Some(ending) = telling.index(doom) {
                telling.remark(2, format!("{} {}.", telling.names[FIRST_MAN + man], falling(&endings[ending])));
            }
        }
    })
}

/// For each man: whether he is tied, what he rolls if so, and his place after it.
pub(super) fn initiative(field: &Combatants, of_each: [&[NodeId]; 3]) -> Scene {
    let (stands, [tied, rolls, places]) = (stands(field), of_each.map(<[NodeId]>::to_vec));
    scene(move |telling| {
        let mut rolled = Vec::new();
        for man in those(telling, &tied) {
            let roll = telling.value(rolls[man]);
            rolled.push(format!("{} {roll}", telling.names[FIRST_MAN + man]));
        }
        let is_settled = !matches!(telling.route, Route::Stay | Route::Now(LOTS));
        let outcome = if is_settled { order(telling, &stands, &places) } else { "There is a tie.".to_owned() };
        telling.say(1, format!("Initiative: {}. {outcome}", rolled.join(", ")));
    })
}

pub(super) fn lots(field: &Combatants, places: &[NodeId]) -> Scene {
    let (stands, places) = (stands(field), places.to_vec());
    scene(move |telling| {
        telling.skip_rolls();
        if telling.route != Route::Stay {
            let order = order(telling, &stands, &places);
            telling.say(1, format!("Lots decide. {order}"));
        }
    })
}

/// `next` is the round once the next man has been found.
pub(super) fn turn(field: &Combatants, next: NodeId) -> Scene {
    let (nodes, is_told) = ([field.round, next, field.cursor], field.course.has(BEFORE_ROUND));
    scene(move |telling| {
        let [round, next, cursor] = nodes.map(|id| telling.value(id));
        if !is_told && matches!(telling.route, Route::Now(AIM | BEFORE_TURN)) && (next != round || cursor == NONE) {
            telling.remark(1, format!("Round {next}"));
        }
    })
}

/// The lot for a target is told with the attack.
pub(super) fn aim() -> Scene {
    scene(|telling| {
        if !matches!(telling.route, Route::Now(_)) {
            telling.say(2, format!("{} reaches nobody, and passes.", telling.names[0]));
        }
    })
}

pub(super) fn attack(field: &Combatants, exchange: Exchange, effects: EffectLines) -> Scene {
    let (terms, out_of_turn) = (field.terms.clone(), field.resume);
    let when = if field.course.order == Order::Together { " when the round ends" } else { "" };
    scene(move |telling| {
        let pair = [telling.names[0], telling.names[1]];
        let mut text = exchange.tell(&terms, pair, &format!(" {}", pair[1]), telling.walker);
        for (name, (before, after)) in pair.into_iter().zip(exchange.before.iter().zip(&exchange.after)) {
            if let Some(ending) = telling.index(after.ending).filter(|_| telling.value(before.ending) == 0) {
                text += &format!(" {name} {}{when}.", falling(&terms.endings[ending]));
            }
        }
        let lead = if telling.value(out_of_turn) != 0 { "Out of turn: " } else { "" };
        telling.say_with(|node| node < effects.first, 2, format!("{lead}{text}"));
        effects.tell(telling, 3);
    })
}

/// `winner` counts the sides from 1.
pub(super) fn outcome(field: &Combatants, winner: NodeId) -> Scene {
    let (stands, sides, round) = (stands(field), field.cast.sides.clone(), field.round);
    scene(move |telling| {
        let after = counted(telling.value(round), "round");
        let left = match those(telling, &stands) {
            men if men.is_empty() => "Nobody stands.".to_owned(),
            men => format!("Still standing: {}.", listed(&names(telling, men))),
        };
        match telling.index(winner) {
            Some(side) => telling.say(0, format!("Victory for {} after {after}. {left}", sides[side])),
            None => telling.say(0, format!("A draw after {after}. {left}")),
        }
    })
}

fn stands(field: &Combatants) -> Vec<NodeId> {
    field.men.iter().map(|man| man.stands).collect()
}

/// The men for whom a node of each holds.
fn those(telling: &mut SceneContext, holds: &[NodeId]) -> Vec<usize> {
    (0..holds.len()).filter(|&man| telling.value(holds[man]) != 0).collect()
}

fn names<'a>(telling: &SceneContext<'a, '_, '_>, men: Vec<usize>) -> Vec<&'a str> {
    men.into_iter().map(|man| telling.names[FIRST_MAN + man]).collect()
}

fn order(telling: &mut SceneContext, stands: &[NodeId], places: &[NodeId]) -> String {
    let mut men = those(telling, stands);
    men.sort_by_cached_key(|&man| telling.value(places[man]));
    format!("The order is {}.", names(telling, men).join(", "))
}
