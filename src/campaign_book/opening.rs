//! The opening of the next games, which `card` and `record` must play alike.

use crate::dice::Key;
use crate::error::Result;
use crate::games::campaign::bound::Campaign;
use crate::games::campaign::play::{self, Block};

/// Whether anything befalls before the bouts. The table must learn of it from the card, before the evening has a seed.
pub(super) fn is_foretold(campaign: &Campaign) -> bool {
    !campaign.steps.effects.before_games.is_empty()
}

/// Plays up to the first bout. What is foretold is rolled by name, with the book's dice and not the block's.
pub(super) fn open(campaign: &Campaign, block: &mut Block) -> Result<()> {
    let population = &mut block.world.population;
    let books = vec![Key::of_trial(campaign.past.opening_seed, 0); population.trials()];
    let own = is_foretold(campaign).then(|| population.swap_keys(books));
    play::found(block)?;
    play::open_games(block, campaign.past.games + 1)?;
    play::before_games(block)?;
    if let Some(own) = own {
        block.world.population.swap_keys(own);
    }
    Ok(())
}

pub(super) fn roll_by_name(campaign: &Campaign, block: &mut Block) {
    block.world.roll_by_name(&campaign.names, campaign.trainers.iter().map(|trainer| trainer.name.as_str()));
}
