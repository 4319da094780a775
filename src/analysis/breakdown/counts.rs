//! From batches of rows to the tally of each group.

use indexmap::IndexMap;

use super::{DEATH_RATE, SHARE, SURVIVAL, WIN_RATE};
use crate::error::{Problem, Result};
use crate::play::rows::{RowLayout, Rows};
use crate::run::sink::Sink;
use crate::stats::schema::{Estimator, MetricSchema};
use crate::stats::tally::{BUCKETS, Tally};
use crate::stats::variant_stats::VariantStats;

const MAX_GROUPS: usize = 256;
/// Survival is followed through no more bouts than this.
const LONGEST_CAREER: i64 = 30;

/// Gives each distinct key of a batch, and how many rows have it.
pub(crate) type Grouper = fn(Vec<i64>) -> Vec<(i64, i64)>;

/// One value of the key.
#[derive(Debug, Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct Group {
    /// Numbers sort by their size, and names by their place in their list.
    pub order: i64,
    pub name: String,
}

/// All that one row is counted by. It packs into one key.
#[derive(Clone, Copy)]
struct Cell {
    group: usize,
    bucket: usize,
    won: bool,
    died: bool,
    bout: i64,
}

/// The sink that counts one variant's rows.
pub(super) struct Counts<'a> {
    key: &'a str,
    /// The key's column. None for a campaign's entries.
    column: Option<usize>,
    grouper: Grouper,
    pub groups: IndexMap<i64, Group>,
    cells: rustc_hash::FxHashMap<i64, i64>,
}

impl Cell {
    fn pack(self) -> i64 {
        (self.group as i64) << 24
            | (self.bucket as i64) << 8
            | self.bout << 2
            | i64::from(self.won) << 1
            | i64::from(self.died)
    }

    fn unpack(key: i64) -> Self {
        Self {
            group: (key >> 24) as usize,
            bucket: (key >> 8 & 0xFFFF) as usize,
            bout: key >> 2 & 0x3F,
            won: key & 2 != 0,
            died: key & 1 != 0,
        }
    }
}

impl Sink for Counts<'_> {
    fn begin(&mut self, _: &[&str], _: &[RowLayout]) -> Result<()> {
        Ok(())
    }

    fn write(&mut self, _: &str, layout: &RowLayout, rows: Rows) -> Result<()> {
        let column = self.column.unwrap_or(1);
        let labels = layout.columns[column].labels.as_deref();
        let mut keys = Vec::with_capacity(rows[0].len());
        for (row, (&trial, &value)) in rows[0].iter().zip(&rows[column]).enumerate() {
            let group = self.place(value, labels)?;
            let [won, died, bout] = [2, 3, 4].map(|column| if self.column.is_none() { rows[column][row] } else { 0 });
            let bout = if bout > LONGEST_CAREER { 0 } else { bout };
            keys.push(
                Cell { group, bucket: (trial - 1) as usize % BUCKETS, won: won != 0, died: died != 0, bout }.pack(),
            );
        }
        if !keys.is_empty() {
            (self.grouper)(keys).into_iter().for_each(|(key, count)| *self.cells.entry(key).or_default() += count);
        }
        Ok(())
    }
}

impl<'a> Counts<'a> {
    pub fn new(key: &'a str, column: Option<usize>, grouper: Grouper) -> Self {
        Self { key, column, grouper, groups: IndexMap::new(), cells: Default::default() }
    }

    fn place(&mut self, value: i64, labels: Option<&[String]>) -> Result<usize, Problem> {
        if let Some(place) = self.groups.get_index_of(&value) {
            return Ok(place);
        } else if self.groups.len() == MAX_GROUPS {
            let problem = Problem::new(format!("`{}` makes more groups than the limit of {MAX_GROUPS}", self.key));
            let help = if self.column.is_some() {
                "choose a column with fewer values"
            } else {
                "group its values in bands, as in `skill / 10`"
            };
            return Err(problem.help(help));
        }
        let name = labels.map_or_else(
            || value.to_string(),
            |labels| labels.get(value as usize).map_or("none".into(), String::clone),
        );
        Ok(self.groups.insert_full(value, Group { order: value, name }).0)
    }

    /// The longest career that was counted. It is 0 where men change their groups.
    pub fn longest(&self) -> i64 {
        self.cells.keys().map(|&key| Cell::unpack(key).bout).max().unwrap_or(0)
    }

    /// With the metrics of `all`, which are the groups of every variant.
    pub fn outcome(&self, all: &[Group], longest: i64, trials: u64) -> VariantStats {
        let mut schema = MetricSchema::default();
        let everyone = schema.counter();
        let counters = Vec::from_iter(all.iter().map(|_| schema.counter_run(3 + 2 * longest as usize)));
        for (Group { name, .. }, &entered) in all.iter().zip(&counters) {
            if self.column.is_some() {
                schema.add(SHARE.of(name), Estimator::Share(entered));
                continue;
            }
            schema.add(WIN_RATE.of(name), Estimator::Ratio { of: entered + 1, per: entered });
            schema.add(DEATH_RATE.of(name), Estimator::Ratio { of: entered + 2, per: entered });
            schema.add(SHARE.of(name), Estimator::Ratio { of: entered, per: everyone });
            for steps in 1..=longest as usize {
                schema
                    .add(SURVIVAL.of_pair(&steps.to_string(), name), Estimator::Survival { first: entered + 3, steps });
            }
        }
        let place = |group: &Group| all.iter().position(|other| other.name == group.name).expect("all has every group");
        let own = Vec::from_iter(self.groups.values().map(|group| counters[place(group)]));
        let mut tally = Tally::new(&schema);
        for (&key, &count) in &self.cells {
            let Cell { group, bucket, won, died, bout } = Cell::unpack(key);
            let (entered, deaths) = (own[group], own[group] + (1 + 2 * bout as usize));
            let counted = [
                (true, everyone),
                (true, entered),
                (won, entered + 1),
                (died, entered + 2),
                (bout > 0 && died, deaths),
                (bout > 0, deaths + 1),
            ];
            counted.into_iter().filter(|it| it.0).for_each(|(_, counter)| tally.buckets(counter)[bucket] += count);
        }
        VariantStats::sampled(&schema, tally, trials)
    }
}
