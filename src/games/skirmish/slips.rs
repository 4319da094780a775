//! What is seldom meant in the tables of a skirmish.

use crate::error::Problem;
use crate::games::duel::slips::of_fighters;
use crate::rules::slips::{blind_to_foes, house_rules_read, with_layers};
use crate::rules::{Patch, Rules};

pub(super) fn find(base: &Rules, patches: &[&Patch]) -> Vec<Problem> {
    let mut found = of_fighters(base, patches);
    let mut settings = None;
    for target in house_rules_read(base, patches).filter(|setting| setting.path.ends_with(".target")) {
        found.extend(blind_to_foes(target, base, settings.get_or_insert_with(|| with_layers(base, patches))));
    }
    found
}
