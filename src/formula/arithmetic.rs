//! What the signs do to whole numbers.

/// An operation on two whole numbers.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Arithmetic {
    Add,
    Subtract,
    Multiply,
    /// Division that rounds down, so -7 / 2 is -4.
    Divide,
    /// What `Divide` leaves, which has the divisor's sign.
    Remainder,
    Min,
    Max,
    Equal,
    AtMost,
}

impl Arithmetic {
    /// None for a division by zero, or a value beyond 64 bits.
    #[inline]
    pub fn apply(self, a: i64, b: i64) -> Option<i64> {
        let rounded_up = || a.wrapping_rem(b) != 0 && (a < 0) != (b < 0);
        match self {
            Self::Add => a.checked_add(b),
            Self::Subtract => a.checked_sub(b),
            Self::Multiply => a.checked_mul(b),
            Self::Divide => a.checked_div(b).map(|quotient| quotient - i64::from(rounded_up())),
            Self::Remainder => (b != 0).then(|| a.wrapping_rem(b) + if rounded_up() { b } else { 0 }),
            Self::Min => Some(a.min(b)),
            Self::Max => Some(a.max(b)),
            Self::Equal => Some((a == b).into()),
            Self::AtMost => Some((a <= b).into()),
        }
    }

    pub fn divides(self) -> bool {
        matches!(self, Self::Divide | Self::Remainder)
    }
}
