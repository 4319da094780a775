//! A choice: a rule whose value is one of some options.

use std::sync::Arc;

use crate::error::Place;
use crate::formula::graph::NodeId;
use crate::rules::tree::Setting;

/// The policies that are no option and no formula.
pub(crate) const RANDOM: &str = "random";
pub(crate) const BEST: &str = "best";

/// A decision left to a player, such as where to strike, with its options: one `[….choices.NAME]` table.
#[derive(Debug)]
pub(crate) struct Choice {
    pub name: String,
    pub place: Place,
    /// Each option's text, as written. In a fight all are names.
    pub options: Vec<String>,
    pub(super) values: Vec<Arc<Setting>>,
}

/// A `Choice` that is put to one man, and when he makes it.
#[derive(Debug, Clone)]
pub(crate) struct OfferedChoice {
    pub choice: Arc<Choice>,
    pub occasion: ChoiceOccasion,
}

/// When a choice is made, which decides how its value is found.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum ChoiceOccasion {
    /// Outside an attack, where there is nothing to decide and the first option is used.
    Idle,
    /// During an attack. `is_solved`: the game can be solved exactly, so his policy may be `best`.
    Attack { is_solved: bool },
    /// Once, at a campaign's founding. The node holds the option's index that was drawn for a policy of `random`.
    Founding(NodeId),
}

/// The nodes for one man's `Choice` in one attack: whether he has it, and the index of the option that he takes.
#[derive(Debug, Clone, Copy)]
pub(crate) struct ChoiceMade {
    /// 1 if he has the choice.
    pub is_open: NodeId,
    pub index: NodeId,
    /// The input that stands for the best option's index, if his policy asks for it.
    pub best: Option<NodeId>,
}

impl Choice {
    pub(super) fn noun(&self) -> String {
        format!("an option of `{}`", self.name)
    }

    pub(super) fn key(&self, part: &str) -> String {
        format!("choices.{}.{part}", self.name)
    }
}
