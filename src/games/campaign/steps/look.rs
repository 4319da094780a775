//! A look across `men`, `everyone` or `stables`, as a step keeps it until it is finished.

use crate::bind::{Binder, GroupLook, GroupsInView, MemberSource, NOBODY, ScopeId, ScopeType};
use crate::play::population::LookedAt;

/// The arena has no men of its own.
const GROUPS: &[&str] = &["men", "everyone", "stables"];
/// A look across a group in an unfinished step, with what must be known of its asker once his scope is gone.
#[derive(Clone)]
pub(super) struct PendingLook {
    pub look: GroupLook,
    pub side: usize,
    /// Whether the step is played for everyone in the group, each on his own dice.
    pub take_part: bool,
}

pub(super) fn company(scope_type: ScopeType) -> GroupsInView {
    let groups = if scope_type == ScopeType::Arena { &GROUPS[1..] } else { GROUPS };
    GroupsInView { groups, members: MemberSource::Supplied(None) }
}

impl PendingLook {
    /// `played_for` is the sort of scope whose own dice the step rolls, if it is no encounter.
    pub fn new(binder: &Binder, look: GroupLook, played_for: Option<ScopeType>) -> Self {
        let members = if look.group == "stables" { ScopeType::Stable } else { ScopeType::Gladiator };
        Self { side: side_of(binder, look.asker), take_part: played_for == Some(members), look }
    }

    pub fn over(&self) -> LookedAt {
        match self.look.group {
            "men" => LookedAt::Group,
            "everyone" => LookedAt::Trial,
            _ => LookedAt::Groups,
        }
    }
}

/// A shared value is worked out for the attacker.
fn side_of(binder: &Binder, who: ScopeId) -> usize {
    match (binder[who].side, binder[who].within) {
        (NOBODY, Some(outer)) => side_of(binder, outer),
        (side, _) => side,
    }
}
