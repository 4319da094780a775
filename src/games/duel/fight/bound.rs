//! A fight as far as it has been bound.

use super::tell::Teller;
use super::terms::{FightTerms, Standing};
use crate::bind::{Scope, ScopeId};
use crate::eval::plan::Phase;
use crate::formula::graph::NodeId;

/// Two sides trading blows, bound as the phases of a plan.
pub(crate) struct Fight<'r> {
    pub terms: FightTerms,
    pub(super) scopes: [Scope<'r>; 2],
    /// Each side's slots.
    pub sides: [Standing; 2],
    /// 0 until initiative is first won, then one more than the side that won it.
    pub first: NodeId,
    /// The number of the attack.
    pub tick: NodeId,
    /// Whether the second side lets a tick pass before he strikes first.
    pub(super) second_waits: bool,
    /// Whether `again` can ever hold.
    pub may_strike_again: bool,
    /// How often each side has skipped an attack, for each reason.
    pub skipped: [Vec<NodeId>; 2],
    /// How often each side has taken each option.
    pub chosen: [Vec<NodeId>; 2],
    pub(super) slots: Vec<NodeId>,
    pub(super) phases: Vec<Phase>,
    /// Both sides as the fight begins, and when it is over.
    pub starts: [ScopeId; 2],
    pub ends: [ScopeId; 2],
    pub teller: Teller,
}
