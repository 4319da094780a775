//! A table of rows, gathered into data frames and written a batch at a time, so that memory stays flat.

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, BufWriter};

use indexmap::{IndexMap, IndexSet};
use polars::io::{csv, parquet};
use polars::prelude::*;

use crate::play::rows::{RowLayout, Rows};
use crate::report::RowFormat;
use crate::sheet::guarded;

/// The values in one data frame. It makes a row group that readers like, in some tens of megabytes.
const CELLS: usize = 1 << 21;
const VARIANT: &str = "variant";

/// A Parquet or CSV file with a row for each trial or bout, which is being written in batches.
pub(in crate::report) struct RowFile {
    writer: FrameWriter,
    /// Escapes a name for this format, so that a spreadsheet does not take it for a formula.
    spell: fn(&str) -> String,
    /// The rows that are not yet written, with the columns of every variant. A variant that lacks one leaves it empty.
    waiting: DataFrame,
}

/// A polars writer that appends data frames to a Parquet or a CSV file.
enum FrameWriter {
    Parquet(Box<parquet::write::BatchedWriter<BufWriter<File>>>),
    Csv(csv::write::BatchedWriter<File>),
}

impl RowFile {
    pub fn new<'a>(
        file: File,
        format: RowFormat,
        variants: &[&str],
        layouts: impl Iterator<Item = &'a RowLayout>,
    ) -> io::Result<Self> {
        let spell = if format == RowFormat::Csv { guarded } else { str::to_owned };
        let mut columns: IndexMap<_, Vec<_>> = IndexMap::new();
        for layout in layouts {
            for (heading, column) in headings(layout, spell).zip(&layout.columns) {
                columns.entry(heading).or_default().push(column.labels.as_deref());
            }
        }
        let mut schema = Schema::default();
        schema.insert(VARIANT.into(), enum_of(variants.iter().map(|name| spell(name)))?);
        for (heading, labels) in columns {
            let dtype = match labels.iter().flatten().count() {
                0 => DataType::Int64,
                named if named < labels.len() => DataType::String,
                _ => enum_of(labels.into_iter().flatten().flatten().map(|name| spell(name)))?,
            };
            schema.insert(heading, dtype);
        }
        // `--threads` does not reach polars's own pool, so the writers stay on the thread that calls them.
        let writer = if format == RowFormat::Csv {
            FrameWriter::Csv(CsvWriter::new(file).n_threads(1).batched(&schema)?)
        } else {
            let writer = ParquetWriter::new(BufWriter::new(file)).with_compression(ParquetCompression::Snappy);
            let writer = writer.with_statistics(StatisticsOptions::empty()).set_parallel(false);
            FrameWriter::Parquet(Box::new(writer.batched(&schema)?))
        };
        Ok(Self { writer, spell, waiting: DataFrame::empty_with_schema(&schema) })
    }

    pub fn write(&mut self, variant: &str, layout: &RowLayout, rows: Rows) -> io::Result<()> {
        let (height, variant) = (rows.first().map_or(0, Vec::len), [variant.to_owned()]);
        if height == 0 {
            return Ok(());
        }
        let labels = layout.columns.iter().map(|column| column.labels.as_deref());
        let mut given: HashMap<_, _> = headings(layout, self.spell).zip(rows.into_iter().zip(labels)).collect();
        given.insert(VARIANT.into(), (vec![0; height], Some(&variant)));
        let mut columns = Vec::new();
        for (heading, dtype) in self.waiting.schema().iter() {
            let cells = match given.remove(heading) {
                None => Series::full_null(PlSmallStr::EMPTY, height, dtype),
                Some((numbers, _)) if *dtype == DataType::Int64 => Series::from_vec(PlSmallStr::EMPTY, numbers),
                Some((values, labels)) => self.names(dtype, &values, labels)?,
            };
            columns.push(cells.with_name(heading.clone()).into_column());
        }
        self.waiting.vstack_mut_owned(DataFrame::new(height, columns)?)?;
        if self.waiting.height() * self.waiting.width() >= CELLS { self.flush() } else { Ok(()) }
    }

    pub fn finish(mut self) -> io::Result<()> {
        self.flush()?;
        match self.writer {
            FrameWriter::Csv(mut writer) => writer.finish()?,
            // Without polars's Arrow schema, readers take names for plain strings, which pyarrow can filter and sort.
            FrameWriter::Parquet(writer) => _ = writer.get_writer().lock().expect("no panic").end(Some(Vec::new()))?,
        }
        Ok(())
    }

    /// A column of names, from indices into `labels`. An index that has no label leaves its cell empty.
    fn names(&self, dtype: &DataType, values: &[i64], labels: Option<&[String]>) -> PolarsResult<Series> {
        let Ok(categories) = dtype.cat_mapping() else {
            // Some variants have numbers in this column, and others names.
            let name = |&value: &i64| match labels {
                Some(labels) => labels.get(value as usize).map(|name| (self.spell)(name)),
                None => Some((self.spell)(&value.to_string())),
            };
            return Ok(Series::new(PlSmallStr::EMPTY, values.iter().map(name).collect::<Vec<_>>()));
        };
        let category = |name: &String| categories.get_cat(&(self.spell)(name)).expect("`new` was given every name");
        let known: Vec<CatSize> = labels.unwrap_or_default().iter().map(category).collect();
        let cells = values.iter().map(|&index| known.get(index as usize).copied().unwrap_or(CatSize::MAX));
        Ok(with_match_categorical_physical_type!(dtype.cat_physical()?, |$C| {
            let cells = cells.map(|cell| cell as <$C as PolarsCategoricalType>::Native).collect();
            let cells = ChunkedArray::from_vec(PlSmallStr::EMPTY, cells);
            CategoricalChunked::<$C>::from_cats_and_dtype(cells, dtype.clone()).into_series()
        }))
    }

    fn flush(&mut self) -> io::Result<()> {
        let empty = self.waiting.clear();
        let mut frame = std::mem::replace(&mut self.waiting, empty);
        match &mut self.writer {
            // Each chunk of a frame would be a row group of its own.
            FrameWriter::Parquet(writer) => Ok(writer.write_batch(frame.rechunk_mut())?),
            FrameWriter::Csv(writer) => Ok(writer.write_batch(&frame)?),
        }
    }
}

/// The type of a column that holds only these names. polars hashes any other text again in every row that it writes.
fn enum_of(names: impl Iterator<Item = String>) -> PolarsResult<DataType> {
    let names: IndexSet<String> = names.collect();
    FrozenCategories::new(names.iter().map(String::as_str)).map(DataType::from_frozen_categories)
}

/// The columns' names, made unique: a user's counter may be called what one of ours is.
fn headings(layout: &RowLayout, spell: fn(&str) -> String) -> impl Iterator<Item = PlSmallStr> {
    let mut taken = IndexSet::from([VARIANT.to_owned()]);
    for column in &layout.columns {
        let mut name = spell(&column.name);
        while !taken.insert(name.clone()) {
            name.push('_');
        }
    }
    taken.into_iter().skip(1).map(PlSmallStr::from)
}
