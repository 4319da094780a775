//! What every kind's story is made of.

use serde::Serialize;

use crate::dice::{DiceModifiers, MAX_SIDES, PoolQuery};
use crate::error::Problem;
use crate::eval::scalar::{Roll, Walker};
use crate::words::spoken;

/// No more faces than this are listed for one term.
const MAX_FACES: usize = 12;

/// A trial, told in the game's words.
#[derive(Default)]
pub(crate) struct Story<'a> {
    /// Its lines so far. Empty if they go to `sink`.
    pub beats: Vec<Beat>,
    /// Takes each beat as it is told, so that a long story is never held whole.
    pub sink: Option<Box<dyn FnMut(Beat) + 'a>>,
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

impl Story<'_> {
    pub fn say(&mut self, depth: usize, text: impl Into<String>) {
        self.beat(depth, text, Vec::new());
    }

    pub fn beat(&mut self, depth: usize, text: impl Into<String>, rolls: Vec<String>) {
        let beat = Beat { depth, text: text.into(), rolls };
        match &mut self.sink {
            Some(sink) => sink(beat),
            None => self.beats.push(beat),
        }
    }
}

/// Rolls in words. `names` are those of the sides, where more than one rolls.
pub(super) fn described(walker: &Walker, rolls: &[Roll], names: &[impl AsRef<str>]) -> Vec<String> {
    let mut last = None;
    // The lot that every member draws for a `top` is the die of no rule, and tells a reader nothing.
    let is_a_lot = |roll: &Roll| roll.sides == MAX_SIDES && walker.plan.graph.origin(roll.node).is_none();
    let each = rolls.iter().filter(|roll| !is_a_lot(roll)).map(|roll| {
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

/// What a man does who falls by an ending: `yields`. An army's name may be a plural, which the past tense fits too.
pub(crate) fn falling(ending: &str) -> String {
    match ending {
        "yielded" => "yields".to_owned(),
        "escaped" => "escapes".to_owned(),
        "killed" | "maimed" | "knocked_out" => format!("is {}", spoken(ending)),
        "routed" => "suffered a rout".to_owned(),
        "surrendered" | "withdrew" => ending.to_owned(),
        _ => format!("is out of the fight ({})", spoken(ending)),
    }
}
