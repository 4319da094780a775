//! Effects among a fixed cast. A [`MomentPlay`] takes the cast's state as nodes through the effects of one moment,
//! statement by statement, and the kind makes a phase of what comes out.

mod choosing;
mod decks;
mod moment;
mod stage;
mod statements;
mod telling;

pub(crate) use choosing::Choosing;
pub(crate) use moment::MomentPlay;
pub(crate) use stage::{CastTerms, MOST_TURNS, Participant, Stage};
pub(crate) use telling::{EffectLines, tell_option};
