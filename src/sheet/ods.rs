//! The worksheets of an `.ods` file.
//!
//! calamine spells out every repeated cell, and tells nothing of how cells look. So the XML is surveyed first.

use std::collections::{HashMap, HashSet};
use std::io::Cursor;
use std::num::NonZeroU32;

use calamine::{Data, Dimensions, Ods, Reader, SheetVisible};
use quick_xml::events::{BytesStart, Event};

use super::grid::{CellLook, Grid, Position, Unreadable};

/// From each worksheet's first cell to its last, with the empty ones.
const MAX_CELLS: u64 = 1_000_000;
/// Of the cells that hold something, with their repeats spelt out.
const MAX_XML_BYTES: u64 = 8_000_000;
const CELLS: [&str; 2] = ["table:table-cell", "table:covered-table-cell"];

pub(super) fn grids(bytes: &[u8], content: &str) -> Result<Vec<Grid>, Unreadable> {
    let mut layouts = OdsScan::of(content)?.layouts.into_iter();
    let mut workbook = Ods::new(Cursor::new(bytes))?;
    let (mut grids, mut names) = (Vec::new(), HashSet::new());
    for sheet in workbook.sheets_metadata().to_vec() {
        let layout = layouts.next().unwrap_or_default();
        if !names.insert(sheet.name.clone()) {
            return Err(Unreadable::Damaged(format!("two worksheets are named `{}`", sheet.name)));
        } else if sheet.visible != SheetVisible::Visible {
            continue;
        }
        let cells = workbook.worksheet_range(&sheet.name)?;
        let mut grid = Grid::new(sheet.name, grids.last());
        for (at, look) in layout.cells {
            grid.put(at, cells.get_value(at).cloned().unwrap_or(Data::Empty), look)?;
        }
        for area in layout.merged {
            grid.merge(area)?;
        }
        grids.push(grid);
    }
    Ok(grids)
}

/// The positions and formats of one `.ods` worksheet's filled cells, and its merged areas, without the values.
#[derive(Default)]
struct Layout {
    /// The cells that are not empty.
    cells: Vec<(Position, CellLook)>,
    merged: Vec<Dimensions>,
    /// How many rows and columns they reach across.
    reach: (u64, u64),
}

/// A first pass over an `.ods` file's XML, which finds each worksheet's `Layout` and enforces the limits on size.
#[derive(Default)]
struct OdsScan {
    layouts: Vec<Layout>,
    /// Whether each style strikes its text out.
    struck_out: HashMap<String, bool>,
    /// The index of the row being read.
    row: u32,
    /// How many identical rows it stands for.
    repeats: u32,
    column: u32,
    /// The cells so far in the rectangles that the worksheets fill, limited by `MAX_CELLS`.
    area: u64,
    /// The cells so far that come before the last of their row, limited likewise.
    passed: u64,
    /// The size of the filled cells' XML so far, limited by `MAX_XML_BYTES`.
    bytes: u64,
}

type Xml<'a> = quick_xml::Reader<&'a [u8]>;

impl OdsScan {
    fn of(content: &str) -> Result<Self, Unreadable> {
        let (mut survey, mut xml) = (Self::default(), Xml::from_str(content));
        xml.config_mut().expand_empty_elements = true;
        let (mut style, mut last_cell) = (String::new(), 0);
        loop {
            match xml.read_event()? {
                Event::Start(tag) => match tag.name().as_ref() {
                    "style:style" => style = attribute(&tag, "style:name")?.unwrap_or_default(),
                    "style:text-properties" => {
                        let line = attribute(&tag, "style:text-line-through-style")?;
                        survey.struck_out.insert(std::mem::take(&mut style), line.is_some_and(|line| line != "none"));
                    }
                    "table:table" if attribute(&tag, "table:name")?.is_some() => {
                        survey.layouts.push(Layout::default());
                        survey.row = 0;
                    }
                    "table:table-row" => survey.repeats = count(&tag, "table:number-rows-repeated")?,
                    name if CELLS.contains(&name) => {
                        last_cell = survey.column;
                        survey.cell(&tag, &mut xml)?;
                    }
                    _ => {}
                },
                Event::End(tag) if tag.name().as_ref() == "table:table-row" => {
                    survey.passed += u64::from(std::mem::take(&mut last_cell));
                    (survey.row, survey.column) = (survey.row.saturating_add(survey.repeats), 0);
                    survey.check()?;
                }
                Event::Eof => return Ok(survey),
                _ => {}
            }
        }
    }

    /// Reads a cell to its end.
    fn cell(&mut self, tag: &BytesStart, xml: &mut Xml) -> Result<(), Unreadable> {
        let bytes = tag.len() as u64 + inner_bytes(xml)?;
        let (start, across) = ((self.row, self.column), count(tag, "table:number-columns-repeated")?);
        let end = (start.0.saturating_add(self.repeats), start.1.saturating_add(across));
        self.column = end.1;
        let mut layout = self.layouts.pop().unwrap_or_default();
        let (rows, columns) = (count(tag, "table:number-rows-spanned")?, count(tag, "table:number-columns-spanned")?);
        if (rows, columns) != (1, 1) {
            let end = (start.0.saturating_add(rows - 1), start.1.saturating_add(columns - 1));
            layout.merged.push(Dimensions { start, end });
        }
        let is_formula = attribute(tag, "table:formula")?.is_some();
        let is_value = |key: &str| key.starts_with("office:") || key.starts_with("calcext:");
        if is_formula || tag.attributes().flatten().any(|attribute| is_value(attribute.key.as_ref())) {
            let (before, copies) = (layout.reach, u64::from(self.repeats) * u64::from(across));
            layout.reach = (before.0.max(end.0.into()), before.1.max(end.1.into()));
            self.area = self.area.saturating_add(layout.reach.0 * layout.reach.1 - before.0 * before.1);
            self.bytes = self.bytes.saturating_add(bytes.saturating_mul(copies));
            self.check()?;
            let style = attribute(tag, "table:style-name")?;
            let look = CellLook {
                percent: attribute(tag, "office:value-type")?.is_some_and(|it| it == "percentage").then_some(100.0),
                is_struck_out: style.is_some_and(|style| self.struck_out.get(&style) == Some(&true)),
                is_formula,
            };
            for row in start.0..end.0 {
                layout.cells.extend((start.1..end.1).map(|column| ((row, column), look)));
            }
        }
        self.layouts.push(layout);
        Ok(())
    }

    fn check(&self) -> Result<(), Unreadable> {
        let limit = if self.area.max(self.passed) > MAX_CELLS {
            "1,000,000 cells, with the empty ones before the last"
        } else if self.bytes > MAX_XML_BYTES {
            "8 MB for a whole workbook, unpacked"
        } else {
            return Ok(());
        };
        Err(Unreadable::PastLimit(format!("{limit}, at row {}", u64::from(self.row) + 1)))
    }
}

/// The size of what is left of a cell, with its runs of spaces spelt out.
fn inner_bytes(xml: &mut Xml) -> Result<u64, Unreadable> {
    let (start, mut spaces) = (xml.buffer_position(), 0);
    loop {
        match xml.read_event()? {
            Event::Start(tag) if tag.name().as_ref() == "text:s" => spaces += u64::from(count(&tag, "text:c")?),
            Event::Start(tag) if CELLS.contains(&tag.name().as_ref()) => break,
            Event::End(tag) if CELLS.contains(&tag.name().as_ref()) => {
                return Ok(xml.buffer_position() - start + spaces);
            }
            Event::Eof => break,
            _ => {}
        }
    }
    Err(Unreadable::Damaged("a cell is not closed".to_owned()))
}

fn attribute(tag: &BytesStart, key: &str) -> Result<Option<String>, Unreadable> {
    Ok(tag.try_get_attribute(key)?.map(|attribute| attribute.value.into_owned()))
}

fn count(tag: &BytesStart, key: &str) -> Result<u32, Unreadable> {
    Ok(attribute(tag, key)?.map(|count| count.parse::<NonZeroU32>()).transpose()?.map_or(1, NonZeroU32::get))
}
