//! A sorting network, for code in which no branch may depend on a key.

/// The places that Batcher's merge exchange compares, which are the same whatever the keys.
pub(crate) fn exchanges(count: usize) -> Vec<[usize; 2]> {
    let spans = || (0..count.next_power_of_two().ilog2()).rev().map(|power| 1 << power);
    let mut all = Vec::new();
    for bit in spans() {
        let merges = spans().take_while(|&span| span > bit).map(|span| (span - bit, bit));
        for (distance, wanted) in std::iter::once((bit, 0)).chain(merges) {
            let lows = (0..count.saturating_sub(distance)).filter(|low| low & bit == wanted);
            all.extend(lows.map(|low| [low, low + distance]));
        }
    }
    all
}
