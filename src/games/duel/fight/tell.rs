//! A fight in words.

use std::sync::Arc;

use super::{FightTerms, LOST, Standing};
use crate::bind::{Binder, ScopeId, ValueType};
use crate::eval::scalar::{Stage, Walker};
use crate::formula::graph::{Node, NodeId};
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
    Attack(Box<[Blow; 2]>, Vec<(usize, NodeId)>),
}

/// The rules of one side in an attack, where play has read them.
#[derive(Debug, Clone)]
pub(super) struct Blow {
    attacking: bool,
    rate: Option<NodeId>,
    hit: Option<NodeId>,
    critical: Option<NodeId>,
    part: Option<NodeId>,
    damage: Option<NodeId>,
    wounds: Option<NodeId>,
    spellings: Arc<[String]>,
}

impl Blow {
    pub fn new(binder: &Binder, who: ScopeId, attacking: bool) -> Self {
        let words = ["attack_rate", "hit", "critical", "part", "damage", "wounds_after"];
        let [rate, hit, critical, part, damage, wounds] = words.map(|word| binder.peek(who, word));
        Self { attacking, rate, hit, critical, part, damage, wounds, spellings: binder.names.spellings() }
    }

    fn tell(&self, walker: &mut Walker, name: &str) -> String {
        let [rate, hit, critical, part, damage] =
            [self.rate, self.hit, self.critical, self.part, self.damage].map(|id| id.and_then(|id| walker.needed(id)));
        let rate = rate.map_or(String::new(), |rate| format!(", at attack rate {rate},"));
        let verb = match (hit, critical, damage) {
            (Some(0), _, None | Some(0)) => return format!("{name}{rate} misses."),
            (_, Some(1..), _) => "lands a critical hit",
            (Some(1..), ..) => "hits",
            _ => "attacks",
        };
        let part = part.map_or(String::new(), |part| format!(" on the {}", spoken(&self.spellings[part as usize])));
        let damage = damage.map_or(String::new(), |damage| format!(" for {damage}"));
        format!("{name}{rate} {verb}{part}{damage}.")
    }
}

impl Teller {
    pub(super) fn new(terms: &FightTerms, sides: &[Standing; 2], attacks: NodeId) -> Self {
        Self { terms: terms.clone(), sides: sides.clone(), attacks, scenes: Vec::new() }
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
            Scene::Attack(blows, sets) => {
                let attackers = blows.iter().zip(names).filter(|side| side.0.attacking);
                let mut sentences: Vec<String> = attackers.map(|(blow, name)| blow.tell(walker, name)).collect();
                sentences.extend((0..2).filter_map(|side| self.changes(side, &blows[side], sets, names[side], walker)));
                format!("Attack {}: {}", walker.ask(self.attacks).unwrap_or(0), sentences.join(" "))
            }
        }
    }

    /// What an attack has made of his counters.
    fn changes(
        &self,
        side: usize,
        blow: &Blow,
        sets: &[(usize, NodeId)],
        name: &str,
        walker: &mut Walker,
    ) -> Option<String> {
        let mut changes = Vec::new();
        for ((counter, value_type), &node) in self.terms.counters.iter().zip(&self.sides[side].counters) {
            let next = sets.iter().find(|set| matches!(walker.plan.graph[node], Node::Slot(slot) if slot == set.0))?.1;
            let Some(next) = walker.ask(next).filter(|&next| Some(next) != walker.ask(node)) else { continue };
            changes.push(
                match (blow.wounds.filter(|_| counter == LOST).and_then(|wounds| walker.ask(wounds)), value_type) {
                    (Some(wounds), _) => format!("lost {next} ({wounds}% wounds)"),
                    (_, ValueType::Name(_)) => {
                        format!("{} {}", spoken(counter), spoken(&blow.spellings[next as usize]))
                    }
                    _ => format!("{} {next}", spoken(counter)),
                },
            );
        }
        (!changes.is_empty()).then(|| format!("{name} now has {}.", changes.join(", ")))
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
