//! The rolls of the one who is not attacking. He has a `roll` and a `part` too, which a house rule seldom means.

use rustc_hash::FxHashSet;

use super::terms::{FightTerms, STRIKE};
use crate::bind::{Binder, ScopeId};
use crate::error::Problem;
use crate::formula::Arithmetic;
use crate::formula::graph::{Node, NodeId, Origin};
use crate::play::builder::FighterState;

/// Refuses endings and counters that would let a man fumble while he defends. The attacker is first in both pairs.
pub(super) fn check(
    binder: &mut Binder,
    terms: &FightTerms,
    [attacker, defender]: [ScopeId; 2],
    after: [&FighterState; 2],
) {
    let roles = [attacker, defender].map(|who| binder.peek(who, "attacking"));
    let blow: Vec<NodeId> = STRIKE.iter().filter_map(|rule| binder.peek(attacker, rule)).collect();
    for (word, of_his_foe) in [("roll", "foe.roll"), ("part", "")] {
        let Some(value) = binder.peek(defender, word) else { continue };
        let graph = &binder.graph;
        let is_his_die = |&id: &NodeId| {
            let is_his = |origin: &Origin| &*origin.word == word && origin.side == binder[defender].side;
            matches!(graph[id], Node::Dice { .. }) && graph.origin(id).is_some_and(is_his)
        };
        let dice: Vec<NodeId> = graph.reached([value], &[]).into_iter().filter(is_his_die).collect();
        // If the blow hangs on it, as on a parry, then he does roll.
        if dice.is_empty() || blow.iter().any(|&rule| reader(binder, rule, &dice, &[]).is_some()) {
            continue;
        }
        let sides = [(defender, after[1]), (attacker, after[0])];
        for (who, after) in &sides[..if word == "roll" { 2 } else { 1 }] {
            let counters = terms.counters.iter().zip(&after.counters);
            let counters = counters.map(|(counter, &value)| (format!("next.{}", counter.name), value));
            for (key, value) in counters.chain([("endings".to_owned(), after.ending)]) {
                let Some(origin) = reader(binder, value, &dice, &roles) else { continue };
                let what =
                    format!("reads the `{word}` of a man who is not attacking, and so would hold as he defends too");
                let problem = match origin {
                    Some(origin) => Problem::new(format!("`{}` {what}", origin.rule)).at(&origin.place),
                    None => binder.about(*who, &key, &what),
                };
                let help = format!(
                    "for his own attack, write `attacking and …`, or `if(attacking, …, 0)`; for the attack on him, \
                     `not attacking and` with `foe.{word}`; for a roll of his own as he defends, `not attacking and …`"
                );
                binder.refuse_unless_read(of_his_foe, problem.help(help));
            }
        }
    }
}

/// If `value` can depend on one of `dice`: the part of a formula that reads it, where that is known.
/// A choice that one of `roles` settles has taken sides on purpose, and is passed over.
fn reader(binder: &mut Binder, value: NodeId, dice: &[NodeId], roles: &[Option<NodeId>]) -> Option<Option<Origin>> {
    let Binder { graph, ranges, .. } = binder;
    let die = graph.origin(dice[0])?;
    let (mut waiting, mut seen) = (vec![(value, None)], FxHashSet::default());
    while let Some((id, above)) = waiting.pop() {
        if dice.contains(&id) {
            return Some(above.and_then(|above| graph.origin(above).cloned()));
        }
        if !seen.insert(id) {
            continue;
        }
        let is_choice = matches!(graph[id], Node::If(..) | Node::Arithmetic(Arithmetic::Multiply, ..));
        let mut is_role = |part: NodeId| {
            ranges.of(graph, part).only().is_some()
                && graph.reached([part], &[]).into_iter().any(|read| roles.contains(&Some(read)))
        };
        if is_choice && !roles.is_empty() && graph[id].parts().into_iter().any(&mut is_role) {
            continue;
        }
        let above = Some(id).filter(|&id| graph.origin(id).is_some_and(|origin| origin.word != die.word)).or(above);
        waiting.extend(ranges.live_parts(graph, id).into_iter().map(|part| (part, above)));
    }
    None
}
