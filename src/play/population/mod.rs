//! The runtime for a cast that changes in play.
//!
//! A [`Population`] holds some hundreds of trials. Each has groups with fixed places for members, and every number
//! is a [`Field`]: a column over all who have it. A [`Step`] works some rules out for a [`LaneSet`]: for every place
//! at once under a [`Mask`], which copies whole rows and gathers nothing, or for a list of encounters.

mod aggregate;
mod cells;
mod decks;
mod draft;
mod effect;
mod effect_binding;
mod field;
mod ladders;
mod lane_set;
mod mask;
mod named_dice;
pub(crate) mod narrator;
mod parted;
mod places;
mod shifts;
mod spare;
mod standings;
mod step;
mod store;
#[cfg(test)]
mod tests;
mod trace;
mod write;

pub(crate) use cells::Cells;
pub(crate) use decks::DeckFields;
pub(crate) use draft::{ClosedDraft, StepDraft};
pub(crate) use effect::{Assignment, EffectSteps, NewValue, Occasion};
pub(crate) use effect_binding::{EffectHost, Role, Target, bind_effects, level_of};
pub(crate) use field::{Field, FieldList, GROUP, Level, Seat, fields};
pub(crate) use lane_set::{LaneDice, LaneSet};
pub(crate) use mask::{Mask, places_raised};
pub(crate) use step::{Aggregate, Input, LookedAt, Step};
pub(crate) use store::{NamedDice, Population};
pub(crate) use trace::{FieldChange, Trace};
pub(crate) use write::Writing;
