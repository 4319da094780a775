//! Range analysis: the least and the most that a value can be.

use crate::dice::{DiceModifiers, PoolQuery};
use crate::formula::Arithmetic;

/// The least and the most that a value can be, both included.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Bounds {
    pub least: i64,
    pub most: i64,
}

impl Bounds {
    pub const TRUTH: Self = Self::new(0, 1);
    pub const ANY: Self = Self::new(i64::MIN, i64::MAX);

    pub const fn new(least: i64, most: i64) -> Self {
        Self { least, most }
    }

    pub const fn exactly(value: i64) -> Self {
        Self::new(value, value)
    }

    /// As far as `reach` from 0, either way. The greatest reach leaves nothing out.
    pub const fn around_zero(reach: i64) -> Self {
        Self::new(if reach == i64::MAX { i64::MIN } else { -reach }, reach)
    }

    pub fn of(values: impl Iterator<Item = i64>) -> Self {
        values.map(Self::exactly).reduce(Self::or).unwrap_or(Self::exactly(0))
    }

    pub fn only(self) -> Option<i64> {
        (self.least == self.most).then_some(self.least)
    }

    pub fn holds(self, value: i64) -> bool {
        self.least <= value && value <= self.most
    }

    pub fn lies_in(self, other: Self) -> bool {
        other.least <= self.least && self.most <= other.most
    }

    pub fn or(self, other: Self) -> Self {
        Self::new(self.least.min(other.least), self.most.max(other.most))
    }

    /// The part that lies in `other`, or else its own end that is nearest.
    pub fn cut_to(self, other: Self) -> Self {
        Self::new(other.least.clamp(self.least, self.most), other.most.clamp(self.least, self.most))
    }

    /// Whether a few such values can be added up with no fear of overflow.
    pub(super) fn is_tame(self) -> bool {
        self.lies_in(Self::around_zero(1 << 60))
    }

    /// The bounds of the results that there are, and whether some may pass 64 bits.
    pub(in crate::eval) fn apply(arithmetic: Arithmetic, a: Self, b: Self) -> (Self, bool) {
        let ends = |bounds: Self| [i128::from(bounds.least), i128::from(bounds.most)];
        let corners = |others: &[i128], work: fn(i128, i128) -> i128| {
            let all = others.iter().flat_map(|&b| ends(a).map(|a| work(a, b)));
            all.map(|value| (value, value)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or((0, 0))
        };
        let (least, most) = match arithmetic {
            Arithmetic::Add => corners(&ends(b), |a, b| a + b),
            Arithmetic::Subtract => corners(&ends(b), |a, b| a - b),
            Arithmetic::Multiply => corners(&ends(b), |a, b| a * b),
            Arithmetic::Min => corners(&ends(b), i128::min),
            Arithmetic::Max => corners(&ends(b), i128::max),
            Arithmetic::AtMost => corners(&ends(b), |a, b| (a <= b).into()),
            Arithmetic::Equal => (0, (a.least <= b.most && b.least <= a.most).into()),
            Arithmetic::Remainder => ((ends(b)[0] + 1).min(0), (ends(b)[1] - 1).max(0)),
            Arithmetic::Divide => {
                let divisors = [b.least, -1, 1, b.most].into_iter().filter(|&by| by != 0 && b.holds(by));
                corners(&divisors.map(i128::from).collect::<Vec<_>>(), |a, b| (a * b.signum()).div_euclid(b.abs()))
            }
        };
        let cut = |value: i128| value.clamp(i64::MIN.into(), i64::MAX.into()) as i64;
        (Self::new(cut(least), cut(most)), least < i128::from(i64::MIN) || most > i128::from(i64::MAX))
    }

    pub(super) fn of_dice<T>(modifiers: DiceModifiers, count: Self, sides: Self, query: PoolQuery<T>) -> Self {
        let [fewest, most] = [count.least, count.most].map(|count| modifiers.keep.of(count as u32).len() as i64);
        let (lowest, highest) = modifiers.range(sides.most);
        match query {
            PoolQuery::Sum => Self::new((fewest * lowest).min(most * lowest), most * highest),
            PoolQuery::Successes(..) if modifiers.counts_each_roll(&query) => {
                Self::new(0, most * modifiers.most_rolls())
            }
            PoolQuery::Successes(..) => Self::new(0, most),
            PoolQuery::Nth(_) => Self::new(lowest.min(0), highest),
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::formula::Arithmetic::*;
    use crate::formula::tests::seeded;

    /// Bounds and a value within them, often at an end, near 0 or near the limits of 64 bits.
    fn ranged() -> impl Strategy<Value = (Bounds, i64)> {
        let number =
            || prop_oneof![3 => -4..5_i64, 1 => any::<i64>(), 1 => i64::MIN..i64::MIN + 2, 1 => i64::MAX - 1..];
        [number(), number(), number()].prop_map(|values| (Bounds::of(values.into_iter()), values[0]))
    }

    proptest! {
        #![proptest_config(seeded(3000))]

        #[test]
        fn no_result_of_arithmetic_is_ruled_out((of_a, a) in ranged(), (of_b, b) in ranged()) {
            for arithmetic in [Add, Subtract, Multiply, Divide, Remainder, Min, Max, AtMost, Equal] {
                let (bounds, may_overflow) = Bounds::apply(arithmetic, of_a, of_b);
                match arithmetic.apply(a, b) {
                    Some(value) => prop_assert!(bounds.holds(value), "{arithmetic:?}: {value} passes {bounds:?}"),
                    None => prop_assert!(may_overflow || arithmetic.divides() && b == 0, "{arithmetic:?}"),
                }
            }
        }
    }
}
