//! From batches of rows to the tally of each group, and what is measured of it.

use std::collections::BTreeMap;

use polars::prelude::*;

use crate::error::{Problem, Result};
use crate::id::Id;
use crate::play::rows::{RowLayout, Rows};
use crate::run::sink::Sink;
use crate::stats::metric_key::{MetricFamily, MetricLabel, Unit};
use crate::stats::schema::{Estimator, MetricSchema};
use crate::stats::tally::{BUCKETS, Tally};
use crate::stats::variant_stats::VariantStats;
use crate::words::spoken;

pub(super) static WIN_RATE: MetricFamily =
    MetricFamily::new("win_rate", Unit::Share, MetricLabel::One(|group| format!("win rate of {}", spoken(group))));
pub(super) static DEATH_RATE: MetricFamily = MetricFamily::new(
    "death_rate",
    Unit::Share,
    MetricLabel::One(|group| format!("chance of dying in a bout for {}", spoken(group))),
);
pub(super) static SHARE: MetricFamily =
    MetricFamily::new("share", Unit::Share, MetricLabel::One(|group| format!("share of {}", spoken(group))));
pub(super) static SURVIVAL: MetricFamily = MetricFamily::new(
    "survival",
    Unit::Share,
    MetricLabel::Pair(|bouts, group| format!("chance of living through bout {bouts} for {}", spoken(group))),
);

const MAX_GROUPS: usize = 256;
/// Survival is followed through no more bouts than this.
const LONGEST_CAREER: usize = 30;

/// A group's counters: its rows, wins and deaths, and then for each bout of a career its deaths and its entries.
const ENTERED: usize = 0;
const WON: usize = 1;
const DIED: usize = 2;
const CAREER: usize = 3;

/// One value of the key of `breakdown --by`, such as `retiarius` for `--by type`, under which rows are counted.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct GroupValue {
    /// What groups are sorted by: the number itself, or a name's place in its list.
    pub order: i64,
    pub name: String,
}

/// A sink that counts one variant's rows (and a campaign's wins and deaths) for each value of `key`, the `--by` text.
pub(super) struct GroupCounts<'a> {
    pub key: &'a str,
    /// The key's column among the trials. None for a campaign's entries into bouts, which have a column `group`.
    pub column: Option<usize>,
    /// Each group's counters (`ENTERED`, `WON` and so on), each split into the buckets of a `Tally`.
    pub groups: BTreeMap<GroupValue, Vec<[i64; BUCKETS]>>,
}

impl Sink for GroupCounts<'_> {
    fn write(&mut self, _: &str, layout: &RowLayout, rows: Rows) -> Result<()> {
        let labels = layout.columns[self.column.unwrap_or(1)].labels.as_deref();
        let frame = self.frame(layout, rows).expect("the columns are of one length");
        let cells = |name: &str| frame[name].i64().and_then(|it| it.cont_slice()).expect("they hold whole numbers");
        let (trials, values) = (cells("trial"), cells("group"));
        let entries = self.column.is_none().then(|| ["won", "died", "bout"].map(cells));
        let groups = frame.group_by_with_series(vec![frame["group"].clone()], false, false).expect("it has a key");
        for (first, rows) in GroupsType::clone(groups.get_groups()).into_idx().iter() {
            let counters = self.counters_of(values[first as usize], labels)?;
            for row in rows.iter().map(|&row| row as usize) {
                let bucket = (trials[row] - 1) as usize % BUCKETS;
                counters[ENTERED][bucket] += 1;
                let Some([won, died, bout]) = entries.map(|columns| columns.map(|cells| cells[row])) else { continue };
                counters[WON][bucket] += won;
                counters[DIED][bucket] += died;
                if (1..=LONGEST_CAREER).contains(&(bout as usize)) {
                    let deaths = CAREER + 2 * (bout as usize - 1);
                    counters.resize(counters.len().max(deaths + 2), [0; BUCKETS]);
                    counters[deaths][bucket] += died;
                    counters[deaths + 1][bucket] += 1;
                }
            }
        }
        Ok(())
    }
}

impl GroupCounts<'_> {
    fn frame(&self, layout: &RowLayout, rows: Rows) -> PolarsResult<DataFrame> {
        if let Some(column) = self.column {
            return df! { "trial" => &rows[0], "group" => &rows[column] };
        }
        let columns = layout.columns.iter().zip(rows).map(|(it, cells)| Series::from_vec((&it.name).into(), cells));
        DataFrame::new_infer_height(columns.map(Column::from).collect())
    }

    fn counters_of(&mut self, value: i64, labels: Option<&[String]>) -> Result<&mut Vec<[i64; BUCKETS]>, Problem> {
        let name = match labels {
            Some(labels) => labels.get(value as usize).map_or("none".into(), String::clone),
            None => value.to_string(),
        };
        let group = GroupValue { order: value, name };
        if self.groups.len() == MAX_GROUPS && !self.groups.contains_key(&group) {
            let problem = Problem::new(format!("`{}` makes more groups than the limit of {MAX_GROUPS}", self.key));
            return Err(problem.help(match self.column {
                Some(_) => "choose a column with fewer values",
                None => "group its values in bands, as in `skill / 10`",
            }));
        }
        Ok(self.groups.entry(group).or_insert_with(|| vec![[0; BUCKETS]; CAREER]))
    }

    /// The longest career that was counted. It is 0 where men change their groups.
    pub fn longest(&self) -> usize {
        self.groups.values().map(|counters| (counters.len() - CAREER) / 2).max().unwrap_or(0)
    }

    /// With the metrics of `names`, which are the groups of every variant.
    pub fn outcome(&self, names: &[String], longest: usize, trials: u64) -> VariantStats {
        let mut schema = MetricSchema::default();
        let everyone = schema.counter();
        let firsts: BTreeMap<_, _> = names.iter().map(|it| (it, schema.counter_run(CAREER + 2 * longest))).collect();
        for name in names {
            let entered = firsts[name];
            if self.column.is_some() {
                schema.add(SHARE.of(name), Estimator::Share(entered));
                continue;
            }
            schema.add(WIN_RATE.of(name), Estimator::Ratio { of: entered + WON, per: entered });
            schema.add(DEATH_RATE.of(name), Estimator::Ratio { of: entered + DIED, per: entered });
            schema.add(SHARE.of(name), Estimator::Ratio { of: entered, per: everyone });
            for steps in 1..=longest {
                let survival = Estimator::Survival { first: entered + CAREER, steps };
                schema.add(SURVIVAL.of_pair(&steps.to_string(), name), survival);
            }
        }
        let mut tally = Tally::new(&schema);
        for (group, counters) in &self.groups {
            for (counter, sums) in firsts[&group.name].onwards().zip(counters).chain([(everyone, &counters[ENTERED])]) {
                for (total, sum) in tally.buckets(counter).iter_mut().zip(sums) {
                    *total += sum;
                }
            }
        }
        VariantStats::sampled(&schema, tally, trials)
    }
}
