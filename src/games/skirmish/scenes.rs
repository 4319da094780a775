//! What a story says of each phase of a skirmish.

use super::cast::SkirmishCast;
use super::field::{AIM, Combatants, FIRST_MAN, NONE, TURN};
use crate::eval::plan::Route;
use crate::formula::graph::NodeId;
use crate::games::duel::fight::FightTerms;
use crate::games::duel::fight::exchange::Exchange;
use crate::play::script::{Scene, SceneContext, scene};
use crate::words::{counted, listed, spoken};

pub(super) fn opening(cast: &SkirmishCast) -> Scene {
    let side = |(side, name): (usize, &String)| match cast.men_of(side).collect::<Vec<_>>()[..] {
        [only] if cast.men[only].name == *name => name.clone(),
        [_] => format!("{name} (1 man)"),
        ref men => format!("{name} ({} men)", men.len()),
    };
    let sides: Vec<String> = cast.sides.iter().enumerate().map(side).collect();
    scene(move |telling| telling.say(0, format!("A skirmish: {}.", sides.join(" against "))))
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
        let is_settled = telling.route == Route::Now(TURN);
        let outcome = if is_settled { order(telling, &stands, &places) } else { "Some tie.".to_owned() };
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
    let nodes = [field.round, next, field.cursor];
    scene(move |telling| {
        let [round, next, cursor] = nodes.map(|id| telling.value(id));
        if telling.route == Route::Now(AIM) && (next != round || cursor == NONE) {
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

pub(super) fn attack(terms: &FightTerms, exchange: Exchange) -> Scene {
    let terms = terms.clone();
    scene(move |telling| {
        let pair = [telling.names[0], telling.names[1]];
        let mut text = exchange.tell(&terms, pair, &format!(" {}", pair[1]), telling.walker);
        for (name, after) in pair.into_iter().zip(&exchange.after) {
            if let Some(ending) = telling.index(after.ending) {
                text += &format!(" {name} falls: {}.", spoken(&terms.endings[ending]));
            }
        }
        telling.say(2, text);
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
            Some(side) => telling.say(0, format!("{} wins after {after}. {left}", sides[side])),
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
