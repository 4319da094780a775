//! Tonight's programme: who meets whom, and who rests.

use rustworkx_core::max_weight_matching::max_weight_matching;
use rustworkx_core::petgraph::graph::UnGraph;

use super::pairing::{Pairing, brief, chance};
use crate::answer::{Column, TextTable};
use crate::campaign_book::matchups::{CardMan, Matchups, OpenPairing};

/// The weight of a bout with even odds. A one-sided one has 1.
const EVEN: f64 = 1e6;
/// One games more without a rest outweighs the odds of all bouts together, of which a card has at most 256.
const TURN: i128 = 1 << 30;
/// A longer run of games without a rest counts as this long.
const LONGEST_RUN: u64 = 63;
/// A point of affinity outweighs all of both.
const AFFINITY: i128 = 1 << 46;
/// A match outweighs all three.
const MATCH: i128 = 1 << 121;

/// The most bouts that can be made; of those the most matches; then the most affinity in sum; then a rest for those
/// who have gone longest without one; and then the most even odds in sum. `pairings` are in the order of the bill's.
pub(super) fn make<'a>(bill: &Matchups, pairings: &[Pairing<'a>]) -> Vec<Pairing<'a>> {
    let open = bill.pairings.iter().enumerate().filter(|(_, it)| it.men.iter().all(|&man| bill.men[man].fights));
    let graph = UnGraph::<(), usize>::from_edges(open.map(|(index, it)| (it.men[0] as u32, it.men[1] as u32, index)));
    let least = bill.pairings.iter().map(|it| it.affinity).min().unwrap_or(0);
    let weight = |index: usize| {
        let OpenPairing { men, is_match, affinity, .. } = bill.pairings[index];
        let due: u64 = men.iter().map(|&man| LONGEST_RUN.saturating_sub(bill.men[man].games_running)).sum();
        let evenness = 2.0 * (1.0 - chance(pairings[index].wins[0]));
        1 + (EVEN * evenness) as i128
            + TURN * i128::from(due)
            + AFFINITY * (affinity - least)
            + if is_match { MATCH } else { 0 }
    };
    let Ok(pairs) =
        max_weight_matching(&graph, true, |edge| Ok::<_, std::convert::Infallible>(weight(*edge.weight())), false);
    let is_made = |[a, b]: [usize; 2]| pairs.contains(&(a, b)) || pairs.contains(&(b, a));
    let made = bill.pairings.iter().zip(pairings).filter(|(open, _)| is_made(open.men));
    made.map(|(_, &pairing)| pairing).collect()
}

/// None if he is on the programme.
pub(super) fn why_he_rests(man: &CardMan, programme: &[Pairing]) -> Option<String> {
    match (man.fights, man.wounds) {
        _ if programme.iter().any(|bout| bout.side_of(man).is_some()) => None,
        _ if man.is_absent => Some("he is absent".to_owned()),
        (true, _) => Some("no foe is left for him".to_owned()),
        (false, 0) => Some("his trainer holds him back".to_owned()),
        (false, wounds) => Some(format!("his trainer holds him back, with {wounds}% wounds")),
    }
}

/// Every man by name, in few enough columns for a phone.
pub(super) fn table(men: &[CardMan], programme: &[Pairing]) -> TextTable {
    let mut men: Vec<_> = men.iter().collect();
    men.sort_by_key(|man| man.name.to_lowercase());
    let row = |man: &CardMan| match programme.iter().find_map(|bout| Some((bout, bout.side_of(man)?))) {
        Some((bout, side)) => [
            format!("{} against {}", man.name, bout.men[1 - side].name),
            brief(bout.wins[side]),
            brief(bout.dies[side]),
        ],
        None => {
            let why = why_he_rests(man, programme).unwrap_or_default();
            [format!("{} rests: {why}", man.name), String::new(), String::new()]
        }
    };
    let columns = [Column::words("Gladiator"), Column::figures("Wins"), Column::figures("Dies")];
    TextTable::new("The programme, by name", columns, men.into_iter().map(row)).leading()
}
