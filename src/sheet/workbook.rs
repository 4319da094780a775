//! A workbook's worksheets, within the limits on its size.

use std::io::{self, Cursor, Read};

use zip::ZipArchive;

use super::cell::SheetRow;
use super::grid::{Grid, Unreadable};
use super::{ods, xlsx};
use crate::error::Problem;
use crate::input::MAX_BYTES;

/// Each part is a file, with a file's limit. All of them together may be this many times as large.
const PARTS: u64 = 8;

/// A worksheet that is not hidden, and its rows.
pub(super) struct Worksheet {
    pub name: String,
    pub rows: Vec<SheetRow>,
}

pub(super) fn worksheets(file: &str, bytes: &[u8]) -> Result<Vec<Worksheet>, Problem> {
    let grids = grids(bytes).map_err(|unreadable| match unreadable {
        Unreadable::Damaged(cause) => Problem::new(format!("cannot read `{file}` as a workbook: {cause}"))
            .help("open it in a spreadsheet, and save it again as .xlsx, .ods or \"CSV UTF-8\", with no password"),
        Unreadable::PastLimit(limit) => Problem::new(format!("`{file}` is larger than the limit of {limit}"))
            .help("copy only the cells of the table into a new workbook, or save it as \"CSV UTF-8\""),
    })?;
    Ok(grids.into_iter().map(|grid| Worksheet { name: grid.name.clone(), rows: grid.rows(file) }).collect())
}

fn grids(bytes: &[u8]) -> Result<Vec<Grid>, Unreadable> {
    let mut archive = ZipArchive::new(Cursor::new(bytes))?;
    let mut total = 0;
    for index in 0..archive.len() {
        // The size that an archive states need not be true.
        let size = io::copy(&mut archive.by_index(index)?.take(MAX_BYTES as u64 + 1), &mut io::sink())?;
        total += size;
        if size > MAX_BYTES as u64 {
            return Err(Unreadable::PastLimit("1 MB for a part of a workbook, unpacked".to_owned()));
        } else if total > PARTS * MAX_BYTES as u64 {
            return Err(Unreadable::PastLimit(format!("{PARTS} MB for a whole workbook, unpacked")));
        }
    }
    match archive.index_for_name("content.xml") {
        Some(content) => ods::grids(bytes, &io::read_to_string(archive.by_index(content)?)?),
        None => xlsx::grids(bytes, &mut archive),
    }
}
