//! The odds of one bout on a card.

use serde_json::{Value, json};

use crate::answer::chart::ChartDigits;
use crate::answer::results::Estimate;
use crate::answer::{Text, text};
use crate::campaign_book::matchups::CardMan;

/// A possible bout on the card: two men, favourite first, with each one's chances of winning and of dying.
#[derive(Clone, Copy)]
pub(super) struct Pairing<'a> {
    pub men: [&'a CardMan; 2],
    pub wins: [&'a Estimate; 2],
    pub dies: [&'a Estimate; 2],
}

impl<'a> Pairing<'a> {
    pub fn new([a, b]: [&'a CardMan; 2], [a_wins, b_wins, a_dies, b_dies]: &'a [Estimate; 4]) -> Self {
        match a_wins.value >= b_wins.value {
            true => Self { men: [a, b], wins: [a_wins, b_wins], dies: [a_dies, b_dies] },
            false => Self { men: [b, a], wins: [b_wins, a_wins], dies: [b_dies, a_dies] },
        }
    }

    pub fn figures(&self) -> impl Iterator<Item = &'a Estimate> + use<'a> {
        self.wins.into_iter().chain(self.dies)
    }

    pub fn side_of(&self, man: &CardMan) -> Option<usize> {
        self.men.iter().position(|it| std::ptr::eq(*it, man))
    }

    /// `Flamma against Verus, whom he beats with a chance of 50.2%`
    pub fn told(&self) -> Text {
        let [favourite, foe] = self.men.map(|man| &man.name);
        text![favourite, " against ", foe, ", whom he beats with a chance of ", self.wins[0].stated()]
    }

    pub fn json(&self) -> Value {
        let values = |rows: [&Estimate; 2]| rows.map(|row| row.value);
        let (men, stables) = (self.men.map(|man| &man.name), self.men.map(|man| &man.stable));
        json!({ "men": men, "stables": stables, "wins": values(self.wins), "dies": values(self.dies) })
    }
}

pub(super) fn chance(row: &Estimate) -> f64 {
    row.value.unwrap_or(0.0)
}

/// `41.3% ±0.3`: four whole intervals in a row would not fit a page.
pub(super) fn brief(row: &Estimate) -> String {
    let reach = (row.high.unwrap_or(1.0) - chance(row)).max(chance(row) - row.low.unwrap_or(0.0));
    format!("{} ±{:.1}", ChartDigits::percent(1).figure(chance(row)), (100.0 * reach).max(0.1))
}
