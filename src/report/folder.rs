//! The folder that `--out` fills.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fs, io};

use super::RowFormat;
use super::contents::{self, CSV, FIGURES, JSON, MARK, PAGE};
use super::frames::RowFile;
use super::ledger::{self, Ledger};
use super::staging::{Staging, cannot_write};
use crate::answer::Answer;
use crate::error::{Problem, Result};
use crate::files::Disk;
use crate::play::rows::{RowLayout, Rows};
use crate::run::sink::Sink;

/// The folder that `--out` fills. Files wait in `staging` until `finish`, so a run that fails changes nothing.
pub(crate) struct OutFolder {
    path: PathBuf,
    /// Knows the inputs, which are never replaced.
    disk: Arc<Disk>,
    /// The files that an earlier run wrote here, which may be replaced.
    earlier: Ledger,
    written: Ledger,
    row_format: RowFormat,
    /// Each table of rows: its name, its file's name, and the file.
    rows: Vec<(&'static str, String, RowFile)>,
    staging: Staging,
}

impl OutFolder {
    /// Makes the folder if need be, and makes sure that it can be filled. Call it before the work.
    pub fn open(path: &Path, disk: Arc<Disk>) -> Result<Self> {
        if path.exists() && !path.is_dir() {
            return Err(cannot_write(path, "it is a file, and `--out` takes a folder"));
        }
        let staging =
            fs::create_dir_all(path).and_then(|()| Staging::new(path)).map_err(|cause| cannot_write(path, cause))?;
        let (earlier, written) = (Ledger::read(path), Ledger::default());
        let folder =
            Self { path: path.into(), disk, earlier, written, row_format: RowFormat::None, rows: Vec::new(), staging };
        [PAGE, JSON, CSV, FIGURES].into_iter().try_for_each(|name| folder.claim(name))?;
        Ok(folder)
    }

    /// Where a run's rows go, unless none are wanted.
    pub fn sink(&mut self, format: RowFormat) -> Option<&mut dyn Sink> {
        self.row_format = format;
        (format != RowFormat::None).then_some(self)
    }

    /// Writes the page, the summaries and the charts, and puts them in place with the rows. `command` repeats the
    /// run, from the program's name on. Gives the path of the page.
    pub fn finish(mut self, answer: &Answer, command: &[String]) -> Result<PathBuf> {
        for (_, name, file) in std::mem::take(&mut self.rows) {
            self.record(&name, file.finish())?;
        }
        let files = contents::files(answer, command, &self.disk.inputs(), |name| self.is_ours(name));
        for (name, bytes) in files.map_err(|cause| cannot_write(&self.path, cause))? {
            self.put(&name, &bytes)?;
        }
        self.commit()?;
        Ok(self.path.join(PAGE))
    }

    fn commit(&mut self) -> Result<()> {
        // The run may have been long, and the folder is the user's meanwhile.
        self.earlier = Ledger::read(&self.path);
        self.written.names().try_for_each(|name| self.claim(name))?;
        let listed = self.staging.write(ledger::NAME, self.written.text().as_bytes());
        listed.map_err(|cause| cannot_write(&self.path, cause))?;
        // The old ledger goes last and the new one comes first, so even a run that is killed leaves no file unlisted.
        let old = self.earlier.names().filter(|name| !self.is_input(name));
        let old: Vec<&str> = old.chain(self.path.join(ledger::NAME).is_file().then_some(ledger::NAME)).collect();
        let fresh: Vec<&str> = [ledger::NAME].into_iter().chain(self.written.names()).collect();
        self.staging.commit(&old, &fresh)
    }

    fn put(&mut self, name: &str, bytes: &[u8]) -> Result<()> {
        self.record(name, self.staging.write(name, bytes))
    }

    fn record(&mut self, name: &str, writing: io::Result<()>) -> Result<()> {
        let recorded = writing.and_then(|()| self.written.add(name, &self.staging.path(name)));
        recorded.map_err(|cause| cannot_write(&self.path.join(name), cause))
    }

    fn is_input(&self, name: &str) -> bool {
        self.disk.was_read(&self.path.join(name))
    }

    fn is_ours(&self, name: &str) -> bool {
        self.earlier.has(name) && !self.is_input(name) || fs::symlink_metadata(self.path.join(name)).is_err()
    }

    fn claim(&self, name: &str) -> Result<()> {
        if self.is_ours(name) {
            return Ok(());
        }
        let why = match self.is_input(name) {
            true => "it is an input of this command",
            false => "munus did not write it, it has been changed since, or it is part of a campaign's book",
        };
        let cause = format!("`{}` would be lost: {why}", self.path.join(name).display());
        Err(Problem::new(cause).help("give `--out` another folder, or move the file").into())
    }
}

impl Sink for OutFolder {
    fn begin(&mut self, variants: &[&str], layouts: &[RowLayout]) -> Result<()> {
        self.rows.clear();
        for table in layouts.iter().map(|layout| layout.table).collect::<indexmap::IndexSet<_>>() {
            let name = format!("{table}.{}", if self.row_format == RowFormat::Csv { "csv" } else { "parquet" });
            self.claim(&name)?;
            let layouts = layouts.iter().filter(|layout| layout.table == table);
            let is_ascii = variants.iter().all(|name| name.is_ascii()) && layouts.clone().all(RowLayout::is_ascii);
            let mark = if self.row_format == RowFormat::Csv && !is_ascii { MARK } else { &[] };
            let file = self.staging.create(&name).and_then(|mut file| {
                file.write_all(mark)?;
                RowFile::new(file, self.row_format, variants, layouts)
            });
            let file = file.map_err(|cause| cannot_write(&self.path.join(&name), cause))?;
            self.rows.push((table, name, file));
        }
        Ok(())
    }

    fn write(&mut self, variant: &str, layout: &RowLayout, rows: Rows) -> Result<()> {
        let table = self.rows.iter_mut().find(|(table, ..)| *table == layout.table);
        let (_, name, file) = table.expect("`begin` was given every layout");
        file.write(variant, layout, rows).map_err(|cause| cannot_write(&self.path.join(name), cause))
    }
}
