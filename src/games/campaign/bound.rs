//! A campaign's rules, ready to be played.

use crate::stats::schema::CounterId;
use std::sync::Arc;

use super::ledger::Ledger;
use super::roster::Veteran;
use super::steps::Steps;
use super::trainer::Trainer;
use crate::error::Problem;
use crate::play::outcome_warning::OutcomeWarning;
use crate::play::population::{Field, FieldList};
use crate::stats::schema::MetricSchema;

/// One variant's rules, bound as steps.
pub(super) struct Campaign {
    pub steps: Steps,
    pub trainers: Vec<Trainer>,
    pub veterans: Vec<Veteran>,
    pub types: Vec<String>,
    pub ranks: Vec<String>,
    pub specialists: Vec<bool>,
    pub endings: Vec<String>,
    pub fields: FieldList,
    /// The counters that keep names, and each name by its number.
    pub name_fields: Vec<Field>,
    pub spellings: Arc<[String]>,
    pub ledger: Ledger,
    /// For each option of a duel: its field, and the counters that it adds to for each stable.
    pub chosen: Vec<(Field, Vec<[CounterId; 2]>)>,
    pub schema: MetricSchema,
    pub block: u64,
    pub outcome_warnings: Vec<OutcomeWarning>,
    pub warnings: Vec<Problem>,
}
