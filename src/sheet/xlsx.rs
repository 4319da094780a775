//! The worksheets of an `.xlsx` file, read cell by cell.

use std::collections::HashSet;
use std::io::{self, Cursor};

use calamine::{Reader, SheetType, SheetVisible, Style, Xlsx};
use quick_xml::events::Event;
use zip::ZipArchive;

use super::grid::{CellLook, Grid, Unreadable};

const MAX_WORKSHEETS: usize = 100;
/// Excel allows a number format 255 characters, and a font's name 31.
const MAX_STYLE_BYTES: usize = 2000;

pub(super) fn grids(bytes: &[u8], archive: &mut ZipArchive<Cursor<&[u8]>>) -> Result<Vec<Grid>, Unreadable> {
    check_styles(archive)?;
    let mut workbook = Xlsx::new(Cursor::new(bytes))?;
    let sheets = workbook.sheets_metadata().iter();
    let shown = sheets.filter(|sheet| sheet.typ == SheetType::WorkSheet && sheet.visible == SheetVisible::Visible);
    let names: Vec<String> = shown.map(|sheet| sheet.name.clone()).collect();
    if names.len() > MAX_WORKSHEETS {
        return Err(Unreadable::PastLimit(format!("{MAX_WORKSHEETS} worksheets")));
    }
    let mut grids = Vec::new();
    for name in names {
        let (mut grid, formulas) = (Grid::new(name.clone(), grids.last()), formulas(&mut workbook, &name)?);
        let merged = workbook.merge_cells_by_sheet_name(&name)?;
        let mut cells = workbook.worksheet_cells_reader(&name)?;
        while let Some((cell, style)) = cells.next_cell_with_style_id()? {
            let (at, look) = (cell.get_position(), cells.styles().get(style).map(look).unwrap_or_default());
            grid.put(at, cell.get_value().clone().into(), CellLook { is_formula: formulas.contains(&at), ..look })?;
        }
        for area in merged {
            grid.merge(area)?;
        }
        grids.push(grid);
    }
    Ok(grids)
}

/// calamine copies a format and a font into each style that uses them, so a long one could fill the memory.
fn check_styles(archive: &mut ZipArchive<Cursor<&[u8]>>) -> Result<(), Unreadable> {
    for index in 0..archive.len() {
        let part = archive.by_index(index)?;
        if !part.name_raw().to_ascii_lowercase().ends_with(b"styles.xml") {
            continue;
        }
        let (mut reader, mut buffer) = (quick_xml::Reader::from_reader(io::BufReader::new(part)), Vec::new());
        while reader.read_event_into(&mut buffer)? != Event::Eof {
            if buffer.len() > MAX_STYLE_BYTES {
                return Err(Unreadable::PastLimit("2,000 characters for a font or a format".to_owned()));
            }
            buffer.clear();
        }
    }
    Ok(())
}

fn formulas(workbook: &mut Xlsx<Cursor<&[u8]>>, name: &str) -> Result<HashSet<(u32, u32)>, Unreadable> {
    let (mut cells, mut formulas) = (workbook.worksheet_cells_reader(name)?, HashSet::new());
    while let Some(cell) = cells.next_cell_with_formula_metadata()? {
        formulas.extend(cell.formula.map(|_| cell.pos));
    }
    Ok(formulas)
}

fn look(style: &Style) -> CellLook {
    let format = style.number_format.as_ref().map_or("", |format| &format.format_code);
    // In `0"%"` and `0\%` the sign is mere text, so 24 shows as 24%.
    let scales = || format.split('"').step_by(2).any(|code| code.replace("\\%", "").replace("_%", "").contains('%'));
    CellLook {
        percent: format.replace("_%", "").contains('%').then(|| if scales() { 100.0 } else { 1.0 }),
        is_struck_out: style.font.as_ref().is_some_and(|font| font.has_strikethrough()),
        is_formula: false,
    }
}
