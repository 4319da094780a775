//! The one narrator of populations. A kind says what happened, and this adds what its steps rolled and changed.

use super::effect::EffectSteps;
use super::field::{Level, Seat};
use super::trace::{FieldChange, Trace};
use crate::play::counters::tell_changes;
use crate::play::story::Story;
use crate::words::{capital, listed, spoken};

/// A kind's wording of a changed field in a story: whose it is, and how its new value reads.
pub(crate) trait Voice {
    /// The name of a member, a group or a trial. None for one that goes without.
    fn holder(&self, level: Level, seat: Seat) -> Option<String>;

    /// What its holder does, such as "goes to Capua", if the field is not one that he merely has.
    fn deed(&self, change: &FieldChange) -> Option<String>;

    /// Its new value, as a number or a name.
    fn value(&self, change: &FieldChange) -> String;
}

/// A line of a story before the rolls and the changed fields that go with it are appended.
pub(crate) struct DraftLine<'a> {
    pub depth: usize,
    pub text: String,
    /// The recorded runs of steps from which those rolls and changes are taken.
    pub lanes: &'a [&'a Trace],
    /// The names of the sides, to label the rolls where more than one side rolls.
    pub names: &'a [String],
}

impl DraftLine<'_> {
    /// Adds it to a story, unless it has no text, no roll and no change.
    pub fn tell(self, voice: &dyn Voice, story: &mut Story) {
        let mut rolls: Vec<String> = Vec::new();
        for lane in self.lanes {
            // The steps of one moment roll the same dice.
            let new: Vec<String> = lane.rolls(self.names).into_iter().filter(|roll| !rolls.contains(roll)).collect();
            rolls.extend(new);
        }
        let changes = sentences(voice, self.lanes.iter().flat_map(|lane| &lane.changes));
        let sentences: Vec<String> =
            Some(self.text).filter(|text| !text.is_empty()).into_iter().chain(changes).collect();
        match sentences.join(" ") {
            text if !text.is_empty() => story.beat(self.depth, text, rolls),
            _ if !rolls.is_empty() => story.beat(self.depth, "Nothing changes.", rolls),
            _ => {}
        }
    }
}

/// An effect that has been played in the one trial of a story.
pub(crate) struct EffectLine<'a> {
    pub effect: &'a EffectSteps,
    /// Those for whom it fired.
    pub subjects: &'a [Seat],
    pub changes: &'a [FieldChange],
    pub traces: &'a [Trace],
}

impl EffectLine<'_> {
    /// Adds it to a story, if it fired or rolled.
    pub fn tell(self, depth: usize, voice: &dyn Voice, story: &mut Story) {
        // An effect for a whole trial is for nobody.
        let names = |level: Level, seats: &[Seat]| -> Vec<String> {
            seats.iter().filter(|_| level != Level::Trial).filter_map(|&seat| voice.holder(level, seat)).collect()
        };
        let mut rolls = Vec::new();
        for trace in self.traces {
            let (level, seats) = self.effect.rollers(trace);
            rolls.extend(trace.rolls(&names(level, seats)));
        }
        let (name, subjects) =
            (capital(&spoken(&self.effect.name)), listed(&names(self.effect.subjects, self.subjects)));
        let lead = match () {
            _ if self.subjects.is_empty() && rolls.is_empty() => return,
            _ if self.subjects.is_empty() => format!("{name}: nothing happens."),
            _ if subjects.is_empty() => format!("{name}."),
            _ => format!("{name}, for {subjects}."),
        };
        let shuffles = if self.subjects.is_empty() { Vec::new() } else { self.effect.shuffles.clone() };
        story.beat(depth, [vec![lead], shuffles, sentences(voice, self.changes.iter())].concat().join(" "), rolls);
    }
}

/// A sentence for each run of changes that have one holder.
fn sentences<'a>(voice: &dyn Voice, changes: impl Iterator<Item = &'a FieldChange>) -> Vec<String> {
    let changes: Vec<_> = changes.map(|it| (voice.holder(it.field.level, it.seat), voice.deed(it), it)).collect();
    let told = changes.chunk_by(|a, b| a.0 == b.0 && a.1.is_none() && b.1.is_none()).filter_map(|alike| {
        if let [(Some(holder), Some(deed), _)] = alike {
            return Some(format!("{holder} {deed}."));
        }
        let stated: Vec<String> =
            alike.iter().map(|(.., it)| format!("{} now {}", spoken(&it.label), voice.value(it))).collect();
        tell_changes(alike[0].0.as_deref(), &stated)
    });
    told.collect()
}
