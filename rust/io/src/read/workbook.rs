//! Excel and OpenDocument workbooks. A sheet becomes a table, which is then read as any other.

use std::io::Cursor;

use calamine::{Data, Reader, SheetType, SheetVisible, Sheets};
use claec_tsp_core::memory;
use csv::ByteRecord;

use super::table::columns;
use crate::column_types::ColumnType;
use crate::error::{Error, Result, invalid, require};
use crate::input::{Input, ReadOptions};
use crate::rows::Rows;
use crate::text;

type Workbook<'a> = Sheets<Cursor<&'a [u8]>>;

/// The problem in the sheet that the options name, or else in the one that looks most like a problem.
/// Gives nothing if the file is no workbook.
pub fn read(file: &[u8], options: &ReadOptions) -> Option<Result<Input>> {
    let mut workbook = calamine::open_workbook_auto_from_rs(Cursor::new(file)).ok()?;
    Some(choose(&mut workbook, options).and_then(|(name, table)| {
        super::converted(table, options).map_err(|error| match error {
            Error::Invalid(why) => invalid!("sheet {name:?}: {why}"),
            other => other,
        })
    }))
}

fn choose(workbook: &mut Workbook, options: &ReadOptions) -> Result<(String, Rows)> {
    let is_wanted = |sheet: &&calamine::Sheet| match &options.sheet {
        Some(name) => sheet.name.to_lowercase() == name.to_lowercase(),
        None => sheet.typ == SheetType::WorkSheet && sheet.visible == SheetVisible::Visible,
    };
    let names: Vec<String> = workbook
        .sheets_metadata()
        .iter()
        .filter(is_wanted)
        .map(|sheet| sheet.name.clone())
        .collect();
    require!(!names.is_empty(), "there is no such sheet; there are {:?}", workbook.sheet_names());
    let sheets = names.into_iter().map(|name| Ok((name.clone(), table(workbook, &name)?)));
    let mut sheets = sheets.collect::<Result<Vec<_>>>()?;
    let most = sheets.iter().map(|sheet| promise(&sheet.1, options)).max().unwrap_or(0);
    sheets.retain(|sheet| promise(&sheet.1, options) == most);
    require!(
        sheets.len() == 1 || most == 0,
        "sheets {:?} and {:?} may both hold the cities; choose one with --sheet (sheet= in Python)",
        sheets[0].0,
        sheets[1].0
    );
    Ok(sheets.swap_remove(0))
}

/// How much a sheet looks like a problem: 3 if it names coordinates, 2 if a row has several numbers,
/// and 1 if it is not empty.
fn promise(sheet: &Rows, options: &ReadOptions) -> u8 {
    /// Rows that are looked at.
    const SEARCHED: usize = 200;
    let of_row = |row: usize| {
        let names: Vec<String> =
            sheet.row(row).map(|cell| String::from_utf8_lossy(cell).into()).collect();
        let numbers = sheet.row(row).filter_map(text::number).count();
        if numbers < 2 && columns::recognises(&names, options) {
            3
        } else {
            1 + u8::from(numbers >= 2)
        }
    };
    (0..sheet.len().min(SEARCHED)).map(of_row).max().unwrap_or(0)
}

fn damaged(error: impl std::fmt::Display) -> Error {
    invalid!("the workbook is damaged: {error}")
}

/// The cells that are not empty, each with its row and its column.
fn cells(workbook: &mut Workbook, sheet: &str) -> Result<Vec<((u32, u32), Data)>> {
    let Sheets::Xlsx(workbook) = workbook else {
        let range = workbook.worksheet_range(sheet).map_err(damaged)?;
        let (top, left) = range.start().unwrap_or_default();
        let cells = range
            .used_cells()
            .map(|(row, column, cell)| ((top + row as u32, left + column as u32), cell.clone()));
        return Ok(cells.collect());
    };
    // One stray cell far away would make the whole range too large to hold.
    let (mut reader, mut cells) =
        (workbook.worksheet_cells_reader(sheet).map_err(damaged)?, Vec::new());
    while let Some(cell) = reader.next_cell().map_err(damaged)? {
        memory::grow(&mut cells, 1)?;
        cells.extend(
            Some((cell.get_position(), cell.get_value().clone().into()))
                .filter(|cell| cell.1 != Data::Empty),
        );
    }
    Ok(cells)
}

fn as_text(cell: &Data) -> String {
    let Data::DateTime(moment) = cell else { return cell.to_string() };
    let (year, month, day, hour, minute, second, _) = moment.to_ymd_hms_milli();
    let (date, time) =
        (format!("{year}-{month:02}-{day:02}"), format!("{hour:02}:{minute:02}:{second:02}"));
    match moment.as_f64() {
        days if moment.is_duration() => {
            format!("{:02}{}", u64::from(hour) + 24 * days as u64, &time[2..])
        }
        ..1.0 => time,
        days if days.fract() == 0.0 => date,
        _ => format!("{date} {time}"),
    }
}

/// A sheet from its first row on, so that messages count lines as it does.
fn table(workbook: &mut Workbook, sheet: &str) -> Result<Rows> {
    let mut cells = cells(workbook, sheet)?;

    cells.sort_by_key(|cell| cell.0);
    let mut columns: Vec<u32> = cells.iter().map(|cell| cell.0.1).collect();
    columns.sort_unstable();
    columns.dedup();
    let height = cells.last().map_or(0, |last| u64::from(last.0.0) + 1);
    memory::require_room(10 * height * columns.len() as u64, "the sheet")?;
    let (mut rows, mut record) = (Rows::new(None, b','), ByteRecord::new());
    let mut types = vec![None; columns.len()];
    for row in cells.chunk_by(|a, b| a.0.0 == b.0.0) {
        record.clear();
        while rows.len() < row[0].0.0 as usize {
            rows.push(&record, columns.len())?;
        }
        for ((_, column), cell) in row {
            let column = columns.partition_point(|other| other < column);
            (record.len()..column).for_each(|_| record.push_field(b""));
            record.push_field(as_text(cell).as_bytes());
            if matches!(cell, Data::String(own) if text::number(own.as_bytes()).is_some()) {
                types[column] = Some(ColumnType::Text);
            }
        }
        rows.push(&record, columns.len())?;
    }
    rows.stated = types;
    Ok(rows)
}
