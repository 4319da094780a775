//! A campaign that is played at a real table: tonight's `card`, what `record` makes of its sheets, and their `fit`.
//!
//! It writes no rule again. It puts a sheet's endings and wounds in place of a bout, and plays the campaign's own steps.

mod bouts;
pub(crate) mod card;
mod careers;
mod entries;
mod evening;
pub(crate) mod fit;
mod history;
mod matchups;
mod names;
mod opening;
mod pages;
pub(crate) mod record;
mod recorder;
mod replays;
#[cfg(test)]
mod tests;
mod vetting;

pub(crate) use history::History;
