//! How the stables stand by their scores.

use super::block::Block;
use crate::games::campaign::events::Event;
use crate::games::campaign::fields::{PLACE, SCORE};
use crate::games::campaign::world::DiceStream;
use crate::play::population::{Cells, LaneDice, LaneSet, Level, Mask, Seat};

/// Ranks the stables of some campaigns by their scores.
pub(super) fn place(block: &mut Block, campaigns: &Mask) {
    let population = &mut block.world.population;
    let scores = population[SCORE].clone().into_wide();
    let rows = scores.chunks(population.trials());
    for (own, places) in rows.clone().zip(population[PLACE].small_mut().chunks_mut(campaigns.flags().len())) {
        for (place, &flag) in places.iter_mut().zip(campaigns.flags()) {
            *place = if flag == 0 { *place } else { 1 };
        }
        for rivals in rows.clone() {
            let ahead =
                rivals.iter().zip(own).zip(campaigns.flags()).map(|((rival, own), flag)| i16::from(rival > own) & flag);
            for (place, ahead) in places.iter_mut().zip(ahead) {
                *place += ahead;
            }
        }
    }
}

/// Tells the accounts who leads. A score need only make sense at the end, so one that meets a fault here leaves
/// its campaign without a leader.
pub(super) fn note_leaders(block: &mut Block) {
    let population = &block.world.population;
    let games = (block.world.game - block.campaign.past.games) as usize;
    if population.keeps_journal() || games > block.campaign.ledger.leads {
        return;
    }
    let step = &block.campaign.steps.score_so_far;
    let occasion = block.world.occasion(DiceStream::Ending);
    let stables = block.in_play(Level::Group);
    let mut leaders = match step.work_out(population, LaneSet::under(&stables, occasion)) {
        Ok(mut scores) => leaders(scores.remove(0), population.trials()),
        Err(_) => (0..population.trials())
            .map(|campaign| {
                let stables: Vec<Seat> = population.groups_of(campaign).collect();
                let scores = step.work_out(population, LaneSet::listed(&stables, LaneDice::Own(occasion)));
                scores.map_or(0, |mut scores| leaders(scores.remove(0), 1)[0])
            })
            .collect::<Vec<_>>(),
    };
    for (leaders, &going) in leaders.iter_mut().zip(block.going.flags()) {
        *leaders *= going as u8;
    }
    block.emit(Event::Leading(&leaders));
}

/// For each campaign, a bit for each stable with its highest score.
fn leaders(scores: Cells, campaigns: usize) -> Vec<u8> {
    let scores = scores.into_wide();
    let mut best = vec![i64::MIN; campaigns];
    for row in scores.chunks(campaigns) {
        for (best, &score) in best.iter_mut().zip(row) {
            *best = score.max(*best);
        }
    }
    let mut leaders = vec![0; campaigns];
    for (stable, row) in scores.chunks(campaigns).enumerate() {
        let leads = row.iter().zip(&best).map(|(score, best)| u8::from(score == best));
        for (leaders, leads) in leaders.iter_mut().zip(leads) {
            *leaders |= leads << stable;
        }
    }
    leaders
}
