//! Dice such as `d66`, which are a d6 for each digit.

/// A die such as `d66`, where a d6 gives each digit; holds the number of digits. `d66` is rolled as one 36-sided die.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct DigitDie(u8);

impl DigitDie {
    /// Those of `d66`, `d666` and so on.
    pub fn of(sides: &str) -> Option<Self> {
        let count = sides.len().try_into().ok().filter(|&count| count > 1)?;
        sides.bytes().all(|digit| digit == b'6').then_some(Self(count))
    }

    /// Whether a table might read these sides as a die for each digit. A d48 and a d64 are single dice there too.
    pub fn could_be(sides: &str) -> bool {
        sides.len() > 1 && sides.bytes().all(|digit| b"468".contains(&digit)) && !matches!(sides, "48" | "64")
    }

    pub fn sides(self) -> i32 {
        6_i32.pow(self.0.into())
    }

    /// What a side, counted from 1, shows. It rises with the side.
    #[inline(always)]
    pub fn shown(self, side: i32) -> i32 {
        let (mut rest, mut unit, mut shown) = (side - 1, 1, 0);
        for _ in 0..self.0 {
            shown += (rest % 6 + 1) * unit;
            (rest, unit) = (rest / 6, unit * 10);
        }
        shown
    }

    /// All that the die can show, rising.
    pub fn faces(self) -> impl Iterator<Item = i64> {
        (1..=self.sides()).map(move |side| self.shown(side).into())
    }

    pub fn range(self) -> (i64, i64) {
        (self.shown(1).into(), self.shown(self.sides()).into())
    }
}
