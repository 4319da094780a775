use proptest::prelude::*;

use super::plan::{Phase, Plan, Route, Watch};
use super::*;
use crate::dice::{DiceModifiers, Explode, PoolQuery};
use crate::error::{Place, Source};
use crate::formula::graph::{DiceTerm, Graph, Node, NodeId};
use crate::formula::tests::{formulas, seeded};
use crate::formula::{Expr, parse};

const WORDS: &[&str] = &["first", "second", "tick", "skill", "luck", "pool"];
const LANES: usize = 70;

/// Turns formulas over `WORDS` into nodes: two slots, the tick, an input and a die that is rolled once. Every `pool`
/// in a step is one roll of 3d6, and every `bursts` one of 2d3!.
pub(super) struct GraphMaker(pub Graph);

impl GraphMaker {
    pub fn text(&mut self, text: &str) -> NodeId {
        match parse(text, &Place::whole(&Source::new("formula", text))) {
            Ok(expr) => self.node(&expr),
            Err(_) => self.0.number(1),
        }
    }

    fn node(&mut self, expr: &Expr) -> NodeId {
        let parts: Vec<NodeId> = expr.operands().into_iter().map(|part| self.node(part)).collect();
        let graph = &mut self.0;
        let mut dice = |name, explode, size: [i64; 2]| {
            let term = DiceTerm { name, modifiers: DiceModifiers { explode, ..Default::default() }, once: false };
            let [count, sides] = size.map(|number| graph.number(number));
            graph.add(Node::Dice { term, count, sides, query: PoolQuery::Sum })
        };
        match expr.word() {
            Some("pool") => dice(u64::MAX, None, [3, 6]),
            Some("bursts") => dice(u64::MAX - 1, Some(Explode::OnTopFace), [2, 3]),
            Some("first") => graph.add(Node::Slot(0)),
            Some("second") => graph.add(Node::Slot(1)),
            Some("tick") => graph.add(Node::Tick),
            Some("skill") => graph.add(Node::Input(0, (-5, 40))),
            Some(_) => graph.die(DiceTerm { name: 0, modifiers: Default::default(), once: true }, 4),
            None => graph
                .combine(expr, &parts, graph.size() as u64, false)
                .unwrap_or_else(|problem| graph.add(Node::Refuse(problem.into()))),
        }
    }
}

/// Two phases that hand play to each other, by random rules.
pub(super) fn plans(wild: bool) -> impl Strategy<Value = (Vec<String>, Plan)> {
    let starts = prop::collection::vec(formulas(&["skill", "luck"], false), 2);
    (starts, prop::collection::vec(formulas(WORDS, wild), 6)).prop_map(|(starts, rules)| {
        let mut maker = GraphMaker(Graph::default());
        let slots = starts.iter().map(|start| maker.text(start)).collect();
        let phases = [0, 1].map(|phase| Phase {
            sets: vec![(phase, maker.text(&rules[phase]))],
            route: maker.text(&format!("mod({}, 3)", rules[2 + phase])),
            routes: vec![Route::Next(1 - phase), Route::End, if phase == 0 { Route::Now(1) } else { Route::Next(1) }],
        });
        let outputs = [&rules[4], &rules[5], "tick", "first"].map(|text| maker.text(text)).into();
        let watch = Some(Watch { slot: 1, ticks: vec![1, 3] });
        (
            [starts, rules].concat(),
            Plan { graph: maker.0, slots, phases: phases.into(), limit: 4, outputs, watch, ..Plan::default() },
        )
    })
}

/// The outputs in each lane, or the cause of the first fault.
fn play(evaluator: &Evaluator, engine: Engine) -> Result<Vec<Vec<i64>>, String> {
    let skills: Vec<i64> = (0..LANES as i64).map(|lane| lane % 46 - 5).collect();
    let inputs = [Values::Long(&skills)];
    let lanes = Lanes::new(LANES, Keys::Trials { seed: 1, first: 0 }, &inputs);
    let mut outputs = Vec::new();
    evaluator.collect(engine, lanes, &mut outputs).map(|()| outputs).map_err(|problem| problem.cause)
}

fn agrees_within_bounds(plan: Plan) -> Result<(), TestCaseError> {
    let evaluator = Evaluator::new(plan);
    let plain = play(&evaluator, Engine::Scalar);
    for engine in Engine::available().into_iter().skip(1) {
        prop_assert_eq!(&play(&evaluator, engine), &plain, "{:?}", engine);
    }
    for (values, bounds) in plain.iter().flatten().zip(evaluator.bounds()) {
        prop_assert!(values.iter().all(|&value| bounds.holds(value)), "{values:?} pass {bounds:?}");
    }
    Ok(())
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn columns_agree_with_the_plain_evaluator_on_a_formula(text in formulas(&["skill", "luck", "pool"], true)) {
        let mut maker = GraphMaker(Graph::default());
        let output = maker.text(&text);
        agrees_within_bounds(Plan::step(maker.0, vec![output]))?;
    }

    #[test]
    fn columns_agree_with_the_plain_evaluator_on_whole_trials((_, plan) in prop_oneof![plans(false), plans(true)]) {
        agrees_within_bounds(plan)?;
    }

    #[test]
    fn columns_agree_with_the_plain_evaluator_where_a_counter_passes_each_guess(
        [start, step, mark] in prop::array::uniform3(prop::sample::select(
            &[0, 1, -1, 249, 255, -300, 900, 4_001, -31_000, 33_000, 5_000_000, -3_000_000_000_i64][..],
        )),
        next in prop::sample::select(&["first + STEP", "first + 1d3 * STEP", "1d3 * STEP", "min(first + STEP, MARK)"][..]),
        read in prop::sample::select(&["first", "first > MARK", "first / 1000", "max(first, MARK)"][..]),
    ) {
        let mut maker = GraphMaker(Graph::default());
        let [start, next, read, route] = [&format!("({start})"), next, read, "0"]
            .map(|text| maker.text(&text.replace("STEP", &format!("({step})")).replace("MARK", &format!("({mark})"))));
        let phases = vec![Phase { sets: vec![(0, next)], route, routes: vec![Route::Next(0)] }];
        let plan = Plan { graph: maker.0, slots: vec![start], phases, limit: 3, outputs: vec![read], ..Plan::default() };
        agrees_within_bounds(plan)?;
    }
}
