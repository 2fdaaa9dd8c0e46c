//! A scoreboard as text, JSON and CSV.

use octant_archive::Race;
use octant_machine::Diagnostic;
use octant_player::{COLUMNS, Figure, Scoreboard, Standing};
use serde_json::{Map, Value, json};

use crate::encoding_failed;

/// In finishing order, with what stopped any lane that did not finish.
pub fn text_table(board: &Scoreboard) -> String {
    let standings = board.in_finishing_order();
    let mut lines = vec![String::new(); standings.len() + 1];
    for column in board.columns() {
        let figures = standings.iter().map(|standing| (column.figure)(standing).to_string());
        let cells: Vec<String> =
            std::iter::once(column.heading.to_owned()).chain(figures).collect();
        let width = cells.iter().map(|cell| cell.chars().count()).max().unwrap_or(0);
        for (line, cell) in lines.iter_mut().zip(cells) {
            *line += &if column.is_text() {
                format!("{cell:width$}  ")
            } else {
                format!("{cell:>width$}  ")
            };
        }
    }
    lines.extend(board.notes());
    lines.iter().map(|line| format!("{}\n", line.trim_end())).collect()
}

fn record(standing: &Standing) -> Map<String, Value> {
    let value = |figure| match figure {
        Figure::None => Value::Null,
        Figure::Text(text) => json!(text),
        Figure::Count(count) => json!(count),
        Figure::Time(time) | Figure::Quoted(time) => json!(time.as_secs_f64()),
        Figure::Distance(pixels) => json!(pixels),
    };
    let figures = COLUMNS.iter().map(|column| (column.key, value((column.figure)(standing))));
    let facts = [
        ("version", json!(standing.version)),
        ("machine", json!(standing.model)),
        ("estimated", json!(standing.is_estimate)),
        ("stop", json!(standing.stop_name())),
        ("error", json!(standing.error())),
    ];
    let fields = [("id", json!(standing.id))].into_iter().chain(figures).chain(facts);
    fields.map(|(key, value)| (key.to_owned(), value)).collect()
}

/// The lanes in the race's own order.
pub fn json(race: &Race, board: &Scoreboard) -> Value {
    let lanes: Vec<_> = board.standings.iter().map(record).collect();
    json!({ "id": race.id, "title": race.title, "lanes": lanes })
}

/// The same fields as [`json`], a row for each lane.
pub fn csv(board: &Scoreboard) -> Result<Vec<u8>, Diagnostic> {
    csv_of(board.standings.iter().map(record))
}

/// A row for each record, under the first one's keys.
pub fn csv_of(records: impl Iterator<Item = Map<String, Value>>) -> Result<Vec<u8>, Diagnostic> {
    let cell = |value: &Value| match value {
        Value::Null => String::new(),
        // A spreadsheet would take this for a formula, and the apostrophe keeps it text.
        Value::String(text) if text.trim_start().starts_with(['=', '+', '-', '@']) => {
            format!("'{text}")
        }
        Value::String(text) => text.clone(),
        other => other.to_string(),
    };
    let mut writer = csv::Writer::from_writer(Vec::new());
    for (index, record) in records.enumerate() {
        if index == 0 {
            writer.write_record(record.keys()).map_err(encoding_failed)?;
        }
        writer.write_record(record.values().map(cell)).map_err(encoding_failed)?;
    }
    writer.into_inner().map_err(encoding_failed)
}
