//! A campaign's rules, ready to be played.

use std::sync::Arc;

use super::book::Steps;
use super::fields::{Field, FieldOwner};
use super::ledger::Ledger;
use super::roster::Veteran;
use super::trainer::Trainer;
use crate::error::Problem;
use crate::play::outcome_warning::OutcomeWarning;
use crate::stats::schema::MetricSchema;

/// One variant's rules, bound as steps.
pub(super) struct Campaign {
    pub book: Steps,
    pub trainers: Vec<Trainer>,
    pub veterans: Vec<Veteran>,
    pub types: Vec<String>,
    pub specialists: Vec<bool>,
    pub endings: Vec<String>,
    /// The level of each field.
    pub levels: Vec<FieldOwner>,
    /// The counters that keep names, and each name by its number.
    pub named: (Vec<Field>, Arc<[String]>),
    pub ledger: Ledger,
    pub schema: MetricSchema,
    pub block: u64,
    pub outcome_warnings: Vec<OutcomeWarning>,
    pub warnings: Vec<Problem>,
}
