//! The effects of one moment, one after another: for whom each runs, and who falls by it.

use std::sync::Arc;

use super::choosing::{ChoicesSoFar, Choosing};
use super::stage::{CastTerms, Stage, StageScopes};
use super::statements::{EffectRun, carry_out};
use super::telling::EffectLines;
use crate::bind::{Binder, Effect, EffectMoment, EffectPart, ScopeId, Subjects, ValueType};
use crate::dice::{fold, fold_text};
use crate::formula::Arithmetic::{Add, Max, Min, Subtract};
use crate::formula::graph::{Graph, Node, NodeId};
use crate::play::builder::{Changes, FighterState};
use crate::play::counters::Mark;

/// A participant, with the node that is 1 if the moment is his.
type Owner = (usize, NodeId);

/// The state of a cast while the effects of a moment are bound.
pub(crate) struct MomentPlay<'a, 'r> {
    terms: &'a CastTerms,
    stage: Stage<'r>,
    /// How each participant stands by now.
    pub states: Vec<FighterState>,
    /// Sets its dice apart.
    dice: u64,
    /// The index of the counter whose rise makes a man fall, in a fight.
    pub lost: Option<usize>,
    /// Whether a man who meets an ending by his wounds stands until the round is over.
    pub falls_wait: bool,
    /// If it is over as soon as no more than one is left, as a contest is: how many are in it, but not on the stage.
    pub rivals_elsewhere: Option<NodeId>,
    chosen: ChoicesSoFar,
    /// Each point at which someone may choose.
    pub choosings: Vec<Choosing>,
    /// Each effect's index among the names, with how often it fires.
    fired: Vec<(usize, NodeId)>,
    pub lines: EffectLines,
}

impl<'a, 'r> MomentPlay<'a, 'r> {
    /// `name` must differ from that of any other moment of the same tick.
    pub fn new(
        binder: &mut Binder,
        terms: &'a CastTerms,
        stage: Stage<'r>,
        states: Vec<FighterState>,
        name: &str,
    ) -> Self {
        binder.begin_moment();
        let (dice, lines) = (fold_text(0, name), EffectLines::new(binder, terms, &stage));
        Self {
            terms,
            stage,
            states,
            dice,
            lost: None,
            falls_wait: false,
            rivals_elsewhere: None,
            chosen: ChoicesSoFar::default(),
            choosings: Vec::new(),
            fired: Vec::new(),
            lines,
        }
    }

    /// Plays the effects of a moment that comes for everyone.
    pub fn play_for_all(&mut self, binder: &mut Binder<'r>, at: EffectMoment) {
        let always = binder.graph.number(1);
        self.play(binder, at, &(0..self.states.len()).map(|man| (man, always)).collect::<Vec<_>>());
    }

    /// Plays the effects of a moment that comes for some participants, each where a node holds.
    pub fn play(&mut self, binder: &mut Binder<'r>, at: EffectMoment, owners: &[Owner]) {
        for (number, name) in self.terms.effects.names.iter().enumerate() {
            if !self.terms.effects.all.iter().any(|effect| effect.name == *name && effect.at == at) {
                continue;
            }
            let (first, before) = (binder.graph.next_id(), self.states.clone());
            let mut scopes = self.enter(binder);
            let runs = self.runs(binder, &scopes, name, at, owners);
            let points = self.choosings.len();
            for index in 0..runs.iter().map(|run| run.effect.statements.len()).max().unwrap_or(0).max(1) {
                if index > 0 {
                    scopes = self.enter(binder);
                }
                let known = if self.terms.choices.is_empty() { Vec::new() } else { self.states.clone() };
                carry_out(binder, self.terms, (&self.stage, &scopes), &mut self.states, &runs, index);
                self.floor_losses(&mut binder.graph, &before);
                self.note_choices(binder, &scopes, known, &runs, index);
            }
            self.judge(binder, &before, fold_text(self.dice, name));
            self.note_falls(&mut binder.graph, &before);
            self.fired.push((number, binder.graph.sum(runs.iter().map(|run| run.fires))));
            self.lines.add(
                name,
                first..binder.graph.next_id(),
                &runs,
                [&before, &self.states],
                &self.choosings[points..],
            );
        }
    }

    /// Plays the effects of the falls that await them, of the first so many participants.
    pub fn play_falls(&mut self, binder: &mut Binder<'r>, men: usize) {
        let Some(mark) = self.terms.counters.mark(Mark::Fall) else { return };
        let mut owners = Vec::new();
        for (man, state) in self.states.iter_mut().enumerate().take(men) {
            let awaits = owners.push_mut((man, self.terms.awaits_its_effects(&mut binder.graph, state))).1;
            state.counters[mark] = binder.graph.number_if(awaits, 2, state.counters[mark]);
        }
        self.play(binder, EffectMoment::AfterFall, &owners);
    }

    /// Notes who has fallen since he stood as `before`.
    pub fn note_falls(&mut self, graph: &mut Graph, before: &[FighterState]) {
        let Some(mark) = self.terms.counters.mark(Mark::Fall) else { return };
        for (state, before) in self.states.iter_mut().zip(before).filter(|(now, before)| now.ending != before.ending) {
            let lies = graph.holds(state.ending);
            let falls = graph.number_if(before.ending, 0, lies);
            state.counters[mark] = graph.apply(Max, state.counters[mark], falls);
        }
    }

    /// What the tallies of the effects become.
    pub fn count(&self, graph: &mut Graph, tallies: &[NodeId]) -> Changes {
        let count = |(number, &tally): (usize, &NodeId)| {
            let more: Vec<NodeId> = self.fired.iter().filter(|fired| fired.0 == number).map(|fired| fired.1).collect();
            let more = (!more.is_empty()).then(|| graph.sum(more))?;
            Some((tally, graph.apply(Add, tally, more)))
        };
        tallies.iter().enumerate().filter_map(count).collect()
    }

    fn enter(&self, binder: &mut Binder<'r>) -> StageScopes {
        let scopes = self.stage.enter(binder, self.terms, &self.states, self.dice);
        self.chosen.offer(binder, self.terms, &scopes);
        scopes
    }

    /// Notes the choices that the statement with an index has read. The first one shares them with the `when`.
    fn note_choices(
        &mut self,
        binder: &mut Binder,
        scopes: &StageScopes,
        known: Vec<FighterState>,
        runs: &[EffectRun],
        index: usize,
    ) {
        if self.terms.choices.is_empty() {
            return;
        }
        let fires = runs.iter().map(|run| run.fires);
        let roots: Vec<NodeId> = self.states.iter().flat_map(FighterState::values).chain(fires.clone()).collect();
        if let Some(mut point) = self.chosen.note(binder, scopes, &roots) {
            // He has seen the dice of every `when` so far, but for one that waits for this very choice.
            let is_settled = |&fires: &NodeId| {
                let read = binder.graph.reached([fires], &[]);
                let has_dice = read.iter().any(|&id| matches!(binder.graph[id], Node::Dice { .. }));
                has_dice && point.made.iter().all(|made| !read.contains(&made.2.value))
            };
            let seen: Vec<NodeId> =
                self.fired.iter().map(|fired| fired.1).chain(fires.clone()).filter(is_settled).collect();
            point.settled.extend(fires.filter(|_| index > 0).chain(seen));
            self.choosings.push(Choosing {
                states: known,
                dice: fold(self.dice, self.choosings.len() as u64),
                ..point
            });
        }
    }

    /// Each subject of an effect, and whether it fires for him.
    fn runs(
        &self,
        binder: &mut Binder<'r>,
        scopes: &StageScopes,
        name: &str,
        at: EffectMoment,
        owners: &[Owner],
    ) -> Vec<EffectRun> {
        let goes_on = self.goes_on(&mut binder.graph);
        let mut runs: Vec<EffectRun> = Vec::new();
        for (effect, owners) in self.owners(binder, name, at, owners) {
            let any = binder.graph.any(owners.iter().map(|owner| owner.1));
            let subjects = match &effect.subjects {
                Subjects::Man => owners.into_iter().map(|(man, holds)| (Some(man), holds)).collect(),
                Subjects::All | Subjects::Stable => vec![(None, any)],
                Subjects::Members(..) if effect.is_general && at.is_for_everyone() => {
                    members(binder, &effect, &[(scopes.nobody, any)])
                }
                Subjects::Members(..) => {
                    let askers: Vec<_> = owners.into_iter().map(|(man, holds)| (scopes.men[man], holds)).collect();
                    members(binder, &effect, &askers)
                }
            };
            for (subject, holds) in subjects {
                let when = binder.fires(subject.map_or(scopes.nobody, |man| scopes.men[man]), &effect);
                let holds = binder.graph.and(goes_on, holds);
                runs.push(EffectRun { effect: effect.clone(), subject, fires: binder.graph.and(holds, when) });
            }
        }
        runs
    }

    /// Each form of an effect, with the participants whose moment it is and who have it in that form.
    fn owners(
        &self,
        binder: &mut Binder<'r>,
        name: &str,
        at: EffectMoment,
        owners: &[Owner],
    ) -> Vec<(Arc<Effect>, Vec<Owner>)> {
        let mut forms: Vec<(Arc<Effect>, Vec<_>)> = Vec::new();
        for &(man, holds) in owners {
            let (participant, state) = (&self.stage.men[man], &self.states[man]);
            for (effect, has) in binder.effects_of(&participant.scope, &self.terms.effects, name, at) {
                if at == EffectMoment::AfterFall && participant.foe.is_none() && effect.names_the_foe() {
                    continue;
                }
                let graph = &mut binder.graph;
                let mut is_fit =
                    if at == EffectMoment::AfterFall { graph.holds(state.ending) } else { graph.not(state.ending) };
                if at == EffectMoment::BeforeTurn {
                    let passes = self.terms.mark(graph, state, Mark::Passing);
                    is_fit = graph.number_if(passes, 0, is_fit);
                }
                let holds = [participant.is_there, is_fit, has].into_iter().fold(holds, |all, one| graph.and(all, one));
                match forms.iter_mut().find(|form| Arc::ptr_eq(&form.0, &effect)) {
                    Some(form) => form.1.push((man, holds)),
                    None => forms.push((effect, vec![(man, holds)])),
                }
            }
        }
        forms
    }

    /// 1 unless an effect has ended it all.
    fn goes_on(&self, graph: &mut Graph) -> NodeId {
        let verdict = self.terms.mark(graph, &self.states[0], Mark::Verdict);
        let Some(elsewhere) = self.rivals_elsewhere else { return graph.not(verdict) };
        let are_in: Vec<NodeId> = self.states.iter().map(|state| graph.not(state.ending)).collect();
        let left = graph.sum(are_in.into_iter().chain([elsewhere]));
        let has_rivals = graph.between(left, 2, i64::MAX);
        graph.number_if(verdict, 0, has_rivals)
    }

    fn floor_losses(&mut self, graph: &mut Graph, before: &[FighterState]) {
        let Some(lost) = self.lost else { return };
        for (state, _) in
            self.states.iter_mut().zip(before).filter(|(now, before)| now.counters[lost] != before.counters[lost])
        {
            state.counters[lost] = graph.apply_number(Max, state.counters[lost], 0);
        }
    }

    /// Judges the endings of each man whose `lost` has risen. They see it as it was, and the rise as `hurt`.
    fn judge(&mut self, binder: &mut Binder<'r>, before: &[FighterState], dice: u64) {
        let Some(lost) = self.lost else { return };
        let (mut stage, mut states, mut hurt) = (self.stage.clone(), self.states.clone(), Vec::new());
        let zero = binder.graph.number(0);
        for (index, ((man, state), before)) in stage.men.iter_mut().zip(&mut states).zip(before).enumerate() {
            let mut rise = zero;
            if state.counters[lost] != before.counters[lost] {
                let change = binder.graph.apply(Subtract, state.counters[lost], before.counters[lost]);
                rise = hurt.push_mut((index, binder.graph.apply(Max, change, zero))).1;
                state.counters[lost] = binder.graph.apply(Min, state.counters[lost], before.counters[lost]);
            }
            // The printed endings ask what his foe did, which is nothing.
            (man.foe, man.scope.earlier) = (man.foe.or(Some(index)), None);
            man.scope.fact("attacking", zero);
            for rule in man.scope.forgone {
                man.scope.keyed_fact(rule, zero);
            }
            man.scope.keyed_fact("hurt", rise);
        }
        if hurt.is_empty() {
            return;
        }
        let scopes = stage.enter(binder, self.terms, &states, fold(dice, 0));
        for (man, rise) in hurt {
            let meets = self.terms.endings.judge(binder, scopes.men[man]);
            let meets = binder.graph.only_if(rise, meets);
            self.terms.meet_ending(&mut binder.graph, &mut self.states[man], meets, self.falls_wait);
        }
    }
}

impl CastTerms {
    /// Has a man who stands fall by an ending, unless that is 0. If falls `wait`, he is doomed to the first in the
    /// list of all that he meets in the round.
    pub fn meet_ending(&self, graph: &mut Graph, state: &mut FighterState, meets: NodeId, waits: bool) {
        let Some(mark) = self.counters.mark(Mark::Doom).filter(|_| waits) else {
            state.ending = graph.choose(state.ending, state.ending, meets);
            return;
        };
        let doom = state.counters[mark];
        let (first, either) = (graph.apply(Min, doom, meets), graph.apply(Max, doom, meets));
        state.counters[mark] = graph.choose(first, first, either);
    }

    /// 1 if he has fallen, and the effects of that are still to run.
    pub fn awaits_its_effects(&self, graph: &mut Graph, state: &FighterState) -> NodeId {
        let fall = self.mark(graph, state, Mark::Fall);
        let awaits = graph.is(fall, 1);
        graph.and(awaits, state.ending)
    }

    /// 1 if the effects of some fall are still to run. If none are, the moment is over, and its falls are forgotten.
    pub fn close_moment(&self, graph: &mut Graph, states: &mut [FighterState]) -> NodeId {
        let Some(mark) = self.counters.mark(Mark::Fall) else { return graph.number(0) };
        let each: Vec<NodeId> = states.iter().map(|state| self.awaits_its_effects(graph, state)).collect();
        let any = graph.any(each);
        for state in states {
            state.counters[mark] = graph.only_if(any, state.counters[mark]);
        }
        any
    }
}

/// The participants who are of an effect's group for any of some askers, each with the node that says so.
fn members(binder: &mut Binder, effect: &Effect, askers: &[(ScopeId, NodeId)]) -> Vec<(Option<usize>, NodeId)> {
    let mut subjects = indexmap::IndexMap::new();
    for &(asker, holds) in askers {
        for (man, member) in
            binder.members_in(asker, effect, EffectPart::For, ValueType::Number).into_iter().enumerate()
        {
            let Some([belongs, _]) = member else { continue };
            let belongs = binder.graph.and(holds, belongs);
            subjects.entry(man).and_modify(|any| *any = binder.graph.or(*any, belongs)).or_insert(belongs);
        }
    }
    subjects.into_iter().map(|(man, holds)| (Some(man), holds)).collect()
}
