//! The phases of a contest that come before its tests: its start, the beginning of a round, and each rival's turn.

use super::round::outcome;
use super::scenes;
use super::track::Contestants;
use crate::bind::{Binder, EffectMoment};
use crate::error::Problem;
use crate::eval::plan::Route;
use crate::formula::graph::{Graph, Node, NodeId};
use crate::formula::statement::Action;
use crate::games::duel::fight::choices::counted_for_each;
use crate::play::builder::{FighterState, PlanBuilder, changes};
use crate::play::counters::Mark;
use crate::play::effects::{Choosing, MOST_TURNS};
use crate::play::routes::{Exits, PhaseName};

pub(super) const ROUND: PhaseName = PhaseName::new("round");

/// Where effects ended a contest, if they did before its tests.
const WITHIN_A_ROUND: i64 = 1;
pub(super) const BEFORE_ANY_ROUND: i64 = 2;

/// The slots of a contest.
pub(super) struct Slots {
    pub standings: Vec<FighterState>,
    /// How often each effect has fired, and how often each rival has taken each option.
    pub fired: Vec<NodeId>,
    pub chosen: Vec<Vec<NodeId>>,
    /// The winner's number from 1, once it is over.
    pub winner: NodeId,
    pub cut_short: NodeId,
}

/// What best play must know of a phase: where rivals choose, and the number of who has won if it ends there.
pub(super) type PhaseOutcome = (Vec<Choosing>, NodeId);

/// Adds those phases that have effects, and gives their outcomes and the phase with which a round begins.
pub(super) fn add_phases<'r>(
    binder: &mut Binder<'r>,
    builder: &mut PlanBuilder,
    track: &Contestants<'r>,
    slots: &Slots,
) -> (Vec<PhaseOutcome>, PhaseName) {
    let turns = (0..slots.standings.len()).map(|rival| (EffectMoment::Turn, rival));
    let mut moments: Vec<_> =
        [(EffectMoment::Start, 0), (EffectMoment::BeforeRound, 0)].into_iter().chain(turns).collect();
    moments.retain(|moment| track.terms.effects.has(moment.0));
    let names: Vec<PhaseName> =
        moments.iter().map(|&(at, rival)| PhaseName::new(at.name()).of_side(rival)).chain([ROUND]).collect();
    let opening = names[usize::from(track.terms.effects.has(EffectMoment::Start))];
    // A turn that reads nobody else needs nobody else on its stage, which keeps a large field cheap to bind.
    let reads_others = slots.standings.len() <= 2 || binder.rules.mentions(&["everyone", "foes", "allies", "fallen"]);
    let mut outcomes = Vec::new();
    for (&(at, rival), &[name, then]) in moments.iter().zip(names.array_windows()) {
        let rivals = if at != EffectMoment::Turn || reads_others { 0..slots.standings.len() } else { rival..rival + 1 };
        let dice = if at == EffectMoment::Turn { format!("turn {rival}") } else { at.name().to_owned() };
        let mut moment = track.moment(binder, &dice, rivals.clone(), &slots.standings, None);
        let (owner, always) = (rival - rivals.start, binder.graph.number(1));
        match at {
            EffectMoment::Turn => moment.play(binder, at, &[(owner, always)]),
            _ => moment.play_for_all(binder, at),
        }
        let graph = &mut binder.graph;
        let mut exits = Vec::new();
        if at == EffectMoment::Turn && track.terms.effects.does(Action::Again) {
            exits.push((another_turn(graph, track, &mut moment.states[owner]), Route::Stay));
        }
        let mut endings: Vec<NodeId> = slots.standings.iter().map(|standing| standing.ending).collect();
        endings.splice(rivals.clone(), moment.states.iter().map(|state| state.ending));
        let verdict = track.terms.mark(graph, &moment.states[0], Mark::Verdict);
        let (is_over, won) = outcome(graph, &endings, verdict);
        exits.insert(0, (is_over, Route::End));
        let how = graph.number(if at == EffectMoment::Start { BEFORE_ANY_ROUND } else { WITHIN_A_ROUND });
        let ends = vec![(slots.winner, graph.only_if(is_over, won)), (slots.cut_short, graph.only_if(is_over, how))];
        let chosen = counted_for_each(graph, &track.terms.choices, &moment.choosings, &slots.chosen[rivals.clone()]);
        let changes =
            [changes(&slots.standings[rivals], &moment.states), moment.count(graph, &slots.fired), chosen, ends]
                .concat();
        let (exits, retry) = (Exits::new(graph, &exits, Route::Now(then)), graph.add(Node::Retry));
        let scene = scenes::moment(moment.lines, at != EffectMoment::Start, (name == opening).then_some(retry));
        builder.phase(name, changes, exits, scene);
        outcomes.push((moment.choosings, won));
    }
    (outcomes, opening)
}

/// 1 if he has another turn, which he then is no longer owed. Play refuses a run of turns without end.
fn another_turn(graph: &mut Graph, track: &Contestants, state: &mut FighterState) -> NodeId {
    let is_owed = track.terms.mark(graph, state, Mark::Again);
    track.terms.set_mark(state, Mark::Again, graph.number(0));
    let again = graph.number_if(state.ending, 0, is_owed);
    let place = track.terms.effects.statements().find(|it| it.1.does(Action::Again)).map(|it| it.1.place.clone());
    let problem = Problem { place, ..Problem::new("effects hand out turns for ever: one rival had 1,000 in a row") };
    let problem = problem.help("let the `when` of `again` stop holding, or give him a policy that stops");
    let (retry, refuse, one) = (graph.add(Node::Retry), graph.add(Node::Refuse(problem.into())), graph.number(1));
    let is_last = graph.is(retry, MOST_TURNS - 1);
    let goes_on = graph.choose(is_last, refuse, one);
    graph.only_if(again, goes_on)
}
