//! Warning of outcomes that look amiss, in a run or in its merged shards.

use super::runner::Observer;
use crate::answer::results::BASE;
use crate::error::Problem;

pub(super) const MAX_DOUBTS: usize = 8;

/// The warnings already given of results that look amiss, kept so that each rule is warned of only once.
#[derive(Default)]
pub(super) struct OutcomeWarnings(Vec<Problem>);

impl OutcomeWarnings {
    /// Warns once of each rule, however many variants and rounds of play cast doubt on it.
    pub fn voice(&mut self, observer: &dyn Observer, variant: &str, doubts: &[Problem]) {
        let known = self.0.len();
        for doubt in doubts {
            if self.0.len() < MAX_DOUBTS && !self.0[..known].iter().any(|told| told.place == doubt.place) {
                let whose = if variant == BASE { String::new() } else { format!(" (in the variant `{variant}`)") };
                observer.warn(&Problem { cause: format!("{}{whose}", doubt.cause), ..doubt.clone() });
                self.0.push(doubt.clone());
            }
        }
    }
}
