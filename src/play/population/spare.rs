//! The memory of columns that are done with. Each step makes and drops dozens, which would keep the allocator busy.

use std::cell::RefCell;

/// A thread keeps so many columns, of at most so many cells.
const SPARES: usize = 48;
const SPARE_CELLS: usize = 1 << 14;

thread_local! {
    static SPARE: RefCell<Vec<Vec<i16>>> = const { RefCell::new(Vec::new()) };
}

/// An empty column with room for so many cells.
pub(super) fn room(count: usize) -> Vec<i16> {
    let mut cells = SPARE.with_borrow_mut(Vec::pop).unwrap_or_default();
    cells.clear();
    cells.reserve_exact(count);
    cells
}

pub(super) fn copy_of(values: &[i16]) -> Vec<i16> {
    let mut cells = room(values.len());
    cells.extend_from_slice(values);
    cells
}

/// Some values over and over.
pub(super) fn repeated(values: &[i16], times: usize) -> Vec<i16> {
    let mut cells = room(values.len() * times);
    (0..times).for_each(|_| cells.extend_from_slice(values));
    cells
}

pub(super) fn keep(cells: &mut Vec<i16>) {
    if (1..=SPARE_CELLS).contains(&cells.capacity()) {
        SPARE.with_borrow_mut(|spare| spare.extend((spare.len() < SPARES).then(|| std::mem::take(cells))));
    }
}
