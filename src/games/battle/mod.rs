//! `battle`: two armies, which fight as two men do.

mod metrics;
mod play;
#[cfg(test)]
mod sample;
mod summary;
mod tables;

use crate::answer::Wording;
use crate::games::duel::slips::replaced_rules;
use crate::play::kind::{Kind, USUAL_TRIALS};

pub(in crate::games) static KIND: Kind = Kind {
    rules: &tables::RULES,
    trials: USUAL_TRIALS,
    trials_for_many: USUAL_TRIALS,
    build: play::build,
    slips: Some(|base, patches| replaced_rules(base, patches, "battle", ["infantry", "arms"])),
    metrics: metrics::ALL,
    players: Some(&crate::games::duel::fight::choices::PLAYERS),
    wording: Wording::new("A battle", "battle"),
    summarise: summary::summarise,
    brief_depth: 0,
    #[cfg(test)]
    sample: &sample::SAMPLE,
};
