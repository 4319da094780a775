//! The passes over a shuffled field, in which each in turn takes the first unpaired man after him from another stable.

use crate::bind::RANKS;
use crate::games::campaign::company::MAX_STABLES;
use crate::games::campaign::fields::Seat;
use crate::rules::roster::MAX_BERTHS;

const WORD: usize = u64::BITS as usize;
const MAX_WORDS: usize = (MAX_STABLES * MAX_BERTHS).div_ceil(WORD);

/// A man who is to be paired.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Entrant {
    pub seat: Seat,
    pub rank: u8,
    /// His stable's place in its campaign.
    pub stable: u8,
}

/// Adds the pairs in the order paired: first those of equal rank, if `by_rank`, and then the rest.
#[inline]
pub(super) fn pair_off(field: &[Entrant], by_rank: bool, pairs: &mut Vec<[Seat; 2]>) {
    if field.len() <= WORD { passes::<1>(field, by_rank, pairs) } else { passes::<MAX_WORDS>(field, by_rank, pairs) }
}

/// A set of men is a bit for each place in the field, so the first who fits is found without a search.
fn passes<const WORDS: usize>(field: &[Entrant], by_rank: bool, pairs: &mut Vec<[Seat; 2]>) {
    let (mut ranks, mut stables) = ([[0_u64; WORDS]; RANKS.len()], [[0_u64; WORDS]; MAX_STABLES]);
    for (place, man) in field.iter().enumerate() {
        let (word, bit) = (place / WORD % WORDS, 1 << (place % WORD));
        ranks[usize::from(man.rank)][word] |= bit;
        stables[usize::from(man.stable)][word] |= bit;
    }
    let everyone: [u64; WORDS] = std::array::from_fn(|word| ranks.iter().fold(0, |all, rank| all | rank[word]));
    let (mut unpaired, mut paired) = (everyone, pairs.len());
    pairs.resize(paired + field.len() / 2 + 1, [0; 2]);
    for peers in [ranks, [everyone; RANKS.len()]].iter().skip(usize::from(!by_rank)) {
        let mut later = std::mem::replace(&mut unpaired, [0; WORDS]);
        for word in 0..WORDS {
            while later[word] != 0 {
                let (man, own) = (field[word * WORD + later[word].trailing_zeros() as usize], lowest(later[word]));
                let (peers, mates) = (&peers[usize::from(man.rank)], &stables[usize::from(man.stable)]);
                let foes = |word: usize| later[word] & peers[word] & !mates[word];
                let foes_word = (word..WORDS - 1).find(|&word| foes(word) != 0).unwrap_or(WORDS - 1);
                // Whether he has a foe cannot be foreseen, so the pair is written either way and kept only then.
                let foe = lowest(foes(foes_word));
                let place = (foes_word * WORD + foe.trailing_zeros() as usize).min(field.len() - 1);
                pairs[paired] = [man.seat, field[place].seat];
                paired += usize::from(foe != 0);
                unpaired[word] |= own * u64::from(foe == 0);
                later[word] ^= own;
                later[foes_word] ^= foe;
            }
        }
    }
    pairs.truncate(paired);
}

fn lowest(set: u64) -> u64 {
    set & set.wrapping_neg()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::formula::tests::seeded;

    proptest! {
        #![proptest_config(seeded(300))]

        #[test]
        fn the_passes_pair_as_the_rule_says(men in prop::collection::vec((0..3_u8, 0..3_u8), 0..150), by_rank: bool) {
            let field: Vec<Entrant> = (0..).zip(men).map(|(seat, (stable, rank))| Entrant { seat, rank, stable }).collect();
            let (mut left, mut expected) = (field.clone(), Vec::new());
            for any_rank in [!by_rank, true] {
                let mut next = 0;
                while let Some(&man) = left.get(next) {
                    let fits = |foe: Entrant| (any_rank || foe.rank == man.rank) && foe.stable != man.stable;
                    match (next + 1..left.len()).find(|&foe| fits(left[foe])) {
                        Some(foe) => expected.push([left.remove(next).seat, left.remove(foe - 1).seat]),
                        None => next += 1,
                    }
                }
            }
            let mut pairs = Vec::new();
            pair_off(&field, by_rank, &mut pairs);
            prop_assert_eq!(pairs, expected);
        }
    }
}
