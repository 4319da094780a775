//! What a fight keeps track of, whoever fights it.

use std::ops::Deref;

use indexmap::{IndexMap, IndexSet};

use super::choices;
use crate::bind::{Binder, EffectMoment, Scope, ScopeId, ScopeType};
use crate::error::{Place, Problem};
use crate::formula::Arithmetic;
use crate::formula::graph::{Graph, NodeId};
use crate::formula::statement::Action;
use crate::play::builder::FighterState;
use crate::play::cast::named;
use crate::play::counters::{Counters, Mark};
use crate::play::effects::{CastTerms, MomentPlay, Stage};
use crate::play::endings::Endings;
use crate::play::outcome_warning::OutcomeWarning;
use crate::rules::tree::{Entry, Layer, Value};
use crate::stats::schema::CounterId;

/// The limit on any count of attacks, tests, retries or bids.
pub(crate) const MAX_STEPS: i64 = 1_000_000;
/// The limit on endings, and on reasons to skip.
pub(super) const MAX_ENDINGS: usize = 1000;
/// The counter of what a side has lost, which starts from its wounds.
pub(super) const LOST: &str = "lost";
/// The fact that an attack is one that an effect handed out.
pub(crate) const OUT_OF_TURN: &str = "out_of_turn";
/// So many such attacks in a row are taken to go on for ever.
const LONGEST_RUN: i64 = 300;
/// The rules that are 0 for one who does not strike.
pub(super) const STRIKE: &[&str] = &["hit", "critical", "damage", "backlash"];

/// What a fight keeps track of, whoever fights it: its endings, counters, choices, reasons to skip and limit.
#[derive(Debug, Clone)]
pub(crate) struct FightTerms {
    pub cast: CastTerms,
    /// Where each ending of a table was added, if a user added it. Those of effects follow them.
    added: Vec<Option<Place>>,
    /// The most attacks that a fight may last, as set by `limit_key`.
    pub(super) limit: u32,
    limit_key: &'static str,
    limit_place: Option<Place>,
}

impl Deref for FightTerms {
    type Target = CastTerms;

    fn deref(&self) -> &CastTerms {
        &self.cast
    }
}

impl FightTerms {
    /// `limit` is the key that bounds the fight, and the attacks that it allows.
    pub fn new<'r>(binder: &mut Binder<'r>, scopes: &[Scope<'r>], (limit_key, limit): (&'static str, u32)) -> Self {
        let [endings, skips] = [("endings", "endings"), ("skips", "reasons to skip")].map(|(path, noun)| {
            let mut all: IndexMap<&str, &Entry> = IndexMap::new();
            for (key, entry) in scopes.iter().flat_map(|scope| scope.entries(path)) {
                all.entry(key).or_insert(entry);
            }
            if let Some((_, entry)) = all.get_index(MAX_ENDINGS) {
                let problem = Problem::new(format!("there are more {noun} than the limit of 1,000")).at(entry.key());
                binder.errors.add(problem.help("join some of them with `or`"));
                all.truncate(MAX_ENDINGS);
            }
            all
        });
        let added = endings.values().map(|entry| {
            let removed = entry.setting().is_some_and(|setting| matches!(setting.value, Value::Truth(false)));
            (!entry.is_printed() && !removed).then(|| entry.key().clone())
        });
        let (table, shared_table) = match scopes[0].scope_type {
            ScopeType::Army => ("battle", "battle.shared"),
            _ => ("duel", "duel.shared"),
        };
        let effects = binder.find_effects(scopes, table);
        let mut counters = Counters::new(binder, scopes, &effects, shared_table, &[]);
        counters.add_marks(Mark::needed_by(&effects));
        let passes = effects.all.iter().filter(|effect| effect.does(Action::Pass)).map(|effect| effect.name.as_str());
        let skips: IndexSet<&str> = passes.chain(skips.into_keys()).collect();
        let skips = skips.into_iter().map(str::to_owned).collect();
        let names = Endings::new(binder, endings.keys().map(|&name| name.to_owned()).collect(), &effects, |_| true);
        let set = scopes[0].played.iter().find_map(|table| table.setting(limit_key));
        Self {
            added: added.collect(),
            cast: CastTerms {
                choices: choices::declare(binder, &scopes[0], table, &counters),
                is_solved: false,
                counters,
                endings: names,
                effects,
                skips,
                falls: crate::play::story::falling,
                rises: "is back on his feet",
            },
            limit,
            limit_key,
            limit_place: set.filter(|setting| setting.layer != Layer::RuleBook).map(|setting| setting.place.clone()),
        }
    }

    /// Everyone before the first attack, where each counter is what it starts at. `enter` enters them all, and links
    /// them to each other.
    pub fn start<'r>(
        &self,
        binder: &mut Binder<'r>,
        mut scopes: Vec<Scope<'r>>,
        mut enter: impl FnMut(&mut Binder<'r>, Vec<Scope<'r>>) -> Vec<ScopeId>,
    ) -> Vec<ScopeId> {
        let zero = binder.graph.number(0);
        for scope in &mut scopes {
            self.counters.start(scope);
            scope.counter(LOST, zero);
            self.bind_facts(&mut binder.graph, scope, zero, zero, false);
            scope.offer("ending", self.endings.named(&mut binder.graph, zero));
        }
        let mut enter = |binder: &mut Binder<'r>, scopes: Vec<Scope<'r>>| {
            let all = enter(binder, scopes);
            self.counters.start_shared(binder, all[0], &all);
            all
        };
        let unhurt = enter(binder, scopes.clone());
        for (scope, who) in scopes.iter_mut().zip(unhurt) {
            scope.counter(LOST, lost_at_the_start(binder, who));
        }
        enter(binder, scopes)
    }

    /// Tells him how he stands in one step. For one who is not attacking, nothing comes of an attack.
    pub fn stand(
        &self,
        graph: &mut Graph,
        scope: &mut Scope,
        standing: &FighterState,
        attacks: NodeId,
        attacking: bool,
    ) {
        self.counters.hand(scope, &standing.counters);
        self.bind_facts(graph, scope, standing.count, attacks, attacking);
        scope.offer("ending", self.endings.named(graph, standing.ending));
    }

    /// Both sides in one step.
    pub fn enter<'r>(
        &self,
        binder: &mut Binder<'r>,
        mut scopes: [Scope<'r>; 2],
        sides: &[FighterState; 2],
        attacks: NodeId,
        attacking: [bool; 2],
    ) -> [ScopeId; 2] {
        for (side, scope) in scopes.iter_mut().enumerate() {
            scope.side = side;
            self.stand(&mut binder.graph, scope, &sides[side], attacks, attacking[side]);
            self.offer_choices(scope, attacking.contains(&true));
        }
        let pair = binder.enter_pair(scopes);
        self.counters.share(binder, pair[usize::from(attacking == [false, true])], &sides[0].counters, &pair);
        pair
    }

    /// Both sides when it is over.
    pub fn aftermath<'r>(
        &self,
        binder: &mut Binder<'r>,
        scopes: [Scope<'r>; 2],
        sides: &[FighterState; 2],
        attacks: NodeId,
    ) -> [ScopeId; 2] {
        let pair = self.enter(binder, scopes, sides, attacks, [false; 2]);
        for (side, who) in pair.into_iter().enumerate() {
            bind_outcome(binder, who, &self.endings, sides[side].ending, sides[1 - side].ending);
        }
        pair
    }

    fn bind_facts(&self, graph: &mut Graph, scope: &mut Scope, turn: NodeId, attacks: NodeId, attacking: bool) {
        scope.fact("attacking", graph.number(attacking.into()));
        scope.fact("attacks", attacks);
        scope.offer(OUT_OF_TURN, graph.number(0));
        scope.fact("turn", if attacking { graph.apply_number(Arithmetic::Add, turn, 1) } else { turn });
        scope.skips = self.skips.clone().into();
        scope.forgone = STRIKE;
        self.offer_choices(scope, false);
        for idle in STRIKE.iter().filter(|_| !attacking) {
            scope.keyed_fact(idle, graph.number(0));
        }
    }

    /// The effects of a moment of the fight.
    pub fn moment<'a, 'r>(
        &'a self,
        binder: &mut Binder,
        stage: Stage<'r>,
        states: Vec<FighterState>,
        name: &str,
    ) -> MomentPlay<'a, 'r> {
        let mut moment = MomentPlay::new(binder, self, stage, states, name);
        moment.lost = self.counters.iter().position(|counter| counter.name == LOST);
        moment
    }

    /// Tells a man whose turn begins that it is his, and which.
    pub fn begin_turn(&self, graph: &mut Graph, scope: &mut Scope, state: &mut FighterState) {
        scope.fact("attacking", graph.number(1));
        scope.fact("turn", graph.apply_number(Arithmetic::Add, state.count, 1));
        self.set_mark(state, Mark::Passing, graph.number(0));
    }

    /// A count of the attacks out of turn in a row, after one more. Play refuses a run without end.
    pub fn one_more_strike(&self, graph: &mut Graph, run: NodeId) -> NodeId {
        let mut strikes = self.effects.statements().filter(|(_, statement)| statement.does(Action::Strike));
        let place = strikes
            .clone()
            .find(|it| it.0.at == EffectMoment::AfterAttack)
            .or(strikes.next())
            .map(|it| it.1.place.clone());
        let problem =
            Problem::new(format!("effects hand out attacks for ever: {LONGEST_RUN} in a row were out of turn"));
        let help =
            "let its `when` stop holding; to keep an attack out of turn from bringing one more, add `not out_of_turn`";
        let more = graph.apply_number(Arithmetic::Add, run, 1);
        graph.require(more, 0, LONGEST_RUN, Problem { place, ..problem }.help(help))
    }

    /// The value of [`FighterState::ending`] for one who is killed. Nobody has it if there is no such ending.
    pub fn killed(&self) -> i64 {
        self.endings.labels().position(|ending| ending == "killed").map_or(-1, |killed| killed as i64)
    }

    /// What to warn of, given counters of the fights that were capped, of all fights, and of each ending.
    pub fn outcome_warnings(
        &self,
        capped: CounterId,
        fights: Option<CounterId>,
        endings: &[CounterId],
    ) -> Vec<OutcomeWarning> {
        let added = self.endings.iter().zip(&self.added).zip(endings);
        let unseen = added.filter_map(|((ending, place), &seen)| {
            Some(OutcomeWarning::Unseen { seen, ending: ending.clone(), place: place.clone()? })
        });
        let capped =
            OutcomeWarning::Capped { capped, fights, key: self.limit_key.into(), place: self.limit_place.clone() };
        unseen.chain([capped]).collect()
    }

    pub fn is_added(&self, ending: usize) -> bool {
        self.added.get(ending).is_none_or(Option::is_some)
    }
}

fn lost_at_the_start(binder: &mut Binder, who: ScopeId) -> NodeId {
    if binder[who].scope_type == ScopeType::Army {
        let points = binder.within(who, "unit_points", 1..=i64::MAX);
        let zero = binder.graph.number(0);
        return binder.graph.choose(points, zero, zero);
    }
    let start = binder.enter_within(who, "duel_start");
    for (key, range) in [("health", 1..=i64::MAX), ("starting_wounds", 0..=99)] {
        let checked = binder.within(who, key, range);
        binder[start].keyed_fact(key, checked);
    }
    binder.number(start, "lost")
}

/// Refuses his keys and counters whose names mean something else to him.
pub(crate) fn check_names(binder: &mut Binder, who: ScopeId) {
    binder.check_keys(who);
    for (name, entry) in binder[who].entries("next") {
        binder.check_counter(who, name, entry);
    }
}

/// Gives him the facts `ending` and `won`, from how he and his foe stand.
pub(crate) fn bind_outcome(binder: &mut Binder, who: ScopeId, endings: &[String], own: NodeId, foes: NodeId) {
    let ending = named(binder, "an ending", own, std::iter::once("none").chain(endings.iter().map(String::as_str)));
    let fell = binder.graph.holds(foes);
    let won = binder.graph.number_if(own, 0, fell);
    binder[who].fact("ending", ending);
    binder[who].fact("won", won);
}
