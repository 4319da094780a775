//! CSV that spreadsheets open, and do not run.

use indexmap::IndexMap;

use super::cell::{RUNS, whole};

/// A cell that no spreadsheet will run.
pub(crate) fn guarded(text: &str) -> String {
    let runs = text.trim_start().starts_with(RUNS) || text.starts_with(['\t', '\r']);
    if runs { format!("'{text}") } else { text.into() }
}

/// A sheet being written. Its columns come in the order in which they are first named.
pub(crate) struct SheetWriter {
    /// Each column's heading, by the key under which `rows` hold its cells.
    headings: IndexMap<String, String>,
    rows: Vec<IndexMap<String, String>>,
    separator: u8,
}

impl SheetWriter {
    pub fn new(separator: u8) -> Self {
        Self { headings: IndexMap::new(), rows: Vec::new(), separator }
    }

    pub fn column(&mut self, key: &str, heading: &str) {
        self.headings.entry(key.to_owned()).or_insert_with(|| heading.to_owned());
    }

    /// Cells by the keys of their columns. Of two with one key, the later counts.
    pub fn row<K: Into<String>>(&mut self, cells: impl IntoIterator<Item = (K, String)>) {
        let cells: IndexMap<String, String> = cells.into_iter().map(|(key, text)| (key.into(), text)).collect();
        for key in cells.keys() {
            self.column(key, key);
        }
        self.rows.push(cells);
    }

    /// How many rows and columns it has.
    pub fn size(&self) -> [usize; 2] {
        [self.rows.len(), self.headings.len()]
    }

    pub fn text(&self) -> String {
        let cell = |text: &str| if whole(text).is_some() { text.to_owned() } else { guarded(text) };
        let mut writer = csv::WriterBuilder::new().delimiter(self.separator).from_writer(Vec::new());
        let mut write = |cells: Vec<String>| writer.write_record(cells).expect("memory takes any row");
        write(self.headings.values().map(|heading| cell(heading)).collect());
        for row in &self.rows {
            write(self.headings.keys().map(|key| cell(row.get(key).map_or("", String::as_str))).collect());
        }
        let text = String::from_utf8(writer.into_inner().expect("memory takes any row")).expect("the cells were text");
        // Without the mark, Excel reads it in a legacy code page.
        if text.is_ascii() { text } else { format!("\u{feff}{text}") }
    }
}
