//! A campaign that is played at a real table: what its sheets say, and what follows from them.

mod bouts;
mod entries;
mod evening;
mod history;
mod names;
mod recorder;
mod replays;
#[cfg(test)]
mod tests;
mod vetting;

pub(crate) use bouts::RESULTS;
pub(super) use bouts::{blank_sheet, leave_to_the_dice};
pub(crate) use evening::{Evening, Leaver, StableStanding, StateLines, StopAt, record};
pub(crate) use history::History;
pub(crate) use replays::{ActualBout, HEAVY, HistoryReplayer, ReplayCounts};

pub(crate) use super::past::VERSION;
pub(crate) use super::state::WrittenValue;
