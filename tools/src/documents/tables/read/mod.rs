//! From a file's bytes to its tables.

mod delimited;
mod ods;
mod records;
mod sheet;
mod xls;
mod xlsx;

use std::io::Cursor;

use ember_language::sentences;
use ember_language::wording::series;
use zip::ZipArchive;

use super::grid::Grid;
use super::numeral::Mark;
use super::shape::{Origin, Table};
use crate::documents::flaws::{Flaw, Result, Unreadable};
use crate::documents::{COMPOUND_FILE, ZIP, archive, damaged, encrypted, html, markdown, plain, too_large};
use sheet::Workbook;

type Archive<'a> = ZipArchive<Cursor<&'a [u8]>>;

sentences! {
    left_out_hidden(name, sheets) {
        en: "I left out what is hidden in {name}: {sheets}. Unhide a sheet to have it read.",
        de: "Ausgeblendete Blätter von {name} habe ich ausgelassen: {sheets}. Blende ein Blatt ein, damit ich es lese.",
        fr: "J'ai laissé de côté les feuilles masquées de {name} : {sheets}. Affichez une feuille pour que je la lise.",
        es: "He dejado fuera las hojas ocultas de {name}: {sheets}. Muestra una hoja para que la lea.",
        it: "Ho tralasciato i fogli nascosti di {name}: {sheets}. Scopri un foglio perché lo legga.",
        pt: "Deixei de fora as folhas ocultas de {name}: {sheets}. Mostre uma folha para eu a ler.",
    }
    unsaved_formulas(name, count) {
        en: "{name} has formulas with no saved value ({count}). Open it in a spreadsheet program, and save it again.",
        de: "{name} hat Formeln ohne gespeicherten Wert ({count}). Öffne die Datei in einer Tabellenkalkulation, und speichere sie neu.",
        fr: "{name} a des formules sans valeur enregistrée ({count}). Ouvrez-le dans un tableur, et enregistrez-le de nouveau.",
        es: "{name} tiene fórmulas sin valor guardado ({count}). Ábrelo en una hoja de cálculo y guárdalo de nuevo.",
        it: "{name} ha formule senza valore salvato ({count}). Aprilo in un foglio di calcolo e salvalo di nuovo.",
        pt: "{name} tem fórmulas sem valor guardado ({count}). Abra-o numa folha de cálculo e guarde-o de novo.",
    }
}

/// The tables of a file that holds nothing else.
#[derive(Debug, Default)]
pub(in crate::documents) struct Sheets {
    pub tables: Vec<Table>,
    /// What could not be read.
    pub warnings: Vec<Flaw>,
}

/// Reads a workbook, delimited text or JSON records. Any other file gives `None`.
pub(in crate::documents) fn read(name: &str, extension: &str, bytes: &[u8]) -> Result<Option<Sheets>> {
    if bytes.starts_with(ZIP) {
        return zipped(name, bytes)?.map(|book| of_workbook(name, book)).transpose();
    }
    if bytes.starts_with(COMPOUND_FILE) {
        return xls::read(name, bytes)?.map(|book| of_workbook(name, book)).transpose();
    }
    if !matches!(extension, "csv" | "tsv" | "xls" | "json" | "jsonl" | "ndjson") {
        return Ok(None);
    }
    let Some(text) = plain::text(bytes) else { return Ok(None) };
    let tables = match extension {
        "json" | "jsonl" | "ndjson" => {
            let Some((names, grid)) = records::read(&text) else { return Ok(None) };
            vec![Table::of_records(names, whole(name, grid)?)]
        }
        // What a bank calls an XLS file is often a web page.
        "xls" if text.trim_start().starts_with('<') => markdown::read(&html::to_markdown(&text)).tables,
        _ => {
            let (grid, separator) = delimited::read(name, &text)?;
            // Where the comma is the decimal mark, spreadsheets separate with something else.
            let usual_mark = (separator == b',').then_some(Mark::Point);
            Table::all_in(whole(name, grid)?, Origin { place: None, usual_mark, is_delimited: true })
        }
    };
    Ok((!tables.is_empty()).then_some(Sheets { tables, warnings: Vec::new() }))
}

fn zipped(name: &str, bytes: &[u8]) -> Result<Option<Workbook>> {
    let Ok(mut archive) = ZipArchive::new(Cursor::new(bytes)) else { return Ok(None) };
    let read = if archive.index_for_name(xlsx::WORKBOOK).is_some() {
        xlsx::read
    } else if ods::is_in(&mut archive) {
        ods::read
    } else {
        return Ok(None);
    };
    archive::check_size(name, bytes)?;
    read(name, bytes, &mut archive).map(Some)
}

fn of_workbook(name: &str, book: Workbook) -> Result<Sheets> {
    let mut sheets = Sheets::default();
    if !book.hidden.is_empty() {
        sheets.warnings.push(Flaw::of(|language| left_out_hidden(language, name, series(language, &book.hidden))));
    }
    let unsaved: usize = book.sheets.iter().map(|sheet| sheet.unsaved_formulas).sum();
    if unsaved > 0 {
        sheets.warnings.push(Flaw::of(|language| unsaved_formulas(language, name, unsaved)));
    }
    for sheet in book.sheets {
        let place = Some(format!("sheet {}", sheet.name));
        let origin = Origin { place, usual_mark: Some(Mark::Point), is_delimited: false };
        sheets.tables.extend(Table::all_in(whole(name, sheet.into_grid())?, origin));
    }
    Ok(sheets)
}

fn whole(name: &str, grid: Grid) -> Result<Grid> {
    if grid.has_overflowed { Err(too_large(name)) } else { Ok(grid) }
}

/// Why a workbook didn't open.
fn unopened(name: &str, has_password: bool) -> Unreadable {
    if has_password { encrypted(name) } else { damaged(name) }
}
