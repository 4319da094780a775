//! A campaign's order of play, for a block of campaigns at once.

mod arrivals;
mod berths;
mod block;
pub(crate) mod candidates;
mod closing;
pub(crate) mod effects;
mod founding;
mod lineup;
mod market;
mod men;
mod order;
mod pairing;
mod pairs;
pub(crate) mod round;
mod scores;

pub(crate) use block::Block;
pub(crate) use founding::found;
pub(crate) use order::{before_games, between_games, close_games, open_games, through};
