//! A ranking of a large fixed cast, such as `count(foes, ground > my.ground)`, answered for all its askers by one sort.

use super::names::ValueType;
use super::shared_look::{Share, joined};
use crate::formula::graph::{Graph, NodeId};
use crate::formula::sorting::exchanges;
use crate::formula::{Arithmetic, Function, GroupExpr, Ranking};

/// An exchange of the sort costs about as much as trying so many pairs.
const PAIRS_IN_AN_EXCHANGE: usize = 3;

/// A look that reads `my.`, with how many have asked it.
pub(super) struct RankedLook {
    pub look: GroupExpr,
    pub askers: usize,
    /// Each member's, once they are sorted.
    pub standings: Option<(Vec<Standing>, ValueType)>,
}

/// What a look comes to for one of the cast.
#[derive(Clone, Copy)]
pub(super) struct Standing {
    pub among_all: NodeId,
    /// The same without himself, where the sort can tell.
    pub among_others: Option<NodeId>,
}

/// A member, or the mark of an asker. Its `cases` are what it gives to a mark above its key, at it, and below it.
#[derive(Clone, Copy)]
struct Entry {
    key: NodeId,
    cases: [Share; 3],
}

/// Each member's standing, from his ranking of a value and whether it counts. None if pairs are cheaper to try.
pub(super) fn standings(graph: &mut Graph, function: Function, rankings: &[Ranking]) -> Option<Vec<Standing>> {
    let (is_sum, zero) = (!matches!(function, Function::Highest | Function::Lowest), graph.number(0));
    let mut entries = Vec::new();
    for Ranking { key, cases, .. } in rankings {
        // A sum need not know whether anyone counts.
        let share = |case: &Vec<NodeId>| (if is_sum { zero } else { case[1] }, graph.only_if(case[1], case[0]));
        entries.push(Entry { key: *key, cases: cases.each_ref().map(share) });
    }
    let mut places = Vec::new();
    for (member, Ranking { key, mark, .. }) in rankings.iter().enumerate() {
        let is_his_key = graph.are_alike(*key, *mark);
        places.push(if is_his_key { member } else { entries.len() });
        entries.extend((!is_his_key).then_some(Entry { key: *mark, cases: [(zero, zero); 3] }));
    }
    let network = exchanges(entries.len());
    if PAIRS_IN_AN_EXCHANGE * network.len() > rankings.len().pow(2) {
        return None;
    }
    let given = given_by_the_rest(graph, function, entries.clone(), &network);
    let standing = |(member, place): (usize, usize)| {
        let (Entry { key, cases: [below, level, above] }, mark) = (entries[member], entries[place].key);
        if place == member {
            return Standing {
                among_all: joined(graph, function, given[place], level).1,
                among_others: Some(given[place].1),
            };
        }
        let [is_level, is_at_most] = [Arithmetic::Equal, Arithmetic::AtMost].map(|sign| graph.apply(sign, key, mark));
        let apart = graph.choose(is_at_most, below.1, above.1);
        let own = graph.choose(is_level, level.1, apart);
        let among_all = given[place].1;
        Standing { among_all, among_others: is_sum.then(|| graph.apply(Arithmetic::Subtract, among_all, own)) }
    };
    Some(places.into_iter().enumerate().map(standing).collect())
}

/// What all other entries give to each one's key. They are sorted, added up from both ends, and put back in order.
fn given_by_the_rest(
    graph: &mut Graph,
    function: Function,
    mut entries: Vec<Entry>,
    network: &[[usize; 2]],
) -> Vec<Share> {
    let mut kept = Vec::new();
    for &[low, high] in network {
        let (first, second) = (entries[low], entries[high]);
        let stays = *kept.push_mut(graph.apply(Arithmetic::AtMost, first.key, second.key));
        entries[low].key = graph.apply(Arithmetic::Min, first.key, second.key);
        entries[high].key = graph.apply(Arithmetic::Max, first.key, second.key);
        for case in 0..3 {
            [entries[low].cases[case], entries[high].cases[case]] =
                exchanged(graph, stays, first.cases[case], second.cases[case]);
        }
    }
    let below = given_by_those_before(graph, function, entries.iter(), 0);
    let above = given_by_those_before(graph, function, entries.iter().rev(), 2);
    let mut given: Vec<Share> = below
        .into_iter()
        .zip(above.into_iter().rev())
        .map(|(below, above)| joined(graph, function, below, above))
        .collect();
    for (&[low, high], stays) in network.iter().zip(kept).rev() {
        [given[low], given[high]] = exchanged(graph, stays, given[low], given[high]);
    }
    given
}

/// For each of some sorted entries. Those before it give their `case`, unless they are level with it.
fn given_by_those_before<'e>(
    graph: &mut Graph,
    function: Function,
    entries: impl Iterator<Item = &'e Entry>,
    case: usize,
) -> Vec<Share> {
    let (entries, zero): (Vec<_>, _) = (entries.collect(), graph.number(0));
    let (mut given, mut if_apart) = (vec![(zero, zero)], (zero, zero));
    for [last, entry] in entries.array_windows() {
        if_apart = joined(graph, function, if_apart, last.cases[case]);
        let if_level = joined(graph, function, given[given.len() - 1], last.cases[1]);
        let is_level = graph.apply(Arithmetic::Equal, last.key, entry.key);
        given.push(exchanged(graph, is_level, if_level, if_apart)[0]);
    }
    given
}

/// Two shares, which change places unless `stays` holds.
fn exchanged(graph: &mut Graph, stays: NodeId, first: Share, second: Share) -> [Share; 2] {
    let mut either = |own: NodeId, other: NodeId| if own == other { own } else { graph.choose(stays, own, other) };
    [(first, second), (second, first)].map(|(own, other)| (either(own.0, other.0), either(own.1, other.1)))
}
