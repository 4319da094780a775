//! The `id` that a man keeps for life, so that any counter that holds it means the same man next week.

use std::collections::HashMap;

use crate::bind::MAX_METRIC;
use crate::error::{Problem, Result};
use crate::formula::steps::StepFunction;
use crate::rules::tree::{RosterMan, Table, Value};

/// The roster's column of them.
pub(crate) const ID_COLUMN: &str = "book_id";
/// The line of `[book.arena]` with the highest ever given, whose man may have been taken off the roster since.
pub(crate) const LAST_ID_LINE: &str = "last_book_id";

/// Play numbers the men from 1 on, in the roster's order and then as they join. This gives the `id` that rules see.
#[derive(Debug, Clone)]
pub(crate) struct LifelongIds {
    listed: Vec<i64>,
    /// The highest of all who came before this play.
    pub last: i64,
    /// Whether a book must keep them. They would only clutter the roster of one whose rules never read an `id`.
    pub are_written: bool,
}

impl LifelongIds {
    /// A man whose cell is empty gets the next. `guests` may be men of the roster again.
    pub fn read(rules: &Table, men: &[&RosterMan], guests: &[RosterMan]) -> Result<Self> {
        let (mut given, mut owners) = (Vec::new(), HashMap::new());
        for (place, man) in men.iter().copied().chain(guests).enumerate() {
            let refuse = |cause: String| {
                let help = "leave the cell of a new man empty, and munus gives him one; do not change another's";
                Problem::new(cause).at(&man.cells[ID_COLUMN].place).help(help)
            };
            let id = match man.cells.get(ID_COLUMN).map(|cell| cell.read()) {
                None => None,
                Some(&Value::Whole(id @ 1..=MAX_METRIC)) => Some(id),
                Some(_) => {
                    return Err(refuse(format!("row {}: this is no `{ID_COLUMN}` that munus gave", man.row)).into());
                }
            };
            if let Some(other) = id.filter(|_| place < men.len()).and_then(|id| owners.insert(id, &man.name)) {
                return Err(refuse(format!("{other} and {} have the same `{ID_COLUMN}`", man.name)).into());
            }
            given.push(id);
        }
        let booked = rules.get(&format!("book.arena.{LAST_ID_LINE}")).map(|line| line.constant()).transpose()?;
        let mut last = given.iter().flatten().fold(booked.unwrap_or(0).clamp(0, MAX_METRIC), |last, &id| last.max(id));
        let are_written = last > 0 || rules.settings().iter().any(|rule| rule.words().any(|word| word == "id"));
        let mut next = || {
            last += 1;
            last
        };
        let listed = given.into_iter().map(|id| id.unwrap_or_else(&mut next)).collect();
        Ok(Self { listed, last, are_written })
    }

    /// The `id` of the man with a number.
    pub fn of(&self, number: i64) -> i64 {
        self.listed.get(number as usize - 1).copied().unwrap_or(number - self.listed.len() as i64 + self.last)
    }

    /// The number of the man with an `id`, unless he is no longer on the roster.
    pub fn number(&self, id: i64) -> Option<usize> {
        let listed = || self.listed.iter().position(|&it| it == id).map(|place| place + 1);
        if id > self.last { Some((id - self.last) as usize + self.listed.len()) } else { listed() }
    }

    /// What to add to each number for its `id`. None if they are the same.
    pub fn shifts(&self) -> Option<StepFunction> {
        let shifts = (1..=self.listed.len() as i64 + 1).map(|number| (number, self.of(number) - number));
        shifts.clone().any(|(_, shift)| shift != 0).then(|| StepFunction::new(0, shifts))
    }
}
