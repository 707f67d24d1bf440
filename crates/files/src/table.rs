//! CSV as spreadsheets save it.

use std::path::Path;

use csv::StringRecord;
use serde::de::DeserializeOwned;

use crate::{FileError, read_text};

/// The rows under a header, whose letter case does not matter. Commas, semicolons or tabs part the cells, and with
/// semicolons a number may have a decimal comma. Empty rows are skipped.
pub fn read_table<Row: DeserializeOwned>(path: &Path) -> Result<Vec<Row>, FileError> {
    let text = read_text(path)?;
    // Excel's hint. It is left as an empty line, so that the lines keep their numbers.
    let text = text.strip_prefix("sep=").map_or(&*text, |rest| rest.trim_start_matches([',', ';', '\t']));
    let malformed = |cause: String| FileError::Malformed { path: path.into(), cause };
    let first_line = text.lines().find(|line| line.chars().any(char::is_alphabetic)).unwrap_or_default();
    let separator = b"\t;".iter().copied().find(|&one| first_line.contains(char::from(one))).unwrap_or(b',');
    let mut reader = csv::ReaderBuilder::new();
    let reader = reader.delimiter(separator).has_headers(false).flexible(true).trim(csv::Trim::All);
    let records: Result<Vec<_>, _> = reader.from_reader(text.as_bytes()).into_records().collect();
    let mut records = records.map_err(|cause| malformed(cause.to_string()))?.into_iter();
    let mut records = records.by_ref().filter(|record| record.iter().any(|cell| !cell.is_empty()));
    let header = records.next().ok_or_else(|| FileError::Empty { path: path.into() })?;
    let header: StringRecord = header.iter().map(str::to_lowercase).collect();
    let cell = |text: &str| match text.replacen(',', ".", 1) {
        number if separator == b';' && number.parse::<f64>().is_ok() => number,
        _ => text.into(),
    };
    let row = |record: StringRecord| {
        let line = record.position().map_or(0, csv::Position::line);
        if record.iter().skip(header.len()).any(|cell| !cell.is_empty()) {
            return Err(malformed(format!("line {line} has more cells than the header")));
        }
        let cells: StringRecord = record.iter().chain(std::iter::repeat("")).take(header.len()).map(cell).collect();
        cells.deserialize(Some(&header)).map_err(|cause| match cause.kind() {
            csv::ErrorKind::Deserialize { err, .. } => {
                let column =
                    err.field().and_then(|index| Some((header.get(index as usize)?, cells.get(index as usize)?)));
                let column = column.map(|(name, value)| format!(", {name} is {value:?}")).unwrap_or_default();
                malformed(format!("line {line}{column}: {}", err.kind()))
            }
            _ => malformed(format!("line {line}: {cause}")),
        })
    };
    records.map(row).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[derive(Debug, PartialEq, serde::Deserialize)]
    struct Row {
        name: String,
        mass: f64,
        size: Option<f64>,
    }

    fn read(text: &str) -> Result<Vec<Row>, String> {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, text).unwrap();
        read_table(file.path()).map_err(|cause| cause.to_string())
    }

    #[test]
    fn a_table_reads_the_same_however_it_was_saved() {
        for text in [
            "name,mass,size\n\"a, b\",1.5,\n",
            "\u{feff};;\r\nName; MASS ;Size\r\n\r\na, b;1,5\r\n;;\r\n",
            "sep=;\nname;mass\na, b;1.5",
            "mass\tname\tsize\t\n1.5\ta, b\t\t",
        ] {
            assert_eq!(read(text).unwrap(), [Row { name: "a, b".into(), mass: 1.5, size: None }], "{text:?}");
        }
    }

    #[test]
    fn a_fault_is_named_with_its_line() {
        assert!(read("name,mass\na,1\nb,heavy").unwrap_err().contains("line 3, mass is \"heavy\""));
        assert!(read("name,mass\na,1,5").unwrap_err().contains("line 2 has more cells"));
        assert!(read("name,weight\na,1").unwrap_err().contains("missing field `mass`"));
    }
}
