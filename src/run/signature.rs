//! Short signatures of rules and results, the same on every machine.

use std::fmt::{self, Write};

use crate::rules::tree::{Content, Table, Value};

/// FNV-1a, which unlike the standard hasher is fixed for good.
pub(crate) struct Signature(u64);

impl Default for Signature {
    fn default() -> Self {
        Self(0xcbf2_9ce4_8422_2325)
    }
}

impl Write for Signature {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.0 = text.bytes().fold(self.0, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3));
        Ok(())
    }
}

impl fmt::Display for Signature {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{:016x}", self.0)
    }
}

impl Signature {
    pub fn add(&mut self, part: impl fmt::Display) -> &mut Self {
        writeln!(self, "{part}").expect("hashing cannot fail");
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
