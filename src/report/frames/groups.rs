//! Grouping a batch of rows.

use polars::prelude::*;

/// Each distinct key, and how many rows have it, in no order.
pub(crate) fn count_groups(keys: Vec<i64>) -> Vec<(i64, i64)> {
    let counted = || -> PolarsResult<_> {
        let frame = DataFrame::new(keys.len(), vec![Int64Chunked::from_vec("key".into(), keys).into_column()])?;
        let groups = frame.group_by(["key"])?;
        let keys = frame.column("key")?.i64()?.cont_slice()?;
        Ok(groups.get_groups().iter().map(|group| (keys[group.first() as usize], group.len() as i64)).collect())
    };
    counted().expect("a column of whole numbers can be grouped")
}
