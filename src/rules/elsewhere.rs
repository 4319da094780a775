//! Endings, rows and types that only some variants have. The others must know their names all the same.

use std::sync::Arc;

use super::tree::{Content, Entry, Layer, Setting, Table, Value};
use super::{Patch, known};

/// Every variant copies these names, so thousands of variants must not each bring one.
const MAX_NAMES: usize = 512;

impl Entry {
    /// Whether it is only a name, of an ending, a row or a type that another variant adds.
    pub fn is_elsewhere(&self) -> bool {
        self.setting()
            .is_some_and(|setting| setting.layer == Layer::StandIn && matches!(setting.value, Value::Truth(false)))
    }
}

impl Table {
    /// These rules, with a `false` for each ending, row and type that they lack and one of the patches adds.
    pub fn knowing<'a>(mut self, patches: impl IntoIterator<Item = &'a Patch>) -> Self {
        for sheet in patches.into_iter().flat_map(|patch| patch.sheets.iter()) {
            self.learn(sheet);
        }
        self
    }

    fn learn(&mut self, table: &Table) {
        let home = home(&table.path);
        for (name, entry) in &table.entries {
            let removes = entry.setting().is_some_and(|setting| matches!(setting.value, Value::Truth(false)));
            if let Some(names) = home.as_deref().filter(|_| !removes).and_then(|home| self.table_mut(home))
                && names.entries.len() < MAX_NAMES
                && names.find(name).is_none()
            {
                let (path, place) = (names.path_of(name), entry.key());
                let absent = Setting::new(path, Value::Truth(false), place.clone(), place.clone(), Layer::StandIn);
                names.entries.insert(name.clone(), absent.into());
            }
            entry.table().into_iter().for_each(|inner| self.learn(inner));
        }
    }

    fn table_mut(&mut self, path: &str) -> Option<&mut Self> {
        path.split('.').try_fold(self, |table, key| match &mut table.entries.get_mut(key)?.content {
            Content::Table(inner) => Some(Arc::make_mut(inner)),
            Content::Setting(_) => None,
        })
    }
}

/// If the keys of this table are names, the table that lists all of their sort.
fn home(table: &str) -> Option<String> {
    match known::general(table).as_str() {
        "types" if table == "types" => Some(table.to_owned()),
        "tables" if table != "tables" => Some(table.to_owned()),
        general if general.ends_with(".endings") => known::sources(general).0.first().map(|home| (*home).to_owned()),
        _ => None,
    }
}
