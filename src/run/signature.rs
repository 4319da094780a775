//! Short signatures of rules and results, the same on every machine.

use std::fmt;
use std::hash::Hasher;

use fnv::FnvHasher;

use crate::rules::tree::{Content, Table, Value};

/// A short hash of rules or results that is the same on every machine and in every release (FNV-1a).
#[derive(Default)]
pub(crate) struct Signature(FnvHasher);

impl fmt::Display for Signature {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{:016x}", self.0.finish())
    }
}

impl Signature {
    pub fn add(&mut self, part: impl fmt::Display) -> &mut Self {
        self.0.write(format!("{part}\n").as_bytes());
        self
    }

    /// Every value and all that lies beneath it, but not where it was written.
    pub(super) fn add_rules(&mut self, rules: &Table) {
        for (key, entry) in &rules.entries {
            self.add(key);
            for layer in entry.layers() {
                match &layer.content {
                    Content::Table(table) => self.add(table.edits).add_rules(table),
                    Content::Setting(setting) => self.add_value(&setting.value),
                }
            }
        }
        self.add("");
    }

    pub(super) fn add_value(&mut self, value: &Value) {
        let Value::Roster(roster) = value else {
            self.add(value);
            return;
        };
        for (column, cell) in roster.men.iter().chain(&roster.departed).flat_map(|man| &man.cells) {
            self.add(column).add(&cell.value);
        }
    }
}
