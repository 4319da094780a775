//! The decks of a fixed cast, whose counts are marks that all share.

use super::stage::CastTerms;
use crate::bind::{Binder, Dealing};
use crate::formula::graph::NodeId;
use crate::formula::statement::Statement;
use crate::play::builder::FighterState;
use crate::play::counters::Mark;

impl CastTerms {
    /// Binds one subject's statement by `bind`, and leaves the decks as it does where it `fires`.
    pub(super) fn with_decks<T>(
        &self,
        binder: &mut Binder,
        states: &mut [FighterState],
        (statement, fires): (&Statement, NodeId),
        bind: impl FnOnce(&mut Binder) -> T,
    ) -> T {
        let decks = self.effects.decks.iter().enumerate();
        let (numbers, decks): (Vec<usize>, Vec<_>) =
            decks.filter(|(_, deck)| deck.is_dealt_by(statement) || deck.is_shuffled_by(statement)).unzip();
        let mut dealt = Vec::new();
        for (&number, deck) in numbers.iter().zip(decks) {
            let counts = (0..deck.cards.len()).map(|sort| {
                let count = self.mark(&mut binder.graph, &states[0], Mark::Dealt(number, sort));
                if deck.is_shuffled_by(statement) { binder.graph.number_if(fires, 0, count) } else { count }
            });
            dealt.push((deck.clone(), counts.collect()));
        }
        binder.dealing = (!dealt.is_empty()).then_some(Dealing { fires, dealt });
        let bound = bind(binder);
        for (number, (_, counts)) in numbers.into_iter().zip(binder.dealing.take().into_iter().flat_map(|it| it.dealt))
        {
            for (sort, count) in counts.into_iter().enumerate() {
                for state in &mut *states {
                    self.set_mark(state, Mark::Dealt(number, sort), count);
                }
            }
        }
        bound
    }
}
