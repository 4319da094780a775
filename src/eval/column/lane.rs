//! The three widths of number that columns come in. Their arithmetic wraps, since unused lanes hold anything.

use crate::eval::Values;
use crate::formula::Arithmetic;

/// How many trials are in play at once: enough that the long ones at the end still fill some vectors.
pub(in crate::eval) const BLOCK: usize = 8192;

/// How many of them a program runs over at once: few enough that its registers stay in the first cache.
pub(super) const TILE: usize = crate::eval::MAX_VALUES;

/// Loops run over a multiple of this, and so have no scalar tail.
pub(super) const VECTOR: usize = 32;

/// An array with one value for each lane (trial), aligned to a cache line. `gap` keeps columns from sharing cache sets.
#[derive(Clone)]
#[repr(C, align(64))]
pub(super) struct LaneColumn<T, const N: usize> {
    pub lanes: [T; N],
    gap: u8,
}

impl<T: Copy + Default, const N: usize> Default for LaneColumn<T, N> {
    fn default() -> Self {
        Self { lanes: [T::default(); N], gap: 0 }
    }
}

/// An integer type that a column can hold (`i16`, `i32` or `i64`), with wrapping arithmetic.
pub(super) trait Lane: Copy + Default + Ord + Into<i64> + 'static {
    const LEAST: Self;

    fn of(value: i64) -> Self;
    fn plus(self, other: Self) -> Self;
    fn minus(self, other: Self) -> Self;
    fn times(self, other: Self) -> Self;
    fn bits(self, shift: u32, mask: Self) -> Self;
    /// Rounds down.
    fn over(self, divisor: Self) -> Self;
    /// Division by one positive number.
    fn divider(divisor: Self) -> impl Fn(Self) -> Self;
    fn values(lanes: &[Self]) -> Values<'_>;
}

macro_rules! whole_number {
    ($variant:ident) => {
        const LEAST: Self = Self::MIN;

        #[inline(always)]
        fn of(value: i64) -> Self {
            value as Self
        }

        #[inline(always)]
        fn plus(self, other: Self) -> Self {
            self.wrapping_add(other)
        }

        #[inline(always)]
        fn minus(self, other: Self) -> Self {
            self.wrapping_sub(other)
        }

        #[inline(always)]
        fn times(self, other: Self) -> Self {
            self.wrapping_mul(other)
        }

        #[inline(always)]
        fn bits(self, shift: u32, mask: Self) -> Self {
            self.wrapping_shr(shift) & mask
        }

        fn values(lanes: &[Self]) -> Values<'_> {
            Values::$variant(lanes)
        }
    };
}

/// No CPU divides whole numbers in vectors, so we use floats with bits to spare. Half a unit added to the dividend
/// keeps the quotient clear of whole numbers, and adding `SHIFT` rounds it into the low bits.
macro_rules! divides_as {
    ($float:ty) => {
        #[inline(always)]
        fn over(self, divisor: Self) -> Self {
            const SHIFT: $float = 1.5 / <$float>::EPSILON;
            let divisor = <$float>::from(divisor);
            ((<$float>::from(self) + <$float>::copysign(0.5, divisor)) / divisor - 0.5 + SHIFT).to_bits() as Self
        }

        #[inline(always)]
        fn divider(divisor: Self) -> impl Fn(Self) -> Self {
            const SHIFT: $float = 1.5 / <$float>::EPSILON;
            let inverse = 1.0 / <$float>::from(divisor);
            move |dividend| ((<$float>::from(dividend) + 0.5) * inverse - 0.5 + SHIFT).to_bits() as Self
        }
    };
}

impl Lane for i16 {
    whole_number!(Short);
    divides_as!(f32);
}

impl Lane for i32 {
    whole_number!(Medium);
    divides_as!(f64);
}

impl Lane for i64 {
    whole_number!(Long);

    fn over(self, divisor: Self) -> Self {
        Arithmetic::Divide.apply(self, divisor).unwrap_or(0)
    }

    fn divider(divisor: Self) -> impl Fn(Self) -> Self {
        move |dividend| dividend.div_euclid(divisor)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn divides_as_whole_numbers_do<T: Lane>(numbers: &[i64]) {
        for (&a, &b) in numbers.iter().flat_map(|a| numbers.iter().map(move |b| (a, b))) {
            let Some(quotient) = Arithmetic::Divide.apply(a, b).map(T::of).map(T::into) else { continue };
            assert_eq!(T::of(a).over(T::of(b)).into(), quotient, "{a} / {b}");
            assert!(b < 0 || T::divider(T::of(b))(T::of(a)).into() == quotient, "{a} / {b}");
        }
    }

    #[test]
    fn floats_divide_exactly_up_to_the_ends_of_each_width() {
        let near_ends = |most: i64| -> Vec<i64> {
            let middles = [-most + 39, -most / 3, 0, most / 7, most / 2, most - 40];
            middles.into_iter().flat_map(|middle| middle - 40..=middle + 40).collect()
        };
        divides_as_whole_numbers_do::<i16>(&near_ends(i16::MAX.into()));
        divides_as_whole_numbers_do::<i32>(&near_ends(i32::MAX.into()));
    }
}
