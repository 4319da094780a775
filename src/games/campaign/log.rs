//! What is kept of one campaign so that it can be told.

use std::collections::HashMap;
use std::sync::Arc;

use super::fields::{Field, Seat};
use crate::dice::Key;
use crate::play::story::Story;

/// The depth of a bout in a campaign's story.
pub(crate) const BOUT_DEPTH: usize = 2;

/// The story of one campaign so far, and the names that it uses.
#[derive(Debug, Default)]
pub(super) struct Log {
    pub story: Story,
    pub stables: Vec<String>,
    /// The man in each seat.
    pub names: HashMap<Seat, String>,
    /// The counters that keep names, and each name by its number.
    pub named: Vec<Field>,
    pub spellings: Arc<[String]>,
    /// Each lane of the last step.
    pub lanes: Vec<Told>,
}

/// What there is to tell of one lane of a step.
#[derive(Debug, Clone, Default)]
pub(super) struct Told {
    pub duel: Option<Duel>,
    pub rolls: Vec<String>,
    /// A sentence for each counter that changed.
    pub changes: Vec<String>,
}

/// Enough to play a duel again when its turn comes to be told. Its beats may be too many to keep until then.
#[derive(Debug, Clone)]
pub(super) struct Duel {
    pub key: Key,
    pub inputs: Vec<i64>,
    pub names: Vec<String>,
    pub full_names: Vec<String>,
}

impl Told {
    pub fn absorb(&mut self, more: Self) {
        self.rolls.extend(more.rolls);
        self.changes.extend(more.changes);
    }
}

impl Log {
    pub fn name(&self, seat: Seat) -> &str {
        self.names.get(&seat).map_or("nobody", String::as_str)
    }

    /// Tells what a lane of the last step came to, with its rolls and its changes. If that is nothing, it is left out.
    pub fn tell(&mut self, depth: usize, lane: usize, text: String) {
        let Told { rolls, changes, .. } = self.lanes.get_mut(lane).map(std::mem::take).unwrap_or_default();
        let text = [text].into_iter().filter(|text| !text.is_empty()).chain(changes).collect::<Vec<_>>().join(" ");
        if !text.is_empty() || !rolls.is_empty() {
            self.story.beat(depth, if text.is_empty() { "Nothing changes.".to_owned() } else { text }, rolls);
        }
    }

    /// Tells the changes in every lane of the last step.
    pub fn tell_changes(&mut self, depth: usize) {
        (0..self.lanes.len()).for_each(|lane| self.tell(depth, lane, String::new()));
    }
}
