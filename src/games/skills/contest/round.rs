//! One round of a contest: who drops out, who takes it, and whether somebody has won.

use super::track::{Contestants, RivalScopes};
use crate::bind::{Binder, EffectMoment, ScopeId};
use crate::dice::Comparison;
use crate::eval::Bounds;
use crate::formula::Arithmetic::{Add, Max};
use crate::formula::graph::{Graph, NodeId};
use crate::formula::statement::Action;
use crate::games::duel::fight::MAX_STEPS;
use crate::play::builder::{Changes, FighterState};
use crate::play::counters::Mark;
use crate::play::effects::{Choosing, EffectLines};
use crate::rules::tree::Layer;

/// The graph nodes of the result of a contest's round: the rivals' new state, who took it, and whether play is over.
#[derive(Debug, Clone)]
pub(super) struct Round {
    /// How the tests, the endings and the table `next` leave everyone, and then how the round's effects do.
    pub tested: Vec<FighterState>,
    pub after: Vec<FighterState>,
    pub effects: EffectLines,
    /// Where rivals choose: first all at once, for the tests, and then for the effects.
    pub choosings: Vec<Choosing>,
    /// What the tallies of the effects become.
    pub fired: Changes,
    /// Each rival's score in the round. None in a race in which it does not matter who takes a round.
    pub scores: Option<Vec<NodeId>>,
    /// How many rounds each rival must take to win the contest, if it is won that way.
    pub first_to: Option<Vec<i64>>,
    /// Whether a `finish` or an effect can win it.
    pub is_race: bool,
    /// Who took the round: a rival's number from 1, or 0 for nobody. `winner` says so of the whole contest.
    pub taker: NodeId,
    pub winner: NodeId,
    /// 1 if the contest's rules end it here. `is_last` is 1 then too, and also at the limit of rounds.
    pub is_decided: NodeId,
    pub is_last: NodeId,
    /// The first of those or, if the lead decides at the limit of rounds, the second. Best play heeds only this.
    pub ends_play: NodeId,
}

impl Round {
    /// `rivals` is everyone as the round begins, and `limit` the most rounds.
    pub fn bind<'r>(
        binder: &mut Binder<'r>,
        track: &Contestants<'r>,
        rivals: &RivalScopes,
        limit: i64,
        fired: &[NodeId],
    ) -> Self {
        for &who in &rivals.each {
            track.terms.offer_choices(&mut binder[who], true);
        }
        let (has_a_finish, is_alone) = (is_race(binder, rivals), rivals.each.len() == 1);
        let is_race = has_a_finish || is_alone || track.terms.effects.does(Action::Win);
        let first_to: Vec<i64> =
            rivals.each.iter().map(|&who| binder.constant(who, "first_to", 1..=MAX_STEPS)).collect();
        let goes_by_rounds = !is_race || (!is_alone && first_to.iter().any(|&needed| needed > 1));
        let first_to = goes_by_rounds.then_some(first_to);
        let scores = scores(binder, rivals, goes_by_rounds);
        let mut after: Vec<_> = (0..rivals.each.len()).map(|rival| advance(binder, track, rivals, rival)).collect();
        let mut chosen = Choosing::of_all(&binder.choose_together(&rivals.each, false));
        let graph = &mut binder.graph;
        let are_in: Vec<_> = after.iter().map(|standing| graph.not(standing.ending)).collect();
        let taker = alone_highest(graph, &are_in, scores.as_deref().unwrap_or_default());
        let mut enough = Vec::new();
        for (index, standing) in after.iter_mut().enumerate() {
            let takes = graph.is(taker, index as i64 + 1);
            standing.count = graph.apply(Add, standing.count, takes);
            enough.extend(first_to.as_ref().map(|needed| graph.between(standing.count, needed[index], i64::MAX)));
        }
        let mut moment = track.moment(binder, "after the round", 0..after.len(), &after, Some(rivals));
        moment.play_for_all(binder, EffectMoment::AfterRound);
        let (fired, tested, after) = (moment.count(&mut binder.graph, fired), after, moment.states);
        let (is_finished, leader) = finish(binder, track, &after, has_a_finish);
        let graph = &mut binder.graph;
        let enough: Vec<_> =
            enough.into_iter().zip(&after).map(|(has, state)| graph.number_if(state.ending, 0, has)).collect();
        let by_rounds = graph.first_that_holds(&enough);
        let is_spent = graph.is(track.round, limit);
        let (is_cut_short, early_winner) = {
            let verdict = track.terms.mark(graph, &after[0], Mark::Verdict);
            outcome(graph, &after.iter().map(|standing| standing.ending).collect::<Vec<_>>(), verdict)
        };
        let lead_decides = has_a_finish && !is_alone;
        let goes_by_lead = if lead_decides { graph.or(is_finished, is_spent) } else { is_finished };
        let by_lead = graph.only_if(goes_by_lead, leader);
        let of_several = graph.choose(by_rounds, by_rounds, by_lead);
        let winner = graph.choose(is_cut_short, early_winner, of_several);
        let is_decided = graph.any([is_cut_short, by_rounds, is_finished]);
        let (is_last, effects) = (graph.or(is_decided, is_spent), moment.lines);
        let ends_play = if lead_decides { is_last } else { is_decided };
        // A test that nothing reads is not made, and neither are its choices.
        let needed = graph.reached(
            after.iter().flat_map(FighterState::values).chain([winner]).chain(fired.iter().map(|it| it.1)),
            &[],
        );
        let read: Vec<usize> =
            chosen.made.iter().filter(|made| needed.contains(&made.2.value)).map(|made| made.1).collect();
        for (rival, choice, made) in &mut chosen.made {
            made.is_open =
                if read.contains(choice) { graph.and(rivals.are_in[*rival], made.is_open) } else { graph.number(0) };
        }
        let choosings = [vec![chosen], moment.choosings].concat();
        Self {
            tested,
            after,
            effects,
            choosings,
            ends_play,
            fired,
            scores,
            first_to,
            is_race,
            taker,
            winner,
            is_decided,
            is_last,
        }
    }
}

/// 1 if an effect has given a `verdict` or the last rival is out, and the number of who has won then.
pub(super) fn outcome(graph: &mut Graph, endings: &[NodeId], verdict: NodeId) -> (NodeId, NodeId) {
    let are_in: Vec<_> = endings.iter().map(|&ending| graph.not(ending)).collect();
    let (left, survivor) = (graph.sum(are_in.clone()), graph.first_that_holds(&are_in));
    let has_no_rival = graph.between(left, 0, (endings.len() > 1).into());
    let named = graph.apply_number(Max, verdict, 0);
    (graph.or(verdict, has_no_rival), graph.choose(verdict, named, survivor))
}

/// Whether `finish.when` can hold, or `finish.lead` can put one rival ahead of another.
fn is_race(binder: &mut Binder, rivals: &RivalScopes) -> bool {
    let (mut finishes, mut leads) = (None, Vec::new());
    for &who in &rivals.each {
        let (when, lead) = (binder.holds(who, "finish.when"), binder.ranking(who, "finish.lead"));
        finishes = finishes.or((binder.bounds(when).most > 0).then_some(who));
        leads.push(binder.bounds(lead));
    }
    let is_stated = |&who: &ScopeId| binder[who].setting("finish.lead").is_some_and(|it| it.layer != Layer::RuleBook);
    if let Some(who) = finishes.filter(|_| rivals.each.len() > 1 && !rivals.each.iter().any(is_stated)) {
        let problem = binder.about(who, "finish.when", "ends the race, but nothing says who leads it then");
        binder.errors.add(problem.help("say who is ahead, as in finish.lead = \"ground\"; for a draw, set it to 0"));
    }
    finishes.is_some() || leads.into_iter().reduce(Bounds::or).is_some_and(|all| all.only().is_none())
}

/// A race of dice alone needs no skills.
fn scores(binder: &mut Binder, rivals: &RivalScopes, goes_by_rounds: bool) -> Option<Vec<NodeId>> {
    let settings = binder.rules.settings();
    let is_needed = goes_by_rounds || settings.iter().any(|setting| setting.words().any(|word| word == "rounds_won"));
    let is_skilled = |&who: &ScopeId| ["skill", "uses"].iter().any(|key| binder[who].setting(key).is_some());
    let can_score = is_needed || rivals.each.iter().all(is_skilled);
    let scores = can_score.then(|| rivals.each.iter().map(|&who| binder.ranking(who, "score")).collect());
    scores.filter(|_| is_needed)
}

/// A rival's ending and counters after the round. One who was out already stays as he was.
fn advance(binder: &mut Binder, track: &Contestants, rivals: &RivalScopes, rival: usize) -> FighterState {
    let (who, is_in, before) = (rivals.each[rival], rivals.are_in[rival], &rivals.standings[rival]);
    let drops = track.terms.endings.judge(binder, who);
    let next = track.terms.counters.next_values(binder, who, rivals.referee, &before.counters);
    let graph = &mut binder.graph;
    let counters = track.terms.counters.iter().zip(next).zip(&before.counters);
    let counters =
        counters.map(|((counter, next), &now)| if counter.is_shared() { next } else { graph.choose(is_in, next, now) });
    let counters = counters.collect();
    let ending = if track.terms.endings.is_empty() { before.ending } else { graph.choose(is_in, drops, before.ending) };
    FighterState { counters, ending, ..*before }
}

/// On the new values: whether `when` holds for anyone still in, and who alone has the highest `lead`.
fn finish<'r>(
    binder: &mut Binder<'r>,
    track: &Contestants<'r>,
    after: &[FighterState],
    is_race: bool,
) -> (NodeId, NodeId) {
    let mut is_finished = binder.graph.number(0);
    if !is_race {
        return (is_finished, is_finished);
    }
    let rivals = track.rivals(binder, after);
    let mut leads = Vec::new();
    for (&who, &is_in) in rivals.each.iter().zip(&rivals.are_in) {
        let when = binder.holds(who, "finish.when");
        let finishes = binder.graph.and(is_in, when);
        is_finished = binder.graph.or(is_finished, finishes);
        leads.push(binder.ranking(who, "finish.lead"));
    }
    (is_finished, alone_highest(&mut binder.graph, &rivals.are_in, &leads))
}

/// Who alone of those who are in has the highest value, counting from 1, or else 0.
fn alone_highest(graph: &mut Graph, are_in: &[NodeId], values: &[NodeId]) -> NodeId {
    let zero = graph.number(0);
    let (mut best, mut holder, mut is_held) = (zero, zero, zero);
    for ((&is_in, &value), number) in are_in.iter().zip(values).zip(1..) {
        let beats = graph.compare(Comparison::More, value, best);
        let ties = graph.compare(Comparison::Equal, value, best);
        let unbeaten = graph.number_if(ties, 0, holder);
        let of_several = graph.number_if(beats, number, unbeaten);
        let own = graph.number(number);
        let with_him = graph.choose(is_held, of_several, own);
        holder = graph.choose(is_in, with_him, holder);
        let higher = graph.apply(Max, best, value);
        let with_him = graph.choose(is_held, higher, value);
        best = graph.choose(is_in, with_him, best);
        is_held = graph.or(is_held, is_in);
    }
    holder
}
