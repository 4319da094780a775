//! One attack between two: who falls, whether play goes on, and what the counters become.

use std::sync::Arc;

use super::idle_rolls;
use super::terms::{FightTerms, LOST, OUT_OF_TURN};
use crate::bind::{Binder, ChoiceMade, EffectMoment, ScopeId};
use crate::eval::scalar::Walker;
use crate::formula::graph::NodeId;
use crate::formula::statement::Action;
use crate::play::builder::FighterState;
use crate::play::counters::{Mark, tell_changes};
use crate::play::effects::{MomentPlay, tell_option};
use crate::words::spoken;

/// The graph nodes of one attack between two fighters: who falls, their new counters, and whether play goes on.
#[derive(Debug, Clone)]
pub(crate) struct Exchange {
    pub before: [FighterState; 2],
    /// A shared counter has the same node on both sides.
    pub after: [FighterState; 2],
    /// 1 if the rule `draw` stops the fight here.
    pub draw: NodeId,
    /// 1 if the one attacker strikes once more.
    pub again: NodeId,
    pub blows: [Option<Blow>; 2],
    pub chosen: Vec<Vec<ChoiceMade>>,
    wounds: [Option<NodeId>; 2],
    /// The names that a counter may hold, by their numbers.
    spellings: Arc<[String]>,
}

/// The graph nodes of one attacker's blow that a story tells.
#[derive(Debug, Clone)]
pub(crate) struct Blow {
    /// One more than the index of his reason to skip, or else 0.
    pub skipped: NodeId,
    /// His attack rate, hit, critical, body part and damage.
    rules: [Option<NodeId>; 5],
}

impl Exchange {
    /// `pair` has been entered by [`FightTerms::enter`], with the same `sides` and `attacking`.
    pub fn bind(
        binder: &mut Binder,
        terms: &FightTerms,
        pair: [ScopeId; 2],
        sides: &[FighterState; 2],
        attacking: [bool; 2],
        out_of_turn: NodeId,
    ) -> Self {
        let mut after = sides.clone();
        let passes = [0, 1].map(|side| {
            binder[pair[side]].offer(OUT_OF_TURN, out_of_turn);
            let is_his_turn = binder.graph.number(attacking[side].into());
            let is_his_turn = binder.graph.number_if(out_of_turn, 0, is_his_turn);
            passing(binder, terms, pair[side], &mut after[side], is_his_turn)
        });
        let leader = usize::from(!attacking[0]);
        for (who, after) in pair.into_iter().zip(&mut after) {
            let meets = terms.endings.judge(binder, who);
            terms.meet_ending(&mut binder.graph, after, meets, false);
        }
        for side in 0..2 {
            after[side].counters = terms.counters.next_values(binder, pair[side], pair[leader], &after[side].counters);
            if attacking[side] {
                after[side].count = binder.number(pair[side], "turn");
            }
        }
        let mut draw = binder.graph.number(0);
        for (who, _) in pair.into_iter().zip(attacking).filter(|side| side.1) {
            let stops = binder.holds(who, "draw");
            draw = binder.graph.or(draw, stops);
        }
        let again = if attacking == [true; 2] { binder.graph.number(0) } else { binder.holds(pair[leader], "again") };
        let is_done = binder.graph.or(passes[leader], out_of_turn);
        let again = binder.graph.number_if(is_done, 0, again);
        let chosen = binder.choose_together(&pair, terms.effects.all.is_empty());
        if attacking[0] != attacking[1] {
            idle_rolls::check(binder, terms, [pair[leader], pair[1 - leader]], [&after[leader], &after[1 - leader]]);
        }
        let blows = [0, 1].map(|side| attacking[side].then(|| Blow::new(binder, pair[side])));
        let wounds = pair.map(|who| binder.peek(who, "wounds_after"));
        Self { before: sides.clone(), after, draw, again, blows, chosen, wounds, spellings: binder.names.spellings() }
    }

    /// The effects of the attack, and then those of its falls. The two are first on the stage.
    pub fn play_effects<'r>(&self, binder: &mut Binder<'r>, moment: &mut MomentPlay<'_, 'r>) {
        moment.note_falls(&mut binder.graph, &self.before);
        let attackers = self.blows.iter().enumerate().filter_map(|(side, blow)| Some((side, blow.as_ref()?.skipped)));
        let attackers: Vec<_> = attackers.map(|(side, skipped)| (side, binder.graph.not(skipped))).collect();
        moment.play(binder, EffectMoment::AfterAttack, &attackers);
        moment.play_falls(binder, 2);
    }

    /// What was done, and what it made of the counters. `whom` follows each verb: ` Marcus`, or nothing.
    pub fn tell(&self, terms: &FightTerms, names: [&str; 2], whom: &str, walker: &mut Walker) -> String {
        let blows = self.blows.iter().zip(names).filter_map(|(blow, name)| Some((blow.as_ref()?, name)));
        let mut sentences: Vec<_> =
            (0..2).filter_map(|side| self.tell_choices(terms, side, names[side], walker)).collect();
        sentences.extend(blows.map(|(blow, name)| blow.tell(self, terms, name, whom, walker)));
        for (side, holder) in [(0, Some(names[0])), (1, Some(names[1])), (0, None)] {
            sentences.extend(tell_changes(holder, &self.changes(terms, side, holder.is_none(), walker)));
        }
        sentences.join(" ")
    }

    fn tell_choices(&self, terms: &FightTerms, side: usize, name: &str, walker: &mut Walker) -> Option<String> {
        let made = terms
            .choices
            .iter()
            .zip(&self.chosen[side])
            .filter_map(|(choice, chosen)| tell_option(choice, chosen, walker));
        let made: Vec<_> = made.collect();
        (!made.is_empty()).then(|| format!("{name} chooses {}.", crate::words::listed(&made)))
    }

    /// What the attack has made of one side's counters, or of the shared ones.
    fn changes(&self, terms: &FightTerms, side: usize, shared: bool, walker: &mut Walker) -> Vec<String> {
        let values = [&self.before, &self.after].map(|sides| &sides[side].counters[..]);
        let changed = terms.counters.changed(values, shared, walker).into_iter().map(|(counter, next)| {
            match self.wounds[side].filter(|_| counter.name == LOST).and_then(|wounds| walker.ask(wounds)) {
                Some(wounds) => format!("{next} lost so far ({wounds}% wounds)"),
                None => counter.stated(next, &self.spellings),
            }
        });
        changed.collect()
    }
}

/// Tells a man whether an effect has made him pass, if this attack `is_his_turn`, and gives what says so.
fn passing(
    binder: &mut Binder,
    terms: &FightTerms,
    who: ScopeId,
    state: &mut FighterState,
    is_his_turn: NodeId,
) -> NodeId {
    let mark = terms.mark(&mut binder.graph, state, Mark::Passing);
    let reason = binder.graph.only_if(is_his_turn, mark);
    terms.set_mark(state, Mark::Passing, binder.graph.number_if(is_his_turn, 0, mark));
    let passes =
        |name: &String| terms.effects.all.iter().any(|effect| effect.name == *name && effect.does(Action::Pass));
    for (number, name) in (1..).zip(&terms.skips).filter(|(_, name)| passes(name)) {
        let is_why = binder.graph.is(reason, number);
        binder.tell_passing(who, name, is_why);
    }
    reason
}

impl Blow {
    fn new(binder: &mut Binder, who: ScopeId) -> Self {
        let rules = ["attack_rate", "hit", "critical", "part", "damage"].map(|word| binder.peek(who, word));
        Self { skipped: binder.reason_to_skip(who), rules }
    }

    fn tell(&self, exchange: &Exchange, terms: &FightTerms, name: &str, whom: &str, walker: &mut Walker) -> String {
        if let Some(reason) = walker.ask(self.skipped).filter(|&reason| reason > 0) {
            return format!("{name} does not strike{whom}: {}.", spoken(&terms.skips[reason as usize - 1]));
        }
        let [rate, hit, critical, part, damage] = self.rules.map(|id| walker.needed(id?));
        let rate = rate.map_or(String::new(), |rate| format!(", at attack rate {rate},"));
        let verb = match (hit, critical, damage) {
            (Some(0), _, None | Some(0)) => return format!("{name}{rate} misses{whom}."),
            (_, Some(1..), _) if whom.is_empty() => "lands a critical hit",
            (_, Some(1..), _) => "critically hits",
            (Some(1..), ..) => "hits",
            _ => "attacks",
        };
        let part = part.map_or(String::new(), |part| format!(" on the {}", spoken(&exchange.spellings[part as usize])));
        let damage = damage.map_or(String::new(), |damage| format!(" for {damage}"));
        format!("{name}{rate} {verb}{whom}{part}{damage}.")
    }
}
