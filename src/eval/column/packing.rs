//! Several small numbers in one column, so that a lane has fewer to carry from pool to pool.

use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use crate::eval::flat::{Flat, Op, ValueId};

/// A pack fits the narrowest lane.
const PACK_BITS: u32 = i16::BITS - 1;
const MAX_BITS: u32 = 6;
/// Unpacking costs an instruction at every step, which only pays where so many are packed.
const MIN_PACKED: usize = 4;

/// Where a number lies in a pack: it is `least` plus the `mask` of the pack's bits from `shift` on.
#[derive(Debug, Clone, Copy)]
pub(super) struct Bits {
    pub shift: u32,
    pub mask: i64,
    pub least: i64,
}

/// Packs the lookups that share a subject, such as a gladiator's weapon and armour by his type. A pack is one lookup too.
pub(super) fn pack(flat: &mut Flat, steady: impl Iterator<Item = ValueId>) -> FxHashMap<ValueId, (ValueId, Bits)> {
    let mut by_subject: IndexMap<ValueId, Vec<(ValueId, u32)>> = IndexMap::new();
    for val in steady {
        let bounds = flat.bounds(val);
        let width = u64::BITS - bounds.most.abs_diff(bounds.least).leading_zeros();
        if let (Op::Lookup(subject, _), ..=MAX_BITS) = (&flat[val], width) {
            by_subject.entry(*subject).or_default().push((val, width));
        }
    }
    let mut packed = FxHashMap::default();
    for mut waiting in by_subject.into_values().filter(|all| all.len() >= MIN_PACKED) {
        while waiting.len() > 1 {
            let (mut parts, mut shift) = (Vec::new(), 0);
            waiting.retain(|&(val, width)| {
                let fits = shift + width <= PACK_BITS;
                if fits {
                    parts.push((val, Bits { shift, mask: (1 << width) - 1, least: flat.bounds(val).least }));
                    shift += width;
                }
                !fits
            });
            let whole = parts.iter().try_fold(flat.number(0), |pack, &(val, bits)| {
                flat.join([pack, val], |[pack, value]| pack + ((value - bits.least) << bits.shift))
            });
            if let Some(whole) = whole {
                packed.extend(parts.into_iter().map(|(val, bits)| (val, (whole, bits))));
            }
        }
    }
    packed
}
