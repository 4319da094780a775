//! A function of one number that is level between a few thresholds: a table's rows, or a comparison with a constant.

/// A function of one number that changes only at its thresholds.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) struct StepFunction {
    /// The value below the first threshold.
    pub first: i64,
    /// `(threshold, value from there on)` pairs in ascending order. Adjacent values differ.
    pub then: Vec<(i64, i64)>,
}

impl StepFunction {
    /// Thresholds must not fall. Of equal ones the last counts.
    pub fn new(first: i64, then: impl IntoIterator<Item = (i64, i64)>) -> Self {
        let mut steps = Self { first, then: Vec::new() };
        for (from, value) in then {
            steps.then.pop_if(|last| last.0 == from);
            if from == i64::MIN {
                steps.first = value;
            } else if steps.then.last().map_or(steps.first, |last| last.1) != value {
                steps.then.push((from, value));
            }
        }
        steps
    }

    /// Each of some values at its index. The first and the last also stand for all beyond them.
    pub fn by_index(values: impl IntoIterator<Item = i64>) -> Self {
        Self::new(0, [i64::MIN].into_iter().chain(1..).zip(values))
    }

    /// 1 from `least` to `most`, and 0 elsewhere.
    pub fn between(least: i64, most: i64) -> Self {
        Self::points_over([(least, most, 1)], 0)
    }

    /// The given values over rising stretches that do not overlap, and `otherwise` between them.
    pub fn points_over(stretches: impl IntoIterator<Item = (i64, i64, i64)>, otherwise: i64) -> Self {
        let edges = |(least, most, value): (i64, i64, i64)| {
            std::iter::once((least, value)).chain(most.checked_add(1).map(|past| (past, otherwise)))
        };
        Self::new(otherwise, stretches.into_iter().flat_map(edges))
    }

    #[inline]
    pub fn at(&self, x: i64) -> i64 {
        let passed = self.then.partition_point(|&(from, _)| from <= x);
        passed.checked_sub(1).map_or(self.first, |last| self.then[last].1)
    }

    pub fn values(&self) -> impl Iterator<Item = i64> {
        std::iter::once(self.first).chain(self.then.iter().map(|step| step.1))
    }

    pub fn map(&self, change: impl Fn(i64) -> i64) -> Self {
        Self::new(change(self.first), self.then.iter().map(|&(from, value)| (from, change(value))))
    }

    /// A function of the values that several take at each number.
    pub fn join<const N: usize>(all: [&Self; N], join: impl Fn([i64; N]) -> i64) -> Self {
        let mut thresholds: Vec<i64> = all.iter().flat_map(|steps| steps.then.iter().map(|step| step.0)).collect();
        thresholds.sort_unstable();
        let at = |x| join(all.map(|steps| steps.at(x)));
        Self::new(at(i64::MIN), thresholds.into_iter().map(|from| (from, at(from))))
    }

    /// The same from `least` to `most`, with no threshold outside.
    pub fn trimmed(&self, least: i64, most: i64) -> Self {
        Self::new(self.at(least), self.then.iter().copied().filter(|&(from, _)| least < from && from <= most))
    }
}
