//! Listing which of some flags are raised, with no branch on any of them, since none could be foreseen.

/// For each set of eight flags, the places of those that are raised.
static RAISED: [[u16; 8]; 256] = {
    let mut table = [[0; 8]; 256];
    let mut flags: usize = 0;
    while flags < table.len() {
        let (mut left, mut found) = (flags, 0);
        while left != 0 {
            table[flags][found] = left.trailing_zeros() as u16;
            (left, found) = (left & (left - 1), found + 1);
        }
        flags += 1;
    }
    table
};

/// The places of the raised ones among eight flags of 0 or 1, and how many of those places count.
#[inline(always)]
pub(crate) fn raised_among(flags: &[u8; 8]) -> (&'static [u16; 8], usize) {
    // The product gathers the low bit of each byte into the top one.
    let raised = (u64::from_le_bytes(*flags).wrapping_mul(0x0102_0408_1020_4080) >> 56) as usize;
    (&RAISED[raised], raised.count_ones() as usize)
}
