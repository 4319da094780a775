//! Steps over a small population, whose results are plain arithmetic.

use super::*;
use crate::eval::plan::Plan;
use crate::eval::{Bounds, Engine};
use crate::formula::Arithmetic;
use crate::formula::graph::{Graph, NodeId};

const ANY: Bounds = Bounds::around_zero(i64::MAX);

/// Five trials of three groups, in which group `g` has `g + 1` members. A member's worth is his seat.
fn populated(engine: Engine) -> (Population, Field, Field) {
    let mut fields = FieldList::new(&[]);
    let worth = fields.add(Level::Member);
    let fund = fields.add(Level::Group);
    let mut population = Population::new(&fields, 3, 1, 0..5, engine);
    population.reserve(3);
    for group in 0..15 {
        for _ in 0..=group / 5 {
            let seat = population.admit(group);
            population.set(worth, seat, seat.into());
        }
    }
    (population, worth, fund)
}

fn step(rules: impl FnOnce(&mut Graph, &mut StepDraft) -> Vec<NodeId>) -> Step {
    let (mut graph, mut draft) = Default::default();
    let answers = rules(&mut graph, &mut draft);
    ClosedDraft { graph, draft, answers }.finish(Plan::step, |_| unreachable!())
}

#[test]
fn a_masked_lane_changes_nothing_and_meets_no_fault() {
    for engine in Engine::available() {
        let (mut population, worth, _) = populated(engine);
        let divide = step(|graph, draft| {
            let own = draft.get(graph, worth, 0, ANY);
            let million = graph.number(1_000_000);
            draft.set(worth, 0, graph.apply(Arithmetic::Divide, million, own));
            vec![own]
        });
        let mut mask = population.present();
        assert!(divide.run(&mut population, LaneSet::under(&mask, 0)).is_err());
        mask.clear(0);
        mask.clear(7);
        let [answers] = divide.ask(&mut population, LaneSet::under(&mask, 0)).unwrap();
        assert_eq!([0, 2, 7, 15].map(|seat| population.at(worth, seat)), [0, 500_000, 7, 0]);
        assert_eq!([2, 7].map(|seat| answers.at(seat)), [2, 0]);
    }
}

#[test]
fn encounters_add_to_their_groups_past_16_bits_and_count_once() {
    for engine in Engine::available() {
        let (mut population, worth, fund) = populated(engine);
        population.set(fund, 10, 32_760);
        let pay = step(|graph, draft| {
            let before = draft.get(graph, fund, 0, ANY);
            let foes = draft.get(graph, worth, 1, ANY);
            draft.add(graph, fund, 0, before, foes);
            Vec::new()
        });
        pay.run(&mut population, LaneSet::encounters([&[10, 25, 40, 1], &[5, 20, 0, 6]], LaneDice::Own(0))).unwrap();
        assert_eq!([10, 1, 2].map(|group| population.at(fund, group)), [32_785, 6, 0]);
    }
}

#[test]
fn a_vacated_place_is_the_next_to_be_taken_and_no_seat_moves() {
    let (mut population, worth, _) = populated(Engine::Baseline);
    population.dismiss(&[25]);
    population.reserve(5);
    assert_eq!([population.admit_each(&[10])[0], population.admit(10)], [25, 55]);
    assert_eq!(population.at(worth, 40), 40);
}
