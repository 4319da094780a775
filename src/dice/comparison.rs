//! Tests that a die's face can meet.

use std::fmt;

/// A comparison operator, such as `>=`, between two numbers or between a die's face and a target.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Comparison {
    Equal,
    Unequal,
    Less,
    AtMost,
    More,
    AtLeast,
}

impl Comparison {
    /// Whether it holds for a value below, at and above the one that it is compared with.
    #[inline(always)]
    pub fn accepts(self) -> [bool; 3] {
        match self {
            Self::Equal => [false, true, false],
            Self::Unequal => [true, false, true],
            Self::Less => [true, false, false],
            Self::AtMost => [true, true, false],
            Self::More => [false, false, true],
            Self::AtLeast => [false, true, true],
        }
    }

    #[inline(always)]
    pub fn holds<T: Ord>(self, value: T, mark: T) -> bool {
        meets(self.accepts(), value, mark)
    }

    /// The faces that meet it, in words: `5 or more`.
    pub fn describe(self, mark: impl fmt::Display) -> String {
        match self {
            Self::Equal => mark.to_string(),
            Self::Unequal => format!("anything but {mark}"),
            Self::Less => format!("less than {mark}"),
            Self::AtMost => format!("{mark} or less"),
            Self::More => format!("more than {mark}"),
            Self::AtLeast => format!("{mark} or more"),
        }
    }
}

/// A comparison by what it [`accepts`](Comparison::accepts). It has no branch, so a loop over it is vectorised.
#[inline(always)]
pub(crate) fn meets<T: Ord>([below, at, above]: [bool; 3], value: T, mark: T) -> bool {
    (below & (value < mark)) | (at & (value == mark)) | (above & (value > mark))
}

impl fmt::Display for Comparison {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(["==", "!=", "<", "<=", ">", ">="][*self as usize])
    }
}

/// A comparison with a fixed face, as in the `<3` of `2d6ro<3`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct FaceTest {
    pub comparison: Comparison,
    pub face: i32,
}

impl FaceTest {
    pub fn describe(self) -> String {
        self.comparison.describe(self.face)
    }
}

impl fmt::Display for FaceTest {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}{}", self.comparison, self.face)
    }
}
