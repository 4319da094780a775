//! Games in which two choose at once, and what one gains the other loses.
//!
//! A fight asks for millions of tiny ones, so this is a dense simplex that allocates nothing once it has run.

/// A pivot or a gain below this is rounding. Payoffs are first scaled to lie from 1 to 2.
const ROUNDING: f64 = 1e-11;

/// A reusable simplex solver for zero-sum matrix games. The first player picks a row and is paid; the second, a column.
#[derive(Debug, Default)]
pub(crate) struct MatrixGame {
    /// Each player's optimal chance of picking each row or column, in the game last solved.
    pub mixes: [Vec<f64>; 2],
    tableau: Vec<f64>,
    /// The simplex variable of each row of the tableau; `free` has that of each column.
    basic: Vec<usize>,
    free: Vec<usize>,
}

/// The most that the first can be sure of with one row, and the least that the second can hold him to with one column.
pub(crate) fn pure_bounds(cells: &[f64], columns: usize) -> (f64, f64) {
    let lower = cells.chunks(columns).map(worst).fold(f64::NEG_INFINITY, f64::max);
    let upper = (0..columns).map(|column| best_in(cells, columns, column)).fold(f64::INFINITY, f64::min);
    (lower, upper)
}

pub(crate) fn worst(row: &[f64]) -> f64 {
    row.iter().copied().fold(f64::INFINITY, f64::min)
}

pub(crate) fn best_in(cells: &[f64], columns: usize, column: usize) -> f64 {
    cells[column..].iter().step_by(columns).copied().fold(f64::NEG_INFINITY, f64::max)
}

impl MatrixGame {
    /// The value alone. It leaves `mixes` in no particular state.
    #[inline]
    pub fn value(&mut self, cells: &[f64], columns: usize) -> f64 {
        let (lower, upper) = pure_bounds(cells, columns);
        if upper - lower <= 1e-15 { lower } else { self.pivot_to_the_end(cells, columns).clamp(lower, upper) }
    }

    /// The value, and `mixes` that reach it.
    pub fn solve(&mut self, cells: &[f64], columns: usize) -> f64 {
        let rows = cells.len() / columns;
        let value = self.pivot_to_the_end(cells, columns);
        let width = columns + 1;
        let [first, second] = &mut self.mixes;
        *first = vec![0.0; rows];
        *second = vec![0.0; columns];
        for (row, &variable) in self.basic.iter().enumerate().filter(|(_, variable)| **variable < columns) {
            second[variable] = self.tableau[row * width + columns].max(0.0);
        }
        for (column, &variable) in self.free.iter().enumerate().filter(|(_, variable)| **variable >= columns) {
            first[variable - columns] = self.tableau[rows * width + column].max(0.0);
        }
        for mix in &mut self.mixes {
            let sum: f64 = mix.iter().sum();
            for chance in mix.iter_mut() {
                *chance /= sum;
            }
        }
        value
    }

    /// Maximises the sum of the second player's weights, so long as no row pays more than 1 against them.
    fn pivot_to_the_end(&mut self, cells: &[f64], columns: usize) -> f64 {
        let (rows, width) = (cells.len() / columns, columns + 1);
        let least = worst(cells);
        let range = (cells.iter().copied().fold(least, f64::max) - least).max(f64::MIN_POSITIVE);
        self.tableau.clear();
        for row in cells.chunks(columns) {
            self.tableau.extend(row.iter().map(|cell| 1.0 + (cell - least) / range));
            self.tableau.push(1.0);
        }
        self.tableau.extend((0..width).map(|column| if column < columns { -1.0 } else { 0.0 }));
        self.free.clear();
        self.free.extend(0..columns);
        self.basic.clear();
        self.basic.extend(columns..columns + rows);
        for step in 0..100 * (rows + columns) {
            let gains = &self.tableau[rows * width..][..columns];
            let open = (0..columns).filter(|&column| gains[column] < -ROUNDING);
            // The steepest column is quickest, but only Bland's rule is sure not to go in a circle.
            let column = match step < 4 * (rows + columns) {
                true => open.min_by(|&a, &b| gains[a].total_cmp(&gains[b])),
                false => open.min_by_key(|&column| self.free[column]),
            };
            let Some(column) = column else { break };
            let ratio = |row: usize| self.tableau[row * width + columns] / self.tableau[row * width + column];
            let bounding = (0..rows).filter(|&row| self.tableau[row * width + column] > ROUNDING);
            let tightest =
                bounding.min_by(|&a, &b| ratio(a).total_cmp(&ratio(b)).then(self.basic[a].cmp(&self.basic[b])));
            let Some(row) = tightest else { break };
            self.pivot(row, column, width);
        }
        least + range * (1.0 / self.tableau[rows * width + columns] - 1.0)
    }

    fn pivot(&mut self, row: usize, column: usize, width: usize) {
        let (above, rest) = self.tableau.split_at_mut(row * width);
        let (own, below) = rest.split_at_mut(width);
        let inverse = 1.0 / std::mem::replace(&mut own[column], 1.0);
        for cell in own.iter_mut() {
            *cell *= inverse;
        }
        for other in above.chunks_mut(width).chain(below.chunks_mut(width)) {
            let factor = std::mem::take(&mut other[column]);
            for (cell, own) in other.iter_mut().zip(&*own) {
                *cell -= factor * own;
            }
        }
        std::mem::swap(&mut self.basic[row], &mut self.free[column]);
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::formula::tests::seeded;

    proptest! {
        #![proptest_config(seeded(300))]

        /// By the minimax theorem, that makes both mixes the best.
        #[test]
        fn each_mix_holds_the_other_player_to_the_value(cells in prop::collection::vec(-3..4, 36), rows in 1..7_usize, columns in 1..7_usize) {
            let cells: Vec<_> = cells[..rows * columns].iter().map(|&cell| f64::from(cell)).collect();
            let mut game = MatrixGame::default();
            let value = game.solve(&cells, columns);
            let [first, second] = &game.mixes;
            for row in cells.chunks(columns) {
                prop_assert!(row.iter().zip(second).map(|(cell, chance)| cell * chance).sum::<f64>() <= value + 1e-9);
            }
            for column in 0..columns {
                let paid = cells.chunks(columns).zip(first).map(|(row, chance)| row[column] * chance);
                prop_assert!(paid.sum::<f64>() >= value - 1e-9);
            }
        }
    }
}
