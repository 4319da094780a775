//! The decks of a population, whose counts are fields of each trial.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::field::{Field, FieldList, Level, Seat};
use super::store::Population;
use crate::bind::Deck;

/// Each deck, with the fields of how many cards of each sort have been dealt.
#[derive(Debug, Clone, Default)]
pub(crate) struct DeckFields(pub Vec<(Arc<Deck>, Vec<Field>)>);

impl DeckFields {
    pub fn new(decks: &[Arc<Deck>], fields: &mut FieldList) -> Self {
        let each = |deck: &Arc<Deck>| (deck.clone(), deck.cards.iter().map(|_| fields.add(Level::Trial)).collect());
        Self(decks.iter().map(each).collect())
    }
}

/// Some lanes, whose men have these seats, in waves that have no more than one lane of each trial.
pub(super) fn waves(population: &Population, lanes: Vec<Seat>, seats: &[Seat]) -> Vec<Vec<usize>> {
    let (mut waves, mut served) = (Vec::<Vec<usize>>::new(), FxHashMap::<usize, usize>::default());
    for lane in lanes.into_iter().map(|lane| lane as usize) {
        let wave = served.entry(population.place(Level::Trial, seats[lane])).or_default();
        if *wave == waves.len() {
            waves.push(Vec::new());
        }
        waves[*wave].push(lane);
        *wave += 1;
    }
    waves
}
