//! Tuples of small numbers, found by indexing: each value picks a cell of a table, which leads to the next table.

/// So many tuples are looked at to put the columns in order.
const SAMPLE: usize = 512;

/// A trie over tuples of one length, whose tables are arrays. Only the tables that some tuple passes through exist.
#[derive(Clone)]
pub(super) struct DirectIndex {
    /// The columns that vary least come first, so that the tables are few and the last ones are full.
    levels: Vec<Level>,
    /// So many of the first levels share one table, since each further table is a wait for memory.
    joined: usize,
    /// That table comes first. Each cell holds where its next table begins, or else 0.
    /// The cell of a whole tuple holds its number plus 1.
    cells: Vec<u32>,
}

/// The tables for one column: each has a cell for `size` values from `least` on.
#[derive(Clone)]
struct Level {
    column: usize,
    least: i64,
    size: usize,
}

impl DirectIndex {
    /// For the tuples that lie end to end in `values`. None if that takes more than `room` cells.
    pub fn new(values: &[i64], width: usize, room: usize) -> Option<Self> {
        let (tuples, mut levels) = (values.chunks(width), Vec::new());
        for column in 0..width {
            let all = tuples.clone().map(|tuple| tuple[column]);
            let (least, most) = all.clone().fold((0, 0), |(least, most), value| (value.min(least), value.max(most)));
            // Each end is rounded outwards, so that a counter that grows seldom needs new tables.
            let reach = |end: u64| Some(end.checked_next_power_of_two()? as usize).filter(|_| end <= room as u64);
            let below = if least < 0 { reach(least.unsigned_abs())? } else { 0 };
            let level = Level { column, least: -(below as i64), size: below + reach(most as u64 + 1)? };
            let mut sample: Vec<i64> = all.step_by((tuples.len() / SAMPLE) | 1).collect();
            sample.sort_unstable();
            let equal_pairs: usize = sample.chunk_by(i64::eq).map(|equal| equal.len().pow(2)).sum();
            levels.push((equal_pairs, level));
        }
        levels.sort_by_key(|level| std::cmp::Reverse(level.0));
        let (mut joined, mut size) = (0, 1);
        while let Some((_, level)) = levels.get(joined).filter(|level| level.1.size <= room / 8 / size) {
            (joined, size) = (joined + 1, size * level.size);
        }
        let levels = levels.into_iter().map(|level| level.1).collect();
        let mut index = Self { levels, joined, cells: vec![0; size] };
        for (number, tuple) in (1..).zip(tuples) {
            *index.cell(tuple, room)? = number;
        }
        Some(index)
    }

    /// A tuple's number plus 1, or 0 for a new one. None for a new one that lies outside the tables, or past `room`.
    #[inline]
    pub fn cell(&mut self, tuple: &[i64], room: usize) -> Option<&mut u32> {
        let place_in = |level: &Level| {
            let place = tuple[level.column].wrapping_sub(level.least) as u64;
            (place < level.size as u64).then_some(place as usize)
        };
        let ((joined, others), mut at) = (self.levels.split_at(self.joined), 0);
        for level in joined {
            at = at * level.size + place_in(level)?;
        }
        for level in others {
            let place = place_in(level)?;
            let mut table = self.cells[at] as usize;
            if table == 0 {
                table = self.cells.len();
                if table + level.size > room {
                    return None;
                }
                self.cells.resize(table + level.size, 0);
                self.cells[at] = table as u32;
            }
            at = table + place;
        }
        Some(&mut self.cells[at])
    }
}
