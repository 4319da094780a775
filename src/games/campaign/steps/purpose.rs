//! What a campaign's rules are bound for.

use crate::rules::tree::RosterMan;

/// The use that a campaign's steps will be put to, which decides which of them are bound.
#[derive(Clone, Copy)]
pub(crate) enum Purpose<'a> {
    Simulating,
    /// The same, with the men of each bout sorted into groups by the key of this name.
    Grouping(&'a str),
    /// Single bouts, and bouts that were fought at the table. These men may fight them too, with the `id`s that follow
    /// the roster's.
    SingleBouts(&'a [RosterMan]),
}
