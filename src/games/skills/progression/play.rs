//! The order of play of `progression`. All characters share the dice.

use std::ops::Range;

use super::costs::{MAX_LEVEL, cost};
use super::metrics::{SKILL, TALENT};
use super::talents::{self, Talent};
use crate::bind::{Binder, Scope, ScopeId};
use crate::dice::Comparison;
use crate::error::Result;
use crate::eval::plan::{Plan, Route, Watch};
use crate::eval::{Bounds, Evaluator};
use crate::formula::Arithmetic;
use crate::formula::graph::{Graph, NodeId};
use crate::games::duel::fight::MAX_STEPS;
use crate::games::duel::fighters::{self, Fighter};
use crate::games::skills::character::{Attempt, character, check};
use crate::play::builder::{Changes, PlanBuilder};
use crate::play::game::Game;
use crate::play::planned::PlannedGame;
use crate::play::routes::{Exits, PhaseName};
use crate::play::script::{Scene, scene};
use crate::rules::Rules;
use crate::stats::schema::CurveSource;
use crate::words::{counted, listed, spoken};

/// The most points on a curve, beside its first.
const POINTS: u32 = 50;
const TEST: PhaseName = PhaseName::new("test");

pub(super) fn build(rules: &Rules) -> Result<Box<dyn Game>> {
    let (mut binder, mut game) = (Binder::new(rules), PlannedGame::default());
    let fighters = fighters::fighters(&mut binder)?;
    let talents = talents::all(&mut binder, &fighters);
    for fighter in &fighters {
        add(&mut game, &mut binder, fighter, &talents);
    }
    game.finish(binder)
}

fn add<'r>(game: &mut PlannedGame, binder: &mut Binder<'r>, fighter: &Fighter<'r>, talents: &[Talent<'r>]) {
    let (name, scope) = (&fighter.case.name, character(binder, fighter, &["progression", "test"]));
    let (start, mut builder) = (binder.enter(scope), PlanBuilder::default());
    let tests = binder.constant(start, "tests", 0..=MAX_STEPS) as u32;
    let [first, most] = ["skill", "max_skill"].map(|key| binder.within(start, key, -MAX_LEVEL..=MAX_LEVEL));
    let (levels, reach) = levels(&binder.graph, first, most);
    let skill = builder.slot(&mut binder.graph, first);
    let scope = at_level(binder, start, fighter, skill);
    let [now, end] = [scope.clone(), scope].map(|scope| binder.enter(scope));
    let cost = cost(binder, [start, now], skill, levels);
    let (lesson, changes) = TestOutcome::bind(binder, now, &mut builder, [skill, most, cost]);

    // This changes no value, but tells the solver how little the careers that it prunes can matter.
    let bounded = binder.graph.clamp(skill, reach.least, reach.most);
    game.mean_with_column(SKILL.of(name), &[bounded]).headline();
    let held = talents::held(binder, end, talents);
    for (talent, &has) in talents.iter().zip(&held) {
        game.share_with_column(TALENT.of_pair(talent.name, name), has);
    }
    game.own_metrics(binder, end, name);
    let watch = Watch { slot: builder.index_of(skill), ticks: curve(game, name, first, tests) };
    check(binder, now, fighter);

    let talents = talents.iter().map(|talent| spoken(talent.name)).zip(held).collect();
    // One who makes no tests takes a step in which nothing happens.
    let changes = if tests == 0 { Vec::new() } else { changes };
    builder.phase(TEST, changes, Exits::new(&mut binder.graph, &[], Route::Next(TEST)), lesson.scene(skill));
    let opening = scene(move |telling| {
        let first = telling.value(first);
        telling.say(0, format!("{} begins at skill {first}.", telling.names[0]));
    });
    let graph = binder.take_graph([builder.roots(), game.outputs()].concat());
    let plan = Plan { watch: Some(watch), ..builder.plan(graph, tests.max(1), game.outputs()) };
    game.add(plan, builder.script(opening, outcome(tests, skill, talents)), vec![name.clone()]);
}

/// The levels that he may have to leave, and those at which he may end.
fn levels(graph: &Graph, first: NodeId, most: NodeId) -> (Range<i64>, Bounds) {
    let ends = Evaluator::new(Plan::step(graph.clone(), vec![first, most]));
    let [first, most] = [0, 1].map(|end| ends.bounds()[end].cut_to(Bounds::around_zero(MAX_LEVEL)));
    (first.least..most.most, Bounds::new(first.least, first.most.max(most.most)))
}

/// The character once he has this skill, which the one that he `uses` keeps up with.
fn at_level<'r>(binder: &mut Binder<'r>, start: ScopeId, fighter: &Fighter<'r>, skill: NodeId) -> Scope<'r> {
    let mut scope = binder[start].clone();
    let used = scope.setting("uses").map(|uses| talents::skill_named(uses, std::slice::from_ref(fighter)));
    for name in used.and_then(|used| binder.errors.keep(used)).into_iter().chain(["skill"]) {
        scope.keyed_fact(name, skill);
    }
    scope
}

/// Adds his curve, and gives the tests after which it looks at his skill.
fn curve(game: &mut PlannedGame, name: &str, first: NodeId, tests: u32) -> Vec<u32> {
    let stride = tests.div_ceil(POINTS).max(1);
    let ticks: Vec<u32> = (1..=tests.div_ceil(stride)).map(|point| tests.min(point * stride)).collect();
    let mut points = vec![(0, game.count(first))];
    points.extend(ticks.iter().map(|&tick| (tick.into(), *game.watched.push_mut(game.schema.counter()))));
    game.schema.curves.push(CurveSource::Means { name: name.to_owned(), points });
    ticks
}

/// The nodes of one test of a progression: the XP that it gives, and whether his skill rises.
struct TestOutcome {
    attempt: Attempt,
    xp: NodeId,
    /// His XP in hand, including this test's, to set against the next level's `cost`.
    earned: NodeId,
    cost: NodeId,
    /// 1 if he is still below `max_skill`.
    learns: NodeId,
    rises: NodeId,
}

impl TestOutcome {
    fn bind(
        binder: &mut Binder,
        who: ScopeId,
        builder: &mut PlanBuilder,
        [skill, most, cost]: [NodeId; 3],
    ) -> (Self, Changes) {
        let zero = binder.graph.number(0);
        let [saved, most] = [zero, most].map(|start| builder.slot(&mut binder.graph, start));
        let (xp, keeps_surplus) = (binder.number(who, "xp"), binder.holds(who, "keeps_surplus"));
        let graph = &mut binder.graph;
        let (learns, earned) = (graph.compare(Comparison::Less, skill, most), graph.apply(Arithmetic::Add, saved, xp));
        let enough = graph.compare(Comparison::AtLeast, earned, cost);
        let (rises, surplus) = (graph.and(learns, enough), graph.apply(Arithmetic::Subtract, earned, cost));
        let carried = graph.choose(keeps_surplus, surplus, zero);
        let left = graph.choose(enough, carried, earned);
        let changes =
            vec![(saved, graph.choose(learns, left, zero)), (skill, graph.apply(Arithmetic::Add, skill, rises))];
        (Self { attempt: Attempt::new(binder, who), xp, earned, cost, learns, rises }, changes)
    }

    fn scene(self, skill: NodeId) -> Scene {
        scene(move |telling| {
            if telling.walker.needed(self.learns) != Some(1) {
                return telling.skip_rolls();
            }
            let [skill, xp, earned, cost, rises] =
                [skill, self.xp, self.earned, self.cost, self.rises].map(|id| telling.value(id));
            let test = self.attempt.tell(telling.walker).map_or(String::new(), |test| format!(" {test}, and"));
            let rise = if rises == 0 { String::new() } else { format!(" His skill rises to {}.", skill + 1) };
            let (number, name) = (telling.walker.tick(), telling.names[0]);
            telling.say(1, format!("Test {number}: {name}{test} gains {xp} XP, which makes {earned} of {cost}.{rise}"));
        })
    }
}

/// Each talent has its name, and whether he has it.
fn outcome(tests: u32, skill: NodeId, talents: Vec<(String, NodeId)>) -> Scene {
    scene(move |telling| {
        let held: Vec<&String> = talents.iter().filter(|(_, has)| telling.value(*has) == 1).map(|it| &it.0).collect();
        let talents = match held.len() {
            0 => String::new(),
            1 => format!(", and the talent {}", held[0]),
            _ => format!(", and the talents {}", listed(&held)),
        };
        let (skill, tests) = (telling.value(skill), counted(tests.into(), "test"));
        telling.say(0, format!("After {tests} {} has skill {skill}{talents}.", telling.names[0]));
    })
}
