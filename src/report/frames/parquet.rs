//! A data frame of rows as a Parquet row group.
//!
//! polars lays out the file, but we call its encoders ourselves. `write_batch` would hash every name again, and in code
//! that is left unoptimised to keep the build short; called from here they are compiled with this crate.

use std::fs::File;

use indexmap::IndexSet;
use polars::io::parquet::write::BatchedWriter;
use polars::prelude::*;
use polars_parquet::parquet::CowBuffer;
use polars_parquet::parquet::encoding::hybrid_rle;
use polars_parquet::parquet::page::{DataPage, DataPageHeader, DataPageHeaderV1, DictPage};
use polars_parquet::write::{CompressionOptions, Descriptor, Encoding, Page, compress, schema_to_metadata_key};

/// The names that a column has held. Its cells are indices into them.
pub(super) type Dictionary = IndexSet<String>;

/// Numbers that lie closer together than this get a dictionary, and so take only the bits that they need.
const NARROW: u64 = 4096;

/// Tells Arrow's readers that names are plain strings. polars would call them views, which pyarrow cannot filter or sort.
pub(super) fn plain_strings(schema: &Schema) -> KeyValueMetadata {
    let mut schema = schema.to_arrow(CompatLevel::newest());
    for field in schema.iter_values_mut().filter(|field| field.dtype == ArrowDataType::Utf8View) {
        field.dtype = ArrowDataType::Utf8;
    }
    KeyValueMetadata::Static(vec![schema_to_metadata_key(&schema)])
}

/// Each column of `frame` is of integers. Where it has `names`, they are indices into those.
pub(super) fn write_group<'a>(
    writer: &mut BatchedWriter<File>,
    frame: &DataFrame,
    names: impl Iterator<Item = Option<&'a Dictionary>>,
) -> PolarsResult<()> {
    let mut group = Vec::new();
    for ((column, names), about) in frame.columns().iter().zip(names).zip(writer.parquet_schema().columns()) {
        let pages = pages(column.i64()?, names, &about.descriptor)?;
        let pages = pages.into_iter().map(|page| compress(page, Vec::new(), CompressionOptions::Snappy));
        group.push(pages.collect::<Result<Vec<_>, _>>()?);
    }
    writer.write_row_group(frame.height() as u64, &group)
}

/// A dictionary, if there is one. Then a page that says which cells are filled, and holds the values of those.
fn pages(column: &Int64Chunked, names: Option<&Dictionary>, descriptor: &Descriptor) -> PolarsResult<Vec<Page>> {
    let (filled, values) = cells(column);
    let (mut levels, mut bytes, mut pages) = (Vec::new(), Vec::new(), Vec::new());
    hybrid_rle::encode(&mut levels, filled.into_iter(), 1)?;
    with_length(&mut bytes, &levels);
    let encoding = match names.map(|names| (listed(names), 0)).or_else(|| counted(&values)) {
        Some((dictionary, first)) => {
            let bits = dictionary.num_values.max(1).ilog2() + 1;
            bytes.push(bits as u8);
            hybrid_rle::encode(&mut bytes, values.iter().map(|value| (value - first) as u32), bits)?;
            pages.push(Page::Dict(dictionary));
            Encoding::RleDictionary
        }
        None => {
            bytes.extend(values.iter().flat_map(|value| value.to_le_bytes()));
            Encoding::Plain
        }
    };
    let header = DataPageHeader::V1(DataPageHeaderV1 {
        num_values: column.len() as i32,
        encoding: encoding.into(),
        definition_level_encoding: Encoding::Rle.into(),
        repetition_level_encoding: Encoding::Rle.into(),
        statistics: None,
    });
    pages.push(Page::Data(DataPage::new(header, CowBuffer::Owned(bytes), descriptor.clone(), column.len())));
    Ok(pages)
}

fn cells(column: &Int64Chunked) -> (Vec<bool>, Vec<i64>) {
    let (mut filled, mut values) = (Vec::with_capacity(column.len()), Vec::with_capacity(column.len()));
    for chunk in column.downcast_iter() {
        if chunk.validity().is_none() {
            filled.resize(filled.len() + chunk.len(), true);
            values.extend_from_slice(chunk.values());
        } else {
            filled.extend(chunk.iter().map(|cell| cell.is_some()));
            values.extend(chunk.iter().flatten());
        }
    }
    (filled, values)
}

fn listed(names: &Dictionary) -> DictPage {
    let mut bytes = Vec::new();
    names.iter().for_each(|name| with_length(&mut bytes, name.as_bytes()));
    DictPage::new(CowBuffer::Owned(bytes), names.len(), false)
}

/// A dictionary of every number from the least of `values` to the greatest, and that least.
fn counted(values: &[i64]) -> Option<(DictPage, i64)> {
    let (least, most) = (values.iter().copied().min()?, values.iter().copied().max()?);
    let span = Some(most.abs_diff(least)).filter(|span| *span < NARROW)?;
    let bytes = (least..=most).flat_map(i64::to_le_bytes).collect();
    Some((DictPage::new(CowBuffer::Owned(bytes), span as usize + 1, false), least))
}

fn with_length(bytes: &mut Vec<u8>, part: &[u8]) {
    bytes.extend((part.len() as u32).to_le_bytes());
    bytes.extend(part);
}
