//! From results to answers: a module for each question that a command asks.

#[cfg(feature = "cli")]
pub(crate) mod bench;
#[cfg(feature = "cli")]
pub(crate) mod breakdown;
mod chances;
pub(crate) mod check;
pub(crate) mod compare;
mod effect;
mod every_name;
mod find;
pub(crate) mod in_force;
pub(crate) mod mercy;
pub(crate) mod number;
pub(crate) mod odds;
pub(crate) mod paste;
pub(crate) mod plain;
pub(crate) mod read_back;
pub(crate) mod readings;
pub(crate) mod replay;
pub(crate) mod sensitivity;
pub(crate) mod strategy;
pub(crate) mod sweep;
#[cfg(test)]
mod tests;
pub(crate) mod tune;
pub(crate) mod vary;
