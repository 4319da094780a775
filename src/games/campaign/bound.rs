//! A campaign's rules, ready to be played.

use std::sync::Arc;

use super::ledger::CounterLayout;
use super::lifelong_ids::LifelongIds;
use super::past::BookState;
use super::roster::RosterGladiator;
use super::state::StateKey;
use super::steps::Steps;
use super::trainer::Trainer;
use crate::bind::HeardRules;
use crate::error::Problem;
use crate::play::outcome_warning::OutcomeWarning;
use crate::play::population::{Field, FieldList};
use crate::stats::schema::{CounterId, MetricSchema};

/// One variant's campaign, compiled and ready to play: its steps, trainers, starting roster and metrics.
pub(crate) struct Campaign {
    pub steps: Steps,
    pub trainers: Vec<Trainer>,
    pub veterans: Vec<RosterGladiator>,
    /// The name of each `id` from 1 on that the roster gives, with those who have left.
    pub names: Vec<String>,
    pub ids: Arc<LifelongIds>,
    /// The values that a campaign book stores beside the men's careers, such as counters.
    pub state: Vec<StateKey>,
    pub past: BookState,
    /// The results of a duel that later rules can read, such as its counters.
    pub leavings: Vec<StateKey>,
    pub types: Vec<String>,
    pub ranks: Vec<String>,
    pub specialists: Vec<bool>,
    pub endings: Vec<String>,
    pub fields: FieldList,
    pub ledger: CounterLayout,
    /// For each option of a duel: its field, and the counters that it adds to for each stable.
    pub chosen: Vec<(Field, Vec<[CounterId; 2]>)>,
    /// For each effect of a duel, the field of how often it fired in a bout.
    pub fired: Vec<Field>,
    /// The field of a man whom an effect has leave, if any may, and the names by which he does.
    pub leaving: Option<(Field, Vec<String>)>,
    /// The field of a man whom an effect sends to another stable, if any may.
    pub moving: Option<Field>,
    pub schema: MetricSchema,
    pub block: u64,
    pub outcome_warnings: Vec<OutcomeWarning>,
    pub warnings: Vec<Problem>,
    pub heard: HeardRules,
}
