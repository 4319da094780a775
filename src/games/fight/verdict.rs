//! The metrics of a fight between two who have names: a duel or a battle.

use super::Fight;
use crate::dice::Comparison;
use crate::error::Result;
use crate::formula::Arithmetic;
use crate::formula::graph::{Graph, Id};
use crate::games::bind::{Binder, MOST_METRIC};
use crate::games::game::Game;
use crate::games::planned::{Outputs, Planned, Use};
use crate::games::rows::Column;
use crate::stats::sheet::{Figure, Tail, Trace};

/// The game of one fight. `more` gives each side's further metrics, which come after its wounds.
pub(crate) fn game<'r>(
    mut binder: Binder<'r>,
    fight: &Fight<'r>,
    names: [&str; 2],
    mut more: impl FnMut(&mut Planned, &mut Outputs, &mut Binder<'r>, usize),
) -> Result<Box<dyn Game>> {
    let (mut game, mut outputs) = (Planned::default(), Outputs::default());
    let wins = fight.ends.map(|who| binder.number(who, "won"));
    outcome(&mut game, &mut outputs, &mut binder.graph, fight, names, wins);
    for (side, name) in names.into_iter().enumerate() {
        let wounds = binder.within(fight.ends[side], "wounds", -MOST_METRIC..=MOST_METRIC);
        game.mean(&mut outputs, format!("wounds.{name}"), wounds).tail = Tail::Percent;
        game.column(&mut outputs, Column::number(format!("wounds.{name}")), wounds);
        game.column(
            &mut outputs,
            Column::named(format!("ending.{name}"), fight.terms.labels()),
            fight.sides[side].ending,
        );
        more(&mut game, &mut outputs, &mut binder, side);
        game.own_metrics(&mut outputs, &mut binder, fight.ends[side], name);

        let (histogram, never) = (game.sheet.histogram(), binder.graph.number(0));
        outputs.add(binder.graph.choose(fight.sides[side].ending, fight.tick, never), Use::Histogram(histogram));
        game.sheet.curves.push(Trace::Standing { name: name.to_owned(), histogram });
    }
    let graph = binder.take_graph(fight.roots().into_iter().chain(outputs.nodes.clone()));
    let (teller, names) = (fight.teller.clone(), names.map(str::to_owned));
    let plan = fight.plan(graph, outputs.nodes.clone());
    game.add(
        plan,
        outputs,
        Box::new(move |stage, walker, story| teller.tell([&names[0], &names[1]], 0, stage, walker, story)),
    );
    game.finish(binder)
}

/// Who won, and how.
fn outcome(
    game: &mut Planned,
    outputs: &mut Outputs,
    graph: &mut Graph,
    fight: &Fight,
    names: [&str; 2],
    wins: [Id; 2],
) {
    let second = graph.apply_number(Arithmetic::Multiply, wins[1], 2);
    let winner = graph.number_if(wins[0], 1, second);
    for (name, won) in names.into_iter().zip(wins) {
        game.share(outputs, format!("win_rate.{name}"), won).headline();
    }
    game.share(outputs, "draw_rate".into(), graph.not(winner));
    game.mean(outputs, "attacks".into(), fight.tick);
    let leader_won = graph.compare(Comparison::Equal, fight.first, winner);
    game.share(outputs, "first_strike_win_rate".into(), graph.and(winner, leader_won));

    let mut endings = Vec::new();
    for (index, name) in fight.terms.endings.iter().enumerate() {
        let seen = *endings.push_mut(game.count(outputs, fight.ended_by(graph, index)));
        game.sheet.add(format!("ending.{name}"), Figure::Share(seen));
    }
    let capped = game.count(outputs, fight.capped(graph));
    game.doubts = fight.terms.doubts(capped, None, &endings);

    let sides = || ["none"].into_iter().chain(names);
    let ending = graph.choose(fight.sides[0].ending, fight.sides[0].ending, fight.sides[1].ending);
    game.column(outputs, Column::named("winner", sides()), winner);
    game.column(outputs, Column::named("ending", fight.terms.labels()), ending);
    game.column(outputs, Column::number("attacks"), fight.tick);
    game.column(outputs, Column::named("first_strike", sides()), fight.first);
}

impl Fight<'_> {
    /// 1 if anyone fell by the ending with this index.
    pub fn ended_by(&self, graph: &mut Graph, index: usize) -> Id {
        let [a, b] = self.sides.each_ref().map(|side| graph.is(side.ending, index as i64 + 1));
        graph.or(a, b)
    }
}
