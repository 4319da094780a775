//! A fight in words.

use super::exchange::Exchange;
use super::{FightTerms, Standing};
use crate::eval::scalar::{Stage, Walker};
use crate::formula::graph::NodeId;
use crate::play::story::{Story, rolls};
use crate::words::{counted, spoken};

/// Tells one fight from the values that its phases worked out.
#[derive(Debug, Clone)]
pub(crate) struct Teller {
    terms: FightTerms,
    sides: [Standing; 2],
    attacks: NodeId,
    /// What each phase shows.
    pub(super) scenes: Vec<Scene>,
}

/// The nodes that a story reads in one phase of a fight.
#[derive(Debug, Clone)]
pub(super) enum Scene {
    Initiative([NodeId; 2]),
    Coin(NodeId),
    Attack(Box<Exchange>),
}

impl Teller {
    pub(super) fn new(terms: &FightTerms, sides: &[Standing; 2], attacks: NodeId) -> Self {
        Self { terms: terms.clone(), sides: sides.clone(), attacks, scenes: Vec::new() }
    }

    /// The attack in each phase that has one.
    pub(super) fn exchanges(&self) -> impl Iterator<Item = Option<&Exchange>> {
        self.scenes.iter().map(|scene| if let Scene::Attack(exchange) = scene { Some(&**exchange) } else { None })
    }

    /// Tells a stage of a fight whose outcome stands at `depth`.
    pub fn tell(&self, names: [&str; 2], depth: usize, stage: Stage, walker: &mut Walker, story: &mut Story) {
        let rolled = rolls(walker, &names);
        let text = match stage {
            Stage::Start => return story.beat(depth, format!("{} meets {}.", names[0], names[1]), rolled),
            Stage::Step { phase, .. } => self.step(&self.scenes[phase], names, walker),
            Stage::Finish => return story.beat(depth, self.outcome(names, walker), rolled),
            Stage::Fault => "Play stops here.".to_owned(),
        };
        // What only the story asked for was not rolled in play.
        walker.rolls();
        story.beat(depth + 1, text, rolled);
    }

    fn step(&self, scene: &Scene, names: [&str; 2], walker: &mut Walker) -> String {
        match scene {
            Scene::Initiative(both) => {
                let [a, b] = both.map(|id| walker.ask(id).unwrap_or(0));
                let outcome =
                    if a == b { "a tie".to_owned() } else { format!("{} strikes first", names[usize::from(a < b)]) };
                format!("Initiative: {} {a}, {} {b}; {outcome}.", names[0], names[1])
            }
            Scene::Coin(coin) => {
                format!("A coin decides: {} strikes first.", names[usize::from(walker.ask(*coin) == Some(1))])
            }
            Scene::Attack(exchange) => {
                let told = exchange.tell(&self.terms, names, "", walker);
                format!("Attack {}: {told}", walker.ask(self.attacks).unwrap_or(0))
            }
        }
    }

    fn outcome(&self, names: [&str; 2], walker: &mut Walker) -> String {
        let after = counted(walker.ask(self.attacks).unwrap_or(0), "attack");
        let falls = [0, 1].map(|side| {
            let ending = self.terms.endings.get(usize::try_from(walker.ask(self.sides[side].ending)? - 1).ok()?)?;
            Some(format!("{} falls: {}", names[side], spoken(ending)))
        });
        match falls {
            [None, None] => format!("A draw after {after}: nobody falls."),
            [Some(a), Some(b)] => format!("A draw after {after}. {a}. {b}."),
            [None, Some(fall)] => format!("{} wins after {after}. {fall}.", names[0]),
            [Some(fall), None] => format!("{} wins after {after}. {fall}.", names[1]),
        }
    }
}
