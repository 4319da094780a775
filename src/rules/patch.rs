//! Changes to lay over a scenario: a variant, a further file, or `PATH=VALUE` from the command line.

use std::sync::Arc;

use super::tree::{Setting, Table};
use crate::error::Problem;

/// A set of changes to the rules, such as a variant or `--set`, as layers to apply in order. Clones share settings.
#[derive(Debug, Clone, Default)]
pub(crate) struct Patch {
    pub(super) layers: Arc<[Table]>,
    /// Whether it comes from the command line, where a new name is more often a slip than a new fighter.
    pub(super) typed: bool,
    /// Warnings about anything in its file that is not a rule.
    pub(super) warnings: Vec<Problem>,
}

/// A named alternative interpretation of a game's published rules, `[readings.NAME]`, with the patch that plays it.
#[derive(Debug, Clone)]
pub(crate) struct Reading {
    pub name: String,
    pub about: String,
    pub patch: Patch,
}

impl Patch {
    pub(super) fn of(layers: Vec<Table>) -> Self {
        Self { layers: layers.into(), ..Self::default() }
    }

    /// Gives one key of a table at the root this setting, whose own path is what messages call it.
    pub fn of_setting(table: &str, key: &str, setting: Arc<Setting>) -> Self {
        let [mut root, mut inner] = ["", table].map(|path| Table::new(path, setting.key.clone(), setting.layer));
        inner.entries.insert(key.to_owned(), setting.into());
        root.entries.insert(table.to_owned(), inner.into());
        Self::of(vec![root])
    }

    /// What its topmost file or variant says of it.
    pub fn about(&self) -> Option<&str> {
        Some(&self.layers.last()?.abouts.last()?.1)
    }

    /// Every value that it sets, in order.
    pub fn settings(&self) -> Vec<&Arc<Setting>> {
        self.layers.iter().flat_map(Table::settings).collect()
    }
}
