//! A skirmish in words.

use super::field::{AIM, ATTACK, Field, INITIATIVE, LOTS, ManState, NONE, TURN};
use super::initiative::Sorting;
use super::record::Outcome;
use crate::eval::plan::Route;
use crate::eval::scalar::{Stage, Walker};
use crate::formula::graph::NodeId;
use crate::games::duel::fight::FightTerms;
use crate::games::duel::fight::exchange::Exchange;
use crate::play::story::{Story, rolls};
use crate::words::{counted, listed, spoken};

/// Tells one skirmish, round by round.
pub(super) struct SkirmishTeller {
    names: Vec<String>,
    /// Each side, and its men.
    sides: Vec<(String, Vec<usize>)>,
    terms: FightTerms,
    men: Vec<ManState>,
    sortings: [Sorting; 2],
    /// The round as it stands, and once the next man has been found.
    round: [NodeId; 2],
    cursor: NodeId,
    /// The attacker and his foe.
    seats: [NodeId; 2],
    exchange: Exchange,
    outcome: Outcome,
}

impl SkirmishTeller {
    pub fn new(
        field: &Field,
        sortings: [Sorting; 2],
        next_round: NodeId,
        exchange: Exchange,
        outcome: Outcome,
    ) -> Self {
        let cast = &field.cast;
        Self {
            names: cast.men.iter().map(|man| man.name.clone()).collect(),
            sides: cast
                .sides
                .iter()
                .enumerate()
                .map(|(side, name)| (name.clone(), cast.men_of(side).collect()))
                .collect(),
            terms: field.terms.clone(),
            men: field.men.clone(),
            sortings,
            round: [field.round, next_round],
            cursor: field.cursor,
            seats: [field.actor, field.target],
            exchange,
            outcome,
        }
    }

    pub fn tell(&self, stage: Stage, walker: &mut Walker, story: &mut Story) {
        let seats = match stage {
            Stage::Start | Stage::Fault if walker.tick() == 0 => [0; 2],
            _ => self.seats.map(|seat| value(walker, seat) as usize),
        };
        let pair = seats.map(|seat| self.names[seat].as_str());
        let names = Vec::from_iter(pair.into_iter().chain(self.names.iter().map(String::as_str)));
        let rolled = match stage {
            // The lot for a target is told with the attack.
            Stage::Step { phase: TURN, route } => return self.announce_round(route, walker, story),
            Stage::Step { phase: AIM, route: Route::Now(_) } => return,
            _ => rolls(walker, &names),
        };
        let (depth, text, rolled) = match stage {
            Stage::Start => (0, self.opening(), rolled),
            Stage::Step { phase: INITIATIVE, route } => (1, self.initiative(route, walker), rolled),
            Stage::Step { phase: LOTS, route: Route::Stay } => return,
            Stage::Step { phase: LOTS, .. } => (1, format!("Lots decide. {}", self.order(LOTS, walker)), Vec::new()),
            Stage::Step { phase: ATTACK, .. } => (2, self.attack(pair, walker), rolled),
            Stage::Step { .. } => (2, format!("{} reaches nobody, and passes.", pair[0]), rolled),
            Stage::Finish => (0, self.ending(walker), rolled),
            Stage::Fault => (1, "Play stops here.".to_owned(), rolled),
        };
        // What only the story asked for was not rolled in play.
        walker.rolls();
        story.beat(depth, text, rolled);
    }

    fn opening(&self) -> String {
        let side = |(name, men): &(String, Vec<usize>)| match men[..] {
            [only] if self.names[only] == *name => name.clone(),
            _ => format!("{name} ({})", if men.len() == 1 { "1 man".to_owned() } else { format!("{} men", men.len()) }),
        };
        format!("A skirmish: {}.", Vec::from_iter(self.sides.iter().map(side)).join(" against "))
    }

    fn initiative(&self, route: Route, walker: &mut Walker) -> String {
        let Sorting { tied, rolls, .. } = &self.sortings[INITIATIVE];
        let mut rolled = Vec::new();
        for (man, name) in self.names.iter().enumerate() {
            if value(walker, tied[man]) != 0 {
                rolled.push(format!("{name} {}", value(walker, rolls[man])));
            }
        }
        let outcome = if route == Route::Now(TURN) { self.order(INITIATIVE, walker) } else { "Some tie.".to_owned() };
        format!("Initiative: {}. {outcome}", rolled.join(", "))
    }

    fn order(&self, phase: usize, walker: &mut Walker) -> String {
        let mut order = Vec::from_iter((0..self.men.len()).filter(|&man| value(walker, self.men[man].stands) != 0));
        order.sort_by_cached_key(|&man| value(walker, self.sortings[phase].places[man]));
        format!("The order is {}.", Vec::from_iter(order.iter().map(|&man| self.names[man].as_str())).join(", "))
    }

    fn announce_round(&self, route: Route, walker: &mut Walker, story: &mut Story) {
        let [round, next] = self.round.map(|round| value(walker, round));
        if route == Route::Now(AIM) && (next != round || value(walker, self.cursor) == NONE) {
            story.say(1, format!("Round {next}"));
        }
    }

    fn attack(&self, pair: [&str; 2], walker: &mut Walker) -> String {
        let mut text = self.exchange.tell(&self.terms, pair, &format!(" {}", pair[1]), walker);
        for (name, after) in pair.into_iter().zip(&self.exchange.after) {
            if let Some(ending) =
                self.terms.labels().nth(value(walker, after.ending) as usize).filter(|it| *it != "none")
            {
                text += &format!(" {name} falls: {}.", spoken(ending));
            }
        }
        text
    }

    fn ending(&self, walker: &mut Walker) -> String {
        let after = counted(value(walker, self.round[0]), "round");
        let stand = (0..self.men.len()).filter(|&man| value(walker, self.men[man].stands) != 0);
        let stand = Vec::from_iter(stand.map(|man| self.names[man].as_str()));
        let left =
            if stand.is_empty() { "Nobody stands.".to_owned() } else { format!("Still standing: {}.", listed(&stand)) };
        match usize::try_from(value(walker, self.outcome.winner) - 1) {
            Ok(side) => format!("{} wins after {after}. {left}", self.sides[side].0),
            Err(_) => format!("A draw after {after}. {left}"),
        }
    }
}

fn value(walker: &mut Walker, id: NodeId) -> i64 {
    walker.ask(id).unwrap_or(0)
}
