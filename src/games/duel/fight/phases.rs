//! The phases of a fight of two: initiative, attacks, and the moments of effects.

use super::exchange::Exchange;
use super::exits::{Onward, PhaseEnd};
use super::order::{COIN, Goal, INITIATIVE, Leg, Order, Part, Timing};
use super::pair::Fight;
use super::terms::OUT_OF_TURN;
use super::{choices, scenes};
use crate::bind::{Binder, EffectMoment, ScopeId};
use crate::dice::{Comparison, DiceModifiers, fold_text};
use crate::eval::plan::{LAST_RETRY, Route};
use crate::formula::Arithmetic::{Add, Subtract};
use crate::formula::graph::{DiceTerm, Graph, Node, NodeId};
use crate::play::builder::{FighterState, changes};
use crate::play::counters::Mark;
use crate::play::effects::{Choosing, Participant, Stage};
use crate::play::routes::{Exits, PhaseName};
use crate::play::script::Scene;

/// An attack with its effects, ready for any phase in which the same sides attack.
#[derive(Clone)]
struct BoundAttack {
    part: Part,
    exchange: Exchange,
    before: [FighterState; 2],
    end: PhaseEnd,
    scene: Scene,
}

impl<'r> Fight<'r> {
    pub(super) fn add_phases(&mut self, binder: &mut Binder<'r>, order: Order) {
        let mut attacks: Vec<BoundAttack> = Vec::new();
        for leg in self.course.legs.clone() {
            let attacking = match leg.part {
                Part::Initiative => {
                    self.add_initiative(binder, order != Order::Alternate);
                    continue;
                }
                Part::Effects(at, owners) => {
                    self.add_moment(binder, leg, at, owners);
                    continue;
                }
                Part::Attack(attacking) => attacking,
                Part::OutOfTurn(side) => [side == 0, side == 1],
            };
            // What is best in an answer may not be so in the attack that opens a round.
            let alike = attacks.iter().find(|other| other.part == leg.part).filter(|_| binder.best_at.is_none());
            let attack = alike.cloned().unwrap_or_else(|| self.bind_attack(binder, leg.part, attacking));
            let BoundAttack { exchange, before, end, scene, .. } = attacks.push_mut(attack).clone();
            let onward = match leg.part {
                Part::OutOfTurn(_) => self.bearings.resuming(&mut binder.graph, &self.course, &self.course.goals()),
                _ => (vec![(exchange.again, leg.name.into())], leg.then),
            };
            self.exchanges.insert(leg.name, exchange);
            self.add_phase(binder, (leg.name, Timing::Attack), &before, end, &onward, scene);
        }
    }

    /// The roll for initiative, and the coin that ends a long run of ties.
    fn add_initiative(&mut self, binder: &mut Binder<'r>, recurs: bool) {
        let so_far = if recurs { binder.graph.apply_number(Subtract, self.tick, 1) } else { binder.graph.number(0) };
        let [a, b] = self.between_attacks(binder, so_far).map(|who| binder.ranking(who, "initiative"));
        let graph = &mut binder.graph;
        let first = self.first;
        let won_by =
            |graph: &mut Graph, winner| vec![(first, if recurs { graph.choose(first, first, winner) } else { winner })];
        let [first_strikes, second_strikes] = [0, 1].map(|side| match self.course.openings[side] {
            opening if side == 1 && self.second_waits => Route::Next(opening),
            opening => Route::Now(opening),
        });

        let (tie, second_wins) = (graph.compare(Comparison::Equal, a, b), graph.compare(Comparison::Less, a, b));
        let retry = graph.add(Node::Retry);
        let is_last = graph.is(retry, LAST_RETRY);
        let tries_again = graph.number_if(is_last, 0, tie);
        let routes = [(tries_again, Route::Stay), (tie, Route::Now(COIN)), (second_wins, second_strikes)];
        let exits = Exits::new(graph, &routes, first_strikes);
        let leader = graph.apply_number(Add, second_wins, 1);
        let winner = graph.number_if(tie, 0, leader);
        self.builder.phase(INITIATIVE, won_by(graph, winner), exits, scenes::initiative([a, b]));

        let toss =
            graph.die(DiceTerm { name: fold_text(0, "coin"), modifiers: DiceModifiers::default(), once: false }, 2);
        let second_wins = graph.is(toss, 2);
        let exits = Exits::new(graph, &[(second_wins, second_strikes)], first_strikes);
        self.builder.phase(COIN, won_by(graph, toss), exits, scenes::coin(second_wins));
    }

    fn bind_attack(&self, binder: &mut Binder<'r>, part: Part, attacking: [bool; 2]) -> BoundAttack {
        let terms = &self.terms;
        let (mut before, mut run) = (self.undisturbed(&mut binder.graph), None);
        let mut sides = before.clone();
        if let Part::OutOfTurn(side) = part {
            let graph = &mut binder.graph;
            (before, sides) = (self.sides.clone(), self.sides.clone());
            let strikes = terms.mark(graph, &sides[side], Mark::Strikes);
            let strikes = graph.apply_number(Subtract, strikes, 1);
            terms.set_mark(&mut sides[side], Mark::Strikes, strikes);
            run = Some(terms.one_more_strike(graph, self.bearings.run));
        }
        let out_of_turn = binder.graph.number(run.is_some().into());
        let pair = terms.enter(binder, self.scopes.clone(), &sides, self.tick, attacking);
        let exchange = Exchange::bind(binder, terms, pair, &sides, attacking, out_of_turn);
        let mut stage = self.stage(&mut binder.graph, &sides, self.tick, attacking, Some(pair));
        for man in &mut stage.men {
            man.scope.offer(OUT_OF_TURN, out_of_turn);
        }
        let mut moment = terms.moment(binder, stage, exchange.after.to_vec(), "attack");
        exchange.play_effects(binder, &mut moment);
        let graph = &mut binder.graph;
        let mut changes = moment.count(graph, &self.fired);
        let choosings = [vec![Choosing::of_all(&exchange.chosen)], moment.choosings].concat();
        for side in 0..2 {
            let Some(blow) = &exchange.blows[side] else { continue };
            for (reason, &so_far) in (1..).zip(&self.skipped[side]) {
                let skips = graph.is(blow.skipped, reason);
                changes.push((so_far, graph.apply(Add, so_far, skips)));
            }
        }
        let scene = scenes::attack(terms, &exchange, self.tick, run.is_some(), moment.lines);
        let end = PhaseEnd { after: moment.states, changes, choosings, draw: Some(exchange.draw), run };
        BoundAttack { part, exchange, before, end, scene }
    }

    fn add_moment(&mut self, binder: &mut Binder<'r>, leg: Leg, at: EffectMoment, owners: [bool; 2]) {
        let (timing, graph) = (leg.part.timing(), &mut binder.graph);
        let (before, so_far) = (self.undisturbed(graph), self.so_far(graph, timing));
        let (mut stage, mut states) = (self.stage(graph, &before, so_far, [false; 2], None), before.to_vec());
        let owners: Vec<_> = (0..2).filter(|&side| owners[side]).map(|side| (side, graph.number(1))).collect();
        for &(side, _) in owners.iter().filter(|_| at == EffectMoment::BeforeTurn) {
            self.terms.begin_turn(graph, &mut stage.men[side].scope, &mut states[side]);
        }
        let mut moment = self.terms.moment(binder, stage, states, at.name());
        moment.play(binder, at, &owners);
        let changes = moment.count(&mut binder.graph, &self.fired);
        let (scene, end) = (
            moment.lines.scene(1),
            PhaseEnd { after: moment.states, changes, choosings: moment.choosings, draw: None, run: None },
        );
        self.add_phase(binder, (leg.name, timing), &before, end, &(Vec::new(), leg.then), scene);
    }

    /// Adds a phase, and after it one for the effects of any falls that it leaves.
    fn add_phase(
        &mut self,
        binder: &mut Binder<'r>,
        (name, timing): (PhaseName, Timing),
        before: &[FighterState; 2],
        mut end: PhaseEnd,
        onward: &Onward,
        scene: Scene,
    ) {
        let pending = self.terms.close_moment(&mut binder.graph, &mut end.after);
        let falls = (binder.bounds(pending).most > 0).then_some((pending, Route::Now(name.further())));
        self.finish_phase(&mut binder.graph, (name, timing), before, end, (falls, onward), scene);
        if falls.is_none() {
            return;
        }
        let (before, so_far) = (self.sides.clone(), self.so_far(&mut binder.graph, timing));
        let stage = self.stage(&mut binder.graph, &before, so_far, [false; 2], None);
        let mut moment = self.terms.moment(binder, stage, before.to_vec(), &format!("{name:?}"));
        moment.play_falls(binder, 2);
        let graph = &mut binder.graph;
        let changes = moment.count(graph, &self.fired);
        let (scene, mut end) = (
            moment.lines.scene(1),
            PhaseEnd { after: moment.states, changes, choosings: moment.choosings, draw: None, run: None },
        );
        let more = Some((self.terms.close_moment(graph, &mut end.after), Route::Stay));
        let goals: Vec<Goal> = [onward.1].into_iter().chain(onward.0.iter().map(|goal| goal.1)).collect();
        let onward = self.bearings.resuming(graph, &self.course, &goals);
        self.finish_phase(graph, (name.further(), timing), &before, end, (more, &onward), scene);
    }

    fn finish_phase(
        &mut self,
        graph: &mut Graph,
        (name, timing): (PhaseName, Timing),
        before: &[FighterState; 2],
        mut end: PhaseEnd,
        (falls, onward): (Option<(NodeId, Route<PhaseName>)>, &Onward),
        scene: Scene,
    ) {
        let exits = self.bearings.exits(graph, (&self.terms, &self.course), timing, &mut end, falls, onward);
        let known: Vec<NodeId> = before.iter().flat_map(FighterState::values).collect();
        let slots: Vec<NodeId> = self.sides.iter().flat_map(FighterState::values).collect();
        let mut all = changes(&self.sides, &end.after);
        all.retain(|&change| !slots.iter().copied().zip(known.iter().copied()).any(|it| it == change));
        all.extend(end.changes);
        all.extend(choices::counted_for_each(graph, &self.terms.choices, &end.choosings, &self.chosen));
        self.choosings.insert(name, end.choosings);
        self.builder.phase(name, all, exits, scene);
        self.outcomes.insert(name, end.after);
    }

    /// How both stand where nothing has intervened: neither has fallen, and no effect has left anything to be done.
    /// With those known, what the two sides do stays apart for the solver.
    pub(super) fn undisturbed(&self, graph: &mut Graph) -> [FighterState; 2] {
        let zero = graph.number(0);
        self.sides.clone().map(|mut state| {
            for mark in [Mark::Fall, Mark::Strikes, Mark::Verdict] {
                self.terms.set_mark(&mut state, mark, zero);
            }
            FighterState { ending: zero, ..state }
        })
    }

    fn so_far(&self, graph: &mut Graph, timing: Timing) -> NodeId {
        graph.apply_number(Subtract, self.tick, (timing == Timing::BeforeTheAttack).into())
    }

    /// Both men at a moment. `earlier` are their scopes in the attack that it follows.
    fn stage(
        &self,
        graph: &mut Graph,
        states: &[FighterState; 2],
        attacks: NodeId,
        attacking: [bool; 2],
        earlier: Option<[ScopeId; 2]>,
    ) -> Stage<'r> {
        let man = |side: usize| {
            let mut scope = self.scopes[side].clone();
            self.terms.stand(graph, &mut scope, &states[side], attacks, attacking[side]);
            scope.earlier = earlier.map(|pair| pair[side]);
            let seat = graph.number(side as i64);
            Participant { scope, side: seat, seat, is_there: graph.number(1), foe: Some(1 - side) }
        };
        Stage { men: (0..2).map(man).collect(), leader: Some(usize::from(attacking == [false, true])) }
    }
}
