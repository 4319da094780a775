//! A table of rows, gathered into data frames and written a batch at a time, so that memory stays flat.

use std::collections::{HashMap, HashSet};
use std::fs::File;
use std::io;

use indexmap::IndexMap;
use polars::io::parquet::write::BatchedWriter as ParquetBatches;
use polars::prelude::*;

use super::failure;
use super::parquet::{self, Dictionary};
use crate::play::rows::{RowLayout, Rows};
use crate::report::RowFormat;
use crate::rules::sheet::guarded;

/// The values in one data frame. It makes a row group that readers like, in some tens of megabytes.
const CELLS: usize = 1 << 21;
const VARIANT: &str = "variant";

/// One file of rows that is being written.
pub(in crate::report) struct RowFile {
    writer: BatchWriter,
    /// The columns of every variant together. A variant that lacks one leaves it empty.
    columns: IndexMap<String, Gathered>,
    height: usize,
}

/// Takes data frames in the format of the file.
enum BatchWriter {
    Parquet(Box<ParquetBatches<File>>),
    Csv(Box<csv::Writer<File>>),
}

/// One column's cells that are not yet written.
struct Gathered {
    cells: Int64Chunked,
    names: Option<Dictionary>,
}

impl RowFile {
    pub fn new<'a>(file: File, format: RowFormat, layouts: impl Iterator<Item = &'a RowLayout>) -> io::Result<Self> {
        let mut named = IndexMap::from([(VARIANT.to_owned(), true)]);
        for layout in layouts {
            for (name, column) in headings(layout).into_iter().zip(&layout.columns) {
                *named.entry(name).or_default() |= column.labels.is_some();
            }
        }
        let for_spreadsheet = format == RowFormat::Csv;
        let (mut columns, mut schema) = (IndexMap::new(), Schema::default());
        for (name, named) in named {
            let heading = PlSmallStr::from(if for_spreadsheet { guarded(&name) } else { name.clone() });
            schema.insert(heading.clone(), if named { DataType::String } else { DataType::Int64 });
            let cells = Int64Chunked::from_vec(heading, Vec::new());
            columns.insert(name, Gathered { cells, names: named.then(Dictionary::new) });
        }
        let writer = match for_spreadsheet {
            true => {
                let mut writer = csv::WriterBuilder::new().buffer_capacity(1 << 16).from_writer(file);
                writer.write_record(schema.iter_names().map(|name| name.as_bytes()))?;
                Ok(BatchWriter::Csv(Box::new(writer)))
            }
            false => ParquetWriter::new(file)
                .with_statistics(StatisticsOptions::empty())
                .with_key_value_metadata(Some(parquet::plain_strings(&schema)))
                .batched(&schema)
                .map(|writer| BatchWriter::Parquet(Box::new(writer))),
        };
        Ok(Self { writer: writer.map_err(failure)?, columns, height: 0 })
    }

    pub fn write(&mut self, variant: &str, layout: &RowLayout, rows: Rows) -> io::Result<()> {
        let height = rows.first().map_or(0, Vec::len);
        if height == 0 {
            return Ok(());
        }
        let mut given: HashMap<String, _> = headings(layout).into_iter().zip(layout.columns.iter().zip(rows)).collect();
        for (name, gathered) in &mut self.columns {
            let cells = match given.remove(name) {
                Some((column, values)) => gathered.cells_of(values, column.labels.as_deref()),
                None if name == VARIANT => gathered.cells_of(vec![0; height], Some(&[variant.to_owned()])),
                None => Int64Chunked::full_null(PlSmallStr::EMPTY, height),
            };
            gathered.cells.append_owned(cells).map_err(failure)?;
        }
        self.height += height;
        if self.height * self.columns.len() >= CELLS { self.flush().map_err(failure) } else { Ok(()) }
    }

    pub fn finish(mut self) -> io::Result<()> {
        self.flush().map_err(failure)?;
        match self.writer {
            BatchWriter::Parquet(writer) => writer.finish().map(drop).map_err(failure),
            BatchWriter::Csv(mut writer) => writer.flush(),
        }
    }

    fn flush(&mut self) -> PolarsResult<()> {
        let (height, columns) = (std::mem::take(&mut self.height), &mut self.columns);
        match &mut self.writer {
            _ if height == 0 => Ok(()),
            BatchWriter::Parquet(writer) => {
                let frame = DataFrame::new(height, columns.values_mut().map(|it| it.take().into_column()).collect())?;
                parquet::write_group(writer, &frame, columns.values().map(|column| column.names.as_ref()))
            }
            BatchWriter::Csv(writer) => Ok(write_csv(writer, height, columns.values_mut())?),
        }
    }
}

impl Gathered {
    /// With `labels` the values are indices into them, and a negative one leaves its cell empty.
    fn cells_of(&mut self, mut values: Vec<i64>, labels: Option<&[String]>) -> Int64Chunked {
        let Some(names) = &mut self.names else { return Int64Chunked::from_vec(PlSmallStr::EMPTY, values) };
        let mut index = |name: String| names.insert_full(name).0 as i64;
        match labels {
            Some(labels) => {
                let indices: Vec<i64> = labels.iter().cloned().map(index).collect();
                values.iter_mut().for_each(|value| *value = indices.get(*value as usize).copied().unwrap_or(-1));
            }
            // Another variant has names in this column.
            None => values.iter_mut().for_each(|value| *value = index(value.to_string())),
        }
        let filled = values.contains(&-1).then(|| values.iter().map(|&index| index >= 0).collect());
        Int64Chunked::from_vec_validity(PlSmallStr::EMPTY, values, filled)
    }

    /// Gives up what it holds, and starts again.
    fn take(&mut self) -> Int64Chunked {
        let empty = Int64Chunked::from_vec(self.cells.name().clone(), Vec::new());
        std::mem::replace(&mut self.cells, empty)
    }
}

/// polars's own writer takes several times as long, since it is built without optimisation.
fn write_csv<'a>(
    writer: &mut csv::Writer<File>,
    height: usize,
    columns: impl Iterator<Item = &'a mut Gathered>,
) -> io::Result<()> {
    let spelt = |names: &Dictionary| Vec::from_iter(names.iter().map(|name| guarded(name)));
    let columns =
        Vec::from_iter(columns.map(|column| (column.take().rechunk().into_owned(), column.names.as_ref().map(spelt))));
    let columns = Vec::from_iter(columns.iter().map(|(cells, names)| (cells.downcast_as_array(), names)));
    let (mut record, mut digits) = (csv::ByteRecord::new(), itoa::Buffer::new());
    for row in 0..height {
        record.clear();
        for (cells, names) in &columns {
            match (cells.get(row), names) {
                (None, _) => record.push_field(b""),
                (Some(index), Some(names)) => record.push_field(names[index as usize].as_bytes()),
                (Some(number), None) => record.push_field(digits.format(number).as_bytes()),
            }
        }
        writer.write_byte_record(&record)?;
    }
    Ok(())
}

/// The columns' names, made unique: a user's counter may be called what one of ours is.
fn headings(layout: &RowLayout) -> Vec<String> {
    let mut taken = HashSet::from([VARIANT.to_owned()]);
    let unique = |mut name: String| {
        while !taken.insert(name.clone()) {
            name.push('_');
        }
        name
    };
    layout.columns.iter().map(|column| column.name.clone()).map(unique).collect()
}
