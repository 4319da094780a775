//! What every kind's story is made of.

use std::sync::mpsc::SyncSender;

use serde::Serialize;

use crate::dice::{DiceModifiers, PoolQuery};
use crate::error::Problem;
use crate::eval::scalar::{Roll, Walker};
use crate::words::spoken;

/// No more faces than this are listed for one term.
const MAX_FACES: usize = 12;

/// A trial, told in the game's words.
#[derive(Debug, Clone, Default)]
pub(crate) struct Story {
    /// Those that the sink has not been handed.
    pub beats: Vec<Beat>,
    /// Takes the beats a few at a time, so that a long story is never held whole.
    pub sink: Option<SyncSender<Vec<Beat>>>,
    pub fault: Option<Problem>,
}

/// One line of a story.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub(crate) struct Beat {
    /// 0 for a heading or the outcome, more for what happens within it.
    pub depth: usize,
    pub text: String,
    /// Each roll that it rests on, such as `roll: 1d100 = 37`.
    pub rolls: Vec<String>,
}

impl Story {
    /// How many beats go to the sink together.
    const HANDFUL: usize = 256;

    pub fn say(&mut self, depth: usize, text: impl Into<String>) {
        self.beat(depth, text, Vec::new());
    }

    pub fn beat(&mut self, depth: usize, text: impl Into<String>, rolls: Vec<String>) {
        self.beats.push(Beat { depth, text: text.into(), rolls });
        if let Some(sink) = self.sink.as_ref().filter(|_| self.beats.len() >= Self::HANDFUL) {
            // A reader that has gone has all it wants.
            let _ = sink.send(std::mem::take(&mut self.beats));
        }
    }
}

/// Rolls in words. `names` are those of the sides, where more than one rolls.
pub(super) fn described(walker: &Walker, rolls: &[Roll], names: &[impl AsRef<str>]) -> Vec<String> {
    let mut last = None;
    let each = rolls.iter().map(|roll| {
        // A name holds for the rolls that follow it.
        let side = walker.plan.graph.origin(roll.node).map(|origin| origin.side);
        let name = side.filter(|_| std::mem::replace(&mut last, side) != side).and_then(|side| names.get(side));
        describe(walker, roll, name.map(AsRef::as_ref))
    });
    each.collect()
}

fn describe(walker: &Walker, roll: &Roll, name: Option<&str>) -> String {
    let graph = &walker.plan.graph;
    let row = graph.rows_of(roll.node).and_then(|(row, names)| {
        let row = walker.needed(*row)?;
        Some(format!(", {}", spoken(&names.iter().find(|name| name.0 == row)?.1)))
    });
    let faces = match roll.faces.len() {
        2..=MAX_FACES => format!(" ({})", roll.faces.iter().map(i64::to_string).collect::<Vec<_>>().join(", ")),
        _ => String::new(),
    };
    let label = graph.origin(roll.node).map_or("coin".to_owned(), |origin| match name {
        Some(name) => format!("{name}'s {}", origin.word),
        None => origin.word.to_string(),
    });
    let modifiers = roll.term.modifiers;
    let term = modifiers.term(roll.count, roll.sides);
    let is_plain = modifiers == DiceModifiers::default() && roll.query == PoolQuery::Sum;
    let reading = if is_plain { String::new() } else { format!(" [{}]", modifiers.describe(roll.query)) };
    format!("{label}: {term}{reading} = {}{faces}{}", roll.answer, row.unwrap_or_default())
}
