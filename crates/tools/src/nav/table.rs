//! Queries in CSV, as spreadsheets and people save it.

use csv::{ReaderBuilder, StringRecord, Trim};
use midlane_math::Fx;

/// The header is looked for in this many rows, since a title or notes may come first.
const HEADER_ROWS: usize = 100;

pub(super) struct Table {
    text: String,
}

/// The rows under a header.
pub(super) struct Rows {
    names: Vec<String>,
    records: Vec<StringRecord>,
    has_decimal_commas: bool,
}

#[derive(Clone, Copy)]
pub(super) struct Row<'a> {
    rows: &'a Rows,
    record: &'a StringRecord,
}

impl Table {
    pub(super) fn new(bytes: &[u8]) -> Self {
        let text = encoding_rs::UTF_8.decode(bytes).0;
        let text = text.replace("\r\n", "\n");
        // These become rows of one space, which the reader counts, so line numbers stay true.
        let lines = text
            .split(['\n', '\r'])
            .map(|it| if it.is_empty() || is_comment(it) { " " } else { it });
        Self { text: Vec::from_iter(lines).join("\n") }
    }

    /// The rows under the first one that names the column `key`.
    pub(super) fn rows(&self, key: &str) -> Result<Rows, String> {
        let name = |field: &str| field.to_lowercase().replace([' ', '-'], "_");
        for delimiter in *b",;\t|" {
            let mut reader = ReaderBuilder::new();
            reader.delimiter(delimiter).has_headers(false).flexible(true).trim(Trim::All);
            let mut records = reader.from_reader(self.text.as_bytes()).into_records().flatten();
            let is_header = |record: &StringRecord| record.iter().any(|field| name(field) == key);
            let Some(header) = records.by_ref().take(HEADER_ROWS).find(is_header) else { continue };
            let is_query =
                |record: &StringRecord| *record != header && record.iter().any(|it| !it.is_empty());
            let (names, records) =
                (header.iter().map(name).collect(), records.filter(is_query).collect());
            return Ok(Rows { names, records, has_decimal_commas: delimiter != b',' });
        }
        Err(format!("no header names the column {key}"))
    }
}

/// A spreadsheet's error in the first column also starts with `#`, and must not be passed over.
fn is_comment(line: &str) -> bool {
    let errors = ["#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!", "#ERROR!"];
    line.trim_start().starts_with('#') && !errors.iter().any(|error| line.starts_with(error))
}

impl Rows {
    pub(super) fn has(&self, column: &str) -> bool {
        self.names.iter().any(|name| name == column)
    }

    pub(super) fn require(&self, columns: &[&str]) -> Result<(), String> {
        match columns.iter().find(|column| !self.has(column)) {
            Some(column) => {
                Err(format!("the header has no column {column}; it has {:?}", self.names))
            }
            None => Ok(()),
        }
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = Row<'_>> {
        self.records.iter().map(|record| Row { rows: self, record })
    }
}

impl Row<'_> {
    pub(super) fn fault(self, cause: impl std::fmt::Display) -> String {
        format!("line {}: {cause}", self.record.position().map_or(0, |it| it.line()))
    }

    /// `None` if there is no such column, or the cell is empty.
    pub(super) fn number(self, column: &str) -> Result<Option<f64>, String> {
        let Rows { names, has_decimal_commas, .. } = self.rows;
        if self.record.iter().skip(names.len()).any(|field| !field.is_empty()) {
            return Err(
                self.fault("it has more values than the header has columns; write 1.5, not 1,5")
            );
        }
        let mut cells = names.iter().zip(self.record).filter(|(name, _)| *name == column);
        let text = cells.next().map_or("", |(_, text)| text);
        if cells.any(|(_, other)| other != text) {
            return Err(
                self.fault(format_args!("two columns are called {column}, and they differ"))
            );
        }
        let plain = text.replace('\u{2212}', "-");
        let plain = if *has_decimal_commas { plain.replace(',', ".") } else { plain };
        match plain.parse::<f64>() {
            Ok(number) if number.is_finite() => Ok(Some(number)),
            _ if text.is_empty() => Ok(None),
            _ => Err(self.fault(format_args!("{column} is {text:?}, not a finite number"))),
        }
    }

    /// Zero if there is no such column.
    pub(super) fn length(self, column: &str) -> Result<f64, String> {
        let absent = (!self.rows.has(column)).then_some(0.0);
        self.number(column)?.or(absent).ok_or_else(|| self.fault(format_args!("{column} is empty")))
    }

    pub(super) fn coordinate(self, column: &str) -> Result<Fx, String> {
        match self.length(column)? {
            value if value.abs() < 16_384.0 => Ok(Fx::from_f64(value)),
            value => {
                Err(self.fault(format_args!("{column} is {value}, out of the range of ±16,384 m")))
            }
        }
    }
}
