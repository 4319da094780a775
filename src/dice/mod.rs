//! Keyed dice: a face is a hash of who rolls what and when, so no roll depends on another.

mod comparison;
mod digits;
mod key;
mod roll;
mod term;
#[cfg(test)]
mod tests;

pub(crate) use comparison::{Comparison, FaceTest, meets};
pub(crate) use digits::DigitDie;
pub(crate) use key::{Die, Key, Moment, fold, fold_text};
pub(crate) use roll::Throw;
pub(crate) use term::{
    DiceModifiers, Explode, FATE_SIDES, Keep, MAX_DICE, MAX_EXPLOSIONS, MAX_SIDES, PoolQuery, Reroll,
};
