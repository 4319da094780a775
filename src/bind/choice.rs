//! A choice: a rule whose value is one of some options.

use std::sync::Arc;

use crate::error::Place;
use crate::formula::graph::NodeId;
use crate::rules::tree::Setting;

/// The policies that are no option and no formula.
pub(crate) const RANDOM: &str = "random";
pub(crate) const BEST: &str = "best";
/// The key that says whether an option may be taken, and the function by which a policy asks that.
pub(super) const ALLOWED: &str = "allowed";

/// A decision left to a player, such as where to strike, with its options: one `[….choices.NAME]` table.
#[derive(Debug)]
pub(crate) struct Choice {
    pub name: String,
    pub place: Place,
    /// Each option's text, as written. In a fight or a contest all are names, or all whole numbers.
    pub options: Vec<String>,
    /// Their values, if all are whole numbers.
    pub(super) numbers: Option<Vec<i64>>,
    /// Whether it has a key `allowed`.
    pub is_limited: bool,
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
    /// Where there is nothing to decide, and the first option is used.
    Idle,
    /// In an attack, a round or a moment of effects. `is_solved`: his policy may be `best`. If he may have chosen
    /// earlier in this moment, `made` has the node that is 1 if he did, and the index of that option.
    Open { is_solved: bool, made: Option<[NodeId; 2]> },
    /// Once, at a campaign's founding. The node holds the option's index that was drawn for a policy of `random`.
    Founding(NodeId),
}

/// The nodes for one man's `Choice` in one step: whether he makes it, and the index of the option that he takes.
#[derive(Debug, Clone)]
pub(crate) struct ChoiceMade {
    /// What formulas read.
    pub value: NodeId,
    /// 1 if he makes the choice.
    pub is_open: NodeId,
    pub index: NodeId,
    /// For each option, 1 if he may take it. It is empty if he always may.
    pub allowed: Vec<NodeId>,
    /// The input that stands for the best option's index, if his policy asks for it.
    pub best: Option<NodeId>,
}

impl Choice {
    /// An option as a formula spells it.
    pub fn literal(&self, option: usize) -> String {
        let option = &self.options[option];
        match self.numbers {
            Some(_) if option.starts_with('-') => format!("({option})"),
            Some(_) => option.clone(),
            None => format!("'{option}'"),
        }
    }

    pub(super) fn noun(&self) -> String {
        format!("an option of `{}`", self.name)
    }

    pub(super) fn key(&self, part: &str) -> String {
        format!("choices.{}.{part}", self.name)
    }
}
