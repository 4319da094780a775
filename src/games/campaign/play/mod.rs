//! A campaign's order of play, for a block of campaigns at once.

mod arrivals;
mod block;
mod closing;
mod founding;
mod lineup;
mod market;
mod men;
mod order;
mod pairing;
mod round;
mod scores;
mod wishes;

pub(crate) use order::Play;
