//! What a kind of scenario declares, and what the kinds share to play it: casts, plans, populations, rows and stories.

pub(crate) mod best;
pub(crate) mod builder;
pub(crate) mod cast;
pub(crate) mod counters;
pub(crate) mod effects;
pub(crate) mod endings;
pub(crate) mod game;
pub(crate) mod kind;
pub(crate) mod metrics;
pub(crate) mod open_cast;
pub(crate) mod outcome_warning;
pub(crate) mod planned;
pub(crate) mod players;
pub(crate) mod population;
pub(crate) mod routes;
pub(crate) mod rows;
#[cfg(test)]
pub(crate) mod sample;
pub(crate) mod script;
pub(crate) mod story;
pub(crate) mod summary;
