//! What a command prints on standard output.

use std::io::{ErrorKind, Write};

use anyhow::Result;
use serde::Serialize;
use serde_yaml::Value;

use crate::args::OutputArgs;

/// Prints figures as JSON, or for people as rounded YAML.
pub fn report(figures: &impl Serialize, output: &OutputArgs) -> Result<()> {
    if output.json {
        return print(&serde_json::to_string_pretty(figures)?);
    }
    let mut figures = serde_yaml::to_value(figures)?;
    round(&mut figures);
    print(serde_yaml::to_string(&figures)?.trim_end())
}

/// Unlike `println!`, it does not panic when a reader such as `head` has left.
pub fn print(text: &str) -> Result<()> {
    match writeln!(std::io::stdout(), "{text}") {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(()),
    }
}

pub fn table<const N: usize>(header: [&str; N], rows: impl IntoIterator<Item = [String; N]>) -> String {
    comfy_table::Table::new().load_style(comfy_table::presets::NOTHING).set_header(header).add_rows(rows).trim_fmt()
}

/// To three significant digits.
fn round(value: &mut Value) {
    match value {
        Value::Number(number) if number.is_f64() => {
            let rounded = number.as_f64().and_then(|exact| format!("{exact:.2e}").parse::<f64>().ok());
            *value = rounded.map_or(Value::Null, Value::from);
        }
        Value::Mapping(entries) => entries.values_mut().for_each(round),
        Value::Sequence(items) => items.iter_mut().for_each(round),
        _ => {}
    }
}
