//! The kinds that rest on Rome's skill test.

mod character;
pub(super) mod contest;
mod extremes;
pub(super) mod progression;
pub(super) mod test;
#[cfg(test)]
mod tests;
